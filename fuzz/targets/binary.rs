//! Executables, libraries and objects, machine code, and profiles.

#![no_main]

use specbake::cpus::{NEOVERSE_V2, ZNVER3};
use specbake_analyze::{Analyzer, Binary, Samples};
use specbake_fuzz::assert_printable;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Samples::parse(&String::from_utf8_lossy(bytes), "a");
    let binary = Binary::parse(bytes, None).map_err(assert_printable);
    for table in [&ZNVER3, &NEOVERSE_V2] {
        let mut analyzer = Analyzer::new(table);
        if let Ok(block) = analyzer.decode(&bytes[..bytes.len().min(256)]) {
            analyzer.dependencies(&block.instructions());
        }
        let loops = binary.iter().filter_map(|binary| {
            Some(analyzer.binary_loops(binary, None).ok()?.take(8).collect::<Vec<_>>())
        });
        for mut found in loops.flatten().collect::<Vec<_>>() {
            analyzer.advise(&mut found);
            analyzer.trace(&mut found);
            assert_printable(found);
        }
    }
});
