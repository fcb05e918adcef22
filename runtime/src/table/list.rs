//! The list in one cell.

use core::fmt;
use core::iter::FusedIterator;
use core::ops::Range;

/// The items of a list in a row. It is a handle: each item is read when it is asked for.
pub struct List<T> {
    start: u32,
    end: u32,
    read: fn(u32) -> T,
}

impl<T> List<T> {
    pub(super) const fn new(start: u32, end: u32, read: fn(u32) -> T) -> Self {
        Self { start, end, read }
    }

    /// How many items there are.
    pub const fn len(&self) -> usize {
        self.end.saturating_sub(self.start) as usize
    }

    /// Whether there is none.
    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The item at a position.
    pub fn get(&self, position: usize) -> Option<T> {
        self.iter().nth(position)
    }

    /// The items in order.
    pub fn iter(&self) -> Items<T> {
        Items { cells: self.start..self.end, read: self.read }
    }

    /// Whether any item equals `value`.
    pub fn contains<U>(&self, value: U) -> bool
    where
        T: PartialEq<U>,
    {
        self.iter().any(|item| item == value)
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T: fmt::Debug> fmt::Debug for List<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<T: Eq> Eq for List<T> {}

impl<T: PartialEq, const N: usize> PartialEq<[T; N]> for List<T> {
    fn eq(&self, items: &[T; N]) -> bool {
        self.len() == N && self.iter().zip(items).all(|(own, item)| own == *item)
    }
}

impl<T> IntoIterator for List<T> {
    type Item = T;
    type IntoIter = Items<T>;

    fn into_iter(self) -> Items<T> {
        self.iter()
    }
}

impl<T> IntoIterator for &List<T> {
    type Item = T;
    type IntoIter = Items<T>;

    fn into_iter(self) -> Items<T> {
        self.iter()
    }
}

#[cfg(feature = "serde")]
impl<T: serde::Serialize> serde::Serialize for List<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

/// An iterator over the items of a [`List`].
#[derive(Debug, Clone)]
pub struct Items<T> {
    cells: Range<u32>,
    read: fn(u32) -> T,
}

impl<T> Iterator for Items<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.cells.next().map(self.read)
    }

    fn nth(&mut self, skipped: usize) -> Option<T> {
        self.cells.nth(skipped).map(self.read)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.cells.size_hint()
    }
}

impl<T> DoubleEndedIterator for Items<T> {
    fn next_back(&mut self) -> Option<T> {
        self.cells.next_back().map(self.read)
    }
}

impl<T> ExactSizeIterator for Items<T> {}

impl<T> FusedIterator for Items<T> {}
