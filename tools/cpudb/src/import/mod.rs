//! Making `instructions` specs from other projects' models and measurements.

mod fold;
mod llvm;
pub mod published;

pub use self::llvm::import_llvm;
pub use self::published::{Format, Imported, Published};
