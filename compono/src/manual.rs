//! Runs the examples of the README, the manual and the skill as doctests.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )*};
}

pages! {
    readme: "README.md",
    skill: "skills/compono/SKILL.md",
    discovery: "docs/discovery.md",
    doubles: "docs/doubles.md",
    fixtures: "docs/fixtures.md",
    foreign_types: "docs/foreign-types.md",
    logs: "docs/logs.md",
    profiles: "docs/profiles.md",
    realistic: "docs/realistic.md",
    serde: "docs/serde.md",
    tables: "docs/tables.md",
    tests: "docs/tests.md",
    traits: "docs/traits.md",
    values: "docs/values.md",
}
