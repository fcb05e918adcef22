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
        assert!(found.cycles() <= found.dearest().cycles() && found.dearest().cycles().is_finite());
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
