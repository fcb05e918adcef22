//! Saying what options take: in words, and as JSON Schema.

use core::fmt::{self, Display, Formatter, Write};
use core::ops::Bound;

use super::Options;
use super::range::Ends;
use super::syntax::each_char;
use super::value::{Data, Kind};
use crate::text::{Listed, shown};

/// The ends of `range`, or where it has none, of the type.
fn ends(kind: Kind, range: Option<&dyn Ends>) -> [Bound<Data<'_>>; 2] {
    let [low, high] = range.map_or([Bound::Unbounded; 2], Ends::ends);
    let Kind::Integer { min, max } = kind else { return [low, high] };
    let or = |end, limit| if let Bound::Unbounded = end { Bound::Included(limit) } else { end };
    [or(low, Data::Signed(min)), or(high, Data::Unsigned(max))]
}

/// What an option takes, as in "`bands` takes a whole number from 1 to 8".
pub(super) fn allowed(kind: Kind, range: Option<&dyn Ends>) -> impl Display {
    shown(move |f| write_allowed(f, kind, range))
}

fn write_allowed(f: &mut Formatter<'_>, kind: Kind, range: Option<&dyn Ends>) -> fmt::Result {
    match kind {
        Kind::Bool => return f.write_str("`true` or `false`"),
        Kind::Text => return f.write_str("text"),
        Kind::Choice(names) => return write!(f, "one of {}", Listed(names.iter())),
        Kind::Optional(inner) => return write!(f, "`none` or {}", allowed(*inner, range)),
        Kind::List(inner) => return write!(f, "a list, each item {}", allowed(*inner, range)),
        Kind::Integer { .. } => f.write_str("a whole number")?,
        Kind::Float => f.write_str("a finite number")?,
    }
    let [low, high] = ends(kind, range);
    let words = match low {
        Bound::Unbounded => [" ", " ", " of at most ", " below "],
        _ if matches!(high, Bound::Unbounded) => [" of at least ", " above ", " ", " "],
        _ => [" from ", " from above ", " to ", " to below "],
    };
    [low, high].into_iter().zip(words.chunks(2)).try_for_each(|(end, words)| match end {
        Bound::Included(number) => write!(f, "{}{}", words[0], json(number)),
        Bound::Excluded(number) => write!(f, "{}{}", words[1], json(number)),
        Bound::Unbounded => Ok(()),
    })
}

/// The help of a struct's default value.
pub(super) struct Help<T>(pub T);

impl<T: Options> Display for Help<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for entry in self.0.entries() {
            write!(
                f,
                "{}: {}; default {}",
                entry.key(),
                allowed(entry.leaf.kind, entry.field.range),
                entry.value()
            )?;
            if !entry.field.aliases.is_empty() {
                write!(f, "; also called {}", Listed(entry.field.aliases.iter()))?;
            }
            writeln!(f)?;
            entry.help().lines().try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        Ok(())
    }
}

/// The schema of a struct's default value.
pub(super) struct Schema<T>(pub T);

impl<T: Options> Display for Schema<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("{\n  \"$schema\": \"https://json-schema.org/draft/2020-12/schema\",\n")?;
        f.write_str(
            "  \"type\": \"object\",\n  \"additionalProperties\": false,\n  \"properties\": {",
        )?;
        for (at, entry) in self.0.entries().enumerate() {
            write!(
                f,
                "{}\n    {}: {{",
                if at == 0 { "" } else { "," },
                json(Data::Text(&entry.key()))
            )?;
            write_type(f, entry.leaf.kind, entry.field.range)?;
            if !entry.help().is_empty() {
                write!(f, ", \"description\": {}", json(Data::Text(&entry.help())))?;
            }
            write!(f, ", \"default\": {}}}", json(entry.data()))?;
        }
        f.write_str("\n  }\n}\n")
    }
}

fn write_type(f: &mut Formatter<'_>, kind: Kind, range: Option<&dyn Ends>) -> fmt::Result {
    let inner = |kind: &'static Kind| shown(move |f| write_type(f, *kind, range));
    match kind {
        Kind::Bool => return f.write_str("\"type\": \"boolean\""),
        Kind::Text => return f.write_str("\"type\": \"string\""),
        Kind::Optional(kind) => {
            return write!(f, "\"anyOf\": [{{{}}}, {{\"type\": \"null\"}}]", inner(kind));
        }
        Kind::List(kind) => {
            return write!(f, "\"type\": \"array\", \"items\": {{{}}}", inner(kind));
        }
        Kind::Choice(names) => {
            f.write_str("\"type\": \"string\", \"enum\": ")?;
            return write_array(f, names.iter().map(|name| Data::Text(name)));
        }
        Kind::Integer { .. } => f.write_str("\"type\": \"integer\"")?,
        Kind::Float => f.write_str("\"type\": \"number\"")?,
    }
    let keywords = [["minimum", "exclusiveMinimum"], ["maximum", "exclusiveMaximum"]];
    ends(kind, range).into_iter().zip(keywords).try_for_each(
        |(end, [included, excluded])| match end {
            Bound::Included(number) => write!(f, ", \"{included}\": {}", json(number)),
            Bound::Excluded(number) => write!(f, ", \"{excluded}\": {}", json(number)),
            Bound::Unbounded => Ok(()),
        },
    )
}

fn write_array<'a>(f: &mut Formatter<'_>, items: impl Iterator<Item = Data<'a>>) -> fmt::Result {
    f.write_char('[')?;
    items.enumerate().try_for_each(|(at, item)| {
        write!(f, "{}{}", if at == 0 { "" } else { ", " }, json(item))
    })?;
    f.write_char(']')
}

/// A value as JSON, written here because schemas need neither `alloc` nor serde.
fn json(data: Data<'_>) -> impl Display {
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
