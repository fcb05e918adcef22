//! `specbake analyze`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use specbake::__internal::Printable;
use specbake::columns::{ColumnInfo, Report, terminal_width};
use specbake::instructions::InstructionTable;
use specbake_analyze::{Analyzer, Loop};

use crate::io;
use crate::machine::Machine;

const MAX_MEBIBYTES: u64 = 128;
const MAX_MEASURED: usize = 10_000;

/// Predict the cycles per iteration of each innermost loop.
///
/// Give several machines to see them side by side.
#[derive(clap::Args)]
pub struct Args {
    /// Compiler output, `objdump -d` text or a bare loop body; `-` is stdin.
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    machine: Machine,
    /// Only the loops of this function, or of those whose name contains it.
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Also run each loop that can be run safely, and show what it takes on this machine.
    #[arg(long, conflicts_with = "dot")]
    measure: bool,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
    /// Print each loop's dependencies as a Graphviz graph.
    #[arg(long, conflicts_with = "json")]
    dot: bool,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let tables = self.machine.load_all()?;
        ensure!(
            !self.measure || tables.len() == 1,
            "`--measure` takes one machine; give `--cpu native`"
        );
        let advice = "for a binary, pipe it through `objdump -d`";
        let text = io::read_lossy(&self.file, MAX_MEBIBYTES, advice)?;
        if tables.len() > 1 && !self.json && !self.dot {
            return Ok(write!(out, "{}", self.side_by_side(&tables, &text)?)?);
        }
        // Nothing is printed unless every machine takes the text.
        for table in &tables[1..] {
            self.each_loop(table, &text, |_| Ok(()))?;
        }
        let (start, between, end) = match self {
            Self { json: true, .. } => ("{\"loops\":[", ",", "]}\n"),
            Self { dot: true, .. } => ("", "", ""),
            _ => ("", "\n", ""),
        };
        let mut before = start;
        for table in &tables {
            self.each_loop(table, &text, |loops| {
                for found in loops {
                    out.write_all(std::mem::replace(&mut before, between).as_bytes())?;
                    self.print(&found, out)?;
                }
                Ok(())
            })?;
        }
        Ok(out.write_all(end.as_bytes())?)
    }

    /// Hands over the loops one at a time, as their reports take far more memory than the text.
    fn each_loop<'a, T>(
        &self,
        table: &InstructionTable,
        text: &'a str,
        take: impl FnOnce(&mut dyn Iterator<Item = Loop<'a>>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let mut analyzer = Analyzer::new(table);
        let loops = analyzer.iter_loops(text, self.function.as_deref());
        let mut loops = loops.with_context(|| io::name(&self.file).into_owned())?;
        if !self.measure {
            return take(&mut loops);
        }
        let mut loops: Vec<_> = loops.take(MAX_MEASURED + 1).collect();
        ensure!(
            loops.len() <= MAX_MEASURED,
            "`--measure` has a limit of {MAX_MEASURED} loops; name a function"
        );
        measure(&mut loops, table)?;
        take(&mut loops.into_iter())
    }

    fn print(&self, found: &Loop<'_>, out: &mut impl Write) -> std::io::Result<()> {
        match self {
            Self { json: true, .. } => Ok(serde_json::to_writer(out, found)?),
            Self { dot: true, .. } => write!(out, "{}", found.dot()),
            _ => write!(out, "{found}"),
        }
    }

    /// The loop comes last, as the names of C++ functions can fill a line.
    fn side_by_side(&self, tables: &[InstructionTable], text: &str) -> anyhow::Result<String> {
        let headers = tables.iter().map(InstructionTable::name).chain(["Cycles per iteration of"]);
        let columns: Vec<_> = headers.map(|header| ColumnInfo::new(header, header)).collect();
        let mut rows: Vec<Vec<String>> = Vec::new();
        for (column, table) in tables.iter().enumerate() {
            self.each_loop(table, text, |loops| {
                for (at, found) in loops.enumerate() {
                    if at == rows.len() {
                        rows.push(vec![String::new(); tables.len()]);
                        rows[at].push(found.title().to_string());
                    }
                    rows[at][column] = cell(&found);
                }
                Ok(())
            })?;
        }
        Ok(Report::of_texts(columns).within(terminal_width()).text(&rows))
    }
}

fn measure(loops: &mut [Loop<'_>], table: &InstructionTable) -> anyhow::Result<()> {
    let host = specbake::cpus::native().map(InstructionTable::name);
    if host.is_some_and(|host| host != table.name()) {
        io::tell(Printable(format_args!(
            "note: the loops run on this machine, which is no `{}`",
            table.name()
        )));
    }
    let timings = io::with_percentage(|progress| specbake_cpudb::measure_loops(loops, progress))?;
    for (found, timing) in loops.iter_mut().zip(timings) {
        found.set_measured(timing.map(|timing| timing.cycles as f32));
    }
    Ok(())
}

fn cell(found: &Loop<'_>) -> String {
    let (cheapest, dearest) = (found.cycles(), found.dearest_cycles());
    let least = if found.is_lower_bound() { ">=" } else { "" };
    let range = if dearest > cheapest { format!(" to {dearest:.2}") } else { String::new() };
    format!("{least}{cheapest:.2}{range} {}", found.cheapest().bottleneck())
}
