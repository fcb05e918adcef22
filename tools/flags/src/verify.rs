//! Trying each argument on a compiler.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::process::Output;

use rayon::prelude::*;
use specbake_gen::__internal::Compiler;
use specbake_io::{Limits, Temporary};

use crate::Error;

/// A loop with a call in it, so that most passes have something to do.
const PROBE: &str = "static int twice(int x) { return x + x; }
int total(int *to, const int *from, int n) {
  int i, sum = 0;
  for (i = 0; i < n; i++) sum += to[i] = twice(from[i]);
  return sum;
}
";
const LIMITS: Limits = Limits { seconds: 10, mebibytes: 8 };

/// Finds the arguments that a compiler rejects.
#[derive(Debug, Clone)]
pub struct Verifier(Compiler);

impl Verifier {
    /// As in `CC`, `command` may have a wrapper or arguments.
    pub fn new(command: &str) -> Self {
        Self(Compiler::new(command))
    }

    /// Compiles a small file with each argument, in parallel, and gives those that fail or hang.
    /// `tried` is called after each.
    ///
    /// # Errors
    ///
    /// If the compiler cannot compile the file even without them.
    pub fn rejected(
        &self,
        arguments: &[String],
        tried: impl Fn() + Sync,
    ) -> Result<BTreeSet<String>, Error> {
        let cannot = |error| {
            Error(format!("cannot compile a plain C file, so nothing can be verified: {error}"))
        };
        let plain = self.compile("-O2").map_err(cannot)?;
        if !plain.status.success() {
            let complaint = String::from_utf8_lossy(&plain.stderr);
            let complaint = complaint.lines().next().unwrap_or("the compiler failed");
            return Err(cannot(io::Error::other(complaint)));
        }
        let verdicts = arguments.par_iter().map(|argument| match self.compile(argument) {
            Ok(output) => Ok((!output.status.success()).then(|| argument.clone())),
            Err(error) if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::FileTooLarge) => {
                Ok(Some(argument.clone()))
            }
            Err(error) => Err(Error(format!("cannot run the compiler: {error}"))),
        });
        verdicts.inspect(|_| tried()).filter_map(Result::transpose).collect()
    }

    fn compile(&self, argument: &str) -> io::Result<Output> {
        // Some options write files of their own, beside the output or in the working directory.
        let folder = Temporary::new(|| Ok(tempfile::tempdir()?.keep()))?;
        fs::write(folder.path().join("probe.c"), PROBE)?;
        let mut command = self.0.command();
        command
            .current_dir(folder.path())
            .args(["-O2", argument, "-S", "probe.c", "-o", "probe.s"]);
        specbake_io::run(&mut command, LIMITS)
    }
}
