//! Profiles, and one build against another.

use specbake::cpus::ZNVER3;
use specbake_analyze::{Analyzer, Comparison, Loop, Samples};

fn loops(text: &str) -> Vec<Loop<'_>> {
    Analyzer::new(&ZNVER3).loops(text, None).unwrap()
}

#[test]
fn every_form_of_profile_gives_the_same_shares() {
    let listing = "0000000000001130 <_Z4spinl>:\n 1130:\tdec %rax\n 1133:\tjne 1130 <_Z4spinl>\n \
        1135:\tdec %rbx\n 1138:\tjne 1135 <_Z4spinl+0x5>\n 113a:\tret";
    let forms = [
        " a b 7 [001] 1.5: 10 cycles:u: 5501133 spin+0x3 (/x/a)\r\n a b 7 [001] 1.6: 30 cycles:u: 5501135 spin(long)+0x5 (/x/a)",
        "a 7 1.5: 10 cycles: \n\t1133 spin+0x3 (/x/a)\n\t1135 spin+0x5 (/x/a)\n\na 7 1.6: 30 cycles: \n\t1138 spin+0x8 (/x/a)\n",
        "a 7 1.4: PERF_RECORD_MMAP2 7/7: [0x5501000(0x1000) @ 0x1000 fe:00 1 2]: r-xp /x/a\n\
         a 7 1.5: 10 cycles: 5501133 spin+0x3 (/x/a)\na 7 1.6: 30 cycles: 5501135 spin+0x5 (/x/a)",
        " Samples |\tSource code & Disassembly of a for cycles (1 samples, percent: local period)\n\
         : 5  0000000000001130 <spin(long)>:\n 1 :   1130:   dec %rax\n\
         Samples |\tSource code & Disassembly of a for cycles (3 samples, percent: local period)\n\
         : 5  0000000000001130 <spin(long)>:\n 3 :   1135:  dec %rbx\n",
        "# a title\n 1130 [unknown] (a)\n 1135 [unknown] (a)\n 1135 [unknown] (a)\n 1138 [unknown] (a)",
        " Percent |\tSource code & Disassembly of a for cycles (40 samples, percent: local period)\n\
         : 5  0000000000001130 <spin(long)>:\n 25.00 :   1130:   dec %rax\n 0.00 :   1133: jne\n 75.00 :   1135:  dec %rbx",
    ];
    for profile in forms {
        let ranked = Samples::parse(profile, "a").unwrap().rank(loops(listing), 9);
        let shares: Vec<_> = ranked.iter().map(|found| (found.label(), found.share())).collect();
        assert_eq!(shares, [(Some("1135"), Some(0.75)), (Some("1130"), Some(0.25))], "{profile}");
    }
    assert!(Samples::parse("no such thing", "a").is_err());
}

#[test]
fn functions_of_one_name_have_their_own_samples() {
    let listing = "1130 <spin>:\n 1130:\tdec %rax\n 1133:\tjne 1130 <spin>\n 1135:\tret\n\
        1140 <spin>:\n 1140:\tdec %rax\n 1143:\tjne 1140 <spin>\n 1145:\tret";
    let profile =
        "a 7 1.5: 10 cycles: 5501133 spin+0x3 (a)\na 7 1.6: 30 cycles: 5501143 spin+0x3 (a)";
    let ranked = Samples::parse(profile, "a").unwrap().rank(loops(listing), 9);
    assert!(ranked.iter().map(Loop::share).eq([Some(0.75), Some(0.25)]));
}

/// A function of loops that each add up so many bytes, and stand at a line of the source unless that is 0.
fn function(loops: &[(u32, u32)]) -> String {
    let each = loops.iter().map(|(bytes, line)| {
        let load = match bytes {
            4 => "movl (%rdi), %eax",
            8 => "movq (%rdi), %rax",
            16 => "vmovups (%rdi), %xmm1",
            _ => "vmovups (%rdi), %ymm1",
        };
        format!(
            ".loc 1 {line}\n1: {load}\nvaddpd %ymm1, %ymm0, %ymm0\naddq ${bytes}, %rdi\njne 1b\n"
        )
    });
    format!(".file 1 \"src\" \"a.c\"\n.globl f\nf:\n{}ret", each.collect::<String>())
}

#[test]
fn loops_are_paired_as_the_source_has_them() {
    type Case<'a> = (&'a [(u32, u32)], &'a [(u32, u32)], &'a [Option<f32>]);
    let cases: [Case<'_>; 8] = [
        (&[(8, 0)], &[(8, 0), (16, 0), (32, 0)], &[Some(-75.0)]),
        (&[(8, 3)], &[(32, 3), (8, 3)], &[Some(-75.0)]),
        (&[(8, 0)], &[(32, 0), (16, 0), (8, 0)], &[Some(-75.0)]),
        (&[(8, 0), (32, 0)], &[(8, 0)], &[Some(300.0)]),
        (&[(32, 0), (8, 0)], &[(32, 0), (8, 0)], &[Some(0.0), Some(0.0)]),
        (&[(8, 0), (8, 0)], &[(32, 0), (8, 0), (8, 0)], &[Some(-75.0), Some(0.0)]),
        (&[(8, 3), (16, 9)], &[(8, 5), (8, 11)], &[Some(100.0), Some(0.0)]),
        (&[(8, 3), (16, 9)], &[(4, 2), (8, 6), (16, 12)], &[Some(0.0), Some(0.0), None]),
    ];
    for (old, new, expected) in cases {
        let comparison = Comparison::new(loops(&function(old)), loops(&function(new)));
        assert_eq!(
            comparison.changes().iter().map(|change| change.percent).collect::<Vec<_>>(),
            expected,
            "{old:?} {new:?}"
        );
    }
    assert_eq!(
        loops(&function(&[(8, 3)]))[0].source().map(|it| (it.file(), it.line())),
        Some(("src/a.c", 3))
    );
}

/// Each loop's change, where `M` is three cycles of a chain, `|` a new line, and `@f` starts a function.
fn changes(old: &str, new: &str) -> String {
    let [old, new] = [old, new].map(|code| {
        let functions = code.split('@').skip(1).map(|function| {
            let (name, body) = function.split_once('|').unwrap();
            format!(".globl {name}\n{name}:\n.loc 1 3\n{}\nret\n", crate::lines(body))
        });
        format!(
            ".file 1 \"a.c\"\n{}",
            functions.collect::<String>().replace('M', "imulq %rax, %rax")
        )
    });
    let comparison = Comparison::new(loops(&old), loops(&new));
    let each =
        comparison.changes().iter().map(|it| format!("{:?} {} {}", it.percent, it.per, it.path));
    each.collect::<Vec<_>>().join("; ")
}

#[test]
fn a_change_is_per_element_and_none_hides_behind_another() {
    const SAME: &str = "Some(0.0) iteration cheapest";
    const DOUBLED: &str = "Some(100.0) iteration cheapest";
    let (first, second) = ("@_ZN1g3red17h0123456789abcde0E", "@_ZN1g3red17h0123456789abcde1E");
    for (old, new, expected) in [
        // Instances of a generic function, copies of a loop, and one that has moved.
        (
            &*format!("{first}|1: M|jne 1b{second}|1: M|jne 1b"),
            &*format!("{second}|1: M|jne 1b{first}|1: M|M|jne 1b"),
            &*format!("{DOUBLED}; {SAME}"),
        ),
        (
            "@f|1: M|jne 1b|2: M|jne 2b",
            "@f|1: M|jne 1b|2: M|M|jne 2b",
            &format!("{DOUBLED}; {SAME}"),
        ),
        ("@f|1: M|jne 1b", "@g|1: M|M|jne 1b", DOUBLED),
        (
            "@f|1: je 2f|M|2: M|jne 1b",
            "@f|1: je 2f|M|M|2: M|jne 1b",
            "Some(50.0) iteration dearest",
        ),
        // A larger element, a smaller one, and two arrays of different ones.
        (
            "@f|1: movq (%rdi), %rdx|M|addq $8, %rdi|jne 1b",
            "@f|1: movq (%rdi), %rdx|M|M|addq $32, %rdi|jne 1b",
            DOUBLED,
        ),
        (
            "@f|1: addsd (%rdi), %xmm0|addq $8, %rdi|jne 1b",
            "@f|1: addss (%rdi), %xmm0|addq $4, %rdi|jne 1b",
            SAME,
        ),
        (
            "@f|1: movzbl (%rsi,%rcx), %edx|movl %edx, (%rdi,%rcx,4)|M|incq %rcx|jne 1b",
            "@f|1: movzbl (%rsi,%rcx), %edx|movzbl 1(%rsi,%rcx), %ebx|movq %rdx, (%rdi,%rcx,4)|M|addq $2, %rcx|jne 1b",
            "Some(-50.0) byte cheapest",
        ),
        (
            "@f|1: movq (%rdi), %rdi|testq %rdi, %rdi|jne 1b",
            "@f|1: movq (%rdi), %rdi|testq %rdi, %rdi|je 2f|movq (%rdi), %rdi|testq %rdi, %rdi|jne 1b|2:",
            "Some(0.0) step cheapest",
        ),
    ] {
        assert_eq!(changes(old, new), expected, "{old} {new}");
    }
}
