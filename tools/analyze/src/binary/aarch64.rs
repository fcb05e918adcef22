//! Control flow in AArch64, by the encodings of Arm's manual.

use specbake_isa::Flow;

use super::machine::{Effect, Machine, Step, Target};
use crate::decode::Decoded;
use crate::decode::aarch64::Printer;

const NOP: u32 = 0xd503_201f;

#[derive(Clone, Copy)]
struct Word(u32);

impl Word {
    fn is(self, mask: u32, bits: u32) -> bool {
        self.0 & mask == bits
    }

    fn field(self, lowest: u32, len: u32) -> u64 {
        (self.0 >> lowest & ((1 << len) - 1)).into()
    }

    fn signed(self, lowest: u32, len: u32) -> i64 {
        ((self.0 << (32 - lowest - len)).cast_signed() >> (32 - len)).into()
    }

    fn register(self, lowest: u32) -> u8 {
        self.field(lowest, 5) as u8
    }

    fn flow(self, address: u64) -> (Flow, Target) {
        let target = |lowest, len| {
            Target::Address(address.wrapping_add_signed(4 * self.signed(lowest, len)))
        };
        match self {
            _ if self.is(0xfc00_0000, 0x1400_0000) => (Flow::Jump, target(0, 26)),
            _ if self.is(0xfc00_0000, 0x9400_0000) => (Flow::Call, target(0, 26)),
            // `b.cond`, `cbz` and `cbnz`; then `tbz` and `tbnz`.
            _ if self.is(0xff00_0000, 0x5400_0000) || self.is(0x7e00_0000, 0x3400_0000) => {
                (Flow::Branch, target(5, 19))
            }
            _ if self.is(0x7e00_0000, 0x3600_0000) => (Flow::Branch, target(5, 14)),
            // `br`, `blr` and `ret`, with or without authentication.
            _ if self.is(0xfe00_0000, 0xd600_0000) => match self.field(21, 3) {
                0 => (Flow::Jump, Target::Computed),
                1 => (Flow::Call, Target::Computed),
                _ => (Flow::Stop, Target::Caller),
            },
            // `brk`, `hlt` and `udf`.
            _ if self.is(0xffe0_001f, 0xd420_0000)
                || self.is(0xffe0_001f, 0xd440_0000)
                || self.0 >> 16 == 0 =>
            {
                (Flow::Stop, Target::None)
            }
            _ => (Flow::Next, Target::None),
        }
    }

    fn effect(self, address: u64) -> Effect {
        let (to, first, second) = (self.register(0), self.register(5), self.register(16));
        let immediate = self.field(10, 12) << (12 * self.field(22, 1));
        let relative = self.signed(5, 19) << 2 | self.field(29, 2) as i64;
        let load = |offset| Effect::Load {
            to: Some(to),
            bases: [Some(first), None],
            offset,
            size: 1 << self.field(30, 2),
            is_signed: self.field(23, 1) == 1,
        };
        let add = |shift, is_signed| Effect::Add {
            to,
            parts: [first, second],
            shift: shift as u8,
            is_signed,
        };
        match self {
            // `adr` and `adrp`.
            _ if self.is(0x9f00_0000, 0x1000_0000) => {
                Effect::Constant { to, value: address.wrapping_add_signed(relative) }
            }
            _ if self.is(0x9f00_0000, 0x9000_0000) => Effect::Constant {
                to,
                value: (address & !0xfff).wrapping_add_signed(relative << 12),
            },
            // `add` and `cmp` with an immediate, and `mov`.
            _ if self.is(0xff80_0000, 0x9100_0000) => {
                Effect::Offset { to, from: first, by: immediate }
            }
            _ if self.is(0x7f80_001f, 0x7100_001f) => Effect::Compare(immediate),
            _ if self.is(0xffe0_ffe0, 0xaa00_03e0) => Effect::Offset { to, from: second, by: 0 },
            // A load with an index, and one of 64 bits with an offset.
            _ if self.is(0x3f20_0c00, 0x3820_0800) && self.field(22, 2) != 0 => load(0),
            _ if self.is(0xffc0_0000, 0xf940_0000) => load(8 * self.field(10, 12)),
            // `add` of a register that is extended, or shifted left.
            _ if self.is(0xffe0_0000, 0x8b20_0000) => {
                add(self.field(10, 3), self.field(15, 1) == 1)
            }
            _ if self.is(0xffe0_0000, 0x8b00_0000) => add(self.field(10, 6), false),
            _ if self.flow(address) == (Flow::Jump, Target::Computed) => Effect::Jump(first),
            _ => Effect::None,
        }
    }
}

fn first_word(code: &[u8]) -> Word {
    Word(code.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes)))
}

impl Machine for Printer {
    fn sweep(&self, code: &[u8], start: u64, steps: &mut Vec<Step>) {
        steps.extend(code.chunks_exact(4).enumerate().map(|(at, bytes)| {
            let (word, address) = (first_word(bytes), start.wrapping_add(4 * at as u64));
            let (flow, target) = word.flow(address);
            Step { address, len: 4, flow, target, is_padding: matches!(word.0, NOP | 0) }
        }));
    }

    fn effect(&self, code: &[u8], address: u64) -> Effect {
        first_word(code).effect(address)
    }

    fn decode(&mut self, code: &[u8], address: u64) -> Decoded {
        let unknown =
            || Decoded { text: format!(".inst {:#010x}", first_word(code).0), points_at: None };
        Printer::decode(self, code, address).unwrap_or_else(unknown)
    }
}
