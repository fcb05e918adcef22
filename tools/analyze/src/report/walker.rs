//! Analysing the ways round one loop.

use std::ops::Range;

use specbake_isa::Flow;

use super::notes::Notes;
use super::{Note, Path, Row};
use crate::listing::{Listing, Source};
use crate::model::Pace;
use crate::{Analyzer, Bounds, Instruction};

/// One way round, as ranges of instructions.
type Ranges = Vec<Range<usize>>;

pub(super) struct Walker<'w, 't, 'l, 'a> {
    pub analyzer: &'w mut Analyzer<'t>,
    pub source: &'l Source<'a>,
    pub listing: &'l Listing<'l>,
    pub instructions: Vec<Instruction<'l>>,
    /// The first instruction of each block of the loop, in order.
    pub starts: Vec<usize>,
}

impl<'a> Walker<'_, '_, '_, 'a> {
    fn bounds(&mut self, path: &[Range<usize>]) -> Bounds {
        self.instructions.clear();
        for (range, next) in path.iter().zip(path.iter().cycle().skip(1)) {
            self.instructions.extend(range.clone().map(|at| self.listing.instruction(at)));
            if let Some(last) =
                self.instructions.last_mut().filter(|it| it.opcode.flow == Flow::Branch)
            {
                last.is_taken = Some(range.end != next.start);
            }
        }
        self.analyzer.loop_bounds(&self.instructions)
    }

    /// The cheapest of `paths`, and if there are several, the dearest. Only those near either end
    /// by their bounds are simulated.
    pub fn extremes<'p>(&mut self, paths: &'p [Ranges]) -> (&'p Ranges, Option<&'p Ranges>) {
        const SIMULATED: usize = 4;
        if let [only] = paths {
            return (only, None);
        }
        let mut ranked: Vec<_> = paths.iter().collect();
        ranked.sort_by_cached_key(|path| self.rank(path, false));
        if ranked.len() > 2 * SIMULATED {
            ranked.drain(SIMULATED..ranked.len() - SIMULATED);
        }
        ranked.sort_by_cached_key(|path| self.rank(path, true));
        (ranked[0], ranked.last().copied())
    }

    /// By cycles, whose bits order as they do, and then by length.
    fn rank(&mut self, path: &[Range<usize>], is_simulated: bool) -> (u32, usize) {
        let bounds = self.bounds(path);
        let cycles = if is_simulated {
            self.analyzer.simulate(&self.instructions, bounds).cycles
        } else {
            bounds.cycles()
        };
        (cycles.to_bits(), self.instructions.len())
    }

    pub fn describe(&mut self, path: &[Range<usize>]) -> Path<'a> {
        let bounds = self.bounds(path);
        let mut rows = Vec::with_capacity(self.instructions.len());
        rows.extend(path.iter().cloned().flatten().zip(&self.instructions).map(|(at, one)| {
            let (line, cost) = (&self.listing.lines[at], self.listing.opcode(at).cost);
            Row {
                line: line.number,
                text: self.source.lasting(line.text),
                latency: cost.and_then(|cost| cost.latency()),
                is_critical: false,
                is_taken: one.is_taken == Some(true),
                operands: one.operands,
            }
        }));
        let chain: Vec<_> = self.analyzer.chain.critical_edges().collect();
        chain.iter().for_each(|edge| rows[edge.to as usize].is_critical = true);
        let pace = self.analyzer.simulate(&self.instructions, bounds);
        let mut pressure = Vec::with_capacity(8 * rows.len());
        self.analyzer.ports.schedule(&self.instructions, |at, port, cycles| {
            pressure.extend((cycles > 1e-4).then_some((at as u32, port as u8, cycles)));
        });
        let (edges, cycles) = (self.analyzer.chain.edges().collect(), pace.cycles);
        let described = Path { bounds, cycles, rows, pressure, edges, chain, notes: Vec::new() };
        Path { notes: self.notes(&described, pace, path), ..described }
    }

    fn notes(&self, path: &Path<'_>, pace: Pace, ranges: &[Range<usize>]) -> Vec<Note> {
        let (ports, body) = (&self.analyzer.ports, &self.instructions[..]);
        let mut notes = Notes::new(path, body);
        notes.add_dependencies();
        notes.add_throughput(pace, ports.closed != 0, |at| ports.is_fused(body, at));
        let places: Vec<_> = ranges.iter().cloned().flatten().collect();
        let is_inside = |at| self.starts.binary_search(&at).is_ok();
        notes.add_doubts(|at| {
            is_inside(places[at] + 1) && self.listing.destination(places[at]).is_some_and(is_inside)
        });
        notes.finish()
    }
}
