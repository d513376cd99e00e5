compono::discover!(domain::conditional::Mode);

#[compono::compose(runs = 20)]
fn has_the_variant_that_is_compiled(mode: domain::conditional::Mode) {
    assert!(matches!(mode, domain::conditional::Mode::On));
}
