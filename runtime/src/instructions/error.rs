//! Why a line has no cost.

use core::fmt;

/// Why [`InstructionTable::lookup`](super::InstructionTable::lookup) gave no cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LookupError {
    kind: LookupErrorKind,
    offset: usize,
    expected: &'static str,
}

/// The sorts of [`LookupError`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LookupErrorKind {
    /// The line is blank, or only a label, directive or comment.
    NoInstruction,
    /// The line is not assembly for the table's instruction set.
    Syntax,
    /// The table has nothing of that name.
    UnknownMnemonic,
    /// The table has the mnemonic, but not with these operands.
    UnknownForm,
}

impl LookupError {
    pub(super) const fn new(kind: LookupErrorKind) -> Self {
        Self { kind, offset: 0, expected: "" }
    }

    pub(super) const fn syntax(offset: usize, expected: &'static str) -> Self {
        Self { kind: LookupErrorKind::Syntax, offset, expected }
    }

    /// What went wrong.
    pub const fn kind(&self) -> LookupErrorKind {
        self.kind
    }

    /// For a syntax error, the byte of the line at which it was noticed.
    pub const fn offset(&self) -> Option<usize> {
        if matches!(self.kind, LookupErrorKind::Syntax) { Some(self.offset) } else { None }
    }
}

impl fmt::Display for LookupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            LookupErrorKind::NoInstruction => f.write_str("the line holds no instruction"),
            LookupErrorKind::Syntax => {
                write!(f, "expected {} at column {}", self.expected, self.offset + 1)
            }
            LookupErrorKind::UnknownMnemonic => f.write_str("the table has no such mnemonic"),
            LookupErrorKind::UnknownForm => {
                f.write_str("the table has this mnemonic, but not with these operands")
            }
        }
    }
}

impl core::error::Error for LookupError {}
