//! x86-64, through iced-x86.

use iced_x86::{Decoder, DecoderOptions, Formatter, GasFormatter, Instruction};

use super::Decoded;

pub fn decoder(code: &[u8], address: u64) -> Decoder<'_> {
    Decoder::with_ip(64, code, address, DecoderOptions::NONE)
}

pub struct Printer(GasFormatter);

impl Default for Printer {
    fn default() -> Self {
        let mut formatter = GasFormatter::new();
        let options = formatter.options_mut();
        options.set_uppercase_hex(false);
        options.set_space_after_operand_separator(true);
        options.set_branch_leading_zeros(false);
        options.set_signed_immediate_operands(true);
        options.set_show_zero_displacements(true);
        options.set_rip_relative_addresses(true);
        Self(formatter)
    }
}

impl Printer {
    pub fn spell(&mut self, one: &Instruction) -> Decoded {
        let mut text = String::new();
        self.0.format(one, &mut text);
        Decoded {
            text,
            points_at: one.is_ip_rel_memory_operand().then(|| one.ip_rel_memory_address()),
        }
    }
}
