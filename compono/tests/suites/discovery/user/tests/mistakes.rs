#![allow(unused)]

mod paths {
    compono::discover!(domain::model::Ordre); //~ `Ordre` did you mean `Order`?
    compono::discover!(domian::Checkout); //~ `domian` neither a dependency of this crate nor in scope
    compono::discover!(domain::modle::*); //~ `modle` did you mean `model`?
    compono::discover!(domain::awkward::Private); //~ `Private` is private in `awkward`
    compono::discover!(domain::hidden::Inner); //~ `hidden` is private in `domain`
    compono::discover!(domain::conditional::Absent); //~ `Absent` behind a `cfg` that is off
    compono::discover!(domain::model); //~ `model` write `model::*`
    compono::discover!(domain::Saved::*); //~ `Saved` is no module
    compono::discover!(domain::awkward::Event::Plain); //~ `Plain` inside something that is no module
    compono::discover!(std::fs::File); //~ `std` std's source is not read
}

mod items {
    compono::discover!(domain::model::Note); //~ `Note` made by the macro `text!`
    compono::discover!(domain::awkward::Sealed); //~ `Sealed` it is sealed by the private `Seal`
    compono::discover!(domain::awkward::Versions); //~ `Versions` needs the crate `semver`. Beside compono in Cargo.toml, add `semver = "1.
    compono::discover!(domain::hazards::Erased); //~ `Erased` a blanket impl of `Erased` may clash
    compono::discover!(domain::hazards::Boxed<u8, u8>); //~ `Boxed` too many arguments
    compono::discover!(domain::Deep, skip(domain::Deep)); //~ `Deep` both named and in `skip(..)`
    compono::discover!(trait Both: domain::ports::Clock + domain::Deep); //~ `Deep` only traits without parameters
}

mod syntax {
    compono::discover!(domain::Saved, only(a)); //~ `only` unknown option `only`
    compono::discover!("domain"); //~ `"domain"` name types, traits or modules by their paths
}

fn in_a_function() {
    compono::discover!(super::Own); //~ `super` start the path with `crate::`
}

mod package_of_another_name {
    compono::discover!(domain::awkward::Decoder); //~ `Decoder` add `utf-8 = "0.7.
}
