//! What every kind of spec is read with: files, YAML, and problems that know their place.

mod budget;
mod problem;
mod source;
mod value;
mod yaml;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

pub(crate) use self::budget::{Budget, InputLimit};
pub use self::problem::{Error, Problem, Severity};
pub(crate) use self::problem::{Fault, Place};
pub(crate) use self::source::Source;
pub(crate) use self::value::{Document, Fields, Value};

pub(crate) use crate::attribute::suggest;

/// More problems than anyone reads; the rest are dropped.
const MAX_PROBLEMS: usize = 10_000;

/// What is baking the spec.
#[derive(Debug, Clone, Copy, Default)]
pub enum Route {
    /// The command, or another program.
    #[default]
    Program,
    /// `include_spec!`.
    Macro,
    /// `build.rs`.
    BuildScript,
}

/// One run over a spec and the files it names. Readers report here and carry on, so that a user
/// sees every problem at once.
#[derive(Default)]
pub(crate) struct Session {
    /// Whether warnings are errors.
    pub strict: bool,
    pub route: Route,
    pub budget: Budget,
    faults: RefCell<Vec<Fault>>,
    inputs: RefCell<Vec<PathBuf>>,
}

impl Session {
    pub fn new(strict: bool, route: Route) -> Self {
        Self { strict, route, ..Self::default() }
    }

    pub fn report(&self, mut fault: Fault) {
        if self.strict {
            fault.severity = Severity::Error;
        }
        let mut faults = self.faults.borrow_mut();
        // Warnings give way first: an error must never be lost behind them.
        if faults.len() < MAX_PROBLEMS * if fault.severity == Severity::Error { 2 } else { 1 } {
            faults.push(fault);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.faults.borrow().iter().any(|fault| fault.severity == Severity::Error)
    }

    /// Records that the output depends on `path`.
    pub fn watch(&self, path: PathBuf) {
        let mut inputs = self.inputs.borrow_mut();
        if !inputs.contains(&path) {
            inputs.push(path);
        }
    }

    /// Reads and watches the file that `name` gives, relative to the file it stands in.
    pub fn open(&self, name: &Value<'_>, limit: InputLimit) -> Option<Rc<Source>> {
        if self.budget.is_spent(limit) {
            return None;
        }
        let (path, label) = name.source().sibling(&name.text()?);
        self.watch(path.clone());
        self.budget.read(path, label, limit).map_err(|message| name.report(message)).ok()
    }

    pub fn finish(self) -> (Vec<Fault>, Vec<PathBuf>) {
        (self.faults.into_inner(), self.inputs.into_inner())
    }
}
