//! The simulation, on a made-up core whose figures can be worked out by hand.

use specbake_analyze::{Analyzer, NoteKind};
use specbake_gen::Builder;

use crate::lines;

/// The cycles and the notes of `body` on the round core with `keys`.
fn simulated(keys: &str, body: &str) -> (f32, Vec<NoteKind>) {
    let spec = format!("{}\n{}", include_str!("core.yml"), lines(keys));
    let table = Builder::from_text("-", spec).bake().unwrap().instruction_table().unwrap();
    let text = lines(body);
    let found = Analyzer::new(&table).loops(&text, None).unwrap().remove(0);
    (found.cycles(), found.notes().iter().map(|note| note.kind()).collect())
}

const WINDOW: &str = "reorder_window: 64";

#[test]
fn each_key_has_its_effect_and_its_note() {
    use NoteKind::*;
    let idioms = format!("1:|{}jne 1b", "xor %eax, %eax|".repeat(4));
    let jumps = "1:|jmp 2f|ret|2:|jmp 3f|ret|3:|jne 1b";
    let stores = "mov %rax, (%rdi)|mov %rax, 64(%rdi)";
    for (keys, body, without, with, note) in [
        ("fetch_width: 4", &*idioms, 1.25, 2.0, Some(Fetch)),
        ("taken_branch_cycles: 2", jumps, 3.0, 6.0, Some(Fetch)),
        (
            "failed_forwarding: 12",
            "mov %eax, (%rdi)|mov (%rdi), %rax",
            5.0,
            12.0,
            Some(FailedForwarding),
        ),
        ("failed_forwarding: 12", "mov %rax, (%rdi)|mov 4(%rdi), %eax", 5.0, 5.0, Some(Forwarding)),
        (
            "failed_forwarding: 12",
            "mov %eax, (%rdi)|mov (%rdi), %rbx",
            1.0,
            12.0,
            Some(FailedForwarding),
        ),
        (
            "renamed_forwarding: 0",
            "mov (%rdi), %rax|imul %rax, %rax|mov %rax, (%rdi)",
            8.0,
            3.0,
            None,
        ),
        (
            "cache_block: 64|narrow_store_cycles: 3",
            &stores.replacen("%rax", "%al", 1),
            2.0,
            5.0,
            Some(StoreCommit),
        ),
        ("cache_block: 64", "mov %rax, 60(%rdi)", 1.0, 2.0, Some(StoreCommit)),
        ("cache_block: 64", "mov 60(%rdi), %rax", 1.0, 2.0, Some(SplitLoad)),
        ("index_latency: 1", "mov (%rdi,%rax,8), %rax", 4.0, 5.0, None),
        (
            "false_dependencies: [popcnt]",
            "popcnt %rbx, %rax|imul %rax, %rax",
            1.0,
            4.0,
            Some(FalseDependency),
        ),
        ("breaking_idioms: [adc]", "imul %rax, %rax|cmp %rbx, %rcx|adc %rax, %rax", 5.0, 1.0, None),
        ("zero_idioms: []", "imul %rax, %rax|xor %eax, %eax", 1.0, 4.0, None),
        (
            "fusing: [test]",
            "1:|xor %eax, %eax|xor %eax, %eax|xor %eax, %eax|cmp %rax, %rbx|jne 1b",
            1.0,
            1.25,
            None,
        ),
        (
            "fuses_by_condition: true",
            "1:|xor %eax, %eax|xor %eax, %eax|xor %eax, %eax|dec %rbx|jae 1b",
            1.0,
            1.25,
            Some(Unfused),
        ),
    ] {
        assert_eq!(simulated(WINDOW, body).0, without, "without {keys}");
        let (cycles, notes) = simulated(&format!("{WINDOW}|{keys}"), body);
        assert_eq!((cycles, notes), (with, Vec::from_iter(note)), "{keys}: {body}");
    }
}

#[test]
fn a_loop_that_is_entered_in_the_middle_takes_one_branch() {
    let body = "f:|jmp 2f|1:|cmp %rax, %rbx|je 3f|2:|dec %rcx|jne 1b|3:|ret";
    assert_eq!(simulated("reorder_window: 64|taken_branch_cycles: 3", body).0, 2.0);
    let body = "f:|jmp 2f|1:|inc %rax|2:|dec %rcx|jne 1b|ret";
    assert_eq!(simulated("reorder_window: 64|fetch_width: 4", body).0, 1.0);
}

#[test]
fn finite_queues_and_order_keep_iterations_from_overlapping() {
    // A chain of 4 + 3 + 3 cycles that starts anew in each iteration.
    let body = "mov (%rdi), %rax|imul %rax, %rax|imul %rax, %rax";
    assert_eq!(simulated(WINDOW, body), (2.0, Vec::new()));
    assert_eq!(simulated("", body).0, 2.0, "a table without a pipeline gives the bounds");
    let (cycles, notes) = simulated("in_order: true", body);
    assert_eq!((cycles, notes), (7.0, vec![NoteKind::Contention]));
    for keys in ["reorder_window: 6", "reorder_window: 64|scheduler_size: 3"] {
        assert!((3.5..8.0).contains(&simulated(keys, body).0), "{keys}");
    }
}

#[test]
fn only_a_branch_on_loaded_data_is_doubted() {
    let doubts = |body| simulated(WINDOW, body).1.contains(&NoteKind::DataDependentBranch);
    assert!(doubts("1:|cmp (%rdi), %rax|je 2f|inc %rbx|2:|add $8, %rdi|dec %rcx|jne 1b"));
    assert!(doubts("1:|add $8, %rdi|cmp (%rdi), %rax|jne 1b"));
    assert!(!doubts("1:|add (%rdi), %rax|add $8, %rdi|dec %rcx|jne 1b"));
    assert!(!doubts("1:|cmp (%rdi), %rax|je 2f|add $8, %rdi|dec %rcx|jne 1b|2:|ret"), "a check");
}

#[test]
fn absurd_figures_end_quickly() {
    let keys = "reorder_window: 1e9|scheduler_size: 0|store_queue: 0|failed_forwarding: 1e9|fetch_width: 0|cache_block: 0";
    assert_eq!(simulated(keys, "mov %eax, (%rdi)|mov (%rdi), %rax").0, 1e9);
    assert!(simulated(keys, "mov %eax, (%rdi)|mov (%rdi), %rbx").0 >= 1.0);
}
