//! Every AArch64 form that a core can run, from LLVM's disassembler.
//!
//! There are too many words to try them all. A spread of them finds most forms, and the rest are
//! neighbours of those: an alias such as `mov` or `lsl` is another form with one field at an extreme.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;

use specbake::instructions::__internal::{Argument, Register, Statement};
use specbake::instructions::{Isa, Operand};

use super::llvm::Llvm;
use crate::Error;

const SPREAD: u32 = 60_000;
/// The first bytes under which an operation may have no free bits but those of two registers.
const CROWDED: [u32; 18] = [
    0x04, 0x05, 0x25, 0x44, 0x45, 0x64, 0x65, 0x0e, 0x2e, 0x4e, 0x6e, 0x1e, 0x5e, 0x7e, 0x9e, 0xce,
    0x5a, 0xda,
];
/// The first bit and the width of the fields that hold registers and immediates.
const FIELDS: [(u32, u32); 9] =
    [(0, 5), (5, 5), (10, 5), (16, 5), (10, 6), (16, 6), (10, 12), (12, 9), (5, 8)];

/// Spellings that assemblers take and the disassembler does not print. The hints run on every core.
const SPELLINGS: &str = "uxtw x1, w2; uxtb x1, w2; uxth x1, w2; rev64 x1, x2; mov v1.4s, v2.4s; mov v1.2d, v2.2d; \
    mov v1.8h, v2.8h; ubfm x1, x2, 3, 5; ubfm w1, w2, 3, 5; sbfm x1, x2, 3, 5; sbfm w1, w2, 3, 5; bfm x1, x2, 3, 5; \
    bfm w1, w2, 3, 5; orn x1, x2, 7; orn w1, w2, 7; eon x1, x2, 7; eon w1, w2, 7; bics x1, x2, 7; bics w1, w2, 7; \
    bti; bti c; paciasp; pacibsp; autiasp; autibsp; xpaclri";
/// The same, for a core with SVE, whose bitwise operations take any size of element.
const BITWISE: [&str; 4] = ["and", "bic", "eor", "orr"];

pub fn samples(llvm: &Llvm) -> Result<Vec<String>, Error> {
    let spread = (0..SPREAD).map(|at| at.wrapping_mul(0x9e37_79b9));
    // Hints, barriers and branches to a register have almost no free bits to be found by.
    let system = (0..1 << 10)
        .map(|at| 0xd503_001f | at << 5)
        .chain((0..16).map(|at| 0xd61f_0000 | at << 21));
    let crowded =
        CROWDED.into_iter().flat_map(|first| (0..1 << 14).map(move |at| first << 24 | at << 10));
    let mut words: BTreeSet<u32> =
        spread.chain(crowded).chain(system).chain([0xd65f_03c0, 0xd420_0000, 0]).collect();
    let (mut tried, mut forms) = (HashSet::new(), HashMap::<_, (usize, String)>::new());
    while !words.is_empty() {
        let listing = disassemble(llvm, &words)?;
        tried.extend(std::mem::take(&mut words));
        for (line, word) in listing.lines().filter_map(line_and_word) {
            let Ok(statement) = Statement::<Argument<'_>>::parse(Isa::AArch64, line) else {
                continue;
            };
            let shape: Vec<Operand> =
                statement.operands().iter().map(|argument| argument.operand).collect();
            let best = forms
                .entry((statement.mnemonic.to_owned(), shape))
                .or_insert((usize::MAX, String::new()));
            let oddity = oddity(statement.operands());
            if oddity < best.0 {
                *best = (oddity, line.to_owned());
                words.extend(neighbours(word).filter(|word| !tried.contains(word)));
            }
        }
    }
    let lines: BTreeSet<_> = forms.into_values().map(|(_, line)| line).collect();
    let has_sve = lines.iter().any(|line| line.starts_with("ptrue"));
    let sized =
        |name| ["b", "h", "s"].map(|size| format!("{name} z1.{size}, z2.{size}, z3.{size}"));
    let bitwise = BITWISE.into_iter().filter(|_| has_sve).flat_map(sized);
    Ok(lines.into_iter().chain(SPELLINGS.split("; ").map(str::to_owned)).chain(bitwise).collect())
}

fn disassemble(llvm: &Llvm, words: &BTreeSet<u32>) -> Result<String, Error> {
    let mut input = String::new();
    for [a, b, c, d] in words.iter().map(|word| word.to_le_bytes()) {
        let _ = writeln!(input, "{a} {b} {c} {d}");
    }
    // Words that are no instruction only get a warning.
    super::llvm::printed(llvm.run_for_cpu(
        "llvm-mc",
        &["--disassemble", "--show-encoding"],
        &input,
    )?)
}

/// Reads `add x0, x1, x2 // encoding: [0x20,0x00,0x02,0x8b]`.
fn line_and_word(line: &str) -> Option<(&str, u32)> {
    let bytes = line.rsplit_once("encoding: [")?.1.trim_end_matches(']').rsplit(',');
    let mut bytes = bytes.map(|byte| u32::from_str_radix(byte.trim_start_matches("0x"), 16).ok());
    Some((
        line.split_once("//")?.0.trim(),
        bytes.try_fold(0, |word, byte| Some(word << 8 | byte?))?,
    ))
}

fn neighbours(word: u32) -> impl Iterator<Item = u32> {
    let extremes = FIELDS.into_iter().map(|(first, width)| ((1 << width) - 1) << first);
    let copied = |from: u32, to: u32, mask: u32| word & !(mask << to) | (word >> from & mask) << to;
    let repeats = [
        copied(5, 16, 31),
        copied(0, 5, 31),
        copied(0, 16, 31),
        copied(16, 10, 63),
        copied(5, 10, 15),
    ];
    let flips = (10..32).chain([3, 4, 5, 8, 9]).map(move |bit| word ^ 1 << bit);
    extremes
        .flat_map(move |field| [word | field, word & !field])
        .chain(repeats)
        .chain([word | 0x001f_03e0])
        .chain(flips)
}

/// How likely the registers are to select a special case: repeated, zero, or the stack pointer.
fn oddity(arguments: &[Argument<'_>]) -> usize {
    let has_register =
        |argument: &&Argument<'_>| argument.operand.is_register() || argument.operand.is_memory();
    let mut seen = vec![None, Some(Register::gpr(31))];
    let mut odd = 0;
    for argument in arguments.iter().filter(has_register) {
        odd += usize::from(seen.contains(&argument.register));
        seen.push(argument.register);
    }
    odd
}
