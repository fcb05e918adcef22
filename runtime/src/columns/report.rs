//! Whole reports: chosen columns of sorted rows, in any format.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Ordering;
use core::fmt;
use std::io;

use super::select::{pick, sort_keys};
use super::{Cell, ColumnInfo, Format, SelectError, Writer, text_width};

/// No column is made wider for its data.
const WIDEST: usize = 1000;
/// No text is cut shorter for want of room.
const NARROWEST: usize = 4;

/// A struct with one field for each column of a report. Derive it.
pub trait Row: Sized {
    /// The description of each column, in order of declaration.
    const COLUMNS: &'static [ColumnInfo];
    /// The positions of the columns that are shown when none are asked for.
    const DEFAULT: &'static [usize];

    /// The cell of the column at a position.
    fn cell(&self, column: usize) -> Cell<'_>;

    /// A report of the default columns.
    fn report<'a>() -> Report<'a, Self>
    where
        Self: 'a,
    {
        Report {
            shown: Self::DEFAULT.into(),
            ..Report::new(Self::COLUMNS.iter().copied(), Self::cell)
        }
    }

    /// A list of the columns with their help, for `--help`.
    fn help() -> impl fmt::Display {
        super::help(Self::COLUMNS, |column| Self::DEFAULT.contains(&column))
    }
}

type CellOf<'a, R> = Box<dyn Fn(&R, usize) -> Cell<'_> + 'a>;

/// How rows of type `R` are to be shown. Without a [format](Self::format), each column is as wide
/// as its data.
#[must_use]
pub struct Report<'a, R> {
    columns: Vec<ColumnInfo>,
    cell: CellOf<'a, R>,
    shown: Vec<usize>,
    /// Columns, each with whether the largest comes first.
    order: Vec<(usize, bool)>,
    top: usize,
    format: Option<Format>,
    room: Option<usize>,
}

impl<R> fmt::Debug for Report<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.shown().map(|info| info.name)).finish()
    }
}

impl Report<'_, Vec<String>> {
    /// A report of rows that are text already.
    pub fn of_texts(columns: impl IntoIterator<Item = ColumnInfo>) -> Self {
        Self::new(columns, |row, at| row.get(at).map_or(Cell::MISSING, |text| Cell::text(&**text)))
    }
}

impl<'a, R> Report<'a, R> {
    /// A report of columns that are known only at run time. `cell` is given a position among them.
    pub fn new(
        columns: impl IntoIterator<Item = ColumnInfo>,
        cell: impl Fn(&R, usize) -> Cell<'_> + 'a,
    ) -> Self {
        let columns = Vec::from_iter(columns);
        let shown = (0..columns.len()).collect();
        Self {
            columns,
            cell: Box::new(cell),
            shown,
            order: Vec::new(),
            top: usize::MAX,
            format: None,
            room: None,
        }
    }

    /// Shows the columns of a list such as `name,time`. One such as `+calls,-time` changes those
    /// that are shown so far.
    ///
    /// # Errors
    ///
    /// If no column is left, or with every name that is unknown.
    pub fn select(self, list: &str) -> Result<Self, SelectError> {
        Ok(Self { shown: pick(&self.columns, &self.shown, list)?, ..self })
    }

    /// Orders rows by the columns of a list such as `-time,name`, shown or not. With `-`, the largest
    /// comes first. Missing values come last, and equal rows keep their order.
    ///
    /// # Errors
    ///
    /// If the list is empty, or with every name in it that is unknown.
    pub fn sort(self, list: &str) -> Result<Self, SelectError> {
        Ok(Self { order: sort_keys(&self.columns, list)?, ..self })
    }

    /// Shows only the first rows.
    pub fn top(self, rows: usize) -> Self {
        Self { top: rows, ..self }
    }

    /// Writes in `format`; `None` fits the columns to their data.
    pub fn format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Cuts the widest text, where fitted columns would be wider than `width` in all.
    pub fn within(self, width: impl Into<Option<usize>>) -> Self {
        Self { room: width.into(), ..self }
    }

    /// The columns that are shown.
    pub fn shown(&self) -> impl Iterator<Item = ColumnInfo> {
        self.shown.iter().map(|&column| self.columns[column])
    }

    /// Writes the headers and the rows.
    ///
    /// # Errors
    ///
    /// If the output fails, or with a [`TooNarrow`](super::TooNarrow) inside if a fixed width is.
    pub fn write<'r>(
        &self,
        out: impl io::Write,
        rows: impl IntoIterator<Item = &'r R>,
    ) -> io::Result<()>
    where
        R: 'r,
    {
        let mut rows = self.sorted(rows.into_iter().collect());
        rows.truncate(self.top);
        let mut writer = match self.format {
            Some(format) => Writer::new(out, self.shown(), format).map_err(io::Error::other)?,
            None => Writer::fitted(out, self.fitted(&rows)),
        };
        writer.header()?;
        rows.iter()
            .try_for_each(|row| writer.cells(self.shown.iter().map(|&at| (self.cell)(row, at))))
    }

    /// The same as text. It is empty if a fixed width is too small.
    pub fn text<'r>(&self, rows: impl IntoIterator<Item = &'r R>) -> String
    where
        R: 'r,
    {
        let mut text = Vec::new();
        self.write(&mut text, rows)
            .ok()
            .and_then(|()| String::from_utf8(text).ok())
            .unwrap_or_default()
    }

    /// Writes to standard output, within the width of the terminal if that is one.
    ///
    /// # Errors
    ///
    /// As those of [`write`](Self::write).
    #[cfg(feature = "terminal")]
    pub fn print<'r>(self, rows: impl IntoIterator<Item = &'r R>) -> io::Result<()>
    where
        R: 'r,
    {
        let mut out = io::BufWriter::new(io::stdout().lock());
        let room = self.room.or_else(terminal_width);
        self.within(room).write(&mut out, rows).and_then(|()| io::Write::flush(&mut out))
    }

    fn sorted<'r>(&self, mut rows: Vec<&'r R>) -> Vec<&'r R> {
        // The sort is stable, so the first key is sorted by last.
        for &(column, is_descending) in self.order.iter().rev() {
            let mut keyed: Vec<_> =
                rows.iter().map(|&row| ((self.cell)(row, column), row)).collect();
            keyed.sort_by(|(a, _), (b, _)| match (a.is_missing(), b.is_missing()) {
                (false, false) if is_descending => b.compare(a),
                (false, false) => a.compare(b),
                (true, true) => Ordering::Equal,
                (a, b) => a.cmp(&b),
            });
            rows = keyed.into_iter().map(|(_, row)| row).collect();
        }
        rows
    }

    /// The shown columns, each with the width that it needs or can have.
    fn fitted(&self, rows: &[&R]) -> Vec<ColumnInfo> {
        let needed = |&column: &usize| {
            let cells = rows.iter().map(|row| text_width(&(self.cell)(row, column).to_string()));
            cells.fold(text_width(self.columns[column].header), usize::max).min(WIDEST)
        };
        let (columns, mut widths) =
            (Vec::from_iter(self.shown()), Vec::from_iter(self.shown.iter().map(needed)));
        let total = widths.iter().sum::<usize>() + widths.len();
        for _ in self.room.unwrap_or(usize::MAX)..total {
            let can_give = |&at: &usize| !columns[at].right && widths[at] > NARROWEST;
            let Some(widest) = (0..widths.len()).filter(can_give).max_by_key(|&at| widths[at])
            else {
                break;
            };
            widths[widest] -= 1;
        }
        columns.iter().zip(widths).map(|(info, width)| info.with_width(width)).collect()
    }
}

/// The width of the terminal, if standard output is one.
#[cfg(feature = "terminal")]
pub fn terminal_width() -> Option<usize> {
    terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into())
}
