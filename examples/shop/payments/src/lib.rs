//! Taking money from cards.

use async_trait::async_trait;
use serde::Deserialize;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct CardToken(String);

impl TryFrom<String> for CardToken {
    type Error = &'static str;

    fn try_from(text: String) -> Result<CardToken, Self::Error> {
        if text.starts_with("tok_") { Ok(CardToken(text)) } else { Err("not a card token") }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Card {
    pub token: CardToken,
    pub holder: String,
}

/// The least and the most that one charge may be, in cents.
#[derive(Clone, Debug)]
pub struct Limits {
    least: u32,
    most: u32,
}

impl Limits {
    pub fn try_new(least: u32, most: u32) -> Result<Limits, &'static str> {
        if least <= most { Ok(Limits { least, most }) } else { Err("the limits cross") }
    }

    pub fn clamp(&self, cents: u32) -> u32 {
        cents.clamp(self.least, self.most)
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the card was declined")]
pub struct Declined;

#[async_trait]
pub trait Gateway: Send + Sync {
    async fn charge(&self, card: &Card, cents: u64) -> Result<(), Declined>;
}
