//! The value of one column in one row.

use std::fmt::{self, Write};

use serde::{Serialize, Serializer};
use specbake::columns;

use crate::kernel::Text;

/// A value that displays as PyProf prints it, orders by number or text, and serialises with its
/// type. What the profile lacks displays as `-` and serialises as null or an empty list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell<'a>(Value<'a>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Value<'a> {
    /// It shows as 0, so that a column of text can still be added up.
    NoEstimate,
    Count(u128),
    Id(Option<i64>),
    Text(&'a str),
    Numbers(&'a [i64]),
    Names(&'a [Text], char),
}

impl<'a> Cell<'a> {
    pub(crate) const NO_ESTIMATE: Self = Self(Value::NoEstimate);

    pub(crate) fn count(count: u128) -> Self {
        Self(Value::Count(count))
    }

    pub(crate) fn id(id: Option<i64>) -> Self {
        Self(Value::Id(id))
    }

    pub(crate) fn text(text: &'a str) -> Self {
        Self(Value::Text(text))
    }

    pub(crate) fn numbers(numbers: &'a [i64]) -> Self {
        Self(Value::Numbers(numbers))
    }

    pub(crate) fn names(names: &'a [Text], separator: char) -> Self {
        Self(Value::Names(names, separator))
    }
}

impl fmt::Display for Cell<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Value::Id(None) | Value::Numbers([]) | Value::Names([], _) => f.write_str("-"),
            Value::NoEstimate => 0.fmt(f),
            Value::Count(count) => count.fmt(f),
            Value::Id(Some(id)) => id.fmt(f),
            Value::Text(text) => f.write_str(text),
            Value::Numbers(numbers) => Joined(numbers, ',').fmt(f),
            Value::Names(names, separator) => Joined(names, separator).fmt(f),
        }
    }
}

impl<'a> From<Cell<'a>> for columns::Cell<'a> {
    fn from(cell: Cell<'a>) -> Self {
        match cell.0 {
            Value::Id(None) => Self::MISSING.labelled("-"),
            Value::Numbers([]) | Value::Names([], _) => Self::list([], ',').labelled("-"),
            Value::NoEstimate => Self::MISSING.labelled("0"),
            Value::Count(count) => count.into(),
            Value::Id(Some(id)) => id.into(),
            Value::Text(text) => Self::text(text),
            Value::Numbers(numbers) => Self::list(numbers.iter().map(|&it| it.into()), ','),
            Value::Names(names, separator) => {
                Self::list(names.iter().map(|it| Self::text(&**it)), separator)
            }
        }
    }
}

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::NoEstimate => serializer.serialize_none(),
            Value::Count(count) => count.serialize(serializer),
            Value::Id(id) => id.serialize(serializer),
            Value::Text(text) => text.serialize(serializer),
            Value::Numbers(numbers) => numbers.serialize(serializer),
            Value::Names(names, _) => serializer.collect_seq(names.iter().map(|name| &**name)),
        }
    }
}

/// Displays items with a separator between them.
pub(crate) struct Joined<I>(pub I, pub char);

impl<I: IntoIterator<Item: fmt::Display> + Clone> fmt::Display for Joined<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.clone().into_iter().enumerate().try_for_each(|(at, item)| {
            if at > 0 {
                f.write_char(self.1)?;
            }
            item.fmt(f)
        })
    }
}
