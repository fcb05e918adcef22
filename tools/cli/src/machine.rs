//! The MACHINE that several commands take.

use std::path::PathBuf;

use anyhow::Context;
use specbake::instructions::InstructionTable;

use crate::io;

#[derive(clap::Args)]
#[group(id = "machine", required = true, multiple = false)]
pub struct Machine {
    /// An `instructions` spec or an OSACA machine file.
    #[arg(long, value_name = "SPEC")]
    table: Vec<PathBuf>,
}

impl Machine {
    pub fn load_all(&self) -> anyhow::Result<Vec<InstructionTable>> {
        let baked = self.table.iter().map(|path| {
            let baked = io::spec(path)?.bake()?;
            let name = specbake::__internal::Printable(path.display());
            if let count @ 1.. = baked.warning_count() {
                io::tell(format_args!("warning: `{name}` has faulty or hidden entries ({count}); `specbake check` lists them"));
            }
            baked.instruction_table().with_context(|| format!("`{name}` is not an instruction table"))
        });
        baked.collect()
    }

    /// The one table asked for, if any.
    pub fn load(&self) -> anyhow::Result<Option<InstructionTable>> {
        let mut tables = self.load_all()?;
        anyhow::ensure!(tables.len() < 2, "this command takes one machine");
        Ok(tables.pop())
    }
}
