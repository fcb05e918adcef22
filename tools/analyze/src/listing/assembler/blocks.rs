//! Blocks that are not assembled where they stand: `.rept`, `.irp`, `.irpc` and `.macro`.

use std::borrow::Cow;

use super::lexer::{Item, split_word};
use crate::symbols::in_symbol;

pub enum Kind<'s> {
    Repeat(usize),
    /// A parameter, and the value that it has in each round.
    Each(&'s str, Vec<&'s str>),
    Macro,
}

/// A block that is being read.
pub struct Block<'s> {
    pub line: usize,
    pub kind: Kind<'s>,
    pub items: Vec<(usize, Item<'s>)>,
    /// How many like it are open inside it.
    depth: usize,
}

impl<'s> Block<'s> {
    pub fn new(line: usize, kind: Kind<'s>) -> Self {
        Self { line, kind, items: Vec::new(), depth: 0 }
    }

    pub fn end(&self) -> &'static str {
        if let Kind::Macro = self.kind { ".endm" } else { ".endr" }
    }

    /// Takes an item in, unless it is the end of the block.
    pub fn take(&mut self, number: usize, item: Item<'s>) -> bool {
        let is_macro = matches!(self.kind, Kind::Macro);
        if let Item::Statement { code, .. } = item {
            let is = |name: &&str| split_word(code).0.eq_ignore_ascii_case(name);
            let starts: &[&str] = if is_macro {
                &[".macro"]
            } else {
                &[".rept", ".rep", ".irp", ".irep", ".irpc", ".irepc"]
            };
            if is(&self.end()) || is_macro && is(&".endmacro") {
                let Some(outer) = self.depth.checked_sub(1) else { return false };
                self.depth = outer;
            }
            self.depth += usize::from(starts.iter().any(is));
        }
        self.items.extend((!is_macro).then_some((number, item)));
        true
    }
}

impl<'s> Kind<'s> {
    /// From the operands of `.irp`, or with `by_character`, of `.irpc`. It keeps `most` values.
    pub fn each(operands: &'s str, by_character: bool, most: usize) -> Self {
        let (name, list) = split_word(operands);
        let list = list.strip_prefix(',').unwrap_or(list).trim_ascii();
        let values: Vec<_> = if by_character {
            let is_kept = |c: char| c != '"' && (list.starts_with('"') || !c.is_whitespace());
            list.matches(is_kept).take(most).collect()
        } else {
            values(list).take(most).collect()
        };
        Self::Each(name, if values.is_empty() { vec![""] } else { values })
    }
}

/// Values are parted by commas, or by space that no operator stands beside.
fn values(mut list: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (value, rest) = match list.strip_prefix('"') {
            _ if list.is_empty() => return None,
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => list.split_at(value_len(list)),
        };
        let rest = rest.trim_ascii_start();
        list = rest.strip_prefix(',').unwrap_or(rest).trim_ascii_start();
        Some(value.trim_ascii())
    })
}

fn value_len(list: &str) -> usize {
    let is_operator = |byte: u8| b"+-*/<>|&^(".contains(&byte);
    let (mut last, mut is_spaced) = (b'(', false);
    let end = list.bytes().position(|byte| {
        let is_space = byte.is_ascii_whitespace();
        let starts_next =
            is_spaced && !is_space && !is_operator(last) && !is_operator(byte) && byte != b')';
        (last, is_spaced) = (if is_space { last } else { byte }, is_space);
        byte == b',' || starts_next
    });
    end.unwrap_or(list.len())
}

/// `text` with `value` for each `\name`, and without the `\()` that ends such a name.
pub fn substitute<'t>(text: &'t str, name: &str, value: &str, most: usize) -> Option<Cow<'t, str>> {
    let Some((start, rest)) = text.split_once('\\') else { return Some(text.into()) };
    let mut made = start.to_owned();
    for part in rest.split('\\') {
        let after =
            part.strip_prefix(name).filter(|after| !after.bytes().next().is_some_and(in_symbol));
        made.extend(match (after, part.strip_prefix("()")) {
            (Some(after), _) => [value, after],
            (None, Some(after)) => ["", after],
            (None, None) => ["\\", part],
        });
        (made.len() <= most).then_some(())?;
    }
    Some(made.into())
}
