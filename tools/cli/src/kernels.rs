//! `specbake kernels`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use specbake::__internal::{Listed, Printable};
use specbake::columns::{ColumnInfo, Format, Writer};
use specbake_gen::__internal::kernels::{self, Coverage, Registry};

use crate::io;

/// Where Paddle has kept its operators, newest first.
const PADDLE_OPS: [&str; 4] = [
    "paddle/phi/ops/yaml/ops.yaml",
    "paddle/phi/api/yaml/ops.yaml",
    "paddle/phi/api/yaml/api.yaml",
    "python/paddle/utils/code_gen/api.yaml",
];

/// Join operator files with a kernel list, and print the rows as JSON.
#[derive(clap::Args)]
pub struct Args {
    /// Operator files.
    #[arg(long, value_name = "FILE", num_args = 1..)]
    ops: Vec<PathBuf>,
    /// A Paddle checkout of any era, to find the operator file in.
    #[arg(long = "paddle_root_path", value_name = "DIR")]
    paddle_root: Option<PathBuf>,
    /// The kernel list; `-` is stdin.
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
        self.ops.extend(self.paddle_root.as_deref().map(paddle_ops).transpose()?);
        let list = Some(&*self.kernels).filter(|path| !io::is_stdin(path));
        let (registry, warnings) = kernels::read_files(&self.ops, list, self.wraps.as_deref())?;
        warnings.iter().for_each(|warning| io::tell(format_args!("{warning}\n")));
        match self.format.or(self.report) {
            None => json(&registry, out),
            Some(Style::Csv) => csv(&registry.coverage(), out),
            Some(style) => sections(&registry.coverage(), style, out),
        }
    }
}

fn paddle_ops(root: &Path) -> anyhow::Result<PathBuf> {
    let found = PADDLE_OPS.iter().map(|file| root.join(file)).find(|path| path.is_file());
    found.with_context(|| format!("`{}` has none of {}", root.display(), Listed(PADDLE_OPS.iter())))
}

/// One line, spaced as Python's `json.dumps` does.
fn json(registry: &Registry, out: &mut impl Write) -> anyhow::Result<()> {
    let list = |items: Vec<String>| format!("[{}]", items.join(", "));
    let rows = registry
        .rows()
        .map(|row| list(row.map(|field| serde_json::Value::from(field).to_string()).collect()));
    Ok(writeln!(out, "{}", list(rows.collect()))?)
}

fn columns(first: &[&'static str], rest: &[&str]) -> Vec<ColumnInfo> {
    let headers =
        first.iter().copied().chain(rest.iter().map(|&header| &*header.to_owned().leak()));
    headers.map(|header| ColumnInfo::new(header, header)).collect()
}

fn matrix(coverage: &Coverage<'_>) -> Vec<Vec<String>> {
    let row = |&(operator, backend, dtypes): &(&str, &str, u64)| {
        let marks =
            (0..coverage.dtypes.len()).map(|at| if dtypes >> at & 1 == 1 { "x" } else { "" });
        [operator, backend].into_iter().chain(marks).map(str::to_owned).collect()
    };
    coverage.matrix.iter().map(row).collect()
}

/// One table, whose first column says which part of the report a row is of.
fn csv(coverage: &Coverage<'_>, out: &mut impl Write) -> anyhow::Result<()> {
    let columns = columns(&["Section", "Detail", "Name", "Backend"], &coverage.dtypes);
    let mut writer = Writer::new(out, columns, Format::Csv)?;
    writer.header()?;
    for (title, findings) in &coverage.findings {
        findings
            .iter()
            .try_for_each(|finding| writer.row([title, &*finding.detail, finding.name]))?;
    }
    for row in matrix(coverage) {
        writer.row(["Matrix", ""].into_iter().chain(row.iter().map(String::as_str)))?;
    }
    Ok(())
}

fn sections(coverage: &Coverage<'_>, style: Style, out: &mut impl Write) -> anyhow::Result<()> {
    type Table = fn(&[ColumnInfo], &[Vec<String>]) -> String;
    let mut section = |title, columns: &[ColumnInfo], rows: &[Vec<String>], as_text: Table| {
        let (mark, table): (_, Table) =
            if style == Style::Markdown { ("## ", markdown_table) } else { ("", as_text) };
        writeln!(out, "{mark}{title}: {}\n", rows.len())?;
        if rows.is_empty() { Ok(()) } else { writeln!(out, "{}", table(columns, rows)) }
    };
    for (title, findings) in &coverage.findings {
        let rows: Vec<_> = findings
            .iter()
            .map(|finding| vec![finding.name.to_owned(), finding.detail.clone()])
            .collect();
        section(*title, &columns(&["Name", "Detail"], &[]), &rows, io::aligned)?;
    }
    let columns = columns(&["Operator", "Backend"], &coverage.dtypes);
    Ok(section("Matrix", &columns, &matrix(coverage), fitted_matrix)?)
}

/// In a terminal too narrow for the dtypes' names, each has a letter, which a key explains.
fn fitted_matrix(columns: &[ColumnInfo], rows: &[Vec<String>]) -> String {
    const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-";
    let needed: usize = io::widths(columns, rows).iter().map(|width| width + 1).sum();
    let (mut columns, mut key) = (columns.to_vec(), String::new());
    if io::terminal_width().is_some_and(|room| room < needed) {
        for (at, info) in columns[2..].iter_mut().enumerate() {
            key += &format!("{} {}\n", &LETTERS[at..=at], info.header);
            *info = ColumnInfo::new(info.name, &LETTERS[at..=at]);
        }
    }
    key + &io::aligned(&columns, rows)
}

fn markdown_table(columns: &[ColumnInfo], rows: &[Vec<String>]) -> String {
    let line = |cells: &mut dyn Iterator<Item = &str>| {
        let mut line = String::from("|");
        for cell in cells {
            line.push(' ');
            for c in Printable(cell).to_string().chars() {
                line.extend("\\`*_[]<>|&~!$".contains(c).then_some('\\').into_iter().chain([c]));
            }
            line.push_str(" |");
        }
        line + "\n"
    };
    let head = line(&mut columns.iter().map(|info| info.header))
        + &line(&mut columns.iter().map(|_| "---"));
    rows.iter().fold(head, |table, row| table + &line(&mut row.iter().map(String::as_str)))
}
