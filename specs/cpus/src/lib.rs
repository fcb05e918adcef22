//! The names and specs of [specbake](https://docs.rs/specbake)'s built-in CPUs, and host detection.
//!
//! The generator, the build script and the library all need these. Use `specbake::cpus`: nothing
//! here is stable.

#![no_std]

#[cfg(feature = "std")]
extern crate std;

mod host;
mod names;
#[cfg(feature = "specs")]
mod specs;

pub use host::host;
pub use names::{CORES, Meaning, STAND_INS, core_for, former_core, is_named, meaning};
#[cfg(feature = "specs")]
pub use specs::{LLVM_MODELS, LlvmModel, llvm_model, spec};
