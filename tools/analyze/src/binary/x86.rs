//! Control flow in x86-64.

use iced_x86::{FlowControl, Instruction, Mnemonic, OpKind, Register};
use specbake_isa::Flow;

use super::machine::{Effect, Machine, Step, Target};
use crate::decode::Decoded;
use crate::decode::x86::{Printer, decoder};

impl Machine for Printer {
    fn sweep(&self, code: &[u8], address: u64, steps: &mut Vec<Step>) {
        let (mut decoder, mut one) = (decoder(code, address), Instruction::default());
        while decoder.can_decode() {
            decoder.decode_out(&mut one);
            let (flow, target) = flow(&one);
            let is_padding = matches!(one.mnemonic(), Mnemonic::Nop | Mnemonic::Int3);
            steps.push(Step { address: one.ip(), len: one.len() as u8, flow, target, is_padding });
        }
    }

    fn effect(&self, code: &[u8], address: u64) -> Effect {
        effect(&decoder(code, address).decode()).unwrap_or(Effect::None)
    }

    fn decode(&mut self, code: &[u8], address: u64) -> Decoded {
        self.spell(&decoder(code, address).decode())
    }
}

fn flow(one: &Instruction) -> (Flow, Target) {
    let target = || match one.op0_kind() {
        OpKind::NearBranch64 => Target::Address(one.near_branch64()),
        _ if one.is_ip_rel_memory_operand() => Target::Slot(one.ip_rel_memory_address()),
        _ => Target::Computed,
    };
    match one.flow_control() {
        FlowControl::Next => (Flow::Next, Target::None),
        FlowControl::ConditionalBranch => (Flow::Branch, target()),
        FlowControl::XbeginXabortXend if one.mnemonic() == Mnemonic::Xbegin => {
            (Flow::Branch, target())
        }
        FlowControl::UnconditionalBranch | FlowControl::IndirectBranch => (Flow::Jump, target()),
        FlowControl::Call | FlowControl::IndirectCall => (Flow::Call, target()),
        FlowControl::Return => (Flow::Stop, Target::Caller),
        FlowControl::Interrupt if one.mnemonic() == Mnemonic::Int3 => (Flow::Stop, Target::None),
        FlowControl::Exception => (Flow::Stop, Target::None),
        FlowControl::Interrupt | FlowControl::XbeginXabortXend => (Flow::Next, Target::None),
    }
}

fn effect(one: &Instruction) -> Option<Effect> {
    use Mnemonic::{Add, Cmp, Jmp, Lea, Mov, Movsxd};
    let number =
        |register: Register| register.is_gpr().then(|| register.full_register().number() as u8);
    let register = |at| number(one.op_register(at)).filter(|_| one.op_kind(at) == OpKind::Register);
    let (base, index) = (number(one.memory_base()), number(one.memory_index()));
    let load = |to| {
        let bases = [base, index.filter(|_| one.memory_index_scale() == 1)];
        let size = one.memory_size().size() as u8;
        index.map(|_| Effect::Load {
            to,
            bases,
            offset: one.memory_displacement64(),
            size,
            is_signed: true,
        })
    };
    let add = |to, parts| Some(Effect::Add { to, parts, shift: 0, is_signed: false });
    match (one.mnemonic(), one.op1_kind()) {
        (Jmp, _) => register(0).map(Effect::Jump).or_else(|| load(None)),
        (Lea, _) if one.is_ip_rel_memory_operand() => {
            Some(Effect::Constant { to: register(0)?, value: one.ip_rel_memory_address() })
        }
        (Lea, _) => add(register(0)?, [base?, index?]),
        (Mov | Movsxd, OpKind::Memory) => load(Some(register(0)?)),
        (Mov | Movsxd, OpKind::Register) => {
            Some(Effect::Offset { to: register(0)?, from: register(1)?, by: 0 })
        }
        (Add, OpKind::Register) => add(register(0)?, [register(0)?, register(1)?]),
        (Cmp, _) => one.try_immediate(1).ok().map(Effect::Compare),
        _ => None,
    }
}
