//! What the commands share for reading input and for talking to the user.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use specbake::columns::{ColumnInfo, Format, Writer, text_width};
use specbake_gen::{Baked, Builder};

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic on a closed pipe.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{message}");
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What messages call the file at `path`.
pub fn name(path: &Path) -> Cow<'_, str> {
    if is_stdin(path) { "stdin".into() } else { path.to_string_lossy() }
}

/// The file at `path`, or stdin.
pub fn open(path: &Path) -> io::Result<Box<dyn Read + Send>> {
    Ok(if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) })
}

/// All of a file of up to `mebibytes`.
pub fn read_text(path: &Path, mebibytes: u64) -> anyhow::Result<String> {
    let text = open(path).and_then(|file| specbake_io::read_text(file, mebibytes));
    text.with_context(|| format!("cannot read `{}`", name(path)))
}

/// The same, where comments and titles may be in any encoding. `advice` is for a file that is no
/// text at all.
pub fn read_lossy(path: &Path, mebibytes: u64, advice: &str) -> anyhow::Result<String> {
    let text = open(path).and_then(|file| specbake_io::read_lossy(file, mebibytes));
    let text = text.with_context(|| format!("cannot read `{}`", name(path)))?;
    // Only the start counts, as clang's comments on debug information hold zero bytes.
    if let Some(at) = text.bytes().take(64).position(|byte| byte == 0) {
        let line = 1 + text[..at].matches('\n').count();
        anyhow::bail!("`{}` is not text, from line {line} on; {advice}", name(path));
    }
    Ok(text)
}

/// The spec at `path`, or on stdin.
pub fn spec(path: &Path) -> Result<Builder, specbake_gen::Error> {
    if is_stdin(path) {
        Builder::from_reader("stdin", io::stdin().lock())
    } else {
        Ok(Builder::new(path))
    }
}

pub fn show_warnings(baked: &Baked) {
    let text: String = baked.warnings().iter().map(|warning| format!("{warning}\n\n")).collect();
    if !text.is_empty() {
        tell(text.trim_end());
    }
}

/// One line of JSON.
pub fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}

/// A figure with at most two decimals, or `?`.
pub fn figure(value: impl Into<Option<f32>>) -> String {
    value
        .into()
        .map_or("?".to_owned(), |value| ((f64::from(value) * 100.0).round() / 100.0).to_string())
}

/// Serialises pairs as an object, in their order.
pub fn as_map<S: serde::Serializer>(
    pairs: &[(&str, impl serde::Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

/// Runs `work` under a bar, which it tells the work done and the work in all.
pub fn with_percentage<T>(work: impl FnOnce(&mut dyn FnMut(usize, usize)) -> T) -> T {
    let bar = progress(1, "{percent}%");
    bar.tick();
    let outcome = work(&mut |done, all| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
    });
    bar.finish_and_clear();
    outcome
}

/// A bar on stderr, which shows only on a terminal. `counts` is an indicatif template.
pub fn progress(len: u64, counts: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{wide_bar}} {counts}, {{eta}} left"));
    ProgressBar::new(len).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// The width of the terminal, if stdout is one.
pub fn terminal_width() -> Option<usize> {
    terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| width.0.into())
}

/// The width that each column needs for its header and cells.
pub fn widths(columns: &[ColumnInfo], rows: &[Vec<String>]) -> Vec<usize> {
    const WIDEST: usize = 1000;
    let widest = |(at, info): (usize, &ColumnInfo)| {
        rows.iter().map(|row| text_width(&row[at])).fold(info.header.len(), usize::max)
    };
    columns.iter().enumerate().map(|column| widest(column).min(WIDEST)).collect()
}

/// A table with each column as wide as its cells. On a terminal, the widest text is cut to fit.
pub fn aligned(columns: &[ColumnInfo], rows: &[Vec<String>]) -> String {
    let mut widths = widths(columns, rows);
    let total = |widths: &[usize]| widths.iter().sum::<usize>() + widths.len();
    let room = terminal_width().unwrap_or(usize::MAX);
    while total(&widths) > room
        && let Some(at) = (0..widths.len())
            .filter(|&at| !columns[at].right && widths[at] > 4)
            .max_by_key(|&at| widths[at])
    {
        widths[at] -= 1;
    }
    let sized = columns.iter().zip(&widths).map(|(info, &width)| info.with_width(width));
    let mut text = Vec::new();
    if let Ok(mut writer) = Writer::new(&mut text, sized, Format::Fixed(total(&widths))) {
        // Writing to memory cannot fail.
        let _ = writer.header();
        for row in rows {
            let _ = writer.row(row);
        }
    }
    String::from_utf8_lossy(&text).lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
