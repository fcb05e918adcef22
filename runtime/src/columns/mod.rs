//! The columns of a report: chosen by name, and written as plain, CSV or fixed-width text.

#[cfg(feature = "std")]
mod writer;

#[cfg(feature = "alloc")]
use alloc::{string::String, vec::Vec};
use core::fmt;

#[cfg(feature = "std")]
pub use self::writer::{Format, TooNarrow, Writer, text_width};

/// An enum with one variant per column of a report. Derive it, or generate it from a `columns` spec.
pub trait Columns: Sized + 'static {
    /// Every column, in order of declaration.
    const ALL: &'static [Self];
    /// The columns shown when none are asked for.
    const DEFAULT: &'static [Self];
    /// The description of each column, in order of declaration.
    const INFO: &'static [ColumnInfo];

    /// The column's position in [`ALL`](Self::ALL).
    fn index(&self) -> usize;

    /// The column at a position.
    fn from_index(index: usize) -> Option<Self>;

    /// All that is declared of the column.
    fn info(&self) -> ColumnInfo {
        Self::INFO[self.index()]
    }

    /// The name that selects the column.
    fn name(&self) -> &'static str {
        self.info().name
    }

    /// What stands above the column.
    fn header(&self) -> &'static str {
        self.info().header
    }

    /// The column with this name, ignoring ASCII case and surrounding space.
    fn from_name(name: &str) -> Option<Self> {
        Self::from_index(
            Self::INFO.iter().position(|info| info.name.eq_ignore_ascii_case(name.trim()))?,
        )
    }

    /// The columns of a comma-separated list, with its order and repeats.
    ///
    /// # Errors
    ///
    /// If the list is empty, or with every name in it that is unknown.
    #[cfg(feature = "alloc")]
    fn select(list: &str) -> Result<Vec<Self>, SelectError> {
        let (mut picked, mut unknown) = (Vec::new(), Vec::new());
        for name in list.split(',').map(str::trim).filter(|name| !name.is_empty()) {
            match Self::from_name(name) {
                Some(column) => picked.push(column),
                None => unknown.push(name.into()),
            }
        }
        if unknown.is_empty() && !picked.is_empty() {
            Ok(picked)
        } else {
            Err(SelectError { unknown, known: Self::INFO })
        }
    }

    /// A list of the columns with their help, for `--help`.
    fn help() -> impl fmt::Display {
        Help::<Self>(core::marker::PhantomData)
    }

    /// A clap parser for one column. With `value_delimiter = ','` it fills a `Vec<Self>`, and clap
    /// lists, suggests and completes the names.
    #[cfg(feature = "clap")]
    fn value_parser() -> impl clap::builder::TypedValueParser<Value = Self>
    where
        Self: Clone + Send + Sync,
    {
        self::parser::Parser(core::marker::PhantomData)
    }
}

#[cfg(feature = "clap")]
mod parser;

/// How a column is named and laid out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnInfo {
    /// The name that selects it.
    pub name: &'static str,
    /// What stands above it.
    pub header: &'static str,
    /// Its doc comment.
    pub help: &'static str,
    /// Its width in fixed-width output. Columns without one share what is left.
    pub width: Option<usize>,
    /// Whether its cells are aligned right, as numbers are. Those are never cut short.
    pub right: bool,
}

impl ColumnInfo {
    /// A column aligned left, without a width or help.
    pub const fn new(name: &'static str, header: &'static str) -> Self {
        Self { name, header, help: "", width: None, right: false }
    }

    /// The same with `help`.
    #[must_use]
    pub const fn with_help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    /// The same with a fixed width.
    #[must_use]
    pub const fn with_width(self, width: usize) -> Self {
        Self { width: Some(width), ..self }
    }

    /// The same, aligned right.
    #[must_use]
    pub const fn aligned_right(self) -> Self {
        Self { right: true, ..self }
    }
}

struct Help<C>(core::marker::PhantomData<C>);

impl<C: Columns> fmt::Display for Help<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = C::INFO.iter().map(|info| info.name.len()).max().unwrap_or(0);
        C::INFO.iter().enumerate().try_for_each(|(index, ColumnInfo { name, help, .. })| {
            let is_default = C::DEFAULT.iter().any(|column| column.index() == index);
            writeln!(f, "{name:width$}  {help}{}", if is_default { " [default]" } else { "" })
        })
    }
}

/// Why [`Columns::select`] failed.
#[cfg(feature = "alloc")]
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SelectError {
    unknown: Vec<String>,
    known: &'static [ColumnInfo],
}

#[cfg(feature = "alloc")]
impl fmt::Display for SelectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use crate::text::{Listed, Printable, closest};
        let known = self.known.iter().map(|info| info.name);
        for name in &self.unknown {
            write!(f, "unknown column `{}`", Printable(name))?;
            if let Some(likely) = closest(name, known.clone()) {
                write!(f, " (did you mean `{likely}`?)")?;
            }
            f.write_str("; ")?;
        }
        let nothing = if self.unknown.is_empty() { "no column is named; " } else { "" };
        write!(f, "{nothing}the columns are {}", Listed(known))
    }
}

#[cfg(feature = "alloc")]
impl core::error::Error for SelectError {}
