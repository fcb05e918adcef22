//! One result, and what it means for the table.

use std::fmt;

use specbake::instructions::{Fact, Pattern};

use super::machine::MACHINE;
use super::timing::{MAX_SPREAD, Timing};
use crate::record::{Amount, Figures, Record};

/// A table's figure stands unless the measured one differs by more than this share. Imperfect
/// scheduling costs a tenth, and one port more or less changes a throughput by a sixth at least.
pub const TOLERANCE: f64 = 0.13;

/// One measured figure.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// A form as a spec writes it, or `machine`.
    pub subject: String,
    /// The key that a spec has for it, such as `latency`, `throughput` or `issue_width`.
    pub key: &'static str,
    /// Cycles; for `uops`, a count; for a width, instructions a cycle; for a flag, 0 or 1; for a
    /// list, its length.
    pub value: f64,
    /// How much independent runs differ, as a share of the time measured.
    pub spread: f64,
    /// What the table has.
    pub in_table: Option<f32>,
    /// What becomes of it.
    pub verdict: Verdict,
    /// Its value in a spec, if that is no number.
    written: Option<String>,
}

/// What a measurement means for the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The table's figure stands.
    Agrees,
    /// The spec corrects it.
    Differs,
    /// The spread is too wide for the figure to be used.
    Noisy,
    /// Something other than the instruction set the pace, so the figure is only an upper bound.
    Bound,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Agrees => "agrees",
            Self::Differs => "differs",
            Self::Noisy => "noisy",
            Self::Bound => "bound",
        })
    }
}

impl Figure {
    /// A figure that agrees with the table's if it is within the tolerance.
    pub(super) fn new(
        subject: &str,
        key: &'static str,
        timing: Timing,
        in_table: Option<f32>,
    ) -> Self {
        Self::within(TOLERANCE * timing.cycles, subject, key, timing, in_table)
    }

    /// A latency, which agrees if it rounds to the table's, give or take its spread.
    pub(super) fn latency(subject: &str, timing: Timing, in_table: Option<f32>) -> Self {
        let margin = 0.5 + MAX_SPREAD * timing.cycles;
        Self::within(margin, subject, "latency", timing, in_table)
    }

    /// A number of the machine. One that the table lacks is as good as zero.
    pub(super) fn number(key: &'static str, timing: Timing, in_table: Option<f32>) -> Self {
        let margin = (TOLERANCE * timing.cycles).max(0.25);
        // Only a renaming core has the key at all, so there zero says something.
        let is_moot = timing.cycles < margin && key != Fact::RenamedForwarding.key();
        let counted = in_table.or(is_moot.then_some(0.0));
        Self { in_table, ..Self::within(margin, MACHINE, key, timing, counted) }
    }

    /// Whether something `holds` of the machine.
    pub(super) fn flag(key: &'static str, holds: bool, in_table: bool) -> Self {
        let timing = Timing { cycles: holds.into(), spread: 0.0 };
        Self {
            written: Some(holds.to_string()),
            ..Self::new(MACHINE, key, timing, Some(in_table.into()))
        }
    }

    /// A list of the machine, which agrees if it has the table's names in any order.
    pub(super) fn list(key: &'static str, names: Vec<&str>, in_table: Option<Vec<&str>>) -> Self {
        let known = in_table.as_deref().unwrap_or_default();
        let agrees = known.len() == names.len() && names.iter().all(|name| known.contains(name));
        Self {
            subject: MACHINE.to_owned(),
            key,
            value: names.len() as f64,
            spread: 0.0,
            in_table: in_table.map(|names| names.len() as f32),
            verdict: if agrees { Verdict::Agrees } else { Verdict::Differs },
            written: Some(format!("[{}]", names.join(", "))),
        }
    }

    fn within(
        margin: f64,
        subject: &str,
        key: &'static str,
        timing: Timing,
        in_table: Option<f32>,
    ) -> Self {
        let Timing { cycles: value, spread } = timing;
        let is_near = |old: f32| (value - f64::from(old)).abs() <= margin;
        let verdict = if spread > MAX_SPREAD {
            Verdict::Noisy
        } else if in_table.is_some_and(is_near) {
            Verdict::Agrees
        } else {
            Verdict::Differs
        };
        Self { subject: subject.to_owned(), key, value, spread, in_table, verdict, written: None }
    }

    /// Its value as a spec has it.
    pub(super) fn entry(&self) -> String {
        self.written.clone().unwrap_or_else(|| self.rounded().to_string())
    }

    /// Withdraws a correction if `is_bound`.
    pub(super) fn unless(mut self, is_bound: bool) -> Self {
        if is_bound && self.verdict == Verdict::Differs {
            self.verdict = Verdict::Bound;
        }
        self
    }

    /// The value without its noise: a whole latency or count, or else the simplest fraction that is near.
    pub(super) fn rounded(&self) -> f64 {
        let near = |parts: f64| (self.value * parts).round() / parts;
        if ["latency", "uops"].contains(&self.key) {
            return near(1.0);
        }
        let fractions = [1.0, 2.0, 3.0, 4.0].map(near);
        // A figure of the machine is a difference, whose noise does not shrink with it.
        let least = if self.subject == MACHINE { 0.1 } else { 0.0 };
        let noise = (1.5 * MAX_SPREAD * self.value).max(least);
        let simple = fractions.into_iter().find(|near| (near - self.value).abs() <= noise);
        (simple.unwrap_or(near(100.0)) * 1e3).round() / 1e3
    }
}

/// A record of those of `figures`, which are of one form, that differ from the table's.
pub(super) fn record(mnemonic: &str, operands: Vec<Pattern>, figures: &[Figure]) -> Option<Record> {
    let differing = || figures.iter().filter(|figure| figure.verdict == Verdict::Differs);
    let amount = |key| differing().find(|it| it.key == key).map(|it| Amount::new(it.rounded()));
    let mut record = Record::new(mnemonic, operands, Figures::default());
    record.figures.latency = amount("latency");
    record.figures.throughput = amount("throughput");
    record.figures.uops = amount("uops");
    record.spread = Some(differing().map(|figure| figure.spread).reduce(f64::max)?);
    Some(record)
}
