//! Makes a C file's code smaller than `-Os` does, and prints the flags that mattered.
//!
//! `cargo run --manifest-path examples/tuner/Cargo.toml [FILE.c]`

use std::process::Command;

use object::{Object, ObjectSection, SectionKind};
use specbake::flags::{Level, Setting, Space};

mod gcc {
    include!(concat!(env!("OUT_DIR"), "/gcc.rs"));
}
use gcc::{Flag, TABLE};

const TRIALS: usize = 200;

/// The bytes of machine code that `setting` gives, if the file compiles.
fn code_size(file: &str, setting: &Setting) -> Option<u64> {
    let object = tempfile::NamedTempFile::new().ok()?;
    let compiler = std::env::var("CC").unwrap_or("gcc".to_owned());
    let run = Command::new(compiler)
        .args(setting.args())
        .args(["-c", file, "-o"])
        .arg(object.path())
        .output()
        .ok()?;
    let bytes = std::fs::read(object.path()).ok().filter(|_| run.status.success())?;
    let parsed = object::File::parse(&*bytes).ok()?;
    Some(
        parsed
            .sections()
            .filter(|section| section.kind() == SectionKind::Text)
            .map(|section| section.size())
            .sum(),
    )
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::args()
        .nth(1)
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/sample.c").to_owned());
    let mut best = Setting::new(&TABLE);
    best.set(Flag::Level, Level::Os)?;
    let baseline = code_size(&file, &best).ok_or("the file does not compile")?;

    // With `-flto` an object file holds no machine code at all.
    let space = Space::new(&TABLE).filter(|option| !["-O", "-flto"].contains(&option.spelling()));
    let (mut sampler, mut size) = (space.sampler(1), baseline);
    for _ in 0..TRIALS {
        let trial = (0..12).fold(best.clone(), |setting, _| sampler.mutate(&setting));
        if let Some(smaller) = code_size(&file, &trial).filter(|&trial_size| trial_size < size) {
            (best, size) = (trial, smaller);
        }
    }

    // A flag mattered if the code grows without it.
    for (option, _) in best.clone().iter().skip(1) {
        let mut without = best.clone();
        without.unset(option);
        if let Some(no_larger) = code_size(&file, &without).filter(|&trial_size| trial_size <= size)
        {
            (best, size) = (without, no_larger);
        }
    }
    println!("-Os gives {baseline} bytes of code; these give {size}:\n{best}");
    if size < baseline { Ok(()) } else { Err("nothing beat -Os".into()) }
}
