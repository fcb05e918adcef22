//! AArch64, through Capstone.

use capstone::Capstone;
use capstone::arch::BuildsCapstone;
use capstone::arch::arm64::ArchMode;

use super::Decoded;
use crate::Error;

pub struct Printer(Capstone);

impl Printer {
    pub fn new() -> Result<Self, Error> {
        let capstone = Capstone::new().arm64().mode(ArchMode::Arm).build();
        capstone.map(Self).map_err(|error| Error(format!("cannot decode AArch64: {error}")))
    }

    pub fn decode(&self, code: &[u8], address: u64) -> Option<Decoded> {
        let all = self.0.disasm_count(code, address, 1).ok()?;
        let one = all.first()?;
        let mut text = format!("{} {}", one.mnemonic()?, one.op_str().unwrap_or_default());
        // Capstone writes an address as it does an immediate.
        let word = u32::from_le_bytes(*code.first_chunk()?);
        if let Some(mark) = text.rfind('#').filter(|_| names_address(word)) {
            text.remove(mark);
        }
        text.truncate(text.trim_end().len());
        Some(Decoded { text, points_at: None })
    }
}

/// Whether it is a branch with an offset, `adr`, `adrp`, or a load of a literal.
fn names_address(word: u32) -> bool {
    let patterns = [
        (0x7c00_0000, 0x1400_0000),
        (0xff00_0000, 0x5400_0000),
        (0x7c00_0000, 0x3400_0000),
        (0x1f00_0000, 0x1000_0000),
        (0x3b00_0000, 0x1800_0000),
    ];
    patterns.into_iter().any(|(mask, bits)| word & mask == bits)
}
