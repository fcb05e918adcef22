//! Jump tables: which one each computed jump reads, and where that leads.
//!
//! One pass in the order of the code notes what each register last held of interest. A table's
//! address is often loaded far from its jump, so nothing is forgotten; a wrong guess shows when its
//! entries lead to no instruction.

use std::collections::BTreeSet;

use specbake_isa::Flow;

use super::image::Image;
use super::machine::{Effect, Machine, Step, Target};
use crate::flow::MAX_CASES;

/// The instructions before a jump in which it checks its index and reads its table.
const LEAD_IN: usize = 16;

/// Each entry, shifted and added to `base`, is an address.
#[derive(Clone, Copy)]
struct Table {
    address: u64,
    size: u8,
    is_signed: bool,
    base: u64,
    shift: u8,
    /// The position of the instruction that reads it.
    read_at: usize,
}

#[derive(Default)]
struct Registers {
    addresses: [Option<u64>; 32],
    entries: [Option<Table>; 32],
    /// The last comparison with a constant: its position, and that constant.
    limit: Option<(usize, u64)>,
}

impl Registers {
    /// Gives the table that the instruction jumps through, if it does.
    fn follow(&mut self, at: usize, effect: Effect) -> Option<Table> {
        let entry = |register: u8| {
            self.entries[usize::from(register)].filter(|it| at - it.read_at <= LEAD_IN)
        };
        let address = |register: u8| self.addresses[usize::from(register)];
        let (to, address, entry) = match effect {
            Effect::None => return None,
            Effect::Compare(limit) => {
                self.limit = Some((at, limit));
                return None;
            }
            Effect::Jump(register) => return entry(register),
            Effect::Constant { to, value } => (to, Some(value), None),
            Effect::Offset { to, from, by } => {
                (to, address(from).map(|it| it.wrapping_add(by)), entry(from))
            }
            Effect::Load { to, bases, offset, size, is_signed } => {
                let start = if bases[0].is_none() {
                    Some(0)
                } else {
                    bases.into_iter().flatten().rev().find_map(address)
                };
                let table = start.map(|start| Table {
                    address: start.wrapping_add(offset),
                    size,
                    is_signed,
                    base: 0,
                    shift: 0,
                    read_at: at,
                });
                let Some(to) = to else { return table };
                (to, None, table)
            }
            Effect::Add { to, parts: [left, right], shift, is_signed } => {
                let found = entry(right).zip(address(left)).or(entry(left).zip(address(right)));
                (
                    to,
                    None,
                    found.map(|(it, base)| Table {
                        base,
                        shift,
                        is_signed: it.is_signed || is_signed,
                        ..it
                    }),
                )
            }
        };
        let to = usize::from(to);
        (self.addresses[to], self.entries[to]) = (address.or(self.addresses[to]), entry);
        None
    }
}

/// The effect of an instruction once it is linked.
pub fn linked_effect(image: &Image<'_>, machine: &dyn Machine, step: &Step) -> Effect {
    let (effect, extent) = (machine.effect(image.bytes(step.address), step.address), step.extent());
    let Some(fixup) = image.fixup(extent.clone()) else { return effect };
    match (effect, image.fixed_target(fixup, extent)) {
        (Effect::Constant { to, .. } | Effect::Offset { to, .. }, Some(value)) => {
            Effect::Constant { to, value }
        }
        (Effect::Load { to, size, is_signed, .. }, Some(offset)) => {
            Effect::Load { to, bases: [None; 2], offset, size, is_signed }
        }
        _ => Effect::None,
    }
}

/// Each computed jump among `steps` whose table is found, in order, with the steps that it may go to.
/// A table among the instructions, as Mach-O and PE have them, was decoded as if it were code; its
/// steps become padding.
pub fn cases(
    image: &Image<'_>,
    machine: &dyn Machine,
    steps: &mut [Step],
) -> Vec<(usize, Vec<usize>)> {
    let (mut registers, mut jumps) = (Registers::default(), Vec::new());
    for (at, step) in steps.iter().enumerate() {
        if let Some(table) = registers.follow(at, linked_effect(image, machine, step)) {
            let limit = registers.limit.filter(|&(compared, _)| at - compared <= LEAD_IN);
            jumps.push((at, table, limit.and_then(|(_, limit)| limit.checked_add(1))));
        }
    }
    let tables: BTreeSet<_> = jumps.iter().map(|(_, table, _)| table.address).collect();
    let mut found = Vec::new();
    for (at, table, len) in jumps {
        let next = tables.range(table.address.saturating_add(1)..).next();
        let (cases, end) = entries(image, steps, table, len, next.copied().unwrap_or(u64::MAX));
        if !cases.is_empty() {
            let first = steps.partition_point(|step| step.address < table.address);
            for step in steps[first..].iter_mut().take_while(|step| step.address < end) {
                (step.flow, step.target, step.is_padding) = (Flow::Stop, Target::None, true);
            }
            found.push((at, cases));
        }
    }
    found
}

/// The steps that a table leads to, and where it ends.
fn entries(
    image: &Image<'_>,
    steps: &[Step],
    table: Table,
    len: Option<u64>,
    end: u64,
) -> (Vec<usize>, u64) {
    // Any byte leads somewhere near, so only a known length can end a table of small entries.
    let most = len.unwrap_or(if table.size < 4 { 0 } else { u64::MAX }).min(MAX_CASES as u64);
    let addresses =
        (0..most).map(|index| table.address.wrapping_add(index * u64::from(table.size)));
    let targets = addresses.take_while(|&address| address < end).map_while(|address| {
        let entry = image.number(address, table.size, table.is_signed)?;
        let target = table.base.wrapping_add(entry << (table.shift & 63));
        // A case may be in the function's cold part, which is elsewhere.
        let step = steps.binary_search_by_key(&target, |step| step.address).ok();
        (step.is_some() || len.is_some()).then_some(step)
    });
    let targets: Vec<_> = targets.collect();
    let end = table.address.saturating_add(targets.len() as u64 * u64::from(table.size));
    let mut cases: Vec<_> = targets.into_iter().flatten().collect();
    cases.sort_unstable();
    cases.dedup();
    (cases, end)
}
