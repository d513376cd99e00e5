//! The options of `#[compose(..)]`, and the settings that it shares with `#[case(..; ..)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::parse::ParseStream;
use syn::{Expr, Token, parenthesized, token};

use crate::errors::{Errors, error};
use crate::options;
use crate::runtime::Runtime;
use crate::syntax::{comma_list, first_span, is_string_literal};

const SETTINGS: [&str; 9] =
    ["seed", "label", "skip", "skip_when", "skip_unless", "timeout", "explicit", "tag", "serial"];

#[derive(Default)]
pub(super) struct Options {
    pub(super) runtime: Runtime,
    pub(super) profile: Option<Expr>,
    pub(super) rows: Option<Expr>,
    pub(super) group: Option<Expr>,
    pub(super) runs: Option<Expr>,
    pub(super) settings: Settings,
}

impl Options {
    pub(super) fn parse(tokens: TokenStream, errors: &mut Errors) -> Options {
        let mut found = Options::default();
        let known = [&["profile", "rows", "group", "runs"][..], &SETTINGS, &["crate"]].concat();
        let mut read = |option: &Ident, name: &str, input: ParseStream<'_>| {
            let slot = match name {
                "profile" => &mut found.profile,
                "rows" => &mut found.rows,
                "group" => &mut found.group,
                "runs" => &mut found.runs,
                "crate" => return options::runtime(option, input).map(|runtime| found.runtime = runtime),
                _ => return found.settings.read(option, name, input),
            };
            *slot = Some(options::value(option, input)?);
            Ok(())
        };
        options::parse_all(tokens, &known, errors, &mut read);
        found
    }
}

/// Calls of `Case`'s methods.
#[derive(Default)]
pub(super) struct Settings(pub(super) Vec<Setting>);

pub(super) struct Setting {
    pub(super) method: Ident,
    arguments: Vec<Expr>,
}

impl Setting {
    fn is_skip(&self) -> bool {
        self.method.to_string().starts_with("skip")
    }

    /// The reason of a skip that is known at compile time.
    pub(super) fn fixed_skip(&self) -> Option<&Expr> {
        self.arguments.first().filter(|reason| self.method == "skip" && is_string_literal(reason))
    }
}

impl Settings {
    pub(super) fn parse(input: ParseStream<'_>, errors: &mut Errors) -> syn::Result<Settings> {
        let mut settings = Settings::default();
        options::parse(input, &SETTINGS, errors, &mut |option, name, input| settings.read(option, name, input))?;
        Ok(settings)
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
            let content;
            parenthesized!(content in input);
            comma_list(&content)?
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
        let setting = Setting { method: option.clone(), arguments };
        if let Some(other) = self.skip().filter(|other| setting.is_skip() && other.method != *option) {
            return error(option, format!("`{option}` and `{}` both say whether to skip; keep one", other.method));
        }
        self.0.push(setting);
        Ok(())
    }

    pub(super) fn get(&self, name: &str) -> Option<&Setting> {
        self.0.iter().find(|setting| setting.method == name)
    }

    pub(super) fn skip(&self) -> Option<&Setting> {
        self.0.iter().find(|setting| setting.is_skip())
    }

    /// A `Case<()>` with these settings, less those that `#[ignore]` stands for.
    pub(super) fn to_case(&self, first: &TokenStream, skips_at_run_time: bool) -> TokenStream {
        let mut case = quote!(__Case::new(()) #first);
        for setting @ Setting { method, arguments } in &self.0 {
            if method != "explicit" && (skips_at_run_time || setting.fixed_skip().is_none()) {
                case.extend(quote_spanned!(first_span(method)=> .#method(#(#arguments),*)));
            }
        }
        case
    }
}
