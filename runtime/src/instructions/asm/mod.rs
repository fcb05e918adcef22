//! Reading one line of assembly, without allocating.

mod aarch64;
mod att;
mod cursor;
mod intel;
mod x86;
mod x86_registers;

pub(super) use self::aarch64::branches_on_flags;
use self::cursor::Cursor;
use super::layout::MAX_OPERANDS;
use super::{Isa, LookupError, LookupErrorKind, Operand};

type Result<T> = core::result::Result<T, LookupError>;

const NO_INSTRUCTION: LookupError = LookupError::new(LookupErrorKind::NoInstruction);

/// An architectural register, whatever part of it an instruction names: `eax` and `rax` are one,
/// as are `d0`, `v0` and `z0`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Register(u8);

impl Register {
    #[doc(hidden)]
    pub const COUNT: usize = 96;

    /// A general register by its number in the encoding, modulo 32: `rax` is 0, `rcx` 1, `sp` 31.
    pub const fn gpr(number: u8) -> Self {
        Self(number % 32)
    }

    /// A vector or floating-point register, modulo 32.
    pub const fn vector(number: u8) -> Self {
        Self(32 + number % 32)
    }

    /// An AVX-512 mask or an SVE predicate, modulo 16.
    pub const fn mask(number: u8) -> Self {
        Self(64 + number % 16)
    }

    /// An MMX register, modulo 8.
    pub const fn mmx(number: u8) -> Self {
        Self(80 + number % 8)
    }

    #[doc(hidden)]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// An operand with all that the line says of it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Argument<'a> {
    /// The shape, which decides the cost.
    pub operand: Operand,
    /// The register, or the base of an address. `None` also for one that carries no dependency.
    pub register: Option<Register>,
    /// The index of an address, or the register that a post-index adds.
    pub index: Option<Register>,
    /// The write mask.
    pub mask: Option<Register>,
    /// What the index, or a register shifted left, is multiplied by.
    pub scale: u8,
    /// The immediate, the offset, the address of a label, or what a post-index adds.
    pub value: i64,
    /// The label, or the symbol in the immediate or offset; else empty.
    pub symbol: &'a str,
}

impl Argument<'_> {
    /// An operand without registers or value.
    #[inline]
    pub const fn new(operand: Operand) -> Self {
        Self { operand, register: None, index: None, mask: None, scale: 1, value: 0, symbol: "" }
    }
}

impl From<Argument<'_>> for Operand {
    #[inline]
    fn from(argument: Argument<'_>) -> Self {
        argument.operand
    }
}

/// One instruction. `T` is [`Argument`], or [`Operand`] to let the compiler drop the details.
#[derive(Debug, Clone, Copy)]
pub struct Statement<'a, T> {
    /// `lock`, `rep` or `repne`. Other prefixes cost nothing and are dropped.
    pub prefix: Option<&'static str>,
    /// The mnemonic as written.
    pub mnemonic: &'a str,
    /// The operands in the table's order, then empty ones.
    pub slots: [T; MAX_OPERANDS],
    /// How many operands there are.
    pub count: usize,
}

impl<'a, T: From<Argument<'a>> + Copy> Default for Statement<'a, T> {
    #[inline]
    fn default() -> Self {
        let slots = [Argument::new(Operand(0)).into(); MAX_OPERANDS];
        Self { prefix: None, mnemonic: "", slots, count: 0 }
    }
}

impl<'a, T: From<Argument<'a>> + Copy> Statement<'a, T> {
    /// Parses `line`.
    pub fn parse(isa: Isa, line: &'a str) -> Result<Self> {
        let mut statement = Self::default();
        statement.read(isa, line, |_| ()).map(|()| statement)
    }

    /// The operands in the table's order.
    pub fn operands(&self) -> &[T] {
        &self.slots[..self.count]
    }

    /// Parses into an empty statement, which spares the hot path a copy. `early` gets the first
    /// word before the operands are read, and its answer is passed on.
    #[inline]
    pub(super) fn read<R>(
        &mut self,
        isa: Isa,
        line: &'a str,
        early: impl FnOnce(&str) -> R,
    ) -> Result<R> {
        let mut cursor = Cursor::new(line);
        let excuse = |error| if is_heading(line) { NO_INSTRUCTION } else { error };
        self.mnemonic = mnemonic(isa, &mut cursor).map_err(excuse)?;
        let answer = early(self.mnemonic);
        match isa {
            Isa::X86 => x86::read(&mut cursor, self).map_err(excuse)?,
            Isa::AArch64 => aarch64::read(&mut cursor, self).map_err(excuse)?,
        }
        Ok(answer)
    }

    #[inline]
    fn push(&mut self, cursor: &Cursor<'_>, argument: Argument<'a>) -> Result<()> {
        let slot = self.slots.get_mut(self.count).ok_or(cursor.expected("no more operands"))?;
        *slot = argument.into();
        self.count += 1;
        Ok(())
    }
}

/// Reads the first word of the instruction, past labels and objdump's address and machine code.
#[inline]
fn mnemonic<'a>(isa: Isa, cursor: &mut Cursor<'a>) -> Result<&'a str> {
    let word = cursor.skip_blanks().first_word();
    if !matches!(cursor.peek(), b':' | 0x80..)
        && word.as_bytes().first().is_some_and(u8::is_ascii_alphabetic)
    {
        return Ok(word);
    }
    mnemonic_after_labels(isa, cursor, word)
}

#[cold]
fn mnemonic_after_labels<'a>(
    isa: Isa,
    cursor: &mut Cursor<'a>,
    mut word: &'a str,
) -> Result<&'a str> {
    let mut after_address = false;
    loop {
        let is_hex = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        if word.is_empty() && cursor.peek() == b'"' {
            word = cursor.symbol();
        } else if word.is_empty() && (cursor.eat_str("\u{feff}") || cursor.skip_braces()) {
            // A byte-order mark, or a request for an encoding such as `{vex}`.
            word = cursor.skip_blanks().word();
        } else if cursor.peek() > 0x7f {
            // A label with letters beyond ASCII.
            word = cursor.symbol();
            if cursor.peek() != b':' {
                return Err(cursor.expected("`:`"));
            }
        } else if !word.is_empty() && cursor.eat(b':') {
            after_address = is_hex;
            word = cursor.skip_blanks().word();
        } else if after_address && is_hex && is_machine_code(isa, word, cursor) {
            word = cursor.skip_blanks().word();
        } else {
            return match word.as_bytes().first() {
                // `objdump -r` lists relocations among the instructions.
                _ if after_address && word.starts_with("R_") => Err(NO_INSTRUCTION),
                Some(first) if first.is_ascii_alphabetic() => Ok(word),
                Some(b'.') => Err(NO_INSTRUCTION),
                _ if (is_hex || word.is_empty()) && cursor.skip_blanks().at_end() => {
                    Err(NO_INSTRUCTION)
                }
                _ => Err(cursor.expected("a mnemonic")),
            };
        }
    }
}

/// Whether a hexadecimal word after objdump's address is machine code, not AArch64's `dc`.
fn is_machine_code(isa: Isa, word: &str, after: &Cursor<'_>) -> bool {
    match word.len() {
        2 => isa == Isa::X86 || after.peek() != b'\t',
        digits => digits == 8,
    }
}

/// Whether objdump prints `line` above a file or a section.
#[cold]
fn is_heading(line: &str) -> bool {
    line.starts_with("Disassembly of section ")
        || line.starts_with("In archive ")
        || line.split(':').skip(1).any(|rest| rest.trim_start().starts_with("file format "))
}
