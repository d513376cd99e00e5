use compono::{Builder, Compose, construct, field};

#[derive(Compose)]
struct Customer {
    email: String,
}

fn wide(_: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8, _: u8) {}

fn misspelt(b: &mut Builder) {
    b.field(field!(Customer.emial), |_| String::new()); //~ `emial` does not have a field named
}

fn nested(b: &mut Builder) {
    b.field(field!(Customer.email.len), |_| 1); //~ `.len` name one field of one type
}

fn wrong_type(b: &mut Builder) {
    b.field(field!(Customer.email), |_| "a@example.com"); //~ `"a@` to_string
}

fn too_wide(b: &mut Builder) {
    b.register(construct!(wide)); //~ `wide` name the arguments in a closure
}
