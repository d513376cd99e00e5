//! What the compiler will know of a qualified type, worked out from the source.

use quote::ToTokens;
use syn::{Data, DeriveInput, GenericArgument, Type};

use crate::describe::{element_types, is_primitive, is_unsized};
use crate::discover::reach::Discovery;
use crate::discover::resolve::qualify::{Qualifier, given};
use crate::discover::resolve::std_names::{is_std, lists};
use crate::discover::resolve::{Definition, ItemRef};
use crate::discover::source::items::ItemKind;
use crate::syntax::{generic_arguments, last_name, trait_bounds, type_arguments, unwrapped};

/// How many definitions deep a question is followed. Beyond that, the cautious answer is given.
const MAX_DEPTH: usize = 8;

/// std's types that are covariant in all their arguments.
const COVARIANT: &str = "Arc BTreeMap BTreeSet Box Bytes CharIndices Chars Cow HashMap HashSet IntoIter Iter Keys Lines \
    NonNull Option PhantomData Pin Poll Range Rc Ref Result Values Vec VecDeque";

fn borrows(tokens: &dyn ToTokens) -> bool {
    let text = tokens.to_token_stream().to_string().replace(' ', "").replace("&'static", "").replace("'static", "");
    text.contains(['&', '\''])
}

impl Discovery {
    /// The types of an item's fields, for the arguments in `path`. Private ones get stand-in paths.
    fn field_types(&mut self, item: &ItemRef, path: &syn::Path, only_last: bool) -> Option<Vec<Type>> {
        let input: DeriveInput = item.item.parse()?;
        let written: Vec<&syn::Field> = match &input.data {
            Data::Struct(data) if only_last => data.fields.iter().next_back().into_iter().collect(),
            Data::Struct(data) => data.fields.iter().collect(),
            Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.fields).collect(),
            Data::Union(data) => data.fields.named.iter().collect(),
        };
        let mut bindings = given(&input.generics, path);
        self.bind_associated_types(item.module, &input.generics, &mut bindings);
        let mut qualifier = Qualifier::new(&mut self.resolver, item.module, bindings);
        qualifier.is_lenient = true;
        written.into_iter().map(|field| qualifier.ty(&field.ty).ok()).collect()
    }

    /// A struct is unsized if its last field is. A type that cannot be read is taken to be sized.
    pub(in crate::discover) fn is_sized(&mut self, ty: &Type, depth: usize) -> bool {
        let Type::Path(syn::TypePath { path, .. }) = unwrapped(ty) else {
            return !matches!(unwrapped(ty), Type::Slice(_) | Type::TraitObject(_));
        };
        match self.item(path) {
            Some(item) if item.item.kind == ItemKind::Struct && depth < MAX_DEPTH && may_be_unsized(&item, depth) => {
                self.field_types(&item, path, true)
                    .is_none_or(|last| last.iter().all(|last| self.is_sized(last, depth + 1)))
            }
            Some(_) => true,
            None if ["UnsafeCell", "Cell", "ManuallyDrop"].contains(&&*last_name(path)) => {
                type_arguments(path).into_iter().all(|inner| self.is_sized(inner, depth + 1))
            }
            None => !path.is_ident("str") && !is_unsized(ty),
        }
    }

    /// Whether a `'static` value of the type can stand in for one that borrows.
    pub(in crate::discover) fn is_covariant(&mut self, ty: &Type, depth: usize) -> bool {
        match unwrapped(ty) {
            _ if !borrows(ty) => true,
            Type::Reference(reference) => match unwrapped(&reference.elem) {
                Type::TraitObject(_) if depth == 0 => self.is_covariant(&reference.elem, depth),
                inner if reference.mutability.is_some() => !borrows(inner),
                inner => self.is_covariant(inner, depth),
            },
            Type::Array(syn::TypeArray { elem, .. }) | Type::Slice(syn::TypeSlice { elem, .. }) => {
                self.is_covariant(elem, depth)
            }
            Type::Tuple(tuple) => tuple.elems.iter().all(|part| self.is_covariant(part, depth)),
            Type::TraitObject(object) => trait_bounds(&object.bounds).iter().all(|bound| !borrows(bound)),
            Type::Path(syn::TypePath { qself: None, path, .. }) => match self.item(path) {
                Some(item) if depth < MAX_DEPTH => {
                    let is_itself = |field: &Type| {
                        field.to_token_stream().to_string().contains(&path.to_token_stream().to_string())
                    };
                    let fields = self.field_types(&item, path, false);
                    fields.is_some_and(|fields| {
                        fields.iter().all(|field| {
                            is_itself(field) && is_held_plainly(field) || self.is_covariant(field, depth + 1)
                        })
                    })
                }
                None if self.definition(path).is_none() && lists(COVARIANT, &last_name(path)) => {
                    let is_cow = last_name(path) == "Cow";
                    is_std(path)
                        && generic_arguments(path).into_iter().all(|argument| match argument {
                            GenericArgument::Type(inner) if is_cow => !borrows(inner),
                            GenericArgument::Type(inner) => self.is_covariant(inner, depth),
                            _ => true,
                        })
                }
                _ => false,
            },
            _ => false,
        }
    }

    /// Whether it is made of primitives and of types that have source, in std's containers.
    pub(super) fn is_plain(&self, ty: &Type) -> bool {
        let elements = element_types(ty);
        match unwrapped(ty) {
            _ if !elements.is_empty() => elements.iter().all(|element| self.is_plain(element)),
            Type::Path(path) if matches!(self.definition(&path.path), Some(Definition::Item(_))) => true,
            _ => is_primitive(ty, &[]),
        }
    }
}

/// Whether a field that leads back to its own type does so only through options, vectors and boxes.
fn is_held_plainly(field: &Type) -> bool {
    let text = field.to_token_stream().to_string();
    !["Cell", "Mutex", "Lock", "mut ", "dyn ", "fn "].iter().any(|word| text.contains(word))
}

/// An unsized struct is nearly always a wrapper. Following the last field of every struct would read most of a crate.
fn may_be_unsized(item: &ItemRef, depth: usize) -> bool {
    let group = item
        .item
        .tokens
        .iter()
        .rev()
        .find_map(|token| if let proc_macro2::TokenTree::Group(group) = token { Some(group) } else { None });
    depth == 0
        || group.is_some_and(|fields| {
            let mut commas = fields.stream().into_iter().filter(|token| crate::syntax::is_punct(token, ','));
            commas.nth(2).is_none()
        })
}
