//! `specbake analyze`.

use serde_json::{Value, json};

use crate::{TOY, piped};

const SUM: &str = include_str!("../../../../docs/examples/sum.s");

#[test]
fn json_has_a_loop_for_each_machine() {
    let args = ["analyze", "-", "--cpu", "znver3", "--table", TOY, "--function", "sum", "--json"];
    let printed: Value = serde_json::from_str(&piped(&args, SUM).ok()).unwrap();
    let [ours, toy] = &printed["loops"].as_array().unwrap()[..] else { panic!("{printed}") };
    let wanted = json!({
        "function": "sum", "label": ".L3", "lines": [3, 6], "cycles": 3.0, "bottleneck": "dependency",
        "cpu": "znver3", "stride": 8, "lower_bound": false, "cycles_path": "cheapest", "paths": 1,
    });
    for (key, value) in wanted.as_object().unwrap() {
        assert_eq!(&ours[key], value, "{key}");
    }
    assert_eq!(ours["cheapest"]["instructions"][0]["critical"], true);
    assert_eq!(toy["lower_bound"], true);
    assert_eq!(toy["not_counted"][0]["reason"], "unknown instruction");
}

#[test]
fn notes_have_a_kind_lines_and_text() {
    let body = "movl %eax, (%rdi)\nnop\nmovq (%rdi), %rax";
    let report = piped(&["analyze", "--cpu", "znver3", "--json"], body).ok();
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    let note = &report["loops"][0]["notes"][0];
    assert_eq!((&note["kind"], &note["lines"]), (&"failed_forwarding".into(), &vec![1, 3].into()));
    let text = format!("  Note, lines 1, 3: {}.\n", note["text"].as_str().unwrap());
    assert!(piped(&["analyze", "--cpu", "znver3"], body).ok().contains(&text));
}

#[test]
fn an_unknown_instruction_is_named() {
    let report =
        piped(&["analyze", "--cpu", "haswell"], "vaddxy %ymm0, %ymm1, %ymm1\ninc %eax").ok();
    assert!(report.starts_with("at least 1.00 cycles"), "{report}");
    assert!(report.contains("unknown instruction not counted, line 1: vaddxy %ymm0"), "{report}");
}

#[test]
fn dot_marks_the_chain_and_keeps_text_as_text() {
    let text = "imul %rax, %rax # \"] \\ \x07\nmov %rax, %rbx";
    let graph = piped(&["analyze", "--cpu", "znver3", "--dot"], text).ok();
    for line in [
        r#"n0 [label="1: imul %rax, %rax # \"] \\ \\u{7}", color=red];"#,
        r#"n0 -> n0 [label="3", style=dashed, color=red];"#,
        r#"n0 -> n1 [label="0"];"#,
    ] {
        assert!(graph.contains(line), "{graph}");
    }
}

#[test]
fn text_from_a_web_page_gives_the_same() {
    let args = ["analyze", "--cpu", "znver3"];
    assert_eq!(piped(&args, SUM.replace([' ', '\t'], "\u{a0}")).ok(), piped(&args, SUM).ok());
}

#[test]
fn a_binary_is_refused_but_not_a_zero_byte_in_a_comment() {
    let args = ["analyze", "--cpu", "znver3"];
    assert!(piped(&args, b"\x7fELF\x02\x01\x01\0\0").refused().contains("objdump -d"));
    assert_eq!(piped(&args, format!("{SUM}\t.byte 0 # \0\n")).ok(), piped(&args, SUM).ok());
}
