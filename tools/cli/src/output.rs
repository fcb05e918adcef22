//! Where a command's result goes: stdout, or the file of `-o`.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use same_file::Handle;

use crate::io;

#[derive(clap::Args)]
pub struct Output {
    /// Write to this file instead of stdout.
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Output {
    /// For a flag other than `-o`.
    pub fn to(path: &Path) -> Self {
        Self { output: Some(path.to_owned()) }
    }

    pub fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !io::is_stdin(path))
    }

    /// Fails if it is one of `inputs` by any name. `-` is whatever stdin was opened on.
    pub fn spare(&self, inputs: impl IntoIterator<Item: AsRef<Path>>) -> anyhow::Result<()> {
        // Only a regular file has content to lose, and opening a pipe would wait for its other end.
        let handle = |path: &Path| match path {
            _ if io::is_stdin(path) => Handle::stdin().ok(),
            _ => path.is_file().then(|| Handle::from_path(path).ok()).flatten(),
        };
        let Some((file, own)) = self.file().and_then(|file| Some((file, handle(file)?))) else {
            return Ok(());
        };
        let is_read = inputs.into_iter().any(|it| handle(it.as_ref()).is_some_and(|it| it == own));
        ensure!(!is_read, "`{}` is an input; name another file to write", file.display());
        Ok(())
    }

    /// Replaces the file whole, or without one, prints.
    pub fn deliver(&self, text: &str, out: &mut impl Write) -> anyhow::Result<()> {
        match self.file() {
            Some(path) => specbake_io::write_whole(path, text).with_context(|| cannot_write(path)),
            None => Ok(out.write_all(text.as_bytes())?),
        }
    }

    /// The same, for more text than memory may hold.
    pub fn stream(
        &self,
        out: &mut impl Write,
        write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
    ) -> anyhow::Result<()> {
        match self.file() {
            Some(path) => specbake_io::replace(path, write).with_context(|| cannot_write(path)),
            None => Ok(write(out)?),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write `{}`", path.display())
}

/// Stdout for a command whose verdict depends on all its input. Once the reader has gone, what is
/// written is dropped, so that the command can go on.
pub struct Undeterred<W> {
    out: W,
    pub is_closed: bool,
}

impl<W: Write> Undeterred<W> {
    pub fn new(out: W) -> Self {
        Self { out, is_closed: false }
    }

    fn attempt(&mut self, act: impl FnOnce(&mut W) -> std::io::Result<()>) -> std::io::Result<()> {
        if !self.is_closed {
            match act(&mut self.out) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => self.is_closed = true,
                outcome => return outcome,
            }
        }
        Ok(())
    }
}

impl<W: Write> Write for Undeterred<W> {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.attempt(|out| out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        self.attempt(W::flush)
    }
}
