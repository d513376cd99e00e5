//! The options of `#[compose(..)]`, some of which `#[case(..; ..)]` takes too.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Expr, Token, token};

use crate::errors::{CompileErrors, error};
use crate::hygiene::CratePath;
use crate::options;
use crate::syntax::{first_span, is_string_literal};

const CASE_OPTIONS: [&str; 9] =
    ["seed", "label", "skip", "skip_when", "skip_unless", "timeout", "explicit", "tag", "serial"];

#[derive(Default)]
pub(super) struct ComposeOptions {
    pub(super) crate_path: CratePath,
    pub(super) profile: Option<Expr>,
    pub(super) rows: Option<Expr>,
    pub(super) group: Option<Expr>,
    pub(super) runs: Option<Expr>,
    pub(super) strict: Option<Ident>,
    pub(super) case_options: CaseOptions,
}

impl ComposeOptions {
    pub(super) fn parse(tokens: TokenStream, errors: &mut CompileErrors) -> ComposeOptions {
        let mut found = ComposeOptions::default();
        let known = [&["profile", "rows", "group", "runs", "strict"][..], &CASE_OPTIONS, &["crate"]].concat();
        let mut read = |option: &Ident, name: &str, input: ParseStream<'_>| {
            let slot = match name {
                "profile" => &mut found.profile,
                "rows" => &mut found.rows,
                "group" => &mut found.group,
                "runs" => &mut found.runs,
                "strict" => return options::flag(option, input).map(|_| found.strict = Some(option.clone())),
                "crate" => return options::crate_path(option, input).map(|crate_path| found.crate_path = crate_path),
                _ => return found.case_options.read(option, name, input),
            };
            *slot = Some(options::value(option, input)?);
            Ok(())
        };
        options::parse_all(tokens, &known, errors, &mut read);
        found
    }
}

/// The options that a test and a case both take. Each becomes a call of the method of that name on the runtime's
/// `Case`.
#[derive(Default)]
pub(super) struct CaseOptions(pub(super) Vec<CaseOption>);

pub(super) struct CaseOption {
    pub(super) method: Ident,
    arguments: Vec<Expr>,
}

impl CaseOption {
    fn is_skip(&self) -> bool {
        self.method.to_string().starts_with("skip")
    }

    /// The reason in `skip = "literal"`, which can become `#[ignore]`.
    pub(super) fn literal_skip_reason(&self) -> Option<&Expr> {
        self.arguments.first().filter(|reason| self.method == "skip" && is_string_literal(reason))
    }
}

impl CaseOptions {
    pub(super) fn parse(input: ParseStream<'_>, errors: &mut CompileErrors) -> syn::Result<CaseOptions> {
        let mut case_options = CaseOptions::default();
        options::parse(input, &CASE_OPTIONS, errors, &mut |option, name, input| {
            case_options.read(option, name, input)
        })?;
        Ok(case_options)
    }

    /// Reads `name`, `name = value` or `name(values)`.
    fn read(&mut self, option: &Ident, name: &str, input: ParseStream<'_>) -> syn::Result<()> {
        let (count, usage) = match name {
            "explicit" | "serial" => (0, name.to_owned()),
            "skip_when" | "skip_unless" => (2, format!("{name}(\"reason\", condition)")),
            "skip" => (1, "skip = \"reason\"".to_owned()),
            _ => (1, format!("{name} = ..")),
        };
        let arguments: Vec<Expr> = if input.peek(token::Paren) {
            options::list(input)?
        } else if input.peek(Token![=]) {
            let mut value = options::value(option, input)?;
            while let Expr::Group(group) = value {
                value = *group.expr;
            }
            match value {
                Expr::Tuple(tuple) if count == 2 => tuple.elems.into_iter().collect(),
                _ => vec![value],
            }
        } else {
            Vec::new()
        };
        if arguments.len() != count {
            return error(option, format!("write `{usage}`"));
        }
        let parsed = CaseOption { method: option.clone(), arguments };
        if let Some(other) = self.skip().filter(|other| parsed.is_skip() && other.method != *option) {
            return error(option, format!("`{option}` and `{}` both decide whether to skip; keep one", other.method));
        }
        self.0.push(parsed);
        Ok(())
    }

    /// Takes rstest's `#[timeout(..)]` as the option of that name.
    pub(super) fn add_timeout(&mut self, attribute: Option<syn::Attribute>) -> syn::Result<()> {
        let Some(attribute) = attribute else { return Ok(()) };
        if self.get("timeout").is_some() {
            return error(&attribute, "`timeout` is given twice; keep one");
        }
        let method = attribute.path().require_ident()?.clone();
        self.0.push(CaseOption { method, arguments: vec![attribute.parse_args()?] });
        Ok(())
    }

    pub(super) fn get(&self, name: &str) -> Option<&CaseOption> {
        self.0.iter().find(|option| option.method == name)
    }

    pub(super) fn skip(&self) -> Option<&CaseOption> {
        self.0.iter().find(|option| option.is_skip())
    }

    /// An expression for a `Case<()>` with the calls in `first`, then these options, except those that became
    /// `#[ignore]`.
    pub(super) fn to_case(&self, first: &TokenStream) -> TokenStream {
        let mut case = quote!(__Case::new(()) #first);
        for option @ CaseOption { method, arguments } in &self.0 {
            if method != "explicit" && option.literal_skip_reason().is_none() {
                case.extend(quote_spanned!(first_span(method)=> .#method(#(#arguments),*)));
            }
        }
        case
    }
}
