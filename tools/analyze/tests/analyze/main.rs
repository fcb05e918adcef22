//! The analyser, through its public interface.

mod advice;
mod assembler;
mod binaries;
mod compilers;
mod corpus;
mod differential;
mod effects;
mod listing;
mod model;
mod pipeline;
mod properties;
mod ranking;
mod scheduling;
mod typed;

use specbake_analyze::{Analyzer, Loop};

mod round {
    specbake::include_spec!("tests/analyze/core.yml");
}

/// `code` with a line for each `|`.
fn lines(code: &str) -> String {
    code.replace('|', "\n")
}

#[track_caller]
fn loops(text: &str) -> Vec<Loop<'_>> {
    Analyzer::new(&round::TABLE).loops(text, None).unwrap()
}

/// Where each loop is, and its cycles on the cheapest and dearest path.
fn summary(found: &[Loop<'_>]) -> String {
    let one = |found: &Loop<'_>| {
        let least = if found.is_lower_bound() { ">=" } else { "" };
        format!("{}: {least}{} to {}", found.title(), found.cycles(), found.dearest().cycles())
    };
    found.iter().map(one).collect::<Vec<_>>().join("; ")
}
