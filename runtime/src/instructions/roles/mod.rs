//! Which operands an instruction reads and writes: kept once per instruction set, for composing
//! memory forms, for `entry` and for the analyser.

mod aarch64;
mod x86;

use super::Isa;
use super::layout::MAX_OPERANDS;

/// Where execution goes after an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Flow {
    /// To the next one.
    #[default]
    Next,
    /// To its target.
    Jump,
    /// To either.
    Branch,
    /// To a function, then to the next one.
    Call,
    /// Out of the function, by returning or trapping.
    Stop,
}

/// State that no operand names: general registers by number in the low bits, then the flags.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Implicit {
    /// What the instruction reads.
    pub reads: u64,
    /// What it writes.
    pub writes: u64,
}

impl Implicit {
    /// The carry flag. Flags are split because `inc`, `adcx` and `adox` each touch only some.
    pub const CARRY: u64 = 1 << 32;
    /// The overflow flag.
    pub const OVERFLOW: u64 = 1 << 33;
    /// The zero, sign and parity flags.
    pub const STATUS: u64 = 1 << 34;
    /// All the flags.
    pub const FLAGS: u64 = Self::CARRY | Self::OVERFLOW | Self::STATUS;
}

/// What an instruction does with its operands. Each `u8` has a bit per operand, in table order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Roles {
    /// Read. Memory that is neither read nor written is only an address, as for `lea`.
    pub reads: u8,
    /// Written.
    pub writes: u8,
    /// Written, and also read if a register: `movhpd` merges into one, but only stores to memory.
    pub merges: u8,
    /// What else it touches.
    pub implicit: Implicit,
    /// Where it goes.
    pub flow: Flow,
}

impl Roles {
    /// The roles of a lower-case mnemonic with `operands` operands. Any suffix is understood, and
    /// an unknown mnemonic follows the instruction set's usual pattern.
    pub fn of(isa: Isa, mnemonic: &str, operands: usize) -> Self {
        let mnemonic = mnemonic.rsplit(' ').next().unwrap_or(mnemonic);
        let all = ((1u16 << operands.min(MAX_OPERANDS)) - 1) as u8;
        match isa {
            Isa::X86 => x86::roles(mnemonic, all),
            Isa::AArch64 => aarch64::roles(mnemonic, all),
        }
    }

    const fn new(reads: u8, writes: u8) -> Self {
        Self {
            reads,
            writes,
            merges: 0,
            implicit: Implicit { reads: 0, writes: 0 },
            flow: Flow::Next,
        }
    }

    const fn uses(mut self, state: u64) -> Self {
        self.implicit.reads |= state;
        self
    }

    const fn sets(mut self, state: u64) -> Self {
        self.implicit.writes |= state;
        self
    }

    const fn goes(self, flow: Flow) -> Self {
        Self { flow, ..self }
    }
}

fn starts_with_any(name: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| name.starts_with(stem))
}
