//! Makes, measures and corrects the CPU tables of [specbake](https://docs.rs/specbake).

mod answer;
mod base;
mod entry;
mod error;
mod import;
mod measure;
mod process;
mod record;
mod report;
mod spec;

pub use answer::Answer;
use base::bake;
pub use entry::Entry;
pub use error::Error;
pub use import::{Format, Imported, Published, import_llvm};
pub use measure::{Figure, Measurements, Timing, Verdict, measure, measure_loops};
pub use report::{FactRow, FigureRow};

/// What the benchmarks share with this crate. Nothing here is stable.
#[doc(hidden)]
pub mod __internal {
    pub use crate::import::published::{Agreement, agreement};
    pub use crate::measure::Harness;
}
