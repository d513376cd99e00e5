//! Turns a file of any edition into tokens.

use std::path::Path;

use proc_macro2::TokenStream;

use crate::discover::Reason;

pub(super) fn lex(file: &Path) -> Result<TokenStream, Reason> {
    let text = std::fs::read_to_string(file).map_err(|error| format!("{} cannot be read: {error}", file.display()))?;
    let text = text.trim_start_matches('\u{feff}');
    let is_script = text.starts_with("#!") && !text[2..].trim_start().starts_with('[');
    let text = spaced(&text[if is_script { text.find('\n').unwrap_or(0) } else { 0 }..]);
    // The compiler's own lexer is many times faster than an unoptimised one.
    Ok(text.parse::<proc_macro::TokenStream>().map_err(|_| format!("{} is not Rust source", file.display()))?.into())
}

/// Drops comments, and parts the tokens that later editions reserve when they touch, such as `a#b` and `##`. The
/// compiler lexes in this crate's edition, and its errors would fail the caller's build.
fn spaced(text: &str) -> String {
    let (bytes, mut result, mut copied, mut at) = (text.as_bytes(), String::with_capacity(text.len()), 0, 0);
    while at < bytes.len() {
        let rest = &bytes[at..];
        let (length, is_kept, needs_space) = match rest {
            [b'/', b'/', ..] => (text[at..].find('\n').unwrap_or(rest.len()), false, true),
            [b'/', b'*', ..] => (block_comment_length(rest), false, true),
            [b'"', ..] => (quoted_length(rest), true, false),
            [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => (quoted_length(rest), true, false),
            [b'\'', 0x80..=0xff, ..] if text[at + 1..].chars().nth(1) == Some('\'') => {
                (quoted_length(rest), true, false)
            }
            [b'#', b'#' | b'"', ..] => (1, true, true),
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'0'..=b'9', ..] => word(&text[at..]),
            _ => (1, true, false),
        };
        if needs_space {
            result.push_str(&text[copied..if is_kept { at + length } else { at }]);
            result.push(' ');
            copied = at + length;
        }
        at += length;
    }
    result + &text[copied..]
}

/// A word, with the raw string that it starts if it is a prefix. The result is as in `spaced`.
fn word(text: &str) -> (usize, bool, bool) {
    let (bytes, mut end) = (text.as_bytes(), 1);
    while end < bytes.len() && matches!(bytes[end], b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'0'..=b'9') {
        end += 1;
    }
    if end == bytes.len() || !matches!(bytes[end], b'#' | b'"' | b'\'') {
        return (end, true, false);
    }
    let after_hashes = text[end..].trim_start_matches('#');
    match &text[..end] {
        "r" | "br" | "cr" if after_hashes.starts_with('"') => {
            let start = text.len() - after_hashes.len() + 1;
            let closing = format!("\"{}", &text[end..start - 1]);
            (text[start..].find(&closing).map_or(text.len(), |at| start + at + closing.len()), true, false)
        }
        "r" => (end, true, !text[end..].starts_with('#') || text[end..].starts_with("##")),
        "b" => (end, true, bytes[end] == b'#'),
        "c" => (end, true, bytes[end] != b'"'),
        _ => (end, true, true),
    }
}

fn quoted_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && bytes[at] != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

fn block_comment_length(bytes: &[u8]) -> usize {
    let (mut depth, mut at) = (0, 0);
    while at < bytes.len() {
        (depth, at) = match &bytes[at..] {
            [b'*', b'/', ..] if depth == 1 => return at + 2,
            [b'*', b'/', ..] => (depth - 1, at + 2),
            [b'/', b'*', ..] => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}
