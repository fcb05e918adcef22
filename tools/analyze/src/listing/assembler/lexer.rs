//! Cutting a line into labels, statements and comments, as GNU `as` does.

use specbake::instructions::Isa;

use crate::Error;
use crate::listing::margin::split_label;
use crate::listing::source::Source;

#[derive(Clone, Copy)]
pub enum Item<'s> {
    Label(&'s str),
    /// An instruction, a directive or an assignment. `shown` also has the comment after it.
    Statement {
        code: &'s str,
        shown: &'s str,
    },
    Comment(&'s str),
}

pub struct Lexer<'s> {
    isa: Isa,
    source: &'s Source<'s>,
    /// The line of a `/*` that has not been closed.
    pub open_comment: Option<usize>,
}

/// What ends a stretch of code.
enum Stop {
    End,
    Semicolon,
    LineComment,
    BlockComment,
}

impl<'s> Lexer<'s> {
    pub fn new(isa: Isa, source: &'s Source<'s>) -> Self {
        Self { isa, source, open_comment: None }
    }

    /// Adds the items of a line. Other assemblers start a comment with `;`, so `separates` is asked
    /// about each, with the code before it and after.
    pub fn cut(
        &mut self,
        number: usize,
        mut line: &'s str,
        separates: impl Fn(&str, &str) -> bool,
        items: &mut Vec<Item<'s>>,
    ) -> Result<(), Error> {
        if self.open_comment.is_some() {
            let Some((_, after)) = line.split_once("*/") else { return Ok(()) };
            (self.open_comment, line) = (None, after);
        }
        // The parts of a statement that block comments interrupt, and those comments.
        let (mut parts, mut remarks, mut before) = (String::new(), Vec::new(), "");
        loop {
            while parts.is_empty()
                && let Some((label, rest)) = split_label(line.trim_ascii_start())
            {
                items.push(Item::Label(label));
                (before, line) = (label, rest);
                if items.len() > MAX_ITEMS {
                    return Err(too_long(number));
                }
            }
            let (end, stop) = self.stop(line, parts.is_empty());
            let (mut code, rest) = line.split_at(end);
            if let Stop::BlockComment = stop {
                if let Some((remark, after)) = rest[2..].split_once("*/") {
                    let is_leading = parts.is_empty() && code.trim_ascii().is_empty();
                    if is_leading { &mut *items } else { &mut remarks }.push(Item::Comment(remark));
                    parts.extend((!is_leading).then_some([code, " "]).into_iter().flatten());
                    line = after;
                    if items.len() + remarks.len() > MAX_ITEMS {
                        return Err(too_long(number));
                    }
                    continue;
                }
                self.open_comment = Some(number);
            }
            let mut shown = if let Stop::LineComment = stop { line } else { code };
            if !parts.is_empty() {
                code = self.source.keep(number, (std::mem::take(&mut parts) + code).into())?;
                shown = code;
            }
            let (code, shown) = (code.trim_ascii(), shown.trim_ascii());
            if !code.is_empty() {
                items.push(Item::Statement { code, shown });
                before = code;
            }
            items.append(&mut remarks);
            match stop {
                _ if items.len() > MAX_ITEMS => return Err(too_long(number)),
                Stop::Semicolon if separates(before, self.ahead(&rest[1..]).trim_ascii()) => {
                    line = &rest[1..];
                }
                Stop::Semicolon | Stop::LineComment => break items.push(Item::Comment(rest)),
                Stop::End | Stop::BlockComment => break,
            }
        }
        Ok(())
    }

    /// What would be the statement that starts `text`.
    fn ahead(&self, mut text: &str) -> String {
        let mut code = String::new();
        loop {
            let (end, stop) = self.stop(text, code.is_empty());
            let part = text[..end].trim_ascii();
            code.extend((!part.is_empty()).then_some([part, " "]).into_iter().flatten());
            match matches!(stop, Stop::BlockComment).then(|| text[end + 2..].split_once("*/")) {
                Some(Some((_, after))) => text = after,
                _ => return code,
            }
        }
    }

    /// Where the code that starts `text` ends, past any strings and character constants.
    fn stop(&self, text: &str, starts_statement: bool) -> (usize, Stop) {
        let bytes = text.as_bytes();
        let first = starts_statement.then(|| bytes.len() - text.trim_ascii_start().len());
        let mut at = 0;
        while let Some(skip) = bytes.get(at..).and_then(|rest| rest.iter().position(is_special)) {
            at += skip;
            at += match bytes[at..] {
                [b';', ..] => return (at, Stop::Semicolon),
                [b'/', b'*', ..] => return (at, Stop::BlockComment),
                [b'/', b'/', ..] => return (at, Stop::LineComment),
                [b'#', ..] if self.isa == Isa::X86 => return (at, Stop::LineComment),
                [b'#' | b'/', ..] if Some(at) == first => return (at, Stop::LineComment),
                [b'"', ref rest @ ..] => 1 + string_len(rest),
                [b'\'', b'\\', _, b'\'', ..] => 4,
                [b'\'', b'\\', _, ..] | [b'\'', _, b'\'', ..] => 3,
                [b'\'', ..] => 2,
                _ => 1,
            };
        }
        (bytes.len(), Stop::End)
    }
}

/// Of one line.
const MAX_ITEMS: usize = 4_000_000;

fn too_long(number: usize) -> Error {
    Error::at(
        number,
        format_args!("it has more than the limit of {MAX_ITEMS} labels and statements"),
    )
}

fn is_special(byte: &u8) -> bool {
    matches!(byte, b';' | b'/' | b'#' | b'"' | b'\'')
}

/// The length of a string from after its opening quote, with its closing one.
fn string_len(bytes: &[u8]) -> usize {
    let mut is_escaped = false;
    let end = bytes.iter().position(|&byte| {
        let closes = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    });
    end.map_or(bytes.len(), |end| end + 1)
}

/// The first word of a statement, and the rest.
pub fn split_word(code: &str) -> (&str, &str) {
    let end = code.bytes().position(|byte| !crate::symbols::in_symbol(byte));
    let (word, rest) = code.split_at(end.unwrap_or(code.len()));
    (word, rest.trim_ascii_start())
}
