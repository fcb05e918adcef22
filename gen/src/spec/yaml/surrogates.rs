//! JSON writes a character beyond U+FFFF as a pair of escapes, which YAML's parsers refuse.

/// `text` with each such pair as one of YAML's long escapes, if it has any.
pub fn with_pairs_joined(text: &str) -> Option<String> {
    let (mut joined, mut rest) = (String::new(), text);
    while let Some(at) = rest.find('\\') {
        joined.push_str(&rest[..at]);
        rest = &rest[at..];
        let len = if let Some(c) = pair(rest) {
            joined.push_str(&format!("\\U{:08X}", u32::from(c)));
            12
        } else {
            let len = if rest.starts_with(r"\\") { 2 } else { 1 };
            joined.push_str(&rest[..len]);
            len
        };
        rest = &rest[len..];
    }
    Some(joined + rest).filter(|joined| joined != text)
}

fn pair(text: &str) -> Option<char> {
    let unit = |at| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    char::decode_utf16([unit(0)?, unit(6)?]).next()?.ok().filter(|c| c.len_utf16() == 2)
}
