//! Finds the options left `None` and the collections left empty, in a value's `Debug` text.

/// Types that are parsed from one string. Their `Debug` text shows parts that no input field stands for.
pub const PARSED: &[&str] = &["Uri", "Authority", "Url", "Dsn", "Comparator"];

/// The first field with a gap, other than in an `ignored` struct, or in one that is inside another of its name.
pub fn first_gap(text: &str, ignored: &[&str]) -> Option<String> {
    let bytes = text.as_bytes();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    // The name before each open brace, and whether it or one around it is a repeat.
    let mut open: Vec<(&str, bool)> = Vec::new();
    let (mut at, mut word, mut field) = (0, "", "");
    while at < bytes.len() {
        let start = at;
        at += 1;
        let is_gap = match (bytes[start], bytes.get(at)) {
            (b'"', _) => {
                while at < bytes.len() && bytes[at] != b'"' {
                    at += 1 + usize::from(bytes[at] == b'\\');
                }
                at += 1;
                false
            }
            (b'[', Some(b']')) | (b'{', Some(b'}')) => {
                at += 1;
                true
            }
            (b'{', _) => {
                let name = if text[..start].trim_end().ends_with(word) { word } else { "" };
                let repeats = open.iter().any(|(outer, repeats)| *repeats || !name.is_empty() && *outer == name);
                open.push((name, repeats));
                false
            }
            (b'}', _) => open.pop().is_none(),
            (b':', _) => {
                field = word;
                false
            }
            (byte, _) if is_word(byte) => {
                at += bytes[at..].iter().take_while(|byte| is_word(**byte)).count();
                word = &text[start..at];
                word == "None"
            }
            _ => false,
        };
        let (owner, in_recursion) = open.last().copied().unwrap_or_default();
        if is_gap && !in_recursion && !ignored.contains(&owner) {
            return Some(format!("{owner}.{field}"));
        }
    }
    None
}
