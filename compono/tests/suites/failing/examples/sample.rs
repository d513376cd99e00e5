fn main() {}

#[cfg(feature = "extra")]
#[compono::compose]
fn fails_only_as_built(text: String) {
    assert!(cfg!(debug_assertions), "{text}");
}
