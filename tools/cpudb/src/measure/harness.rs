//! Builds the program that times functions, and runs it until each has been seen on a quiet core.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use specbake_io::Temporary;

use super::timing::{Canaries, Sample, Sets, Timing};
use crate::{Error, process};

/// How long to wait for a quiet core, and how much longer for each function.
const PATIENCE: Duration = Duration::from_secs(30);
const PATIENCE_EACH: Duration = Duration::from_millis(100);
/// A busy neighbour can last through a short run, and would pass for quiet.
const LEAST_TIME: Duration = Duration::from_millis(500);

/// A linked timing program.
#[derive(Debug)]
pub struct Harness {
    folder: Temporary,
}

impl Harness {
    /// Links `sources`, which define `functions`: an array of `void (long repeats, long is_long)`.
    pub fn link(sources: &[&Path]) -> Result<Self, Error> {
        let folder = scratch_folder()?;
        let mut cc = compiler();
        cc.args(["-O1", "-o"]).arg(folder.path().join("harness")).args(sources).args(["-xc", "-"]);
        let output = process::run(&mut cc, include_str!("harness.c")).map_err(no_compiler)?;
        process::printed("the C compiler", output)?;
        Ok(Self { folder })
    }

    /// The signal that each of `numbers` raises, if any.
    pub fn probe(&self, numbers: &[usize]) -> Result<Vec<(usize, u8)>, Error> {
        let rows = self.run("probe", numbers)?;
        Ok(rows.iter().map(|&(number, [_, signal])| (number, signal as u8)).collect())
    }

    /// For each of `numbers`, the cycles that its long variant takes beyond its short one. `None`
    /// if the core was too seldom quiet. `progress` is told the work done and the work in all.
    pub fn time(
        &self,
        numbers: &[usize],
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Vec<Option<Timing>>, Error> {
        let mut sets = vec![Sets::default(); numbers.iter().max().map_or(0, |last| last + 1)];
        let (mut canaries, start) = (Canaries::default(), Instant::now());
        let (mut pending, mut quiet) = (numbers.to_vec(), 0.0);
        while !pending.is_empty()
            && start.elapsed() < PATIENCE + PATIENCE_EACH * numbers.len() as u32
        {
            // Each round is a new process, so that no set shares the luck of another.
            for rows in self.run("sample", &pending)?.chunk_by(|a, b| a.0 == b.0) {
                if rows.iter().any(|&(_, [canary, _])| canary == 0.0) {
                    sets[rows[0].0].abandon();
                    continue;
                }
                let samples = rows.iter().map(|&(_, [canary, cycles])| Sample { canary, cycles });
                canaries.extend(samples.clone());
                sets[rows[0].0].push(samples.collect());
            }
            quiet = canaries.quiet_limit();
            let missing = |number: &usize| sets[*number].missing(quiet);
            let is_early = start.elapsed() < LEAST_TIME;
            pending =
                numbers.iter().copied().filter(|number| is_early || missing(number) > 0).collect();
            let all = numbers.len() * Sets::NEEDED;
            progress(all - numbers.iter().map(missing).sum::<usize>(), all);
        }
        Ok(numbers.iter().map(|&number| sets[number].timing(quiet)).collect())
    }

    fn run(&self, job: &str, numbers: &[usize]) -> Result<Vec<(usize, [f64; 2])>, Error> {
        let input: String = numbers.iter().map(|number| format!("{number}\n")).collect();
        let program = self.folder.path().join("harness");
        let output = process::run(Command::new(&program).arg(job), &input).map_err(|error| {
            let program = program.display();
            Error::new(format!(
                "cannot run `{program}`: {error}; set TMPDIR to a folder that programs may run from"
            ))
        })?;
        let row = |line: &str| {
            let mut words = line.split(' ');
            let number = words.next()?.parse().ok()?;
            Some((
                number,
                [(); 2].map(|()| words.next().and_then(|word| word.parse().ok()).unwrap_or(0.0)),
            ))
        };
        Ok(process::printed("the benchmark", output)?.lines().filter_map(row).collect())
    }
}

/// Assembles `text` into `object`, or gives each line that is refused, from 1, with the reason.
pub fn assemble(text: &str, object: &Path) -> Result<Vec<(usize, String)>, Error> {
    let mut cc = compiler();
    cc.args(["-c", "-xassembler", "-", "-o"]).arg(object).env("LC_ALL", "C");
    let output = process::run(&mut cc, text).map_err(no_compiler)?;
    let complaint = |line: &str| {
        let (place, reason) = line.split_once("rror: ")?;
        Some((place.split(':').nth(1)?.parse().ok()?, reason.to_owned()))
    };
    let mut refused: Vec<_> =
        String::from_utf8_lossy(&output.stderr).lines().filter_map(complaint).collect();
    refused.dedup_by_key(|(line, _)| *line);
    if refused.is_empty() {
        process::printed("the assembler", output)?;
    }
    Ok(refused)
}

pub fn scratch_folder() -> Result<Temporary, Error> {
    Temporary::new(|| Ok(tempfile::tempdir()?.keep()))
        .map_err(|error| Error::new(format!("cannot make a temporary folder: {error}")))
}

fn compiler() -> Command {
    Command::new("cc")
}

fn no_compiler(error: std::io::Error) -> Error {
    Error::new(format!(
        "cannot run `cc`: {error}; measuring needs a C compiler, such as GCC or clang"
    ))
}
