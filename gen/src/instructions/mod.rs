//! The `instructions` kind: OSACA machine files and our own specs, through one model.

mod aliases;
mod check;
mod emit;
mod model;
mod native;
pub mod notation;
mod osaca;
mod pack;
mod ports;

pub(crate) use self::emit::Table;
use self::model::Machine;
pub(crate) use self::osaca::is_osaca;
use crate::spec::Fields;

pub(crate) fn read(spec: Fields<'_>) -> Option<Table> {
    let machine = read_machine(spec, &mut Vec::new())?;
    let bytes = pack::pack(&machine).map_err(|message| spec.value.report(message)).ok()?;
    Some(Table::new(&machine, bytes))
}

/// `chain` holds the specs that extend this one.
fn read_machine(spec: Fields<'_>, chain: &mut Vec<std::path::PathBuf>) -> Option<Machine> {
    if is_osaca(spec) { osaca::read(spec) } else { native::read(spec, chain) }
}
