//! Makes a C file's code smaller than `-Os` does, and prints the flags that mattered.
//!
//! `cargo run --manifest-path examples/tuner/Cargo.toml [FILE.c]`

use std::process::{Command, ExitCode};

use object::{Object, ObjectSection, SectionKind};
use specbake::flags::{Level, Setting, Space};

mod gcc {
    include!(concat!(env!("OUT_DIR"), "/gcc.rs"));
}
use gcc::{Flag, TABLE};

const TRIALS: usize = 200;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// The bytes of machine code that `setting` gives.
fn code_size(file: &str, setting: &Setting) -> Result<u64> {
    let folder = tempfile::tempdir()?;
    let object = folder.path().join("trial.o");
    // The compiler that the table was baked from.
    let mut words = option_env!("CC").unwrap_or_default().split_whitespace();
    let mut compiler = Command::new(words.next().unwrap_or("gcc"));
    compiler.args(words).args(setting.args()).args(["-c", file, "-o"]).arg(&object);
    let run = compiler.output()?;
    if !run.status.success() {
        return Err(String::from_utf8_lossy(&run.stderr).into());
    }
    let bytes = std::fs::read(object)?;
    let parsed = object::File::parse(&*bytes)?;
    let code = parsed.sections().filter(|section| section.kind() == SectionKind::Text);
    Ok(code.map(|section| section.size()).sum())
}

fn tune() -> Result<()> {
    let file = std::env::args()
        .nth(1)
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/sample.c").to_owned());
    let mut best = Setting::new(&TABLE);
    best.set(Flag::Level, Level::Os)?;
    let baseline = code_size(&file, &best)?;

    // With `-flto` an object file holds no machine code at all.
    let space = Space::new(&TABLE).filter(|option| !["-O", "-flto"].contains(&option.spelling()));
    let (mut sampler, mut size) = (space.sampler(1), baseline);
    for _ in 0..TRIALS {
        let trial = (0..12).fold(best.clone(), |setting, _| sampler.mutate(&setting));
        if let Ok(smaller) = code_size(&file, &trial)
            && smaller < size
        {
            (best, size) = (trial, smaller);
        }
    }

    // A flag mattered if the code grows without it.
    for (option, _) in best.clone().iter().skip(1) {
        let mut without = best.clone();
        without.unset(option);
        if let Ok(no_larger) = code_size(&file, &without)
            && no_larger <= size
        {
            (best, size) = (without, no_larger);
        }
    }
    println!("-Os gives {baseline} bytes of code; these give {size}:\n{best}");
    if size < baseline { Ok(()) } else { Err("nothing beat -Os".into()) }
}

fn main() -> ExitCode {
    tune()
        .inspect_err(|error| eprintln!("{error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
