//! No file is lost or left behind, and no failure hidden.

use std::fs;
use std::process::Command;

use specbake_testkit::{Scratch, workspace};

/// Runs a script beside copies of some examples, and gives all that it prints.
fn shell(script: &str) -> String {
    let folder = Scratch::default();
    for (name, example) in [("spec", "toy.yml"), ("help.txt", "flags-help.txt")] {
        folder.write(name, fs::read(workspace().join("docs/examples").join(example)).unwrap());
    }
    let output = Command::new("bash")
        .args(["-c", &format!("exec 2>&1; {script}"), env!("CARGO_BIN_EXE_specbake")])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn no_command_writes_over_what_it_reads() {
    let prepare = "ln help.txt hard; ln -s help.txt soft; mkdir d; cp help.txt d; echo {} >json
        printf 'kind: instructions\\nextends: spec' >outer";
    for command in [
        "flags help.txt -o help.txt",
        "flags help.txt -o hard",
        "flags soft --sample 1 -o ./help.txt",
        "flags -o help.txt <help.txt",
        "flags d -o d/help.txt",
        "flags help.txt --format ck-pipeline --template json -o json",
        "gen -o spec <spec",
        "gen outer -o spec",
        "import uops-info json --cpu znver3 -o json",
        "import uops-info help.txt --chains json --cpu znver3 -o json",
        "import aida64 json --table outer -o spec",
    ] {
        let sum = "cat * d/* 2>/dev/null | cksum";
        let printed = shell(&format!(
            "{prepare}; a=$({sum}); $0 {command}; echo $?; [[ $a = $({sum}) ]] && echo same"
        ));
        assert!(
            printed.ends_with("is an input; name another file to write\n1\nsame\n"),
            "{command}: {printed}"
        );
    }
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    for (command, status) in [
        ("check spec help.txt", 1),
        ("check help.txt spec", 1),
        ("check spec spec", 0),
        ("lookup --table spec <lines", 1),
        ("lookup --table spec < <(cat lines)", 1),
        ("lookup --table spec < <(yes 'divl %ecx')", 0),
    ] {
        // Once the reader has gone, the command's first write fails.
        let script = format!(
            "(yes 'divl %ecx' | head -5000; echo 'div (') >lines; exec 3> >(:); wait $!
            $0 {command} >&3 2>/dev/null; echo $?"
        );
        assert_eq!(shell(&script), format!("{status}\n"), "{command}");
    }
}

#[test]
fn special_files_are_written_to_and_never_replaced() {
    let wanted = format!("before\n{}after\n", shell("$0 gen spec"));
    for script in [
        "(echo before; $0 gen spec -o /dev/stdout; echo after) >out; cat out",
        "echo before >out; $0 gen spec -o /dev/fd/3 3>>out; cat out; echo after",
        "echo before; $0 gen spec -o /dev/stderr; $0 gen spec -o /dev/null; echo after",
        "echo before; mkfifo p; cat p & $0 gen spec -o p; wait; test -p p && echo after",
        "echo before; ln -s new link; $0 gen spec -o link; cat new; test -L link && echo after",
    ] {
        assert_eq!(shell(script), wanted, "{script}");
    }
}

#[test]
fn an_interrupt_leaves_no_temporary_file() {
    let slow = r#"case "$*" in *--help=*) cat "$HELP";; *probe*) sleep 2;; esac"#;
    for (command, signal, status) in [
        ("flags help.txt --sample 1000000000 -o t/out", "INT", 130),
        ("flags --cc 'sh ./cc' --verify", "TERM", 143),
        (r"prof < <(printf 'SQLite format 3\0'; head -c 99999 /dev/zero; sleep 2)", "INT", 130),
    ] {
        let script = format!(
            "mkdir t; export TMPDIR=$PWD/t HELP=$PWD/help.txt; echo '{slow}' >cc
            $0 {command} & until [[ $(ls -A t) || $SECONDS -gt 20 ]]; do sleep 0.01; done
            kill -{signal} $!; wait $! 2>/dev/null; echo $?; ls -A t"
        );
        assert_eq!(shell(&script), format!("{status}\n"), "{command}");
    }
}
