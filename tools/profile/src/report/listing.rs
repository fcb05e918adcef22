//! A profile as a table: one row for each kernel, or totals.

use std::io::{self, Write};
use std::str::FromStr;

use specbake::Columns;
use specbake::columns::{Cell, ColumnInfo, Format, Report, SelectError, TooNarrow};

use super::figures::{BAR, bar, number, percentage, rate};
use crate::{Column, Kernel, Profile, Total};

/// The columns that add up, and that sort with the largest first.
const AMOUNTS: [Column; 3] = [Column::Sil, Column::Flops, Column::Bytes];
/// The least width at which a column without its own, such as `kernel`, can be read.
const NAME: usize = 20;

type Sum = (ColumnInfo, fn(&Total<'_>, bool) -> Cell<'static>);

/// The columns after those that kernels are grouped by. Each cell is told whether people read it.
const SUMS: [Sum; 8] = [
    (number("calls", "Calls", 7), |total, _| total.calls.into()),
    (number("sil", "Sil(ns)", 12), |total, _| total.nanoseconds.into()),
    (number("share", "Share(%)", 8), |total, for_people| percentage(total.share, for_people)),
    (number("flops", "FLOPs", 14), |total, _| total.cell(total.flops).into()),
    (number("bytes", "Bytes", 13), |total, _| total.cell(total.bytes).into()),
    (number("flops_per_second", "FLOP/s", 7), |total, for_people| {
        rate(total.flops_per_second(), for_people)
    }),
    (number("bytes_per_second", "Bytes/s", 7), |total, for_people| {
        rate(total.bytes_per_second(), for_people)
    }),
    (ColumnInfo::new("bar", "Time").with_width(BAR), |total, _| Cell::text(bar(total.share))),
];

/// What to show of a profile, and how.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Listing {
    /// The columns of each kernel; if none, the default ones.
    pub columns: Vec<Column>,
    /// Show totals for each value of these columns, instead of kernels.
    pub by: Vec<Column>,
    /// The order of rows.
    pub sort: Option<Order>,
    /// Only so many rows; without `sort`, those with the most time.
    pub top: Option<usize>,
    /// `None` fits the columns to their data.
    pub format: Option<Format>,
    /// The width that fitted columns must keep within.
    pub room: Option<usize>,
}

/// What rows are ordered by. Amounts come largest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// A column of kernels.
    Column(Column),
    /// The number of calls, which only totals have.
    Calls,
}

/// Why a [`Listing`] cannot be shown.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ListingError {
    /// It asks for what there is not. The text says what to do.
    #[error("{0}")]
    Request(String),
    /// The output failed.
    #[error("cannot write the output")]
    Output(#[source] io::Error),
}

impl From<SelectError> for ListingError {
    fn from(error: SelectError) -> Self {
        Self::Request(error.to_string())
    }
}

pub(super) fn refuse<T>(why: impl Into<String>) -> Result<T, ListingError> {
    Err(ListingError::Request(why.into()))
}

impl FromStr for Order {
    type Err = ListingError;

    fn from_str(text: &str) -> Result<Self, ListingError> {
        match &*text.trim().to_ascii_lowercase() {
            "calls" => Ok(Self::Calls),
            "share" => Ok(Self::Column(Column::Sil)),
            _ => match *Column::select(text)? {
                [column] => Ok(Self::Column(column)),
                _ => refuse("give one column"),
            },
        }
    }
}

impl Order {
    /// As [`Report::sort`] takes it.
    fn key(self) -> String {
        match self {
            Self::Calls => "-calls".to_owned(),
            Self::Column(column) if AMOUNTS.contains(&column) => format!("-{}", column.name()),
            Self::Column(column) => column.name().to_owned(),
        }
    }
}

impl Listing {
    /// Writes the table.
    ///
    /// # Errors
    ///
    /// If its settings do not go together, or the output fails.
    pub fn write(&self, profile: &Profile, out: impl Write) -> Result<(), ListingError> {
        if self.by.is_empty() {
            self.write_kernels(profile, out)
        } else {
            self.write_totals(profile, out)
        }
    }

    /// The width that the table must fit, if any.
    fn width(&self) -> Option<usize> {
        match self.format {
            Some(Format::Fixed(width) | Format::Clipped(width)) => Some(width),
            Some(_) => None,
            None => self.room,
        }
    }

    fn write_kernels(&self, profile: &Profile, out: impl Write) -> Result<(), ListingError> {
        let cell = if self.width().is_some() { Kernel::brief_cell } else { Kernel::cell };
        let columns = if self.columns.is_empty() { Column::DEFAULT } else { &self.columns };
        let names: Vec<_> = columns.iter().map(Columns::name).collect();
        let report = Report::new(Column::INFO.iter().copied(), move |kernel, at| {
            cell(kernel, Column::ALL[at]).into()
        });
        let report = report.select(&names.join(","))?;
        let report = match self.sort.or(self.top.map(|_| Order::Column(Column::Sil))) {
            Some(Order::Calls) => return refuse("only totals have `calls`; add --by"),
            Some(order) => report.sort(&order.key())?,
            None => report,
        };
        // PyProf cuts cells without a mark.
        let format = self
            .format
            .map(|it| if let Format::Fixed(width) = it { Format::Clipped(width) } else { it });
        self.finish(report.format(format), profile.kernels(), out)
    }

    pub(super) fn check_groups(&self) -> Result<(), ListingError> {
        let amount = self.by.iter().find(|column| AMOUNTS.contains(column));
        amount.map_or(Ok(()), |it| {
            refuse(format!("totals add up `{}`, so they cannot be grouped by it", it.name()))
        })
    }

    fn write_totals(&self, profile: &Profile, out: impl Write) -> Result<(), ListingError> {
        self.check_groups()?;
        let for_people = self.is_for_people();
        let sums = &SUMS[..SUMS.len() - usize::from(!for_people)];
        let columns = self.by.iter().map(Columns::info).chain(sums.iter().map(|sum| sum.0));
        let needed: usize = columns.clone().map(|info| info.width.unwrap_or(NAME) + 1).sum();
        let mut report = Report::new(columns, |total: &Total<'_>, at| match total.key.get(at) {
            Some(&key) => key.into(),
            None => sums[at - total.key.len()].1(total, for_people),
        });
        if self.width().is_some_and(|width| width < needed) {
            // Their rates say the same in less room.
            report = report.select("-flops,-bytes")?;
        }
        match self.sort {
            Some(Order::Column(column))
                if !AMOUNTS.contains(&column) && !self.by.contains(&column) =>
            {
                let name = column.name();
                return refuse(format!(
                    "totals have no `{name}`; sort by calls, sil, flops, bytes or a column of --by"
                ));
            }
            Some(order) => report = report.sort(&order.key())?,
            None => {}
        }
        self.finish(report.format(self.format), &profile.totals(&self.by), out)
    }

    pub(super) fn finish<R>(
        &self,
        report: Report<'_, R>,
        rows: &[R],
        out: impl Write,
    ) -> Result<(), ListingError> {
        let report = report.within(self.room).top(self.top.unwrap_or(usize::MAX));
        report.write(out, rows).or_else(|error| match error.downcast::<TooNarrow>() {
            Ok(narrow) => {
                let names: Vec<_> = report.shown().map(|info| info.name).collect();
                refuse(format!(
                    "Minimum width required to print {} = {}",
                    names.join(","),
                    narrow.needed()
                ))
            }
            Err(error) => Err(ListingError::Output(error)),
        })
    }
}
