//! Joins operator files with a kernel list, and reports what the registry lacks or repeats.
//!
//! ```no_run
//! use specbake_kernels::{Registry, Style, paddle_operator_files};
//!
//! let ops = paddle_operator_files("Paddle".as_ref())?;
//! let (registry, _warnings) = Registry::read(&ops, Some("kernels.txt".as_ref()), None)?;
//! registry.write_report(std::io::stdout(), Style::Markdown)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod paddle;
mod report;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use specbake_gen::__internal::kernels;
use specbake_gen::{Error, Problem};

pub use self::paddle::paddle_operator_files;
pub use self::report::Style;

/// Operators and kernels, joined.
pub struct Registry(kernels::Registry);

impl Registry {
    /// Reads operator files, a kernel list and a list of infer-meta functions, and gives the warnings.
    /// Without a kernel list, stdin is read, unless the operators come with their kernels.
    ///
    /// # Errors
    ///
    /// With every problem in the files.
    pub fn read(
        ops: &[PathBuf],
        kernels: Option<&Path>,
        wraps: Option<&Path>,
    ) -> Result<(Self, Vec<Problem>), Error> {
        kernels::read_files(ops, kernels, wraps)
            .map(|(registry, warnings)| (Self(registry), warnings))
    }

    /// Writes the fields of each kernel and its infer-meta function, as one line of JSON that is
    /// spaced as Python's `json.dumps` does.
    ///
    /// # Errors
    ///
    /// If the output fails.
    pub fn write_json(&self, mut out: impl Write) -> io::Result<()> {
        let list = |items: Vec<String>| format!("[{}]", items.join(", "));
        let rows = self
            .0
            .rows()
            .map(|row| list(row.map(|field| serde_json::Value::from(field).to_string()).collect()));
        writeln!(out, "{}", list(rows.collect()))
    }

    /// Writes gaps, repeats and junk, then the dtypes that each operator has on each backend.
    ///
    /// # Errors
    ///
    /// If the output fails.
    pub fn write_report(&self, out: impl Write, style: Style) -> io::Result<()> {
        report::write(&self.0.coverage(), style, out)
    }
}
