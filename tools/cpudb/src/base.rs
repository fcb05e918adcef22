//! The tables that imports and measurements correct.

use specbake::instructions::InstructionTable;
use specbake_gen::Builder;

use crate::Error;

pub fn bake(spec: &Builder) -> Result<InstructionTable, Error> {
    let baked = spec.bake().map_err(|error| Error::new(error.problems()[0].message()))?;
    baked.instruction_table().ok_or_else(|| Error::new("it is not an instruction table"))
}

/// The table that a spec starts from if it `extends` this name: a built-in one, or a file.
pub fn extended(name: &str) -> Result<InstructionTable, Error> {
    let spec = format!("kind: instructions\nextends: {}", crate::spec::text(name));
    bake(&Builder::from_text("-", spec))
}
