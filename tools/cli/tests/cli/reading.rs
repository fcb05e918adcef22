//! YAML and text as people save them.

use specbake_testkit::{Scratch, workspace};

use crate::{piped, run, text};

const COLUMNS: &str = "kind: columns\nname: Col\ncolumns:\n";

#[test]
fn merge_keys_work_in_every_kind_of_file() {
    let scratch = Scratch::default();
    let osaca = "isa: x86\nports: ['0']\ninstruction_forms:
- &add {name: add, operands: [{class: register, name: gpr}], latency: 2, port_pressure: [[1, '0']]}
- &slow {name: mul, latency: 9, operands: []}
- {name: sub, <<: [*add, *slow]}";
    let table = scratch.write("osaca.yml", osaca);
    assert!(run(&["lookup", "--table", text(&table), "sub %rax"]).ok().contains("latency 2 "));

    let ops = scratch.write(
        "ops.yml",
        "- &a {op: a, infer_meta: {func: Meta}}\n- {<<: *a, op: b, kernel: {func: b}}",
    );
    assert!(piped(&["kernels", "--ops", text(&ops)], "b CPU ALL_LAYOUT f").ok().contains("Meta"));

    let spec = format!("{COLUMNS}- &a {{name: a, width: 7}}\n- {{<<: *a, NAME: b}}");
    assert_eq!(piped(&["gen"], spec).ok().matches("with_width(7)").count(), 2);
    let message = piped(&["gen"], format!("{COLUMNS}- {{name: a, <<: 3}}")).refused();
    assert!(message.contains("`<<` merges a mapping") && message.contains("stdin:4"), "{message}");
}

#[test]
fn text_stays_as_typed_and_numbers_stay_numbers() {
    for typed in
        ["3.10", "1e3", "0x10", "+5", "True", "-0", ".5", "0o7", "12345678901234567890123.0"]
    {
        let spec = format!(
            "kind: options\nstructs:\n- name: T\n  fields:
  - {{key: a, type: String, default: &a {typed}}}
  - {{key: b, type: Vec<String>, default: [*a]}}
  - {{key: c, type: u8, default: 0b11}}"
        );
        let code = piped(&["gen"], spec).ok();
        assert_eq!(code.matches(&format!("from({typed:?})")).count(), 2, "{typed}");
        assert!(code.contains("c: 3,"));
    }
}

#[test]
fn only_a_second_document_with_content_is_refused() {
    let spec = format!("{COLUMNS}- name: a\n");
    let plain = piped(&["gen"], &*spec).ok();
    for saved in [format!("{spec}---\n"), format!("---\n# a\n---\n{spec}...\n---\n# b")] {
        assert_eq!(piped(&["gen"], saved).ok(), plain);
    }
    let message = piped(&["gen"], format!("{spec}---\nname: B")).refused();
    assert!(message.contains("second document") && message.contains("stdin:6"), "{message}");
}

#[test]
fn json_may_have_surrogate_pairs() {
    let spec = r#"{"kind": "columns", "name": "C", "columns": [{"name": "a", "header": "\ud83d\uDE00\\ud83d"}]}"#;
    assert!(piped(&["gen"], spec).ok().contains(r#""😀\\ud83d""#));
}

#[test]
fn what_is_changed_or_repeated_gets_a_warning() {
    for (spec, wanted) in [
        (format!("{COLUMNS}- {{name: a, variant: gpu_time}}"), "so the variant is `GpuTime`"),
        (
            format!("{COLUMNS}- {{name: a}}\n- {{name: b, variant: A}}"),
            "`A` is taken, so the variant is `A2`",
        ),
        (
            "kind: kernels\nkernels: [a CPU ALL_LAYOUT f f32 int, a cpu ALL_LAYOUT g float]"
                .to_owned(),
            "`a` already has a kernel for CPU ALL_LAYOUT f32",
        ),
    ] {
        let checked = piped(&["check"], spec);
        assert!(checked.code == 0 && checked.stderr.contains(wanted), "{}", checked.stderr);
    }
}

#[test]
fn utf_16_reads_as_utf_8() {
    let example =
        |name| std::fs::read_to_string(workspace().join("docs/examples").join(name)).unwrap();
    let trace = r#"[{"ph": "X", "cat": "kernel", "name": "é", "ts": 1, "dur": 1}]"#;
    for (command, input) in [
        ("gen", example("toy.yml")),
        ("analyze --cpu znver3", example("sum.s")),
        ("lookup --cpu znver3", "imul %rax, %rbx\r\nnop\r\n".to_owned()),
        ("flags", example("flags-help.txt")),
        ("kernels", "a CPU ALL_LAYOUT f float\r\n".to_owned()),
        ("prof", trace.to_owned()),
        ("prof", "{'kShortName': 'é', 'kDuration': 1}\r\n".to_owned()),
    ] {
        let args: Vec<_> = command.split(' ').collect();
        let wanted = piped(&args, &*input).ok();
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            let saved: Vec<_> =
                format!("\u{feff}{input}").encode_utf16().flat_map(to_bytes).collect();
            assert_eq!(piped(&args, saved).ok(), wanted, "{command}");
        }
    }
}

#[test]
fn bytes_that_are_no_text_are_reported_by_line() {
    for (command, first) in [
        ("check", "kind: columns"),
        ("flags", "The following options control optimizations:"),
        ("kernels", "a CPU ALL_LAYOUT f"),
        ("analyze --cpu znver3", "nop"),
        ("lookup --cpu znver3", "nop"),
        ("prof", "{'kShortName': 'a', 'kDuration': 1}"),
        ("prof", "["),
    ] {
        let input = [first.as_bytes(), b"\n{\"name\": \"dur\xe9e\", \"ph\": \"X\"}]\n"].concat();
        let message = piped(&command.split(' ').collect::<Vec<_>>(), input).refused();
        assert!(message.contains("line 2"), "{command}: {message}");
    }
}
