pub mod parts {
    pub struct Piston {
        pub ring: Ring,
    }

    pub struct Ring(pub u32);
}
