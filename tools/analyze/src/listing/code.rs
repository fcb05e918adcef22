//! A listing once it has been read: instructions, labels, functions and marked regions.

use std::ops::Range;
use std::sync::Arc;

use specbake_isa::Flow;

use super::markers::Region;
use crate::SourceLine;
use crate::flow::Code;
use crate::forms::Forms;
use crate::model::{Instruction, Opcode, Operands};
use crate::symbols::{Function, is_local};

/// What a branch can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target<'a> {
    Label(&'a str),
    /// In objdump's output.
    Address(i64),
    /// Somewhere in the function, through a register or a table.
    Computed,
}

impl<'a> Target<'a> {
    pub fn name(self) -> Option<&'a str> {
        if let Self::Label(name) = self { Some(name) } else { None }
    }
}

pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// From the mnemonic on.
    pub text: &'a str,
    /// The last label before it.
    pub label: Option<&'a str>,
    pub target: Option<Target<'a>>,
    /// In a disassembly.
    pub address: Option<u64>,
    /// Whether it calls a function that never returns.
    pub is_fatal: bool,
    pub(super) opcode: usize,
    pub(super) operands: Operands,
}

impl Line<'_> {
    pub fn is_computed_jump(&self) -> bool {
        self.target == Some(Target::Computed)
    }

    /// Whether it is a directive that puts bytes among the instructions.
    pub fn is_data(&self) -> bool {
        self.text.starts_with('.')
    }
}

#[derive(Default)]
pub struct Listing<'a> {
    /// The instructions.
    pub lines: Vec<Line<'a>>,
    pub functions: Vec<Function<'a>>,
    pub regions: Vec<Region<'a>>,
    /// Whether its functions may be cut off at either end.
    pub(super) is_excerpt: bool,
    /// Sorted, each with the instruction that it stands before.
    pub(super) labels: Vec<(Target<'a>, usize)>,
    pub(super) forms: Forms,
    /// Each line of the source that is named, after the instruction that it holds from.
    pub(super) sources: Vec<(usize, Option<SourceLine>)>,
    /// Computed jumps whose table is in the text, in order, each with where it may go.
    pub(super) cases: Vec<(usize, Vec<usize>)>,
}

impl<'a> Listing<'a> {
    pub fn opcode(&self, at: usize) -> &Arc<Opcode> {
        &self.forms.opcodes[self.lines[at].opcode]
    }

    pub fn source(&self, at: usize) -> Option<SourceLine> {
        self.sources[..self.sources.partition_point(|source| source.0 <= at)].last()?.1.clone()
    }

    pub fn instruction(&self, at: usize) -> Instruction<'_> {
        Instruction::with(self.opcode(at), self.lines[at].operands)
    }

    pub fn function_at(&self, at: usize) -> Option<&Function<'a>> {
        self.functions[..self.functions.partition_point(|function| function.start <= at)].last()
    }

    /// The instructions, if they are a loop's body alone and no function, less any constants around them.
    pub fn bare_body(&self) -> Option<Range<usize>> {
        let returns = self.forms.opcodes.iter().any(|opcode| opcode.flow == Flow::Stop);
        let is_code = |line: &Line<'_>| !line.is_data() || line.label.is_none();
        let (first, last) =
            (self.lines.iter().position(is_code)?, self.lines.iter().rposition(is_code)?);
        (!returns && (self.functions.is_empty() || self.is_excerpt)).then_some(first..last + 1)
    }

    /// The instruction that `target` means, as seen from the one at `from`.
    pub(super) fn resolve(&self, target: Target<'_>, from: usize) -> Option<usize> {
        let defined = |target| {
            let start = self.labels.partition_point(|label| label.0 < target);
            let found = &self.labels[start..]
                [..self.labels[start..].partition_point(|label| label.0 == target)];
            let (before, after) = found.split_at(found.partition_point(|label| label.1 <= from));
            [before.last(), after.first()].map(|label| label.map(|label| label.1))
        };
        if let Target::Label(name) = target
            && let Some(digits) =
                name.strip_suffix(['b', 'f']).filter(|digits| digits.parse::<u32>().is_ok())
        {
            return defined(Target::Label(digits))[usize::from(name.ends_with('f'))];
        }
        // Files that were joined repeat their labels, and sections their addresses.
        let start_of = |at| self.function_at(at).map(|function| function.start);
        let candidates = defined(target).into_iter().flatten();
        let to =
            candidates.min_by_key(|&to| (start_of(to) != start_of(from), to.abs_diff(from)))?;
        let is_cold_part = matches!(target, Target::Label(name) if is_local(name));
        (start_of(to) == start_of(from) || is_cold_part).then_some(to)
    }
}

impl Code for Listing<'_> {
    fn flow(&self, at: usize) -> Flow {
        match self.opcode(at).flow {
            Flow::Call if self.lines[at].is_fatal => Flow::Stop,
            Flow::Call => Flow::Next,
            flow => flow,
        }
    }

    /// A call of another function names none.
    fn destination(&self, from: usize) -> Option<usize> {
        let Line { target, text, .. } = self.lines[from];
        let to = self.resolve(target?, from)?;
        // Until it is linked, a jump to another function points at the next instruction, at itself,
        // or at address zero.
        let is_unlinked = match target? {
            Target::Address(_)
                if self.opcode(from).flow == Flow::Jump && (to == from || to == from + 1) =>
            {
                true
            }
            Target::Address(0) => text.split_once('<').zip(self.function_at(from)).is_some_and(
                |((_, place), function)| {
                    place.strip_prefix(function.symbol).is_none_or(|rest| !rest.starts_with('>'))
                },
            ),
            _ => false,
        };
        (!is_unlinked).then_some(to)
    }

    fn is_padding(&self, at: usize) -> bool {
        let text = self.lines[at].text;
        text.starts_with("nop")
            || text.starts_with("xchg")
                && [" ax,ax", "%ax,%ax"].iter().any(|end| text.ends_with(end))
    }

    fn is_computed_jump(&self, at: usize) -> bool {
        self.lines[at].is_computed_jump()
    }

    fn cases(&self, at: usize) -> Option<&[usize]> {
        self.cases
            .binary_search_by_key(&at, |cases| cases.0)
            .ok()
            .map(|found| &*self.cases[found].1)
    }

    fn entries(&self, scope: Range<usize>) -> Vec<usize> {
        let later = &self.functions[self.functions.partition_point(|it| it.start < scope.start)..];
        later.iter().map(|function| function.start).take_while(|&at| at < scope.end).collect()
    }
}
