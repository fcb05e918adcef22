//! The full key of an option, and its spelling as a flag or a variable.

use core::fmt::{self, Display, Write};

use super::field::MAX_DEPTH;

/// The full key of an option. It displays as, and compares with, its dotted text.
#[derive(Clone, Copy)]
pub struct Key {
    parts: [&'static str; MAX_DEPTH],
    /// What follows each part.
    items: [Item; MAX_DEPTH],
    len: usize,
}

/// The place in a list of groups that a key passes through.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    None,
    /// Written as `N`, where options are described.
    Any,
    At(u32),
}

impl Item {
    fn bytes(self) -> impl Iterator<Item = u8> {
        let (start, number, digits): (&[u8], _, _) = match self {
            Self::None => (b"", 0, 0),
            Self::Any => (b".N", 0, 0),
            Self::At(number) => (b".", number, number.max(1).ilog10() + 1),
        };
        let digit = move |place| b'0' + (number / 10u32.pow(place) % 10) as u8;
        start.iter().copied().chain((0..digits).rev().map(digit))
    }
}

impl Key {
    pub(super) const EMPTY: Self =
        Self { parts: [""; MAX_DEPTH], items: [Item::None; MAX_DEPTH], len: 0 };

    #[doc(hidden)]
    #[must_use]
    pub fn join(mut self, part: &'static str) -> Self {
        (self.parts[self.len], self.items[self.len]) = (part, Item::None);
        self.len += 1;
        self
    }

    /// The key of an item of the list that this is the key of.
    pub(super) fn at(mut self, item: Item) -> Self {
        self.items[self.len - 1] = item;
        self
    }

    pub(super) fn is_in_list(&self) -> bool {
        self.items[..self.len].iter().any(|item| *item != Item::None)
    }

    /// What stands between its dots, but for the numbers of items.
    pub(super) fn segments(self) -> impl Iterator<Item = &'static str> {
        self.parts.into_iter().take(self.len).flat_map(|part| part.split('.'))
    }

    pub(super) fn bytes(&self) -> impl Iterator<Item = u8> {
        let parts = self.parts[..self.len].iter().zip(self.items);
        parts.flat_map(|(part, item)| ".".bytes().chain(part.bytes()).chain(item.bytes())).skip(1)
    }

    /// The key's words: in the style of a flag, `a.inputRHSIs` gives `a-input-rhs-is`.
    pub(super) fn spelt(self, style: Style) -> impl Display {
        crate::text::shown(move |f| {
            for at in 0..self.len {
                if at > 0 {
                    f.write_char(style.separator())?;
                }
                style.words(self.parts[at]).try_for_each(|c| f.write_char(c))?;
                let mut item = self.items[at].bytes().map(char::from);
                item.try_for_each(|c| f.write_char(if c == '.' { style.separator() } else { c }))?;
            }
            Ok(())
        })
    }

    fn write(&self, out: &mut impl Write) -> fmt::Result {
        (0..self.len).try_for_each(|at| {
            out.write_str(if at == 0 { "" } else { "." })?;
            out.write_str(self.parts[at])?;
            self.items[at].bytes().try_for_each(|byte| out.write_char(byte.into()))
        })
    }
}

impl PartialEq<&str> for Key {
    fn eq(&self, text: &&str) -> bool {
        self.bytes().eq(text.bytes())
    }
}

impl Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "alloc")]
        if f.width().is_some() {
            let mut text = alloc::string::String::new();
            return self.write(&mut text).and_then(|()| f.pad(&text));
        }
        self.write(f)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

/// How the words of a key are written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Flag,
    Variable,
}

impl Style {
    pub fn separator(self) -> char {
        if self == Self::Flag { '-' } else { '_' }
    }

    pub fn words(self, name: &str) -> impl Iterator<Item = char> {
        let befores = ".".chars().chain(name.chars());
        let afters = name.chars().skip(1).chain(['.']);
        name.chars().zip(befores).zip(afters).flat_map(move |((c, before), after)| {
            let ends_acronym = before.is_uppercase() && after.is_lowercase();
            let starts_word =
                c.is_uppercase() && (before.is_lowercase() || before.is_numeric() || ends_acronym);
            let spelt = match self {
                _ if !c.is_alphanumeric() => self.separator(),
                Self::Flag => c.to_ascii_lowercase(),
                Self::Variable => c.to_ascii_uppercase(),
            };
            starts_word.then_some(self.separator()).into_iter().chain([spelt])
        })
    }
}
