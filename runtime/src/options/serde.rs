//! Options in any self-describing serde format: flat or nested, quoted or bare.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde::de::{self, Deserialize, Deserializer};
use serde::ser::{Serialize, Serializer};

use super::field::{kind_of, strip};
use super::layers::apply;
use super::syntax::{Form, Input};
use super::tree::{self, Node};
use super::value::Data;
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

/// A first layer. Its faults and the checks across fields wait for [`finish`](Layers::finish), so
/// later layers can mend what it leaves wrong. Deserialising `T` itself checks at once.
impl<'de, T: Options> Deserialize<'de> for Layers<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::layers().deserialize(deserializer)
    }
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
        let mut entries = tree::read(deserializer, T::__FIELDS)?;
        // By this key, an editor finds the schema.
        entries.retain(|(key, _)| key != "$schema");
        self.apply_map("", entries);
        Ok(self)
    }

    fn apply_map(&mut self, prefix: &str, entries: Vec<(String, Node)>) {
        for (key, node) in entries {
            let key = format!("{prefix}{key}");
            let kind = kind_of(T::__FIELDS, &key);
            match (kind.and_then(|kind| node.misfit(kind)), node) {
                (_, Node::Map(inner)) if !inner.is_empty() || is_group(&self.value, &key) => {
                    self.apply_map(&format!("{key}."), inner);
                }
                (_, Node::Text(text)) => {
                    let input = Input { text: &text, form: Form::Exact };
                    apply(&mut self.value, &key, input, &mut self.errors);
                }
                (None, node) => {
                    apply(&mut self.value, &key, Input::bare(&node.to_string()), &mut self.errors);
                }
                (Some(invalid), node) => Error::record(&mut self.errors, || {
                    let text = if let Node::Null = node { "null".into() } else { node.to_string() };
                    Fault::bad_value::<T>(&key, "", &text, &invalid)
                }),
            }
        }
    }
}

fn is_group<T: Options>(value: &T, prefix: &str) -> bool {
    value.entries().any(|entry| strip(&entry.key().to_string(), prefix).is_some())
}
