//! The little that finding loops needs of each instruction. Only those in loops are decoded in full.

use specbake_isa::Flow;

use crate::decode::Decoded;

/// One instruction, as far as control flow cares.
#[derive(Clone, Copy)]
pub struct Step {
    pub address: u64,
    pub len: u8,
    pub flow: Flow,
    pub target: Target,
    pub is_padding: bool,
}

impl Step {
    pub fn extent(&self) -> std::ops::Range<u64> {
        self.address..self.address.saturating_add(self.len.into())
    }

    pub fn is_computed_jump(&self) -> bool {
        self.flow == Flow::Jump && self.target == Target::Computed
    }
}

/// Where an instruction passes control to.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    None,
    Address(u64),
    /// The address that is stored at this one: another function.
    Slot(u64),
    Computed,
    Caller,
}

/// What an instruction may do on the way to a jump through a table. Registers are general ones.
#[derive(Clone, Copy)]
pub enum Effect {
    None,
    Constant {
        to: u8,
        value: u64,
    },
    Offset {
        to: u8,
        from: u8,
        by: u64,
    },
    /// Loads from `offset` past what one of `bases` holds, and with no register to load to, jumps there.
    Load {
        to: Option<u8>,
        bases: [Option<u8>; 2],
        offset: u64,
        size: u8,
        is_signed: bool,
    },
    /// The second is shifted left, after its sign is extended if so.
    Add {
        to: u8,
        parts: [u8; 2],
        shift: u8,
        is_signed: bool,
    },
    Compare(u64),
    Jump(u8),
}

/// An instruction set.
pub trait Machine {
    /// Appends the instructions of `code`, which is at `address`.
    fn sweep(&self, code: &[u8], address: u64, steps: &mut Vec<Step>);
    /// Of the first instruction of `code`, as is the next.
    fn effect(&self, code: &[u8], address: u64) -> Effect;
    fn decode(&mut self, code: &[u8], address: u64) -> Decoded;
}
