//! GCC's help, `.opt` files, `params.def`, `invoke.texi` and CK's descriptions.

#![no_main]

use specbake::Choice;
use specbake::flags::{Hazard, Setting, Space};
use specbake_fuzz::assert_printable;
use specbake_gen::FlagReader;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let read = FlagReader::new().text("fuzz", text.as_bytes()).and_then(|reader| reader.read());
    let Ok(flags) = read.map_err(assert_printable) else { return };
    flags.warnings().iter().for_each(assert_printable);
    let table = flags.table();
    for option in table.options() {
        for argument in option.offered().map(|value| option.argument(value).to_string()) {
            assert_printable(&argument);
            assert_eq!(Setting::parse(&table, &argument).map(|it| it.to_string()), Ok(argument));
        }
    }
    let sample = Space::with_hazards(&table, Hazard::ALL).sampler(0).density(1.0).sample();
    assert_eq!(Setting::parse(&table, &sample.to_string()), Ok(sample));
});
