//! What the benchmarks share. Each compares specbake with a peer in one run and prints the ratio.
//!
//! Several need tables made from the corpus, or an unoptimised build, so they write a scratch
//! package around a program from `programs/` and run that.

mod timing;

use std::fmt::Debug;
use std::ops::RangeBounds;
use std::process::{Command, ExitCode, Stdio};
use std::sync::atomic::Ordering;

use specbake_testkit::Scratch;
pub use specbake_testkit::mean_error;
pub use timing::{Target, race, report};

/// A scratch package whose `main.rs` is `program`, with this crate's timing as `mod timing`.
pub fn program(name: &str, dependencies: &str, program: &str) -> Scratch {
    let package = Scratch::package(name, &format!("[dependencies]\n{dependencies}"));
    package.write("src/timing.rs", include_str!("timing.rs"));
    package.write("src/main.rs", program);
    package
}

/// Runs Cargo in `package` and prints what it does.
pub fn run(package: &Scratch, args: &[&str]) {
    let printed = package.cargo(args).unwrap_or_else(|error| panic!("{error}"));
    timing::ANY_MISSED.fetch_or(printed.contains(timing::MISSED), Ordering::Relaxed);
    print!("{printed}");
}

/// Prints a figure that must be within `limits`, and whether it is.
pub fn require(what: &str, figure: f64, limits: impl RangeBounds<f64> + Debug) {
    let met = limits.contains(&figure);
    timing::ANY_MISSED.fetch_or(!met, Ordering::Relaxed);
    println!("{what}: {figure:.1} (must be {limits:?}){}", if met { "" } else { timing::MISSED });
}

/// What a benchmark exits with: failure if any target was missed.
pub fn verdict() -> ExitCode {
    ExitCode::from(u8::from(timing::ANY_MISSED.load(Ordering::Relaxed)))
}

/// Runs a command to its end, without its output.
pub fn finish(command: &mut Command) {
    assert!(command.stdout(Stdio::null()).status().unwrap().success(), "{command:?} failed");
}

/// What a command prints.
pub fn printed(command: &mut Command) -> String {
    String::from_utf8_lossy(&command.output().unwrap().stdout).into_owned()
}

/// `count` picks from `items`, one in ten of them changed by `miss`.
pub fn queries(items: &[String], count: usize, miss: impl Fn(&str) -> String) -> Vec<String> {
    let mut random = fastrand::Rng::with_seed(1);
    let pick = |_| {
        let item = &items[random.usize(..items.len())];
        if random.u8(..10) == 0 { miss(item) } else { item.clone() }
    };
    (0..count).map(pick).collect()
}

/// rustc, set to compile `file` of `package` as an optimised library against what a release build
/// of a scratch package left of `crates`.
pub fn rustc(package: &Scratch, file: &str, crates: &[&str]) -> Command {
    let deps = specbake_testkit::workspace().join("target/scratch/release/deps");
    let mut command = Command::new("rustc");
    command.args([
        "--edition=2024",
        "--crate-type=lib",
        "--emit=obj",
        "-O",
        "-Ccodegen-units=1",
        "-Awarnings",
        "-L",
    ]);
    command
        .arg(&deps)
        .arg(package.path(file))
        .arg("-o")
        .arg(package.path(file).with_extension("o"));
    for name in crates {
        let files = std::fs::read_dir(&deps).unwrap().map(Result::unwrap);
        let is_library =
            |file: &str| file.starts_with(&format!("lib{name}-")) && file.ends_with(".rlib");
        let libraries = files.filter(|file| is_library(&file.file_name().to_string_lossy()));
        let newest =
            libraries.max_by_key(|file| file.metadata().unwrap().modified().unwrap()).unwrap();
        command.arg(format!("--extern={name}={}", newest.path().display()));
    }
    command
}
