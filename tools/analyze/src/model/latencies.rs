//! When an instruction needs each input, and when each output is ready.

use specbake::instructions::__internal::bits::*;
use specbake::instructions::__internal::layout::MAX_OPERANDS;
use specbake::instructions::{Cost, Domain, Endpoint, InstructionTable, Isa, Operand};
use specbake_isa::{Implicit, Mnemonic, Trait, positions_of};

use super::instruction::positions;

/// An output that is ready before the result, which is the last of them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Output {
    Operand(usize),
    /// A set of [`Implicit`] state.
    Implicit(u64),
}

#[derive(Debug, Clone)]
pub struct Latencies {
    /// Cycles to the result from each register operand, from an implicit input, and from the address.
    pub operands: [f32; MAX_OPERANDS],
    pub implicit: f32,
    pub address: f32,
    /// Cycles to the result from the data of a store that it loads.
    pub forwarded: f32,
    pub write_back: Option<f32>,
    /// Outputs that are ready sooner than the result, and by how much.
    pub early: Vec<(Output, f32)>,
    pub domain: Option<Domain>,
    /// How much sooner an instruction of the same domain gets the result.
    pub short_cut: f32,
}

impl Latencies {
    /// A figure that the table lacks counts as zero.
    pub fn new(
        table: &InstructionTable,
        mnemonic: &str,
        facts: Mnemonic<'_>,
        operands: &[Operand],
        cost: Option<Cost>,
    ) -> Self {
        let (machine, roles, traits) = (table.machine(), facts.roles(operands), facts.traits());
        let memory = positions_of(operands, |bits| bits & MEMORY != 0);
        let loads = roles.reads & memory != 0;
        let only_stores = roles.writes & memory != 0 && !loads;
        // A table has the latency of a copy that the renamer does. One that runs takes a cycle.
        let least = if traits.has(Trait::Copies) && cost.is_some() { 1.0 } else { 0.0 };
        let whole = cost.and_then(|cost| cost.latency()).unwrap_or(0.0);

        // A register waits only for the operation, not for the load beside it.
        let twin = if loads { register_twin(table, mnemonic, operands) } else { cost };
        let operation = |at| match twin.or(cost).and_then(|cost| cost.operand_latency(at)) {
            Some(latency) if !only_stores => latency.max(least),
            _ => 0.0,
        };
        let is_vector = operands.iter().any(|operand| operand.has(REGISTER & !(GPR | W | X)));
        let plain_load = load_latency(table, is_vector);
        let after_load = match twin.and_then(|twin| twin.latency()) {
            _ if table.isa() == Isa::AArch64 || traits.has(Trait::Moves) => 0.0,
            Some(latency) => latency,
            None => (whole - plain_load).max(0.0),
        };
        let forwarding =
            if is_vector { machine.vector_forwarding() } else { machine.integer_forwarding() };
        let writes_back =
            operands.iter().any(|it| it.is_memory() && it.has(PRE_INDEX | POST_INDEX));

        let lead = |output| {
            let to_output = twin.or(cost)?.latency_between(Endpoint::Gpr(u8::MAX), output)?;
            Some(twin.or(cost)?.latency()? - to_output).filter(|&lead| lead > 0.0)
        };
        let named =
            positions(roles.writes).map(|at| (Output::Operand(at), Endpoint::Operand(at as u8)));
        let unnamed = positions(roles.implicit.writes as u32)
            .map(|at| (Output::Implicit(1 << at), Endpoint::Gpr(at as u8)));
        let outputs =
            named.chain(unnamed).chain([(Output::Implicit(Implicit::FLAGS), Endpoint::Flags)]);
        Self {
            operands: std::array::from_fn(operation),
            implicit: if loads { after_load } else { whole },
            address: if only_stores { 0.0 } else { whole },
            // Unless the table says, the store takes a cycle and the load its usual time.
            forwarded: forwarding.unwrap_or(plain_load + 1.0) + after_load,
            write_back: writes_back.then(|| machine.write_back_latency().unwrap_or(1.0)),
            early: outputs.filter_map(|(output, end)| Some((output, lead(end)?))).collect(),
            domain: cost.and_then(|cost| cost.domain()),
            short_cut: lead(Endpoint::OwnDomain).unwrap_or(0.0),
        }
    }

    /// How much sooner than the result `output` is ready.
    #[inline]
    pub fn lead(&self, output: Output) -> f32 {
        let is_it = |known: Output| match (known, output) {
            (Output::Implicit(set), Output::Implicit(one)) => set & one != 0,
            _ => known == output,
        };
        self.early.iter().find(|(known, _)| is_it(*known)).map_or(0.0, |&(_, lead)| lead)
    }

    /// What is added to the latency of `consumer` when its input comes from this instruction.
    #[inline]
    pub fn handover(&self, consumer: &Self) -> f32 {
        if self.domain == consumer.domain { -self.short_cut } else { 0.0 }
    }
}

/// The same operation with a register in place of its memory operand.
pub fn register_twin(
    table: &InstructionTable,
    mnemonic: &str,
    operands: &[Operand],
) -> Option<Cost> {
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
