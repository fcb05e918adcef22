//! Snippets that are assembled, tried and timed together.

use std::collections::HashMap;
use std::fmt::Write;

use super::harness::{Harness, assemble, scratch_folder};
use super::snippet::{DATA, Snippet};
use super::timing::Timing;
use crate::Error;

const SIGILL: u8 = 4;
const SIGTRAP: u8 = 5;
const SIGFPE: u8 = 8;
const SIGALRM: u8 = 14;
/// What the harness raises when it has mapped as many pages as it will.
const SIGXFSZ: u8 = 25;

/// Stands for a snippet, and then for its outcome.
#[derive(Debug, Clone, Copy)]
pub struct Ticket(usize);

#[derive(Default)]
pub struct Batch {
    /// The text of each function, and how many more instances its long variant runs.
    functions: Vec<(String, usize)>,
    numbers: HashMap<(String, usize), usize>,
}

/// Why a snippet has no time.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Failure {
    #[error("the assembler refuses it: {0}")]
    Refused(String),
    #[error("this CPU lacks it")]
    Lacking,
    #[error("it faults, with signal {0}")]
    Faults(u8),
    #[error("a branch could not be made to follow the path")]
    Diverges,
    #[error("a division overflows, or is by zero")]
    Overflows,
    #[error("it touches more memory than the first cache holds")]
    Strays,
    #[error("it runs past the time limit")]
    Hangs,
    #[error("the core was too seldom free of other work")]
    Busy,
}

/// The cycles for each instance of each snippet.
pub struct Outcomes(Vec<Result<Timing, Failure>>);

impl Outcomes {
    pub fn get(&self, ticket: Ticket) -> Result<Timing, Failure> {
        self.0[ticket.0].clone()
    }

    #[cfg(test)]
    pub fn recorded(batch: &Batch, timings: impl Iterator<Item = Timing>) -> Self {
        let timings: Vec<_> = timings.map(Ok).collect();
        assert_eq!(timings.len(), batch.functions.len(), "the snippets have changed");
        Self(timings)
    }
}

impl Batch {
    pub fn add(&mut self, snippet: &Snippet) -> Ticket {
        self.add_function(snippet.function(), snippet.body.len())
    }

    pub fn add_function(&mut self, text: String, instances: usize) -> Ticket {
        Ticket(*self.numbers.entry((text, instances)).or_insert_with_key(|function| {
            self.functions.push(function.clone());
            self.functions.len() - 1
        }))
    }

    pub fn run(self, progress: impl FnMut(usize, usize)) -> Result<Outcomes, Error> {
        let mut outcomes = vec![Err(Failure::Busy); self.functions.len()];
        let runnable = |outcomes: &[_]| -> Vec<_> {
            (0..outcomes.len()).filter(|&number| outcomes[number] == Err(Failure::Busy)).collect()
        };
        let folder = scratch_folder()?;
        let object = folder.path().join("snippets.o");
        while let refused @ [_, ..] = &assemble(&self.source(&runnable(&outcomes)), &object)?[..] {
            for (line, reason) in refused {
                let outcome = outcomes
                    .get_mut(line.wrapping_sub(2))
                    .filter(|outcome| **outcome == Err(Failure::Busy));
                let outcome =
                    outcome.ok_or_else(|| Error::new(format!("the assembler failed: {reason}")))?;
                *outcome = Err(Failure::Refused(reason.clone()));
            }
        }
        let harness = Harness::link(&[&object])?;
        for (number, signal) in harness.probe(&runnable(&outcomes))? {
            outcomes[number] = Err(match signal {
                SIGILL => Failure::Lacking,
                SIGALRM => Failure::Hangs,
                SIGTRAP => Failure::Diverges,
                SIGFPE => Failure::Overflows,
                SIGXFSZ => Failure::Strays,
                _ => Failure::Faults(signal),
            });
        }
        let numbers = runnable(&outcomes);
        for (&number, timing) in numbers.iter().zip(harness.time(&numbers, progress)?) {
            outcomes[number] =
                timing.map(|timing| timing.per(self.functions[number].1)).ok_or(Failure::Busy);
        }
        Ok(Outcomes(outcomes))
    }

    /// Snippet `n` is on line `n + 2`, and is empty unless it is among `wanted`, which is sorted.
    fn source(&self, wanted: &[usize]) -> String {
        let mut text = ".intel_syntax noprefix\n".to_owned();
        for (number, (function, _)) in self.functions.iter().enumerate() {
            let is_wanted = wanted.binary_search(&number).is_ok();
            let _ = writeln!(text, "f{number}: {}", if is_wanted { function } else { "" });
        }
        let _ = writeln!(text, "{}\n.globl functions\nfunctions:", DATA.replace("; ", "\n"));
        (0..self.functions.len()).for_each(|number| _ = writeln!(text, ".quad f{number}"));
        text + ".section .note.GNU-stack, \"\", @progbits\n"
    }
}
