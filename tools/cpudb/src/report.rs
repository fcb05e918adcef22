//! Tables of what is known of a CPU, and of what was measured.

use specbake::Row;
use specbake::instructions::{Fact, FactKind, Machine};

use crate::{Figure, Measurements, Verdict};

/// A figure with at most two decimals, or `?`.
pub(crate) fn figure(value: impl Into<Option<f32>>) -> String {
    value
        .into()
        .map_or("?".to_owned(), |value| ((f64::from(value) * 100.0).round() / 100.0).to_string())
}

/// One fact of a machine.
#[derive(Debug, Row)]
pub struct FactRow {
    key: &'static str,
    source: String,
    value: String,
}

impl FactRow {
    /// A row for each fact that `machine` has.
    pub fn all(machine: &Machine) -> Vec<Self> {
        let row = |&fact: &Fact| {
            let value = match fact.kind() {
                FactKind::Names => {
                    format!("[{}]", machine.names(fact)?.collect::<Vec<_>>().join(", "))
                }
                FactKind::Flag => (machine.figure(fact)? > 0.0).to_string(),
                _ => figure(machine.figure(fact)?),
            };
            Some(Self { key: fact.key(), source: machine.provenance(fact)?.to_string(), value })
        };
        Fact::ALL.iter().filter_map(row).collect()
    }
}

/// One measurement, beside the table's figure.
#[derive(Debug, Row)]
pub struct FigureRow<'a> {
    subject: &'a str,
    figure: &'a str,
    #[column(format = "{:.2}")]
    measured: f64,
    #[column(format = "{:.1}%")]
    spread: f64,
    #[column(right)]
    table: String,
    verdict: Verdict,
}

impl Measurements {
    /// A row for each figure. Of a sweep, only what its spec does not show: the machine, and what
    /// was too noisy.
    pub fn rows(&self, is_sweep: bool) -> Vec<FigureRow<'_>> {
        let is_shown =
            |it: &&Figure| !is_sweep || it.subject == "machine" || it.verdict == Verdict::Noisy;
        let rows = self.figures.iter().filter(is_shown).map(|it| FigureRow {
            subject: &it.subject,
            figure: it.key,
            measured: it.value,
            spread: 100.0 * it.spread,
            table: figure(it.in_table),
            verdict: it.verdict,
        });
        rows.collect()
    }

    /// How many figures had each verdict, in words.
    pub fn summary(&self) -> String {
        let [agree, differ, noisy, bound] =
            [Verdict::Agrees, Verdict::Differs, Verdict::Noisy, Verdict::Bound].map(|verdict| {
                self.figures.iter().filter(|figure| figure.verdict == verdict).count()
            });
        format!(
            "figures: {agree} agree, {differ} differ; not used: {noisy} noisy, {bound} only bounds"
        )
    }
}
