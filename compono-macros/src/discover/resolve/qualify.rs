//! Rewrites types and bounds so that they mean the same in the calling crate: each path becomes absolute and public,
//! aliases are expanded, and generic parameters get their arguments.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{
    Expr, GenericArgument, GenericParam, Generics, Lifetime, Path, PathArguments, Type, TypeParamBound, parse_quote,
};

use super::{Definition, ItemRef, Namespace, Resolver, std_names};
use crate::discover::Reason;
use crate::discover::source::ModuleId;
use crate::discover::source::items::{Item, ItemKind};
use crate::syntax::{generic_arguments, is_punct, parameter_attributes, unraw, unwrapped};

/// How many aliases and constants may be defined by way of each other, and how many one type may expand in all.
const MAX_EXPANSION_DEPTH: usize = 32;
const MAX_EXPANSIONS: usize = 2000;

/// What the generic parameters in scope stand for. `None` leaves one as it is. Lifetimes have their `'`.
/// A name may also be a parameter's associated type, such as `A::Event`.
pub(crate) type Bindings = Vec<(String, Option<GenericArgument>)>;

pub(crate) struct Qualifier<'a> {
    resolver: &'a mut Resolver,
    module: ModuleId,
    pub(crate) bindings: Bindings,
    /// Whether a type that the caller cannot name is written all the same, for analysis alone.
    pub(crate) is_lenient: bool,
    depth: usize,
    expansions: usize,
    error: Option<Reason>,
}

/// An identifier of any edition, for use in the newest.
pub(crate) fn ident(name: &str) -> Ident {
    let is_plain = name.starts_with(char::is_uppercase) || name.contains('_') || ["crate", "std"].contains(&name);
    if is_plain { Ident::new(name, Span::call_site()) } else { Ident::new_raw(name, Span::call_site()) }
}

pub(crate) fn absolute(segments: &[String]) -> Path {
    let is_prelude = matches!(segments, [std, module, name] if std == "std"
        && (module == "primitive" || std_names::in_prelude(name).is_some_and(|path| path[0] == *module)));
    // Generated code has a module of its own, where nothing shadows these.
    if is_prelude {
        return Ident::new(&segments[2], Span::call_site()).into();
    }
    let leading_colon = (segments[0] != "crate" && !segments[0].starts_with("__")).then(Default::default);
    Path { leading_colon, segments: segments.iter().map(|name| syn::PathSegment::from(ident(name))).collect() }
}

pub(crate) fn segments(path: &Path) -> Vec<String> {
    path.segments.iter().map(|segment| unraw(&segment.ident)).collect()
}

pub(crate) fn parameter_name(parameter: &GenericParam) -> String {
    match parameter {
        GenericParam::Lifetime(parameter) => parameter.lifetime.to_string(),
        GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
            unraw(ident)
        }
    }
}

pub(crate) fn kept(generics: &Generics) -> Bindings {
    generics.params.iter().map(|parameter| (parameter_name(parameter), None)).collect()
}

/// Pairs each parameter with its argument in a qualified path.
pub(crate) fn given(generics: &Generics, path: &Path) -> Bindings {
    generics.params.iter().map(parameter_name).zip(generic_arguments(path).into_iter().cloned().map(Some)).collect()
}

/// The parameters of a struct, enum, union, trait or alias, without its `where` clause.
pub(crate) fn parameters_of(item: &Item) -> Generics {
    let start = item.tokens.iter().position(|token| crate::syntax::is_word(token, &item.name)).map_or(0, |at| at + 1);
    if !item.tokens.get(start).is_some_and(|token| is_punct(token, '<')) {
        return Generics::default();
    }
    let parameters = &item.tokens[start..start + crate::double::generic_arguments_len(&item.tokens[start..])];
    syn::parse2(quote!(#(#parameters)*)).unwrap_or_default()
}

impl<'a> Qualifier<'a> {
    pub(crate) fn new(resolver: &'a mut Resolver, module: ModuleId, bindings: Bindings) -> Qualifier<'a> {
        Qualifier { resolver, module, bindings, is_lenient: false, depth: 0, expansions: 0, error: None }
    }

    /// Runs one of the visitor's methods on a copy.
    pub(crate) fn apply<T: Clone>(&mut self, written: &T, visit: fn(&mut Self, &mut T)) -> Result<T, Reason> {
        let mut copy = written.clone();
        self.expansions = 0;
        visit(self, &mut copy);
        self.error.take().map_or(Ok(copy), Err)
    }

    pub(crate) fn ty(&mut self, written: &Type) -> Result<Type, Reason> {
        self.apply(written, Self::visit_type_mut)
    }

    fn fail(&mut self, reason: Reason) {
        reason.add_to(&mut self.error);
    }

    fn binding(&self, name: &str) -> Option<Option<GenericArgument>> {
        Some(self.bindings.iter().rfind(|(known, _)| known == name)?.1.clone())
    }

    /// Runs `work` as if in another item's definition.
    fn within<T>(
        &mut self,
        item: &ItemRef,
        bindings: Bindings,
        work: impl FnOnce(&mut Self) -> T,
    ) -> Result<T, Reason> {
        self.expansions += 1;
        if self.depth > MAX_EXPANSION_DEPTH || self.expansions > MAX_EXPANSIONS {
            return Err(format!("`{}` expands to too large a type", item.item.name).into());
        }
        let outer = (std::mem::replace(&mut self.module, item.module), std::mem::replace(&mut self.bindings, bindings));
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        (self.module, self.bindings) = outer;
        Ok(result)
    }

    fn definition(&mut self, path: &Path, namespace: Namespace) -> Result<Definition, Reason> {
        let mut written = segments(path);
        let name = written.join("::");
        if path.leading_colon.is_some() {
            written.insert(0, String::new());
        }
        let found = self.resolver.resolve(self.module, &written, namespace)?;
        found.ok_or_else(|| format!("`{name}` is not found in the source, so a macro may have made it").into())
    }

    fn named(&mut self, definition: &Definition, arguments: PathArguments) -> Result<Path, Reason> {
        let mut path = match (self.resolver.public_path(definition), definition) {
            (Err(_), Definition::Item(item)) if self.is_lenient => self.resolver.private_path(item),
            (path, _) => path?,
        };
        // Whichever way a primitive or a container is spelled, equal types must be written alike.
        if let [std, .., name] = &*path
            && let Some(module) = std_names::usual_module(name).filter(|_| std == "std")
        {
            path = vec![std.clone(), module.to_owned(), name.clone()];
        }
        let mut path = absolute(&path);
        path.segments.last_mut().ok_or("")?.arguments = arguments;
        Ok(path)
    }

    /// The arguments of the last segment, rewritten.
    fn arguments(&mut self, path: &Path) -> PathArguments {
        let mut arguments = path.segments.last().map_or(PathArguments::None, |last| last.arguments.clone());
        if let PathArguments::AngleBracketed(list) = &mut arguments {
            list.colon2_token = None;
        }
        self.visit_path_arguments_mut(&mut arguments);
        arguments
    }

    /// Pairs each parameter of `item` with its argument, or else its default. A hidden lifetime gets `'_`.
    fn bind(&mut self, item: &ItemRef, arguments: &PathArguments) -> Result<Bindings, Reason> {
        let given: Vec<_> = match arguments {
            PathArguments::AngleBracketed(list) => list.args.iter().cloned().collect(),
            _ => Vec::new(),
        };
        let (lifetimes, others): (Vec<_>, Vec<_>) =
            given.into_iter().partition(|given| matches!(given, GenericArgument::Lifetime(_)));
        let (mut lifetimes, mut others, mut bindings) = (lifetimes.into_iter(), others.into_iter(), Bindings::new());
        for mut parameter in parameters_of(&item.item).params {
            let name = parameter_name(&parameter);
            if self.resolver.sources.take_attributes(item.module, parameter_attributes(&mut parameter))?.is_none() {
                continue;
            }
            let default = match parameter {
                GenericParam::Lifetime(_) => {
                    bindings.push((name, Some(lifetimes.next().unwrap_or_else(|| parse_quote!('_)))));
                    continue;
                }
                GenericParam::Type(ty) => ty.default.map(|(_, ty)| GenericArgument::Type(ty)),
                GenericParam::Const(constant) => constant.default.map(|(_, value)| GenericArgument::Const(value)),
            };
            let argument = match (others.next(), default) {
                (Some(given), _) => given,
                (None, Some(default)) => {
                    let earlier = self.error.take();
                    let argument = self.within(item, bindings.clone(), |inner| {
                        inner.apply(&default, Self::visit_generic_argument_mut)
                    });
                    self.error = earlier;
                    match argument? {
                        Ok(argument) => argument,
                        // The compiler fills in a default that the caller cannot name.
                        Err(_) if item.item.kind != ItemKind::Alias => break,
                        Err(reason) => return Err(reason),
                    }
                }
                (None, None) => return Err(format!("`{}` needs an argument for `{name}`", item.item.name).into()),
            };
            bindings.push((name, Some(argument)));
        }
        match others.next() {
            Some(_) if bindings.len() == parameters_of(&item.item).params.len() => {
                Err(format!("`{}` is given too many arguments", item.item.name).into())
            }
            _ => Ok(bindings),
        }
    }

    fn path_type(&mut self, path: &Path) -> Result<Type, Reason> {
        let first = path.segments.first().map_or(String::new(), |first| unraw(&first.ident));
        if let Some(binding) = self.binding(&first).filter(|_| path.leading_colon.is_none()) {
            let mut path = path.clone();
            return match binding {
                Some(GenericArgument::Type(ty)) if path.segments.len() == 1 => Ok(ty),
                // `T::Item` can be written only of another parameter.
                Some(GenericArgument::Type(Type::Path(other))) if self.is_parameter(&other.path) => {
                    path.segments[0].ident = other.path.segments[0].ident.clone();
                    Ok(parse_quote!(#path))
                }
                Some(_) => {
                    let name = segments(&path).join("::");
                    match self.binding(&name) {
                        Some(Some(GenericArgument::Type(ty))) => Ok(ty),
                        _ => Err(format!("it uses `{name}`, which discovery cannot work out").into()),
                    }
                }
                None => {
                    path.segments.iter_mut().for_each(|segment| self.visit_path_arguments_mut(&mut segment.arguments));
                    Ok(parse_quote!(#path))
                }
            };
        }
        let (definition, arguments) = (self.definition(path, Namespace::Types)?, self.arguments(path));
        if matches!(&definition, Definition::Std(std) if *std == ["result", "Result"])
            && generic_arguments(path).len() != 2
        {
            return Err("its `Result` comes from a glob that cannot be read".into());
        }
        self.defined_type(definition, arguments)
    }

    /// The type of an item with these arguments, which are qualified already.
    pub(crate) fn item_type(&mut self, item: &ItemRef, arguments: PathArguments) -> Result<Type, Reason> {
        let ty = self.defined_type(Definition::Item(item.clone()), arguments);
        self.error.take().map_or(ty, Err)
    }

    fn defined_type(&mut self, definition: Definition, mut arguments: PathArguments) -> Result<Type, Reason> {
        if let Definition::Std(std) = &definition
            && let Some(expanded) = std_names::expand_alias(std, &arguments)
        {
            return Ok(expanded);
        }
        match &definition {
            Definition::Item(item) if item.item.kind == ItemKind::Alias => {
                let (bindings, alias) = (self.bind(item, &arguments)?, item.item.parse::<syn::ItemType>());
                let mut ty = *alias.ok_or_else(|| format!("`{}` cannot be parsed", item.item.name))?.ty;
                self.within(item, bindings, |inner| inner.visit_type_mut(&mut ty))?;
                return Ok(with_object_lifetime(ty));
            }
            // Before edition 2021, `dyn` may be left out.
            Definition::Item(item) if item.item.kind == ItemKind::Trait => {
                let path = self.named(&definition, arguments)?;
                return Ok(parse_quote!(dyn #path));
            }
            Definition::Std(std) if std_names::is_trait(std) => {
                let path = self.named(&definition, arguments)?;
                return Ok(parse_quote!(dyn #path));
            }
            Definition::Item(item) => {
                let all: Vec<_> =
                    self.bind(item, &arguments)?.into_iter().filter_map(|(_, argument)| argument).collect();
                arguments = if all.is_empty() {
                    PathArguments::None
                } else {
                    PathArguments::AngleBracketed(parse_quote!(<#(#all),*>))
                };
            }
            Definition::Module(_) => return Err("a module is used as a type".into()),
            _ => {}
        }
        Ok(Type::Path(syn::TypePath { attrs: Vec::new(), qself: None, path: self.named(&definition, arguments)? }))
    }

    /// Qualified paths are absolute or of the prelude, so any other single name is a parameter.
    fn is_parameter(&self, path: &Path) -> bool {
        let name = path.get_ident().map(unraw);
        name.is_some_and(|name| !std_names::is_primitive(&name) && std_names::in_prelude(&name).is_none())
    }

    fn trait_path(&mut self, path: &Path) -> Result<Path, Reason> {
        let (definition, arguments) = (self.definition(path, Namespace::Types)?, self.arguments(path));
        self.named(&definition, arguments)
    }

    /// `<T as Trait>::Name`.
    fn projection(&mut self, qself: &syn::QSelf, path: &Path) -> Result<Type, Reason> {
        let (mut ty, mut rest) =
            ((*qself.ty).clone(), path.segments.iter().skip(qself.position).cloned().collect::<Vec<_>>());
        self.visit_type_mut(&mut ty);
        rest.iter_mut().for_each(|segment| self.visit_path_arguments_mut(&mut segment.arguments));
        if qself.position == 0 {
            return Ok(parse_quote!(<#ty>::#(#rest)::*));
        }
        let segments = path.segments.iter().take(qself.position).cloned().collect();
        let owner = self.trait_path(&Path { leading_colon: path.leading_colon, segments })?;
        Ok(parse_quote!(<#ty as #owner>::#(#rest)::*))
    }

    /// A constant is written as its value, which needs no public path and makes equal lengths look alike.
    fn constant(&mut self, path: &Path) -> Result<Expr, Reason> {
        let first = path.segments.first().map_or(String::new(), |first| unraw(&first.ident));
        match self.binding(&first) {
            Some(None) => return Ok(parse_quote!(#path)),
            Some(Some(argument)) if path.segments.len() == 1 => {
                return syn::parse2(argument.to_token_stream()).map_err(|_| first.into());
            }
            _ => {}
        }
        let definition = self.definition(path, Namespace::Constants)?;
        if let Definition::Item(item) = &definition
            && let Some(syn::ItemConst { expr, .. }) = item.item.parse()
        {
            let earlier = self.error.take();
            let value = self.within(item, Bindings::new(), |inner| inner.apply(&*expr, Self::visit_expr_mut));
            self.error = earlier;
            if let Ok(Ok(value)) = value {
                return Ok(if let Expr::Lit(_) = value { value } else { parse_quote!((#value)) });
            }
        }
        let path = self.named(&definition, PathArguments::None)?;
        Ok(parse_quote!(#path))
    }
}

/// An alias of a trait object is `'static`, also behind a reference.
fn with_object_lifetime(ty: Type) -> Type {
    match unwrapped(&ty) {
        Type::TraitObject(object) if object.bounds.iter().any(|bound| matches!(bound, TypeParamBound::Lifetime(_))) => {
            parse_quote!((#object))
        }
        Type::TraitObject(object) => parse_quote!((#object + 'static)),
        _ => ty,
    }
}

impl VisitMut for Qualifier<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        let result = match ty {
            Type::Path(syn::TypePath { qself: None, path, .. }) => self.path_type(path),
            Type::Path(syn::TypePath { qself: Some(qself), path, .. }) => self.projection(qself, path),
            Type::Macro(_) | Type::Verbatim(_) | Type::Infer(_) => {
                Err(format!("the type `{}` cannot be read", ty.to_token_stream()).into())
            }
            Type::TraitObject(object) => {
                object.dyn_token.get_or_insert_default();
                return visit_mut::visit_type_trait_object_mut(self, object);
            }
            _ => return visit_mut::visit_type_mut(self, ty),
        };
        match result {
            Ok(qualified) => *ty = qualified,
            Err(_) if self.is_lenient => {}
            Err(reason) => self.fail(reason),
        }
    }

    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        visit_mut::visit_type_reference_mut(self, reference);
        if let Type::TraitObject(object) = &*reference.elem {
            *reference.elem = if object.bounds.len() > 1 { parse_quote!((#object)) } else { return };
        }
    }

    fn visit_trait_bound_mut(&mut self, bound: &mut syn::TraitBound) {
        match self.trait_path(&bound.path) {
            Ok(path) => bound.path = path,
            Err(_) if self.is_lenient => {}
            Err(reason) => self.fail(reason),
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if let Some(Some(GenericArgument::Lifetime(argument))) = self.binding(&lifetime.to_string()) {
            *lifetime = argument;
        }
    }

    fn visit_generic_argument_mut(&mut self, argument: &mut GenericArgument) {
        // A constant's name is parsed as a type's.
        if let GenericArgument::Type(Type::Path(syn::TypePath { qself: None, path, .. })) = &argument
            && let Some(name) = path.get_ident().map(unraw)
        {
            let is_constant = match self.binding(&name) {
                Some(binding) => matches!(binding, Some(GenericArgument::Const(_))),
                None => !name.contains(char::is_lowercase) && self.definition(path, Namespace::Types).is_err(),
            };
            if is_constant {
                *argument = GenericArgument::Const(parse_quote!(#path));
            }
        }
        visit_mut::visit_generic_argument_mut(self, argument);
        if let GenericArgument::Const(value) = argument {
            let bare: TokenStream = match &*value {
                Expr::Block(block) => match &*block.block.stmts {
                    [syn::Stmt::Expr(inner @ Expr::Lit(_), None)] => quote!(#inner),
                    _ => return,
                },
                Expr::Lit(_) => return,
                other => quote!({ #other }),
            };
            *value = parse_quote!(#bare);
        }
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(syn::ExprPath { qself: None, path, .. }) => match self.constant(path) {
                Ok(value) => *expr = value,
                Err(reason) => self.fail(reason),
            },
            Expr::Lit(_) | Expr::Binary(_) | Expr::Unary(_) | Expr::Paren(_) | Expr::Cast(_) | Expr::Block(_) => {
                visit_mut::visit_expr_mut(self, expr);
            }
            _ => self.fail(format!("the constant `{}` cannot be read", expr.to_token_stream()).into()),
        }
    }

    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}

    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        *pattern = parse_quote!(_);
    }
}
