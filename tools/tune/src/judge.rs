//! Comparing two builds. Noisy ones are measured in turns, so that a drift of the machine meets both.

use std::time::Instant;

use crate::project::{Built, Failure, Project};
use crate::statistics::{interval, median};

/// A smaller gain is not worth a flag, and as likely the luck of a layout.
pub(crate) const LEAST_GAIN: f64 = 0.01;
/// The pairs of runs that a winner needs, and those after which a race is a draw.
const PAIRS: (usize, usize) = (3, 9);
/// The fewest and the most rounds of a confirmation.
const ROUNDS: (usize, usize) = (8, 40);

pub(crate) struct Judge<'p> {
    project: &'p Project<'p>,
    /// By how much the logarithms of like pairs have differed.
    deviations: Vec<f64>,
}

/// The result of fresh runs: the baseline's score, and the winner's over it, with a 99% interval.
pub(crate) struct Confirmation {
    pub baseline: f64,
    pub ratio: f64,
    pub interval: [f64; 2],
}

impl<'p> Judge<'p> {
    /// Also gives the score of `baseline`, whose runs show how noisy the machine is.
    pub fn new(project: &'p Project<'p>, baseline: &Built) -> Result<(Self, f64), Failure> {
        let scores = (0..5).map(|_| project.measure(baseline)).collect::<Result<Vec<_>, _>>()?;
        let deviations = scores.windows(2).map(|pair| (pair[1] / pair[0]).ln().abs()).collect();
        Ok((Self { project, deviations }, median(&scores)))
    }

    /// The standard deviation of one pair's logarithm, of late.
    fn noise(&self) -> f64 {
        1.48 * median(&self.deviations[self.deviations.len().saturating_sub(40)..])
    }

    /// The scores of `ours` and `theirs`. Who goes first changes with `turn`.
    fn pair(&self, ours: &Built, theirs: &Built, turn: usize) -> Result<[f64; 2], Failure> {
        let measure = |built| self.project.measure(built);
        Ok(if turn.is_multiple_of(2) {
            [measure(ours)?, measure(theirs)?]
        } else {
            measure(theirs).and_then(|theirs| Ok([measure(ours)?, theirs]))?
        })
    }

    /// The score of `candidate` over that of `incumbent`. It is below 1 only if the candidate is right
    /// and has clearly won; one that lags is dropped after a single pair.
    pub fn race(&mut self, candidate: &Built, incumbent: &Built) -> Result<f64, Failure> {
        let ratio = if self.project.is_exact() {
            self.pair(candidate, incumbent, 0).map(|[ours, theirs]| ours / theirs)?
        } else {
            self.noisy_race(candidate, incumbent)?.exp()
        };
        if ratio < 1.0 {
            self.project.check(candidate)?;
        }
        Ok(ratio)
    }

    fn noisy_race(&mut self, candidate: &Built, incumbent: &Built) -> Result<f64, Failure> {
        let mut logs = Vec::<f64>::new();
        loop {
            let [ours, theirs] = self.pair(candidate, incumbent, logs.len())?;
            let log = (ours / theirs).ln();
            self.deviations.extend(logs.last().map(|last| (log - last).abs() / 2f64.sqrt()));
            logs.push(log);
            let (middle, error) = (median(&logs), 1.25 * self.noise() / (logs.len() as f64).sqrt());
            if logs.len() >= PAIRS.0
                && middle < -LEAST_GAIN
                && middle + 2.0 * error < 0.0
                && logs.iter().filter(|&&it| it > 0.0).count() * 4 <= logs.len()
            {
                return Ok(middle);
            } else if middle > -LEAST_GAIN + if logs.len() == 1 { error / 2.0 } else { 0.0 }
                || logs.len() == PAIRS.1
            {
                // What noise could explain is no loss either.
                return Ok(if middle > 2.0 * error { middle } else { 0.0 });
            }
        }
    }

    /// The same, from a few pairs and with no side favoured.
    pub fn compare(&self, ours: &Built, theirs: &Built) -> Result<f64, Failure> {
        let ratio = |turn| self.pair(ours, theirs, turn).map(|[ours, theirs]| ours / theirs);
        let mut ratios = (0..PAIRS.0).map(ratio).collect::<Result<Vec<_>, _>>()?;
        while ratios.len() < PAIRS.1
            && (median(&ratios) - 1.0 - LEAST_GAIN).abs()
                < 2.0 * self.noise() / (ratios.len() as f64).sqrt()
        {
            ratios.push(ratio(ratios.len())?);
        }
        Ok(median(&ratios))
    }

    /// Measures both afresh, as the winner of many races has had luck on its side. If building again
    /// gives another binary, each round has builds of its own, so that their luck counts as noise too.
    pub fn confirm(
        &self,
        [winner, baseline]: [&Built; 2],
        deadline: Option<Instant>,
    ) -> Result<Confirmation, Failure> {
        let build = || {
            Ok::<_, Failure>([
                self.project.build(&winner.flags)?,
                self.project.build(&baseline.flags)?,
            ])
        };
        let mut fresh = build()?;
        self.project.check(&fresh[0])?;
        let is_repeatable = fresh.each_ref().map(|it| it.contents.digest)
            == [winner, baseline].map(|it| it.contents.digest);
        let (mut logs, mut baselines) = (Vec::new(), Vec::new());
        // How many rounds there are must not depend on how they come out.
        while logs.len() < ROUNDS.0
            || (logs.len() < ROUNDS.1
                && deadline.map_or(logs.len() < 2 * ROUNDS.0, |end| Instant::now() < end))
        {
            if is_repeatable {
                fresh.iter().try_for_each(Built::refresh)?;
            } else {
                fresh = build()?;
            }
            let [ours, theirs] = self.pair(&fresh[0], &fresh[1], logs.len())?;
            logs.push((ours / theirs).ln());
            baselines.push(theirs);
            if logs.len() == ROUNDS.0 && !is_repeatable && self.project.is_exact() {
                break;
            }
        }
        let (mean, half) = interval(&logs);
        Ok(Confirmation {
            baseline: median(&baselines),
            ratio: mean.exp(),
            interval: [(mean - half).exp(), (mean + half).exp()],
        })
    }
}
