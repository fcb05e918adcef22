//! Installed compilers, and scripts that pose as one.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use specbake_testkit::{Scratch, workspace};

use crate::{flags, json, refusal, run, toy};

/// A shell script called `gcc`.
pub fn script(scratch: &Scratch, body: &str) -> PathBuf {
    let path = scratch.write("bin/gcc", format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    path
}

/// The arguments that make a shell script the compiler.
fn posing(scratch: &Scratch, body: &str) -> [String; 2] {
    ["--cc".to_owned(), format!("sh {}", script(scratch, body).display())]
}

#[test]
fn what_is_not_an_english_gcc_is_named() {
    let scratch = Scratch::default();
    for (body, cause) in [
        ("echo 'Apple clang version 17.0.0'", "is Clang, not GCC"),
        (r"printf 'Die Optionen:\n  -fgcse  Arbeit teilen.\n'", "translated help"),
        (
            "echo 'no such switch' >&2; exit 1",
            "does not answer `--help=optimizers`: no such switch",
        ),
        ("kill -KILL $$", "crashed on `--version`"),
        ("yes", "printed more than the limit of 8 MiB"),
        ("yes >&2", "printed more than the limit of 8 MiB"),
    ] {
        let message = refusal(&posing(&scratch, body), "");
        assert!(message.contains(cause), "{message}");
    }
    assert!(refusal(&["--cc".into(), scratch.path("absent")], "").contains("was not found"));
}

#[test]
#[ignore = "takes 20 seconds"]
fn a_compiler_that_hangs_is_given_up() {
    let message = refusal(&posing(&Scratch::default(), "sleep 25"), "");
    assert!(message.contains("longer than the limit of 20 seconds"), "{message}");
}

#[test]
#[ignore = "needs gcc-12"]
fn samples_link_a_program_with_atomics_threads_and_libm() {
    let scratch = Scratch::default();
    let (source, program) =
        (workspace().join("tools/cli/tests/flags/threads.c"), scratch.path("program"));
    let answer = |line: &str| {
        let mut compile = Command::new("gcc-12");
        compile
            .args(line.split(' '))
            .arg(&source)
            .arg("-o")
            .arg(&program)
            .args(["-pthread", "-lm"]);
        let output = compile.output().unwrap();
        assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
        Command::new(&program).output().unwrap().stdout
    };
    let wanted = answer("-O0");
    assert!(wanted.starts_with(b"2002000 15 1000 4 "));
    for line in flags(&["--cc", "gcc-12"], "--sample 200 --seed 2").lines() {
        assert_eq!(answer(line), wanted, "{line}");
    }
}

#[test]
fn a_cross_compiler_without_its_assembler_is_read() {
    let scratch = Scratch::default();
    let body = format!("[ $LC_ALL = C ] && cat {:?}; exit 1", toy());
    let args = flags(&posing(&scratch, &body), "--format args");
    assert_eq!(args, flags(&[toy()], "--format args"));
}

fn samples_give_the_right_answer(cc: &str) {
    let scratch = Scratch::default();
    let (source, program) =
        (workspace().join("tools/cli/tests/flags/sample.c"), scratch.path("program"));
    let is_right = |line: &&str| {
        let mut compile = Command::new(cc);
        compile.args(line.split(' ')).arg(&source).arg("-o").arg(&program);
        compile.output().unwrap().status.success()
            && Command::new(&program).output().unwrap().stdout == b"cbf43926 3 100 49.77\n"
    };
    let samples = flags(&["--cc", cc], "--sample 100 --seed 1");
    let (right, wrong): (Vec<_>, Vec<_>) = samples.lines().partition(is_right);
    assert!(right.len() >= 98, "{wrong:#?}");
    assert!(samples.split_whitespace().collect::<BTreeSet<_>>().len() >= 500);
}

#[test]
#[ignore = "needs gcc-11"]
fn samples_of_gcc_11_give_the_right_answer() {
    samples_give_the_right_answer("gcc-11");
}

#[test]
#[ignore = "needs gcc-12"]
fn samples_of_gcc_12_give_the_right_answer() {
    samples_give_the_right_answer("gcc-12");
}

#[test]
#[ignore = "needs gcc-12"]
fn gcc_12_gives_every_param_and_takes_all_that_is_safe() {
    let table = json(&["--cc", "gcc-12"], "--all --format json");
    let options = table["options"].as_array().unwrap();
    let inlining = options.iter().find(|option| option["param"] == "max-inline-insns-auto");
    assert_eq!(["-O2", "-O3"].map(|level| &inlining.unwrap()["defaults"][level]), [15, 30]);
    let listed = Command::new("gcc-12").args(["-Q", "--help=params"]).output().unwrap().stdout;
    assert_eq!(
        options.iter().filter(|option| option["param"].is_string()).count(),
        String::from_utf8(listed).unwrap().matches("\n  --param=").count()
    );
    let offered = flags(&["--cc", "gcc-12"], "--format args");
    run(&["--cc", "gcc-12"], "--format args --verify").success().stdout(offered);
}

#[test]
#[ignore = "needs gcc-12"]
fn verifying_drops_what_is_rejected() {
    let scratch = Scratch::default();
    let help = "The following options control optimizations:
  -fgcse  Real.
  -fmagic  Made up.
  -fira-region=[one|most]  Half real.
  --param=max-combine-insns=<2,9>  Too wide.";
    let body = format!(r#"case "$*" in *--help=*) echo '{help}';; *) exec gcc-12 "$@";; esac"#);
    run(&posing(&scratch, &body), "--format args --verify")
        .success()
        .stdout("-fgcse\n-fno-gcse\n-fira-region=one\n")
        .stderr("the compiler rejected 4 of 8 arguments\n");
}
