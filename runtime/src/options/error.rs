//! What is wrong with some options.

use core::fmt::{self, Display, Write};

use super::describe::allowed;
use super::field::{find, kind_of};
use super::value::{Invalid, Kind};
use super::{Key, Options};
use crate::text::Printable;

/// A growing string, or without `alloc`, up to `N` bytes of one.
#[cfg(feature = "alloc")]
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Text<const N: usize>(alloc::string::String);

#[cfg(not(feature = "alloc"))]
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text<const N: usize>([u8; N], u16);

#[cfg(not(feature = "alloc"))]
impl<const N: usize> Default for Text<N> {
    fn default() -> Self {
        Self([0; N], 0)
    }
}

impl<const N: usize> Text<N> {
    pub(super) fn as_str(&self) -> &str {
        #[cfg(feature = "alloc")]
        return &self.0;
        #[cfg(not(feature = "alloc"))]
        core::str::from_utf8(&self.0[..self.1.into()]).unwrap_or_default()
    }
}

impl<const N: usize> Write for Text<N> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        #[cfg(feature = "alloc")]
        return self.0.write_str(text);
        #[cfg(not(feature = "alloc"))]
        text.chars().try_for_each(|c| {
            let room = self.0[self.1.into()..].get_mut(..c.len_utf8()).ok_or(fmt::Error)?;
            self.1 += c.encode_utf8(room).len() as u16;
            Ok(())
        })
    }
}

/// The sorts of [`Fault`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// No option has the key.
    UnknownKey,
    /// The value is not of the option's type, or is out of its range.
    BadValue,
    /// The text is not `key=value`.
    Syntax,
    /// A check across fields failed.
    Check,
}

/// One thing wrong with some options. Without `alloc`, a long message is cut short.
#[derive(Clone, PartialEq, Eq)]
pub struct Fault {
    kind: FaultKind,
    /// Where the key is in `message`.
    key: (u8, u8),
    message: Text<112>,
}

/// The start of a user's text, safe to show.
fn excerpt(text: &str) -> impl Display {
    let end = text.char_indices().nth(120).map_or(text.len(), |(end, _)| end);
    crate::text::shown(move |f| {
        write!(f, "{}{}", Printable(&text[..end]), if end < text.len() { "..." } else { "" })
    })
}

impl Fault {
    fn new(kind: FaultKind, before: &str, key: impl Display, after: fmt::Arguments<'_>) -> Self {
        let mut message = Text::default();
        let _ = write!(message, "{before}{key}");
        let key = (before.len() as u8, message.as_str().len().try_into().unwrap_or(u8::MAX));
        let _ = message.write_fmt(after);
        Self { kind, key, message }
    }

    pub(super) fn unknown_key(key: &str, likely: Option<impl Display>) -> Self {
        let new = |after: fmt::Arguments<'_>| {
            Self::new(FaultKind::UnknownKey, "unknown option `", excerpt(key), after)
        };
        likely.map_or_else(
            || new(format_args!("`")),
            |likely| new(format_args!("`; did you mean `{likely}`?")),
        )
    }

    /// `source` is what the user called the option, where that is not its key.
    pub(super) fn bad_value<T: Options>(
        key: &str,
        source: &str,
        value: &str,
        Invalid(reason): &Invalid,
    ) -> Self {
        let field = find(T::__FIELDS, key.as_bytes());
        let kind = kind_of(T::__FIELDS, key).unwrap_or(Kind::Text);
        let (allowed, value) = (allowed(kind, field.and_then(|field| field.range)), excerpt(value));
        let source = crate::text::shown(|f| {
            if source.is_empty() { Ok(()) } else { write!(f, " (from `{source}`)") }
        });
        let new = |after: fmt::Arguments<'_>| Self::new(FaultKind::BadValue, "`", key, after);
        match reason.as_str() {
            "" => new(format_args!("`{source} takes {allowed}, not `{value}`")),
            reason => new(format_args!("`{source} cannot be `{value}`: {}", Printable(reason))),
        }
    }

    pub(super) fn syntax(text: &str, why: &str) -> Self {
        Self::new(FaultKind::Syntax, "cannot read `", excerpt(text), format_args!("`: {why}"))
    }

    pub(super) fn check(group: Key, reason: &dyn Display) -> Self {
        let (before, after) = if group == "" { ("", "") } else { ("in `", "`: ") };
        Self::new(FaultKind::Check, before, group, format_args!("{after}{}", Printable(reason)))
    }

    /// What sort of fault it is.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The key as it was given. For a failed check, the prefix of the group that has the check.
    pub fn key(&self) -> &str {
        self.message.as_str().get(self.key.0.into()..self.key.1.into()).unwrap_or_default()
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message.as_str())
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.message.as_str(), f)
    }
}

/// Why options were refused: every fault, one a line. Without `alloc`, the first and a count.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    first: Fault,
    #[cfg(feature = "alloc")]
    others: alloc::vec::Vec<Fault>,
    count: u32,
}

impl Error {
    #[cold]
    pub(super) fn record(errors: &mut Option<Self>, fault: impl FnOnce() -> Fault) {
        let Some(error) = errors else {
            *errors = Some(Self {
                first: fault(),
                #[cfg(feature = "alloc")]
                others: alloc::vec::Vec::new(),
                count: 1,
            });
            return;
        };
        #[cfg(feature = "alloc")]
        error.others.push(fault());
        error.count = error.count.saturating_add(1);
    }

    /// How many faults there were.
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// The faults in the order they were met. Without `alloc`, only the first.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        let faults = core::iter::once(&self.first);
        #[cfg(feature = "alloc")]
        let faults = faults.chain(&self.others);
        faults
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.fmt(f)?;
        self.faults().skip(1).try_for_each(|fault| write!(f, "\n{fault}"))?;
        match self.count() - self.faults().count() {
            0 => Ok(()),
            more => write!(f, " (and {more} more)"),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl core::error::Error for Error {}
