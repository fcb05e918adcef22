//! The names and specs of [specbake](https://docs.rs/specbake)'s built-in CPUs, and host detection.
//!
//! The generator, the build script and the library all need these. Use `specbake::cpus`: nothing
//! here is stable.

#![no_std]

#[cfg(feature = "std")]
extern crate std;

mod host;

pub use host::host;

macro_rules! cores {
    (corrected: $($corrected:literal)*; modelled: $($name:literal)*) => {
        /// The cores that have a table, as rustc's `-C target-cpu` names them.
        pub const CORES: &[&str] = &[$($name),*];

        /// The path under `specs/cpus` and the text of a spec. A core's name gives its table with
        /// any corrections, and `llvm/NAME` gives LLVM's model alone.
        #[cfg(feature = "specs")]
        pub fn spec(name: &str) -> Option<(&'static str, &'static str)> {
            let model = name.strip_prefix("llvm/");
            Some(match (core_for(model.unwrap_or(name))?, model.is_some()) {
                $(($corrected, false) => {
                    (concat!($corrected, ".yml"), include_str!(concat!("../", $corrected, ".yml")))
                })*
                $(($name, _) => {
                    (concat!("llvm/", $name, ".yml"), include_str!(concat!("../llvm/", $name, ".yml")))
                })*
                _ => return None,
            })
        }
    };
}

cores! {
    corrected: "skylake-avx512" "znver4";
    modelled:
        "haswell" "broadwell" "skylake" "skylake-avx512" "cascadelake" "icelake-server" "alderlake"
        "sapphirerapids" "znver1" "znver2" "znver3" "znver4" "znver5"
        "neoverse-n1" "neoverse-n2" "neoverse-v1" "neoverse-v2" "a64fx" "thunderx2t99" "apple-m1"
}

/// Names without a table, each with the core whose table stands in. It can run all that the table
/// holds, and LLVM gives it the same model.
pub const STAND_INS: &[(&str, &str)] = &[
    ("cooperlake", "cascadelake"),
    ("icelake-client", "icelake-server"),
    ("tigerlake", "icelake-server"),
    ("rocketlake", "icelake-server"),
    ("raptorlake", "alderlake"),
    ("meteorlake", "alderlake"),
    ("arrowlake", "alderlake"),
    ("emeraldrapids", "sapphirerapids"),
    ("graniterapids", "sapphirerapids"),
    ("grace", "neoverse-v2"),
    ("apple-m2", "apple-m1"),
    ("apple-m3", "apple-m1"),
    ("apple-m4", "apple-m1"),
];

/// The core whose table serves `name`, in any letter case and with `_` for `-`.
pub const fn core_for(name: &str) -> Option<&'static str> {
    let mut at = 0;
    while at < CORES.len() + STAND_INS.len() {
        let (known, core) =
            if at < CORES.len() { (CORES[at], CORES[at]) } else { STAND_INS[at - CORES.len()] };
        if is_named(known, name) {
            return Some(core);
        }
        at += 1;
    }
    None
}

/// Whether `typed` spells `name`.
pub const fn is_named(name: &str, typed: &str) -> bool {
    let (mut name, mut typed) = (name.as_bytes(), typed.as_bytes());
    while let ([a, name_rest @ ..], [b, typed_rest @ ..]) = (name, typed) {
        if !a.eq_ignore_ascii_case(b) && !matches!((a, b), (b'-', b'_')) {
            return false;
        }
        (name, typed) = (name_rest, typed_rest);
    }
    name.is_empty() && typed.is_empty()
}
