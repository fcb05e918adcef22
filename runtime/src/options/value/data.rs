//! What an option takes and holds, whatever its Rust type.

use core::fmt::{self, Display, Write};
use core::time::Duration;

use super::units::{ByteSize, duration_text};
#[cfg(feature = "alloc")]
use crate::options::syntax::write_name;
use crate::options::syntax::{each_char, write_text};
use crate::text::shown;

/// The sort of value that an option takes, for messages and schemas.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    Bool,
    Integer {
        min: i128,
        max: u128,
        has_zero: bool,
    },
    Float,
    Text,
    /// Text of a certain form, and the words for that.
    Form(&'static str),
    Char,
    Duration,
    Size,
    Choice(&'static [&'static str]),
    Optional(&'static Kind),
    List(&'static Kind),
    Array(&'static Kind, usize),
    Map(&'static Kind, &'static Kind),
    /// Whether an optional group is there.
    Section,
    /// A list of groups, as a whole.
    Groups,
}

impl Kind {
    /// The kind without an `Option` around it.
    pub(crate) const fn present(self) -> Self {
        if let Self::Optional(inner) = self { *inner } else { self }
    }

    /// The kind of a list's items or a map's values, and otherwise itself.
    pub(crate) fn item(self) -> Self {
        match self.present() {
            Self::List(item) | Self::Array(item, _) | Self::Map(_, item) => *item,
            other => other,
        }
    }
}

/// A value as other formats have it.
#[derive(Clone, Copy)]
pub enum Data<'a> {
    Null,
    Bool(bool),
    Signed(i128),
    Unsigned(u128),
    Single(f32),
    Double(f64),
    Text(&'a dyn Display),
    Duration(Duration),
    Size(ByteSize),
    #[cfg(feature = "std")]
    Path(&'a std::path::Path),
    List(&'a dyn List),
    #[cfg(feature = "alloc")]
    Map(&'a dyn Map),
    /// A list of so many groups. Their options stand apart, so its text is that of an empty list.
    Groups(usize),
}

/// A list of any item type.
pub trait List {
    fn item(&self, index: usize) -> Option<Data<'_>>;
}

/// A map of any types.
#[cfg(feature = "alloc")]
pub trait Map {
    /// Names and values, in the order of the names.
    fn pairs(&self) -> alloc::vec::Vec<[Data<'_>; 2]>;
}

impl<'a> Data<'a> {
    pub(crate) fn items(list: &'a dyn List) -> impl Iterator<Item = Self> + Clone {
        (0..).map_while(|index| list.item(index))
    }

    /// Feeds `sink` bytes that are equal exactly when values are. Fingerprints are made of these,
    /// so they never change.
    pub(crate) fn digest(self, sink: &mut impl FnMut(&[u8])) {
        match self {
            Self::Null => sink(b"n"),
            Self::Bool(value) => sink(if value { b"t" } else { b"f" }),
            Self::Signed(value) => [b"i", &value.to_le_bytes()[..]].into_iter().for_each(sink),
            Self::Unsigned(value) => [b"i", &value.to_le_bytes()[..]].into_iter().for_each(sink),
            Self::Duration(time) => Self::Unsigned(time.as_nanos()).digest(sink),
            Self::Size(size) => Self::Unsigned(size.0.into()).digest(sink),
            Self::Groups(len) => Self::Unsigned(len as u128).digest(sink),
            Self::Single(value) => Self::Double(value.into()).digest(sink),
            Self::Double(value) => {
                [b"d", &canonical(value).to_le_bytes()[..]].into_iter().for_each(sink);
            }
            Self::Text(text) => {
                sink(b"s");
                // By character, since a hasher may mind where its input is cut.
                let _ = each_char(text, |c| {
                    sink(c.encode_utf8(&mut [0; 4]).as_bytes());
                    Ok(())
                });
                sink(&[0xff]);
            }
            #[cfg(feature = "std")]
            Self::Path(path) => {
                [b"s", path.as_os_str().as_encoded_bytes(), &[0xff]].into_iter().for_each(sink);
            }
            Self::List(list) => {
                sink(b"[");
                Self::items(list).for_each(|item| item.digest(sink));
                sink(b"]");
            }
            #[cfg(feature = "alloc")]
            Self::Map(map) => {
                sink(b"{");
                map.pairs().into_iter().flatten().for_each(|half| half.digest(sink));
                sink(b"}");
            }
        }
    }

    /// Whether other formats have it as a string.
    pub(crate) fn is_text(self) -> bool {
        #[cfg(feature = "std")]
        if let Self::Path(_) = self {
            return true;
        }
        matches!(self, Self::Text(_) | Self::Duration(_) | Self::Size(_))
    }

    /// The value without quotes around it.
    pub(crate) fn unquoted(self) -> impl Display {
        shown(move |f| match self {
            Self::Null => f.write_str("none"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Signed(value) => write!(f, "{value}"),
            Self::Unsigned(value) => write!(f, "{value}"),
            Self::Single(value) => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "{value:?}"),
            Self::Text(text) => write!(f, "{text}"),
            Self::Duration(time) => write!(f, "{}", duration_text(time)),
            Self::Size(size) => write!(f, "{size}"),
            #[cfg(feature = "std")]
            Self::Path(path) => write!(f, "{}", path.display()),
            Self::Groups(_) => f.write_str("[]"),
            _ => self.write(Kind::Text, f),
        })
    }

    /// The value in the text form.
    pub(crate) fn text(self, kind: Kind) -> impl Display {
        shown(move |f| self.write(kind, f))
    }

    /// Where `kind` allows `none`, text that looks like it is quoted.
    fn write(self, kind: Kind, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |at| if at == 0 { "" } else { "," };
        match self {
            Self::List(list) => {
                f.write_char('[')?;
                for (at, item) in Self::items(list).enumerate() {
                    write!(f, "{}{}", comma(at), item.text(kind.item()))?;
                }
                f.write_char(']')
            }
            #[cfg(feature = "alloc")]
            Self::Map(map) => {
                f.write_char('[')?;
                for (at, [name, value]) in map.pairs().into_iter().enumerate() {
                    f.write_str(comma(at))?;
                    write_name(f, &name.unquoted())?;
                    write!(f, "={}", value.text(kind.item()))?;
                }
                f.write_char(']')
            }
            _ if !self.is_text() => self.unquoted().fmt(f),
            _ if matches!(kind, Kind::Optional(_)) && reads_as_none(&self.unquoted()) => {
                write!(f, "\"{}\"", self.unquoted())
            }
            _ => write_text(f, &self.unquoted()),
        }
    }
}

fn reads_as_none(text: &dyn Display) -> bool {
    let mut rest = "none".chars();
    each_char(text, |c| {
        if rest.next() == Some(c.to_ascii_lowercase()) { Ok(()) } else { Err(fmt::Error) }
    })
    .is_ok()
        && rest.next().is_none()
}

/// The one rule behind `Eq`, `Ord` and `Hash` of floats: both zeros are one value, and so are all
/// NaNs, which sort last. These structs key caches, so every value must equal itself.
pub(super) fn canonical(value: f64) -> f64 {
    if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value + 0.0 }
}
