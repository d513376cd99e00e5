//! The text formats to try on a type that parses its input. Pinned seeds depend on their order.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::time::unix_millis;
use crate::Generate;
use crate::compose::Node;

pub(crate) type TextFormat = fn(&Node<'_>) -> String;

pub(crate) const WORD: TextFormat = word;
pub(crate) const URL: TextFormat = |node| format!("https://example.com/{}", word(node));
pub(crate) const DIGITS: TextFormat = |node| number(node, 0, 1, 10_000).to_string();

/// What the keys of a flattened map most often look like.
pub(crate) const KEY_FORMATS: [TextFormat; 4] = [
    WORD,
    |node| format!("/{}", word(node)),
    |node| number(node, 0, 200, 599).to_string(),
    |node| format!("x-{}", word(node)),
];

const LOWER: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
const UPPER: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const HEX: &[u8] = b"0123456789abcdef";
const DECIMAL: &[u8] = b"123456789";

pub(crate) const TEXT_FORMATS: &[TextFormat] = &[
    WORD,
    |node| format!("{}@example.com", word(node)),
    URL,
    uuid,
    |node| format!("{}T{}Z", date(node), time(node)),
    DIGITS,
    |node| format!("{}.{}.{}", number(node, 0, 1, 9), number(node, 1, 0, 99), number(node, 2, 0, 99)),
    |node| Ipv4Addr::__make(node).to_string(),
    date,
    time,
    |node| format!("{}T{}+00:00", date(node), time(node)),
    |node| format!("{}T{}.000Z", date(node), time(node)),
    |node| format!("{}T{}+0000", date(node), time(node)),
    |node| format!("{}T{}", date(node), time(node)),
    |node| format!("{} {}", date(node), time(node)),
    |node| format!("{} {}.0 +00:00:00", date(node), time(node)),
    |node| format!("{} {}.0", date(node), time(node)),
    |node| format!("{}.0", time(node)),
    |node| format!("{} {} UTC", date(node), time(node)),
    |node| format!("{}T{}+00:00[UTC]", date(node), time(node)),
    http_date,
    |node| random_text(node, HEX, 32),
    |node| random_text(node, LOWER, 12),
    |node| format!("{}-{}", random_text(node, LOWER, 5), number(node, 99, 1, 9999)),
    |node| random_text(node, HEX, 16),
    |node| random_text(node, HEX, 64),
    |node| random_text(node, HEX, 40),
    |node| random_text(node, HEX, 24),
    |node| random_text(node, HEX, 8),
    |node| random_text(node, HEX, 128),
    |node| format!("0x{}", random_text(node, HEX, 8)),
    |node| format!("0x{}", random_text(node, HEX, 40)),
    |node| format!("0x{}", random_text(node, HEX, 64)),
    |node| format!("#{}", random_text(node, HEX, 6)),
    |node| format!("sha256:{}", random_text(node, HEX, 64)),
    |node| format!("{}A=", random_text(node, LOWER, 42)),
    |node| format!("01{}", random_text(node, b"0123456789ABCDEFGH", 24)),
    |node| random_text(node, LOWER, 6),
    |node| random_text(node, UPPER, 8),
    |node| random_text(node, UPPER, 3),
    |node| random_text(node, UPPER, 2),
    |node| random_text(node, LOWER, 3),
    |node| random_text(node, LOWER, 2),
    |node| random_text(node, LOWER, 1),
    KEY_FORMATS[1],
    KEY_FORMATS[2],
    KEY_FORMATS[3],
    |node| random_text(node, DECIMAL, 1),
    |node| random_text(node, DECIMAL, 5),
    |node| random_text(node, DECIMAL, 10),
    |node| random_text(node, DECIMAL, 16),
    |node| format!("0.{}", random_text(node, DECIMAL, 2)),
    |node| format!("{}.{}", number(node, 0, 1, 9), number(node, 1, 0, 9)),
    |node| format!("+1202555{:04}", number(node, 0, 100, 199)),
    |node| format!("{}.example.com", random_text(node, LOWER, 12)),
    |node| format!("{}/{}", random_text(node, LOWER, 6), word(node)),
    |node| format!("{}:{}", random_text(node, LOWER, 6), word(node)),
    |node| format!("{}={}", random_text(node, LOWER, 6), word(node)),
    |node| format!("{}:{}", Ipv4Addr::__make(node), number(node, 0, 49_152, 65_535)),
    |node| format!("{}/32", Ipv4Addr::__make(node)),
    |node| Ipv6Addr::__make(node).to_string(),
    |node| format!("{}/128", Ipv6Addr::__make(node)),
    |node| format!("02:00:00:00:{:02x}:{:02x}", number(node, 0, 0, 255), number(node, 1, 0, 255)),
    |node| format!("https://{}@example.com/{}", random_text(node, LOWER, 12), number(node, 99, 1, 10_000)),
    |node| format!("git+https://example.com/{}", word(node)),
    |node| format!("urn:example:{}", word(node)),
    |node| format!("file:///example/{}", word(node)),
    |node| format!("{}ms", number(node, 0, 1, 999)),
    |node| format!("{}s", number(node, 0, 1, 59)),
    |node| format!("PT0.{:03}S", number(node, 0, 1, 999)),
    |node| format!("cfg({})", word(node)),
    |node| format!("\"{}\"", word(node)),
];

/// Words to try last, on a type that takes only a few and does not say which.
#[cfg(feature = "serde")]
pub(crate) const COMMON_WORDS: &[&str] = &[
    "true", "false", "none", "default", "auto", "all", "any", "unknown", "other", "ok", "debug", "info", "warning",
    "error", "GET", "UTC", "en", "en-US", "US", "USD", "0", "1", "2.0", "1.0", "v1", "*", "{}", "[]",
];

fn word(node: &Node<'_>) -> String {
    String::__make(node)
}

fn number(node: &Node<'_>, part: u64, least: u64, most: u64) -> u64 {
    least + node.key.nth(part).below(most - least + 1)
}

fn random_text(node: &Node<'_>, alphabet: &[u8], len: u64) -> String {
    (0..len).map(|part| alphabet[number(node, part, 0, alphabet.len() as u64 - 1) as usize] as char).collect()
}

fn uuid(node: &Node<'_>) -> String {
    let (high, low) = (node.key.bits(), node.key.nth(0).bits());
    let (first, second, version) = (high >> 32, high >> 16 & 0xffff, 0x4000 | high & 0xfff);
    format!("{first:08x}-{second:04x}-{version:04x}-{:04x}-{:012x}", 0x8000 | low >> 48 & 0x3fff, low << 16 >> 16)
}

/// The year, month and day of this node's instant.
fn calendar(node: &Node<'_>) -> (u64, u64, u64) {
    // Counted from 1 March 1968, so that a leap day ends each run of four years. Good until 2100.
    let days = unix_millis(node) / 86_400_000 + 671;
    let year = (4 * days + 3) / 1461;
    let day = days - year * 1461 / 4;
    let month = (5 * day + 2) / 153;
    (1968 + year + month / 10, (month + 2) % 12 + 1, day - (153 * month + 2) / 5 + 1)
}

fn date(node: &Node<'_>) -> String {
    let (year, month, day) = calendar(node);
    format!("{year}-{month:02}-{day:02}")
}

fn time(node: &Node<'_>) -> String {
    let seconds = unix_millis(node) / 1000;
    format!("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)
}

fn http_date(node: &Node<'_>) -> String {
    let (year, month, day) = calendar(node);
    let weekday = &"ThuFriSatSunMonTueWed"[(unix_millis(node) / 86_400_000 % 7 * 3) as usize..][..3];
    let month = &"JanFebMarAprMayJunJulAugSepOctNovDec"[(month as usize - 1) * 3..][..3];
    format!("{weekday}, {day:02} {month} {year} {} GMT", time(node))
}
