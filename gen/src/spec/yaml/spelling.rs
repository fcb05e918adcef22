//! How numbers and booleans were typed, for a reader that wants them as text: `3.10` is not `3.1`.
//!
//! `serde_yaml` keeps the spelling only if it is asked for a string, so finding it takes a second
//! pass that knows each node's shape. Few files need one.

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt;

use serde::de::{self, Deserialize, DeserializeSeed, IgnoredAny, Visitor};

use super::{Data, Node};

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// A number or a boolean.
    Resolved,
    /// A list or a mapping.
    Nested,
    Other,
}

impl Shape {
    pub(super) fn of(data: &Data) -> Self {
        match data {
            Data::Bool(_) | Data::Integer(_) | Data::Float(_) => Self::Resolved,
            Data::List(_) | Data::Map(_) => Self::Nested,
            Data::Null | Data::Text(_) => Self::Other,
        }
    }
}

pub struct Spellings {
    shapes: Vec<Shape>,
    has_odd_words: OnceCell<bool>,
    typed: OnceCell<Typed>,
}

#[derive(Default)]
struct Typed {
    /// One spelling after another.
    text: String,
    /// The number of each node, in order, and where its spelling ends.
    ends: Vec<(u32, u32)>,
}

impl Spellings {
    pub(super) fn new(shapes: Vec<Shape>) -> Self {
        Self { shapes, has_odd_words: OnceCell::new(), typed: OnceCell::new() }
    }

    /// How `node` is spelt in `text`, if that may differ from its usual spelling.
    pub(in crate::spec) fn of(&self, node: &Node, text: &str) -> Option<&str> {
        let may_differ = match node.data {
            Data::Float(_) => true,
            Data::Bool(_) | Data::Integer(_) => {
                *self.has_odd_words.get_or_init(|| has_odd_words(text.as_bytes()))
            }
            _ => false,
        };
        let typed = may_differ.then(|| self.typed.get_or_init(|| self.read(text)))?;
        let at = typed.ends.binary_search_by_key(&node.number, |entry| entry.0).ok()?;
        let start = at.checked_sub(1).map_or(0, |before| typed.ends[before].1);
        typed.text.get(start as usize..typed.ends[at].1 as usize)
    }

    fn read(&self, text: &str) -> Typed {
        let typed = RefCell::default();
        let walker = Walker { shapes: &self.shapes, next: &Cell::new(0), typed: &typed };
        // The first pass has shown that this cannot fail.
        let _ = serde_yaml::Deserializer::from_str(text).try_for_each(|it| walker.deserialize(it));
        typed.into_inner()
    }
}

/// Whether some word may be an integer or a boolean that is not in its usual spelling.
fn has_odd_words(mut bytes: &[u8]) -> bool {
    let mut is_start = true;
    // A slice pattern, as iterators are slow in the unoptimised builds that generators get.
    while let [byte, rest @ ..] = bytes {
        if is_start
            && let [b'0', b'x' | b'o' | b'b', ..]
            | [b'+', b'0'..=b'9', ..]
            | [b'-', b'0', ..]
            | [b'T', b'r', b'u', b'e', ..]
            | [b'T', b'R', b'U', b'E', ..]
            | [b'F', b'a', b'l', b's', b'e', ..]
            | [b'F', b'A', b'L', b'S', b'E', ..] = bytes
        {
            return true;
        }
        (is_start, bytes) = (matches!(byte, 0..=b' ' | b',' | b':' | b'[' | b'{'), rest);
    }
    false
}

#[derive(Clone, Copy)]
struct Walker<'a> {
    shapes: &'a [Shape],
    next: &'a Cell<u32>,
    typed: &'a RefCell<Typed>,
}

impl<'de> DeserializeSeed<'de> for Walker<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let number = self.next.replace(self.next.get() + 1);
        match self.shapes.get(number as usize) {
            Some(Shape::Resolved) => String::deserialize(deserializer).map(|spelling| {
                let Typed { text, ends } = &mut *self.typed.borrow_mut();
                text.push_str(&spelling);
                ends.push((number, text.len() as u32));
            }),
            Some(Shape::Nested) => deserializer.deserialize_any(self),
            _ => IgnoredAny::deserialize(deserializer).map(drop),
        }
    }
}

impl<'de> Visitor<'de> for Walker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a mapping")
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_entry_seed(self, self)?.is_some() {}
        Ok(())
    }
}
