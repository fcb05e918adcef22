//! The innermost loops of a control-flow graph, in time linear in its size.
//!
//! A depth-first search makes a header of each block that an edge leads back to. Its loop is the
//! blocks below it from which it can be reached. Headers are taken from the deepest up, and each
//! claims the blocks of its loop. One that meets a claimed block has a loop inside it, and stops
//! there, so that no block is walked twice.

use super::{Body, Graph, paths};

const UNSEEN: usize = usize::MAX;

/// When the search entered each block and when it left it, by one clock.
struct Search {
    entered: Vec<usize>,
    left: Vec<usize>,
    /// In the order of entry.
    blocks: Vec<usize>,
}

impl Search {
    fn new(graph: &Graph) -> Self {
        let count = graph.blocks.len();
        let (mut entered, mut left) = (vec![UNSEEN; count], vec![0; count]);
        let (mut blocks, mut open, mut clock) = (Vec::with_capacity(count), Vec::new(), 0);
        for root in 0..count {
            let mut next = Some(root);
            while next.is_some() || !open.is_empty() {
                clock += 1;
                if let Some(block) = next.filter(|&block| entered[block] == UNSEEN) {
                    entered[block] = clock;
                    blocks.push(block);
                    open.push((block, graph.successors[block].iter()));
                }
                next = open.last_mut().and_then(|(_, onward)| onward.next().copied());
                if let Some((block, _)) = open.pop_if(|_| next.is_none()) {
                    left[block] = clock;
                }
            }
        }
        Self { entered, left, blocks }
    }

    /// Whether the search came to `block` by way of `above`, or they are the same.
    fn is_below(&self, block: usize, above: usize) -> bool {
        (self.entered[above]..=self.left[above]).contains(&self.entered[block])
    }
}

impl Graph {
    /// In the order of their headers.
    pub fn innermost_loops(&self) -> Vec<Body> {
        let search = Search::new(self);
        let mut edges: Vec<_> = (self.successors.iter().enumerate())
            .flat_map(|(from, successors)| successors.iter().map(move |&to| (to, from)))
            .collect();
        edges.sort_unstable();
        let predecessors = |block: usize| {
            let start = edges.partition_point(|edge| edge.0 < block);
            edges[start..].iter().take_while(move |edge| edge.0 == block).map(|edge| edge.1)
        };
        let (mut owners, mut bodies) = (vec![None; self.blocks.len()], Vec::new());
        for &header in search.blocks.iter().rev() {
            let is_inside = |&block: &usize| search.is_below(block, header);
            let mut pending: Vec<_> = predecessors(header).filter(is_inside).collect();
            if pending.is_empty() {
                continue;
            }
            owners[header] = Some(header);
            let (mut members, mut is_innermost) = (vec![header], true);
            while let Some(block) = pending.pop().filter(|_| is_innermost) {
                if let Some(owner) = owners[block] {
                    is_innermost = owner == header;
                } else {
                    owners[block] = Some(header);
                    members.push(block);
                    pending.extend(predecessors(block).filter(is_inside));
                }
            }
            if is_innermost {
                members.sort_unstable_by_key(|&block| search.left[block]);
                bodies.push(paths::body(self, header, &members));
            }
        }
        bodies.sort_by_key(|body| body.blocks[0].start);
        bodies
    }

    /// Code without a loop, as if its end led back to its start.
    pub fn into_one_loop(mut self) -> Body {
        let last = self.blocks.len() - 1;
        let whole = self.blocks[0].start..self.blocks[last].end;
        self.successors[last] = vec![0];
        self.innermost_loops().pop().unwrap_or_else(|| Body {
            paths: vec![vec![whole.clone()]],
            is_sampled: false,
            blocks: vec![whole],
        })
    }
}
