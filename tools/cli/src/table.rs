//! `specbake table`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::bail;
use specbake_gen::__internal::starting_spec;

use crate::io;

const MAX_MEBIBYTES: u64 = 32;

/// Look at a file of rows, and print a `table` spec to start from.
#[derive(clap::Args)]
pub struct Args {
    /// CSV, TSV, JSON or YAML; `-` is stdin.
    #[arg(default_value = "-")]
    file: PathBuf,
    /// What stands between fields, if it is guessed wrongly: one character, or `tab`.
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,
    /// Whether a line names the columns, if it is guessed wrongly.
    #[arg(long, value_name = "BOOL")]
    header: Option<bool>,
    /// In JSON or YAML, the key that the rows are under.
    #[arg(long, value_name = "KEY")]
    at: Vec<String>,
}

fn delimiter(text: &str) -> anyhow::Result<u8> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        &[byte] => Ok(byte),
        _ => bail!("give one character, or `tab`"),
    }
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let text = io::read_text(&self.file, MAX_MEBIBYTES)?;
        let spec =
            starting_spec(&io::name(&self.file), text, self.delimiter, self.header, self.at)?;
        Ok(out.write_all(spec.as_bytes())?)
    }
}
