//! All that the analyser needs of one form, worked out once.

use specbake::instructions::__internal::bits::*;
use specbake::instructions::__internal::layout::MAX_OPERANDS;
use specbake::instructions::{Cost, InstructionTable, Isa, Operand, PortGroup};
use specbake_isa::{Flow, Implicit, Mnemonic};

use super::instruction::positions;
use super::semantics::{self, Arithmetic, Idiom};

/// A mnemonic with the shapes of its operands, resolved in one table. Make it once and keep it.
#[derive(Debug, Clone)]
pub struct Opcode {
    pub(crate) cost: Option<Cost>,
    pub(crate) flow: Flow,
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
    /// Cycles to the result from each register operand, from an implicit input, and from the address.
    pub(super) latencies: [f32; MAX_OPERANDS],
    pub(super) implicit_latency: f32,
    pub(super) address_latency: f32,
    /// Cycles to the result from the data of a store that it loads.
    pub(super) forwarded_latency: f32,
    pub(super) write_back_latency: Option<f32>,
    /// Each choice of ports; there is at least one.
    pub(super) work: Vec<Vec<PortGroup>>,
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
        let name = &mnemonic.rsplit(' ').next().unwrap_or(mnemonic).to_ascii_lowercase();
        let (isa, machine) = (table.isa(), table.machine());
        let roles = Mnemonic::new(isa, name).roles(operands);
        let set_of = |class| {
            (0..)
                .zip(operands)
                .fold(0u8, |set, (at, operand)| set | u8::from(operand.has(class)) << at)
        };
        let (registers, memory) = (set_of(REGISTER), set_of(MEMORY));
        let (loads, stores) = (roles.reads & memory != 0, roles.writes & memory != 0);
        let address = operands.iter().copied().find(|operand| operand.is_memory());
        let is_move = isa == Isa::AArch64 || name.trim_start_matches('v').starts_with("mov");
        let sources = registers
            & (roles.reads | roles.merges | roles.writes & semantics::kept(isa, name, operands));

        // A register waits only for the operation, not for the load beside it.
        let whole = cost.and_then(|cost| cost.latency()).unwrap_or(0.0);
        let twin = if loads { register_twin(table, mnemonic, operands) } else { cost };
        let operation =
            |at| if stores && !loads { Some(0.0) } else { twin.or(cost)?.operand_latency(at) };
        let latencies = std::array::from_fn(|at| operation(at).unwrap_or(0.0));
        let is_vector = operands.iter().any(|operand| operand.has(REGISTER & !(GPR | W | X)));
        let plain_load = load_latency(table, is_vector);
        let after_load = match twin.and_then(|twin| twin.latency()) {
            _ if is_move => 0.0,
            Some(latency) => latency,
            None => (whole - plain_load).max(0.0),
        };
        let forwarding =
            if is_vector { machine.vector_forwarding() } else { machine.integer_forwarding() };

        let choices =
            cost.into_iter().flat_map(|cost| [cost].into_iter().chain(cost.alternatives(table)));
        let mut work: Vec<Vec<_>> = choices.map(|cost| cost.port_groups().collect()).collect();
        work.resize(work.len().max(1), Vec::new());
        let uops = cost.and_then(|cost| cost.uops()).unwrap_or(1.0);
        let is_split = machine.unfuses_indexed()
            && !is_move
            && address.is_some_and(|address| !address.has(NO_INDEX))
            && !(operands.len() == 2 && registers & !roles.reads == 0);
        let fused = u8::from(loads && !is_split) + u8::from(stores);
        let fuses = machine.fuses_branches() && semantics::fuses_with_branch(isa, name, operands);
        Self {
            cost,
            flow: roles.flow,
            uses_x87_stack: isa == Isa::X86 && name.starts_with('f'),
            registers,
            sources,
            writes: registers & roles.writes,
            implicit: roles.implicit,
            address,
            loads,
            stores,
            pair: semantics::pair(name, operands),
            latencies,
            implicit_latency: if loads { after_load } else { whole },
            address_latency: if stores && !loads { 0.0 } else { whole },
            // Unless the table says, the store takes a cycle and the load its usual time.
            forwarded_latency: forwarding.unwrap_or(plain_load + 1.0) + after_load,
            write_back_latency: address
                .filter(|address| address.has(PRE_INDEX | POST_INDEX))
                .map(|_| machine.write_back_latency().unwrap_or(1.0)),
            slots: if machine.fuses_memory() { uops - f32::from(fused) } else { uops }.max(1.0),
            fused_work: fuses.then(|| without(&work[0], twin.or(cost))),
            work,
            idiom: semantics::idiom(machine, name, operands),
            arithmetic: semantics::arithmetic(machine, name, operands),
        }
    }

    pub(crate) fn has_result(&self) -> bool {
        self.writes != 0 || self.implicit.writes as u32 != 0
    }

    /// Cycles from its slowest input to its result.
    pub(super) fn latency(&self) -> f32 {
        positions(self.sources).map(|at| self.latencies[at]).fold(self.address_latency, f32::max)
    }
}

/// The same operation with a register in place of its memory operand.
fn register_twin(table: &InstructionTable, mnemonic: &str, operands: &[Operand]) -> Option<Cost> {
    let at = operands
        .iter()
        .position(|operand| operand.is_memory())
        .filter(|_| table.isa() == Isa::X86)?;
    let sized = match (operands[at], mnemonic.as_bytes().last()) {
        (memory, _) if memory.has(W32) => Operand::R32,
        (memory, Some(b'l')) if !memory.has(WIDTH) => Operand::R32,
        _ => Operand::R64,
    };
    let others = operands
        .iter()
        .rev()
        .copied()
        .filter(|operand| operand.is_register() && !operand.has(MERGING | ZEROING));
    others.chain([Operand::XMM, sized]).find_map(|register| {
        let mut twin = operands.to_vec();
        twin[at] = register;
        table.find(mnemonic, &twin).filter(|cost| cost.latency().is_some())
    })
}

fn load_latency(table: &InstructionTable, is_vector: bool) -> f32 {
    let (mnemonic, register) = match (table.isa(), is_vector) {
        (Isa::X86, false) => ("mov", Operand::R64),
        (Isa::X86, true) => ("movups", Operand::XMM),
        (_, false) => ("ldr", Operand::X),
        (_, true) => ("ldr", Operand::D),
    };
    let load = table
        .load_cost(register, Operand::MEM)
        .or_else(|| table.find(mnemonic, &[register, Operand::MEM]));
    load.and_then(|cost| cost.latency()).unwrap_or(0.0)
}

/// `work`, less what `operation` alone would do.
fn without(work: &[PortGroup], operation: Option<Cost>) -> Vec<PortGroup> {
    let is_own = |group: &PortGroup| {
        operation.is_some_and(|cost| cost.port_groups().any(|own| own.mask() == group.mask()))
    };
    work.iter().copied().filter(|group| !is_own(group)).collect()
}
