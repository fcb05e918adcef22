//! Options in any self-describing serde format: flat or nested, quoted or bare.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::ser::{Serialize, Serializer};

use super::field::{Content, MAX_DEPTH, find, strip};
use super::layers::apply;
use super::syntax::{Form, Input};
use super::value::{Data, Kind};
use super::{Error, Fault, Layers, Options};

#[doc(hidden)]
#[macro_export]
macro_rules! __serde_impls {
    ($name:ident) => {
        const _: () = {
            use $crate::options::__private::{self as __rt, serde as __serde};

            #[automatically_derived]
            impl __serde::Serialize for $name {
                fn serialize<__S: __serde::Serializer>(
                    &self,
                    __serializer: __S,
                ) -> ::core::result::Result<__S::Ok, __S::Error> {
                    __rt::serialize(self, __serializer)
                }
            }

            #[automatically_derived]
            impl<'de> __serde::Deserialize<'de> for $name {
                fn deserialize<__D: __serde::Deserializer<'de>>(
                    __deserializer: __D,
                ) -> ::core::result::Result<Self, __D::Error> {
                    __rt::deserialize(__deserializer)
                }
            }
        };
    };
}

pub fn serialize<T: Options, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(
        value.entries().map(|entry| (entry.key().to_string(), entry.data())).collect::<Vec<_>>(),
    )
}

impl Serialize for Data<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => serializer.serialize_none(),
            Self::Bool(value) => value.serialize(serializer),
            Self::Signed(value) if i64::try_from(value).is_ok() => {
                (value as i64).serialize(serializer)
            }
            Self::Unsigned(value) if u64::try_from(value).is_ok() => {
                (value as u64).serialize(serializer)
            }
            // Most formats would round a wider integer.
            Self::Signed(value) => serializer.collect_str(&value),
            Self::Unsigned(value) => serializer.collect_str(&value),
            Self::Single(value) => value.serialize(serializer),
            Self::Double(value) => value.serialize(serializer),
            Self::Text(text) => serializer.collect_str(text),
            Self::List(list) => Self::items(list).collect::<Vec<_>>().serialize(serializer),
        }
    }
}

pub fn deserialize<'de, T: Options, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::layers().deserialize(deserializer)?.finish().map_err(de::Error::custom)
}

impl<T: Options> Layers<T> {
    /// Applies a map of a self-describing format. Its keys may be dotted or nested, and its values
    /// quoted or bare.
    ///
    /// # Errors
    ///
    /// If the input is not such a map. Faults of single options wait for [`finish`](Self::finish).
    pub fn deserialize<'de, D: Deserializer<'de>>(
        mut self,
        deserializer: D,
    ) -> Result<Self, D::Error> {
        let Node::Map(entries) = deserializer.deserialize_map(Reader { depth: 0 })? else {
            return Err(de::Error::custom("expected a map of options"));
        };
        self.apply_map("", entries);
        Ok(self)
    }

    fn apply_map(&mut self, prefix: &str, entries: Vec<(String, Node)>) {
        for (key, node) in entries {
            let key = format!("{prefix}{key}");
            let kind = match find(T::__FIELDS, key.as_bytes()).map(|field| field.content) {
                Some(Content::Leaf(leaf)) => Some(leaf.kind),
                _ => None,
            };
            match node {
                Node::Map(inner) if !inner.is_empty() || is_group(&self.value, &key) => {
                    self.apply_map(&format!("{key}."), inner);
                }
                Node::Text(text) => apply(
                    &mut self.value,
                    &key,
                    Input { text: &text, form: Form::Exact },
                    &mut self.errors,
                ),
                node if kind.is_none_or(|kind| node.fits(kind)) => {
                    apply(&mut self.value, &key, Input::bare(&node.to_string()), &mut self.errors);
                }
                node => Error::record(&mut self.errors, || {
                    let text = if let Node::Null = node { "null".into() } else { node.to_string() };
                    Fault::bad_value::<T>(&key, "", &text, &Default::default())
                }),
            }
        }
    }
}

fn is_group<T: Options>(value: &T, prefix: &str) -> bool {
    value.entries().any(|entry| strip(&entry.key().to_string(), prefix).is_some())
}

/// What was read. It displays in the text form.
enum Node {
    Null,
    Word(String),
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// Whether the shape suits `kind`: otherwise a string option would take a list's text.
    fn fits(&self, kind: Kind) -> bool {
        match (self, kind) {
            (Self::Null, Kind::Optional(_)) => true,
            (_, Kind::Optional(inner)) => self.fits(*inner),
            (Self::List(items), Kind::List(inner)) => items.iter().all(|item| item.fits(*inner)),
            (node, _) => matches!(node, Self::Word(_) | Self::Text(_)),
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("none"),
            Self::Word(word) => f.write_str(word),
            Self::Text(text) => Data::Text(text).write(Kind::Optional(&Kind::Text), f),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(","))
            }
            Self::Map(_) => f.write_str("{...}"),
        }
    }
}

#[derive(Clone, Copy)]
struct Reader {
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for Reader {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        if self.depth > 4 * MAX_DEPTH {
            return Err(de::Error::custom("options are nested too deeply"));
        }
        deserializer.deserialize_any(Self { depth: self.depth + 1 })
    }
}

macro_rules! words {
    ($($method:ident: $ty:ty),*) => {$(
        fn $method<E>(self, value: $ty) -> Result<Node, E> {
            Ok(Node::Word(format!("{value:?}")))
        }
    )*};
}

impl<'de> Visitor<'de> for Reader {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.depth == 0 { "a map of options" } else { "the value of an option" })
    }

    words!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128, visit_f64: f64);

    fn visit_str<E>(self, text: &str) -> Result<Node, E> {
        Ok(Node::Text(text.into()))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        core::iter::from_fn(|| list.next_element_seed(self).transpose())
            .collect::<Result<_, _>>()
            .map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let entry = || map.next_entry_seed(core::marker::PhantomData, self).transpose();
        core::iter::from_fn(entry).collect::<Result<_, _>>().map(Node::Map)
    }
}
