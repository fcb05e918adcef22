//! Published tables of timings, in each format.

#![no_main]

use specbake::cpus::{NEOVERSE_V2, ZNVER3};
use specbake_cpudb::__internal::agreement;
use specbake_cpudb::Format;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let readers =
        [(Format::UopsInfo, &ZNVER3), (Format::Aida64, &ZNVER3), (Format::Apple, &NEOVERSE_V2)];
    for (format, table) in readers {
        let found = agreement(table, format, text).unwrap_or_default();
        assert!(found.wrong.len() <= found.rows && found.wrong_ports.len() <= found.with_ports);
    }
});
