//! What `discover!` needs to write a double.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Path, Signature, Type};

use super::hierarchy::Hierarchy;
pub(crate) use super::objects::{allows_dyn, mentions_bare_self};
use super::output::MethodOutput;
use super::parameters::DoubleType;
pub(crate) use super::parse::{DoubleOptions, DoubledTrait, TraitMethod, text_hash};
use super::{emit, objects, twins};

/// The type of the values that the method's rules give.
pub(crate) fn stored_type(signature: &Signature) -> Option<Type> {
    syn::parse2(MethodOutput::new(signature).value).ok()
}

/// The double's code, and its trait object if that has no parameters. `lookup` gives a supertrait's definition.
pub(crate) fn emit(
    root: DoubledTrait,
    lookup: &mut dyn FnMut(&Path) -> Option<DoubledTrait>,
) -> (TokenStream, Option<TokenStream>) {
    let definition = emit::definition(&root);
    let Ok(mut hierarchy) = Hierarchy::with_lookup(root, &mut |path| Some(lookup(path))) else {
        return (definition, None);
    };
    twins::assign(&mut hierarchy);
    // Only too many associated types fail here, which leaves a double that implements nothing.
    let Ok(double) = DoubleType::new(&mut hierarchy) else { return (definition, None) };
    let object = objects::object(&hierarchy, &double, 0).filter(|_| double.parameter_names.is_empty());
    let implementation = emit::implementation_for(&hierarchy, &double);
    (quote!(#definition const _: () = { #implementation };), object)
}
