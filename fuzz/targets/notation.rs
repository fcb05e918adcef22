//! A form, a port pressure and a latency, one to a line: as an entry, and in a spec.

#![no_main]

use serde_json::json;
use specbake::cpus::{NEOVERSE_V2, ZNVER3};
use specbake_cpudb::Entry;
use specbake_fuzz::assert_printable;
use specbake_gen::Builder;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut lines = text.splitn(3, '\n');
    let [form, ports, latency] = ["add gpr gpr", "1*p0", "1"].map(|it| lines.next().unwrap_or(it));
    for machine in [None, Some(&ZNVER3), Some(&NEOVERSE_V2)] {
        match Entry::new(form, ports, latency, machine) {
            Ok(entry) => assert_printable(entry),
            Err(error) => assert_printable(error),
        }
    }
    let spec = json!({
        "kind": "instructions",
        "isa": if text.len() % 2 == 0 { "x86" } else { "aarch64" },
        "ports": [0, 1, 2, 3, "DIV"],
        "forms": [{"form": form, "ports": ports, "latency": latency}],
    });
    match Builder::from_text("fuzz.yml", spec.to_string()).bake() {
        Ok(baked) => {
            let table = baked.instruction_table().unwrap();
            assert!(table.mnemonics().len() > 0);
            for form in table.mnemonics().flat_map(|name| table.forms(name)) {
                assert!(form.cost().throughput().is_none_or(f32::is_finite));
            }
        }
        Err(error) => assert_printable(error),
    }
});
