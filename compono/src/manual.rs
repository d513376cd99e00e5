//! The manual. Each page is a file of the repository's `docs` folder.

macro_rules! pages {
    ($($name:ident: $file:literal $(needs $feature:literal)?,)*) => {$(
        #[cfg_attr(not(doctest), doc = compono_macros::__manual_page!($file))]
        #[cfg_attr(doctest, doc = include_str!(concat!("../../", $file)))]
        $(#[cfg_attr(docsrs, doc(cfg(feature = $feature)))])?
        pub mod $name {}
    )*};
}

pages! {
    architecture: "docs/architecture.md",
    comparison: "docs/comparison.md",
    discovery: "docs/discovery.md" needs "discover",
    doubles: "docs/doubles.md",
    fixtures: "docs/fixtures.md",
    foreign_types: "docs/foreign-types.md",
    limits: "docs/limits.md",
    logs: "docs/logs.md" needs "tracing",
    migrating: "docs/migrating.md",
    performance: "docs/performance.md",
    profiles: "docs/profiles.md",
    realistic: "docs/realistic.md" needs "fake",
    seeds: "docs/seeds.md",
    serde: "docs/serde.md" needs "serde",
    tables: "docs/tables.md",
    tests: "docs/tests.md",
    traits: "docs/traits.md",
    values: "docs/values.md",
}

#[cfg(doctest)]
pages! {
    skill: "skills/compono/SKILL.md",
}
