//! Built-in instruction tables.
//!
#![doc = include_str!("../docs/cpus.md")]

use crate::instructions::InstructionTable;

include!(concat!(env!("OUT_DIR"), "/cpus.rs"));

/// Every table whose feature is on.
pub const ALL: &[&InstructionTable] = BAKED;

/// The CPU that the crate is being built for, from `-C target-cpu`, with `native` resolved.
///
/// `None` for a generic name such as `x86-64-v3`, and for a CPU without a table.
#[cfg(feature = "cpu-target")]
pub const TARGET: Option<&InstructionTable> = BAKED_TARGET;

/// The table for a name of rustc's `-C target-cpu`, in any letter case, if its feature is on.
///
/// Some names borrow another core's table, as `raptorlake` does `alderlake`'s: compare the table's
/// [`name`](InstructionTable::name).
pub const fn by_name(name: &str) -> Option<&'static InstructionTable> {
    let Some(core) = specbake_cpus::core_for(name) else { return None };
    let mut tables = ALL;
    while let [table, rest @ ..] = tables {
        if specbake_cpus::is_named(core, table.name()) {
            return Some(table);
        }
        tables = rest;
    }
    None
}

/// The table for the CPU that the program is running on, if it has one and its feature is on.
///
/// On Linux for 64-bit Arm, this needs the `std` feature.
pub fn native() -> Option<&'static InstructionTable> {
    by_name(specbake_cpus::host()?)
}
