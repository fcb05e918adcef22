//! Lists of columns, as users type them.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::ColumnInfo;
use crate::text::{Listed, Printable, closest};

/// Why a list of columns was refused.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SelectError {
    unknown: Vec<String>,
    known: Vec<&'static str>,
}

impl SelectError {
    pub(super) fn new(unknown: Vec<String>, columns: &[ColumnInfo]) -> Self {
        Self { unknown, known: columns.iter().map(|info| info.name).collect() }
    }
}

impl fmt::Display for SelectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for name in &self.unknown {
            write!(f, "unknown column `{}`", Printable(name))?;
            if let Some(likely) = closest(name, &self.known) {
                write!(f, " (did you mean `{likely}`?)")?;
            }
            f.write_str("; ")?;
        }
        let nothing = if self.unknown.is_empty() { "no column is named; " } else { "" };
        write!(f, "{nothing}the columns are {}", Listed(self.known.iter()))
    }
}

impl core::error::Error for SelectError {}

/// The position of each column in `list`, and the `+` or `-` before it.
fn signed(columns: &[ColumnInfo], list: &str) -> Result<Vec<(usize, Option<char>)>, SelectError> {
    let find = |name: &str| columns.iter().position(|it| it.name.eq_ignore_ascii_case(name.trim()));
    let (mut found, mut unknown) = (Vec::new(), Vec::new());
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let name = item.strip_prefix(['+', '-']).unwrap_or(item);
        match (find(item), find(name)) {
            (Some(column), _) => found.push((column, None)),
            (_, Some(column)) => found.push((column, item.chars().next())),
            _ => unknown.push(name.into()),
        }
    }
    if unknown.is_empty() && !found.is_empty() {
        Ok(found)
    } else {
        Err(SelectError::new(unknown, columns))
    }
}

/// The columns that `list` names. If it starts with a sign, it changes those of `start`.
pub(super) fn pick(
    columns: &[ColumnInfo],
    start: &[usize],
    list: &str,
) -> Result<Vec<usize>, SelectError> {
    let items = signed(columns, list)?;
    let mut picked = if items[0].1.is_some() { start.into() } else { Vec::new() };
    for (column, sign) in items {
        match sign {
            Some('-') => picked.retain(|&other| other != column),
            Some(_) if picked.contains(&column) => {}
            _ => picked.push(column),
        }
    }
    if picked.is_empty() { Err(SelectError::new(Vec::new(), columns)) } else { Ok(picked) }
}

/// The columns of `list`, each with whether the largest comes first.
#[cfg(feature = "std")]
pub(super) fn sort_keys(
    columns: &[ColumnInfo],
    list: &str,
) -> Result<Vec<(usize, bool)>, SelectError> {
    Ok(signed(columns, list)?
        .into_iter()
        .map(|(column, sign)| (column, sign == Some('-')))
        .collect())
}
