//! Writes the double: its struct at once, and its impls when its supertraits are known.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::hierarchy::Hierarchy;
use super::parameters::{self, DoubleType, double_name};
use super::parse::DoubledTrait;
use super::{members, objects};
use crate::syntax::{last_name, type_arguments, unraw};

pub(super) fn definition(doubled: &DoubledTrait) -> TokenStream {
    let (name, (parameters, types)) = (double_name(doubled), parameters::of_struct(doubled));
    let (crate_path, visibility, lints) = (&doubled.options.crate_path.0, &doubled.head.vis, &doubled.lints);
    let phantom = (!types.is_empty()).then(|| quote!(::core::marker::PhantomData<fn(#(*const #types),*)>));
    let documentation =
        format!("A test double of `{}`. Its clones share rules and history.", unraw(&doubled.head.ident));
    quote! {
        #[doc = #documentation]
        #lints
        #visibility struct #name<#(#parameters),*>(#crate_path::__private::__doubles::__Handle, #phantom);
    }
}

pub(super) fn implementation(mut hierarchy: Hierarchy) -> TokenStream {
    match DoubleType::new(&mut hierarchy) {
        Ok(double) => implementation_for(&hierarchy, &double),
        Err(error) => error.into_compile_error(),
    }
}

pub(super) fn implementation_for(hierarchy: &Hierarchy, double: &DoubleType) -> TokenStream {
    let (root, DoubleType { ty, parameters, predicates, .. }) = (&hierarchy.traits[0].doubled, double);
    let (crate_path, name) = (&root.options.crate_path.0, double_name(root).to_string());
    let phantom = (!parameters::of_struct(root).1.is_empty()).then(|| quote!(__Phantom));
    let (object_impls, constants) = objects::emit(hierarchy, double);
    let mut code = quote! {
        #crate_path::__double_support!([#parameters] [#ty] [where #predicates] #name [#constants] #phantom);
        #object_impls
    };
    for name in std_supertraits(hierarchy) {
        let name = format_ident!("{name}");
        code.extend(quote!(#crate_path::__double_support!(#name [#parameters] [#ty] [where #predicates]);));
    }
    let mut method_names = Vec::new();
    for index in 0..hierarchy.traits.len() {
        code.extend(members::implement(hierarchy, index, double, &mut method_names));
    }
    let lints = hierarchy.traits[1..].iter().map(|supertrait| &supertrait.doubled.lints);
    if hierarchy.traits.len() == 1 { code } else { quote!(#(#lints)* const _: () = { #code };) }
}

/// The std traits to implement, other than those that every double has.
fn std_supertraits(hierarchy: &Hierarchy) -> Vec<&'static str> {
    let mut names = Vec::new();
    for path in hierarchy.undoubled(0) {
        let written = last_name(path);
        let implied: &[&str] = match written.as_str() {
            _ if hierarchy.is_by_hand(&written) || !type_arguments(path).is_empty() => &[],
            "Error" => &["Error", "Display"],
            "Eq" => &["Eq", "PartialEq"],
            "Display" => &["Display"],
            "PartialEq" => &["PartialEq"],
            "Hash" => &["Hash"],
            _ => &[],
        };
        for name in implied {
            if !names.contains(name) && !hierarchy.is_by_hand(name) {
                names.push(*name);
            }
        }
    }
    names
}
