//! The generator as a build script runs it: unoptimised.

mod timing;

use specbake_gen::Builder;
use timing::{Target, race, report};

fn generate(text: &str) {
    drop(Builder::from_text("icl.yml", text).bake().unwrap().source());
}

fn parse(text: &str) {
    drop(serde_yaml::from_str::<serde_yaml::Value>(text).unwrap());
}

fn main() {
    let read = |path| std::fs::read_to_string(path).unwrap();
    let [whole, once, tenfold] = ["whole.yml", "once.yml", "tenfold.yml"].map(read);
    let [ours, peer, large, placing, whole_peer] = race(
        3,
        [
            &mut || generate(&once),
            &mut || parse(&once),
            &mut || generate(&tenfold),
            &mut || generate(&whole),
            &mut || parse(&whole),
        ],
    );
    report("generation, against serde_yaml's parse", "s", ours, peer, Target::AtMost(1.5));
    report("ten times the size, against ten runs", "s", large, 10.0 * ours, Target::AtMost(1.2));
    println!(
        "with the faulty entries, and their lines found: {placing:.2} against {whole_peer:.2} s"
    );
}
