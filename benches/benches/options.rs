//! Parsing options against `serde_json` and clap, and building the derive against serde's.

use specbake_benches::{Target, program, race, report, run};
use specbake_testkit::Scratch;

const DEPENDENCIES: &str = r#"
allocation-counter = "0.8"
clap = { version = "4", features = ["derive"] }
serde = { version = "1", features = ["derive"] }
serde_json = "1"
specbake = { path = "ROOT", default-features = false, features = ["std", "matmul"] }
"#;

fn main() -> std::process::ExitCode {
    run(
        &program("parsing", DEPENDENCIES, include_str!("../programs/parsing.rs")),
        &["run", "--release"],
    );

    let ours = deriving(
        "specbake::Options",
        r#"specbake = { path = "ROOT", default-features = false, features = ["derive"] }"#,
    );
    let peer = deriving(
        "serde::Serialize, serde::Deserialize",
        r#"serde = { version = "1", features = ["derive"] }"#,
    );
    let [ours, peer] = race(2, [&mut || clean_build(&ours), &mut || clean_build(&peer)]);
    report("clean build on one core, against serde's derive", "s", ours, peer, Target::AtMost(1.0));
    specbake_benches::verdict()
}

fn deriving(derives: &str, dependency: &str) -> Scratch {
    let package = Scratch::package("deriving", &format!("[dependencies]\n{dependency}"));
    package.write("src/lib.rs", format!("#[derive({derives})] pub struct Plan {{ a: f64, b: f64, c: u32, d: bool, e: bool, f: bool, g: bool }}"));
    package
}

/// With one job, the time on the clock is the CPU time.
fn clean_build(package: &Scratch) {
    let target = Scratch::default().path("target");
    run(
        package,
        &[
            "build",
            "-j1",
            "--config",
            "build.incremental=false",
            "--target-dir",
            target.to_str().unwrap(),
        ],
    );
    std::fs::remove_dir_all(target).unwrap();
}
