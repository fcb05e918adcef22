//! Instructions without text.

use specbake::instructions::Operand;
use specbake_analyze::{Address, Analyzer, Instruction, Opcode, Register};

use crate::round::TABLE;
use crate::{lines, loops};

#[test]
fn agrees_with_text_and_reuses_its_buffers() {
    let (r64, [rax, rsi]) = (Operand::R64, [0, 6].map(Register::gpr));
    let [load, multiply, store, step] = [
        ("mov", [Operand::MEM, r64]),
        ("imul", [r64, r64]),
        ("mov", [r64, Operand::MEM]),
        ("add", [Operand::IMM, r64]),
    ]
    .map(|(mnemonic, operands)| Opcode::new(&TABLE, mnemonic, &operands).unwrap());
    let body = [
        Instruction::new(&load, &[rax]).at(Address::new(rsi)),
        Instruction::new(&multiply, &[rax, rax]),
        Instruction::new(&store, &[rax]).at(Address::new(rsi).offset(16)),
        Instruction::new(&step, &[rsi]).immediate(8),
    ];
    let text = lines("mov (%rsi), %rax|imul %rax, %rax|mov %rax, 16(%rsi)|add $8, %rsi");
    let (mut analyzer, wanted) = (Analyzer::new(&TABLE), loops(&text)[0].cheapest());
    let mut check = || {
        assert_eq!(analyzer.loop_bounds(&body), wanted);
        assert_eq!(analyzer.latency(&body), 7.0);
        assert_eq!(analyzer.loop_bounds(&body[1..2]).cycles(), 3.0);
        assert_eq!((analyzer.loop_bounds(&[]).cycles(), analyzer.latency(&[])), (0.0, 0.0));
    };
    assert_ne!(allocation_counter::measure(&mut check).count_total, 0);
    assert_eq!(allocation_counter::measure(&mut check).count_total, 0);

    let mut analyzer = Analyzer::new(&specbake::cpus::ZNVER3);
    let opcode =
        |mnemonic, operands| Opcode::new(&specbake::cpus::ZNVER3, mnemonic, operands).unwrap();
    let (narrow, wide) = ([Operand::R32, Operand::MEM], [Operand::MEM, r64]);
    let opcodes = [opcode("mov", &narrow), opcode("mov", &wide)];
    let body = [(0, rax), (1, rsi)].map(|(at, register)| {
        Instruction::new(&opcodes[at], &[register]).at(Address::new(Register::gpr(7)))
    });
    let mut simulate = || {
        assert_eq!(
            (analyzer.loop_bounds(&body).cycles(), analyzer.loop_cycles(&body)),
            (2.0 / 3.0, 18.0)
        );
    };
    simulate();
    assert_eq!(allocation_counter::measure(simulate).count_total, 0);
    assert!(Opcode::new(&TABLE, "vaddpd", &[Operand::YMM; 3]).is_none());
}
