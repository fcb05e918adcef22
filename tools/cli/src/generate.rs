//! `specbake gen`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use specbake_gen::__internal::Route;

use crate::io;

const MAX_CHECKED_MEBIBYTES: u64 = 128;

/// Print or write the Rust that a spec generates.
#[derive(clap::Args)]
pub struct Args {
    /// The spec; `-` is stdin.
    #[arg(default_value = "-")]
    spec: PathBuf,
    /// Write to this file instead of stdout.
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write nothing, and fail if the output file is stale.
    #[arg(long, requires = "output")]
    check: bool,
    /// Treat warnings as errors.
    #[arg(long)]
    strict: bool,
    /// How generated code reaches the specbake crate.
    #[arg(long, value_name = "PATH", default_value = "::specbake")]
    crate_path: String,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let spec = io::spec(&self.spec)?.strict(self.strict).crate_path(self.crate_path);
        let (baked, inputs) = spec.bake_watching(Route::Program);
        let baked = baked?;
        if let Some(Ok(output)) = self.output.as_ref().map(|path| path.canonicalize()) {
            let is_output = |input: &PathBuf| input.canonicalize().is_ok_and(|path| path == output);
            ensure!(
                !inputs.iter().any(is_output),
                "`{}` is an input; give `-o` another file",
                output.display()
            );
        }
        io::show_warnings(&baked);
        match &self.output {
            Some(path) if self.check => {
                let name = path.display();
                let committed = io::read_text(path, MAX_CHECKED_MEBIBYTES)
                    .with_context(|| format!("cannot read `{name}`"))?;
                ensure!(
                    baked.matches(&committed),
                    "`{name}` is stale; run this command without `--check`"
                );
                Ok(())
            }
            file => io::deliver(&baked.source(), file.as_deref(), out),
        }
    }
}
