pub struct Settings {
    #[cfg(feature = "on")]
    pub on: u32,
    #[cfg(feature = "off")]
    pub off: Absent,
    #[cfg(all(probed, not(not_probed), not(test)))]
    pub probed: u32,
    #[cfg(target_pointer_width = "16")]
    pub narrow: Absent,
}

pub enum Mode {
    #[cfg(feature = "on")]
    On,
    #[cfg(not(feature = "on"))]
    NotOn,
}

#[cfg(feature = "off")]
pub struct Absent;

pub trait Switch {
    #[cfg(feature = "on")]
    fn on(&self) -> u32;
    #[cfg(feature = "off")]
    fn off(&self) -> Absent;
}
