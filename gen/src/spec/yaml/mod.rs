//! YAML text to a tree. This is the only module that names `serde_yaml`, which is frozen upstream.

mod advice;
mod depth;
mod locate;

use std::cell::Cell;
use std::fmt;

use serde::de::{self, DeserializeSeed, Visitor};

pub(super) use self::advice::advice;
pub(super) use self::locate::locate;
use super::Place;

/// A value, numbered in document order so that its line can be found when needed.
pub(super) struct Node {
    pub number: u32,
    pub data: Data,
}

pub(super) enum Data {
    Null,
    Bool(bool),
    Integer(i128),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Map(Vec<(Node, Node)>),
}

/// Parses one document. On failure, says where and why.
pub(super) fn parse(text: &str) -> Result<Node, (Place, String)> {
    depth::check(text)?;
    // Without aliases a tree is never larger than its text.
    let reader = Reader { next: &Cell::new(0), budget: &Cell::new(text.len() * 2 + 1_000_000) };
    reader.deserialize(serde_yaml::Deserializer::from_str(text)).map_err(|error| {
        let place =
            error.location().map(|at| Place::Text { line: at.line(), column: at.column(), len: 1 });
        (place.unwrap_or(Place::File), format!("this is not valid YAML: {error}"))
    })
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    next: &'a Cell<u32>,
    budget: &'a Cell<usize>,
}

impl Reader<'_> {
    fn spend<E: de::Error>(self, amount: usize) -> Result<(), E> {
        let left = self.budget.get().checked_sub(amount);
        left.map(|left| self.budget.set(left))
            .ok_or_else(|| E::custom("its aliases expand to too much data"))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        self.spend(2)?;
        let number = self.next.replace(self.next.get() + 1);
        Ok(Node { number, data: deserializer.deserialize_any(self)? })
    }
}

macro_rules! scalars {
    ($($method:ident($($value:ident: $ty:ty)?) => $data:expr;)*) => {$(
        fn $method<E: de::Error>(self $(, $value: $ty)?) -> Result<Data, E> {
            Ok($data)
        }
    )*};
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value without a `!` tag")
    }

    scalars! {
        visit_unit() => Data::Null;
        visit_none() => Data::Null;
        visit_bool(value: bool) => Data::Bool(value);
        visit_i64(value: i64) => Data::Integer(value.into());
        visit_u64(value: u64) => Data::Integer(value.into());
        visit_i128(value: i128) => Data::Integer(value);
        visit_u128(value: u128) => value.try_into().map_or_else(|_| Data::Text(value.to_string()), Data::Integer);
        visit_f64(value: f64) => Data::Float(value);
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Data, E> {
        self.spend(text.len()).map(|()| Data::Text(text.to_owned()))
    }

    fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Data, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self)? {
            items.push(item);
        }
        Ok(Data::List(items))
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Data, A::Error> {
        let mut entries = Vec::new();
        while let Some(entry) = map.next_entry_seed(self, self)? {
            entries.push(entry);
        }
        Ok(Data::Map(entries))
    }
}
