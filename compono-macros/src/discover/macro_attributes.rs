//! Tells whether an attribute may be a macro that changes its item, so that the source no longer describes it.

use super::Reason;
use super::resolve::Resolver;
use super::resolve::std_names::lists;
use super::source::ModuleId;
use super::source::attributes::Attributes;
use super::source::items::Item;

/// Attributes that leave the names and types of what they are on as written.
const HARMLESS: &str = "allow automatically_derived cold default deny deprecated derive expect forbid fundamental inline \
    macro_use must_use no_mangle non_exhaustive path repr track_caller warn \
    async_trait auto_impl automock cfg_eval compono double error instrument make mry pin_project pyclass serde serde_as \
    serde_inline_default skip_serializing_none unimock wasm_bindgen";

impl Resolver {
    /// Whether it is compiled, and no macro may change it.
    pub(super) fn is_as_written(&mut self, module: ModuleId, item: &Item) -> bool {
        let Ok(Some(attributes)) = self.sources.attributes(module, &item.attributes) else { return false };
        self.check_unchanged(module, &attributes).is_ok()
    }

    /// Fails if one of the attributes may have changed the item. One that is not imported, and follows a derive, is that
    /// derive's.
    pub(super) fn check_unchanged(&mut self, module: ModuleId, attributes: &Attributes) -> Result<(), Reason> {
        let mut follows_derive = false;
        for attribute in &attributes.list {
            let (name, is_tool) = (
                attribute.name(),
                ["rustfmt", "clippy", "diagnostic"]
                    .iter()
                    .any(|tool| attribute.path.first().is_some_and(|first| first == tool)),
            );
            follows_derive |= name == "derive";
            if is_tool || lists(HARMLESS, name) {
                continue;
            }
            if !follows_derive || attribute.path.len() > 1 || !self.sources.scope(module)?.named(name).is_empty() {
                return Err(format!(
                    "the macro `#[{}]` may change it, which discovery cannot see",
                    attribute.path.join("::")
                )
                .into());
            }
        }
        Ok(())
    }
}
