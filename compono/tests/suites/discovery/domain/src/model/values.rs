#[derive(Clone, Debug, PartialEq)]
pub struct Email(String);

impl Email {
    pub fn parse(address: &str) -> Result<Self, String> {
        if address.contains('@') { Ok(Email(address.into())) } else { Err("no @".into()) }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sku {
    code: String,
}

impl Sku {
    pub fn new(code: impl Into<String>) -> Sku {
        Sku { code: code.into() }
    }

    pub fn code(&self) -> &str {
        &self.code
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Share(f64);

impl Share {
    pub fn new(value: f64) -> Share {
        assert!(0.0 < value && value < 1.0, "not a share");
        Share(value)
    }

    pub fn get(&self) -> f64 {
        self.0
    }
}

macro_rules! text {
    ($name:ident) => {
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name(pub String);

        impl From<String> for $name {
            fn from(text: String) -> Self {
                $name(text)
            }
        }
    };
}
text!(Note);
