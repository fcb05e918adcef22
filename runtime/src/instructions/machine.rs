//! What a table says about its machine as a whole.

use core::fmt;

use super::layout::{Figure, Section};
use crate::packed::{Packed, Rows, Strings, f32_at};

/// An instruction set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Isa {
    /// x86-64.
    X86,
    /// 64-bit Arm, with NEON and SVE.
    AArch64,
}

impl fmt::Display for Isa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::X86 => "x86",
            Self::AArch64 => "aarch64",
        })
    }
}

/// Facts about a core that belong to no one instruction. What the spec omits is `None` or `false`.
#[derive(Clone, Copy)]
pub struct Machine {
    figures: Rows<4>,
    texts: Strings,
}

pub(super) const fn known(figure: f32) -> Option<f32> {
    if figure >= 0.0 { Some(figure) } else { None }
}

impl Machine {
    pub(super) const fn new(packed: Packed) -> Self {
        Self {
            figures: packed.rows(Section::Figures as usize),
            texts: packed.strings(Section::Texts as usize),
        }
    }

    #[doc(hidden)]
    pub const fn figure(&self, figure: Figure) -> Option<f32> {
        let index = figure as usize;
        if index < self.figures.len() { known(f32_at(self.figures.get(index), 0)) } else { None }
    }

    const fn count(&self, figure: Figure) -> Option<u32> {
        match self.figure(figure) {
            Some(value) => Some(value as u32),
            None => None,
        }
    }

    const fn flag(&self, figure: Figure) -> bool {
        matches!(self.count(figure), Some(1))
    }

    /// The core's name.
    pub const fn name(&self) -> &'static str {
        self.texts.get(0)
    }

    /// Where the figures come from, or an empty string.
    pub const fn source(&self) -> &'static str {
        self.texts.get(1)
    }

    /// The instruction set.
    pub const fn isa(&self) -> Isa {
        if self.flag(Figure::Isa) { Isa::AArch64 } else { Isa::X86 }
    }

    /// How many micro-operations can enter the back end in a cycle.
    pub const fn issue_width(&self) -> Option<f32> {
        self.figure(Figure::IssueWidth)
    }

    /// The width of the widest vector register.
    pub const fn vector_bits(&self) -> Option<u32> {
        self.count(Figure::VectorBits)
    }

    /// How many vector registers a program can name.
    pub const fn vector_registers(&self) -> Option<u32> {
        self.count(Figure::VectorRegisters)
    }

    /// Cycles from an integer being ready to store until a load of it is ready.
    pub const fn integer_forwarding(&self) -> Option<f32> {
        self.figure(Figure::IntegerForwarding)
    }

    /// The same for a floating-point or vector value.
    pub const fn vector_forwarding(&self) -> Option<f32> {
        self.figure(Figure::VectorForwarding)
    }

    /// Cycles until the base of a pre- or post-indexed access is ready again.
    pub const fn write_back_latency(&self) -> Option<f32> {
        self.figure(Figure::WriteBackLatency)
    }

    /// Whether a copy between general registers takes no time.
    pub const fn eliminates_integer_moves(&self) -> bool {
        self.flag(Figure::IntegerMovesEliminated)
    }

    /// Whether a copy between vector registers takes no time.
    pub const fn eliminates_vector_moves(&self) -> bool {
        self.flag(Figure::VectorMovesEliminated)
    }

    /// Whether a compare and the branch after it issue as one.
    pub const fn fuses_branches(&self) -> bool {
        self.flag(Figure::FusesBranches)
    }

    /// Whether a load and its use, or the two halves of a store, count as two uops but issue as one.
    pub const fn fuses_memory(&self) -> bool {
        self.flag(Figure::FusesMemory)
    }

    /// Whether an index in the address splits a load from its use again at issue, unless the
    /// instruction has two operands and reads both.
    pub const fn unfuses_indexed(&self) -> bool {
        self.flag(Figure::UnfusesIndexed)
    }

    /// Whether each store hides the data-port pressure of one load (OSACA's `hidden_loads`).
    pub const fn hides_loads(&self) -> bool {
        self.flag(Figure::HidesLoads)
    }
}

impl fmt::Debug for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Machine");
        fields.field("name", &self.name()).field("isa", &self.isa()).finish_non_exhaustive()
    }
}
