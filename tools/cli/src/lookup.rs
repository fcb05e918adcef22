//! `specbake lookup`.

use std::io::{BufRead, BufReader, Read, Write};

use anyhow::{Context, ensure};
use serde::Serialize;
use specbake::__internal::{Printable, closest};
use specbake::instructions::__internal::Statement;
use specbake::instructions::{InstructionTable, LookupError, LookupErrorKind, Operand};

use crate::cost::{CostJson, describe};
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
        let (table, line) = (self.table, &*specbake_analyze::__internal::plain(line));
        let (answer, text) = (table.lookup(line), line.trim());
        let forms: Vec<_> = table.forms(text).collect();
        let found = answer.is_ok() || !forms.is_empty();
        let error = answer.err().filter(|_| !found);
        self.lines += 1;
        self.found += usize::from(found);
        if let Some(error) = error.filter(|error| error.kind() == LookupErrorKind::Syntax) {
            self.malformed += 1;
            io::tell(format_args!("line {}: {error}", self.lines));
        }

        if self.json {
            let forms = forms.iter().map(|form| FormJson {
                operands: form.to_string(),
                cost: CostJson::new(table, Some(form.cost())),
            });
            let (cost, error) =
                (CostJson::new(table, answer.ok()), error.map(|error| error.to_string()));
            return io::json_line(
                out,
                &LineJson { instruction: line, found, cost, forms: forms.collect(), error },
            );
        }
        let rows: Vec<_> = match answer {
            _ if !forms.is_empty() => forms
                .iter()
                .map(|form| (format!("{text} {form}"), describe(table, &form.cost())))
                .collect(),
            Ok(cost) => vec![(text.to_owned(), describe(table, &cost))],
            Err(error) if error.kind() == LookupErrorKind::NoInstruction => Vec::new(),
            Err(error) => vec![(text.to_owned(), explain(table, text, error))],
        };
        rows.iter().try_for_each(|(name, cost)| {
            writeln!(out, "{:40}  {cost}", Printable(name).to_string())
        })
    }
}

fn explain(table: &InstructionTable, line: &str, error: LookupError) -> String {
    let statement = Statement::<Operand>::parse(table.isa(), line).ok();
    let is_unknown =
        error.kind() == LookupErrorKind::UnknownMnemonic && !error.core_cannot_run_it();
    let unknown = statement.filter(|_| is_unknown);
    match unknown.and_then(|statement| closest(statement.mnemonic, table.mnemonics())) {
        Some(likely) => format!("not found: {error}; did you mean `{likely}`?"),
        None => format!("not found: {error}"),
    }
}

#[derive(Serialize)]
struct LineJson<'a> {
    instruction: &'a str,
    found: bool,
    #[serde(flatten)]
    cost: CostJson,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forms: Vec<FormJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct FormJson {
    operands: String,
    #[serde(flatten)]
    cost: CostJson,
}
