//! `specbake prof` against Python merely reading the same file. Needs `python3` and GNU `time`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

use specbake_benches::{Target, finish, race, report};
use specbake_testkit::{Scratch, corpus, corpus_text, workspace};

const ALL: &str = "idx,seq,altseq,tid,layer,trace,dir,sub,mod,op,kernel,params,sil,tc,device,stream,\
                   grid,block,flops,bytes";

/// Repeats a real training step, with later times and new ids, up to a size in megabytes.
const GROW: &str = "
import gzip, json, sys
events = [e for e in json.load(gzip.open(sys.argv[1]))['traceEvents'] if e['ph'] == 'X']
with open(sys.argv[2], 'w') as out:
    out.write('{\"traceEvents\": [\\n')
    while out.tell() < int(sys.argv[3]) * 10**6:
        for event in events:
            event['ts'] += 10**7
            for key in ('correlation', 'Sequence number'):
                if key in event.get('args', ()):
                    event['args'][key] += 10**7
        out.write(json.dumps(events)[1:-1] + ',\\n')
    out.write('{}]}')";

fn python(program: &str) -> Command {
    let mut command = Command::new("python3");
    command.args(["-c", program]);
    command
}

/// Runs the report, and gives its peak memory in megabytes.
fn prof(file: &Path) -> f64 {
    let peak = file.with_extension("peak");
    let mut command = Command::new("time");
    command.args(["-f", "%M", "-o"]).arg(&peak).arg(workspace().join("target/release/specbake"));
    finish(
        command.args(["prof", "--csv", "-c", ALL]).arg(file).stderr(std::process::Stdio::null()),
    );
    std::fs::read_to_string(peak).unwrap().trim().parse::<f64>().unwrap() * 1024.0 / 1e6
}

fn main() -> std::process::ExitCode {
    finish(Command::new(env!("CARGO")).args(["build", "-q", "--release", "-p", "specbake-cli"]));
    let scratch = Scratch::default();
    let (small, large) = (scratch.path("small"), scratch.path("large"));
    let compare = |what: &str, peer: &str, goal: f64| {
        let mut memory = 0.0;
        let [ours, tenfold, peer] = race(
            3,
            [&mut || memory = prof(&small), &mut || _ = prof(&large), &mut || {
                finish(python(peer).arg(&small));
            }],
        );
        report(what, "s", ours, peer, Target::TimesFaster(goal));
        report("ten times the size, per part", "s", tenfold / 10.0, ours, Target::AtMost(1.25));
        memory
    };

    let records = corpus_text("profile/pyprof/lm.dict");
    for (path, count) in [(&small, 100_000), (&large, 1_000_000)] {
        let mut file = BufWriter::new(File::create(path).unwrap());
        records.lines().cycle().take(count).for_each(|line| writeln!(file, "{line}").unwrap());
    }
    let literal_eval = "import ast, sys\nfor line in open(sys.argv[1]): ast.literal_eval(line)";
    compare("100,000 records", literal_eval, 20.0);

    let step = corpus("profile/kineto/cuda_recsys_train.json.gz");
    for (path, megabytes) in [(&small, "500"), (&large, "5000")] {
        finish(python(GROW).arg(&step).arg(path).arg(megabytes));
    }
    let memory = compare("a 500 MB trace", "import json, sys\njson.load(open(sys.argv[1]))", 4.0);
    report("its memory against its size", "MB", memory, 500.0, Target::AtMost(0.5));
    specbake_benches::verdict()
}
