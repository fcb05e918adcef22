//! The control-flow graph.

use std::ops::Range;

use specbake_isa::Flow;

use super::code::Listing;
use super::tables::MAX_CASES;

pub struct Graph {
    /// Ranges of instructions, in order.
    pub blocks: Vec<Range<usize>>,
    pub successors: Vec<Vec<usize>>,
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
        Self { blocks, successors }
    }
}
