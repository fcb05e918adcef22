//! What an instruction costs on one CPU.
//!
//! An `instructions` spec or an OSACA machine file is baked into an [`InstructionTable`]. Ask it
//! for the [`Cost`] of a line of assembly, or of a mnemonic and typed [`Operand`]s.

mod asm;
#[cfg(feature = "alloc")]
mod balance;
mod bits;
mod cost;
mod error;
mod fact;
mod layout;
mod machine;
mod operand;
mod origin;
mod parts;
mod pattern;
mod register;
mod search;
mod table;

#[cfg(feature = "alloc")]
pub use balance::PortBalance;
pub use cost::{Cost, PortGroup};
pub use error::{LookupError, LookupErrorKind};
pub use fact::{Fact, FactKind};
pub use machine::{Isa, Machine};
pub use operand::{Element, Operand};
pub use origin::{Origin, Part, Provenance};
pub use parts::{Domain, Endpoint};
pub use pattern::Pattern;
pub use table::{Form, InstructionTable};

/// What the generator and the tools share with this module. Nothing here is stable.
#[doc(hidden)]
pub mod __internal {
    pub use super::asm::{Argument, Statement};
    pub use super::register::{Register, RegisterFile};

    /// The meaning of each bit of an operand or pattern.
    pub mod bits {
        pub use super::super::bits::*;
    }

    /// The sections and records of a packed instruction table.
    pub mod layout {
        pub use super::super::layout::*;
    }
}
