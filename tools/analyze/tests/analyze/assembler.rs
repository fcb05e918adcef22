//! Source is read as an assembler reads it, and listings as tools print them.

use specbake::cpus::{NEOVERSE_V2, SKYLAKE_AVX512};
use specbake_analyze::Analyzer;

use crate::{lines, loops, round, summary};

/// `M` is a multiplication that adds three cycles to the chain.
fn text(code: &str) -> String {
    let parts: Vec<_> =
        code.split("LLVM-MCA").map(|part| part.replace('M', "imul %rbx, %rax")).collect();
    lines(&parts.join("LLVM-MCA"))
}

#[rustfmt::skip]
const BODIES: &[(&str, f32)] = &[
    (".rept 8|M|.endr", 24.0),
    (".REPT 2|.rept 1+2|M|.endr|.ENDR", 18.0),
    (".rept 0|M|.endr|M", 3.0),
    (".rept 2; M; .endr", 6.0),
    (r".irp r, rax, rdx rax|imul %rbx, %\r|.endr", 6.0),
    (r".irpc n, 899|imul %r\n\()d, %eax|.endr", 9.0),
    (r".irp n, 1, 2|.if \n == 2|M|.endif|.endr", 3.0),
    (".p2align 4; M|M; 1: M", 9.0),
    ("/* first */ M|M /* and no more:|M|*/", 6.0),
    ("imul /* by; */ %rbx, /* # */ %rax|# /* not one|M", 6.0),
    (".ident \"a; /* \\\" #\"; M|M", 6.0),
    ("M|.if 0|M|.if 1|M|.else|M|.endif|.endif", 3.0),
    ("n = 2|.if n == 1|M|.elseif n == 2|M|M|.else|M|.endif", 6.0),
    (".ifdef n|M|.endif|.set n, 0|.ifdef n|M|.endif|.ifndef .L1|M|.endif", 3.0),
    (".ifc a,b|M|.endif|.ifnc a,b|M|.endif|.ifb|M|.endif", 6.0),
    (".set sum, %rax|imul %rbx, sum|M", 6.0),
    (".macro unused r|M|.endm|M", 3.0),
    ("M|.pushsection .fixup, \"ax\"|2: M|jmp .L1|.popsection|M", 6.0),
    ("M|.subsection 1|M|.previous|.section .rodata|.long 5|.text", 3.0),
    ("# if it is zero|# define nothing|#include nothing|M", 3.0),
    ("imul\u{a0}%rbx,\u{2009}%rax\u{200b}|\u{a0}\u{a0}M", 6.0),
];

#[test]
fn what_is_repeated_counts_and_what_is_left_out_does_not() {
    for (body, wanted) in BODIES {
        let text = text(&format!("/*| * A licence; see #5.| */|.L1:|{body}|dec %rcx|jne .L1"));
        let found = &loops(&text)[..];
        let figures: Vec<_> = found.iter().map(|it| (it.cycles(), it.is_lower_bound())).collect();
        assert_eq!(figures, [(*wanted, false)], "{body}");
    }
}

#[test]
fn constants_keep_addresses_apart() {
    let [folded, written] = [
        ".set at, 0|.rept 2|add %rax, at(%rdi)|at = at + 8|.endr|STEP = 16|add $STEP, %rdi",
        "add %rax, 0(%rdi)|add %rax, 8(%rdi)|add $16, %rdi",
    ]
    .map(lines);
    let figures = |text| loops(text).pop().map(|it| (it.cycles(), it.stride()));
    assert_eq!(figures(&folded), figures(&written));
    assert_eq!(figures(&folded).unwrap().1, Some(16));
}

#[rustfmt::skip]
const LISTINGS: &[(&str, &str)] = &[
    ("M|M # LLVM-MCA-BEGIN|add %rbx, %rax|add %rbx, %rax /* LLVM-MCA-END */|M", "lines 3-4: 2 to 2"),
    ("M|mov $111, %ebx|.byte 100,103,144|.L1: M|jne .L1|mov $222, %ebx|.byte 0x64|.byte 0x67|.byte 0x90|1: jne 1b", ".L1, lines 4-5: 3 to 3"),
    ("00 <f>:|0:\tmov $0x6f,%ebx|5:\tfs addr32 nop|8:\tM|c:\tmov $0xde,%ebx|11:\tfs addr32 nop|14:\tM", "f, 8, lines 4-4: 3 to 3"),
    (".L1: M|.byte 0x48, 0x0f|.byte 0xaf, 0xc3|jne .L1", ".L1, lines 1-4: >=3 to 3"),
    (".LC0: .long 1|M|.LC1: .long 2", "lines 2-2: 3 to 3"),
    ("00 <f>:|0:\t\x1b[33mimul\x1b[0m %rbx,%rax|4:\t\x1b[33mjne\x1b[0m \x1b[35m0\x1b[0m <\x1b[32mf\x1b[0m>", "f, 0, lines 2-3: 3 to 3"),
    ("<f>:|\t48 f7 f1\tdiv %rcx|\t48 0f|\t48 0f af c3\tM|\t75 fa\tjne <f+0x5>|\tc3\tret", "f, lines 4-5: 3 to 3"),
    ("00 <f>:|0:\tdiv %rcx|<L0>:|3:\timul\t, %rax <k>|b:\tjne\t <L0>|d:\tret", "f, 3, lines 4-5: 3 to 3"),
    ("(gdb) x/3i $pc|=> 0x10 <f+16>:\tM|   0x14 <f+20>:\tjne 0x10 <f+16>|   0x16 <g>:\tret", "f, 10, lines 2-3: 3 to 3"),
    ("a:|(__TEXT,__text) section|_f:|0:\tret|_g:|1:\tM|5:\tjne 0x1", "_g, 1, lines 6-7: 3 to 3"),
    (".L1: imul rax, rbx ; inc total|dec rcx ; loop counter|jne .L1", ".L1, lines 1-3: 3 to 3"),
    (".L1: M|jne .L1|.end|.L2: jne .L2", ".L1, lines 1-2: 3 to 3"),
];

#[test]
fn markers_and_the_listings_of_tools() {
    for (code, wanted) in LISTINGS {
        assert_eq!(summary(&loops(&text(code))), *wanted, "{code}");
    }
}

#[test]
fn what_is_not_expanded_is_refused_with_its_line() {
    for (code, wanted) in [
        (
            ".macro Square r|M|.endm|.L1:|square %rax",
            "line 5: the macro `square` is not expanded here; assemble",
        ),
        (
            "M|#if 0|M|#endif",
            "line 2: `#if` is for the C preprocessor, which is not run here; pipe the file through `cc -E",
        ),
        ("# if N > 1|M|# endif", "line 1: `#if` is for"),
        ("M|#define N 8", "line 2: `#define` is for"),
        ("#include <sys/asm.h>|M", "line 1: `#include` is for"),
        ("M|%rep 4|M|%endrep", "line 2: NASM's repeats"),
        ("times 4 imul rax, rbx", "line 1: NASM's repeats"),
        (".include \"a.s\"", "line 1: `.include` is not followed"),
        ("M|.rept N|M|.endr", "line 2: `N` has no known value"),
        ("M|.rept 2|M", "line 2: this has no `.endr`"),
        ("M|.if 1|M", "line 2: this `.if` has no `.endif`"),
        ("M|.else", "line 2: this `.else` has no `.if`"),
        ("M|/* M", "line 2: this `/*` has no `*/`"),
        (".rept 99999999999|.endr", "line 1: this expands past the limit"),
        ("M|imul\u{fffd}%rbx, %rax", "line 2: it has bytes that are no text"),
        ("<f>:|\tM|\tM|\tjne <f+0x4>", "line 4: without addresses or all the machine code"),
    ] {
        let error = Analyzer::new(&round::TABLE).loops(&text(code), None).unwrap_err();
        assert!(error.to_string().starts_with(wanted), "{code}: {error}");
    }
}

#[test]
fn a_prefix_on_a_line_of_its_own_belongs_to_the_next_instruction() {
    let cycles = |code| {
        let text = lines(code);
        let found = &Analyzer::new(&SKYLAKE_AVX512).loops(&text, None).unwrap()[0];
        (found.cycles(), found.is_lower_bound())
    };
    let wanted = cycles("1: lock incq (%rax)|jne 1b");
    assert_eq!(cycles("1: lock|incq (%rax)|jne 1b"), wanted);
    assert_eq!(
        cycles("0 <f>:|0: f0 \tlock|1: 48 ff 00 \tincq\t(%rax)|4: 75 fa \tjne\t0x0 <f>"),
        wanted
    );
}

#[test]
fn semicolons_and_aliases_of_aarch64() {
    for (code, wanted) in [
        ("mul x0, x0, x1; mul x0, x0, x1 // a; mul x0, x0, x1", 4.0),
        ("mul x0, x0, x1 ; =0x10|; %bb.1:|mul x0, x0, x1 ; kill: def $w0", 4.0),
        (".build_version macos, 14, 0|mul x0, x0, x1|; mul x0, x0, x1", 2.0),
        ("sum .req x0|mul sum, sum, x1|mul x0, sum, x1", 4.0),
        (
            "mov x1, #111|.byte 213,3,32,31|mul x0, x0, x2|mov x1, #222|.byte 213,3,32,31|mul x0, x0, x2",
            2.0,
        ),
    ] {
        let text = lines(code);
        let found = &Analyzer::new(&NEOVERSE_V2).loops(&text, None).unwrap()[0];
        assert_eq!(
            (found.cheapest().dependency(), found.is_lower_bound()),
            (wanted, false),
            "{code}"
        );
    }
}

#[test]
fn a_register_is_read_only_if_the_instruction_reads_it() {
    let chain = |table, code| {
        Analyzer::new(table).loops(&lines(code), None).unwrap()[0].cheapest().dependency()
    };
    assert_eq!(chain(&NEOVERSE_V2, "fnmadd d0, d1, d2, d3"), 0.0);
    assert!(chain(&SKYLAKE_AVX512, "vptestmd %zmm0, %zmm0, %k1|vpmovm2d %k1, %zmm0") >= 4.0);
}

#[test]
fn loops_nest_to_any_depth() {
    const DEPTH: usize = 50_000;
    let labels = (0..DEPTH).map(|at| format!(".L{at}: inc %rdx\n"));
    let branches = (0..DEPTH).rev().map(|at| format!("jne .L{at}\n"));
    let text: String = labels.chain(branches).collect();
    assert_eq!(summary(&loops(&text)), ".L49999, lines 50000-50001: 1 to 1");
}
