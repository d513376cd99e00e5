//! Why something is left out.

use std::fmt;

/// A clause to follow a colon, and the crates whose absence is the cause.
#[derive(Clone, Default)]
pub(crate) struct Reason {
    text: String,
    missing_crates: Vec<MissingCrate>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct MissingCrate {
    pub(crate) name: String,
    /// Known for a crate from a registry.
    pub(crate) version: Option<String>,
}

impl Reason {
    pub(crate) fn missing(krate: MissingCrate) -> Reason {
        Reason { text: format!("it needs the crate `{}`", krate.name), missing_crates: vec![krate] }
    }

    pub(crate) fn lacks_a_crate(&self) -> bool {
        !self.missing_crates.is_empty()
    }

    pub(crate) fn reworded(self, reword: impl FnOnce(String) -> String) -> Reason {
        Reason { text: reword(self.text), ..self }
    }

    /// Keeps the first reason, with the missing crates of both, so that one edit can add them all.
    pub(crate) fn add_to(self, first: &mut Option<Reason>) {
        let Some(first) = first else { return *first = Some(self) };
        first.add_crates_of(self);
    }

    pub(crate) fn add_crates_of(&mut self, other: Reason) {
        for krate in other.missing_crates {
            if !self.missing_crates.contains(&krate) {
                self.missing_crates.push(krate);
            }
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }
}

impl From<String> for Reason {
    fn from(text: String) -> Reason {
        Reason { text, missing_crates: Vec::new() }
    }
}

impl From<&str> for Reason {
    fn from(text: &str) -> Reason {
        text.to_owned().into()
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)?;
        for (position, MissingCrate { name, version }) in self.missing_crates.iter().enumerate() {
            f.write_str(if position == 0 { ". Beside compono in Cargo.toml, add " } else { ", " })?;
            match version {
                Some(version) => write!(f, "`{name} = \"{version}\"`")?,
                None => write!(f, "`{name}`")?,
            }
        }
        Ok(())
    }
}
