//! `specbake prof`.

mod totals;

use std::cmp::Reverse;
use std::fmt::{Display, Write as _};
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail, ensure};
use serde::{Serialize, Serializer};
use specbake::Columns;
use specbake::columns::{ColumnInfo, Format, Writer};
use specbake_profile::{Column, Kernel, Profile};

use crate::io;

/// The columns that add up, and that sort with the largest first.
const AMOUNTS: [Column; 3] = [Column::Sil, Column::Flops, Column::Bytes];

/// Show a GPU profile, one row per kernel.
#[derive(clap::Args)]
#[command(after_help = format!("Columns:\n{}", Column::help()))]
pub struct Args {
    /// PyProf's records, a torch.profiler trace, or SQLite from Nsight Systems or nvprof.
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The columns to show, with commas between.
    #[arg(short, long, value_delimiter = ',', value_parser = Column::value_parser(), hide_possible_values = true)]
    columns: Vec<Column>,
    /// Totals for each value of these columns, with share of time and achieved rates.
    #[arg(long, value_name = "COLUMNS", conflicts_with = "columns")]
    #[arg(value_delimiter = ',', value_parser = Column::value_parser(), hide_possible_values = true)]
    by: Vec<Column>,
    /// Order by this column: sil, flops and bytes from the largest, others from the smallest.
    /// Totals also have calls and share.
    #[arg(long, value_name = "COLUMN", value_parser = Order::parse)]
    sort: Option<Order>,
    /// Only the first N rows; without --sort, those with the most time.
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    #[command(flatten)]
    style: Style,
}

#[derive(clap::Args)]
#[group(multiple = false)]
struct Style {
    /// Print CSV.
    #[arg(long)]
    csv: bool,
    /// Print JSON Lines.
    #[arg(long, alias = "jsonl")]
    json: bool,
    /// Fixed columns within this width. 0 joins cells with a space, as when output is piped.
    #[arg(short, long, allow_negative_numbers = true)]
    width: Option<i64>,
}

#[derive(Clone, Copy)]
enum Order {
    Column(Column),
    Calls,
}

impl Order {
    fn parse(text: &str) -> anyhow::Result<Self> {
        Ok(match &*text.trim().to_ascii_lowercase() {
            "calls" => Self::Calls,
            "share" => Self::Column(Column::Sil),
            _ => match *Column::select(text)? {
                [column] => Self::Column(column),
                _ => bail!("give one column"),
            },
        })
    }
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let name = match io::is_stdin(&self.file) {
            true => "stdin".to_owned(),
            false => format!("`{}`", self.file.display()),
        };
        let profile = self.read().with_context(|| format!("cannot read {name}"))?;
        ensure!(!profile.kernels().is_empty(), "{name} holds no GPU kernel; was the GPU profiled?");
        if self.by.is_empty() {
            self.kernels(&profile, out)?;
        } else {
            totals::print(&self, &profile, out)?;
        }
        let shows_flops = !self.by.is_empty() || self.columns.contains(&Column::Flops);
        if let (flops @ 1.., true) = (profile.flops_without_kernel(), shows_flops) {
            io::tell(format_args!(
                "note: matrix products of {flops} flops have no kernel, and so no row"
            ));
        }
        Ok(())
    }

    fn read(&self) -> Result<Profile, specbake_profile::Error> {
        /// Smaller files are read before a bar could be seen.
        const LONG: u64 = 32 << 20;
        if io::is_stdin(&self.file) {
            return Profile::read(std::io::stdin().lock());
        }
        let len = std::fs::metadata(&self.file)?.len();
        let bar = (len >= LONG).then(|| io::progress(len, "{bytes} of {total_bytes}"));
        let profile = Profile::open_with_progress(&self.file, |done| {
            bar.iter().for_each(|bar| bar.set_position(done));
        });
        bar.iter().for_each(indicatif::ProgressBar::finish_and_clear);
        profile
    }

    fn kernels(&self, profile: &Profile, out: &mut impl Write) -> anyhow::Result<()> {
        let mut kernels: Vec<&Kernel> = profile.kernels().iter().collect();
        match self.sort.or(self.top.map(|_| Order::Column(Column::Sil))) {
            Some(Order::Column(by)) if AMOUNTS.contains(&by) => {
                kernels.sort_by_key(|it| Reverse(it.cell(by)));
            }
            Some(Order::Column(by)) => kernels.sort_by_key(|it| it.cell(by)),
            Some(Order::Calls) => bail!("only totals have `calls`; add --by"),
            None => (),
        }
        kernels.truncate(self.top.unwrap_or(usize::MAX));
        let columns = if self.columns.is_empty() { Column::DEFAULT } else { &self.columns };
        let infos: Vec<_> = columns.iter().map(Columns::info).collect();
        let cell = if self.style.is_aligned() { Kernel::brief_cell } else { Kernel::cell };
        self.style.print(
            &infos,
            &kernels,
            Format::Clipped,
            |kernel, at| cell(kernel, columns[at]),
            out,
        )
    }
}

impl Style {
    /// `None` for a table that fits the terminal.
    fn format(&self, fixed: fn(usize) -> Format) -> Option<Format> {
        match self.width.map(usize::try_from) {
            _ if self.csv => Some(Format::Csv),
            Some(Ok(width @ 1..)) => Some(fixed(width)),
            None if io::terminal_width().is_some() => None,
            _ => Some(Format::Plain),
        }
    }

    /// The width that a table must fit, if any.
    fn room(&self) -> Option<usize> {
        match self.format(Format::Fixed) {
            Some(Format::Fixed(width)) => Some(width),
            None if !self.json => io::terminal_width(),
            _ => None,
        }
    }

    fn is_aligned(&self) -> bool {
        self.room().is_some()
    }

    fn print<'a, Row, Cell: Display + Serialize>(
        &self,
        columns: &[ColumnInfo],
        rows: &'a [Row],
        fixed: fn(usize) -> Format,
        cell: impl Fn(&'a Row, usize) -> Cell,
        out: &mut impl Write,
    ) -> anyhow::Result<()> {
        let cells =
            |row| (0..columns.len()).map(move |at| (row, at)).map(|(row, at)| cell(row, at));
        if self.json {
            for row in rows {
                let names = columns.iter().map(|info| info.name);
                let mut serializer = serde_json::Serializer::new(&mut *out);
                serializer.collect_map(names.zip(cells(row))).map_err(std::io::Error::from)?;
                writeln!(out)?;
            }
        } else if let Some(format) = self.format(fixed) {
            let mut writer =
                Writer::new(out, columns.iter().copied(), format).map_err(|error| {
                    let names: Vec<_> = columns.iter().map(|info| info.name).collect();
                    anyhow!(
                        "Minimum width required to print {} = {}",
                        names.join(","),
                        error.needed()
                    )
                })?;
            writer.header()?;
            for row in rows {
                writer.row_with(|at, text| write!(text, "{}", cell(row, at)))?;
            }
        } else {
            let texts = rows.iter().map(|row| cells(row).map(|it| it.to_string()).collect());
            out.write_all(io::aligned(columns, &texts.collect::<Vec<_>>()).as_bytes())?;
        }
        Ok(())
    }
}
