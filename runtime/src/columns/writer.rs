//! Writing rows as they come.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Write as _};
use core::iter::repeat_n;
use std::io;

use unicode_width::UnicodeWidthStr;

use super::{Cell, ColumnInfo};
use crate::text::{JsonString, Printable, is_unprintable};

/// No terminal is wider, and padding beyond it would only fill memory.
const MAX_WIDTH: usize = 1 << 16;

/// How a [`Writer`] lays out its rows. In all of them, control characters are escaped.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Cells joined by one space.
    Plain,
    /// Every cell in quotes. Text that a spreadsheet would run as a formula gets a `'` before it.
    Csv,
    /// Each cell padded or cut to its width and followed by a space, within this many terminal
    /// cells. A cell that is cut ends in `…`. A right-aligned cell that is too long takes room from
    /// the others; if there is none, it shows as `#`s.
    Fixed(usize),
    /// The same without the `…`, for output that must match that of a tool such as PyProf.
    Clipped(usize),
    /// An object on each line, by the names of the columns. There are no headers.
    JsonLines,
    /// A table of Markdown, in which no text is markup.
    Markdown,
}

/// The columns do not fit the width asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TooNarrow {
    needed: usize,
}

impl TooNarrow {
    /// The least width that would do.
    pub fn needed(&self) -> usize {
        self.needed
    }
}

impl fmt::Display for TooNarrow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "these columns need a width of at least {}", self.needed)
    }
}

impl core::error::Error for TooNarrow {}

/// How many terminal cells `text` takes once a [`Writer`] has escaped it.
pub fn text_width(text: &str) -> usize {
    if is_plain_ascii(text) { text.len() } else { Printable(text).to_string().width() }
}

fn is_plain_ascii(text: &str) -> bool {
    text.bytes().fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte))
}

/// Writes a report one row at a time, with one write per row.
///
/// ```
/// # use specbake_runtime::columns::{ColumnInfo, Format, Writer};
/// let columns = [ColumnInfo::new("n", "N").with_width(3).aligned_right(), ColumnInfo::new("op", "Op")];
/// let mut writer = Writer::new(Vec::new(), columns, Format::Fixed(12))?;
/// writer.header()?;
/// writer.row(["7", "convolution"])?;
/// assert_eq!(writer.into_inner(), "N   Op      \n  7 convol… \n".as_bytes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Writer<W> {
    out: W,
    format: Format,
    columns: Vec<ColumnInfo>,
    /// The width of each column that has none of its own.
    share: usize,
    /// Whether lines end with their last text, not their last column.
    is_trimmed: bool,
    cells: Vec<String>,
    line: String,
}

impl<W: io::Write> Writer<W> {
    /// A writer of `columns`, such as `picked.iter().map(Columns::info)`.
    ///
    /// # Errors
    ///
    /// If a fixed width is too small for them.
    pub fn new(
        out: W,
        columns: impl IntoIterator<Item = ColumnInfo>,
        format: Format,
    ) -> Result<Self, TooNarrow> {
        let columns: Vec<_> = columns.into_iter().collect();
        let mut share = 0;
        if let Format::Fixed(width) | Format::Clipped(width) = format {
            let needed = columns.iter().fold(0usize, |sum, info| {
                sum.saturating_add(info.width.unwrap_or(1)).saturating_add(1)
            });
            let spare = width.min(MAX_WIDTH).checked_sub(needed).ok_or(TooNarrow { needed })?;
            share = 1 + spare / columns.iter().filter(|info| info.width.is_none()).count().max(1);
        }
        Ok(Self { format, share, is_trimmed: false, ..Self::fitted(out, columns) })
    }

    /// A writer of columns that each have their width.
    pub(super) fn fitted(out: W, columns: Vec<ColumnInfo>) -> Self {
        let (cells, line) = (alloc::vec![String::new(); columns.len()], String::new());
        Self {
            out,
            format: Format::Fixed(MAX_WIDTH),
            share: 0,
            is_trimmed: true,
            cells,
            columns,
            line,
        }
    }

    /// Writes the headers.
    ///
    /// # Errors
    ///
    /// If the output fails.
    pub fn header(&mut self) -> io::Result<()> {
        if self.format == Format::JsonLines {
            return Ok(());
        }
        self.cells
            .iter_mut()
            .zip(&self.columns)
            .for_each(|(cell, info)| *cell = info.header.into());
        self.finish_row(true)
    }

    /// Writes a row from one value per column. Missing cells are empty.
    ///
    /// # Errors
    ///
    /// If the output fails.
    pub fn row(&mut self, cells: impl IntoIterator<Item: fmt::Display>) -> io::Result<()> {
        let mut cells = cells.into_iter();
        self.row_with(|_, cell| cells.next().map_or(Ok(()), |value| write!(cell, "{value}")))
    }

    /// The same from cells, whose types JSON keeps.
    ///
    /// # Errors
    ///
    /// If the output fails.
    pub fn cells<'a>(&mut self, cells: impl IntoIterator<Item = Cell<'a>>) -> io::Result<()> {
        if self.format != Format::JsonLines {
            return self.row(cells);
        }
        let (mut cells, missing) = (cells.into_iter(), Cell::MISSING);
        self.line.clear();
        for info in &self.columns {
            let (comma, cell) = (if self.line.is_empty() { "" } else { "," }, cells.next());
            let value = cell.as_ref().unwrap_or(&missing).json();
            write!(self.line, "{comma}{}:{value}", JsonString(info.name))
                .map_err(io::Error::other)?;
        }
        self.line.insert(0, '{');
        self.line.push_str("}\n");
        self.out.write_all(self.line.as_bytes())
    }

    /// Writes a row by calling `fill` with each column's position and an empty buffer to reuse.
    ///
    /// # Errors
    ///
    /// If the output or `fill` fails.
    pub fn row_with(
        &mut self,
        mut fill: impl FnMut(usize, &mut String) -> fmt::Result,
    ) -> io::Result<()> {
        for (position, cell) in self.cells.iter_mut().enumerate() {
            cell.clear();
            fill(position, cell).map_err(io::Error::other)?;
        }
        self.finish_row(false)
    }

    /// Gives back the output.
    pub fn into_inner(self) -> W {
        self.out
    }

    fn finish_row(&mut self, is_header: bool) -> io::Result<()> {
        if self.format == Format::JsonLines {
            let texts: Vec<_> = self.cells.iter_mut().map(core::mem::take).collect();
            return self.cells(texts.into_iter().map(Cell::text));
        }
        for cell in self
            .cells
            .iter_mut()
            .filter(|cell| !is_plain_ascii(cell) && cell.contains(is_unprintable))
        {
            *cell = Printable(&cell).to_string();
        }
        self.line.clear();
        if let Format::Fixed(_) | Format::Clipped(_) = self.format {
            self.lay_out(is_header);
            if self.is_trimmed {
                self.line.truncate(self.line.trim_end().len());
            }
        } else if self.format == Format::Markdown {
            self.mark_down(is_header);
        } else {
            for cell in &self.cells {
                if self.format == Format::Csv {
                    push_csv(&mut self.line, cell);
                } else {
                    self.line.push_str(cell);
                }
                self.line.push(if self.format == Format::Csv { ',' } else { ' ' });
            }
            self.line.pop();
        }
        self.line.push('\n');
        self.out.write_all(self.line.as_bytes())
    }

    fn mark_down(&mut self, is_header: bool) {
        self.line.push('|');
        for cell in &self.cells {
            self.line.push(' ');
            for c in cell.chars() {
                self.line
                    .extend("\\`*_[]<>|&~!$".contains(c).then_some('\\').into_iter().chain([c]));
            }
            self.line.push_str(" |");
        }
        if is_header {
            self.line.push_str("\n|");
            self.line
                .extend(self.columns.iter().map(|it| if it.right { " ---: |" } else { " --- |" }));
        }
    }

    fn lay_out(&mut self, is_header: bool) {
        let is_number = |at: usize| self.columns[at].right && !is_header;
        let mut widths: Vec<_> =
            self.columns.iter().map(|info| info.width.unwrap_or(self.share)).collect();
        for at in (0..widths.len()).filter(|&at| is_number(at)) {
            // Part of a number would be a wrong number, so the widest text gives way instead.
            while widths[at] < self.cells[at].width()
                && let Some(donor) = (0..widths.len())
                    .filter(|&other| !is_number(other) && widths[other] > 1)
                    .max_by_key(|&other| widths[other])
            {
                widths[donor] -= 1;
                widths[at] += 1;
            }
        }
        for (at, (cell, width)) in self.cells.iter().zip(widths).enumerate() {
            match (width.checked_sub(cell.width()), is_number(at)) {
                (Some(spare), false) if self.is_trimmed && self.columns[at].right => {
                    self.line.extend(repeat_n(' ', spare).chain(cell.chars()));
                }
                (Some(spare), false) => self.line.extend(cell.chars().chain(repeat_n(' ', spare))),
                (Some(spare), true) => self.line.extend(repeat_n(' ', spare).chain(cell.chars())),
                (None, true) => self.line.extend(repeat_n('#', width)),
                (None, false) => {
                    let is_marked = width > 0 && matches!(self.format, Format::Fixed(_));
                    let room = width - usize::from(is_marked);
                    let start = cut(cell, room);
                    self.line.extend(start.chars().chain(is_marked.then_some('…')));
                    self.line.extend(repeat_n(' ', room - start.width()));
                }
            }
            self.line.push(' ');
        }
    }
}

/// The longest start of `text` that fits `width`.
fn cut(text: &str, width: usize) -> &str {
    if text.is_ascii() {
        return &text[..width.min(text.len())];
    }
    // Whole strings are measured, since joined emoji are narrower than their characters.
    let ends: Vec<_> = text.char_indices().map(|(at, c)| at + c.len_utf8()).collect();
    let fitting = &ends[..ends.partition_point(|&end| text[..end].width() <= width)];
    fitting
        .iter()
        .rev()
        .map(|&end| &text[..end])
        .find(|start| start.width() <= width)
        .unwrap_or_default()
}

fn push_csv(line: &mut String, cell: &str) {
    line.push('"');
    let is_numbers = || cell.split(',').all(|part| part.parse::<f64>().is_ok_and(f64::is_finite));
    if cell.trim_start().starts_with(['=', '+', '-', '@']) && cell != "-" && !is_numbers() {
        line.push('\'');
    }
    if cell.contains('"') {
        line.push_str(&cell.replace('"', "\"\""));
    } else {
        line.push_str(cell);
    }
    line.push('"');
}
