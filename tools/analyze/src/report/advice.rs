//! What would help a loop, and by how much.

use super::{Loop, Path};
use crate::model::Cause;
use crate::{Analyzer, Bottleneck, Instruction};

/// A change must save this share of the cycles to be named.
const LEAST_GAIN: f32 = 0.08;

/// A change to a loop, with the cycles per iteration that analysing the changed loop gave.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Advice {
    kind: AdviceKind,
    lines: Vec<usize>,
    cycles: f32,
    text: String,
}

/// What an [`Advice`] is to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AdviceKind {
    /// Split a running sum, product or the like into several.
    Accumulators,
    /// Zero a register before an instruction that waits for it without need.
    FalseDependency,
    /// Load only what one store wrote.
    FailedForwarding,
    /// Keep a value in a register that goes through memory.
    Forwarding,
    /// No one change, but where the loop stands once its largest bound is gone.
    NextBound,
}

impl Advice {
    /// What it is to do.
    pub fn kind(&self) -> AdviceKind {
        self.kind
    }

    /// The lines that it is about, in order.
    pub fn lines(&self) -> &[usize] {
        &self.lines
    }

    /// What the work of one of today's iterations would then take.
    pub fn cycles(&self) -> f32 {
        self.cycles
    }

    /// The change, in words.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl Analyzer<'_> {
    /// Tries changes on the cheapest way round `found`, which this analyser's table must have
    /// given, and keeps those that help as its [`advice`](Loop::advice).
    pub fn advise(&mut self, found: &mut Loop<'_>) {
        let mut adviser = Adviser {
            path: &found.cheapest,
            body: found.cheapest.instructions(),
            found: Vec::new(),
        };
        adviser.change_chains(self);
        adviser.look_past_bound(self);
        found.advice = adviser.found;
    }
}

struct Adviser<'p> {
    path: &'p Path<'p>,
    body: Vec<Instruction<'p>>,
    found: Vec<Advice>,
}

impl Adviser<'_> {
    fn add(
        &mut self,
        kind: AdviceKind,
        cycles: f32,
        instructions: Vec<usize>,
        text: impl Into<String>,
    ) {
        if cycles <= self.path.cycles * (1.0 - LEAST_GAIN) {
            let mut lines: Vec<_> =
                instructions.into_iter().map(|at| self.path.rows[at].line).collect();
            lines.sort_unstable();
            lines.dedup();
            self.found.push(Advice { kind, lines, cycles, text: text.into() });
        }
    }

    fn change_chains(&mut self, analyzer: &mut Analyzer<'_>) {
        let ends = |edges: &[crate::model::Edge], cause| -> Vec<usize> {
            let edges = edges.iter().filter(|edge| edge.cause == cause);
            edges.flat_map(|edge| [edge.from as usize, edge.to as usize]).collect()
        };
        let failing = ends(&self.path.edges, Cause::FailedForwarding);
        if !failing.is_empty() {
            let cycles = analyzer.without_failed_forwarding(&self.body);
            self.add(
                AdviceKind::FailedForwarding,
                cycles,
                failing,
                "load no more than one store wrote",
            );
        }
        if self.path.bounds.bottleneck() != Bottleneck::Dependency {
            return;
        }
        let forwarding = ends(&self.path.chain, Cause::Forwarding);
        if !forwarding.is_empty() {
            let cycles = analyzer.without_forwarding(&self.body);
            self.add(AdviceKind::Forwarding, cycles, forwarding, "keep the value in a register");
        }
        if let Some((cycles, freed)) = analyzer.without_false_dependencies(&self.body) {
            let text = "zero the destination first, if the rest of it is not needed";
            self.add(AdviceKind::FalseDependency, cycles, freed, text);
        }
        if let Some((copies, cycles, accumulating)) = analyzer.with_more_accumulators(&self.body) {
            let is_float = accumulating.iter().any(|&at| self.body[at].opcode.is_float());
            let caveat = if is_float { ", which changes how floats are rounded" } else { "" };
            let text = format!("unroll {copies} times with separate accumulators{caveat}");
            self.add(AdviceKind::Accumulators, cycles, accumulating, text);
        }
        self.found.sort_by(|a, b| a.cycles.total_cmp(&b.cycles));
    }

    fn look_past_bound(&mut self, analyzer: &mut Analyzer<'_>) {
        let (bounds, (next, cycles)) = (self.path.bounds, analyzer.next_bound(&self.body));
        // Other things than the largest bound hold up a loop that is well above it.
        let sets_pace = bounds.cycles() >= self.path.cycles * (1.0 - LEAST_GAIN);
        let change = match bounds.bottleneck() {
            Bottleneck::Dependency => "without this chain",
            Bottleneck::Ports => "with less work for the busiest ports",
            Bottleneck::Issue => "with fewer instructions and branches",
        };
        let next = match (next, next == bounds.bottleneck()) {
            (Bottleneck::Dependency, true) => "another chain",
            (Bottleneck::Dependency, false) => "the dependency chain",
            (Bottleneck::Ports, true) => "other ports",
            (Bottleneck::Ports, false) => "ports",
            (Bottleneck::Issue, _) => "issue width",
        };
        if sets_pace && cycles > 0.0 {
            self.add(
                AdviceKind::NextBound,
                cycles,
                Vec::new(),
                format!("{change}, the next bound is {next}"),
            );
        }
    }
}
