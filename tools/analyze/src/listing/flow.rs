//! The control-flow graph, and its innermost loops.

use std::ops::Range;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use specbake_isa::Flow;

use super::code::Listing;
use super::tables::MAX_CASES;
use super::{Body, paths};
use crate::Error;

/// Each level costs a pass over the loop. An interpreter with many ways in reaches a few hundred.
const MAX_NESTING: usize = 1000;

pub struct Graph {
    /// Ranges of instructions, in order.
    pub blocks: Vec<Range<usize>>,
    pub successors: Vec<Vec<usize>>,
    first_line: usize,
}

impl Graph {
    /// The graph of some instructions. A jump out of them leads nowhere.
    pub fn new(listing: &Listing<'_>, scope: Range<usize>) -> Self {
        let flow = |at: usize| match listing.opcode(at).flow {
            Flow::Call if listing.lines[at].is_fatal => Flow::Stop,
            Flow::Call => Flow::Next,
            flow => flow,
        };
        let destination = |at| listing.destination(at).filter(|to| scope.contains(to));
        let is_padding = |at: usize| listing.lines[at].is_padding();
        let cases = |at: usize| {
            let found = listing.cases.binary_search_by_key(&at, |cases| cases.0).ok()?;
            Some(listing.cases[found].1.iter().copied().filter(|to| scope.contains(to)))
        };
        let functions = &listing.functions
            [listing.functions.partition_point(|function| function.start < scope.start)..];
        let entries: Vec<_> = functions
            .iter()
            .map(|function| function.start)
            .take_while(|&at| at < scope.end)
            .collect();
        let mut starts = [&entries[..], &[scope.start, scope.end]].concat();
        for at in scope.clone().filter(|&at| flow(at) != Flow::Next) {
            starts.extend(
                [at + 1].into_iter().chain(destination(at)).chain(cases(at).into_iter().flatten()),
            );
            // The padding after a jump is never run, and must not look like a way into what follows.
            starts.extend(
                (at + 1..scope.end).find(|&next| flow(at) == Flow::Branch || !is_padding(next)),
            );
        }
        starts.sort_unstable();
        starts.dedup();
        let blocks: Vec<_> = starts.windows(2).map(|pair| pair[0]..pair[1]).collect();

        let block_of = |at| starts.partition_point(|&start| start < at);
        let is_entry = |at| entries.binary_search(&at).is_ok();
        let is_dead = |block: &Range<usize>| {
            block.start > scope.start
                && matches!(flow(block.start - 1), Flow::Jump | Flow::Stop)
                && block.clone().all(is_padding)
        };
        let targets: Vec<_> =
            blocks.iter().map(|block| destination(block.end - 1).map(block_of)).collect();
        let mut reached = vec![false; blocks.len()];
        targets.iter().flatten().for_each(|&to| reached[to] = true);
        let onward = |(number, block): (usize, &Range<usize>)| {
            let falls = matches!(flow(block.end - 1), Flow::Next | Flow::Branch)
                && block.end < scope.end
                && !is_entry(block.end)
                && (reached[number] || !is_dead(block));
            let mut next: Vec<_> =
                falls.then_some(number + 1).into_iter().chain(targets[number]).collect();
            next.extend(cases(block.end - 1).into_iter().flatten().map(block_of));
            next.dedup();
            next
        };
        let mut successors: Vec<_> = blocks.iter().enumerate().map(onward).collect();

        // Without its table, a computed jump is taken to reach the blocks that nothing else leads to,
        // up to the function's next such jump.
        successors.iter().flatten().for_each(|&to| reached[to] = true);
        let function =
            |block: usize| entries.partition_point(|&entry| entry <= blocks[block].start);
        let is_blind = |at: usize| listing.lines[at].is_computed_jump() && cases(at).is_none();
        let jumps: Vec<_> = (0..blocks.len()).filter(|&at| is_blind(blocks[at].end - 1)).collect();
        let is_orphan =
            |&at: &usize| !reached[at] && !is_entry(blocks[at].start) && !is_dead(&blocks[at]);
        for orphan in (1..blocks.len()).filter(is_orphan) {
            let (before, after) = jumps.split_at(jumps.partition_point(|&jump| jump < orphan));
            let mut nearest = before.last().into_iter().chain(after.first());
            if let Some(&jump) = nearest.find(|&&jump| function(jump) == function(orphan))
                && successors[jump].len() < MAX_CASES
            {
                successors[jump].push(orphan);
            }
        }
        Self { blocks, successors, first_line: listing.lines[scope.start].number }
    }

    /// The strongly connected parts of `members`, which are sorted, when edges into `header` are cut.
    /// A part comes before those that lead to it.
    fn components(&self, members: &[usize], header: Option<usize>) -> Vec<Vec<usize>> {
        if let [only] = members {
            return vec![vec![*only]];
        }
        let mut graph = DiGraph::<(), (), usize>::with_capacity(members.len(), 2 * members.len());
        members.iter().for_each(|_| _ = graph.add_node(()));
        for (from, &block) in members.iter().enumerate() {
            let inside = self.successors[block].iter().filter(|&&to| Some(to) != header);
            graph.extend_with_edges(
                inside.filter_map(|to| Some((from, members.binary_search(to).ok()?))),
            );
        }
        let named = |part: Vec<petgraph::graph::NodeIndex<usize>>| {
            let mut part: Vec<_> = part.into_iter().map(|node| members[node.index()]).collect();
            part.sort_unstable();
            part
        };
        kosaraju_scc(&graph).into_iter().map(named).collect()
    }

    fn is_loop(&self, part: &[usize], header: Option<usize>) -> bool {
        part.len() > 1 || Some(part[0]) != header && self.successors[part[0]].contains(&part[0])
    }

    /// A loop is a strongly connected part. It is innermost if cutting the edges back to its header
    /// leaves no other.
    pub fn innermost_loops(&self) -> Result<Vec<Body>, Error> {
        let all: Vec<_> = (0..self.blocks.len()).collect();
        let mut pending: Vec<_> = self
            .components(&all, None)
            .into_iter()
            .filter(|part| self.is_loop(part, None))
            .map(|part| (part, 1))
            .collect();
        let mut predecessors =
            vec![
                Vec::new();
                if pending.iter().any(|(part, _)| part.len() > 1) { all.len() } else { 0 }
            ];
        for (from, successors) in self.successors.iter().enumerate().take(predecessors.len()) {
            successors.iter().for_each(|&to| predecessors[to].push(from));
        }
        let mut bodies = Vec::new();
        while let Some((part, depth)) = pending.pop() {
            if depth > MAX_NESTING {
                let line = self.first_line;
                return Err(Error(format!(
                    "after line {line}, loops are nested deeper than the limit of {MAX_NESTING}"
                )));
            }
            let is_way_in = |block: &&usize| {
                predecessors
                    .get(**block)
                    .is_some_and(|all| all.iter().any(|from| part.binary_search(from).is_err()))
            };
            let header = *part.iter().find(is_way_in).unwrap_or(&part[0]);
            let (inner, order): (Vec<_>, Vec<_>) = self
                .components(&part, Some(header))
                .into_iter()
                .partition(|inner| self.is_loop(inner, Some(header)));
            if inner.is_empty() {
                bodies.push(paths::body(self, header, &order.concat()));
            }
            pending.extend(inner.into_iter().map(|inner| (inner, depth + 1)));
        }
        bodies.sort_by_key(|body| body.blocks[0].start);
        Ok(bodies)
    }

    /// Code without a loop, as if its end led back to its start.
    pub fn into_one_loop(mut self) -> Body {
        let (last, whole) =
            (self.blocks.len() - 1, self.blocks[0].start..self.blocks[self.blocks.len() - 1].end);
        self.successors[last] = vec![0];
        let parts = self.components(&(0..=last).collect::<Vec<_>>(), None);
        match parts.iter().find(|part| part[0] == 0 && part.contains(&last)) {
            Some(part) => paths::body(&self, 0, &self.components(part, Some(0)).concat()),
            None => {
                Body { paths: vec![vec![whole.clone()]], is_sampled: false, blocks: vec![whole] }
            }
        }
    }
}
