//! AIDA64's dump of instruction latencies.
//!
//! A row is like `12 AVX :{VEX} VADDPD ymm, ymm, ymm  L: 0.46ns= 1.99c  T: 0.12ns= 0.497c`. Many
//! time a pair of instructions, or one with special values, and are of no use here.

use specbake::instructions::{InstructionTable, Isa, Operand};
use specbake_isa::{Mnemonic, Trait};

use super::row::{Row, Rows, Span, number};

/// A chain that is faster than this was never one, or ran in the renamer.
const NO_CHAIN: f32 = 0.75;
/// A throughput within this share of the latency may have timed a chain.
const CHAINED: f32 = 0.1;

pub fn read(text: &str) -> Option<Rows> {
    let (mut rows, mut is_dump) = (Rows::default(), false);
    for (line, text) in (1..).zip(text.lines()) {
        let text = text.trim().to_ascii_lowercase();
        let numbered = text.trim_start_matches("inst").trim_start();
        let rest = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
        if rest.len() < numbered.len() && rest.starts_with([' ', '\t']) && !rest.contains("bw in") {
            let row = row(rest);
            is_dump |= row.is_ok();
            rows.add(line, row);
        }
    }
    is_dump.then_some(rows)
}

fn row(text: &str) -> Result<Option<Row>, String> {
    let parts = text.split_once(':').and_then(|(_, rest)| {
        let (rest, throughput) = rest.rsplit_once("t:")?;
        rest.rsplit_once("l:").map(|(instruction, latency)| (instruction, latency, throughput))
    });
    let (instruction, latency, throughput) = parts.ok_or("it has no `L:` and `T:` after a `:`")?;
    let (latency, throughput) = (cycles(latency)?, cycles(throughput)?);
    Ok(form(instruction.trim()).and_then(|row| timed(row, latency, throughput)))
}

/// `0.46ns= 1.99c`, or a remark in brackets.
fn cycles(text: &str) -> Result<Option<f32>, String> {
    let text = text.trim();
    match text.rsplit('=').next().and_then(|cycles| cycles.strip_suffix('c')) {
        _ if text.starts_with('[') => Ok(None),
        Some(cycles) => number(cycles, "a number of cycles").map(Some),
        None => Err(format!("`{text:.40}` is not a number of cycles")),
    }
}

/// `row` with those figures that are the instruction's own.
fn timed(mut row: Row, latency: Option<f32>, throughput: Option<f32>) -> Option<Row> {
    let mnemonic = Mnemonic::new(Isa::X86, &row.mnemonic);
    let (roles, sources) = (mnemonic.roles(&row.operands), mnemonic.sources(&row.operands));
    let carried = roles.implicit.reads & roles.implicit.writes != 0;
    let stores = row.has_memory() && row.operands.last().is_some_and(|last| last.is_memory());
    // Without an input that its output feeds, what was timed is the throughput again.
    let feeds_itself = sources & roles.writes != 0 || mnemonic.traits().has(Trait::Copies);
    let is_chain = |&cycles: &f32| cycles >= NO_CHAIN || feeds_itself && sources != 0;
    let latency = latency.filter(|cycles| is_chain(cycles) && !stores);
    let is_chained =
        |&cycles: &f32| carried && latency.is_some_and(|it| cycles > (1.0 - CHAINED) * it);
    row.throughput = throughput.filter(|cycles| !is_chained(cycles));
    row.latency = latency.map(Span::exactly);
    (row.latency.is_some() || row.throughput.is_some()).then_some(row)
}

/// The mnemonic and operands of a row that times one instruction with ordinary values.
fn form(text: &str) -> Option<Row> {
    let (is_evex, text) = match text.strip_prefix('{').and_then(|rest| rest.split_once('}')) {
        Some((encoding, rest)) => (encoding == "evex", rest.trim()),
        None => (false, text),
    };
    // A gather clears its mask, which the benchmark has to set again.
    let is_gather = text.contains("gather") || text.contains("scatter");
    let text = text.split_once(" + kmov").filter(|_| is_gather).map_or(text, |(own, _)| own);
    let prefix = if text.starts_with("lock ") { "lock " } else { "" };
    let (name, rest) = text[prefix.len()..].split_once(' ').unwrap_or((&text[prefix.len()..], ""));
    if !name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        || !name.starts_with(char::is_alphabetic)
    {
        return None;
    }
    let traits = Mnemonic::new(Isa::X86, name).traits();
    let mut words: Vec<_> =
        rest.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();

    // The rows of a product or a quotient go on to say which half or which values they time.
    let mut has_remark = false;
    if let ([word], "mul" | "imul" | "div" | "idiv") = (&mut words[..], name)
        && let Some((register, remark)) = word.split_once(' ')
    {
        let is_special = remark.contains("1/") && remark.contains("upd") && !remark.contains("b ");
        (*word, has_remark) = (register, true);
        if is_special || remark.contains('^') {
            return None;
        }
    }
    let mut operands = words.iter().map(|word| operand(word, name)).collect::<Option<Vec<_>>>()?;
    operands.reverse();

    let is_distinct =
        |word: &&str| word.ends_with("mm2") || word.starts_with("r2_") || *word == "k2";
    let registers = operands.iter().filter(|operand| operand.is_register()).count();
    let repeats = registers > 1 && !words.iter().any(is_distinct);
    let to_mask = operands.last() == Some(&Operand::K) && name.starts_with('v');
    let is_idiom =
        traits.has(Trait::Zeroes) || traits.has(Trait::Constant) || ["cmp", "sbb"].contains(&name);
    if repeats && is_idiom && !to_mask {
        return None;
    }
    let mnemonic =
        if words.contains(&"imm64") { "movabs".to_owned() } else { format!("{prefix}{name}") };
    let oddity = u8::from(is_evex) + 2 * u8::from(repeats);
    Some(Row { mnemonic, operands, oddity, is_sample: has_remark, ..Row::default() })
}

/// The operands that were meant, where a dump lists a register once too often or too seldom, omits
/// an immediate, or names part of a register for the whole.
pub fn mend(table: &InstructionTable, row: &mut Row) {
    let listed = &row.operands[..];
    let Some((&last, others)) = listed.split_last() else { return };
    let widened = |&operand: &Operand| {
        if [Operand::R8, Operand::R16].contains(&operand) { Operand::R32 } else { operand }
    };
    let widened: Vec<_> = listed.iter().map(widened).collect();
    let candidates = [
        listed.to_vec(),
        widened.clone(),
        [&widened[..], &[last]].concat(),
        [&[Operand::IMM], listed].concat(),
        if others.last() == Some(&last) { others.to_vec() } else { listed.to_vec() },
    ];
    let meant = candidates.into_iter().find(|it| table.find(&row.mnemonic, it).is_some());
    row.operands = meant.unwrap_or_else(|| listed.to_vec());
}

fn operand(word: &str, mnemonic: &str) -> Option<Operand> {
    if let Some((plain, mask)) = word.split_once("{k") {
        let plain = operand(plain.trim(), mnemonic)?;
        return match mask.trim_start_matches(char::is_numeric) {
            "}" => Some(plain.masked()),
            "}{z}" => Some(plain.zeroing()),
            _ => None,
        };
    } else if let Some(inside) = word.strip_prefix('[').and_then(|word| word.strip_suffix(']')) {
        return if mnemonic == "lea" { address(inside) } else { memory(inside) };
    }
    let unnumbered = word.trim_end_matches(['1', '2', '3', '4']);
    Some(match word.rsplit_once('_').filter(|_| word.starts_with('r')).map_or(word, |it| it.1) {
        "r8" | "r8l" | "8" | "cl" => Operand::R8,
        "r16" | "16" => Operand::R16,
        "r32" | "32" => Operand::R32,
        "r64" | "64" => Operand::R64,
        "1" => Operand::imm(1),
        "imm8" | "im8" | "i8" => Operand::IMM,
        "imm16" | "imm32" | "imm64" => Operand::imm(1 << 14),
        "st" | "st(i)" => Operand::ST,
        _ if word.starts_with('m') && unnumbered != "mm" => return memory(word),
        // A long row is cut short.
        _ => match unnumbered {
            "mm" => Operand::MM,
            "k" => Operand::K,
            "xmm" | "xm" | "x" => Operand::XMM,
            "ymm" | "ym" | "y" => Operand::YMM,
            "zmm" | "zm" | "z" => Operand::ZMM,
            _ => return None,
        },
    })
}

/// `m64`, `mem`, or a gather's `ym32`.
fn memory(word: &str) -> Option<Operand> {
    let (letters, bits) = word.split_at(word.find(char::is_numeric).unwrap_or(word.len()));
    let bits = if bits.is_empty() { 0 } else { bits.parse().ok()? };
    Some(match letters {
        "m" | "mem" => Operand::MEM.bits(bits),
        "xm" => Operand::MEM.indexed_by(Operand::XMM, 4),
        "ym" => Operand::MEM.indexed_by(Operand::YMM, 4),
        "zm" => Operand::MEM.indexed_by(Operand::ZMM, 4),
        _ => return None,
    })
}

/// `r64 + r64 * 8 + disp8`. An address of 32 bits needs a prefix, which costs cannot tell.
fn address(text: &str) -> Option<Operand> {
    let mut terms = text.split('+').map(|term| term.replace(' ', ""));
    terms.next().filter(|base| base == "r64")?;
    terms.try_fold(Operand::MEM, |address, term| match &*term {
        "r64" => Some(address.indexed(1)),
        "r64*8" => Some(address.indexed(8)),
        "disp8" | "disp32" => Some(address.offset()),
        _ => None,
    })
}
