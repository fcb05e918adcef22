//! One line of AT&T, Intel or AArch64 assembly.

#![no_main]

use specbake::cpus::{NEOVERSE_V2, ZNVER3};
use specbake_fuzz::assert_printable;

libfuzzer_sys::fuzz_target!(|line: &str| {
    for table in [&ZNVER3, &NEOVERSE_V2] {
        match table.lookup(line) {
            Ok(cost) => {
                let mut figures = [cost.latency(), cost.throughput(), cost.uops()].into_iter();
                assert!(figures.all(|figure| figure.is_none_or(|it| it.is_finite() && it >= 0.0)));
                assert_eq!(table.lookup(&line.to_ascii_uppercase()), Ok(cost));
            }
            Err(error) => {
                assert!(error.offset().is_none_or(|at| line.is_char_boundary(at)));
                assert_printable(error);
            }
        }
    }
});
