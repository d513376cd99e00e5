compono::discover!(domain::edited::Edited);

#[compono::compose]
fn has_every_field(edited: domain::edited::Edited) {
    assert!(edited.before > 0);
    println!("it has {} bytes", size_of_val(&edited));
}
