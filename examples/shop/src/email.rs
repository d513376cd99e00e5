#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(try_from = "String")]
#[cfg_attr(test, derive(compono::Compose), compono(with = |user: &str| Email::try_from(format!("{user}@example.com"))))]
pub struct Email(String);

impl TryFrom<String> for Email {
    type Error = String;

    fn try_from(text: String) -> Result<Email, String> {
        match text.split_once('@') {
            Some((user, domain)) if !user.is_empty() && domain.contains('.') => Ok(Email(text)),
            _ => Err(format!("{text:?} is not an e-mail address")),
        }
    }
}

impl Email {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use compono::compose;

    use super::*;

    #[compose]
    #[case::valid("a@example.com", true)]
    #[case::no_at("nope", false)]
    #[case::no_user("@example.com", false)]
    fn validates(#[case] text: String, #[case] is_valid: bool) {
        assert_eq!(Email::try_from(text).is_ok(), is_valid);
    }
}
