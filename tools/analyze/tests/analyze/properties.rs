//! What holds for any listing.

use proptest::prelude::*;
use specbake_analyze::Analyzer;

use crate::{round, summary};

/// Lines that make control flow, tables and markers.
const CODE: &str = "(\\.L[0-3]:|f[01]:|(jne|jmp) \\.L[0-3]|jmp \\*\\.L[0-3]\\(,%rax,8\\)|\\.quad \\.L[0-3]|ret|nop|\
    call (abort|f0)|(imul|adc|mov|xor) %r[abc]x, (%r[abc]x|-?8\\(%r[abc]x\\))|add \\$8, %r[abc]x|# OSACA-(BEGIN|END))";
/// Scraps of every syntax.
const SCRAPS: &str =
    "([ \t:;#<>\"(),é\u{0}]|0x|0{8}|1b|a0|=> |jne |jmp |rep|lock |%rax|\\.L1|\\.long |::|>:){0,9}";

fn analysed(text: &str) -> Option<String> {
    let found = Analyzer::new(&round::TABLE).loops(text, None).ok()?;
    for found in &found {
        assert!(found.cycles() <= found.dearest_cycles() && found.dearest_cycles().is_finite());
        assert!(*found.lines().start() > 0 && *found.lines().end() <= text.split('\n').count());
        let shown = format!("{found}{}", found.dot());
        assert!(!shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
        serde_json::to_string(found).unwrap();
    }
    Some(summary(&found))
}

proptest! {
    #![proptest_config(specbake_testkit::seeded(400))]

    #[test]
    fn spacing_and_comments_change_nothing(lines in prop::collection::vec(CODE, 1..24)) {
        let padded = lines.iter().map(|line| match line.starts_with('#') {
            true => format!("\t{line} \r\n"),
            false => format!("  {}\t# jne .L0; ret\r\n", line.replacen(' ', "\t", 1)),
        });
        prop_assert_eq!(analysed(&lines.join("\n")), analysed(&padded.collect::<String>()));
    }

    #[test]
    fn scraps_give_a_sound_report_or_an_error(lines in prop::collection::vec(prop_oneof![3 => CODE, 1 => SCRAPS], 1..16)) {
        analysed(&lines.join("\n"));
    }
}

/// Instructions that meet in registers, flags and memory, and that queue for ports.
const WORK: &str = "((imul|adc|mov|xor|popcnt) %r[abc]x, %r[abc]x|mov[blq] \\$1, -?[0-9]\\(%r[sd]i\\)|add -?[0-9]\\(%r[sd]i\\), %r[abc]x|\
    add \\$[0-9], %r[sd]i|div %rcx|(push|pop) %rax|v(addps|paddd|divpd) %ymm[01], %ymm[01], %ymm[01]|pause|jne 1f\n1:)";

proptest! {
    #![proptest_config(specbake_testkit::seeded(300))]

    #[test]
    fn a_simulation_is_repeatable_and_between_the_bounds_and_running_in_turn(lines in prop::collection::vec(WORK, 1..12)) {
        let text = lines.join("\n");
        for table in [&specbake::cpus::ZNVER3, &specbake::cpus::SKYLAKE] {
            let mut analyzer = Analyzer::new(table);
            let [first, second] = [(); 2].map(|()| analyzer.loops(&text, None).unwrap().remove(0));
            prop_assert_eq!(first.cycles(), second.cycles());
            let alone = |line: &String| {
                let cost = table.lookup(line.lines().next().unwrap()).unwrap();
                30.0 + cost.latency().unwrap_or(0.0) + cost.throughput().unwrap()
            };
            let in_turn: f32 = lines.iter().map(alone).sum();
            prop_assert!((first.cheapest().cycles()..in_turn).contains(&first.cycles()), "{}", first);
        }
    }
}
