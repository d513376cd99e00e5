//! Finds the ways to make a type that has no literal.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Data, GenericArgument, ItemImpl, Signature, Type, parse_quote};

use super::fields::Literal;
use super::{NO_OTHER_ROUTE, Subject};
use crate::describe::{element_types, is_primitive};
use crate::discover::Reason;
use crate::discover::reach::{Discovery, made_static};
use crate::discover::resolve::Namespace;
use crate::discover::resolve::qualify::{Bindings, Qualifier, ident, kept, parameter_name, segments};
use crate::discover::source::ModuleId;
use crate::discover::source::items::{Item, ItemKind};
use crate::discover::type_key::{INEXACT, argument_key, key};
use crate::syntax::{
    generic_arguments, is_word, last_name, mentions, name_and_arguments, parameter_bounds, return_type, type_arguments,
    unraw,
};

/// Best first. None suggests I/O.
const CONSTRUCTORS: [&str; 19] = [
    "new",
    "try_new",
    "parse",
    "of",
    "from_parts",
    "try_from_parts",
    "from_str",
    "from_string",
    "from_name",
    "from_value",
    "from_id",
    "from_inner",
    "from_u64",
    "from_bytes",
    "from_slice",
    "from_vec",
    "from_bits",
    "msg",
    "empty",
];
/// How many constructors, and how many conversions, a type gets.
const MAX_ROUTES: usize = 3;

pub(super) enum Route {
    Constructor(Constructor),
    Literal(Literal),
    Serde,
    /// `From` or `TryFrom` this type, and whether it is the latter.
    Conversion(Type, bool),
    /// `From`, `TryFrom` or `FromStr`, of a `String` or `&str`.
    Text,
    Default,
    /// `FromIterator`, of this `Vec`.
    Collect(Type),
    /// One of the type's public constants.
    Constants(Vec<Ident>),
}

pub(super) struct Constructor {
    pub(super) name: Ident,
    pub(super) arguments: Vec<(String, Type)>,
    pub(super) output: Output,
    /// The bounds of its `impl`, each with a comma after it.
    pub(super) predicates: TokenStream,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Output {
    Value,
    Option,
    Result,
}

/// An `impl` block that applies to the subject.
#[derive(Clone)]
pub(super) struct ImplBlock {
    pub(super) module: ModuleId,
    pub(super) item: std::rc::Rc<Item>,
    pub(super) head: ItemImpl,
    pub(super) bindings: Bindings,
}

impl Route {
    pub(super) fn types(&self) -> Vec<&Type> {
        match self {
            Route::Constructor(constructor) => constructor.arguments.iter().map(|(_, ty)| ty).collect(),
            Route::Literal(literal) => literal.types(),
            Route::Conversion(ty, _) | Route::Collect(ty) => vec![ty],
            _ => Vec::new(),
        }
    }

    pub(super) fn may_refuse(&self) -> bool {
        matches!(self, Route::Conversion(_, true))
            || matches!(self, Route::Constructor(found) if found.output != Output::Value)
    }

    /// Whether it suggests that not every value of the fields is valid.
    pub(super) fn guards_fields(&self) -> bool {
        self.may_refuse() || matches!(self, Route::Constructor(_))
    }
}

impl Discovery {
    /// The routes, and why the type is left out should it turn out to have none of them, and whether it has a constructor that
    /// cannot be used.
    pub(super) fn routes(&mut self, subject: &Subject<'_>, no_literal: Reason) -> (Vec<Route>, Reason, bool) {
        let (mut blocks, mut problem) = (self.impl_blocks(subject, subject.item.module), None);
        let mut constructors = self.derived_constructor(subject).into_iter().collect::<Vec<_>>();
        self.add_constructors(subject, &blocks, &mut constructors, &mut problem);
        if constructors.is_empty() {
            let mut nearby = self.resolver.sources.children_mentioning(subject.item.module, &subject.item.item.name);
            nearby.extend(self.resolver.sources.modules[subject.item.module].parent);
            let others = Vec::from_iter(nearby.into_iter().flat_map(|module| self.impl_blocks(subject, module)));
            self.add_constructors(subject, &others, &mut constructors, &mut problem);
            blocks.extend(others);
        }
        let is_sure = constructors.iter().any(Constructor::always_works);
        // Serde may go around a constructor's checks, and its code takes long to build.
        let needs_serde = constructors
            .iter()
            .all(|found| found.output == Output::Value && !found.arguments.iter().all(|(_, ty)| self.is_plain(ty)));
        let is_own = self.resolver.sources.modules[subject.item.module].krate == 0;
        let converts = constructors.is_empty() || !is_sure && !is_own;
        // A collection's `new` would leave it empty.
        let takes_nothing = constructors.first().is_none_or(|first| first.arguments.is_empty());
        let mut routes = Vec::from_iter(self.collected(&blocks).filter(|_| takes_nothing));
        routes.extend(constructors.into_iter().map(Route::Constructor));
        routes.extend(needs_serde.then_some(Route::Serde));
        if converts {
            routes.extend(self.conversions(subject, &blocks));
            routes.push(Route::Text);
        }
        let has_problem = problem.is_some();
        let no_constructor = problem.unwrap_or_else(|| "it has no constructor such as `new`".into());
        let mut reason = no_literal.reworded(|why| format!("{why}, {}", no_constructor.text()));
        reason.add_crates_of(no_constructor);
        // Values that are all alike would let a test pass that should not, where one more dependency gives real ones.
        if reason.lacks_a_crate() {
            return (routes, reason, has_problem);
        }
        routes.push(Route::Default);
        routes.extend(self.constants(subject, &blocks).filter(|_| !is_sure));
        (routes, reason.reworded(|why| format!("{why}, and {NO_OTHER_ROUTE}")), has_problem)
    }

    fn impl_blocks(&mut self, subject: &Subject<'_>, module: ModuleId) -> Vec<ImplBlock> {
        let (Ok(scope), mut blocks) = (self.resolver.sources.scope(module), Vec::new()) else { return Vec::new() };
        for item in &scope.impls {
            let has = |word: &str| item.tokens.iter().any(|token| is_word(token, word));
            if has(&subject.item.item.name)
                && (!has("for")
                    || has("From")
                    || has("TryFrom")
                    || has("FromStr")
                    || has("FromIterator")
                    || has("where"))
            {
                blocks.extend(self.impl_block(subject, module, item));
            }
        }
        blocks
    }

    fn impl_block(&mut self, subject: &Subject<'_>, module: ModuleId, item: &std::rc::Rc<Item>) -> Option<ImplBlock> {
        let head: ItemImpl = item.parse_head()?;
        let (Type::Path(written), Type::Path(wanted)) = (&*head.self_ty, &subject.target.ty) else { return None };
        self.resolver
            .resolve(module, &segments(&written.path), Namespace::Types)
            .ok()?
            .filter(|found| *found == subject.target.definition)?;
        if !self.resolver.is_as_written(module, item) {
            return None;
        }
        let mut bindings = kept(&head.generics);
        let Type::Path(pattern) =
            Qualifier::new(&mut self.resolver, module, bindings.clone()).ty(&head.self_ty).ok()?
        else {
            return None;
        };
        for (pattern, argument) in generic_arguments(&pattern.path).into_iter().zip(generic_arguments(&wanted.path)) {
            let text = |argument: &GenericArgument| argument_key(argument).replace(INEXACT, "");
            match bindings.iter_mut().find(|(name, _)| *name == text(pattern)) {
                _ if matches!(pattern, GenericArgument::Lifetime(_)) => {}
                Some((_, value @ None)) => *value = Some(argument.clone()),
                _ if text(pattern) == text(argument) => {}
                _ => return None,
            }
        }
        for parameter in head.generics.type_params() {
            let bounds = parameter_bounds(&head.generics, parameter);
            if let Some((_, Some(GenericArgument::Type(argument)))) =
                bindings.iter().find(|(name, _)| parameter.ident == name)
                && !bounds.iter().any(|bound| bound.maybe.is_some())
                && !self.is_sized(argument, 0)
            {
                return None;
            }
        }
        for (name, value) in &mut bindings {
            *value = if name.starts_with('\'') { Some(parse_quote!('static)) } else { Some(value.take()?) };
        }
        self.bind_associated_types(module, &head.generics, &mut bindings);
        bindings.push(("Self".to_owned(), Some(GenericArgument::Type(subject.target.ty.clone()))));
        Some(ImplBlock { module, item: item.clone(), head, bindings })
    }

    /// The members of the inherent blocks that the caller may use.
    fn usable_members<'a>(
        &mut self,
        blocks: &'a [ImplBlock],
        is_wanted: &dyn Fn(&Item) -> bool,
    ) -> Vec<(&'a ImplBlock, Item)> {
        let mut found = Vec::new();
        for block in blocks.iter().filter(|block| block.head.trait_.is_none()) {
            for member in block.item.members() {
                if is_wanted(&member)
                    && self.resolver.sources.is_visible(&member.visibility, block.module, self.resolver.caller)
                    && self.resolver.is_as_written(block.module, &member)
                {
                    found.push((block, member));
                }
            }
        }
        found
    }

    fn add_constructors(
        &mut self,
        subject: &Subject<'_>,
        blocks: &[ImplBlock],
        found: &mut Vec<Constructor>,
        problem: &mut Option<Reason>,
    ) {
        let rank = |member: &Item| {
            CONSTRUCTORS.iter().position(|name| member.kind == ItemKind::Function && *name == member.name)
        };
        let mut candidates = self.usable_members(blocks, &|member| rank(member).is_some());
        candidates.sort_by_key(|(_, member)| rank(member));
        for (block, member) in candidates {
            if found.len() == MAX_ROUTES || found.iter().any(Constructor::always_works) {
                break;
            }
            match self.constructor(subject, block, &member) {
                // One impl serves the type, so it can ask for only one set of bounds.
                Ok(new)
                    if found
                        .first()
                        .is_some_and(|first| first.predicates.to_string() != new.predicates.to_string()) => {}
                Ok(new) => found.push(new),
                Err(reason) => {
                    reason.reworded(|why| format!("its `{}` cannot be used, as {why}", member.name)).add_to(problem)
                }
            }
        }
    }

    fn constructor(&mut self, subject: &Subject<'_>, block: &ImplBlock, member: &Item) -> Result<Constructor, Reason> {
        let signature = member.parse_head::<syn::ItemFn>().ok_or("it cannot be parsed")?.sig;
        if signature.asyncness.is_some()
            || signature.receiver().is_some()
            || matches!(signature.safety, syn::Safety::Unsafe(_))
        {
            let kind = if signature.asyncness.is_some() { "async, which suggests I/O" } else { "unsafe or a method" };
            return Err(format!("it is {kind}").into());
        }
        let output = self.output(subject, block, &signature)?;
        let (arguments, mut predicates) = self.arguments(subject, block, &signature)?;
        if arguments.iter().any(|(_, ty)| key(ty) == key(&subject.target.ty)) {
            return Err("it takes a value of its own type".into());
        }
        let names_a_file =
            |(_, ty): &(String, Type)| ["Path", "PathBuf"].iter().any(|name| mentions(quote!(#ty), name));
        if output != Output::Value && arguments.iter().any(names_a_file) {
            return Err("it takes a path and may fail, which suggests I/O".into());
        }
        let mut written: Vec<syn::WherePredicate> =
            block.head.generics.where_clause.iter().flat_map(|clause| clause.predicates.clone()).collect();
        for syn::TypeParam { ident, bounds, .. } in
            block.head.generics.type_params().filter(|parameter| !parameter.bounds.is_empty())
        {
            written.push(parse_quote!(#ident: #bounds));
        }
        predicates.extend(self.predicates(block, &written)?);
        Ok(Constructor { name: ident(&member.name), arguments, output, predicates })
    }

    fn output(&mut self, subject: &Subject<'_>, block: &ImplBlock, signature: &Signature) -> Result<Output, Reason> {
        let mut qualifier = Qualifier::new(
            &mut self.resolver,
            block.module,
            [block.bindings.clone(), kept(&signature.generics)].concat(),
        );
        // The error's type need not be named.
        qualifier.is_lenient = true;
        let mut ty = qualifier.ty(return_type(signature).ok_or("it returns nothing")?)?;
        let is_subject = |ty: &Type| key(ty) == key(&subject.target.ty);
        if is_subject(&ty) {
            return Ok(Output::Value);
        }
        // An alias of a crate that cannot be read is left as written.
        if let Some((_, arguments)) =
            name_and_arguments(&ty).filter(|(name, arguments)| name == "Result" && arguments.len() == 1)
        {
            let (value, is_io) = (qualifier.ty(arguments[0])?, mentions(quote!(#ty), "io"));
            ty = if is_io { parse_quote!(Result<#value, io::Error>) } else { parse_quote!(Result<#value, ()>) };
        }
        let Type::Path(syn::TypePath { path, .. }) = &ty else { return Err("it returns another type".into()) };
        match (path.segments.len() == 1, &*last_name(path), &*type_arguments(path)) {
            (true, "Option", [value]) if is_subject(value) => Ok(Output::Option),
            (true, "Result", [_, error]) if mentions(quote!(#error), "io") => Err("its error suggests I/O".into()),
            (true, "Result", [_, Type::Path(error)])
                if self.item(&error.path).is_some_and(|error| !self.is_visible(&error)) =>
            {
                Err("its error is private".into())
            }
            (true, "Result", [value, _]) if is_subject(value) => Ok(Output::Result),
            _ => Err("it returns another type".into()),
        }
    }

    /// The constructor that `derive(new)`, `derive(Constructor)` or `#[nutype]` writes.
    fn derived_constructor(&mut self, subject: &Subject<'_>) -> Option<Constructor> {
        let (Data::Struct(data), attributes) = (&subject.input.data, &subject.attributes) else { return None };
        let nutype = attributes.get("nutype");
        let has_options = attributes.get("new").is_some()
            || data.fields.iter().flat_map(|field| &field.attrs).any(|attribute| attribute.path().is_ident("new"));
        if nutype.is_none() && (!attributes.derives("new") && !attributes.derives("Constructor") || has_options) {
            return None;
        }
        let (literal, mut arguments) =
            (self.fields(subject, &subject.input.ident, &data.fields, false).ok()?, Vec::new());
        for (position, field) in literal.fields.into_iter().enumerate() {
            if !(attributes.derives("new")
                && name_and_arguments(&field.ty).is_some_and(|(name, _)| name == "PhantomData"))
            {
                arguments.push((field.ident.map_or(position.to_string(), |name| unraw(&name)), field.ty));
            }
        }
        let (name, output) = if nutype.is_some_and(|options| options.mentions("validate")) {
            ("try_new", Output::Result)
        } else {
            ("new", Output::Value)
        };
        Some(Constructor { name: ident(name), arguments, output, predicates: TokenStream::new() })
    }

    /// The source only suggests these. The compiler is asked whether each exists.
    fn conversions(&mut self, subject: &Subject<'_>, blocks: &[ImplBlock]) -> Vec<Route> {
        let mut found = Vec::new();
        for block in blocks {
            let Some((path, _)) = &block.head.trait_ else { continue };
            let source = match (&*last_name(path), type_arguments(path).first()) {
                ("From" | "TryFrom", Some(source)) => {
                    Qualifier::new(&mut self.resolver, block.module, block.bindings.clone()).ty(source)
                }
                ("FromStr", _) => Ok(parse_quote!(String)),
                _ => continue,
            };
            found.extend(source.map(|source| (made_static(&source), last_name(path) != "From")));
        }
        if let Data::Struct(data) = &subject.input.data
            && data.fields.len() == 1
            && subject.attributes.derives("From")
            && let Ok(literal) = self.fields(subject, &subject.input.ident, &data.fields, false)
        {
            found.extend(literal.fields.into_iter().map(|field| (field.ty, false)));
        }
        let own = subject.target.ty.to_token_stream().to_string();
        found.retain(|(source, _)| !quote!(#source).to_string().contains(&own));
        // Text shows best where a value came from, and has the most distinct values.
        let is_text = |source: &Type| ["String", "&str"].contains(&&*key(source));
        found.sort_by_key(|(source, may_refuse)| {
            (!is_primitive(source, &element_types(source)), *may_refuse, !is_text(source))
        });
        let is_enough = found
            .first()
            .is_some_and(|(source, may_refuse)| !may_refuse && is_primitive(source, &element_types(source)));
        found.truncate(if is_enough { 1 } else { MAX_ROUTES });
        let route = |(source, may_refuse): (Type, bool)| {
            Route::Conversion(if is_text(&source) { parse_quote!(String) } else { source }, may_refuse)
        };
        found.into_iter().map(route).collect()
    }

    fn collected(&mut self, blocks: &[ImplBlock]) -> Option<Route> {
        blocks.iter().find_map(|block| {
            let path =
                block.head.trait_.as_ref().map(|(path, _)| path).filter(|path| last_name(path) == "FromIterator")?;
            let item = Qualifier::new(&mut self.resolver, block.module, block.bindings.clone())
                .ty(type_arguments(path).first()?);
            let item = made_static(&item.ok()?);
            Some(Route::Collect(parse_quote!(Vec<#item>)))
        })
    }

    fn constants(&mut self, subject: &Subject<'_>, blocks: &[ImplBlock]) -> Option<Route> {
        let name = &subject.item.item.name;
        let is_own_value = |member: &Item| match &*member.tokens {
            [_, _, _, ty, equals, ..] if member.kind == ItemKind::Const => {
                (is_word(ty, "Self") || is_word(ty, name)) && crate::syntax::is_punct(equals, '=')
            }
            _ => false,
        };
        let has_parameters =
            subject.input.generics.params.iter().any(|parameter| !parameter_name(parameter).starts_with('\''));
        let members = if has_parameters { Vec::new() } else { self.usable_members(blocks, &is_own_value) };
        (!members.is_empty()).then(|| Route::Constants(members.iter().map(|(_, member)| ident(&member.name)).collect()))
    }
}

impl Constructor {
    pub(super) fn without_arguments(name: &str) -> Constructor {
        Constructor { name: ident(name), arguments: Vec::new(), output: Output::Value, predicates: TokenStream::new() }
    }

    fn always_works(&self) -> bool {
        self.output == Output::Value && self.arguments.iter().all(|(_, ty)| is_primitive(ty, &element_types(ty)))
    }
}
