//! The text of a listing, and the lines that are made from it.

use std::borrow::Cow;

use bumpalo::Bump;

use crate::Error;

/// For lines that are expanded or cleaned.
const MAX_MADE_MEBIBYTES: usize = 128;

pub struct Source<'a> {
    pub text: &'a str,
    made: Bump,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        let made = Bump::new();
        made.set_allocation_limit(Some(MAX_MADE_MEBIBYTES << 20));
        Self { text, made }
    }

    /// Keeps what was made of line `number` for as long as the text.
    pub fn keep<'s>(&'s self, number: usize, line: Cow<'s, str>) -> Result<&'s str, Error> {
        match line {
            Cow::Borrowed(line) => Ok(line),
            Cow::Owned(line) => self.made.try_alloc_str(&line).map(|kept| &*kept).map_err(|_| {
                let limit = MAX_MADE_MEBIBYTES;
                Error::at(number, format_args!("the text expands past the limit of {limit} MiB"))
            }),
        }
    }

    /// `part` for a report, which outlives the lines that were made.
    pub fn lasting(&self, part: &str) -> Cow<'a, str> {
        let own = offset_in(self.text, part).and_then(|at| self.text.get(at..at + part.len()));
        own.map_or_else(|| part.to_owned().into(), Cow::Borrowed)
    }
}

/// Where `part` starts in `text`, if it is a slice of it.
pub fn offset_in(text: &str, part: &str) -> Option<usize> {
    let at = part.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
    (!part.is_empty() && at < text.len()).then_some(at)
}
