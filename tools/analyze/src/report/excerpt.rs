//! The instructions of one loop, as a listing or a binary hands them over.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use specbake_isa::Flow;

use super::{Home, Numbering, SourceLine};
use crate::flow::{Body, Code};
use crate::model::{Instruction, Opcode, Operands};

/// One instruction.
#[derive(Clone)]
pub(crate) struct Row<'a> {
    /// Its line, or in a binary, its address.
    pub line: usize,
    /// For people to read. Nothing is worked out from it.
    pub text: Cow<'a, str>,
    pub opcode: Arc<Opcode>,
    pub operands: Operands,
    pub address: Option<u64>,
    pub source: Option<SourceLine>,
    pub is_computed_jump: bool,
    /// Whether it branches, and both ways stay in the loop.
    pub is_inner_branch: bool,
    /// On one way round: whether it is on the slowest chain, and whether it jumps.
    pub is_critical: bool,
    pub is_taken: bool,
}

impl<'a> Row<'a> {
    pub fn new(line: usize, text: Cow<'a, str>, opcode: Arc<Opcode>, operands: Operands) -> Self {
        let [is_computed_jump, is_inner_branch, is_critical, is_taken] = [false; 4];
        Self {
            line,
            text,
            opcode,
            operands,
            address: None,
            source: None,
            is_computed_jump,
            is_inner_branch,
            is_critical,
            is_taken,
        }
    }

    pub fn instruction(&self) -> Instruction<'_> {
        let mut one = Instruction::with(&self.opcode, self.operands);
        one.is_taken = one.is_taken.or(Some(self.is_taken));
        one
    }

    pub fn latency(&self) -> Option<f32> {
        self.opcode.cost?.latency()
    }

    pub fn uops(&self) -> Option<f32> {
        self.opcode.cost?.uops()
    }
}

pub(crate) struct Excerpt<'a> {
    /// Of all blocks, in the order of the code.
    pub rows: Vec<Row<'a>>,
    /// The first instruction of each block, and its place in `rows`.
    starts: Vec<(usize, usize)>,
    /// The last branch back to the block that the loop is entered by.
    closing: Option<usize>,
    pub home: Option<Home>,
    pub label: Option<Cow<'a, str>>,
    pub numbering: Numbering,
}

impl<'a> Excerpt<'a> {
    pub fn new(
        code: &impl Code,
        body: &Body,
        mut row: impl FnMut(usize) -> Row<'a>,
        home: Option<Home>,
        label: Option<Cow<'a, str>>,
        numbering: Numbering,
    ) -> Self {
        let mut blocks = body.blocks.clone();
        blocks.sort_unstable_by_key(|block| block.start);
        let is_inside = |at| blocks.binary_search_by_key(&at, |block| block.start).is_ok();
        let (mut rows, mut starts, mut closing) =
            (Vec::with_capacity(body.len()), Vec::new(), None);
        for block in &blocks {
            starts.push((block.start, rows.len()));
            rows.extend(
                block
                    .clone()
                    .map(|at| Row { is_computed_jump: code.is_computed_jump(at), ..row(at) }),
            );
            let (last, inner) =
                (rows.len() - 1, code.destination(block.end - 1).filter(|&to| is_inside(to)));
            rows[last].is_inner_branch = inner.is_some() && is_inside(block.end);
            if rows[last].opcode.flow == Flow::Branch && inner.is_some_and(|to| to < block.end) {
                closing = Some(last);
            }
        }
        Self { rows, starts, closing, home, label, numbering }
    }

    pub fn block(&self, block: &Range<usize>) -> &[Row<'a>] {
        let (start, offset) =
            self.starts[self.starts.partition_point(|start| start.0 <= block.start) - 1];
        &self.rows[offset + block.start - start..][..block.len()]
    }

    /// The line of the branch that closes the loop, which is mostly that of its `for`. Failing that,
    /// the first line of the user's own code.
    pub fn source(&self) -> Option<SourceLine> {
        let all = || self.rows.iter().filter_map(|row| row.source.as_ref());
        let closing = self.closing.and_then(|at| self.rows[at].source.as_ref());
        let own =
            || all().filter(|source| !source.is_of_library()).min_by_key(|source| source.line);
        closing
            .filter(|source| !source.is_of_library())
            .or_else(own)
            .or(closing)
            .or_else(|| all().next())
            .cloned()
    }
}
