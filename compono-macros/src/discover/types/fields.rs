//! Reads the fields of a struct, or the variants of an enum, that the caller can write.

use proc_macro2::{Ident, TokenTree};
use quote::ToTokens;
use syn::{Data, Fields, Type};

use super::{Recipe, Subject};
use crate::discover::Reason;
use crate::discover::reach::{Discovery, made_static};
use crate::discover::resolve::qualify::{Qualifier, ident};
use crate::discover::source::items::Visibility;
use crate::syntax::unraw;

/// A struct or a variant, with its compiled fields, qualified.
pub(super) struct Literal {
    pub(super) name: Ident,
    pub(super) fields: Fields,
}

impl Literal {
    pub(super) fn types(&self) -> Vec<&Type> {
        self.fields.iter().map(|field| &field.ty).collect()
    }
}

impl Discovery {
    pub(super) fn literal(&mut self, subject: &Subject<'_>) -> Result<Recipe, Reason> {
        let is_foreign = self.resolver.sources.modules[subject.item.module].krate != 0;
        let variants = match &subject.input.data {
            Data::Struct(_) if is_foreign && subject.attributes.get("non_exhaustive").is_some() => {
                return Err("it is `non_exhaustive`".into());
            }
            Data::Struct(data) => {
                return self.fields(subject, &subject.input.ident, &data.fields, true).map(Recipe::Struct);
            }
            Data::Union(_) => return Err("it is a union".into()),
            Data::Enum(data) => &data.variants,
        };
        let (mut usable, mut reason) = (Vec::new(), "it has no variant that can be written".into());
        for variant in variants {
            let attributes = self.resolver.sources.take_attributes(subject.item.module, &mut variant.attrs.clone());
            let literal = attributes.and_then(|attributes| match attributes {
                Some(found) if !(found.is_hidden || is_foreign && found.get("non_exhaustive").is_some()) => {
                    self.fields(subject, &variant.ident, &variant.fields, false).map(Some)
                }
                _ => Ok(None),
            });
            match literal {
                Ok(literal) => usable.extend(literal),
                Err(why) => reason = why,
            }
        }
        if usable.is_empty() { Err(reason) } else { Ok(Recipe::Enum(usable)) }
    }

    /// With `checks_visibility`, fails unless the caller may write every field.
    pub(super) fn fields(
        &mut self,
        subject: &Subject<'_>,
        name: &Ident,
        written: &Fields,
        checks_visibility: bool,
    ) -> Result<Literal, Reason> {
        let (module, mut fields) = (subject.item.module, written.clone());
        let (Fields::Named(syn::FieldsNamed { named: list, .. })
        | Fields::Unnamed(syn::FieldsUnnamed { unnamed: list, .. })) = &mut fields
        else {
            return Ok(Literal { name: ident(&unraw(name)), fields });
        };
        for mut field in std::mem::take(list) {
            if self.resolver.sources.take_attributes(module, &mut field.attrs)?.is_none() {
                continue;
            }
            let (visibility, _) = Visibility::read(&Vec::<TokenTree>::from_iter(field.vis.to_token_stream()));
            if checks_visibility && !self.resolver.sources.is_visible(&visibility, module, self.resolver.caller) {
                return Err("it has private fields".into());
            }
            field.ident = field.ident.map(|name| ident(&unraw(&name)));
            list.push(field);
        }
        let mut qualifier = Qualifier::new(&mut self.resolver, module, subject.bindings.clone());
        let mut problem = None;
        for field in list {
            match qualifier.ty(&field.ty) {
                Ok(ty) => field.ty = made_static(&ty),
                Err(reason) => reason.add_to(&mut problem),
            }
        }
        problem.map_or(Ok(()), Err)?;
        Ok(Literal { name: ident(&unraw(name)), fields })
    }
}
