//! Making an `instructions` spec from one of LLVM's scheduling models.
//!
//! Every form that the core can run is written out as a sample line, `llvm-mca` prices the lines,
//! and lines with equal prices are folded into patterns.

mod aarch64;
mod fold;
mod llvm;
mod model;
mod spec;
#[cfg(test)]
mod tests;
mod x86;

use specbake::instructions::__internal::Statement;
use specbake::instructions::{Isa, Operand};
use specbake_gen::Builder;

use self::fold::Sample;
use self::llvm::Llvm;
use self::model::{Model, Priced};
use crate::Error;

/// The spec of `cpu`, as rustc's `-C target-cpu` names it, from the installed LLVM.
///
/// `llvm_mca` is the program to use; without it, the newest on `PATH` is.
///
/// ```no_run
/// let spec = specbake_cpudb::import_llvm("znver3", None)?;
/// std::fs::write("znver3.yml", spec)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If LLVM 22 or later is not installed, or has no model of `cpu`.
pub fn import_llvm(cpu: &str, llvm_mca: Option<&std::path::Path>) -> Result<String, Error> {
    let llvm = Llvm::find(cpu, llvm_mca)?;
    write(&llvm, &price_every_form(&llvm)?)
}

fn price_every_form(llvm: &Llvm) -> Result<Model, Error> {
    let lines = if llvm.isa == Isa::X86 { x86::samples(llvm)? } else { aarch64::samples(llvm)? };
    Model::ask(llvm, &lines)
}

fn write(llvm: &Llvm, model: &Model) -> Result<String, Error> {
    let cpu = &llvm.cpu;
    let sample = |line, priced| Sample::new(llvm.isa, line, priced);
    let mut samples: Vec<_> =
        model.rows.iter().filter_map(|row| sample(&row.printed, row)).collect();

    // LLVM prints one spelling of each form. Where the table would miss a sample, as it is spelt in
    // another way or has no price, that spelling is added.
    let draft = Builder::from_text("draft.yml", spec::write(llvm, model, &samples));
    let draft = draft.bake().map_err(|error| {
        let problem = error.problems()[0].message();
        Error::new(format!("the model of `{cpu}` cannot be written as a spec: {problem}"))
    })?;
    let table = draft.instruction_table();
    let missed = model
        .rows
        .iter()
        .filter(|row| table.is_some_and(|table| table.lookup(&row.asked).is_err()));
    samples.extend(missed.filter_map(|row| sample(&row.asked, row)));
    Ok(spec::write(llvm, model, &samples))
}

impl<'a> Sample<'a> {
    fn new(isa: Isa, line: &str, priced: &'a Priced) -> Option<Self> {
        let statement = Statement::<Operand>::parse(isa, line).ok()?;
        Some(Self {
            mnemonic: statement.mnemonic.to_ascii_lowercase(),
            operands: statement.operands().to_vec(),
            price: &priced.price,
        })
    }
}
