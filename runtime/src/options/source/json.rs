//! JSON as a tree.

use alloc::string::ToString;
use alloc::vec::Vec;

use super::file::{Flaws, Lines};
use super::tree::Member;
use super::visitor;

pub(super) fn parse(text: &str) -> Result<Vec<Member>, Flaws> {
    if text.trim().is_empty() {
        return Ok(Vec::new());
    }
    // A key without escapes is lent from the text, which tells where it stands.
    let lines = Lines::of(text);
    let line_of = |key: &str| lines.at(key.as_ptr().addr().saturating_sub(text.as_ptr().addr()));
    let mut json = serde_json::Deserializer::from_str(text);
    let members = visitor::read(&mut json, None, &line_of).and_then(|it| json.end().map(|()| it));
    members.map_err(|error| {
        let message = error.to_string();
        let why = match message.rsplit_once(" at line ") {
            // That message would quote the whole text, secrets and all.
            _ if message.starts_with("invalid type") => "it must hold a map of options",
            Some((why, _)) => why,
            None => &message,
        };
        alloc::vec![(error.line(), why.into())]
    })
}
