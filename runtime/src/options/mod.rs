//! Typed option structs: one declaration gives parsing, defaults, printing, order and hashing.

#[cfg(feature = "clap")]
#[allow(missing_docs, reason = "public only for generated code")]
mod clap;
mod describe;
mod entry;
mod error;
#[allow(missing_docs, reason = "public only for generated code")]
mod field;
mod json;
mod layers;
#[allow(missing_docs, reason = "public only for generated code")]
mod range;
mod schema;
#[cfg(feature = "serde")]
#[allow(missing_docs, reason = "public only for generated code")]
mod serde;
#[allow(missing_docs, reason = "public only for generated code")]
mod syntax;
#[cfg(feature = "serde")]
mod tree;
#[allow(missing_docs, reason = "public only for generated code")]
mod value;

use core::fmt;
use core::hash::Hash;

pub use self::entry::{Entries, Entry, Key};
pub use self::error::{Error, Fault, FaultKind};
use self::field::Field;
pub use self::layers::Layers;
use self::syntax::Input;
use self::value::Invalid;

/// What the code that `#[derive(Options)]` generates calls. Committed files name it, so it only grows.
#[doc(hidden)]
pub mod __private {
    pub use super::entry::display;
    pub use super::field::{
        Codec, Field, Native, Parsed, accepts, assign, check, parse_with, strip, take,
    };
    pub use super::range::{Limits, Ranged, Zero, within};
    pub use super::syntax::Input;
    pub use super::value::{Invalid, Value};
    pub use crate::{__clap_impls as clap_impls, __serde_impls as serde_impls};
    #[cfg(feature = "clap")]
    pub use {
        super::clap::{augment, update},
        ::clap,
    };
    #[cfg(feature = "serde")]
    pub use {
        super::serde::{deserialize, serialize},
        ::serde,
    };
    #[cfg(feature = "alloc")]
    pub use {alloc::string::String, alloc::vec::Vec};

    #[cfg(feature = "alloc")]
    pub fn strings(items: impl IntoIterator<Item: AsRef<str>>) -> Vec<String> {
        items.into_iter().map(|item| item.as_ref().into()).collect()
    }
}

#[cfg(not(feature = "clap"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __clap_impls {
    ($name:ident) => {};
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __serde_impls {
    ($name:ident) => {};
}

/// A struct of options. Derive it, or generate it from an `options` spec; it cannot be implemented
/// by hand.
///
/// With it come `Default`, `Eq`, `Ord`, `Hash`, `Display` and `FromStr`. The text form is
/// `key=value,key=value`.
pub trait Options: Default + Ord + Hash + fmt::Display + 'static {
    #[doc(hidden)]
    const __FIELDS: &'static [Field];
    /// Whether the struct or a group in it has a check across fields.
    #[doc(hidden)]
    const __CHECKED: bool;
    /// The field at a position of `__FIELDS`.
    #[doc(hidden)]
    fn __field(&self, index: usize) -> &dyn core::any::Any;
    /// `None` for an unknown key.
    #[doc(hidden)]
    fn __set(&mut self, key: &str, input: Input<'_>) -> Option<Result<(), Invalid>>;
    /// Applies the first item of `text` if it is a plain and valid one, and gives the rest.
    /// Comparing the text with each key is quicker than first finding where its key ends.
    #[doc(hidden)]
    fn __take<'t>(&mut self, text: &'t str) -> Option<&'t str>;
    /// Exchanges the field with this key.
    #[doc(hidden)]
    fn __swap(&mut self, other: &mut Self, key: &str);
    #[doc(hidden)]
    fn __check(&self, prefix: Key, errors: &mut Option<Error>);

    /// The defaults, changed by `pairs`. Of two pairs with one key, the later counts.
    ///
    /// # Errors
    ///
    /// With every unknown key and bad value, or else every failed check across fields.
    fn from_pairs<K: AsRef<str>, V: AsRef<str>>(
        pairs: impl IntoIterator<Item = (K, V)>,
    ) -> Result<Self, Error> {
        Self::layers().pairs(pairs).finish()
    }

    /// The defaults, ready to be overridden by one source after another.
    fn layers() -> Layers<Self> {
        Layers::from(Self::default())
    }

    /// Sets one option.
    ///
    /// # Errors
    ///
    /// If the key is unknown, the value is bad or a check then fails. Nothing is changed.
    fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        layers::set_all(self, &[(key.trim(), value)])
    }

    /// Every option that has a key, in order of declaration.
    fn entries(&self) -> Entries<'_> {
        Entries::new(self, false)
    }

    /// The fields that differ from `other`, untracked and keyless ones too: ours, then theirs.
    fn diff<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Entry<'a>, Entry<'a>)> {
        Entries::new(self, true)
            .zip(Entries::new(other, true))
            .filter(|(ours, theirs)| !ours.same_value(theirs))
    }

    /// A hash of the tracked fields that is the same on every platform and in every release, for
    /// caches on disk. Reordering fields keeps it; adding one changes it. The manual gives the method.
    fn fingerprint(&self) -> u64 {
        entry::fingerprint(Entries::new(self, true))
    }

    /// Every key with its type, range, default and doc comment.
    fn help() -> impl fmt::Display {
        describe::Help(Self::default())
    }

    /// A JSON Schema for an object whose keys are dotted, nested, or some of each.
    fn json_schema() -> impl fmt::Display {
        schema::Schema(Self::default())
    }
}
