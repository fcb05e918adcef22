//! Makes, measures and corrects the CPU tables of [specbake](https://docs.rs/specbake).

mod entry;
mod error;
mod import;
mod measure;
mod process;

pub use entry::Entry;
pub use error::Error;
pub use import::import_llvm;
pub use measure::{Figure, Measurements, Verdict, measure};

/// What the benchmarks share with this crate. Nothing here is stable.
#[doc(hidden)]
pub mod __internal {
    pub use crate::measure::Harness;
}

/// Mnemonics as they start a form in a spec.
fn spec_head(mnemonics: &[&str]) -> String {
    if let [one] = mnemonics { (*one).to_owned() } else { format!("[{}]", mnemonics.join(", ")) }
}
