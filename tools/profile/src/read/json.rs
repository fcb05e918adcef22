//! JSON far larger than memory: the outer levels are walked here, and `serde_json` reads each
//! value from a window, several times faster than it reads a stream.

use std::fmt::Display;
use std::io::Read;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::{MAX_SPACE, too_much_space};
use crate::Error;

/// The most for one value, such as an event.
const MAX_ITEM: usize = 32 << 20;
const WINDOW: usize = 1 << 18;
const NOT_FINITE: [&str; 4] = ["inf", "infinity", "nan", "nan(ind)"];
const LONGEST_WORD: usize = 10;

pub struct Stream<'a> {
    input: &'a mut dyn Read,
    window: Vec<u8>,
    at: usize,
    /// The lines before the window, and the bytes between the last of them and the window.
    before: (usize, usize),
}

/// A value and the bytes that it took.
pub type Outcome<T> = Option<serde_json::Result<(T, usize)>>;

/// The value at the start of `bytes`.
pub fn first<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Outcome<T> {
    let mut values = serde_json::Deserializer::from_slice(bytes).into_iter();
    Some(values.next()?.map(|value| (value, values.byte_offset())))
}

/// The place after `bytes`, from the place before them.
fn advance((lines, column): (usize, usize), bytes: &[u8]) -> (usize, usize) {
    match memchr::memrchr(b'\n', bytes) {
        Some(last) => (lines + memchr::memchr_iter(b'\n', bytes).count(), bytes.len() - last - 1),
        None => (lines, column + bytes.len()),
    }
}

/// Whether more bytes could mend it, as it is within `slack` of their end. A number that stops after its
/// point counts as invalid.
fn is_at_end(error: &serde_json::Error, bytes: &[u8], slack: usize) -> bool {
    let (lines, column) = advance((0, 0), bytes);
    error.is_eof() || (error.line(), error.column() + slack) >= (lines + 1, column)
}

/// Turns each bare `inf` and `nan`, which profilers write and JSON lacks, into an empty string. True if there was one.
fn mend(bytes: &mut [u8]) -> bool {
    let (mut at, mut in_string, mut is_mended) = (0, false, false);
    while at < bytes.len() {
        let mut len = 1;
        match bytes[at] {
            b'"' => in_string = !in_string,
            b'\\' => len = 2,
            b'-' | b'i' | b'I' | b'n' | b'N' if !in_string => {
                let is_part = |byte: &u8| byte.is_ascii_alphabetic() || b"-()".contains(byte);
                let Some(end) = bytes[at..].iter().position(|byte| !is_part(byte)) else { break };
                len = end;
                let word = &mut bytes[at..at + len];
                if NOT_FINITE.iter().any(|it| {
                    word.strip_prefix(b"-").unwrap_or(word).eq_ignore_ascii_case(it.as_bytes())
                }) {
                    word.fill(b' ');
                    word[..2].fill(b'"');
                    is_mended = true;
                }
            }
            _ => {}
        }
        at += len;
    }
    is_mended
}

impl<'a> Stream<'a> {
    pub fn new(input: &'a mut dyn Read) -> Self {
        Self { input, window: Vec::new(), at: 0, before: (0, 0) }
    }

    pub fn error(&self, message: impl Display) -> Error {
        let (lines, column) = advance(self.before, &self.window[..self.at]);
        Error::at(lines + 1, column + 1, message)
    }

    /// Moves the window on, and at least doubles what is unread in it. False at the end.
    fn refill(&mut self) -> Result<bool, Error> {
        self.before = advance(self.before, &self.window[..self.at]);
        self.window.drain(..std::mem::take(&mut self.at));
        if self.window.len() >= MAX_ITEM {
            return Err(
                self.error(format_args!("this value is over the limit of {} MiB", MAX_ITEM >> 20))
            );
        }
        let more = self.window.len().max(WINDOW) as u64;
        Ok(self.input.take(more).read_to_end(&mut self.window)? > 0)
    }

    /// The next byte that is not a space.
    pub fn peek(&mut self) -> Result<Option<u8>, Error> {
        let mut skipped = 0;
        loop {
            let rest = self.window[self.at..].trim_ascii_start();
            skipped += self.window.len() - self.at - rest.len();
            self.at = self.window.len() - rest.len();
            if let Some(&next) = rest.first() {
                return Ok(Some(next));
            } else if skipped > MAX_SPACE {
                return Err(self.error(too_much_space()));
            } else if !self.refill()? {
                return Ok(None);
            }
        }
    }

    /// Takes the next byte, which must be one of `allowed`.
    pub fn expect(&mut self, allowed: &str) -> Result<u8, Error> {
        let next = self.peek()?.ok_or_else(|| self.error("the trace is cut short"))?;
        if !allowed.as_bytes().contains(&next) {
            let allowed: Vec<_> = allowed.chars().map(|c| format!("`{c}`")).collect();
            return Err(
                self.error(format_args!("not valid JSON: expected {}", allowed.join(" or ")))
            );
        }
        self.at += 1;
        Ok(next)
    }

    /// Calls `item` for each item of the array or object that `brackets` enclose.
    pub fn each(
        &mut self,
        brackets: &str,
        mut item: impl FnMut(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (open, close) = brackets.split_at(1);
        let after = format!(",{close}");
        self.expect(open)?;
        // Some exporters leave a comma after the last item.
        while self.peek()? != close.bytes().next() {
            item(self)?;
            if self.expect(&after)? != b',' {
                return Ok(());
            }
        }
        self.expect(close).map(drop)
    }

    /// Calls `entry` with each key of an object, to read its value.
    pub fn entries(
        &mut self,
        mut entry: impl FnMut(&str, &mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.each("{}", |stream| {
            let key: String = stream.owned()?;
            stream.expect(":")?;
            entry(&key, stream)
        })
    }

    /// Passes over a value. It may be a list of any length, or an object of those.
    pub fn skip(&mut self) -> Result<(), Error> {
        let list = |stream: &mut Self| match stream.peek()? {
            Some(b'[') => stream.each("[]", |stream| stream.owned::<IgnoredAny>().map(drop)),
            _ => stream.owned::<IgnoredAny>().map(drop),
        };
        if self.peek()? == Some(b'{') { self.entries(|_, stream| list(stream)) } else { list(self) }
    }

    /// Gives `read` ever more bytes until they hold a whole value. A message from `read` is placed
    /// at the start of the value.
    pub fn value<T>(
        &mut self,
        mut read: impl FnMut(&[u8]) -> Outcome<Result<T, String>>,
    ) -> Result<T, Error> {
        self.peek()?;
        loop {
            let rest = &self.window[self.at..];
            match read(rest) {
                // A number may go on beyond the window.
                Some(Ok((_, len))) if rest[len - 1].is_ascii_digit() && len == rest.len() => (),
                Some(Ok((value, len))) => {
                    let value = value.map_err(|message| self.error(message));
                    self.at += len;
                    return value;
                }
                Some(Err(error)) if !is_at_end(&error, rest, 0) => {
                    let may_be_cut = is_at_end(&error, rest, LONGEST_WORD);
                    if mend(&mut self.window[self.at..]) || (may_be_cut && self.refill()?) {
                        continue;
                    }
                    return Err(self.invalid(&error));
                }
                _ => (),
            }
            if !self.refill()? {
                self.at = self.window.len();
                return Err(self.error("the trace is cut short"));
            }
        }
    }

    /// The next value, of a type that borrows nothing.
    pub fn owned<T: serde::de::DeserializeOwned>(&mut self) -> Result<T, Error> {
        self.value(|bytes| Some(first(bytes)?.map(|(value, len)| (Ok(value), len))))
    }

    fn invalid(&self, error: &serde_json::Error) -> Error {
        let (lines, column) = advance(self.before, &self.window[..self.at]);
        let column = error.column() + if error.line() > 1 { 0 } else { column };
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
        let advice = match error.is_syntax() {
            true => "; the profiler writes some names unescaped, so mend this place by hand",
            false => "",
        };
        Error::at(
            lines + error.line().max(1),
            column,
            format_args!("not a valid trace: {cause}{advice}"),
        )
    }
}
