//! What differs between two profiles.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::{Cell, Column, Profile};

/// A group of kernels in two profiles. Each pair is the old, then the new.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Change<'a> {
    /// Their values in the columns that they are grouped by.
    pub key: Vec<Cell<'a>>,
    /// As [`Total::calls`](crate::Total::calls).
    pub calls: [u64; 2],
    /// Their time on the GPU.
    pub nanoseconds: [u128; 2],
}

impl Change<'_> {
    /// The nanoseconds that were added.
    pub fn added(&self) -> i128 {
        self.nanoseconds[1].cast_signed() - self.nanoseconds[0].cast_signed()
    }
}

pub(crate) fn between<'a>(profiles: [&'a Profile; 2], columns: &[Column]) -> Vec<Change<'a>> {
    let mut groups = BTreeMap::new();
    for (side, profile) in profiles.into_iter().enumerate() {
        for total in profile.totals(columns) {
            let new = |key: &Vec<Cell<'a>>| Change {
                key: key.clone(),
                calls: [0; 2],
                nanoseconds: [0; 2],
            };
            let change = groups.entry(total.key).or_insert_with_key(new);
            (change.calls[side], change.nanoseconds[side]) = (total.calls, total.nanoseconds);
        }
    }
    let mut changes: Vec<_> =
        groups.into_values().filter(|it| it.added() != 0 || it.calls[0] != it.calls[1]).collect();
    changes.sort_by_key(|change| Reverse(change.added().abs()));
    changes
}
