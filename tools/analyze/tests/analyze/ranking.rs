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

/// A function of loops that each add up so many bytes, and stand at a line of the source unless that is 0.
fn function(loops: &[(u32, u32)]) -> String {
    let each = loops.iter().map(|(bytes, line)| {
        format!(".loc 1 {line}\n1: vaddpd (%rdi), %ymm0, %ymm0\naddq ${bytes}, %rdi\njne 1b\n")
    });
    format!(".file 1 \"src\" \"a.c\"\n.globl f\nf:\n{}ret", each.collect::<String>())
}

#[test]
fn loops_are_paired_as_the_source_has_them() {
    type Case<'a> = (&'a [(u32, u32)], &'a [(u32, u32)], &'a [Option<f32>]);
    let cases: [Case<'_>; 7] = [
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
