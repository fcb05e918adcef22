//! `specbake kernels`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::ensure;
use specbake::columns::terminal_width;
use specbake_kernels::{Registry, paddle_operator_files};

use crate::io;

/// Join operator files with a kernel list, and print the rows as JSON.
#[derive(clap::Args)]
pub struct Args {
    /// Operator files, Paddle's or PyTorch's.
    #[arg(long, value_name = "FILE", num_args = 1..)]
    ops: Vec<PathBuf>,
    /// A Paddle checkout of any era, to find the operator files in.
    #[arg(long = "paddle_root_path", value_name = "DIR")]
    paddle_root: Option<PathBuf>,
    /// The kernel list; `-` is stdin. PyTorch's operators need none.
    #[arg(long, visible_alias = "kernel_info_file", value_name = "FILE", default_value = "-")]
    kernels: PathBuf,
    /// The list of kernels and their infer-meta functions, which overrides the operators'.
    #[arg(long, visible_alias = "infermeta_wrap_file", value_name = "FILE")]
    wraps: Option<PathBuf>,
    /// Instead, report gaps, repeats and junk, and what each operator runs on.
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, default_missing_value = "text", ignore_case = true)]
    report: Option<Style>,
    /// Another way to give the report's format.
    #[arg(long, requires = "report", ignore_case = true)]
    format: Option<Style>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Style {
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> anyhow::Result<()> {
        ensure!(
            !self.ops.iter().any(|path| io::is_stdin(path)),
            "only the kernel list can be on stdin"
        );
        if let Some(root) = &self.paddle_root {
            self.ops.extend(paddle_operator_files(root)?);
        }
        let list = Some(&*self.kernels).filter(|path| !io::is_stdin(path));
        let (registry, warnings) = Registry::read(&self.ops, list, self.wraps.as_deref())?;
        warnings.iter().for_each(|warning| io::tell(format_args!("{warning}\n")));
        let style = match self.format.or(self.report) {
            None => return Ok(registry.write_json(out)?),
            Some(Style::Text) => specbake_kernels::Style::Text(terminal_width()),
            Some(Style::Csv) => specbake_kernels::Style::Csv,
            Some(Style::Markdown) => specbake_kernels::Style::Markdown,
        };
        Ok(registry.write_report(out, style)?)
    }
}
