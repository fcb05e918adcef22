//! `llvm-objdump --symbolize-operands` leaves a gap for an operand relative to `rip`, and puts its
//! symbol at the end of the line: `movq , %rax <total>`.

use std::borrow::Cow;

use specbake::instructions::{Isa, Operand};
use specbake_isa::{Flow, Mnemonic};

use super::margin::split_machine_code;

/// `line` with any such operand back in its place.
pub fn restored(isa: Isa, line: &str) -> Cow<'_, str> {
    let is_candidate = isa == Isa::X86 && line.ends_with('>');
    is_candidate.then(|| restore(line)).flatten().map_or(line.into(), Cow::Owned)
}

fn restore(line: &str) -> Option<String> {
    let (code, symbol) =
        line.strip_suffix('>')?.split_once('<').filter(|it| !it.0.contains('#'))?;
    let is_hex = |word: &str| word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let code = code.split_once(':').filter(|it| is_hex(it.0)).map_or(code, |(_, rest)| rest);
    let code = split_machine_code(Isa::X86, code).1;
    // A tab follows the mnemonic, as it does any prefix.
    let (mnemonic, operands) = code.rsplit_once('\t').or_else(|| code.split_once(' '))?;
    let flow = || Mnemonic::new(Isa::X86, mnemonic.trim_ascii()).roles(&[Operand::LABEL]).flow;
    // gdb's margin has a place too.
    let is_margin = mnemonic.starts_with("0x") || mnemonic.len() >= 8 && is_hex(mnemonic);
    if is_margin || operands.trim_ascii().is_empty() && flow() != Flow::Next {
        return None;
    }
    let mut end = 0;
    let gap = operands.split(',').find_map(|operand| {
        let head = operand.split('{').next().unwrap_or(operand);
        let gap = end + head.len();
        end += operand.len() + 1;
        (matches!(head.trim_ascii(), "" | "*") || head.trim_ascii().ends_with(" ptr"))
            .then_some(gap)
    })?;
    let (before, after) = (&operands[..gap], operands[gap..].trim_ascii_end());
    let is_att = operands.contains(['%', '$', '*']) || operands.trim_ascii().is_empty();
    Some(if is_att {
        format!("{mnemonic}\t{before}\"{symbol}\"(%rip){after}")
    } else {
        format!("{mnemonic}\t{before}[rip + \"{symbol}\"]{after}")
    })
}
