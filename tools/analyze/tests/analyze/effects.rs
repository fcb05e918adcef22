//! Loops that each show one effect, against what real cores take.

use specbake::cpus::{ICELAKE_CLIENT, SKYLAKE_AVX512, ZNVER3, ZNVER4};
use specbake::instructions::InstructionTable;
use specbake_analyze::{Analyzer, NoteKind};

use crate::lines;

#[track_caller]
fn check(table: &InstructionTable, loops: &[(&str, f32, Option<NoteKind>)]) {
    for &(body, measured, note) in loops {
        let text = lines(&format!("1:|{body}|dec %r15|jne 1b"));
        let found = Analyzer::new(table).loops(&text, None).unwrap().remove(0);
        assert!((found.cycles() / measured - 1.0).abs() <= 0.1, "{measured}, but {found}");
        assert!(
            note.is_none_or(|kind| found.notes().iter().any(|it| it.kind() == kind)),
            "{note:?}: {found}"
        );
    }
}

#[test]
fn on_zen() {
    use NoteKind::*;
    check(
        &ZNVER3,
        &[
            ("mov %eax, (%rdi)|mov (%rdi), %rax", 18.0, Some(FailedForwarding)),
            ("mov %al, 1(%rdi)|mov (%rdi), %rax", 24.8, Some(FailedForwarding)),
            ("mov %rax, (%rdi)|mov 4(%rdi), %eax", 6.0, Some(Forwarding)),
            ("addb $1, (%rdi)", 6.0, Some(Forwarding)),
            ("vpaddd %ymm0, %ymm0, %ymm0|vaddps %ymm0, %ymm0, %ymm0", 6.0, Some(Bypass)),
            ("vmovq %rax, %xmm0|vmovq %xmm0, %rax", 6.0, Some(Transfer)),
            ("mov %bl, %al|imul %eax, %eax", 4.0, Some(PartialRegister)),
            (
                "mov %rax, (%rdi)|mov %rax, (%rsi)|mov %rax, 8(%rdi)|mov %rax, 8(%rsi)",
                4.0,
                Some(StoreCommit),
            ),
            ("imul %rax, %rax|sbb %eax, %eax", 4.0, None),
            ("mulx %rbx, %rdx, %rcx", 3.0, None),
            ("mfence", 61.6, Some(SlowInstruction)),
        ],
    );
    check(
        &ZNVER4,
        &[
            ("addq $1, (%rdi)", 1.0, None),
            ("addl $1, a(%rip)", 5.8, Some(Forwarding)),
            ("push %rax|pop %rax|imul %rax, %rax", 3.0, None),
            ("lea 8(%rsi,%rax), %rax|shl $4, %rax", 2.0, None),
            ("cvtss2sd %xmm2, %xmm0|addsd %xmm1, %xmm0", 1.0, None),
            ("cvtsi2sd %rax, %xmm0|addpd %xmm1, %xmm0", 6.0, Some(PartialRegister)),
            ("vpaddd %ymm0, %ymm0, %ymm0|vaddps %ymm0, %ymm0, %ymm0", 4.0, None),
        ],
    );
}

#[test]
fn on_intel() {
    use NoteKind::*;
    let sums: String = (2..7).map(|to| format!("|vpaddd %ymm0, %ymm1, %ymm{to}")).collect();
    check(
        &SKYLAKE_AVX512,
        &[
            ("mov %eax, (%rdi)|mov (%rdi), %rax", 15.0, Some(FailedForwarding)),
            ("lock addq $1, (%rdi)", 18.0, Some(SlowInstruction)),
            ("popcnt %rbx, %rax", 3.0, Some(FalseDependency)),
            (&format!("vpaddd %zmm0, %zmm1, %zmm7{sums}"), 3.0, Some(ClosedPort)),
            ("mulps %xmm0, %xmm0|andnps %xmm0, %xmm0", 5.0, None),
        ],
    );
    check(&ICELAKE_CLIENT, &[("imul %rax, %rax|mov %rax, %rbx|mov %rbx, %rax", 5.0, None)]);
}

#[test]
fn places_in_memory_are_told_apart() {
    let chain = |body: &str| {
        let text = lines(body);
        Analyzer::new(&ZNVER4).loops(&text, None).unwrap()[0].cheapest().dependency()
    };
    assert_eq!(
        chain("mov 0x108(%rip), %rax|mov %rax, 0x101(%rip)"),
        0.0,
        "bytes from different instructions"
    );
    assert_eq!(chain("mov 0x108(%rip), %rax # 4c0a0 <a>|mov %rax, 0x101(%rip) # 4c0a0 <a>"), 6.0);
    assert_eq!(chain("mov 8(%rdi), %rax|addb $1, 4(%rax)"), 6.0, "a pointer that is loaded anew");
    assert_eq!(chain("mov 8(%rdi), %rax|addb $1, 4(%rax)|add $8, %rdi"), 1.0);
}
