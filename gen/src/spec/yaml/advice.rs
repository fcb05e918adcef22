//! What to do about the usual slips in YAML, which its parsers do not name.

/// A cure for a syntax error that was noticed on line `number` of `text`.
pub fn advice(text: &str, number: usize) -> Option<&'static str> {
    let line_at = |number: usize| text.lines().nth(number.checked_sub(1)?);
    let line = line_at(number).unwrap_or_default();
    // A key that an odd space has spoilt is only missed on the next line.
    let mut nearby =
        line.chars().chain(line_at(number.saturating_sub(1)).unwrap_or_default().chars());
    let content = line.trim_start_matches([' ', '\t']);
    let values = || line.split(": ").skip(1).map(str::trim_start);
    let runs_on = |value: &str| {
        let after = value.strip_prefix('[').and_then(|list| list.split_once(']'));
        after.is_some_and(|(_, rest)| rest.trim_start().starts_with(char::is_alphanumeric))
    };
    if line[..line.len() - content.len()].contains('\t') {
        Some("indent with spaces, not tabs")
    } else if nearby.any(|c| c.is_whitespace() && !c.is_ascii()) {
        Some("this line or the last has a no-break or other unusual space; use a plain one")
    } else if content.starts_with("```") {
        Some("remove the Markdown fence")
    } else if values().any(|value| value.starts_with(['*', '%', '@']) || runs_on(value)) {
        Some("put quotes around text that starts with `[`, `*`, `%` or `@`")
    } else if line.matches('{').count() > 1 {
        Some("inside `{...}`, put quotes around text that has a brace or a comma")
    } else {
        None
    }
}
