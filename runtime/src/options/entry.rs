//! Walking over the options of a value.

use core::any::Any;
use core::fmt;

use super::Options;
use super::field::{Content, Field, Getter, Leaf, MAX_DEPTH, get};
use super::value::Data;
use crate::fingerprint::Fingerprinter;

/// The full key of an option. It displays as, and compares with, its dotted text.
#[derive(Clone, Copy)]
pub struct Key {
    parts: [&'static str; MAX_DEPTH],
    len: usize,
}

impl Key {
    pub(super) const EMPTY: Self = Self { parts: [""; MAX_DEPTH], len: 0 };

    #[doc(hidden)]
    #[must_use]
    pub fn join(mut self, part: &'static str) -> Self {
        self.parts[self.len] = part;
        self.len += 1;
        self
    }

    fn pieces(&self) -> impl Iterator<Item = &'static str> {
        self.parts[..self.len].iter().flat_map(|part| [".", part]).skip(1)
    }

    /// What stands between its dots.
    pub(super) fn segments(self) -> impl Iterator<Item = &'static str> {
        self.parts.into_iter().take(self.len).flat_map(|part| part.split('.'))
    }

    fn bytes(&self) -> impl Iterator<Item = u8> {
        self.pieces().flat_map(str::bytes)
    }

    /// The key's words in lower case, joined by `separator`: `a.inputRHSIs` gives `a-input-rhs-is`.
    #[cfg(feature = "std")]
    pub(super) fn words(&self, separator: char) -> alloc::string::String {
        let chars: alloc::vec::Vec<_> = self.pieces().flat_map(str::chars).collect();
        let mut words = alloc::string::String::new();
        for (at, &c) in chars.iter().enumerate() {
            let before = at.checked_sub(1).map_or('.', |at| chars[at]);
            let ends_acronym =
                before.is_uppercase() && chars.get(at + 1).is_some_and(|next| next.is_lowercase());
            if c.is_uppercase() && (before.is_lowercase() || before.is_numeric() || ends_acronym) {
                words.push(separator);
            }
            words.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { separator });
        }
        words
    }
}

impl PartialEq<&str> for Key {
    fn eq(&self, text: &&str) -> bool {
        self.bytes().eq(text.bytes())
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        #[cfg(feature = "alloc")]
        if f.width().is_some() {
            return f.pad(&self.pieces().collect::<alloc::string::String>());
        }
        self.pieces().try_for_each(|piece| f.write_str(piece))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

/// One option of a value. It displays as `key=value`.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    key: Key,
    tracked: bool,
    pub(super) field: &'static Field,
    pub(super) leaf: Leaf,
    value: &'a dyn Any,
}

impl<'a> Entry<'a> {
    /// The full key.
    pub fn key(&self) -> Key {
        self.key
    }

    /// The value in the text form, with quotes where it needs them.
    pub fn value(&self) -> impl fmt::Display + use<'a> {
        let (data, kind) = (self.data(), self.leaf.kind);
        crate::text::shown(move |f| data.write(kind, f))
    }

    /// The field's doc comment.
    pub fn help(&self) -> &'static str {
        self.field.help
    }

    /// Whether the option counts in comparisons, hashes and the fingerprint.
    pub fn is_tracked(&self) -> bool {
        self.tracked
    }

    pub(super) fn data(&self) -> Data<'a> {
        (self.leaf.data)(self.value).unwrap_or(Data::Null)
    }

    pub(super) fn same_value(&self, other: &Self) -> bool {
        (self.leaf.same)(self.value, other.value)
    }
}

impl fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key, self.value())
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The iterator of [`Options::entries`].
#[derive(Clone)]
pub struct Entries<'a> {
    open: [Group<'a>; MAX_DEPTH],
    prefix: Key,
    with_keyless: bool,
}

#[derive(Clone, Copy)]
struct Group<'a> {
    value: &'a dyn Any,
    fields: &'static [Field],
    get: Getter,
    next: usize,
    tracked: bool,
}

impl<'a> Entries<'a> {
    pub(super) fn new<T: Options>(value: &'a T, with_keyless: bool) -> Self {
        let root = Group { value, fields: T::__FIELDS, get: get::<T>, next: 0, tracked: true };
        Self { open: [root; MAX_DEPTH], prefix: Key::EMPTY, with_keyless }
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        loop {
            let group = &mut self.open[self.prefix.len];
            let Some(field) = group.fields.get(group.next) else {
                self.prefix.len = self.prefix.len.checked_sub(1)?;
                continue;
            };
            let value = (group.get)(group.value, group.next)?;
            group.next += 1;
            let (key, tracked) = (self.prefix.join(field.key), group.tracked && field.tracked);
            match field.content {
                _ if !field.keyed && !self.with_keyless => {}
                Content::Leaf(leaf) => return Some(Entry { key, tracked, field, leaf, value }),
                Content::Group { fields, get, .. } => {
                    self.prefix = key;
                    self.open[key.len] = Group { value, fields, get, next: 0, tracked };
                }
            }
        }
    }
}

impl fmt::Debug for Entries<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

/// The text form of `value`.
pub fn display<T: Options>(value: &T, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    value
        .entries()
        .enumerate()
        .try_for_each(|(at, entry)| write!(f, "{}{entry}", if at == 0 { "" } else { "," }))
}

pub(super) fn fingerprint(entries: Entries<'_>) -> u64 {
    let tracked = entries.filter(Entry::is_tracked);
    let by_key = |a: &Entry<'_>, b: &Entry<'_>| a.key.bytes().cmp(b.key.bytes());
    #[cfg(feature = "alloc")]
    let sorted = {
        let mut all: alloc::vec::Vec<_> = tracked.collect();
        all.sort_by(by_key);
        all
    };
    #[cfg(not(feature = "alloc"))]
    let sorted = core::iter::successors(tracked.clone().min_by(by_key), |last| {
        tracked.clone().filter(|entry| by_key(entry, last).is_gt()).min_by(by_key)
    });

    let mut hash = Fingerprinter::default();
    for entry in sorted {
        entry.key.pieces().for_each(|piece| hash.write(piece.as_bytes()));
        hash.write(b"=");
        entry.data().digest(&mut |bytes| hash.write(bytes));
    }
    hash.finish()
}
