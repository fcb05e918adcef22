//! Values as JSON, written here because schemas need neither `alloc` nor serde.

use core::fmt::{self, Display, Formatter, Write};

use super::syntax::each_char;
use super::value::{Data, Kind};
use crate::text::shown;

pub(super) fn write_array<'a>(
    f: &mut Formatter<'_>,
    items: impl Iterator<Item = Data<'a>>,
) -> fmt::Result {
    f.write_char('[')?;
    items.enumerate().try_for_each(|(at, item)| {
        write!(f, "{}{}", if at == 0 { "" } else { ", " }, json(item))
    })?;
    f.write_char(']')
}

pub(super) fn json(data: Data<'_>) -> impl Display {
    shown(move |f| write_json(f, data))
}

fn write_json(f: &mut Formatter<'_>, data: Data<'_>) -> fmt::Result {
    match data {
        Data::Null => f.write_str("null"),
        Data::Single(number) if !number.is_finite() => write_json(f, Data::Double(number.into())),
        Data::Double(number) if number.is_nan() => f.write_str("null"),
        Data::Double(number) => write!(f, "{:?}", number.clamp(f64::MIN, f64::MAX)),
        Data::List(list) => write_array(f, Data::items(list)),
        Data::Text(text) => {
            f.write_char('"')?;
            each_char(text, |c| match c {
                '"' | '\\' => write!(f, "\\{c}"),
                c if c.is_control() => write!(f, "\\u{:04x}", u32::from(c)),
                c => f.write_char(c),
            })?;
            f.write_char('"')
        }
        scalar => scalar.write(Kind::Text, f),
    }
}
