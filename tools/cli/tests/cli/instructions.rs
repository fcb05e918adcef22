//! `check`, `lookup` and `entry`.

use std::process::Command;

use serde_json::{Value, json};
use specbake_testkit::{Scratch, corpus, corpus_text};

use crate::{TOY, piped, run, text};

#[test]
fn lookup_answers_every_line() {
    let run = piped(
        &["lookup", "--table", TOY, "--json"],
        "imul %rax, %rbx\r\n\nfrob %rax\radd %%\ndiv\n",
    );
    let rows: Vec<Value> =
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        rows.iter().map(|row| row["found"] == true).collect::<Vec<_>>(),
        [true, false, false, false, true]
    );
    assert_eq!((&rows[0]["latency"], &rows[0]["ports"]), (&json!(3.0), &json!({"1": 1.0})));
    assert_eq!(
        (&rows[2]["latency"], &rows[4]["forms"][1]["operands"]),
        (&Value::Null, &json!("r64"))
    );
    assert!(run.refused().contains("line 4: expected a register"));
}

#[test]
fn exit_codes_tell_bad_input_from_bad_usage() {
    assert_eq!(run(&["lookup", "--table", TOY, "frob"]).code, 1);
    assert_eq!(run(&["lookup", "add"]).code, 2);
    assert!(run(&["check", TOY, "absent.yml"]).refused().contains("cannot read `absent.yml`"));
}

#[test]
fn entry_takes_a_machine_s_costs() {
    let entry = run(&["entry", "add gpr mem", "1*p0123", "1", "--table", TOY]).ok();
    assert!(entry.contains("latency: 5\n  port_pressure: [[1, '0123'], [1, ['4', '5']], [1, ['5']]]\n  throughput: 1.5\n"));
    assert!(
        run(&["entry", "add gpr gpr", "1*p9", "1", "--table", TOY]).refused().contains("port `9`")
    );
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn entry_matches_the_corpus_goldens() {
    let cases: Vec<Value> = serde_json::from_str(&corpus_text("uarch/entry_golden.json")).unwrap();
    assert_eq!(cases.len(), 55);
    for case in &cases {
        let args = case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap());
        let run = run(&["entry"].into_iter().chain(args).collect::<Vec<_>>());
        let want = case.get("right").unwrap_or(case);
        assert_eq!(run.code == 0, want["exit"] == 0, "{}", case["id"]);
        assert_eq!(run.stdout, want["stdout"].as_str().unwrap_or_default(), "{}", case["id"]);
    }
}

#[test]
fn a_misspelt_mnemonic_gets_a_suggestion() {
    let answer = run(&["lookup", "--table", TOY, ".L3: lock imlu %rax, %rbx"]).stdout;
    assert!(answer.contains("did you mean `imul`?"), "{answer}");
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS, and GCC and objdump for x86-64"]
fn lookup_understands_real_listings() {
    let understands = |machine: &str, listing: Vec<u8>| {
        let table = corpus(&format!("uarch/machines/{machine}.yml"));
        let answers = piped(&["lookup", "--table", text(&table)], listing).ok();
        assert!(answers.matches(" latency ").count() > 200);
    };
    understands("spr", corpus_text("uarch/llvm/x86_64-forms.s").into());
    understands("v2", corpus_text("uarch/llvm/aarch64-forms.s").into());

    let output = |program: &str, flags: &str, files: &[&str]| {
        let output = Command::new(program).args(flags.split(' ')).args(files).output().unwrap();
        assert!(output.status.success(), "{program} {flags}");
        output.stdout
    };
    let scratch = Scratch::default();
    let (source, object) = (corpus("uarch/lookups/source.c"), scratch.path("source.o"));
    let compile = "-O3 -g -fPIC -march=skylake-avx512";
    for syntax in ["att", "intel"] {
        let flags = format!("{compile} -masm={syntax} -fverbose-asm -S -o -");
        understands("spr", output("gcc", &flags, &[text(&source)]));
    }
    output("gcc", &format!("{compile} -c -o"), &[text(&object), text(&source)]);
    for flags in ["-dr", "-drwl -Mintel", "-d --no-addresses", "-d --prefix-addresses"] {
        understands("spr", output("objdump", flags, &[text(&object)]));
    }
}
