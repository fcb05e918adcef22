//! An operator's arguments, outputs and kernel names, one to a line, and then a kernel list, which
//! is also read as a wrap list.

#![no_main]

use std::{env, fs, process};

use serde_json::json;
use specbake_fuzz::assert_printable;
use specbake_gen::Builder;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.splitn(4, '\n');
    let [args, output, kernel, list] =
        ["()", "Tensor", "a", "a CPU ALL_LAYOUT f"].map(|usual| parts.next().unwrap_or(usual));
    // Only a file may hold the junk that real lists have.
    let file = env::temp_dir().join(format!("specbake-fuzz-{}.txt", process::id()));
    fs::write(&file, list).unwrap();
    let mut spec = json!({
        "kind": "kernels",
        "ops": [{"op": "a", "args": args, "output": output, "kernel": kernel}],
        "kernels": file,
    });
    if text.len() % 4 == 0 {
        spec["wraps"] = json!(file);
    }
    match Builder::from_text("fuzz.yml", spec.to_string()).bake() {
        Ok(baked) => {
            baked.warnings().iter().for_each(assert_printable);
            assert!(baked.source().contains("pub enum DType"));
        }
        Err(error) => assert_printable(error),
    }
    fs::remove_file(file).unwrap();
});
