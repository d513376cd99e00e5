//! The statements that bind a test's parameters.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::TestFn;
use super::doubles::{double_type_arguments, is_named_like_a_double};
use super::parameter::{FieldAssignment, ParameterSource, TestParameter};
use crate::derive::FieldOption;
use crate::describe::{PassingMode, describe, describe_provided, element_types, is_primitive};
use crate::hygiene::{local, local_at};
use crate::syntax::{self, copy_attributes, first_span, may_borrow, mentions, name_and_arguments, unraw, unwrapped};

/// The statements, in order: bind the row, apply the profile, declare the shared values and the types, and then make the fixtures,
/// the shared values and the other parameters.
pub(super) fn statements(test: &TestFn, run: &Ident) -> Vec<TokenStream> {
    let is_configured =
        test.options.profile.is_some() || test.parameters.iter().any(|parameter| parameter.shared.is_some());
    let mut writer = BindingWriter {
        test,
        run,
        is_configured,
        bound: vec![false; test.parameters.len()],
        is_declared: false,
        lent_fixtures: Vec::new(),
        code: vec![test.hidden_functions.clone()],
    };
    writer.bind_row();
    if let Some(profile) = &test.options.profile {
        let value = if syntax::is_closure(profile) { quote!(__profile(#profile)) } else { profile.to_token_stream() };
        writer.code.push(quote_spanned!(first_span(profile)=> #run.profile(#value);));
    }
    let mut ranks = Vec::new();
    for (at, parameter) in test.parameters.iter().enumerate() {
        writer.declare_share(at);
        if parameter.source == ParameterSource::Given
            && writer.dependencies(at).is_empty()
            && parameter.shared.is_none()
            && is_named_like_a_double(&parameter.ty)
        {
            writer.bind(at);
        }
        ranks.push(match (parameter.source, parameter.shared.is_some()) {
            (ParameterSource::Case, _) => 0,
            (ParameterSource::Fixture, _) => 1,
            (ParameterSource::Given | ParameterSource::Constrained, true) if writer.dependencies(at).is_empty() => 2,
            // A shared value that reads other parameters cannot be made on demand, so it is made before the rest.
            (_, true) => 4 - u8::from(!writer.dependencies(at).is_empty()),
            // It may be a double, which the rest must get.
            (ParameterSource::Given, false) => 5,
            (_, false) => 6,
        });
    }
    writer.declare_parameters();
    writer.is_declared = true;
    for rank in 0..=6 {
        for (at, _) in ranks.iter().enumerate().filter(|(_, own)| **own == rank) {
            writer.bind(at);
        }
    }
    // Last, so that making the other parameters may still use them.
    for (at, owner) in std::mem::take(&mut writer.lent_fixtures) {
        writer.statement(&test.parameters[at], quote!(let mut #owner = #run.__lend(#owner);));
        writer.assign(&test.parameters[at], &quote!(&mut *#owner));
    }
    writer.code
}

pub(super) fn case_types(test: &TestFn) -> TokenStream {
    let types = test.case_parameters().into_iter().map(|parameter| &parameter.ty);
    quote!((#(#types,)*))
}

struct BindingWriter<'a> {
    test: &'a TestFn,
    run: &'a Ident,
    /// Whether the test has a profile or a shared value. If not, a type that cannot be composed is a compile error.
    is_configured: bool,
    bound: Vec<bool>,
    /// Whether the run has been told the parameters, and so has shared the doubles that it had.
    is_declared: bool,
    /// Those that are set up but not yet lent, with the variables that hold them.
    lent_fixtures: Vec<(usize, Ident)>,
    code: Vec<TokenStream>,
}

pub(super) fn temporary(role: &str, at: usize, parameter: &TestParameter) -> Ident {
    local_at(&format!("__{role}{at}"), &parameter.ty)
}

impl BindingWriter<'_> {
    /// Gives the row's values, which have temporary names, their own.
    fn bind_row(&mut self) {
        for (at, parameter) in
            self.test.parameters.iter().enumerate().filter(|(_, own)| own.source == ParameterSource::Case)
        {
            let (value, kept) = (temporary("value", at, parameter), temporary("kept", at, parameter));
            self.show(parameter, &parameter.ty, &value);
            match (&parameter.shared, shared_mode(parameter)) {
                (None, _) => self.share_if_double(parameter, &parameter.ty, &value),
                (_, PassingMode::Value) => {
                    self.code.push(quote_spanned!(value.span()=> let #kept = ::core::clone::Clone::clone(&#value);))
                }
                _ => self
                    .code
                    .push(quote_spanned!(value.span()=> let #kept = ::std::borrow::ToOwned::to_owned(&*#value);)),
            }
            self.assign(parameter, &value);
        }
    }

    /// The indices of the parameters that this one's `#[set]` reads, and of the earlier ones that its option does.
    fn dependencies(&self, at: usize) -> Vec<usize> {
        let (mut read, mut expressions) = (Vec::new(), TokenStream::new());
        for FieldAssignment { place, value } in &self.test.parameters[at].sets {
            // The dot stops the field's name from being taken for a variable.
            expressions.extend(quote!(, .#place, #value));
        }
        let option = self.test.parameters[at].option.as_ref().and_then(FieldOption::expression).to_token_stream();
        for (other, parameter) in self.test.parameters.iter().enumerate() {
            let is_in = |tokens: &TokenStream| {
                !tokens.is_empty() && parameter.ident().is_some_and(|name| mentions(tokens.clone(), &unraw(name)))
            };
            if is_in(&expressions) || other < at && is_in(&option) {
                read.push(other);
            }
        }
        read
    }

    /// Whether the runtime can make this shared parameter by itself, whenever something needs it.
    fn is_lazy(&self, at: usize) -> bool {
        // A lazy `#[set]` becomes a function pointer, which cannot capture parameters that another macro supplies.
        let TestParameter { source, sets, .. } = &self.test.parameters[at];
        let may_read_kept = !sets.is_empty() && !self.test.signature.inputs.is_empty();
        *source == ParameterSource::Composed && !may_read_kept && self.dependencies(at).is_empty()
    }

    fn owner_type(parameter: &TestParameter) -> TokenStream {
        match parameter.fixture_type().filter(|_| parameter.source == ParameterSource::Fixture) {
            Some(fixture) => quote!(::std::sync::Arc<#fixture>),
            // A case that is a reference is shared as what a composed one would borrow from.
            None if parameter.source == ParameterSource::Case => {
                shared_mode(parameter).composed_type(&parameter.ty).to_token_stream()
            }
            None => parameter.passing.composed_type(&parameter.ty).to_token_stream(),
        }
    }

    fn declare_share(&mut self, at: usize) {
        let (parameter, run) = (&self.test.parameters[at], self.run);
        let Some(shared) = &parameter.shared else { return };
        let (share, name, ty) = (temporary("share", at, parameter), &parameter.name, Self::owner_type(parameter));
        let required_name = shared.naming.required_name(name);
        let description = match parameter.source {
            ParameterSource::Composed => describe(parameter.passing.composed_type(&parameter.ty)),
            _ => quote!(__Probe::<#ty>::COMPOSE),
        };
        let mut declared = quote_spanned!(share.span()=> #run.__share::<#ty>(#name, #required_name, #description, __Probe::<#ty>::EXPORT));
        let value = local("__value");
        for served in &shared.also_as {
            let value = local_at("__value", served);
            let converted =
                if is_named_like_a_double(&parameter.ty) { wrapped(served, &value) } else { value.to_token_stream() };
            declared.extend(quote_spanned!(first_span(served)=> .serving::<#served>(|#value| #converted)));
        }
        if !self.is_lazy(at) {
            declared.extend(quote!(.__not_yet_given()));
        } else if !parameter.sets.is_empty() {
            let assignments = assignments(parameter, &value);
            declared.extend(quote!(.with(|#value| { #assignments })));
        }
        self.statement(parameter, quote!(let #share = #declared;));
        if cfg!(feature = "serde") {
            self.statement(parameter, quote!(__Probe::<#ty>::NOTE_HOLDERS();));
        }
    }

    /// Gives the run the composed parameters' types, from which it finds the doubles to share.
    fn declare_parameters(&mut self) {
        let (run, mut declared) = (self.run, Vec::new());
        let has_double = self.test.parameters.iter().any(|parameter| is_named_like_a_double(&parameter.ty));
        for parameter in &self.test.parameters {
            let ty = parameter.passing.composed_type(&parameter.ty);
            for argument in double_type_arguments(ty) {
                let (crate_path, description) = (&self.test.options.crate_path.0, describe(argument));
                self.statement(parameter, quote!(#run.__know_type(#description);));
                self.statement(parameter, quote!(#crate_path::__know_argument!(#run, #argument);));
            }
            let is_by_name = parameter.shared.as_ref().is_some_and(|shared| shared.naming.is_by_name());
            let is_plain_double = parameter.shared.is_some() && is_named_like_a_double(ty);
            if parameter.source != ParameterSource::Composed || is_by_name || is_plain_double {
                continue;
            }
            // Another crate's trait is served only by a double among the parameters.
            let may_be_provided = self.is_configured
                || matches!(parameter.passing, PassingMode::Composer)
                || has_double && mentions(ty.to_token_stream(), "dyn");
            let (name, description) =
                (&parameter.name, if may_be_provided { describe(ty) } else { describe_provided(ty) });
            declared.extend(copy_attributes(&parameter.attributes, &["cfg"]));
            declared.push(quote!((#name, #description),));
        }
        self.code.push(quote!(#run.__declare(&[#(#declared)*]);));
    }

    fn share_if_double(&mut self, parameter: &TestParameter, ty: &dyn ToTokens, value: &Ident) {
        if !is_primitive(&parameter.ty, &element_types(&parameter.ty)) && !self.test.is_generic(&parameter.ty) {
            let (run, name) = (self.run, &parameter.name);
            self.statement(parameter, quote!(__Probe::<#ty>::share_if_double(&#run, #name, &#value);));
            self.code.extend(self.is_declared.then(|| quote!(#run.__declare(&[]);)));
        }
    }

    /// Binds a parameter, after those that it depends on.
    fn bind(&mut self, at: usize) {
        if std::mem::replace(&mut self.bound[at], true) {
            return;
        }
        self.dependencies(at).into_iter().for_each(|other| self.bind(other));
        let (parameter, run) = (&self.test.parameters[at], self.run);
        let (name, written_type) = (&parameter.name, &parameter.ty);
        // Most parameters take this path, which makes, shows and binds the value in one statement.
        if let (ParameterSource::Composed, PassingMode::Value, None, []) =
            (parameter.source, &parameter.passing, &parameter.shared, &*parameter.sets)
        {
            let value = quote!(#run.__parameter(#name, __Probe::<#written_type>::DEBUG));
            return self.assign(parameter, &value);
        }
        let (share, ty) = (temporary("share", at, parameter), Self::owner_type(parameter));
        let (span, is_lazy) = (share.span(), parameter.shared.is_some() && self.is_lazy(at));
        let made = match (parameter.source, &parameter.passing) {
            (_, PassingMode::Composer) => {
                let owner = temporary("owner", at, parameter);
                self.statement(
                    parameter,
                    quote!(let #owner = __Probe::<#ty>::parameter(&#run, #name, __Probe::<#ty>::DEBUG);),
                );
                return self.assign(parameter, &quote!(&#owner));
            }
            (ParameterSource::Case, _) => {
                let kept = temporary("kept", at, parameter);
                return self.code.extend(parameter.shared.as_ref().map(|_| quote!(#share.give(#kept);)));
            }
            (ParameterSource::Fixture, _) => {
                let fixture = parameter.fixture_type();
                // Another thread cannot tear down what the test borrows mutably.
                let teardown = if parameter.is_lent_fixture() {
                    quote!(::core::option::Option::None)
                } else {
                    quote!(__Probe::<#fixture>::PORTABLE)
                };
                let arguments = quote!(::<#fixture>(#teardown));
                match self.test.signature.asyncness {
                    Some(_) => quote_spanned!(span=> #run.__fixture #arguments.await),
                    None => quote_spanned!(span=> #run.__blocking_fixture #arguments),
                }
            }
            (ParameterSource::Given | ParameterSource::Constrained, _) => self.by_option(parameter),
            _ if is_lazy => quote!(#share.get()),
            _ if parameter.shared.is_some() => quote!(#share.__compose()),
            _ => quote!(#run.__parameter(#name, ::core::option::Option::None)),
        };
        // The value takes the parameter's own name if `#[set]` reads it.
        let own_name = parameter.ident().filter(|_| self.dependencies(at).contains(&at));
        let owner = own_name.cloned().unwrap_or_else(|| temporary("owner", at, parameter));
        let sets = if is_lazy { TokenStream::new() } else { assignments(parameter, &owner) };
        let mutable = (!sets.is_empty() || matches!(parameter.passing, PassingMode::Borrowed { mutable: true, .. }))
            .then(|| quote!(mut));
        self.statement(parameter, quote!(let #mutable #owner: #ty = #made;));
        if !sets.is_empty() {
            self.statement(parameter, quote!({ #sets }));
        }
        if parameter.shared.is_some() && !is_lazy {
            self.statement(parameter, quote!(let #mutable #owner = #share.give(#owner);));
        }
        if parameter.option.is_some() && parameter.shared.is_none() {
            self.share_if_double(parameter, &ty, &owner);
        }
        if parameter.is_lent_fixture() {
            return self.lent_fixtures.push((at, owner));
        }
        let argument = match parameter.source {
            ParameterSource::Fixture if matches!(unwrapped(written_type), syn::Type::Reference(_)) => quote!(&#owner),
            ParameterSource::Fixture => owner.to_token_stream(),
            _ => {
                self.show(parameter, &ty, &owner);
                parameter.passing.pass(written_type, &owner)
            }
        };
        self.assign(parameter, &argument);
    }

    fn by_option(&self, parameter: &TestParameter) -> TokenStream {
        let (run, name, node, ty) =
            (self.run, &parameter.name, local("__node"), parameter.passing.composed_type(&parameter.ty));
        let value = parameter.option.as_ref().map(|option| option.value(ty, &node)).unwrap_or_default();
        match parameter.source {
            ParameterSource::Given => value,
            _ => {
                let description = describe(ty);
                quote!(#run.__constrained::<#ty>(#name, #description, &mut |#node| #value))
            }
        }
    }

    /// Records the value for the test's failure report.
    fn show(&mut self, parameter: &TestParameter, ty: &dyn ToTokens, value: &Ident) {
        let (run, name) = (self.run, &parameter.name);
        // A probe needs a type that has a name and is `'static`.
        let statement = match self.test.is_generic(&parameter.ty) || may_borrow(&parameter.ty) {
            true => quote!(__Shown(&#value).show(&#run, #name);),
            false => quote!(#run.__show(#name, &#value, __Probe::<#ty>::DEBUG);),
        };
        self.statement(parameter, statement);
    }

    fn assign(&mut self, parameter: &TestParameter, value: &dyn ToTokens) {
        let TestParameter { attributes, pattern, ty, .. } = parameter;
        let annotation = match unwrapped(ty) {
            _ if !self.test.is_generic(ty) => quote!(: #ty),
            // What is made here cannot be borrowed for one of the function's lifetimes.
            syn::Type::Reference(syn::TypeReference { mutability, elem, .. })
                if parameter.source != ParameterSource::Case =>
            {
                quote!(: &#mutability #elem)
            }
            _ => TokenStream::new(),
        };
        self.code.push(quote!(#(#attributes)* let #pattern #annotation = #value;));
        // Shared values and fixtures have an effect even if the body never uses them, so avoid the `unused` warning.
        if (parameter.shared.is_some() || parameter.source == ParameterSource::Fixture)
            && let Some(ident) = parameter.ident().filter(|ident| !unraw(ident).starts_with('_'))
        {
            self.statement(parameter, quote!(let _ = &#ident;));
        }
    }

    /// Adds a statement under the parameter's `cfg` attributes.
    fn statement(&mut self, parameter: &TestParameter, statement: TokenStream) {
        self.code.extend(copy_attributes(&parameter.attributes, &["cfg"]));
        self.code.push(statement);
    }
}

/// How a `#[case]` relates to the value that is shared for it.
fn shared_mode(parameter: &TestParameter) -> PassingMode {
    match unwrapped(&parameter.ty) {
        syn::Type::Reference(to) if !syntax::is_dyn(&to.elem) => PassingMode::of_data(&parameter.ty),
        _ => PassingMode::Value,
    }
}

fn assignments(parameter: &TestParameter, owner: &Ident) -> TokenStream {
    let mut statements = TokenStream::new();
    for FieldAssignment { place, value } in &parameter.sets {
        let value = syntax::convert_literal(value);
        statements.extend(quote!(#owner.#place = #value;));
    }
    statements
}

/// Wraps `value` in the pointers and locks that `ty` names: `Arc::new(Mutex::new(value))`.
fn wrapped(ty: &syn::Type, value: &Ident) -> TokenStream {
    match (unwrapped(ty), name_and_arguments(ty)) {
        (syn::Type::Path(written), Some((_, arguments))) if arguments.len() == 1 => {
            let (wrapper, inner) = (syntax::without_arguments(&written.path), wrapped(arguments[0], value));
            quote!(#wrapper::new(#inner))
        }
        _ => value.to_token_stream(),
    }
}
