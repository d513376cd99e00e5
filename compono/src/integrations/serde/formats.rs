//! The text formats to try on a type that parses its input. Pinned seeds depend on their order.

use std::net::{Ipv4Addr, Ipv6Addr};

use crate::engine::seed::hash;
use crate::{Composer, Generate};

pub(super) type TextFormat = fn(&Composer) -> String;

pub(super) const WORD: TextFormat = word;
pub(super) const URL: TextFormat = |c| format!("https://example.com/{}", word(c));
pub(super) const DIGITS: TextFormat = |c| number(c, 0, 1, 10_000).to_string();

/// What the keys of a flattened map most often look like.
pub(super) const KEY_FORMATS: [TextFormat; 4] =
    [WORD, |c| format!("/{}", word(c)), |c| number(c, 0, 200, 599).to_string(), |c| format!("x-{}", word(c))];

const LOWER: &[u8] = b"abcdefghijklmnopqrstuvwxyz";
const UPPER: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const HEX: &[u8] = b"0123456789abcdef";
const DECIMAL: &[u8] = b"123456789";

pub(super) const TEXT_FORMATS: &[TextFormat] = &[
    WORD,
    |c| format!("{}@example.com", word(c)),
    URL,
    uuid,
    |c| format!("{}T{}Z", date(c), time(c)),
    DIGITS,
    |c| format!("{}.{}.{}", number(c, 0, 1, 9), number(c, 1, 0, 99), number(c, 2, 0, 99)),
    |c| Ipv4Addr::generate(c).to_string(),
    date,
    time,
    |c| format!("{}T{}+00:00", date(c), time(c)),
    |c| format!("{}T{}.000Z", date(c), time(c)),
    |c| format!("{}T{}+0000", date(c), time(c)),
    |c| format!("{}T{}", date(c), time(c)),
    |c| format!("{} {}", date(c), time(c)),
    |c| format!("{} {}.0 +00:00:00", date(c), time(c)),
    |c| format!("{} {}.0", date(c), time(c)),
    |c| format!("{}.0", time(c)),
    |c| format!("{} {} UTC", date(c), time(c)),
    |c| format!("{}T{}+00:00[UTC]", date(c), time(c)),
    http_date,
    |c| random_text(c, HEX, 32),
    |c| random_text(c, LOWER, 12),
    |c| format!("{}-{}", random_text(c, LOWER, 5), number(c, 99, 1, 9999)),
    |c| random_text(c, HEX, 16),
    |c| random_text(c, HEX, 64),
    |c| random_text(c, HEX, 40),
    |c| random_text(c, HEX, 24),
    |c| random_text(c, HEX, 8),
    |c| random_text(c, HEX, 128),
    |c| format!("0x{}", random_text(c, HEX, 8)),
    |c| format!("0x{}", random_text(c, HEX, 40)),
    |c| format!("0x{}", random_text(c, HEX, 64)),
    |c| format!("#{}", random_text(c, HEX, 6)),
    |c| format!("sha256:{}", random_text(c, HEX, 64)),
    |c| format!("{}A=", random_text(c, LOWER, 42)),
    |c| format!("01{}", random_text(c, b"0123456789ABCDEFGH", 24)),
    |c| random_text(c, LOWER, 6),
    |c| random_text(c, UPPER, 8),
    |c| random_text(c, UPPER, 3),
    |c| random_text(c, UPPER, 2),
    |c| random_text(c, LOWER, 3),
    |c| random_text(c, LOWER, 2),
    |c| random_text(c, LOWER, 1),
    KEY_FORMATS[1],
    KEY_FORMATS[2],
    KEY_FORMATS[3],
    |c| random_text(c, DECIMAL, 1),
    |c| random_text(c, DECIMAL, 5),
    |c| random_text(c, DECIMAL, 10),
    |c| random_text(c, DECIMAL, 16),
    |c| format!("0.{}", random_text(c, DECIMAL, 2)),
    |c| format!("{}.{}", number(c, 0, 1, 9), number(c, 1, 0, 9)),
    |c| format!("+1202555{:04}", number(c, 0, 100, 199)),
    |c| format!("{}.example.com", random_text(c, LOWER, 12)),
    |c| format!("{}/{}", random_text(c, LOWER, 6), word(c)),
    |c| format!("{}:{}", random_text(c, LOWER, 6), word(c)),
    |c| format!("{}={}", random_text(c, LOWER, 6), word(c)),
    |c| format!("{}:{}", Ipv4Addr::generate(c), number(c, 0, 49_152, 65_535)),
    |c| format!("{}/32", Ipv4Addr::generate(c)),
    |c| Ipv6Addr::generate(c).to_string(),
    |c| format!("{}/128", Ipv6Addr::generate(c)),
    |c| format!("02:00:00:00:{:02x}:{:02x}", number(c, 0, 0, 255), number(c, 1, 0, 255)),
    |c| format!("https://{}@example.com/{}", random_text(c, LOWER, 12), number(c, 99, 1, 10_000)),
    |c| format!("git+https://example.com/{}", word(c)),
    |c| format!("urn:example:{}", word(c)),
    |c| format!("file:///example/{}", word(c)),
    |c| format!("{}ms", number(c, 0, 1, 999)),
    |c| format!("{}s", number(c, 0, 1, 59)),
    |c| format!("PT0.{:03}S", number(c, 0, 1, 999)),
    |c| format!("cfg({})", word(c)),
    |c| format!("\"{}\"", word(c)),
];

/// Words to try last, on a type that takes only a few and does not say which.
pub(super) const COMMON_WORDS: &[&str] = &[
    "true", "false", "none", "default", "auto", "all", "any", "unknown", "other", "ok", "debug", "info", "warning",
    "error", "GET", "UTC", "en", "en-US", "US", "USD", "0", "1", "2.0", "1.0", "v1", "*", "{}", "[]",
];

fn word(c: &Composer) -> String {
    String::generate(c)
}

fn number(c: &Composer, part: u64, least: u64, most: u64) -> u64 {
    least + hash::below(hash::nth(c.key, part), most - least + 1)
}

fn random_text(c: &Composer, alphabet: &[u8], len: u64) -> String {
    (0..len).map(|part| alphabet[number(c, part, 0, alphabet.len() as u64 - 1) as usize] as char).collect()
}

fn uuid(c: &Composer) -> String {
    let (high, low) = (c.key, hash::nth(c.key, 0));
    let (first, second, version) = (high >> 32, high >> 16 & 0xffff, 0x4000 | high & 0xfff);
    format!("{first:08x}-{second:04x}-{version:04x}-{:04x}-{:012x}", 0x8000 | low >> 48 & 0x3fff, low << 16 >> 16)
}

/// The year, month and day of this node's instant.
fn calendar(c: &Composer) -> (u64, u64, u64) {
    // Counted from 1 March 1968, so that a leap day ends each run of four years. Good until 2100.
    let days = c.unix_millis() / 86_400_000 + 671;
    let year = (4 * days + 3) / 1461;
    let day = days - year * 1461 / 4;
    let month = (5 * day + 2) / 153;
    (1968 + year + month / 10, (month + 2) % 12 + 1, day - (153 * month + 2) / 5 + 1)
}

fn date(c: &Composer) -> String {
    let (year, month, day) = calendar(c);
    format!("{year}-{month:02}-{day:02}")
}

fn time(c: &Composer) -> String {
    let seconds = c.unix_millis() / 1000;
    format!("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60)
}

fn http_date(c: &Composer) -> String {
    let (year, month, day) = calendar(c);
    let weekday = &"ThuFriSatSunMonTueWed"[(c.unix_millis() / 86_400_000 % 7 * 3) as usize..][..3];
    let month = &"JanFebMarAprMayJunJulAugSepOctNovDec"[(month as usize - 1) * 3..][..3];
    format!("{weekday}, {day:02} {month} {year} {} GMT", time(c))
}
