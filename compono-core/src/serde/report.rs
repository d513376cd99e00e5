//! Turns a `DeError` that no retry avoided into the user's error, which says what to register.

use super::de_error::DeError;
use crate::compose::{Node, failure, size_limit};
use crate::support::text::short_type;
use crate::{Error, ErrorKind};

/// What serde's derive and `serde_with` put around a field that has its own deserializer.
const ADAPTERS: [&str; 2] = ["__DeserializeWith", "DeserializeAsWrap"];

pub(super) fn error(node: &Node<'_>, cause: DeError) -> Error {
    let cause = *cause.0;
    let mut culprit = node.ty.short_name();
    let mut path = Vec::new();
    for (label, type_name) in cause.path.iter().rev() {
        let ty = short_type(type_name);
        if ty.is_empty() || ADAPTERS.iter().any(|adapter| ty.contains(adapter)) {
            path.push(label.clone());
        } else {
            path.push(format!("{label}: {ty}"));
            culprit = ty;
        }
    }
    if size_limit::is_exceeded_by(node, 0) {
        size_limit::fail(node, cause.path.iter().rev().map(|(_, ty)| unwrapped(&short_type(ty)).to_owned()).collect());
    }
    let leaf = unwrapped(&culprit);
    let (message, fix) = (&cause.message, format!("    b.register(|_| -> {leaf} {{ .. }})"));
    let (kind, explanation) = if cause.is_cycle {
        let advice = "Put an Option, a collection or a variant that ends on the cycle, or register it in a profile";
        (ErrorKind::Cycle, format!("`{leaf}` has no finite value, as it always holds itself.\n{advice}:\n{fix}"))
    } else {
        let advice = match cause.hidden_path {
            Some(_) => {
                "Under `flatten`, and in untagged and internally tagged enums, serde hides the types of the \
                 parts, so no registration, rule or shared value can reach them. Register the whole in a profile"
            }
            None => "Register it in a profile",
        };
        let refusal = format!("`{leaf}` refused every input that was tried through `Deserialize`: {message}");
        (ErrorKind::Factory, format!("{refusal}\n{advice}:\n{fix}"))
    };
    let mut error = failure::error(node, kind, explanation);
    error.0.path.extend(path);
    error.0.path.extend(cause.hidden_path.into_iter().flatten().map(str::to_owned));
    error.0.source = Some(cause.message.into());
    error
}

/// The type inside the wrappers that a registration reaches through.
fn unwrapped(ty: &str) -> &str {
    let inner = ["Option<", "Box<", "Arc<"].iter().find_map(|wrapper| ty.strip_prefix(wrapper)?.strip_suffix('>'));
    inner.map_or(ty, unwrapped)
}
