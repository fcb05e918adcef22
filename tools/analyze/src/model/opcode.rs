//! All that the analyser needs of one form, worked out once.

use specbake::instructions::__internal::bits::*;
use specbake::instructions::{Cost, InstructionTable, Isa, Operand, Origin, PortGroup};
use specbake_isa::{Flow, Implicit, Mnemonic, Trait, positions_of};

use super::instruction::positions;
use super::latencies::{Latencies, register_twin};
use super::semantics::{self, Arithmetic, Idiom};

/// Figures within this ratio of each other may be one figure, rounded differently.
const NOISE: f32 = 1.05;

/// A mnemonic with the shapes of its operands, resolved in one table. Make it once and keep it.
#[derive(Debug, Clone)]
pub struct Opcode {
    pub(crate) cost: Option<Cost>,
    pub(crate) flow: Flow,
    /// Whether it has no cost because the core lacks its extension.
    pub(crate) cannot_run: bool,
    /// Registers there are named by depth, so dependencies through them are not followed.
    pub(crate) uses_x87_stack: bool,
    /// Sets of operand positions: registers, those of them that are read, and those that are written.
    pub(super) registers: u8,
    pub(super) sources: u8,
    pub(super) writes: u8,
    pub(super) implicit: Implicit,
    /// The memory operand.
    pub(super) address: Option<Operand>,
    pub(super) loads: bool,
    pub(super) stores: bool,
    /// If it moves a pair of registers, the bytes from the first to the second.
    pub(super) pair: Option<u8>,
    pub(super) latencies: Latencies,
    /// Each choice of ports; there is at least one.
    pub(super) work: Vec<Vec<PortGroup>>,
    /// Its ports, and the cycles before its like can start, if that is longer than they allow.
    pub(super) limit: Option<PortGroup>,
    /// Places that it takes at issue.
    pub(super) slots: f32,
    /// If it can fuse with a branch after it, the work that is then left of it.
    pub(super) fused_work: Option<Vec<PortGroup>>,
    pub(super) idiom: Idiom,
    pub(super) arithmetic: Arithmetic,
}

impl Opcode {
    /// Resolves `mnemonic` as [`InstructionTable::find`] does. `None` if the table lacks it.
    ///
    /// A figure that the table lacks counts as zero: see [`cost`](Self::cost).
    pub fn new(table: &InstructionTable, mnemonic: &str, operands: &[Operand]) -> Option<Self> {
        Some(Self::priced(table, mnemonic, operands, Some(table.find(mnemonic, operands)?)))
    }

    /// What the table says of it.
    pub fn cost(&self) -> Option<Cost> {
        self.cost
    }

    /// Without a cost, an instruction still passes dependencies on and takes a place at issue.
    pub(crate) fn priced(
        table: &InstructionTable,
        mnemonic: &str,
        operands: &[Operand],
        cost: Option<Cost>,
    ) -> Self {
        let (isa, machine, name) = (table.isa(), table.machine(), mnemonic.to_ascii_lowercase());
        let facts = Mnemonic::new(isa, &name);
        let (roles, traits) = (facts.roles(operands), facts.traits());
        let [registers, memory] =
            [REGISTER, MEMORY].map(|class| positions_of(operands, |bits| bits & class != 0));
        let (loads, stores) = (roles.reads & memory != 0, roles.writes & memory != 0);
        let address = operands.iter().copied().find(|operand| operand.is_memory());
        let is_move = isa == Isa::AArch64 || traits.has(Trait::Moves);
        let operation =
            if loads { register_twin(table, mnemonic, operands).or(cost) } else { cost };

        let choices =
            cost.into_iter().flat_map(|cost| [cost].into_iter().chain(cost.alternatives(table)));
        let mut work: Vec<Vec<_>> = choices.map(work_of).collect();
        work.resize(work.len().max(1), Vec::new());
        let is_split = machine.unfuses_indexed()
            && loads
            && !is_move
            && address.is_some_and(|address| !address.has(NO_INDEX))
            && !(operands.len() == 2 && registers & !roles.reads == 0);
        let fused_slots = cost.and_then(|cost| cost.issue_slots()).unwrap_or_else(|| {
            let fused = if machine.fuses_memory() { u8::from(loads) + u8::from(stores) } else { 0 };
            cost.and_then(|cost| cost.uops()).unwrap_or(1.0) - f32::from(fused)
        });
        let fuses =
            machine.fuses_branches() && semantics::fuses_with_branch(isa, traits, operands, stores);
        let pair = facts.bytes(operands).filter(|_| traits.has(Trait::Pairs));
        Self {
            cost,
            flow: roles.flow,
            cannot_run: false,
            uses_x87_stack: traits.has(Trait::X87),
            registers,
            sources: facts.sources(operands),
            writes: registers & roles.writes,
            implicit: roles.implicit,
            address,
            loads,
            stores,
            pair: pair.map(|bytes| (bytes / 2) as u8),
            latencies: Latencies::new(table, mnemonic, facts, operands, cost),
            limit: cost.and_then(own_limit),
            slots: fused_slots.max(1.0) + f32::from(is_split),
            fused_work: fuses.then(|| without(&work[0], operation)),
            work,
            idiom: semantics::idiom(machine, traits, operands),
            arithmetic: semantics::arithmetic(machine, traits, operands),
        }
    }

    pub(crate) fn has_result(&self) -> bool {
        self.writes != 0 || self.implicit.writes as u32 != 0
    }

    /// Cycles from its slowest input to its result.
    pub(super) fn latency(&self) -> f32 {
        let Latencies { operands, address, .. } = self.latencies;
        positions(self.sources).map(|at| operands[at]).fold(address, f32::max)
    }
}

/// No port is held for longer than a throughput of the instruction's own leaves time for.
fn work_of(cost: Cost) -> Vec<PortGroup> {
    let throughput = cost.own_throughput().filter(|_| cost.throughput_origin() == Origin::Measured);
    let capped = |group: PortGroup| {
        let most = throughput.unwrap_or(f32::INFINITY) * group.mask().count_ones() as f32;
        PortGroup::new(
            group.mask(),
            if group.cycles() > NOISE * most { most } else { group.cycles() },
        )
    };
    cost.port_groups().map(capped).collect()
}

fn own_limit(cost: Cost) -> Option<PortGroup> {
    let spread = |group: PortGroup| group.cycles() / group.mask().count_ones() as f32;
    let by_ports = cost.port_groups().map(spread).fold(0.0, f32::max);
    let ports = cost.port_groups().fold(0, |ports, group| ports | group.mask());
    cost.own_throughput()
        .filter(|&own| own > NOISE * by_ports)
        .map(|own| PortGroup::new(ports, own))
}

/// `work`, less what `operation` alone would do.
fn without(work: &[PortGroup], operation: Option<Cost>) -> Vec<PortGroup> {
    let is_own = |group: &PortGroup| {
        operation.is_some_and(|cost| cost.port_groups().any(|own| own.mask() == group.mask()))
    };
    work.iter().copied().filter(|group| !is_own(group)).collect()
}
