//! `specbake entry`.

use std::io::Write;

use specbake_cpudb::Entry;

use crate::machine::Machine;

/// Print one entry for an OSACA machine file.
///
/// A memory operand adds the machine's load and store costs; without a machine, Zen 3's.
#[derive(clap::Args)]
#[command(mut_group("machine", |group| group.required(false)))]
pub struct Args {
    /// A mnemonic or `[a, b]`, then its operands: "vaddpd mem ymm ymm".
    form: String,
    /// The register form's ports: "1*p23+2*p10,11", or "" for none.
    #[arg(allow_hyphen_values = true)]
    pressure: String,
    /// The register form's latency in cycles.
    #[arg(allow_negative_numbers = true)]
    latency: String,
    /// A comment to end every line with.
    comment: Option<String>,
    #[command(flatten)]
    machine: Machine,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let entry =
            Entry::new(&self.form, &self.pressure, &self.latency, self.machine.load()?.as_ref())?;
        let entry = self.comment.iter().fold(entry, |entry, comment| entry.comment(comment));
        Ok(write!(out, "{entry}")?)
    }
}
