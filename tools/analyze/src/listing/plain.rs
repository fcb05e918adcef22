//! Undoing what terminals and web pages do to a line.

use std::borrow::Cow;

const ESCAPE: char = '\x1b';

pub fn is_plain(text: &str) -> bool {
    text.is_ascii() && !text.contains(ESCAPE)
}

/// `line` without colours and invisible marks, and with every sort of space as a plain one.
pub fn plain(line: &str) -> Cow<'_, str> {
    let is_invisible = |c: char| matches!(c, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
    if !line.contains(|c| c == ESCAPE || is_invisible(c) || is_odd_space(c)) {
        return line.into();
    }
    let visible =
        anstream::adapter::strip_str(line).flat_map(str::chars).filter(|&c| !is_invisible(c));
    visible.map(|c| if is_odd_space(c) { ' ' } else { c }).collect()
}
