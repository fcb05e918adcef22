//! Python literals, parsed and never evaluated.

use std::borrow::Cow;

const MAX_DEPTH: usize = 32;

/// What is wrong, and at which byte.
#[derive(Debug)]
pub(crate) struct Fault {
    pub at: usize,
    pub message: String,
}

pub(crate) type Parsed<T> = Result<T, Box<Fault>>;

/// A value without parts.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Atom<'a> {
    /// Booleans too, as in Python.
    Integer(i64),
    Float,
    Text(Cow<'a, str>),
    None,
}

/// A place in a literal. The caller says what it expects there, so no tree is built.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Cursor<'a> {
    /// Reads all of `text` with `read`.
    pub fn parse<T>(text: &'a str, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let mut cursor = Self { text, at: 0, depth: 0 };
        let value = read(&mut cursor)?;
        match cursor.peek() {
            None => Ok(value),
            Some(_) => cursor.expected("the end"),
        }
    }

    pub fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Box::new(Fault { at: self.at, message: message.into() }))
    }

    #[cold]
    fn expected<T>(&self, what: &str) -> Parsed<T> {
        match self.text[self.at..].chars().take(12).collect::<String>() {
            rest if rest.is_empty() => {
                self.fail(format!("it is cut short where {what} should follow"))
            }
            rest => self
                .fail(format!("not a literal of the right kind: expected {what}, found `{rest}`")),
        }
    }

    /// The next byte that is not a space.
    pub fn peek(&mut self) -> Option<u8> {
        let bytes = self.text.as_bytes();
        while bytes.get(self.at)?.is_ascii_whitespace() {
            self.at += 1;
        }
        Some(bytes[self.at])
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Calls `item` for each item of a list or tuple.
    pub fn items(&mut self, item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        match self.peek() {
            Some(b'[') => self.enclosed(b']', item),
            Some(b'(') => self.enclosed(b')', item),
            _ => self.expected("a list"),
        }
    }

    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut all = Vec::new();
        self.items(|cursor| item(cursor).map(|value| all.push(value)))?;
        Ok(all)
    }

    /// Calls `value` with each key of a dictionary.
    pub fn entries(&mut self, mut value: impl FnMut(&str, &mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.peek() != Some(b'{') {
            return self.expected("`{`");
        }
        self.enclosed(b'}', |cursor| {
            let key = cursor.text()?;
            if cursor.eat(b':') { value(&key, cursor) } else { cursor.expected("`:`") }
        })
    }

    fn enclosed(&mut self, close: u8, mut item: impl FnMut(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.depth == MAX_DEPTH {
            return self.fail(format!("it nests deeper than the limit of {MAX_DEPTH}"));
        }
        (self.at, self.depth) = (self.at + 1, self.depth + 1);
        while !self.eat(close) {
            item(self)?;
            if !self.eat(b',') && self.peek() != Some(close) {
                return self.expected(&format!("`,` or `{}`", char::from(close)));
            }
        }
        self.depth -= 1;
        Ok(())
    }

    /// Passes over any value, and gives it as written.
    pub fn skip(&mut self) -> Parsed<&'a str> {
        let next = self.peek();
        let start = self.at;
        match next {
            Some(b'[' | b'(') => self.items(|cursor| cursor.skip().map(drop))?,
            Some(b'{') => self.entries(|_, cursor| cursor.skip().map(drop))?,
            _ => drop(self.atom()?),
        }
        Ok(&self.text[start..self.at])
    }

    pub fn atom(&mut self) -> Parsed<Atom<'a>> {
        if matches!(self.peek(), Some(b'\'' | b'"')) {
            return self.text().map(Atom::Text);
        }
        let rest = &self.text[self.at..];
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-');
        let word = &rest[..rest.bytes().position(|byte| !is_word(byte)).unwrap_or(rest.len())];
        let atom = match (word.parse(), word) {
            (Ok(integer), _) => Atom::Integer(integer),
            (_, "True" | "False") => Atom::Integer((word == "True").into()),
            (_, "None") => Atom::None,
            _ if word.parse::<f64>().is_ok() => Atom::Float,
            _ => return self.expected("a value"),
        };
        self.at += word.len();
        Ok(atom)
    }

    pub fn integer<T: TryFrom<i64>>(&mut self) -> Parsed<T> {
        self.peek();
        let start = self.at;
        if let Atom::Integer(integer) = self.atom()?
            && let Ok(integer) = integer.try_into()
        {
            return Ok(integer);
        }
        self.at = start;
        self.expected("a whole number in range")
    }

    pub fn text(&mut self) -> Parsed<Cow<'a, str>> {
        let Some(quote @ (b'\'' | b'"')) = self.peek() else { return self.expected("a string") };
        self.at += 1;
        let mut text = Cow::Borrowed("");
        loop {
            let rest = &self.text[self.at..];
            let Some(len) = memchr::memchr2(quote, b'\\', rest.as_bytes()) else {
                self.at = self.text.len();
                return self.expected("a closing quote");
            };
            text += &rest[..len];
            self.at += len + 1;
            if rest.as_bytes()[len] == quote {
                return Ok(text);
            }
            text.to_mut().push(self.escape()?);
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let rest = &self.text[self.at..];
        let code = |digits: &str, radix| {
            let code = u32::from_str_radix(digits, radix).ok()?;
            Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
        };
        let hex = |len: usize| Some((code(rest.get(1..=len)?, 16)?, len + 1));
        let escape = match rest.bytes().next() {
            Some(b'x') => hex(2),
            Some(b'u') => hex(4),
            Some(b'U') => hex(8),
            Some(b'0'..=b'7') => {
                let len =
                    rest.bytes().take(3).take_while(|byte| matches!(byte, b'0'..=b'7')).count();
                code(&rest[..len], 8).map(|character| (character, len))
            }
            Some(letter) => match b"\\'\"abfnrtv".iter().position(|&known| known == letter) {
                Some(at) => Some((b"\\'\"\x07\x08\x0c\n\r\t\x0b"[at].into(), 1)),
                None => Some(('\\', 0)),
            },
            None => None,
        };
        let Some((character, len)) = escape else { return self.expected("an escape") };
        self.at += len;
        Ok(character)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reads_escapes_as_python_does() {
        let text = Cursor::parse(r#"'a\'\n\x41\u00e9\101\d"'"#, Cursor::text).unwrap();
        assert_eq!(text, "a'\nAéA\\d\"");
    }

    #[test]
    fn refuses_code_and_deep_nesting() {
        for text in ["6*7", "1+1", "f(1)", "__import__('os')", "[1 2]", "'a", &"[".repeat(9999)] {
            assert!(Cursor::parse(text, Cursor::skip).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(specbake_testkit::seeded(512))]

        #[test]
        fn any_string_comes_back(text in any::<String>()) {
            let escaped: String = text.chars().map(|c| format!("\\U{:08x}", u32::from(c))).collect();
            let literal = format!("'{escaped}'");
            prop_assert_eq!(Cursor::parse(&literal, Cursor::text).unwrap(), text);
        }

        #[test]
        fn a_fault_lies_inside_the_text(text in r#"[\[\](){}'",: \\0-9a-fxuUé.-]{0,24}"#) {
            match Cursor::parse(&text, Cursor::skip) {
                Ok(value) => prop_assert_eq!(value, text.trim()),
                Err(fault) => prop_assert!(text.is_char_boundary(fault.at)),
            }
        }
    }
}
