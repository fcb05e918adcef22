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

#[test]
fn parts_that_do_not_fit_are_named() {
    let analyzer = Analyzer::new(&TABLE);
    let (pair, load) = ([Operand::R64; 2], [Operand::MEM, Operand::R64]);
    let [multiply, load] =
        [("imul", pair), ("mov", load)].map(|(name, it)| Opcode::new(&TABLE, name, &it).unwrap());
    let foreign = Opcode::new(&specbake::cpus::ZNVER3, "imul", &pair).unwrap();
    let (rax, xmm0) = (Register::gpr(0), Register::vector(0));
    let at = Some(Address::new(rax));
    for (opcode, registers, address, wanted) in [
        (&multiply, &[rax; 3][..], None, "takes 2 registers, not 3"),
        (&multiply, &[rax, Register::gpr(16)], None, "x86 does not have general register 16"),
        (&multiply, &[xmm0, rax], None, "operand 1 cannot be vector register 0"),
        (&multiply, &[rax; 2], at, "has no memory operand"),
        (&load, &[rax], None, "needs an address"),
        (&load, &[rax], Some(Address::new(xmm0)), "cannot be that part of an address"),
        (&load, &[rax], at.map(|at| at.index(rax, 3)), "cannot be scaled by 3"),
        (&foreign, &[rax; 2], None, "another table than `round`"),
    ] {
        let error = analyzer.instruction(opcode, registers, address).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
    assert_eq!([31, 32].map(Register::checked_gpr), [Some(Register::gpr(31)), None]);
}

#[test]
fn virtual_registers_carry_values_and_addresses() {
    let r64 = Operand::R64;
    let [load, multiply, store, step] = [
        ("mov", [Operand::MEM, r64]),
        ("imul", [r64, r64]),
        ("mov", [r64, Operand::MEM]),
        ("add", [Operand::IMM, r64]),
    ]
    .map(|(mnemonic, operands)| Opcode::new(&TABLE, mnemonic, &operands).unwrap());
    let mut analyzer = Analyzer::new(&TABLE);
    let mut chain = |value, pointer, other| {
        let at = Address::new(pointer);
        let body = [
            analyzer.instruction(&load, &[value], Some(at)),
            analyzer.instruction(&multiply, &[value, value], None),
            analyzer.instruction(&store, &[value], Some(at.offset(8))),
            analyzer.instruction(&multiply, &[other, other], None),
            analyzer.instruction(&step, &[pointer], None).map(|it| it.immediate(8)),
        ];
        analyzer.loop_bounds(&body.map(Result::unwrap)).dependency()
    };
    let real = chain(Register::gpr(0), Register::gpr(6), Register::gpr(1));
    let [value, pointer, other] = [0, u16::MAX, 32].map(Register::virtual_gpr);
    assert!(real > 3.0);
    assert_eq!(chain(value, pointer, other), real);
}
