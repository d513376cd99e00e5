use compono::{Compose, Composer};

#[derive(Compose)]
#[compono(skip)] //~ `skip` here you may write `with`, `bound`, `crate`
struct Fields {
    #[compono(rang = 1..2)] //~ `rang` unknown option `rang`
    a: u8,
    #[compono(default, value = 1)] //~ `value` keep one
    b: u8,
    #[compono(default)]
    #[compono(default)] //~ `default` given twice
    c: u8,
    #[compono(default = 1)] //~ `default` takes no value
    d: u8,
    #[compono(range)] //~ `range` needs a value
    e: u8,
    #[compono(one_of = [])] //~ `[]` at least one value
    f: u8,
    #[compono] //~ `compono` `compono(...)`
    g: u8,
}

#[derive(Compose)]
enum Skipped { //~ `Skipped` every variant is skipped
    #[compono(skip)]
    Only,
}

#[derive(Compose)]
union Bits { //~ `union` needs a constructor
    a: u8,
}

#[derive(Compose)]
#[compono(with = Self::new)]
struct Both(#[compono(default)] u8); //~ `#[compono` has no effect

#[derive(Compose)]
#[compono(with = |name| Untyped(name))] //~ `name` needs a type
struct Untyped(String);

#[derive(Compose)]
#[compono(with = Called::new())] //~ `Called` give a constructor's path
struct Called;

fn still_implemented(c: &Composer) {
    c.create::<(Fields, Skipped, Bits, Both)>();
}
