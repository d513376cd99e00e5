//! Explains why a type of a crate that has a feature here was not provided.

macro_rules! served_versions {
    ($($name:literal $version:literal,)*) => {
        /// Each crate, the version that its feature serves, and whether that is on.
        const CRATES: &[(&str, &str, bool)] = &[$(($name, $version, cfg!(feature = $name)),)*];
    };
}

served_versions! {
    "bytes" "1",
    "chrono" "0.4",
    "indexmap" "2",
    "jiff" "1",
    "rust_decimal" "1",
    "secrecy" "0.10",
    "semver" "1",
    "serde_json" "1",
    "time" "0.3",
    "tokio" "1",
    "url" "2",
    "uuid" "1",
}

pub(super) fn advice(full_type_name: &str) -> Option<String> {
    let owner = full_type_name.split("::").next()?;
    let (name, version, is_on) = CRATES.iter().find(|(name, ..)| *name == owner)?;
    Some(match is_on {
        true => format!(
            "compono's feature `{name}` serves only {name} {version}. This type is from another version \
             (see `cargo tree --duplicates`), or has no default."
        ),
        false => format!("compono's feature `{name}` is off. It serves the common types of {name} {version}."),
    })
}
