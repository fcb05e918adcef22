//! Random source gives the same loop as the disassembly of what GNU `as` makes of it.

use std::process::Command;

use proptest::prelude::*;
use specbake::cpus::{NEOVERSE_V2, ZNVER3};
use specbake::instructions::InstructionTable;
use specbake_analyze::Analyzer;
use specbake_testkit::{Scratch, seeded};

struct Target {
    table: &'static InstructionTable,
    tools: &'static str,
    /// Each has a mnemonic of its own. `@` is a small number, and `n` a constant.
    instructions: &'static [&'static str],
    comment: &'static str,
    branch: &'static str,
}

const X86: Target = Target {
    table: &ZNVER3,
    tools: "",
    instructions: &[
        "imul %rbx, %rax",
        "ADD $@, %rax",
        "sub %rax,/* ; */n*8(%rdi)",
        "xor %r1@, %rdx",
        "lock; incq (%rsi)",
        "cmp $';', %rax",
        "lea 8+@(%rdi), %rdi",
    ],
    comment: "#",
    branch: "jne",
};

const AARCH64: Target = Target {
    table: &NEOVERSE_V2,
    tools: "aarch64-linux-gnu-",
    instructions: &[
        "mul x0, x0, x1",
        "ADD x0, x0, #@+1",
        "eor x1@, /* ; */ x0, x2",
        "ldr x0, [x3, #(n & 7)*8]",
    ],
    comment: "//",
    branch: "b.ne",
};

fn expression() -> impl Strategy<Value = String> {
    let operators = ["+", "-", "*", "&", "|", "^", "==", "!=", "<", ">=", "&&", "||", "<>"];
    "[0-3n]|0x1f|017|0b10|5%3|1<<2|9>>1|7/2".prop_recursive(3, 8, 2, move |inner| {
        prop_oneof![
            (inner.clone(), prop::sample::select(operators.to_vec()), inner.clone())
                .prop_map(|(a, sign, b)| format!("{a} {sign} {b}")),
            ("[-~!]?", inner).prop_map(|(sign, a)| format!("({sign}({a}))")),
        ]
    })
}

fn source(target: &'static Target) -> impl Strategy<Value = String> {
    let end = || {
        let remark = format!(" {} a; .if 0 /* b\n", target.comment);
        let ends =
            ["\n", "\r\n", " ; ", ";", &remark, " /* c\n.endr; nop */\n", "\n/* \" */ ", "\n7:\n"];
        prop::sample::select(ends.map(str::to_owned).to_vec())
    };
    let line = prop_oneof![
        6 => prop::sample::select(target.instructions).prop_map(str::to_owned),
        1 => expression().prop_map(|value| format!(".set n, ({value}) & 7")),
        1 => Just(".ident \"a; /* \\\" #\"".to_owned()),
        1 => Just(".pushsection .text.cold, \"ax\"\nnop\n.popsection".to_owned()),
    ];
    let line = (line, end()).prop_map(|(line, end)| line + &end);
    let block = line.prop_recursive(4, 24, 4, |inner| {
        let body = || prop::collection::vec(inner.clone(), 0..4).prop_map(|lines| lines.concat());
        let tests = prop::sample::select(&["if", "ifeq", "ifgt", "ifle", "IFNE"][..]);
        prop_oneof![
            (expression(), body()).prop_map(|(n, body)| format!(".rept ({n}) & 3\n{body}.endr\n")),
            ("irp k, 1, 2|irp k 0 3 4|irpc k, 205", body())
                .prop_map(|(head, body)| format!(".{head}\n{}.endr\n", body.replace('@', "\\k"))),
            (tests, expression(), expression(), [body(), body(), body()]).prop_map(
                |(test, a, b, [x, y, z])| format!(
                    ".{test} {a}\n{x}.elseif {b}\n{y}.else\n{z}.endif\n"
                )
            ),
            ("ifdef n|ifndef n|ifdef m|ifc a,a|ifnc a, a|ifnb x|ifb", body())
                .prop_map(|(test, body)| format!(".{test}; {body}.endif\n")),
        ]
    });
    prop::collection::vec(block, 1..5).prop_map(|blocks| {
        let (first, body) = (target.instructions[0], blocks.concat().replace('@', "1"));
        format!("n = 1\nf:\n.L1: {first}\n{body}{} .L1\nret\n", target.branch)
    })
}

/// The mnemonics of the one loop, and its cycles.
fn analysed(target: &Target, text: &str) -> (Vec<String>, f32) {
    let found = Analyzer::new(target.table)
        .loops(text, None)
        .unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(found.len() == 1 && !found[0].is_lower_bound(), "{}\n{text}", found[0]);
    let report = serde_json::to_value(&found[0]).unwrap();
    let stem = |row: &serde_json::Value| row["instruction"].as_str().unwrap()[..3].to_lowercase();
    (
        report["cheapest"]["instructions"].as_array().unwrap().iter().map(stem).collect(),
        found[0].cycles(),
    )
}

fn disassembled(target: &Target, text: &str) -> String {
    let scratch = Scratch::default();
    scratch.write("a.s", text);
    let script = format!("{0}as a.s -o a.o && {0}objdump -d -j .text a.o", target.tools);
    let run =
        Command::new("sh").args(["-c", &script]).current_dir(scratch.path("")).output().unwrap();
    assert!(run.status.success(), "{}\n{text}", String::from_utf8_lossy(&run.stderr));
    String::from_utf8(run.stdout).unwrap()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    #[ignore = "needs binutils for x86-64"]
    fn x86(text in source(&X86)) {
        prop_assert_eq!(analysed(&X86, &text), analysed(&X86, &disassembled(&X86, &text)));
    }

    #[test]
    #[ignore = "needs binutils for AArch64"]
    fn aarch64(text in source(&AARCH64)) {
        prop_assert_eq!(analysed(&AARCH64, &text), analysed(&AARCH64, &disassembled(&AARCH64, &text)));
    }

    #[test]
    fn source_that_is_cut_anywhere_never_panics(text in source(&X86), from in 0..400usize, len in 0..400usize) {
        let cut: String = text.chars().skip(from).take(len).collect();
        let outcome = Analyzer::new(&ZNVER3).loops(&cut, None);
        prop_assert!(outcome.map_or(true, |found| found.iter().all(|it| it.cycles().is_finite())));
    }
}
