//! Loops of the machine's shared libraries, timed here and predicted by `analyze` and `llvm-mca` 22.
//!
//! Half of the libraries, by a sum of their names, are set aside: nothing in the model is to be
//! chosen by looking at them. `--development` takes the other half.

use std::collections::HashSet;
use std::path::PathBuf;
use std::process::Command;

use specbake_analyze::__internal::script;
use specbake_analyze::{Analyzer, Loop};
use specbake_benches::{Target, mean_error, printed, report, require};
use specbake_testkit::Scratch;

const FOLDER: &str = "/usr/lib/x86_64-linux-gnu";
const SIZES: std::ops::Range<u64> = 100_000..4_000_000;
const LOOPS_OF_EACH: usize = 24;
/// As in the corpus, a loop is judged if its runs agree so well.
const STABLE: f64 = 0.02;
const MCA_ITERATIONS: f64 = 300.0;

fn libraries() -> Vec<PathBuf> {
    let wanted = u8::from(!std::env::args().any(|argument| argument == "--development"));
    let files = std::fs::read_dir(FOLDER).unwrap().map(Result::unwrap).filter(|file| {
        let (name, about) = (file.file_name().into_string().unwrap(), file.metadata().unwrap());
        let sum = name.bytes().take_while(|&byte| byte != b'.').fold(0, u8::wrapping_add);
        name.contains(".so") && about.is_file() && SIZES.contains(&about.len()) && sum % 2 == wanted
    });
    let mut paths: Vec<_> = files.map(|file| file.path()).collect();
    paths.sort();
    paths
}

pub fn run() {
    let host = specbake::cpus::native().expect("this CPU has no built-in table");
    let disassembled =
        |path| printed(Command::new("objdump").args(["-d", "--no-show-raw-insn"]).arg(path));
    let listings: Vec<_> = libraries().into_iter().map(disassembled).collect();
    let (mut analyzer, mut seen) = (Analyzer::new(host), HashSet::new());
    let (mut loops, mut bodies): (Vec<Loop<'_>>, Vec<_>) = Default::default();
    for listing in &listings {
        let found = analyzer.iter_loops(listing, None).into_iter().flatten();
        let runnable = found.filter_map(|found| script(&found).ok().map(|it| (found, it.body)));
        let mnemonics = |body: &[String]| {
            body.iter().map(|line| line.split(' ').next().map(str::to_owned)).collect::<Vec<_>>()
        };
        for (found, body) in
            runnable.filter(|(_, body)| seen.insert(mnemonics(body))).take(LOOPS_OF_EACH)
        {
            loops.push(found);
            bodies.push(body);
        }
    }
    let timings = specbake_cpudb::measure_loops(&loops, |_, _| {}).unwrap();
    let rows = timings.iter().zip(&loops).zip(llvm_mca(host.name(), &bodies));
    let judged: Vec<_> = rows
        .filter_map(|((timing, found), peer)| {
            let timing = timing.as_ref().ok().filter(|timing| timing.spread <= STABLE)?;
            Some([f64::from(found.cycles()), peer, timing.cycles])
        })
        .collect();
    println!(
        "{}: {} of {} loops in {} libraries ran, and were stable",
        host.name(),
        judged.len(),
        loops.len(),
        listings.len()
    );
    let errors = |least: f64| {
        let long = || judged.iter().filter(move |row| row[2] >= least);
        [0, 1].map(|column| mean_error(long().map(|row| (row[column], row[2]))))
    };
    let [ours, peer] = errors(0.0);
    require("% mean error", ours, ..=8.0);
    report("mean error, against llvm-mca", "%", ours, peer, Target::AtMost(0.5));
    let [ours, peer] = errors(1.95);
    println!("% mean error on those of 2 cycles or more: {ours:.1}, and of llvm-mca {peer:.1}");
}

fn llvm_mca(cpu: &str, bodies: &[Vec<String>]) -> Vec<f64> {
    let region = |body: &Vec<String>| {
        format!("# LLVM-MCA-BEGIN\n1:\n{}\n2:\n# LLVM-MCA-END\n", body.join("\n"))
    };
    let scratch = Scratch::default();
    let mut mca = Command::new("llvm-mca-22");
    mca.args([format!("-iterations={MCA_ITERATIONS}"), format!("-mcpu={cpu}")])
        .args(["-all-views=false", "-summary-view", "-skip-unsupported-instructions=any"])
        .arg(scratch.write("loops.s", bodies.iter().map(region).collect::<String>()));
    let text = printed(&mut mca);
    let totals = text.lines().filter_map(|line| line.strip_prefix("Total Cycles:"));
    let cycles: Vec<_> =
        totals.map(|total| total.trim().parse::<f64>().unwrap() / MCA_ITERATIONS).collect();
    assert_eq!(cycles.len(), bodies.len());
    cycles
}
