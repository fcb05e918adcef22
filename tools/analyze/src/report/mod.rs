//! What was found about one loop.

mod dot;
mod json;
mod notes;
pub(crate) mod script;
mod text;
mod walker;

use std::borrow::Cow;
use std::fmt;
use std::ops::{Range, RangeInclusive};

use specbake::instructions::InstructionTable;
use specbake_isa::{Flow, Trait};

pub use self::notes::{Note, NoteKind};
use self::walker::Walker;
use crate::listing::{Body, Listing, Source};
use crate::model::{Edge, Operands};
use crate::{Analyzer, Bounds};

const CANNOT_RUN: &str = "this core cannot run it";

/// One innermost loop. It displays as a report, and serialises as `specbake analyze --json` shows it.
///
/// A loop that branches has several ways round, and exclusive arms are never added together.
/// [`cycles`](Self::cycles) is that of the cheapest way.
#[derive(Clone)]
pub struct Loop<'a> {
    table: InstructionTable,
    function: Option<String>,
    label: Option<Cow<'a, str>>,
    lines: RangeInclusive<usize>,
    stride: Option<i64>,
    path_count: usize,
    is_sampled: bool,
    cheapest: Path<'a>,
    /// Absent if there is one way round.
    dearest: Option<Path<'a>>,
    caveats: Vec<Caveat<'a>>,
    measured: Option<Result<f32, String>>,
}

#[derive(Clone)]
struct Path<'a> {
    bounds: Bounds,
    cycles: f32,
    rows: Vec<Row<'a>>,
    /// An instruction, a port, and its cycles there, in order of instruction.
    pressure: Vec<(u32, u8, f32)>,
    edges: Vec<Edge>,
    chain: Vec<Edge>,
    notes: Vec<Note>,
}

#[derive(Clone)]
struct Row<'a> {
    line: usize,
    text: Cow<'a, str>,
    latency: Option<f32>,
    is_critical: bool,
    is_taken: bool,
    operands: Operands,
}

/// Something in the loop whose cost is not counted.
#[derive(Clone, serde::Serialize)]
struct Caveat<'a> {
    line: usize,
    instruction: Cow<'a, str>,
    reason: &'static str,
}

impl<'a> Loop<'a> {
    pub(crate) fn new(
        analyzer: &mut Analyzer<'_>,
        source: &Source<'a>,
        listing: &Listing<'_>,
        body: &Body,
        name: Option<Cow<'a, str>>,
    ) -> Self {
        let instructions = Vec::with_capacity(body.blocks.iter().map(Range::len).sum());
        let mut starts: Vec<_> = body.blocks.iter().map(|block| block.start).collect();
        starts.sort_unstable();
        let mut walker = Walker { analyzer, source, listing, instructions, starts };
        let (cheapest, dearest) = walker.extremes(&body.paths);
        let dearest = dearest.map(|path| walker.describe(path));
        let cheapest = walker.describe(cheapest);
        let stride = walker.analyzer.addresses.stride(&walker.instructions);

        let mut caveats: Vec<_> = body
            .blocks
            .iter()
            .cloned()
            .flatten()
            .filter_map(|at| caveat(source, listing, at))
            .collect();
        caveats.sort_by_key(|caveat| caveat.line);
        caveats.dedup_by(|a, b| a.line == b.line && a.instruction == b.instruction);
        let header = body.blocks[0].start;
        let first = body.blocks.iter().map(|block| block.start).fold(header, usize::min);
        // A repeat goes back to its first line, so the last instruction need not have the last.
        let numbers = body.blocks.iter().cloned().flatten().map(|at| listing.lines[at].number);
        let label = listing.lines[header].label.or(listing.lines[first].label);
        Self {
            table: *analyzer.table,
            function: listing.function_at(header).map(|function| function.name().to_owned()),
            label: name.or(label.map(|label| source.lasting(label))),
            lines: numbers.clone().min().unwrap_or(0)..=numbers.max().unwrap_or(0),
            stride,
            path_count: body.paths.len(),
            is_sampled: body.is_sampled,
            cheapest,
            dearest,
            caveats,
            measured: None,
        }
    }

    /// The function that it is in, demangled.
    pub fn function(&self) -> Option<&str> {
        self.function.as_deref()
    }

    /// The name of its marked region, or the label or address that it starts at, unless an `.irp`
    /// made that.
    pub fn label(&self) -> Option<&'a str> {
        if let Some(Cow::Borrowed(label)) = self.label { Some(label) } else { None }
    }

    /// The lines of its first and last instructions, from 1.
    pub fn lines(&self) -> RangeInclusive<usize> {
        self.lines.clone()
    }

    /// The bytes that most of its accesses advance by in an iteration; without any that do, the
    /// step of its counter.
    pub fn stride(&self) -> Option<i64> {
        self.stride
    }

    /// The best prediction of the cycles per iteration, on the cheapest way round: see
    /// [`Analyzer::loop_cycles`].
    pub fn cycles(&self) -> f32 {
        self.cheapest.cycles
    }

    /// The same, on the dearest way round.
    pub fn dearest_cycles(&self) -> f32 {
        self.dearest.as_ref().unwrap_or(&self.cheapest).cycles
    }

    /// The bounds on the cheapest way round.
    pub fn cheapest(&self) -> Bounds {
        self.cheapest.bounds
    }

    /// The bounds on the dearest way round.
    pub fn dearest(&self) -> Bounds {
        self.dearest.as_ref().unwrap_or(&self.cheapest).bounds
    }

    /// Puts the cycles per iteration that running it gave, or why it was not run, in its report.
    pub fn set_measured(&mut self, measured: Result<f32, String>) {
        self.measured = Some(measured);
    }

    /// What costs the cheapest way round cycles, and what may make its figure wrong.
    pub fn notes(&self) -> &[Note] {
        &self.cheapest.notes
    }

    /// Whether the loop has a call, an indirect jump or an instruction of unknown cost, so that it
    /// may take longer than its figures say.
    pub fn is_lower_bound(&self) -> bool {
        !self.caveats.is_empty()
    }

    /// The dependencies on the cheapest way round, as a Graphviz graph.
    pub fn dot(&self) -> impl fmt::Display {
        specbake::__internal::shown(|f| dot::write(self, f))
    }

    /// Its function, label and lines, on one line.
    pub fn title(&self) -> impl fmt::Display {
        specbake::__internal::shown(|f| text::title(self, f))
    }
}

impl fmt::Debug for Loop<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Loop({}: {:?})", self.title(), self.cheapest.bounds)
    }
}

fn caveat<'a>(source: &Source<'a>, listing: &Listing<'_>, at: usize) -> Option<Caveat<'a>> {
    let (line, opcode) = (&listing.lines[at], listing.opcode(at));
    let reason = match opcode.cost {
        _ if opcode.flow == Flow::Call => "call",
        _ if line.is_computed_jump() => "indirect jump",
        None if opcode.cannot_run => CANNOT_RUN,
        None => "unknown instruction",
        // Some tables give no latency for what has no result.
        Some(cost)
            if cost.latency().is_none() && (opcode.has_result() || cost.throughput().is_none()) =>
        {
            "unknown cost"
        }
        // Registers there are named by depth, so dependencies through them are not followed.
        Some(_) if opcode.traits.has(Trait::X87) => "x87 dependencies",
        Some(_) => return None,
    };
    Some(Caveat { line: line.number, instruction: source.lasting(line.text), reason })
}

impl Path<'_> {
    /// Each row, with its cycles by port.
    fn pressure_by_row(&self) -> impl Iterator<Item = (&Row<'_>, [f32; 64])> {
        let mut entries = self.pressure.iter().peekable();
        self.rows.iter().enumerate().map(move |(at, row)| {
            let mut ports = [0.0; 64];
            while let Some(&(_, port, cycles)) = entries.next_if(|entry| entry.0 as usize == at) {
                ports[usize::from(port)] += cycles;
            }
            (row, ports)
        })
    }
}
