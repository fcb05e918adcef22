//! `specbake prof`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use specbake::Columns;
use specbake::columns::{Format, SelectError, terminal_width};
use specbake_profile::{Column, Listing, ListingError, Order, Profile};

use crate::io;

/// Show a GPU profile, one row per kernel.
#[derive(clap::Args)]
#[command(after_help = format!("Columns:\n{}", Column::help()))]
pub struct Args {
    /// PyProf's records, a torch.profiler trace, or SQLite from Nsight Systems or nvprof.
    #[arg(default_value = "-")]
    file: PathBuf,
    /// The columns to show, with commas between. `+flops,-op` changes the default ones.
    #[arg(short, long, value_delimiter = ',', value_parser = known_column, allow_hyphen_values = true)]
    columns: Vec<String>,
    /// Totals for each value of these columns, with share of time and achieved rates.
    #[arg(long, value_name = "COLUMNS", conflicts_with = "columns")]
    #[arg(value_delimiter = ',', value_parser = Column::value_parser(), hide_possible_values = true)]
    by: Vec<Column>,
    /// Order by this column: sil, flops and bytes from the largest, others from the smallest.
    /// Totals also have calls and share.
    #[arg(long, value_name = "COLUMN")]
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
    /// Print a Markdown table.
    #[arg(long)]
    markdown: bool,
    /// Fixed columns within this width. 0 joins cells with a space, as when output is piped.
    #[arg(short, long, allow_negative_numbers = true)]
    width: Option<i64>,
}

fn known_column(item: &str) -> Result<String, SelectError> {
    Column::select(item).map(|_| item.to_owned())
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let name = match io::is_stdin(&self.file) {
            true => "stdin".to_owned(),
            false => format!("`{}`", self.file.display()),
        };
        let listing = self.listing()?;
        let profile = self.read().with_context(|| format!("cannot read {name}"))?;
        ensure!(!profile.kernels().is_empty(), "{name} holds no GPU kernel; was the GPU profiled?");
        listing.write(&profile, out).map_err(|error| match error {
            ListingError::Output(error) => anyhow::Error::from(error),
            error => error.into(),
        })?;
        let shows_flops = !self.by.is_empty() || listing.columns.contains(&Column::Flops);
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

    fn listing(&self) -> anyhow::Result<Listing> {
        let mut listing = Listing::default();
        if !self.columns.is_empty() {
            listing.columns = Column::select(&self.columns.join(","))?;
        }
        (listing.by, listing.sort, listing.top) = (self.by.clone(), self.sort, self.top);
        (listing.format, listing.room) = (self.style.format(), terminal_width());
        Ok(listing)
    }
}

impl Style {
    /// `None` for a table that fits the terminal.
    fn format(&self) -> Option<Format> {
        match self.width.map(usize::try_from) {
            _ if self.csv => Some(Format::Csv),
            _ if self.json => Some(Format::JsonLines),
            _ if self.markdown => Some(Format::Markdown),
            Some(Ok(width @ 1..)) => Some(Format::Fixed(width)),
            None if terminal_width().is_some() => None,
            _ => Some(Format::Plain),
        }
    }
}
