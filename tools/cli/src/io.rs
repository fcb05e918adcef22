//! What the commands share for reading input and for talking to the user.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use specbake_gen::{Baked, Builder};

/// Writes a line to stderr. Unlike `eprintln!`, it does not panic on a closed pipe.
pub fn tell(message: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{message}");
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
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

/// Replaces the file whole, or without one, prints.
pub fn deliver(text: &str, file: Option<&Path>, out: &mut impl Write) -> anyhow::Result<()> {
    match file.filter(|path| !is_stdin(path)) {
        Some(path) => specbake_gen::__internal::write_whole(path, text)
            .with_context(|| format!("cannot write `{}`", path.display())),
        None => Ok(out.write_all(text.as_bytes())?),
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
    pairs: &[(&str, f32)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}
