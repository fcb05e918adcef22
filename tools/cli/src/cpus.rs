//! `specbake cpus`.

use std::io::Write;

use specbake::columns::ColumnInfo;
use specbake::cpus;
use specbake::instructions::{Fact, FactKind, InstructionTable, Machine};

use crate::{io, machine};

/// List the built-in CPUs, and where their figures come from.
#[derive(clap::Args)]
pub struct List {
    /// Show what is known of this CPU as a whole, and from where.
    name: Option<String>,
}

impl List {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        if let Some(name) = &self.name {
            return Ok(write!(out, "{}", facts(machine::built_in(name)?.machine()))?);
        }
        let row = |name: &str, table: &InstructionTable, source: String| {
            let machine = table.machine();
            let bits = machine.vector_bits().map_or(String::new(), |bits| bits.to_string());
            vec![
                name.to_owned(),
                table.isa().to_string(),
                io::figure(machine.issue_width()),
                bits,
                source,
            ]
        };
        let own = cpus::ALL
            .iter()
            .map(|table| row(table.name(), table, table.machine().source().to_owned()));
        let borrowed = specbake_cpus::STAND_INS.iter().filter_map(|(name, core)| {
            Some(row(name, cpus::by_name(core)?, format!("borrows the table of {core}")))
        });
        let native = cpus::native()
            .map(|table| row("native", table, format!("this machine: {}", table.name())));
        let columns = [
            ColumnInfo::new("name", "Name"),
            ColumnInfo::new("isa", "ISA"),
            ColumnInfo::new("issue", "Issue").aligned_right(),
            ColumnInfo::new("vector", "Vector").aligned_right(),
            ColumnInfo::new("source", "Source"),
        ];
        Ok(write!(
            out,
            "{}",
            io::aligned(&columns, &own.chain(borrowed).chain(native).collect::<Vec<_>>())
        )?)
    }
}

fn facts(machine: &Machine) -> String {
    let row = |&fact: &Fact| {
        let value = match fact.kind() {
            FactKind::Names => format!("[{}]", machine.names(fact)?.collect::<Vec<_>>().join(", ")),
            FactKind::Flag => (machine.figure(fact)? > 0.0).to_string(),
            _ => io::figure(machine.figure(fact)?),
        };
        Some(vec![fact.key().to_owned(), machine.provenance(fact)?.to_string(), value])
    };
    let columns = [("key", "Key"), ("source", "Source"), ("value", "Value")]
        .map(|(name, header)| ColumnInfo::new(name, header));
    io::aligned(&columns, &Fact::ALL.iter().filter_map(row).collect::<Vec<_>>())
}
