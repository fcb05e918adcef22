//! Reads a GPU profile into one row per kernel, with its operator, shapes, flops and bytes.
//!
//! It takes PyProf's records, traces of `torch.profiler`, and the SQLite files of Nsight Systems
//! and nvprof, and tells them apart by their content.
//!
//! ```
//! use specbake_profile::{Column, Profile};
//!
//! let trace = r#"{"traceEvents": [
//!   {"ph": "X", "cat": "cpu_op", "name": "aten::mm", "pid": 1, "tid": 1, "ts": 0, "dur": 9,
//!    "args": {"Input Dims": [[2, 3], [3, 5]], "Input type": ["float", "float"]}},
//!   {"ph": "X", "cat": "cuda_runtime", "name": "cudaLaunchKernel", "pid": 1, "tid": 1,
//!    "ts": 2, "dur": 4, "args": {"correlation": 7}},
//!   {"ph": "X", "cat": "kernel", "name": "sgemm", "ts": 5, "dur": 1.005, "args": {"correlation": 7}}
//! ]}"#;
//! let profile = Profile::read(trace.as_bytes())?;
//! let kernel = &profile.kernels()[0];
//! assert_eq!((kernel.nanoseconds(), kernel.flops()), (1005, 60));
//! assert_eq!(kernel.cell(Column::Params).to_string(), "M=5,N=2,K=3,fp32,");
//! # Ok::<(), specbake_profile::Error>(())
//! ```

mod cell;
mod error;
mod kernel;
mod link;
mod listing;
mod name;
mod read;
mod room;
mod totals;
mod work;

use std::io::Read;
use std::path::Path;

pub use specbake::profile::Column;

pub use self::cell::Cell;
pub use self::error::Error;
pub use self::kernel::Kernel;
pub use self::listing::{Listing, ListingError, Order};
pub use self::totals::Total;

/// The kernels of a profile, in the order in which they ran.
#[derive(Debug, Clone)]
pub struct Profile {
    kernels: Vec<Kernel>,
    flops_without_kernel: u128,
}

impl Profile {
    /// Reads a file, which may be compressed with gzip.
    ///
    /// # Errors
    ///
    /// If it cannot be read, or is no profile, or is malformed or cut short.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with_progress(path, |_| ())
    }

    /// As [`open`](Self::open), telling `progress` how many bytes of the file have been read.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn open_with_progress(
        path: impl AsRef<Path>,
        mut progress: impl FnMut(u64),
    ) -> Result<Self, Error> {
        let file = std::fs::File::open(&path)?;
        let place = file.metadata()?.is_file().then_some(path.as_ref());
        read::any(&mut &file, place, &mut progress)
    }

    /// Reads a stream. An SQLite database is first copied to a temporary file.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn read(mut input: impl Read) -> Result<Self, Error> {
        read::any(&mut input, None, &mut |_| ())
    }

    /// Every kernel. Copies and fills by the driver are not kernels.
    pub fn kernels(&self) -> &[Kernel] {
        &self.kernels
    }

    /// Sums over the kernels that agree in `columns`, the longest time first.
    pub fn totals(&self, columns: &[Column]) -> Vec<Total<'_>> {
        totals::by(&self.kernels, columns)
    }

    /// The flops of a trace's matrix products that are in no row, as they ran on the CPU or the
    /// profiler lost their kernel.
    pub fn flops_without_kernel(&self) -> u128 {
        self.flops_without_kernel
    }
}
