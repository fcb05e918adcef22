//! Machine code in, and what a scheduler needs out.

use proptest::prelude::*;
use specbake::cpus::{NEOVERSE_V2, ZNVER3};
use specbake_analyze::iced_x86::{self, Code, Register as R};
use specbake_analyze::{Analyzer, Register};

#[test]
fn an_instruction_says_what_it_touches() {
    let mut analyzer = Analyzer::new(&ZNVER3);
    let mut multiply = iced_x86::Instruction::default();
    multiply.set_code(Code::Mul_rm64);
    multiply.set_op0_register(R::RBX);
    let block = analyzer.lift(&[multiply]).unwrap();
    let one = block.instructions()[0];
    assert!(
        one.reads().eq([3, 0].map(Register::gpr)) && one.writes().eq([0, 2].map(Register::gpr))
    );
    assert!(one.writes_flags() && !one.reads_flags() && !one.loads());
    assert_eq!(
        analyzer.decode(&[0x90, 0x48, 0x0f]).unwrap_err().to_string(),
        "the bytes at offset 1 are no x86 instruction"
    );

    // ldr d1, [x0], 8; fadd d0, d0, d1; add x1, x1, 1
    let code = [0xfc40_8401u32, 0x1e61_2800, 0x9100_0421].map(u32::to_le_bytes).concat();
    let mut analyzer = Analyzer::new(&NEOVERSE_V2);
    let block = analyzer.decode(&code).unwrap();
    assert!(block.instructions()[0].writes().eq([Register::vector(1), Register::gpr(0)]));
    assert_eq!(analyzer.critical_path(&block.instructions()), [0, 1]);
}

/// Four registers, the carry, and memory: `(%rsp)`, `8(%rsp)`, and `(%rdi)`, which is the first again.
#[derive(Debug, Clone, PartialEq)]
struct State([u64; 4], bool, [u64; 2]);

/// A sort of instruction, and two registers.
type Choice = (u8, u8, u8);

fn encode((sort, a, b): Choice) -> Vec<u8> {
    let registers = 0xc0 | a << 3 | b;
    match sort {
        0 => vec![0x48, 0x01, registers],
        1 => vec![0x48, 0x11, registers],
        2 => vec![0x48, 0x89, registers],
        3 | 4 if b < 2 => vec![0x48, 0x83 + 2 * sort, 0x44 | a << 3, 0x24, 8 * b],
        _ => vec![0x48, 0x83 + 2 * sort, a << 3 | 7],
    }
}

fn run(State(mut registers, mut carry, mut memory): State, (sort, a, b): Choice) -> State {
    let (a, b, place) = (usize::from(a), usize::from(b), usize::from(b == 1));
    match sort {
        0 | 1 => {
            let sum = u128::from(registers[a])
                + u128::from(registers[b])
                + u128::from(sort == 1 && carry);
            (registers[b], carry) = (sum as u64, sum >> 64 == 1);
        }
        2 => registers[b] = registers[a],
        3 => memory[place] = registers[a],
        _ => registers[a] = memory[place],
    }
    State(registers, carry, memory)
}

proptest! {
    #![proptest_config(specbake_testkit::seeded(400))]

    #[test]
    fn any_order_that_keeps_the_dependencies_computes_the_same(
        choices in prop::collection::vec((0..5u8, 0..4u8, 0..4u8), 1..10),
        start in any::<([u64; 4], bool, [u64; 2])>(),
    ) {
        let mut analyzer = Analyzer::new(&ZNVER3);
        let block = analyzer.decode(&choices.iter().copied().flat_map(encode).collect::<Vec<_>>()).unwrap();
        let dependencies = analyzer.dependencies(&block.instructions());
        // The last that is ready goes first, which changes the order the most.
        let (mut left, mut order) = (Vec::from_iter(0..choices.len()), Vec::new());
        while let Some(next) = left.iter().rposition(|&at| dependencies.iter().all(|it| it.to != at || !left.contains(&it.from))) {
            order.push(choices[left.remove(next)]);
        }
        let start = State(start.0, start.1, start.2);
        prop_assert_eq!(order.into_iter().fold(start.clone(), run), choices.into_iter().fold(start, run));
    }
}
