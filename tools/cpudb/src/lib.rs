//! Makes, measures and corrects the CPU tables of [specbake](https://docs.rs/specbake).

mod entry;
mod error;
mod import;

pub use entry::Entry;
pub use error::Error;
pub use import::import_llvm;
