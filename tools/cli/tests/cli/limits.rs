//! Input past each limit in `docs/limits.md` is refused, in 1 GB of memory.

use std::process::Command;

use specbake_testkit::{Scratch, workspace};

const MIB: usize = 1 << 20;
const INSTRUCTIONS: &str = "kind: instructions\nisa: x86\nports: [0]\nforms:\n";
const HELP: &str = "The following options control optimizations:\n";
/// Every command that reads a spec, from the file `input`.
const SPEC_READERS: [&str; 5] = [
    "check input",
    "gen input",
    "lookup nop --table input",
    "entry nop '1*p0' 1 --table input",
    "analyze /dev/null --table input",
];

/// Runs a line of shell in `folder`. It must end in a refusal that says `reason`.
#[track_caller]
fn refuses_in(folder: &Scratch, line: &str, reason: &str) {
    ends_in(folder, line, 1, reason);
}

#[track_caller]
fn ends_in(folder: &Scratch, line: &str, status: i32, reason: &str) {
    let output = Command::new("sh")
        .args([
            "-c",
            &format!("specbake() {{ (ulimit -v 1000000 && exec \"$0\" \"$@\"); }}; {line}"),
        ])
        .arg(env!("CARGO_BIN_EXE_specbake"))
        .env("EXAMPLES", workspace().join("docs/examples"))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && message.contains(reason),
        "{line}: {}\n{message:.600}",
        output.status
    );
}

/// Runs a command beside a file called `input`.
#[track_caller]
fn refuses(command: &str, input: impl AsRef<[u8]>, reason: &str) {
    let folder = Scratch::default();
    folder.write("input", input);
    refuses_in(&folder, &format!("specbake {command}"), reason);
}

/// Pipes `head` to a command, and then `line` for ever.
#[track_caller]
fn refuses_endless(command: &str, head: &str, line: &str, reason: &str) {
    let folder = Scratch::default();
    folder.write("head", head);
    folder.write("line", line);
    refuses_in(&folder, &format!("(cat head; yes \"$(cat line)\") | specbake {command}"), reason);
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn endless_files() {
    let readers = SPEC_READERS.map(|command| command.replace("input", "- </dev/zero"));
    let others = [
        "check /dev/zero",
        "lookup --cpu znver3 </dev/zero",
        "analyze --cpu znver3 </dev/zero",
        "flags </dev/zero",
        "flags /dev/zero",
        "flags \"$EXAMPLES/flags-help.txt\" --format ck-pipeline --template /dev/zero",
        "kernels </dev/zero",
        "kernels --ops /dev/zero",
        "kernels --wraps /dev/zero",
        "gen \"$EXAMPLES/toy.yml\" --check -o /dev/zero",
    ];
    for command in readers.iter().map(String::as_str).chain(others) {
        refuses(command, "", "limit of");
    }
    for spec in ["instructions\nextends:", "flags\nsources:", "kernels\nkernels:"] {
        refuses("check input", format!("kind: {spec} /dev/zero"), "limit of");
    }
}

#[test]
fn deep_yaml_and_alias_bombs() {
    let level = |at| format!(", \"{}\": &a{0} [{}]", at + 1, format!("*a{at},").repeat(9));
    // The first key makes it pass for a description of GCC too.
    let head = "{all_compiler_flags_desc: ";
    let bomb = format!("{head}&a0 [x]{}}}", numbered(30, level));
    for command in SPEC_READERS.into_iter().chain(["kernels --ops input", "flags input"]) {
        refuses(command, head.to_owned() + &"[".repeat(100_000), "nested deeper");
        refuses(command, &bomb, "aliases expand");
    }
}

#[test]
fn an_alias_bomb_that_is_padded_to_look_modest() {
    let (items, aliases) = ("x,".repeat(9000), "*a,".repeat(9000));
    let bomb = format!("a: &a [{items}]\nb: [{aliases}]\n#{}", "x".repeat(8 * MIB));
    refuses("check input", bomb, "limit of 2500000 values");
}

#[test]
fn cycles_and_chains_of_extends() {
    for command in SPEC_READERS {
        refuses(command, "kind: instructions\nextends: ./input", "leads back");
    }
    let folder = Scratch::default();
    for at in 0..20 {
        folder.write(&format!("{at}.yml"), format!("kind: instructions\nextends: {}.yml", at + 1));
    }
    refuses_in(&folder, "specbake check 0.yml", "limit of 16 specs");
}

#[test]
fn small_specs_that_stand_for_much() {
    let (names, shapes) = (["a"; 100].join(","), ["gpr"; 100].join("|"));
    let forms = format!("- form: '[{names}] {shapes}'\n").repeat(2000);
    refuses("check input", INSTRUCTIONS.to_owned() + &forms, "limit of 250000 forms");

    let folder = Scratch::default();
    folder.write("a", "");
    folder.write("b", format!("{HELP}  -fa\n"));
    folder.write("ops", format!("kind: kernels\nkernels: a\nops: [{}]", "a,".repeat(9000)));
    folder.write("flags", format!("kind: flags\nsources: [{}]", "b,".repeat(9000)));
    refuses_in(&folder, "specbake check ops", "limit of 4 MiB");
    refuses_in(&folder, "specbake check flags", "limit of 8 MiB");
}

#[test]
fn long_values_and_lists() {
    refuses("check input", format!("{INSTRUCTIONS}- form: {}", "a".repeat(MIB)), "limit of 64 KiB");
    let columns = numbered(2001, |at| format!("- name: c{at}\n"));
    refuses("check input", format!("kind: columns\nname: C\ncolumns:\n{columns}"), "at most 2000");
    refuses("kernels <input", "a B L f\n".repeat(MIB), "limit of 4 MiB");
    let options = numbered(10_001, |at| format!("  -f{at}\n"));
    refuses("flags input", HELP.to_owned() + &options, "limit of 10000 options");
    refuses("flags input", format!("{HELP}  -fa=[{}b]\n", "a|".repeat(512)), "512 choices");
}

#[test]
fn deep_code_is_stale() {
    let deep = "(".repeat(20_000) + &")".repeat(20_000);
    refuses("gen \"$EXAMPLES/options.yml\" --check -o input", deep, "is stale");
}

#[test]
fn long_listings() {
    let analyze = "analyze input --cpu znver3";
    refuses(analyze, "a:".repeat(4_000_001), "limit of 4000000 labels");
    refuses(analyze, numbered(100_001, |at| format!("op{at}\n")), "limit of 100000 different");
    refuses(analyze, "1: jne 1b\n".repeat(100_001), "limit of 100000 loops");
    refuses(analyze, "nop\n".repeat(250_001), "limit of 250000 instructions");
    refuses(analyze, "nop\n".repeat(2_000_001), "limit of 2000000 instructions");
}

#[test]
fn endless_profiles() {
    let (blank, name) = (" ".repeat(9999), "a".repeat(9999));
    refuses_endless("prof", "", &blank, "blank space");
    refuses_endless("prof", "[", &blank, "blank space");
    refuses_endless("prof", "{\"a\": ", &"[".repeat(9999), "limit of 32 MiB");
    refuses("prof input", format!("{{'layer': ['{}", name.repeat(300)), "limit of 2 MiB");
    refuses("prof input", format!("{{'a': {}", "[".repeat(9999)), "limit of 32");
}

#[test]
fn profiles_that_outgrow_memory() {
    // In 1 GB an unoptimised build would take minutes to get there.
    let folder = Scratch::default();
    folder.write("record", "{'kShortName': 'a', 'kDuration': 1}");
    folder.write("event", r#"{"ph": "X", "cat": "kernel", "name": "a", "ts": 1, "dur": 1},"#);
    for input in ["yes \"$(cat record)\"", "(echo [; yes \"$(cat event)\")"] {
        let line = format!("{input} | (ulimit -v 200000; exec \"$0\" prof)");
        refuses_in(&folder, &line, "too large for the memory");
    }
}

#[test]
fn a_gzip_bomb() {
    use std::io::Write;
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    write!(packed, "{}\n{{'kShortName': 'a', 'kDuration': 1}}\n", " ".repeat(MIB)).unwrap();
    // Members may follow each other, so this unpacks to 4 GiB.
    refuses("prof input", packed.finish().unwrap().repeat(4096), "200 times its size");
}

#[test]
#[ignore = "needs 1 GiB of temporary disk"]
fn an_endless_database() {
    let line = r"(printf 'SQLite format 3\0'; cat /dev/zero) | specbake prof";
    refuses_in(&Scratch::default(), line, "limit of 1 GiB");
}

#[test]
#[ignore = "takes a minute in an unoptimised build"]
fn the_largest_options_are_generated_and_checked() {
    let fields = numbered(2000, |at| format!("  - {{key: k{at}, type: u32, default: 1}}\n"));
    let structs = |count| numbered(count, |at| format!("- name: S{at}\n  fields:\n{fields}"));
    let folder = Scratch::default();
    folder.write("input", format!("kind: options\nstructs:\n{}", structs(15)));
    ends_in(
        &folder,
        "specbake gen input -o out && echo >>out && specbake gen input --check -o out",
        0,
        "",
    );
    refuses(
        "gen input",
        format!("kind: options\nstructs:\n{}", structs(32)),
        "limit of 250000 values",
    );
}

#[test]
fn deep_stacks_that_outgrow_memory() {
    let event = |category: &str, name: usize, start: usize, time: usize| {
        format!(
            r#"{{"ph":"X","cat":"{category}","name":"f{name}","pid":1,"tid":1,"ts":{start},"dur":{time},"args":{{"correlation":{name}}}}},"#
        )
    };
    let frames = numbered(4000, |at| event("python_function", at, at, 9_000_000 - 2 * at));
    let calls = numbered(3000, |at| {
        ["python_function", "cuda_runtime", "kernel"]
            .map(|it| event(it, at, 5000 + 10 * at, 5))
            .concat()
    });
    let folder = Scratch::default();
    folder.write("input", format!("[{frames}{calls}{{}}]"));
    refuses_in(&folder, "(ulimit -v 300000; exec \"$0\" prof input)", "too large for the memory");
}

#[test]
fn tables_of_too_many_rows_columns_or_variants() {
    let folder = Scratch::default();
    let refuses = |rows: &str, columns: &str, reason| {
        folder
            .write("t.yml", format!("kind: table\nname: Row\nrows: {rows}\ncolumns: [{columns}]"));
        refuses_in(&folder, "specbake check t.yml", reason);
    };
    folder.write("many.csv", format!("a\n{}", "1\n".repeat(1_000_001)));
    folder.write("distinct.csv", format!("a\n{}", numbered(20_001, |at| format!("v{at}\n"))));
    refuses("many.csv", "{name: a, type: u8}", "limit of 1000000 rows");
    refuses("distinct.csv", "{name: a, type: enum}", "limit of 20000 variants");
    refuses("many.csv", &numbered(501, |at| format!("{{name: a{at}, type: u8}},")), "500");
    refuses("/dev/zero", "{name: a, type: u8}", "limit of 32 MiB");
    refuses_in(&folder, "specbake table /dev/zero", "limit of");
}
