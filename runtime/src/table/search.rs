//! Finding rows by binary search: the one whose range covers a number, and those with a value.

use core::cmp::Ordering;

use super::column::{Column, Data, Numbers, Part};

#[derive(Clone, Copy)]
pub struct Ranges {
    len: u32,
    rows: Numbers,
    starts: Numbers,
    ends: Column,
}

impl Ranges {
    /// Of `len` rows, whose ranges end at the column `ends`.
    pub const fn new(data: Data, section: usize, len: u32, ends: usize) -> Self {
        Self {
            len,
            rows: data.numbers(section),
            starts: data.numbers(section + 1),
            ends: data.column(ends),
        }
    }

    #[inline]
    pub const fn get(&self, number: u64) -> Option<u32> {
        // Distances from the lowest start are in order whether or not the numbers have a sign.
        let lowest = self.starts.get(0);
        let distance = number.wrapping_sub(lowest);
        let (mut at, mut left) = (0, self.len);
        while left > 1 {
            let half = left / 2;
            at +=
                if self.starts.get(at + half).wrapping_sub(lowest) <= distance { half } else { 0 };
            left -= half;
        }
        let row = self.rows.or_same(at);
        if distance <= self.ends.number(row).wrapping_sub(lowest) { Some(row) } else { None }
    }
}

#[derive(Clone, Copy)]
pub struct Index {
    len: u32,
    cells: Numbers,
    rows: Numbers,
    column: Column,
}

impl Index {
    /// Of `len` cells of a column.
    pub const fn new(data: Data, section: usize, len: u32, column: usize) -> Self {
        Self {
            len,
            cells: data.numbers(section),
            rows: data.numbers(section + 1),
            column: data.column(column),
        }
    }

    /// The rows that have `value`, in order.
    pub fn rows(
        &self,
        pool: &'static str,
        value: Part<'_>,
    ) -> impl ExactSizeIterator<Item = u32> + DoubleEndedIterator + Clone + use<> {
        let order = |at: u32| {
            let cell = self.cells.get(at) as u32;
            match value {
                Part::Number(number) => self.column.wide(cell).cmp(&number),
                Part::Text(text) => self.column.text(pool, cell).cmp(text),
            }
        };
        let [start, end] = [Ordering::is_lt, Ordering::is_le].map(|is_before| {
            let (mut low, mut high) = (0, self.len);
            while low < high {
                let middle = low.midpoint(high);
                (low, high) =
                    if is_before(order(middle)) { (middle + 1, high) } else { (low, middle) };
            }
            low
        });
        let rows = if self.rows.is_absent() { self.cells } else { self.rows };
        (start..end).map(move |at| rows.get(at) as u32)
    }
}
