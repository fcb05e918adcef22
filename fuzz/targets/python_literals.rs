//! PyProf's records, which are Python literals, and whatever else a profile may be.

#![no_main]

use specbake::Columns;
use specbake_fuzz::assert_printable;
use specbake_profile::{Column, Profile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(profile) = Profile::read(bytes).map_err(assert_printable) else { return };
    for kernel in profile.kernels() {
        for &column in Column::ALL {
            std::hint::black_box(kernel.cell(column).to_string());
        }
    }
    let totals = profile.totals(&[Column::Params]);
    assert!(totals.len() <= profile.kernels().len());
    assert_eq!(totals.is_empty(), profile.kernels().is_empty());
});
