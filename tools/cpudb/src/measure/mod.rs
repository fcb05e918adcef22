//! Timing instructions on the host, and writing what differs from its table as a spec.
//!
//! Each form becomes loops of assembly, a child process times them against a chain of additions,
//! and the figures are held against the table's. `docs/measure.md` has the method.

mod batch;
mod figure;
mod form;
mod harness;
mod loops;
mod machine;
mod probes;
mod snippet;
mod subject;
mod timing;

use specbake::instructions::{InstructionTable, Isa};

use self::batch::{Batch, Failure};
pub use self::figure::{Figure, Verdict};
use self::form::FormTrial;
pub use self::harness::Harness;
pub use self::loops::measure_loops;
use self::machine::{MACHINE, MachineTrial};
pub use self::timing::Timing;
use crate::Error;
use crate::record::Record;
use crate::spec::Spec;

const UNSUPPLIED: &str = "give general, vector and unmasked mask registers, immediates, and at \
    most one source in memory";

/// What [`measure`] found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Measurements {
    /// Every figure: those of the machine, then those of each form.
    pub figures: Vec<Figure>,
    /// Each form that could not be timed, and why.
    pub skipped: Vec<(String, String)>,
    /// An `instructions` spec that extends the table with the figures that differ.
    pub spec: String,
}

/// Times `forms` on this machine, and holds them against the built-in table `cpu`.
///
/// `cpu` is a name that a spec can extend, such as `znver3`, or `llvm/znver3` for LLVM's model
/// without corrections. A form is a mnemonic, a form as a spec writes it, or a line of assembly; with
/// none, all that compilers emit are timed. `progress` is told the work done and the work in all.
///
/// ```no_run
/// let found = specbake_cpudb::measure("znver3", &["imul r64 r64"], |_, _| {})?;
/// std::fs::write("host.yml", found.spec)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If this is not x86-64 Linux with a C compiler, if a name or form is not understood, or if other
/// work never leaves the core alone.
pub fn measure(
    cpu: &str,
    forms: &[&str],
    progress: impl FnMut(usize, usize),
) -> Result<Measurements, Error> {
    check_host()?;
    let table = built_in(cpu)?;
    let mut subjects = if forms.is_empty() { subject::sweep(&table) } else { Vec::new() };
    let mut skipped = Vec::new();
    for form in forms {
        let named = subject::named(&table, form)?;
        if named.is_empty() {
            skipped.push((form.trim().to_owned(), UNSUPPLIED.to_owned()));
        }
        subjects
            .extend(named.into_iter().filter(|one| !subjects.contains(one)).collect::<Vec<_>>());
    }

    if let ([], [(form, reason), ..]) = (&*subjects, &*skipped) {
        return Err(Error::new(format!("`{form}` cannot be measured: {reason}")));
    }

    let (mut batch, mut trials) = (Batch::default(), Vec::new());
    let machine = MachineTrial::new(&mut batch);
    for subject in subjects {
        match subject::objection(&subject.mnemonic) {
            Some(reason) => skipped.push((subject.to_string(), reason.to_owned())),
            None => trials.push(FormTrial::new(subject, &table, &mut batch)),
        }
    }
    let outcomes = batch.run(progress)?;

    let (mut figures, mut corrections) = machine
        .judge(&outcomes, &table)
        .map_err(|failure| Error::new(format!("cannot measure this machine: {failure}")))?;
    let width = figures[0].rounded();
    for trial in trials {
        match trial.judge(&outcomes, &table, width) {
            Ok((own, correction)) => {
                figures.extend(own);
                corrections.extend(correction);
            }
            // Not every register form has a twin of the size that was guessed.
            Err(Failure::Refused(_)) if forms.is_empty() && trial.subject.has_memory() => {}
            Err(failure) => skipped.push((trial.subject.to_string(), failure.to_string())),
        }
    }
    Ok(Measurements { spec: write(cpu, &figures, &corrections), figures, skipped })
}

fn check_host() -> Result<(), Error> {
    if cfg!(all(target_arch = "x86_64", target_os = "linux")) {
        return Ok(());
    }
    let (arch, os) = (std::env::consts::ARCH, std::env::consts::OS);
    Err(Error::new(format!("measuring works on x86-64 Linux only, and this is {arch} {os}")))
}

fn write(base: &str, figures: &[Figure], records: &[Record]) -> String {
    let comment = format!(
        "Made by `specbake measure`: what differs from `{base}`. Each percentage is the widest\n\
         spread among the figures of its line."
    );
    let mut spec = Spec::new(&comment, Vec::new(), Vec::new());
    spec.key("extends", base);
    spec.key("origin", "measured");
    spec.key("credit", "specbake measure");
    let differs =
        |figure: &&Figure| figure.subject == MACHINE && figure.verdict == Verdict::Differs;
    for figure in figures.iter().filter(differs) {
        spec.measured_key(figure.key, figure.entry(), figure.spread);
    }
    spec.entries("forms", records);
    spec.finish()
}

fn built_in(cpu: &str) -> Result<InstructionTable, Error> {
    let table = specbake_cpus::spec(cpu).and_then(|_| crate::base::extended(cpu).ok());
    table.filter(|table| table.isa() == Isa::X86).ok_or_else(|| {
        Error::new(format!("`{cpu}` is not a built-in x86-64 CPU; `specbake cpus` lists them"))
    })
}
