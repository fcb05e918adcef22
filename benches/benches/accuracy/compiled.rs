//! The C loops of `benches/loops`, timed on this machine and predicted by `analyze` and by
//! `llvm-mca` 22. A spec given as an argument stands in for the host's built-in table.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::PathBuf;
use std::process::Command;

use specbake::instructions::InstructionTable;
use specbake_analyze::Analyzer;
use specbake_benches::{Target, finish, printed, report, require};
use specbake_cpudb::__internal::Harness;
use specbake_testkit::{Scratch, workspace};

const FILES: [(&str, &str); 2] =
    [("scalar", "-O2 -fno-tree-vectorize"), ("vector", "-O3 -ffast-math")];
/// The counting copy pushes the flags, and so must have nothing below the stack pointer.
const FLAGS: &str =
    "-S -march=native -fno-math-errno -falign-loops=64 -mno-red-zone -fcf-protection=none";
/// Intel's Skylake cores cache no block of code that a branch straddles.
const ASSEMBLE: &str = "-Wa,-mbranches-within-32B-boundaries";
/// As in the corpus, a loop whose sets differ by this share is not judged.
const UNSTABLE: f64 = 0.1;

struct Case {
    name: String,
    body: String,
    predicted: f64,
}

pub fn run() {
    let host = specbake::cpus::native().expect("this CPU has no built-in table");
    let spec = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let table = spec.map_or(*host, |spec| {
        specbake_gen::Builder::new(spec).bake().unwrap().instruction_table().unwrap()
    });
    let scratch = Scratch::default();
    let mut list = String::new();
    let cases: Vec<_> =
        FILES.iter().flat_map(|file| compile(&scratch, &table, file, &mut list)).collect();
    scratch.write("list.h", &list);

    let iterations = count(&scratch);
    let objects =
        ["scalar.s", "vector.s"].map(|file| scratch.path(file)).map(|file| object(&scratch, file));
    let driver = object(&scratch, source("driver.c"));
    let harness = Harness::link(&[&objects[0], &objects[1], &driver]).unwrap();
    let timings = harness.time(&(0..cases.len()).collect::<Vec<_>>(), |_, _| {}).unwrap();

    println!(
        "{:20} {:>8} {:>7} {:>8} {:>7} {:>8} {:>7}",
        host.name(),
        "measured",
        "spread",
        "analyze",
        "error",
        "llvm-mca",
        "error"
    );
    let (mut errors, mut stable) = ([0.0; 2], 0);
    for ((case, timing), iterations) in cases.iter().zip(timings).zip(iterations) {
        let Some(timing) = timing else {
            println!("{:20} the core was too seldom quiet", case.name);
            continue;
        };
        let (measured, predictions) =
            (timing.cycles / iterations, [case.predicted, mca(&scratch, host, case)]);
        let [ours, peer] = predictions.map(|cycles| 100.0 * (cycles / measured - 1.0));
        let is_stable = timing.spread < UNSTABLE;
        println!(
            "{:20} {measured:8.2} {:6.1}% {:8.2} {ours:+6.1}% {:8.2} {peer:+6.1}%{}",
            case.name,
            100.0 * timing.spread,
            predictions[0],
            predictions[1],
            if is_stable { "" } else { "  unstable" }
        );
        if is_stable {
            (errors, stable) = ([errors[0] + ours.abs(), errors[1] + peer.abs()], stable + 1);
        }
    }
    let [ours, peer] = errors.map(|sum| sum / f64::from(stable));
    println!("{stable} of {} loops are stable", cases.len());
    require("% mean error", ours, ..=8.0);
    report("mean error, against llvm-mca", "%", ours, peer, Target::AtMost(0.5));
}

fn source(file: &str) -> PathBuf {
    workspace().join("benches/loops").join(file)
}

/// Writes `NAME.s` and a copy that counts iterations, and adds the loops to `list`.
fn compile(
    scratch: &Scratch,
    table: &InstructionTable,
    (name, flags): &(&str, &str),
    list: &mut String,
) -> Vec<Case> {
    let (file, listing) = (source(&format!("{name}.c")), scratch.path(&format!("{name}.s")));
    finish(
        Command::new("gcc")
            .args(flags.split(' '))
            .args(FLAGS.split(' '))
            .arg(&file)
            .arg("-o")
            .arg(&listing),
    );
    let [code, text] = [file, listing].map(|path| std::fs::read_to_string(path).unwrap());
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let mut loops = BTreeMap::new();
    for found in Analyzer::new(table).loops(&text, None).unwrap() {
        let name = found.function().unwrap().to_owned();
        // Later loops of a function are for a remainder, which there never is.
        if loops.contains_key(&name) {
            continue;
        }
        assert!(!found.is_lower_bound(), "{found}");
        let (first, last) = found.lines().into_inner();
        let case = Case {
            name: name.clone(),
            body: lines[first - 1..last].join("\n"),
            predicted: found.cycles().into(),
        };
        loops.insert(name, case);
        lines[last - 1].insert_str(0, "pushfq; incq iterations(%rip); popfq;");
    }
    scratch.write(&format!("{name}-counting.s"), &(lines.join("\n") + "\n"));
    let heads =
        code.lines().filter_map(|line| Some(line.strip_prefix("LOOP(")?.split_once(')')?.0));
    let case = |head: &str| {
        let _ = writeln!(list, "X({head})");
        loops.remove(head.split(',').next().unwrap()).unwrap_or_else(|| panic!("no loop in {head}"))
    };
    heads.map(case).collect()
}

fn object(scratch: &Scratch, file: PathBuf) -> PathBuf {
    let object = scratch.path("").join(file.file_name().unwrap()).with_extension("o");
    finish(
        Command::new("gcc")
            .args(["-c", "-O1", ASSEMBLE, "-I"])
            .arg(scratch.path(""))
            .arg(file)
            .arg("-o")
            .arg(&object),
    );
    object
}

/// How many more iterations each loop's long call has than its short one.
fn count(scratch: &Scratch) -> Vec<f64> {
    let mut gcc = Command::new("gcc");
    gcc.args(["-DCOUNT", "-I.", "-ocount", "scalar-counting.s", "vector-counting.s"])
        .arg(source("driver.c"));
    finish(gcc.current_dir(scratch.path("")));
    printed(&mut Command::new(scratch.path("count")))
        .lines()
        .map(|line| line.parse().unwrap())
        .collect()
}

fn mca(scratch: &Scratch, host: &InstructionTable, case: &Case) -> f64 {
    let mut mca = Command::new("llvm-mca-22");
    mca.args(["-iterations=1000", &format!("-mcpu={}", host.name())])
        .arg(scratch.write("body.s", &case.body));
    let text = printed(&mut mca);
    let total = text.lines().find_map(|line| line.strip_prefix("Total Cycles:")).unwrap();
    total.trim().parse::<f64>().unwrap() / 1000.0
}
