//! From samples to a figure and its spread.
//!
//! A thread on the same core, perhaps another machine's, can halve a throughput for seconds on end,
//! so no minimum or median of raw times can be trusted. Each sample comes with the time of a canary
//! run around it, and counts only if that is as fast as canaries get.

/// The most that a figure may vary between sets and still be used.
pub const MAX_SPREAD: f64 = 0.02;
/// How much slower than the fastest a canary may be on a quiet core.
const QUIET: f64 = 1.025;
/// Every core with a table issues four instructions a cycle or more, unless it is shared.
const SLOWEST_CANARY: f64 = 0.3;

#[derive(Debug, Clone, Copy)]
pub struct Sample {
    /// Cycles for each instruction of the canary.
    pub canary: f64,
    pub cycles: f64,
}

/// A time in cycles, and the share of it by which independent sets of samples differ.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// The median of the sets.
    pub cycles: f64,
    /// The range of the sets, less the outer eighths, over `cycles`.
    pub spread: f64,
}

impl Timing {
    pub(super) fn per(self, count: usize) -> Self {
        Self { cycles: self.cycles / count as f64, ..self }
    }

    /// What is left without `part`. The two vary independently.
    pub(super) fn less(self, part: Self) -> Self {
        let cycles = self.cycles - part.cycles;
        let range = (self.cycles * self.spread).hypot(part.cycles * part.spread);
        // If nothing is left, there is nothing to take a share of but the whole.
        let scale = if cycles < 0.5 { self.cycles } else { cycles };
        Self { cycles: cycles.max(0.0), spread: range / scale.max(1.0) }
    }
}

/// Every canary that has been seen.
#[derive(Default)]
pub struct Canaries(Vec<f64>);

impl Canaries {
    pub fn extend(&mut self, samples: impl Iterator<Item = Sample>) {
        self.0.extend(samples.map(|sample| sample.canary));
    }

    /// The slowest canary of a quiet core; zero until one has been seen.
    pub fn quiet_limit(&mut self) -> f64 {
        // The very fastest are errors of the clock.
        let rank = (self.0.len() / 200).max(10);
        if rank >= self.0.len() {
            return 0.0;
        }
        let fastest = *self.0.select_nth_unstable_by(rank, f64::total_cmp).1;
        if fastest > SLOWEST_CANARY { 0.0 } else { fastest * QUIET }
    }
}

/// The samples of one function, in a set for each process that ran it.
#[derive(Clone, Default)]
pub struct Sets {
    sets: Vec<Vec<Sample>>,
    is_abandoned: bool,
}

impl Sets {
    pub const NEEDED: usize = 9;

    pub fn push(&mut self, set: Vec<Sample>) {
        self.sets.push(set);
    }

    /// Asks for no more, as the function has faulted.
    pub fn abandon(&mut self) {
        self.is_abandoned = true;
    }

    /// The median of each set that has three quiet samples.
    fn medians(&self, quiet: f64) -> impl Iterator<Item = f64> {
        self.sets.iter().filter_map(move |set| {
            let quiet = set.iter().filter(|sample| sample.canary <= quiet);
            let cycles = sorted(quiet.map(|sample| sample.cycles));
            (cycles.len() >= 3).then(|| cycles[cycles.len() / 2])
        })
    }

    pub fn missing(&self, quiet: f64) -> usize {
        if self.is_abandoned {
            0
        } else {
            Self::NEEDED - self.medians(quiet).take(Self::NEEDED).count()
        }
    }

    pub fn timing(&self, quiet: f64) -> Option<Timing> {
        let medians = sorted(self.medians(quiet));
        let (count, outer) = (medians.len(), medians.len() / 8);
        let cycles =
            *medians.get(count / 2).filter(|&&cycles| count >= Self::NEEDED && cycles > 0.0)?;
        Some(Timing { cycles, spread: (medians[count - 1 - outer] - medians[outer]) / cycles })
    }
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sets of five equal samples, each given as its canary and cycles.
    fn timing(rounds: impl Iterator<Item = (f64, f64)>) -> Option<Timing> {
        let (mut canaries, mut sets) = (Canaries::default(), Sets::default());
        for (canary, cycles) in rounds {
            let set = vec![Sample { canary, cycles }; 5];
            canaries.extend(set.iter().copied());
            sets.push(set);
        }
        sets.timing(canaries.quiet_limit())
    }

    #[test]
    fn a_mostly_shared_core_gives_the_quiet_figure() {
        let rounds = (0..200).map(|at| if at % 20 == 0 { (0.25, 10.0) } else { (0.5, 20.0) });
        assert_eq!(timing(rounds), Some(Timing { cycles: 10.0, spread: 0.0 }));
    }

    #[test]
    fn a_core_that_is_always_shared_gives_none() {
        assert_eq!(timing((0..200).map(|_| (0.5, 20.0))), None);
    }

    #[test]
    fn sets_that_disagree_show_in_the_spread() {
        let found = timing((0..9).map(|at| (0.25, [10.0, 11.0, 12.0][at % 3]))).unwrap();
        assert_eq!((found.cycles, found.spread), (11.0, 2.0 / 11.0));
    }
}
