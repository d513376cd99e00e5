//! The statements that bind a test's parameters.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::Test;
use super::parameter::{Parameter, Set, Source};
use crate::describe::{Supply, describe, describe_provided};
use crate::runtime::{local, local_at};
use crate::syntax::{self, bare, copy_attributes, first_span, mentions, spelling, unraw};

/// In order: the row, the profile, shared values declared, fixtures, shared values, and the rest.
pub(super) fn statements(test: &Test, run: &Ident) -> TokenStream {
    let is_configured =
        test.options.profile.is_some() || test.parameters.iter().any(|parameter| parameter.sharing.is_some());
    let mut arranger =
        Arranger { test, run, is_configured, bound: vec![false; test.parameters.len()], code: TokenStream::new() };
    arranger.row();
    if let Some(profile) = &test.options.profile {
        let value = if syntax::is_closure(profile) { quote!(__profile(#profile)) } else { profile.to_token_stream() };
        arranger.code.extend(quote_spanned!(first_span(profile)=> #run.profile(#value);));
    }
    let mut ranks = Vec::new();
    for (at, parameter) in test.parameters.iter().enumerate() {
        arranger.declare_share(at);
        ranks.push(match (parameter.source, parameter.sharing.is_some()) {
            (Source::Case, _) => 0,
            (Source::Fixture, _) => 1,
            (Source::Default, true) => 2,
            // Those that read other parameters cannot be made on demand, so they go first.
            (_, true) => 4 - u8::from(!arranger.reads(at).is_empty()),
            (_, false) => 5,
        });
    }
    for rank in 0..=5 {
        for (at, _) in ranks.iter().enumerate().filter(|(_, own)| **own == rank) {
            arranger.bind(at);
        }
    }
    arranger.code
}

pub(super) fn case_types(test: &Test) -> TokenStream {
    let types = test.case_parameters().into_iter().map(|parameter| &parameter.ty);
    quote!((#(#types,)*))
}

struct Arranger<'a> {
    test: &'a Test,
    run: &'a Ident,
    /// Whether anything could provide a type that cannot be made by itself.
    is_configured: bool,
    bound: Vec<bool>,
    code: TokenStream,
}

fn hidden(role: &str, at: usize, parameter: &Parameter) -> Ident {
    local_at(&format!("__{role}{at}"), &parameter.ty)
}

impl Arranger<'_> {
    fn row(&mut self) {
        let (test, run) = (self.test, self.run);
        let (mut parameters, mut names) = (Vec::new(), Vec::new());
        for (at, parameter) in test.parameters.iter().enumerate() {
            if parameter.source == Source::Case {
                parameters.push((at, parameter));
                names.push(hidden("value", at, parameter));
            }
        }
        if parameters.is_empty() {
            return;
        }
        let mut rows = Vec::new();
        for case in &test.attributes.cases {
            let values = case.values.iter().enumerate().map(|(position, value)| {
                let ty = &parameters[position].1.ty;
                match syntax::is_string_literal(value) {
                    true => quote_spanned!(first_span(value)=> __Argument::<#ty>::into_argument(#value)),
                    false => value.to_token_stream(),
                }
            });
            rows.push(quote!((#(#values,)*)));
        }
        if test.options.rows.is_some() {
            rows.push(quote!(#run.row()));
        }
        let (types, last, indices) = (case_types(test), rows.pop(), 0..rows.len());
        self.code
            .extend(quote!(let (#(#names,)*): #types = match #run.__case() { #(#indices => #rows,)* _ => #last };));
        for (at, parameter) in parameters {
            let (value, kept) = (hidden("value", at, parameter), hidden("kept", at, parameter));
            self.show(parameter, &parameter.ty, &value);
            if parameter.sharing.is_some() {
                self.code.extend(quote_spanned!(value.span()=> let #kept = ::core::clone::Clone::clone(&#value);));
            }
            self.assign(parameter, &value);
        }
    }

    /// The other parameters that this one's `#[set]` reads.
    fn reads(&self, at: usize) -> Vec<usize> {
        let (mut read, mut expressions) = (Vec::new(), TokenStream::new());
        for Set { place, value } in &self.test.parameters[at].sets {
            // After a dot, the place's first name is not taken for a variable.
            expressions.extend(quote!(, .#place, #value));
        }
        for (other, parameter) in self.test.parameters.iter().enumerate() {
            if !expressions.is_empty()
                && parameter.ident().is_some_and(|name| mentions(expressions.clone(), &unraw(name)))
            {
                read.push(other);
            }
        }
        read
    }

    /// Whether the runtime can make this shared parameter by itself, whenever something needs it.
    fn is_lazy(&self, at: usize) -> bool {
        // What another macro supplies is out of a function pointer's reach too.
        let reads_kept = || !self.test.parameters[at].sets.is_empty() && !self.test.signature.inputs.is_empty();
        self.test.parameters[at].source == Source::Composed && self.reads(at).is_empty() && !reads_kept()
    }

    fn owner_type(parameter: &Parameter) -> TokenStream {
        match parameter.fixture_type().filter(|_| parameter.source == Source::Fixture) {
            Some(fixture) => quote!(::std::sync::Arc<#fixture>),
            None => parameter.supply.composed(&parameter.ty).to_token_stream(),
        }
    }

    fn declare_share(&mut self, at: usize) {
        let (parameter, run) = (&self.test.parameters[at], self.run);
        let Some(sharing) = &parameter.sharing else { return };
        let (share, name, by_name, ty) =
            (hidden("share", at, parameter), &parameter.name, sharing.by_name, Self::owner_type(parameter));
        let description = match parameter.source {
            Source::Composed => describe(parameter.supply.composed(&parameter.ty)),
            _ => quote!(__Probe::<#ty>::COMPOSE),
        };
        let mut declared = quote_spanned!(share.span()=> #run.__share::<#ty>(#name, #by_name, #description).__serving_all(__Probe::<#ty>::SERVED, __Probe::<#ty>::EXPORT));
        let value = local("__value");
        for served in &sharing.also_as {
            let value = local_at("__value", served);
            let is_double = spelling(&parameter.ty).is_some_and(|(name, _)| name.ends_with("Double"));
            let converted = if is_double { wrapped(served, &value) } else { value.to_token_stream() };
            declared.extend(quote_spanned!(first_span(served)=> .serving::<#served>(|#value| #converted)));
        }
        if !self.is_lazy(at) {
            declared.extend(quote!(.__awaited()));
        } else if !parameter.sets.is_empty() {
            let assignments = assignments(parameter, &value);
            declared.extend(quote!(.with(|#value| { #assignments })));
        }
        self.statement(parameter, &quote!(let #share = #declared;));
        if cfg!(feature = "serde") {
            self.statement(parameter, &quote!(__Probe::<#ty>::NOTE_HOLDERS();));
        }
    }

    fn bind(&mut self, at: usize) {
        if std::mem::replace(&mut self.bound[at], true) {
            return;
        }
        self.reads(at).into_iter().for_each(|other| self.bind(other));
        let (parameter, run) = (&self.test.parameters[at], self.run);
        let (name, written_type) = (&parameter.name, &parameter.ty);
        let composed_type = parameter.supply.composed(written_type);
        let description =
            || if self.is_configured { describe(composed_type) } else { describe_provided(composed_type) };
        // Most parameters take this path, which makes, shows and binds the value in one statement.
        if let (Source::Composed, Supply::Value, None, []) =
            (parameter.source, &parameter.supply, &parameter.sharing, &*parameter.sets)
        {
            let description = description();
            let value = quote!(#run.__parameter(#name, #description, __Probe::<#written_type>::DEBUG));
            return self.assign(parameter, &value);
        }
        let (share, ty) = (hidden("share", at, parameter), Self::owner_type(parameter));
        let is_lazy = parameter.sharing.is_some() && self.is_lazy(at);
        let made = match (parameter.source, &parameter.supply) {
            (_, Supply::Composer) => return self.assign(parameter, &quote!(#run.composer())),
            (Source::Case, _) => {
                let kept = hidden("kept", at, parameter);
                return self.code.extend(parameter.sharing.as_ref().map(|_| quote!(#share.give(#kept);)));
            }
            (Source::Fixture, _) => {
                let fixture = parameter.fixture_type();
                let arguments = quote!(::<#fixture>(__Probe::<#fixture>::PORTABLE));
                match self.test.signature.asyncness {
                    Some(_) => quote_spanned!(share.span()=> #run.__fixture #arguments.await),
                    None => quote_spanned!(share.span()=> #run.__blocking_fixture #arguments),
                }
            }
            (Source::Default, _) => quote_spanned!(share.span()=> <#ty as ::core::default::Default>::default()),
            _ if is_lazy => quote!(#share.get()),
            _ if parameter.sharing.is_some() => quote!(#share.__compose()),
            _ => {
                let description = description();
                quote!(#run.__parameter(#name, #description, ::core::option::Option::None))
            }
        };
        // Under its own name where `#[set]` reads the value that it changes.
        let own_name = parameter.ident().filter(|_| self.reads(at).contains(&at));
        let owner = own_name.cloned().unwrap_or_else(|| hidden("owner", at, parameter));
        let sets = if is_lazy { TokenStream::new() } else { assignments(parameter, &owner) };
        let mutable = (!sets.is_empty() || matches!(parameter.supply, Supply::Borrowed { mutable: true, .. }))
            .then(|| quote!(mut));
        self.statement(parameter, &quote!(let #mutable #owner: #ty = #made;));
        if !sets.is_empty() {
            self.statement(parameter, &quote!({ #sets }));
        }
        if parameter.sharing.is_some() && !is_lazy {
            self.statement(parameter, &quote!(let #mutable #owner = #share.give(#owner);));
        }
        let argument = match parameter.source {
            Source::Fixture if matches!(bare(written_type), syn::Type::Reference(_)) => quote!(&#owner),
            Source::Fixture => owner.to_token_stream(),
            _ => {
                self.show(parameter, &ty, &owner);
                parameter.supply.lend(written_type, &owner)
            }
        };
        self.assign(parameter, &argument);
    }

    fn show(&mut self, parameter: &Parameter, ty: &dyn ToTokens, value: &Ident) {
        let (run, name) = (self.run, &parameter.name);
        self.statement(parameter, &quote!(#run.__show(#name, &#value, __Probe::<#ty>::DEBUG);));
    }

    fn assign(&mut self, parameter: &Parameter, value: &dyn ToTokens) {
        let Parameter { attributes, pattern, ty, .. } = parameter;
        self.code.extend(quote!(#(#attributes)* let #pattern: #ty = #value;));
        // These do their work by being declared.
        if (parameter.sharing.is_some() || parameter.source == Source::Fixture)
            && let Some(ident) = parameter.ident().filter(|ident| !unraw(ident).starts_with('_'))
        {
            self.statement(parameter, &quote!(let _ = &#ident;));
        }
    }

    /// Adds a statement that exists only where its parameter does.
    fn statement(&mut self, parameter: &Parameter, statement: &TokenStream) {
        let conditions = copy_attributes(&parameter.attributes, &["cfg"]);
        self.code.extend(quote!(#conditions #statement));
    }
}

fn assignments(parameter: &Parameter, owner: &Ident) -> TokenStream {
    let mut statements = TokenStream::new();
    for Set { place, value } in &parameter.sets {
        let value = syntax::convert_literal(value);
        statements.extend(quote!(#owner.#place = #value;));
    }
    statements
}

/// Puts `value` inside the pointers and locks that `ty` is spelled from: `Arc::new(Mutex::new(value))`.
fn wrapped(ty: &syn::Type, value: &Ident) -> TokenStream {
    match (bare(ty), spelling(ty)) {
        (syn::Type::Path(written), Some((_, arguments))) if arguments.len() == 1 => {
            let (wrapper, inner) = (syntax::without_arguments(&written.path), wrapped(arguments[0], value));
            quote!(#wrapper::new(#inner))
        }
        _ => value.to_token_stream(),
    }
}
