pub struct Edited {
    pub before: u32,
}
