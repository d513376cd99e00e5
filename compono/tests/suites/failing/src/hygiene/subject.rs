#[derive(::compono::Compose, ::core::clone::Clone, ::core::fmt::Debug)]
struct Record<T> {
    r#type: ::std::string::String,
    #[cfg(any())]
    absent: Missing,
    #[compono(range = 1..=3)]
    c: ::core::primitive::u8,
    #[compono(value = c + 1)]
    shape: ::core::primitive::u8,
    #[compono(one_of = ["a", "b"])]
    key: ::std::string::String,
    items: ::std::vec::Vec<::core::option::Option<T>>,
    kind: Kind,
}

#[derive(::compono::Compose, ::core::clone::Clone, ::core::fmt::Debug)]
enum Kind {
    #[cfg(any())]
    Absent(Missing),
    Some,
    None,
}

#[derive(::compono::Compose)]
#[compono(with = Self::new)]
struct Built(::core::primitive::u8);

impl Built {
    fn new(number: ::core::primitive::u8) -> Self {
        Self(number)
    }
}

#[::compono::double]
trait Base {
    fn r#loop(&self) {}
}

#[::compono::double]
trait Store: Base + ::core::fmt::Debug {
    fn r#match(&self, key: &::core::primitive::str, call: ::std::string::String) -> ::core::option::Option<::std::string::String>;
    fn kind(&mut self) -> ::core::result::Result<Kind, ()>;
}

#[::compono::compose(rows = [2_u8], profile = |b| {
    let _ = b.field(::compono::field!(Record<Kind>.c), |_| 1);
})]
#[case::r#fn(1)]
fn r#try(
    #[case] row: ::core::primitive::u8,
    #[shared] store: StoreDouble,
    #[set(shape = 9)] r#in: Record<Kind>,
    #[cfg(any())] absent: Missing,
    value: &mut dyn Store,
    run: Built,
    c: &::compono::Composer,
) {
    store.on().r#match().answers(|_, call| ::core::option::Option::Some(call));
    value.r#loop();
    ::core::assert!(value.r#match(&r#in.key, r#in.r#type).is_some() && value.kind().is_ok());
    ::core::assert!(row > 0 && r#in.c == 1 && r#in.shape == 9 && r#in.items.len() == 3 && run.0 > 0);
    let _: (Kind, Kind) = (r#in.kind, ::compono::create!(c, Kind));
}

#[::compono::double]
trait OneLine { fn one(&self) -> ::core::primitive::u8 { 1 } }

#[::compono::compose]
fn one_line(double: OneLineDouble) { ::core::assert_eq!(double.one(), 1) }
