//! Comparing two builds. Noisy ones are measured in turns, so that a drift of the machine meets both.

use std::time::Instant;

use crate::project::{Built, Failure, Project};
use crate::statistics::{interval, median, quantile};

/// A smaller gain is not worth a flag, and as likely the luck of a layout.
pub(crate) const LEAST_GAIN: f64 = 0.01;
/// The records that a winner needs, and without any, the pairs of runs that it must all lead in.
const PAIRS: (usize, usize) = (3, 9);
/// The most pairs that are spent on a candidate that has set a record, or on whether a flag matters.
const CLOSE_PAIRS: usize = 14;
/// The fewest and the most rounds of a confirmation.
const ROUNDS: (usize, usize) = (8, 200);
/// So many of the latest scores of the best setting are kept.
const KEPT: usize = 150;
/// So large a share of those is taken to be of runs that nothing disturbed.
const UNDISTURBED: f64 = 0.2;

pub(crate) struct Judge<'p> {
    project: &'p Project<'p>,
    /// By how much the logarithms of like pairs have differed.
    deviations: Vec<f64>,
    /// The latest scores of the best setting. A busy machine only ever slows a run, so the lowest of
    /// them are far steadier than any pair.
    history: Vec<f64>,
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
        let score = median(&scores);
        Ok((Self { project, deviations, history: scores }, score))
    }

    /// The standard deviation of one pair's logarithm, of late.
    fn noise(&self) -> f64 {
        1.48 * median(&self.deviations[self.deviations.len().saturating_sub(40)..])
    }

    /// For when another setting becomes the best without a race.
    pub fn forget(&mut self) {
        self.history.clear();
    }

    /// Whether `score` is like those of the best setting's undisturbed runs.
    fn is_as_quick(&self, score: f64) -> bool {
        let near_record = quantile(&self.history, 0.0) * (1.0 + 3.0 * LEAST_GAIN);
        self.history.len() >= PAIRS.1
            && score <= quantile(&self.history, UNDISTURBED).min(near_record)
    }

    fn remember(&mut self, score: f64) {
        self.history.drain(..self.history.len().saturating_sub(KEPT - 1));
        self.history.push(score);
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
        let (mut logs, mut scores) = (Vec::<f64>::new(), Vec::new());
        loop {
            let [ours, theirs] = self.pair(candidate, incumbent, logs.len())?;
            let log = (ours / theirs).ln();
            self.deviations.extend(logs.last().map(|last| (log - last).abs() / 2f64.sqrt()));
            self.remember(theirs);
            logs.push(log);
            scores.push(ours);

            let (middle, error) = (median(&logs), 1.25 * self.noise() / (logs.len() as f64).sqrt());
            let record = quantile(&self.history, 0.0);
            let records = scores.iter().filter(|&&it| it < (1.0 - LEAST_GAIN) * record).count();
            let lags = middle > -LEAST_GAIN + if logs.len() == 1 { error / 2.0 } else { 0.0 };
            // While the machine is slower than it has been, no run can set a record.
            let always_leads = logs.len() >= PAIRS.1 && logs.iter().all(|&it| it < 0.0);
            if !lags && (records >= PAIRS.0 || always_leads) {
                let gain = if records > 0 { quantile(&scores, 0.0) / record } else { middle.exp() };
                self.history.iter_mut().for_each(|score| *score *= gain);
                return Ok(gain.ln());
            } else if logs.len() >= CLOSE_PAIRS || (records == 0 && (lags || logs.len() >= PAIRS.1))
            {
                // What noise could explain is no loss either.
                return Ok(if middle > 2.0 * error { middle } else { 0.0 });
            }
        }
    }

    /// The score of `ours` over that of the best setting, with no side favoured.
    pub fn compare(&mut self, ours: &Built, best: &Built) -> Result<f64, Failure> {
        let mut ratios = Vec::new();
        loop {
            let [ours, theirs] = self.pair(ours, best, ratios.len())?;
            self.remember(theirs);
            ratios.push(ours / theirs);
            let error = self.noise() / (ratios.len() as f64).sqrt();
            let is_clear =
                ratios.len() >= PAIRS.0 && median(&ratios) > 1.0 + LEAST_GAIN + 2.0 * error;
            if self.project.is_exact() || is_clear || ratios.len() == CLOSE_PAIRS {
                return Ok(median(&ratios));
            } else if self.is_as_quick(ours) {
                return Ok(1.0);
            }
        }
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
        let enough = (2.0 * self.noise() / LEAST_GAIN).powi(2) as usize;
        let most =
            enough.clamp(2 * ROUNDS.0, if deadline.is_some() { ROUNDS.1 } else { ROUNDS.1 / 5 });
        while logs.len() < ROUNDS.0
            || (logs.len() < most && deadline.is_none_or(|end| Instant::now() < end))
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
