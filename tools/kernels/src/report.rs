//! A registry's coverage as tables.

use std::io::{self, Write};

use specbake::columns::{ColumnInfo, Format, Report, text_width};
use specbake_gen::__internal::kernels::Coverage;

/// The form of a report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Style {
    /// Aligned tables, within this width if there is one.
    Text(Option<usize>),
    /// One table, whose first column says which part of the report a row is of.
    Csv,
    /// A heading and a table for each part.
    Markdown,
}

type Rows = Vec<Vec<String>>;

fn columns(first: &[&'static str], rest: &[&str]) -> Vec<ColumnInfo> {
    // A table has at most 64 dtypes.
    let headers =
        first.iter().copied().chain(rest.iter().map(|&header| &*header.to_owned().leak()));
    headers.map(|header| ColumnInfo::new(header, header)).collect()
}

fn matrix(coverage: &Coverage<'_>) -> Rows {
    let row = |&(operator, backend, dtypes): &(&str, &str, u64)| {
        let marks =
            (0..coverage.dtypes.len()).map(|at| if dtypes >> at & 1 == 1 { "x" } else { "" });
        [operator, backend].into_iter().chain(marks).map(str::to_owned).collect()
    };
    coverage.matrix.iter().map(row).collect()
}

pub(crate) fn write(coverage: &Coverage<'_>, style: Style, mut out: impl Write) -> io::Result<()> {
    let (mark, format, room) = match style {
        Style::Csv => return write_csv(coverage, out),
        Style::Markdown => ("## ", Some(Format::Markdown), None),
        Style::Text(room) => ("", None, room),
    };
    let mut section = |title: &str, key: &str, columns: Vec<ColumnInfo>, rows: Rows| {
        writeln!(out, "{mark}{title}: {}\n", rows.len())?;
        if rows.is_empty() {
            return Ok(());
        }
        writeln!(out, "{key}{}", Report::of_texts(columns).format(format).within(room).text(&rows))
    };
    for (title, findings) in &coverage.findings {
        let rows =
            findings.iter().map(|finding| vec![finding.name.to_owned(), finding.detail.clone()]);
        section(title, "", columns(&["Name", "Detail"], &[]), rows.collect())?;
    }
    let (mut columns, rows) =
        (columns(&["Operator", "Backend"], &coverage.dtypes), matrix(coverage));
    let is_too_wide = |room| {
        Report::of_texts(columns.clone()).text(&rows).lines().any(|line| text_width(line) >= room)
    };
    let key = if room.is_some_and(is_too_wide) { letter(&mut columns[2..]) } else { String::new() };
    section("Matrix", &key, columns, rows)
}

/// Gives each column a letter for its header, and returns the key to them.
fn letter(columns: &mut [ColumnInfo]) -> String {
    const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-";
    let lines = columns.iter_mut().enumerate().map(|(at, info)| {
        *info = ColumnInfo::new(info.name, &LETTERS[at..=at]);
        format!("{} {}\n", info.header, info.name)
    });
    lines.collect()
}

fn write_csv(coverage: &Coverage<'_>, out: impl Write) -> io::Result<()> {
    let mut rows = Rows::new();
    for (title, findings) in &coverage.findings {
        rows.extend(
            findings.iter().map(|it| [title, &*it.detail, it.name].map(str::to_owned).into()),
        );
    }
    rows.extend(
        matrix(coverage)
            .into_iter()
            .map(|row| [vec!["Matrix".to_owned(), String::new()], row].concat()),
    );
    let columns = columns(&["Section", "Detail", "Name", "Backend"], &coverage.dtypes);
    Report::of_texts(columns).format(Format::Csv).write(out, &rows)
}
