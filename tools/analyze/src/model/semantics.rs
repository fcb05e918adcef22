//! What an instruction does that neither its cost nor its operand roles say. Names are lower-case.

use specbake::instructions::__internal::bits::*;
use specbake::instructions::{Isa, Machine, Operand};

/// What some choices of registers turn an instruction into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Idiom {
    None,
    /// With equal sources it gives zero, and the renamer does that.
    Zero,
    /// With equal sources it does not wait for them, but still runs.
    Constant,
    /// Between different registers, the renamer does it.
    Move,
}

/// How the result follows from the operands, where that could be part of an address.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Unknown,
    /// The register at a position, plus a constant.
    Offset(usize, i64),
    /// The immediate.
    Immediate,
    /// The register at a position, plus the immediate times a sign.
    AddImmediate(usize, i64),
    /// One register, plus another times a sign and its scale.
    AddRegister(usize, usize, i64),
    /// The register at a position, shifted left by the immediate.
    Shift(usize),
    /// The address of the memory operand.
    Address,
    /// It moves the stack pointer by this much, and its result is unknown.
    Stack(i64),
    /// It widens a register that it does not name, which keeps its value.
    Widen,
}

/// Whether `name` is one of `stems`, with or without an AT&T size.
fn is_sized(name: &str, stems: &[&str]) -> bool {
    stems.contains(&name)
        || name.strip_suffix(['b', 'w', 'l', 'q']).is_some_and(|stem| stems.contains(&stem))
}

fn is_whole_register(operand: Operand) -> bool {
    operand.has(W | X) || operand.has(GPR) && operand.has(W32 | W64)
}

/// The operands of which a write leaves a part as it was, so that they are inputs too.
pub fn kept(isa: Isa, name: &str, operands: &[Operand]) -> u8 {
    let all_merge = match (isa, operands) {
        (Isa::X86, [source, _]) => ["movss", "movsd"].contains(&name) && source.is_register(),
        (Isa::X86, _) => false,
        (_, [target, value]) if target.has(V) && value.has(INTEGER) => {
            ["orr", "bic"].contains(&name)
        }
        _ => operands.iter().any(|operand| operand.has(P) && operand.has(MERGING)),
    };
    let merges = |operand: &Operand| {
        all_merge
            || operand.has(GPR) && operand.has(W8 | W16)
            || operand.has(XMM | YMM | ZMM) && operand.has(MERGING) && !name.contains("blendm")
            || operand.has(V) && operand.has(LANE)
    };
    (0..).zip(operands).fold(0, |set, (at, operand)| set | u8::from(merges(operand)) << at)
}

pub fn idiom(machine: &Machine, name: &str, operands: &[Operand]) -> Idiom {
    let is_plain =
        |operand: &Operand| operand.has(UNMASKED) && operand.has(WHOLE) && operand.has(UNSHIFTED);
    if operands.len() < 2
        || !operands.iter().all(|operand| operand.is_register() && is_plain(operand))
    {
        return Idiom::None;
    }
    let all = |classes| operands.iter().all(|operand| operand.has(classes));
    let (is_integer, is_vector) =
        (operands.iter().copied().all(is_whole_register), all(XMM | YMM | ZMM) || all(V));
    let stem = name.trim_start_matches('v');
    let starts = |stems: &[&str]| stems.iter().any(|start| stem.starts_with(start));
    let is_copy = if is_vector {
        machine.eliminates_vector_moves() && (name == "mov" || starts(&["movap", "movup", "movdq"]))
    } else {
        machine.eliminates_integer_moves() && is_integer && is_sized(name, &["mov"])
    };
    if is_copy {
        Idiom::Move
    } else if machine.isa() != Isa::X86 {
        Idiom::None
    } else if is_integer && is_sized(name, &["xor", "sub"])
        || is_vector && (starts(&["pxor", "xorp", "pcmpgt"]) || is_sized(stem, &["psub", "psubd"]))
    {
        Idiom::Zero
    } else if is_vector && starts(&["pcmpeq", "pandn", "andnp", "psubs", "psubus"]) {
        Idiom::Constant
    } else {
        Idiom::None
    }
}

/// The size of each register that AArch64's `ldp` or `stp` moves.
pub fn pair(name: &str, operands: &[Operand]) -> Option<u8> {
    let first =
        operands.first().filter(|_| ["ldp", "stp", "ldnp", "stnp", "ldpsw"].contains(&name))?;
    Some(if first.has(W | S) || name == "ldpsw" {
        4
    } else if first.has(Q) {
        16
    } else {
        8
    })
}

pub fn fuses_with_branch(isa: Isa, name: &str, operands: &[Operand]) -> bool {
    if isa != Isa::X86 {
        return ["cmp", "cmn", "tst", "adds", "subs", "ands"].contains(&name);
    }
    let has = |class| operands.iter().any(|operand| operand.has(class));
    let updates_register = operands.last().is_some_and(|last| last.is_register());
    !(has(MEMORY) && has(INTEGER | RELOCATION))
        && (is_sized(name, &["cmp", "test"])
            || updates_register && is_sized(name, &["add", "sub", "and", "inc", "dec"]))
}

pub fn arithmetic(machine: &Machine, name: &str, operands: &[Operand]) -> Arithmetic {
    let is = |stems: &[&str]| is_sized(name, stems);
    let sign = if name.starts_with("sub") || name.starts_with("dec") { -1 } else { 1 };
    let (whole, number) = (is_whole_register, |operand: Operand| operand.has(INTEGER));
    if machine.isa() == Isa::X86 {
        return match *operands {
            [_] if is(&["push", "pop"]) => Arithmetic::Stack(if is(&["pop"]) { 8 } else { -8 }),
            [] if ["cltq", "cdqe"].contains(&name) => Arithmetic::Widen,
            [.., target] if !whole(target) => Arithmetic::Unknown,
            [_] if is(&["inc", "dec"]) => Arithmetic::Offset(0, sign),
            [_, _] if is(&["lea"]) => Arithmetic::Address,
            [source, _] if whole(source) && is(&["mov", "movsl", "movsxd", "movsx"]) => {
                Arithmetic::Offset(0, 0)
            }
            [source, _] if whole(source) && is(&["add", "sub"]) => {
                Arithmetic::AddRegister(1, 0, sign)
            }
            [source, _] if number(source) && is(&["add", "sub"]) => {
                Arithmetic::AddImmediate(1, sign)
            }
            [source, _] if number(source) && is(&["mov"]) => Arithmetic::Immediate,
            [source, _] if number(source) && is(&["shl", "sal"]) => Arithmetic::Shift(1),
            _ => Arithmetic::Unknown,
        };
    }
    let sums = ["add", "adds", "sub", "subs"].contains(&name);
    // SVE's `incw` adds the number of words in a vector.
    let elements =
        ["b", "h", "w", "d"].iter().position(|size| name.strip_prefix("inc") == Some(size));
    match (operands, elements.zip(machine.vector_bits())) {
        (&[target, ..], _) if !whole(target) => Arithmetic::Unknown,
        (&[_], Some((size, bits))) => Arithmetic::Offset(0, i64::from(bits) >> (3 + size)),
        (&[_, source], _) if whole(source) && ["mov", "sxtw", "uxtw"].contains(&name) => {
            Arithmetic::Offset(1, 0)
        }
        (&[_, source], _) if number(source) && name == "mov" => Arithmetic::Immediate,
        (&[_, _, last], _) if sums && number(last) => Arithmetic::AddImmediate(1, sign),
        (&[_, _, last], _) if sums && whole(last) => Arithmetic::AddRegister(1, 2, sign),
        (&[_, _, last], _) if name == "lsl" && number(last) => Arithmetic::Shift(1),
        _ => Arithmetic::Unknown,
    }
}
