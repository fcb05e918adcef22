//! Trying each argument on a compiler.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::Duration;
use std::{fs, io};

use rayon::prelude::*;
use specbake_gen::__internal::Compiler;
use wait_timeout::ChildExt;

use crate::Error;

/// A loop with a call in it, so that most passes have something to do.
const PROBE: &str = "static int twice(int x) { return x + x; }
int total(int *to, const int *from, int n) {
  int i, sum = 0;
  for (i = 0; i < n; i++) sum += to[i] = twice(from[i]);
  return sum;
}
";
const TIME_LIMIT: Duration = Duration::from_secs(10);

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
        let accepts = |argument| {
            self.accepts(argument)
                .map_err(|error| Error(format!("cannot run the compiler: {error}")))
        };
        if !accepts("-O2")? {
            return Err(Error(
                "the compiler cannot compile a plain C file, so nothing can be verified".to_owned(),
            ));
        }
        let verdicts = arguments.par_iter().map(|argument| {
            accepts(argument).map(|accepted| (!accepted).then(|| argument.clone()))
        });
        verdicts.inspect(|_| tried()).filter_map(Result::transpose).collect()
    }

    fn accepts(&self, argument: &str) -> io::Result<bool> {
        // Some options write files of their own, beside the output or in the working directory.
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("probe.c"), PROBE)?;
        let mut command = self.0.command();
        command.current_dir(&folder).args(["-O2", argument, "-S", "probe.c", "-o", "probe.s"]);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        match child.wait_timeout(TIME_LIMIT)? {
            Some(status) => Ok(status.success()),
            None => child.kill().and_then(|()| child.wait()).map(|_| false),
        }
    }
}
