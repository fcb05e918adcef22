//! `specbake analyze`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use specbake::__internal::Printable;
use specbake::columns::ColumnInfo;
use specbake::instructions::InstructionTable;
use specbake_analyze::{Analyzer, Loop};

use crate::io;
use crate::machine::Machine;

const MAX_MEBIBYTES: u64 = 128;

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

#[derive(serde::Serialize)]
struct Json<'a> {
    loops: Vec<&'a Loop<'a>>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let tables = self.machine.load_all()?;
        let name = io::name(&self.file);
        let mut text = io::read_text(&self.file, MAX_MEBIBYTES)
            .with_context(|| format!("cannot read `{name}`"))?;
        // Only the start counts, as clang's comments on debug information hold zero bytes.
        anyhow::ensure!(
            !text.bytes().take(64).any(|byte| byte == 0),
            "`{name}` is not assembly text in UTF-8; for a binary, pipe it through `objdump -d`"
        );
        // Text copied from a web page has spaces that do not break.
        if text.contains('\u{a0}') {
            text = text.replace('\u{a0}', " ");
        }
        let function = self.function.as_deref();
        if let ([table], false) = (&tables[..], self.json || self.dot || self.measure) {
            let mut analyzer = Analyzer::new(table);
            let loops = analyzer.iter_loops(&text, function).with_context(|| name.to_string())?;
            for (at, found) in loops.enumerate() {
                write!(out, "{}{found}", if at == 0 { "" } else { "\n" })?;
            }
            return Ok(());
        }
        let analysed = tables.iter().map(|table| Analyzer::new(table).loops(&text, function));
        let mut by_machine =
            analysed.collect::<Result<Vec<_>, _>>().with_context(|| name.to_string())?;
        if self.measure {
            let [loops] = &mut by_machine[..] else {
                bail!("`--measure` takes one machine; give `--cpu native`")
            };
            measure(loops, &tables[0])?;
        }
        let mut loops = by_machine.iter().flatten();
        if self.json {
            io::json_line(out, &Json { loops: loops.collect() })?;
        } else if self.dot {
            loops.try_for_each(|found| write!(out, "{}", found.dot()))?;
        } else if self.measure {
            for (at, found) in loops.enumerate() {
                write!(out, "{}{found}", if at == 0 { "" } else { "\n" })?;
            }
        } else {
            write!(out, "{}", side_by_side(&tables, &by_machine))?;
        }
        Ok(())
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

/// The loop comes last, as the names of C++ functions can fill a line.
fn side_by_side(tables: &[InstructionTable], by_machine: &[Vec<Loop<'_>>]) -> String {
    let headers = tables.iter().map(InstructionTable::name).chain(["Cycles per iteration of"]);
    let columns: Vec<_> = headers.map(|header| ColumnInfo::new(header, header)).collect();
    let cell = |found: &Loop<'_>| {
        let (cheapest, dearest) = (found.cycles(), found.dearest_cycles());
        let range = if dearest > cheapest { format!(" to {dearest:.2}") } else { String::new() };
        format!(
            "{}{:.2}{range} {}",
            if found.is_lower_bound() { ">=" } else { "" },
            cheapest,
            found.cheapest().bottleneck()
        )
    };
    let row = |(at, first): (usize, &Loop<'_>)| {
        let cells = by_machine.iter().map(|loops| loops.get(at).map_or(String::new(), cell));
        cells.chain([first.title().to_string()]).collect()
    };
    io::aligned(&columns, &by_machine[0].iter().enumerate().map(row).collect::<Vec<_>>())
}
