//! The generator as a build script runs it: unoptimised.

mod timing;

use specbake_gen::Builder;
use timing::{Target, race, report};

fn main() {
    let [once, tenfold] = ["once.yml", "tenfold.yml"].map(|path| std::fs::read_to_string(path).unwrap());
    let generate = |text: &str| drop(Builder::from_text("icl.yml", text).bake().unwrap().source());
    let parse = || drop(serde_yaml::from_str::<serde_yaml::Value>(&once).unwrap());
    let [ours, peer, large] = race(3, [&mut || generate(&once), &mut { parse }, &mut || generate(&tenfold)]);
    report("generation, against serde_yaml's parse", "s", ours, peer, Target::AtMost(1.5));
    report("ten times the size, against ten runs", "s", large, 10.0 * ours, Target::AtMost(1.2));
}
