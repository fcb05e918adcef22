//! `specbake lookup`.

use std::io::{BufRead, BufReader, Read, Write};

use anyhow::{Context, ensure};
use specbake::instructions::{InstructionTable, LookupErrorKind};
use specbake_cpudb::Answer;

use crate::io;
use crate::machine::Machine;
use crate::output::Undeterred;

/// Far longer than any mangled name.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// How much more of a pipe, which may never end, is checked once nobody reads the answers.
const MAX_UNSEEN_BYTES: usize = 1 << 20;

/// Show what lines of assembly cost. A bare mnemonic lists its forms.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    machine: Machine,
    /// Print one JSON object for each line.
    #[arg(long)]
    json: bool,
    /// Lines of assembly; without any, or with `-`, they are read from stdin.
    #[arg(default_value = "-")]
    lines: Vec<String>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let table = &self.machine.load()?.context("give `--cpu` or `--table`")?;
        let mut printer = Printer { table, json: self.json, lines: 0, found: 0, malformed: 0 };
        let out = &mut Undeterred::new(out);
        for line in &self.lines {
            if line == "-" { printer.read_stdin(out)? } else { printer.print(line, out)? }
        }
        ensure!(
            printer.malformed == 0,
            "{} of {} lines were not understood",
            printer.malformed,
            printer.lines
        );
        ensure!(printer.found > 0, "nothing was found");
        Ok(())
    }
}

struct Printer<'a> {
    table: &'a InstructionTable,
    json: bool,
    lines: usize,
    found: usize,
    malformed: usize,
}

impl Printer<'_> {
    fn read_stdin(&mut self, out: &mut Undeterred<impl Write>) -> anyhow::Result<()> {
        let stdin = same_file::Handle::stdin()?;
        let has_end = stdin.as_file().metadata().is_ok_and(|it| it.is_file());
        let mut input = BufReader::new(specbake_io::decoded(std::io::stdin().lock()));
        let (mut line, mut unseen) = (Vec::new(), 0);
        while input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
            unseen += if out.is_closed { line.len() } else { 0 };
            if unseen > MAX_UNSEEN_BYTES && !has_end {
                break;
            }
            ensure!(
                line.len() < MAX_LINE_BYTES as usize,
                "line {} is longer than the limit of 1 MiB",
                self.lines + 1
            );
            let text = String::from_utf8_lossy(&line);
            for line in text.trim_end_matches(['\n', '\r']).split('\r') {
                self.print(line, out)?;
            }
            line.clear();
            // Whoever feeds one line at a time is waiting for the answer.
            if input.buffer().is_empty() {
                out.flush()?;
            }
        }
        Ok(())
    }

    fn print(&mut self, line: &str, out: &mut impl Write) -> std::io::Result<()> {
        let line = specbake_analyze::__internal::plain(line);
        let answer = Answer::new(self.table, &line);
        self.lines += 1;
        self.found += usize::from(answer.error().is_none());
        if let Some(error) = answer.error().filter(|error| error.kind() == LookupErrorKind::Syntax)
        {
            self.malformed += 1;
            io::tell(format_args!("line {}: {error}", self.lines));
        }
        if self.json { io::json_line(out, &answer) } else { write!(out, "{answer}") }
    }
}
