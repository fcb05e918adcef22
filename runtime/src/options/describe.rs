//! Saying what options take, in words.

use core::fmt::{self, Display, Formatter};
use core::ops::Bound;

use super::Options;
use super::json::json;
use super::range::Ends;
use super::value::{Data, Kind};
use crate::text::{Listed, shown};

/// The ends of `range`, or where it has none, of the type.
pub(super) fn ends(kind: Kind, range: Option<&dyn Ends>) -> [Bound<Data<'_>>; 2] {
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
        Kind::Text | Kind::Parsed => return f.write_str("text"),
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
