//! What the commands share for reading input and for talking to the user.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
use specbake::Row;
use specbake::columns::terminal_width;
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

/// All of `file`, whose comments and titles may be in any encoding. `advice` is for one that is no
/// text at all.
pub fn read_lossy_from(
    file: impl Read,
    path: &Path,
    mebibytes: u64,
    advice: &str,
) -> anyhow::Result<String> {
    let text = specbake_io::read_lossy(file, mebibytes);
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

/// A table with each column as wide as its cells. On a terminal, the widest text is cut to fit.
pub fn table<R: Row>(rows: &[R]) -> String {
    R::report().within(terminal_width()).text(rows)
}
