//! Whole listings, from compilers and disassemblers.

#![no_main]

use specbake::cpus::{NEOVERSE_V2, ZNVER3};
use specbake_analyze::Analyzer;
use specbake_fuzz::assert_printable;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for table in [&ZNVER3, &NEOVERSE_V2] {
        let loops = Analyzer::new(table).loops(text, None).map_err(assert_printable);
        for found in loops.unwrap_or_default() {
            let dearest = found.dearest_cycles();
            assert!(0.0 <= found.cycles() && found.cycles() <= dearest && dearest.is_finite());
            let lines = 1..=text.split(['\n', '\r']).count();
            assert!(lines.contains(found.lines().start()) && lines.contains(found.lines().end()));
            assert_printable(format_args!("{found}{}", found.dot()));
            serde_json::to_string(&found).unwrap();
        }
    }
});
