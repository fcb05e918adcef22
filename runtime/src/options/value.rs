//! The types that an option can have.

#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use core::cmp::Ordering;
use core::fmt::{self, Write};

use super::error::Text;
use super::syntax::{Form, Input, each_char, write_text};
use crate::Choice;

/// The sort of value that an option takes, for messages and schemas.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    Bool,
    Integer {
        min: i128,
        max: u128,
    },
    Float,
    Text,
    /// Text for a parser of the user's.
    Parsed,
    Choice(&'static [&'static str]),
    Optional(&'static Kind),
    List(&'static Kind),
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
    Text(&'a dyn fmt::Display),
    List(&'a dyn List),
}

/// A list of any item type.
pub trait List {
    fn item(&self, index: usize) -> Option<Data<'_>>;
}

impl<'a> Data<'a> {
    pub(super) fn items(list: &'a dyn List) -> impl Iterator<Item = Self> + Clone {
        (0..).map_while(|index| list.item(index))
    }

    /// Feeds `sink` bytes that are equal exactly when values are. Fingerprints are made of these,
    /// so they never change.
    pub(super) fn digest(self, sink: &mut impl FnMut(&[u8])) {
        match self {
            Self::Null => sink(b"n"),
            Self::Bool(value) => sink(if value { b"t" } else { b"f" }),
            Self::Signed(value) => [b"i", &value.to_le_bytes()[..]].into_iter().for_each(sink),
            Self::Unsigned(value) => [b"i", &value.to_le_bytes()[..]].into_iter().for_each(sink),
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
            Self::List(list) => {
                sink(b"[");
                Self::items(list).for_each(|item| item.digest(sink));
                sink(b"]");
            }
        }
    }

    /// Writes the value in the text form. Where `kind` allows `none`, text that looks like it is quoted.
    pub(super) fn write(self, kind: Kind, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, kind) {
            (Self::Null, _) => f.write_str("none"),
            (Self::Text(text), Kind::Optional(_)) if reads_as_none(text) => write!(f, "\"{text}\""),
            (_, Kind::Optional(inner)) => self.write(*inner, f),
            (Self::Bool(value), _) => write!(f, "{value}"),
            (Self::Signed(value), _) => write!(f, "{value}"),
            (Self::Unsigned(value), _) => write!(f, "{value}"),
            (Self::Single(value), _) => write!(f, "{value:?}"),
            (Self::Double(value), _) => write!(f, "{value:?}"),
            (Self::Text(text), _) => write_text(f, text),
            (Self::List(list), _) => {
                f.write_char('[')?;
                for (at, item) in Self::items(list).enumerate() {
                    f.write_str(if at == 0 { "" } else { "," })?;
                    item.write(if let Kind::List(inner) = kind { *inner } else { kind }, f)?;
                }
                f.write_char(']')
            }
        }
    }
}

fn reads_as_none(text: &dyn fmt::Display) -> bool {
    let mut rest = "none".chars();
    each_char(text, |c| {
        if rest.next() == Some(c.to_ascii_lowercase()) { Ok(()) } else { Err(fmt::Error) }
    })
    .is_ok()
        && rest.next().is_none()
}

/// The one rule behind `Eq`, `Ord` and `Hash` of floats: both zeros are one value, and so are all
/// NaNs, which sort last. These structs key caches, so every value must equal itself.
fn canonical(value: f64) -> f64 {
    if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value + 0.0 }
}

/// A value was refused. What the option allows is added by whoever knows the field.
#[derive(Debug, Default)]
pub struct Invalid(pub(super) Text<80>);

impl Invalid {
    pub(super) fn because(reason: impl fmt::Display) -> Self {
        let mut text = Text::default();
        let _ = write!(text, "{reason}");
        Self(text)
    }
}

/// A type that the runtime itself can parse, print and compare.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the type of an option",
    note = "derive `Choice` for an enum; mark a group of options `#[option(nested)]`, and a type with its own parser `#[option(parse)]`"
)]
pub trait Value: Sized + 'static {
    const KIND: Kind;
    fn parse(input: Input<'_>) -> Result<Self, Invalid>;
    fn data(&self) -> Data<'_>;
    fn compare(&self, other: &Self) -> Ordering;
}

impl Value for bool {
    const KIND: Kind = Kind::Bool;

    #[inline(always)]
    fn parse(input: Input<'_>) -> Result<Self, Invalid> {
        match input.word() {
            "true" | "1" => Ok(true),
            "false" | "0" => Ok(false),
            word if word.eq_ignore_ascii_case("true") => Ok(true),
            word if word.eq_ignore_ascii_case("false") => Ok(false),
            _ => Err(Invalid::default()),
        }
    }

    fn data(&self) -> Data<'_> {
        Data::Bool(*self)
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }
}

/// Whether a decimal or `0x` integer is negative, and its magnitude.
#[inline]
fn integer(word: &str) -> Option<(bool, u128)> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        _ => (digits, 10),
    };
    let magnitude =
        u128::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    Some((word.starts_with('-'), magnitude))
}

macro_rules! integers {
    ($variant:ident: $($ty:ty)*) => {$(
        impl Value for $ty {
            const KIND: Kind = Kind::Integer { min: <$ty>::MIN as i128, max: <$ty>::MAX as u128 };

            #[inline]
            fn parse(input: Input<'_>) -> Result<Self, Invalid> {
                let value = integer(input.word()).and_then(|(negative, magnitude)| match negative {
                    true => 0i128.checked_sub_unsigned(magnitude)?.try_into().ok(),
                    false => magnitude.try_into().ok(),
                });
                value.ok_or_else(Invalid::default)
            }

            fn data(&self) -> Data<'_> {
                Data::$variant(*self as _)
            }

            fn compare(&self, other: &Self) -> Ordering {
                self.cmp(other)
            }
        }
    )*};
}

integers!(Signed: i8 i16 i32 i64 i128 isize);
integers!(Unsigned: u8 u16 u32 u64 u128 usize);

macro_rules! floats {
    ($($variant:ident: $ty:ty),*) => {$(
        impl Value for $ty {
            const KIND: Kind = Kind::Float;

            #[inline]
            fn parse(input: Input<'_>) -> Result<Self, Invalid> {
                input.word().parse().ok().filter(|value: &Self| value.is_finite()).ok_or_else(Invalid::default)
            }

            fn data(&self) -> Data<'_> {
                Data::$variant(*self)
            }

            fn compare(&self, other: &Self) -> Ordering {
                canonical((*self).into()).total_cmp(&canonical((*other).into()))
            }
        }
    )*};
}

floats!(Single: f32, Double: f64);

#[diagnostic::do_not_recommend]
impl<T: Choice> Value for T {
    const KIND: Kind = Kind::Choice(T::NAMES);

    #[inline]
    fn parse(input: Input<'_>) -> Result<Self, Invalid> {
        input.with_text(|name| T::from_name(name).ok_or_else(Invalid::default))
    }

    fn data(&self) -> Data<'_> {
        Data::Text(&T::NAMES[self.index()])
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.index().cmp(&other.index())
    }
}

impl<T: Value> Value for Option<T> {
    const KIND: Kind = {
        assert!(
            !matches!(T::KIND, Kind::Optional(_)),
            "an option cannot be an `Option` of an `Option`"
        );
        Kind::Optional(&T::KIND)
    };

    fn parse(input: Input<'_>) -> Result<Self, Invalid> {
        let is_none = input.word().is_empty() || input.word().eq_ignore_ascii_case("none");
        match (is_none, input.form) {
            (true, Form::Bare) => Ok(None),
            (true, _) => Ok(T::parse(input).ok()),
            (false, _) => T::parse(input).map(Some),
        }
    }

    fn data(&self) -> Data<'_> {
        self.as_ref().map_or(Data::Null, T::data)
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Some(ours), Some(theirs)) => ours.compare(theirs),
            _ => self.is_some().cmp(&other.is_some()),
        }
    }
}

#[cfg(feature = "alloc")]
impl Value for String {
    const KIND: Kind = Kind::Text;

    fn parse(input: Input<'_>) -> Result<Self, Invalid> {
        input.with_text(|text| Ok(text.into()))
    }

    fn data(&self) -> Data<'_> {
        Data::Text(self)
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }
}

#[cfg(feature = "alloc")]
impl<T: Value> List for Vec<T> {
    fn item(&self, index: usize) -> Option<Data<'_>> {
        self.get(index).map(T::data)
    }
}

#[cfg(feature = "alloc")]
impl<T: Value> Value for Vec<T> {
    const KIND: Kind = Kind::List(&T::KIND);

    fn parse(input: Input<'_>) -> Result<Self, Invalid> {
        input.with_text(|text| {
            let (mut scanner, mut items) = (super::syntax::Scanner::list(text.trim()), Self::new());
            loop {
                scanner.0 = scanner.0.trim_start();
                if scanner.0.is_empty() {
                    return Ok(items);
                }
                match scanner.value().map_err(Invalid::because)? {
                    Input { text: "", form: Form::Bare } => {
                        return Err(Invalid::because("it has an empty item"));
                    }
                    item => items.push(T::parse(item)?),
                }
            }
        })
    }

    fn data(&self) -> Data<'_> {
        Data::List(self)
    }

    fn compare(&self, other: &Self) -> Ordering {
        let mut items = self.iter().zip(other).map(|(ours, theirs)| ours.compare(theirs));
        items.find(|order| order.is_ne()).unwrap_or(self.len().cmp(&other.len()))
    }
}
