//! `specbake cpus` and `specbake import`.

use std::io::Write;
use std::path::PathBuf;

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

/// Make an `instructions` spec from another project's model.
#[derive(clap::Subcommand)]
pub enum Import {
    /// From the scheduling model of the installed LLVM, 22 or later.
    Llvm {
        /// The CPU, as rustc's `-C target-cpu` names it, or `native`.
        #[arg(long, value_name = "NAME")]
        cpu: String,
        /// The `llvm-mca` to use. `llvm-mc` and `opt` must be beside it.
        #[arg(long, value_name = "PROGRAM")]
        llvm_mca: Option<PathBuf>,
        /// Write to this file instead of stdout.
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

impl Import {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        let Self::Llvm { cpu, llvm_mca, output } = self;
        let cpu = crate::machine::resolve_native(&cpu)?;
        io::deliver(&specbake_cpudb::import_llvm(cpu, llvm_mca.as_deref())?, output.as_deref(), out)
    }
}
