//! Snippets that are assembled, tried and timed together.

use std::collections::HashMap;
use std::fmt::Write;

use super::harness::{Harness, assemble, scratch_folder};
use super::snippet::{DATA, Snippet};
use super::timing::Timing;
use crate::Error;

const SIGILL: u8 = 4;
const SIGALRM: u8 = 14;

/// Stands for a snippet, and then for its outcome.
#[derive(Debug, Clone, Copy)]
pub struct Ticket(usize);

#[derive(Default)]
pub struct Batch {
    snippets: Vec<Snippet>,
    numbers: HashMap<Snippet, usize>,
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
}

impl Batch {
    pub fn add(&mut self, snippet: Snippet) -> Ticket {
        Ticket(*self.numbers.entry(snippet).or_insert_with_key(|snippet| {
            self.snippets.push(snippet.clone());
            self.snippets.len() - 1
        }))
    }

    pub fn run(self, progress: impl FnMut(usize, usize)) -> Result<Outcomes, Error> {
        let mut outcomes = vec![Err(Failure::Busy); self.snippets.len()];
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
                _ => Failure::Faults(signal),
            });
        }
        let numbers = runnable(&outcomes);
        for (&number, timing) in numbers.iter().zip(harness.time(&numbers, progress)?) {
            outcomes[number] = timing
                .map(|timing| timing.per(self.snippets[number].body.len()))
                .ok_or(Failure::Busy);
        }
        Ok(Outcomes(outcomes))
    }

    /// Snippet `n` is on line `n + 2`, and is empty unless it is among `wanted`, which is sorted.
    fn source(&self, wanted: &[usize]) -> String {
        let mut text = ".intel_syntax noprefix\n".to_owned();
        for (number, snippet) in self.snippets.iter().enumerate() {
            let name = format!("f{number}");
            let is_wanted = wanted.binary_search(&number).is_ok();
            let _ =
                writeln!(text, "{}", if is_wanted { snippet.function(&name) } else { name + ":" });
        }
        let _ = writeln!(text, "{}\n.globl functions\nfunctions:", DATA.replace("; ", "\n"));
        (0..self.snippets.len()).for_each(|number| _ = writeln!(text, ".quad f{number}"));
        text + ".section .note.GNU-stack, \"\", @progbits\n"
    }
}
