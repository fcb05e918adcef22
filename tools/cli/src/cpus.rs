//! `specbake cpus`.

use std::io::Write;

use specbake::columns::ColumnInfo;
use specbake::cpus;
use specbake::instructions::InstructionTable;

use crate::io;

/// List the built-in CPUs, and where their figures come from.
#[derive(clap::Args)]
pub struct List;

impl List {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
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
