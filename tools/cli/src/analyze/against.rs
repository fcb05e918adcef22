//! `specbake analyze --against`.

use std::io::Write;

use anyhow::ensure;
use specbake_analyze::{Change, Comparison};

use crate::io;
use crate::output::Undeterred;

pub fn print(
    comparison: &Comparison,
    json: bool,
    top: usize,
    out: &mut impl Write,
) -> std::io::Result<()> {
    let (changes, out) = (comparison.changes(), &mut Undeterred::new(out));
    if comparison.unnamed() > 0 {
        io::tell(format_args!(
            "note: {} loops are in functions without a symbol, and cannot be paired",
            comparison.unnamed()
        ));
    }
    if json {
        return io::json_line(
            out,
            &serde_json::json!({"changes": &changes[..top.min(changes.len())]}),
        );
    }
    let shown: Vec<_> =
        changes.iter().filter(|change| change.percent != Some(0.0)).take(top).cloned().collect();
    if !shown.is_empty() {
        writeln!(out, "{}", io::table(&shown))?;
    }
    let count = |test: fn(&Change) -> bool| changes.iter().filter(|change| test(change)).count();
    writeln!(
        out,
        "{} slower, {} faster, {} the same, {} new, {} gone",
        count(|it| it.percent > Some(0.0)),
        count(|it| it.percent.is_some_and(|percent| percent < 0.0)),
        count(|it| it.percent == Some(0.0)),
        count(|it| it.old.is_none()),
        count(|it| it.new.is_none()),
    )
}

/// Fails if a loop is slower by more than `most` percent.
pub fn gate(comparison: &Comparison, most: f32) -> anyhow::Result<()> {
    let percents = || comparison.changes().iter().filter_map(|change| change.percent);
    ensure!(
        percents().next().is_some(),
        "no loop could be paired, so `--fail-over` has nothing to check"
    );
    let over = percents().filter(|&percent| percent > most).count();
    ensure!(over == 0, "{over} of {} loops became more than {most}% slower", percents().count());
    Ok(())
}
