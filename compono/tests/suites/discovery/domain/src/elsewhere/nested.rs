pub struct Deep(pub u32);
