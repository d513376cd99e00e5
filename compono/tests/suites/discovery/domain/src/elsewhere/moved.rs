pub mod nested;

pub struct Inner {
    pub deep: nested::Deep,
}
