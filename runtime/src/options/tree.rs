//! What a self-describing serde format holds, before it is applied to options.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::field::{Field, MAX_DEPTH, kind_of};
use super::value::{Data, Invalid, Kind};

/// With its feature `arbitrary_precision`, `serde_json` gives a number as a map with this one key.
const JSON_NUMBER: &str = "$serde_json::private::Number";

/// A value. It displays in the text form.
pub(super) enum Node {
    Null,
    Word(String),
    /// A number whose spelling is lost: `3.10` has become `3.1`.
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

/// The entries of a map of options.
pub(super) fn read<'de, D: Deserializer<'de>>(
    deserializer: D,
    fields: &'static [Field],
) -> Result<Vec<(String, Node)>, D::Error> {
    match deserializer.deserialize_map(Reader { fields, key: "", kind: None, depth: 0 })? {
        Node::Map(entries) => Ok(entries),
        _ => Err(de::Error::custom("expected a map of options")),
    }
}

impl Node {
    /// Why the shape does not suit `kind`: otherwise a string option would take a list's text.
    pub(super) fn misfit(&self, kind: Kind) -> Option<Invalid> {
        match (self, kind) {
            (Self::Null, Kind::Optional(_)) => None,
            (_, Kind::Optional(inner)) => self.misfit(*inner),
            (Self::List(items), Kind::List(inner)) => items.iter().find_map(|it| it.misfit(*inner)),
            (Self::Float(_), Kind::List(inner)) => self.misfit(*inner),
            (Self::Float(_), Kind::Text) => {
                Some(Invalid::because("a number may have lost digits; put quotes around it"))
            }
            (Self::Word(_) | Self::Float(_) | Self::Text(_), _) => None,
            _ => Some(Invalid::default()),
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("none"),
            Self::Word(word) => f.write_str(word),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => Data::Text(text).write(Kind::Optional(&Kind::Text), f),
            Self::List(items) => {
                write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(","))
            }
            Self::Map(_) => f.write_str("{...}"),
        }
    }
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    fields: &'static [Field],
    /// The full key of the value, and what its option takes, if it has one.
    key: &'a str,
    kind: Option<Kind>,
    depth: usize,
}

/// Whether `D` reads YAML text, which spells a bare `3.10` as it was typed only when it is asked
/// for a string. Other formats refuse a number then, and serde cannot be asked which will.
fn is_yaml_text<D>() -> bool {
    let name = core::any::type_name::<D>().trim_start_matches("&mut ");
    let path = name.split('<').next().unwrap_or(name);
    ["yaml", "yml", "norway", "saphyr"].iter().any(|family| path.contains(family))
        && path.contains("Deserializer")
}

impl Reader<'_> {
    /// Whether the value is wanted as text. A key that is also a prefix may hold a map.
    fn wants_text(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Text | Kind::Parsed | Kind::Choice(_))
            && !super::field::has_prefix(self.fields, self.key)
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        if self.depth > 4 * MAX_DEPTH {
            return Err(de::Error::custom("options are nested too deeply"));
        }
        let inner = Self { depth: self.depth + 1, ..self };
        match self.kind.filter(|_| is_yaml_text::<D>()) {
            Some(Kind::Optional(&kind)) => {
                deserializer.deserialize_option(Self { kind: Some(kind), ..inner })
            }
            Some(kind) if self.wants_text(kind) => deserializer.deserialize_option(Spelt(inner)),
            _ => deserializer.deserialize_any(inner),
        }
    }
}

/// Reads a scalar as a string, unless it is null.
struct Spelt<'a>(Reader<'a>);

impl<'de> Visitor<'de> for Spelt<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_none<E>(self) -> Result<Node, E> {
        Ok(Node::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_str(self.0)
    }
}

macro_rules! words {
    ($($method:ident: $ty:ty),*) => {$(
        fn $method<E>(self, value: $ty) -> Result<Node, E> {
            Ok(Node::Word(value.to_string()))
        }
    )*};
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.depth == 0 { "a map of options" } else { "the value of an option" })
    }

    words!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);

    fn visit_f64<E>(self, number: f64) -> Result<Node, E> {
        Ok(Node::Float(number))
    }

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
        let kind = if let Some(Kind::List(&inner)) = self.kind { Some(inner) } else { None };
        core::iter::from_fn(|| list.next_element_seed(Self { kind, ..self }).transpose())
            .collect::<Result<_, _>>()
            .map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let (mut merged, mut entries) = (Vec::new(), Vec::new());
        while let Some(name) = map.next_key::<String>()? {
            if name == JSON_NUMBER {
                return map.next_value().map(Node::Word);
            } else if name == "<<" {
                merged.extend(merges(map.next_value_seed(Self { kind: None, ..self })?)?);
                continue;
            }
            let key = &format!("{}{}{name}", self.key, if self.key.is_empty() { "" } else { "." });
            let reader = Reader { key, kind: kind_of(self.fields, key), ..self };
            entries.push((name, map.next_value_seed(reader)?));
        }
        // Later entries win, so what YAML's `<<` merges goes first.
        merged.retain(|(name, _)| entries.iter().all(|own| own.0 != *name));
        merged.append(&mut entries);
        Ok(Node::Map(merged))
    }
}

/// The entries that a merge key stands for, those of its first map last.
fn merges<E: de::Error>(value: Node) -> Result<Vec<(String, Node)>, E> {
    let maps = if let Node::List(maps) = value { maps } else { alloc::vec![value] };
    maps.into_iter().try_rfold(Vec::new(), |mut all, map| {
        let Node::Map(entries) = map else { return Err(E::custom("`<<` merges only maps")) };
        all.extend(entries);
        Ok(all)
    })
}
