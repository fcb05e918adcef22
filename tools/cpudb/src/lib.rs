//! Makes, measures and corrects the CPU tables of [specbake](https://docs.rs/specbake).

mod entry;
mod error;

pub use entry::Entry;
pub use error::Error;
