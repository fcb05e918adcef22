//! `specbake prof --by`.

use std::cmp::Reverse;
use std::fmt;
use std::io::Write;

use anyhow::{Context, bail};
use serde::Serialize;
use specbake::Columns;
use specbake::columns::{ColumnInfo, Format};
use specbake_profile::{Cell, Column, Profile, Total};

use super::{AMOUNTS, Args, Order};

const BAR: usize = 10;
/// The least width at which a column without its own, such as `kernel`, can be read.
const NAME: usize = 20;

/// The columns after those that the kernels are grouped by. Programs get no bar.
const SUMS: [ColumnInfo; 8] = [
    number("calls", "Calls", 7),
    number("sil", "Sil(ns)", 12),
    number("share", "Share(%)", 8),
    number("flops", "FLOPs", 14),
    number("bytes", "Bytes", 13),
    number("flops_per_second", "FLOP/s", 7),
    number("bytes_per_second", "Bytes/s", 7),
    ColumnInfo::new("bar", "Time").with_width(BAR),
];

const fn number(name: &'static str, header: &'static str, width: usize) -> ColumnInfo {
    ColumnInfo::new(name, header).with_width(width).aligned_right()
}

#[derive(Serialize)]
#[serde(untagged)]
enum Value<'a> {
    Key(Cell<'a>),
    Count(u128),
    Figure(Option<f64>),
    Text(String),
}

impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(cell) => cell.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Figure(Some(figure)) => figure.fmt(f),
            Self::Figure(None) => f.write_str("-"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

pub fn print(args: &Args, profile: &Profile, out: &mut impl Write) -> anyhow::Result<()> {
    if let Some(amount) = args.by.iter().find(|column| AMOUNTS.contains(column)) {
        bail!("totals add up `{}`, so they cannot be grouped by it", amount.name());
    }
    let mut totals = profile.totals(&args.by);
    match args.sort {
        None | Some(Order::Column(Column::Sil)) => (),
        Some(Order::Calls) => totals.sort_by_key(|total| Reverse(total.calls)),
        Some(Order::Column(Column::Flops)) => totals.sort_by_key(|total| Reverse(total.flops)),
        Some(Order::Column(Column::Bytes)) => totals.sort_by_key(|total| Reverse(total.bytes)),
        Some(Order::Column(column)) => {
            let at = args.by.iter().position(|&by| by == column).with_context(|| {
                format!(
                    "totals have no `{}`; sort by calls, sil, flops, bytes or a column of --by",
                    column.name()
                )
            })?;
            totals.sort_by_key(|total| total.key[at]);
        }
    }
    totals.truncate(args.top.unwrap_or(usize::MAX));

    let for_people = !args.style.csv && !args.style.json;
    let sums = &SUMS[..SUMS.len() - usize::from(!for_people)];
    let mut columns: Vec<_> =
        args.by.iter().map(Columns::info).chain(sums.iter().copied()).collect();
    let needed: usize = columns.iter().map(|info| info.width.unwrap_or(NAME) + 1).sum();
    if args.style.room().is_some_and(|room| room < needed) {
        // Their rates say the same in less room.
        columns.retain(|info| !["flops", "bytes"].contains(&info.name));
    }
    let rate = |rate: Option<f64>| match rate {
        Some(rate) if for_people => Value::Text(with_prefix(rate)),
        _ => Value::Figure(rate.map(f64::round)),
    };
    let cell = |total: &'_ Total<'_>, sum: &str| match sum {
        "calls" => Value::Count(total.calls.into()),
        "sil" => Value::Count(total.nanoseconds),
        "share" if for_people => Value::Text(format!("{:.2}", total.share * 100.0)),
        "share" => Value::Figure(Some((total.share * 1e6).round() / 1e4)),
        "flops" => Value::Count(total.flops),
        "bytes" => Value::Count(total.bytes),
        "flops_per_second" => rate(total.flops_per_second()),
        "bytes_per_second" => rate(total.bytes_per_second()),
        _ => Value::Text(bar(total.share)),
    };
    args.style.print(
        &columns,
        &totals,
        Format::Fixed,
        |total, at| {
            total.key.get(at).map_or_else(|| cell(total, columns[at].name), |&key| Value::Key(key))
        },
        out,
    )
}

/// Such as `12.3T`.
fn with_prefix(value: f64) -> String {
    let thousands = (value.log10() / 3.0).clamp(0.0, 6.0) as usize;
    let prefix = ["", "k", "M", "G", "T", "P", "E"][thousands];
    format!("{:.1}{prefix}", value / 1000f64.powi(thousands as i32))
}

/// A bar in eighths of a cell, which is never empty.
fn bar(share: f64) -> String {
    let eighths = ((share * (BAR * 8) as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
