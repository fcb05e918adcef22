//! A loop as an x86-64 function that can be timed.
//!
//! The instructions of the cheapest path are kept. What would depend on the user's data is not:
//! every branch is made to go the way of the path, and the last to go round a known number of times.

mod line;
mod registers;

use std::fmt::Write;

use specbake::instructions::{InstructionTable, Isa};
use specbake_isa::{Flow, Trait};

use self::line::Line;
use self::registers::{Counter, counter, pointers};
use super::Loop;
use crate::{Analyzer, Opcode};

pub(super) const NAMES: [&str; 16] = [
    "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13",
    "r14", "r15",
];
const SAVED: [&str; 6] = ["rbx", "rbp", "r12", "r13", "r14", "r15"];

/// Where the first register points. Each other is further by a step that keeps them apart in the
/// cache's sets and in its hash of pages. Memory is mapped wherever it is touched.
const POINTERS: (i64, i64) = (0x1004_4000, 0x10_0100);
/// Any other register: a small index, a stride that keeps alignment, and a divisor.
const PLAIN: i64 = 64;
/// What all moving accesses may cover together, so that they stay in the first cache.
const FOOTPRINT: u64 = 16 << 10;
/// Each repeat has up to this many more iterations, so that neither variant's end is predicted.
const EXTRA: i64 = 7;
/// The words of `state`.
const REPEATS: &str = "state(%rip)";
const ITERATIONS: &str = "state+8(%rip)";
const SAVED_STACK: &str = "state+16(%rip)";
const MAX_INSTRUCTIONS: usize = 2000;

/// The assembly of `void (long repeats, long is_long)`, on one line and without its label. It needs
/// 24 bytes of data called `state`, and starts and ends in Intel syntax.
#[derive(Debug, Clone)]
pub struct Script {
    /// The function.
    pub text: String,
    /// How many more iterations each repeat of the long variant has.
    pub iterations: usize,
    /// The instructions of one iteration as they were given, with branches to `1b` or `2f`.
    pub body: Vec<String>,
}

/// The function that times `found`, or why it cannot be run safely.
pub fn script(found: &Loop<'_>) -> Result<Script, String> {
    if found.table.isa() != Isa::X86 {
        return Err("it is not x86-64 code".to_owned());
    }
    let rows = &found.cheapest.rows;
    let is_on_path = |line| rows.iter().any(|row| row.line == line);
    if rows.len() > MAX_INSTRUCTIONS {
        return Err(format!("it has more than the limit of {MAX_INSTRUCTIONS} instructions"));
    } else if let Some(caveat) = found.caveats.iter().find(|caveat| is_on_path(caveat.line)) {
        let reason =
            if caveat.reason == "call" { "a call or a system call" } else { caveat.reason };
        return Err(format!("{}: {reason}", found.place(caveat.line)));
    }
    let lines = rows.iter().map(|row| {
        Line::new(&found.table, row)
            .ok_or_else(|| format!("{}: it traps or returns", found.place(row.line)))
    });
    let mut lines = lines.collect::<Result<Vec<_>, _>>()?;
    let last_taken = lines.iter().rposition(|line| line.is_taken);
    lines.rotate_left(last_taken.map_or(0, |at| at + 1));
    Writer::new(&found.table, &lines).map(|writer| writer.script())
}

struct Writer<'l, 'a> {
    /// Without the branch that closes the loop, and without its comparison if that is replaced.
    kept: &'l [Line<'a>],
    all: &'l [Line<'a>],
    /// An earlier comparison that is replaced instead, with the branch after it.
    exit: Option<usize>,
    steps: [Option<i64>; 16],
    pointers: u32,
    counter: Counter,
    /// Of the short variant. The long one has twice as many.
    iterations: i64,
}

impl<'l, 'a> Writer<'l, 'a> {
    fn new(table: &InstructionTable, all: &'l [Line<'a>]) -> Result<Self, String> {
        let body: Vec<_> = all.iter().map(Line::instruction).collect();
        let mut addresses = Analyzer::new(table).addresses;
        addresses.trace(&body);
        let steps = std::array::from_fn(|at| {
            addresses.step(at).filter(|step| (1..=4096).contains(&step.unsigned_abs()))
        });
        let mut streams: Vec<_> =
            addresses.accesses.iter().map(|it| (it.terms, it.stride)).collect();
        streams.sort_unstable();
        streams.dedup();
        let bytes = streams
            .iter()
            .map(|(_, stride)| stride.unwrap_or(4 * PLAIN).unsigned_abs().min(FOOTPRINT));
        let iterations = (FOOTPRINT / 2 / bytes.sum::<u64>().max(1)).clamp(8, 512) as i64;

        let pointers = pointers(&body);
        let mut kept = &all[..all.len() - usize::from(all.last().is_some_and(|it| it.is_taken))];
        let is_only_comparison = |opcode: &Opcode| {
            opcode.traits.has(Trait::Fuses) && opcode.writes == 0 && opcode.address.is_none()
        };
        let closes_on_flags = kept.len() < all.len() && all[kept.len()].opcode.flow == Flow::Branch;
        let is_replaced =
            closes_on_flags && kept.last().is_some_and(|it| is_only_comparison(&it.opcode));
        kept = &kept[..kept.len() - usize::from(is_replaced)];
        let counter = counter(&body[..kept.len()], &steps, pointers);
        let counter = counter.ok_or("it has no counter, and leaves no register for one")?;
        // Rather than add a comparison, the loop is left by one that it has.
        let is_exit = |pair: &[Line<'_>]| {
            is_only_comparison(&pair[0].opcode)
                && pair[1].opcode.flow == Flow::Branch
                && !pair[1].is_taken
        };
        let can_move = kept.len() < all.len() && !is_replaced && !counter.sets_flags;
        let exit = kept.windows(2).position(is_exit).filter(|_| can_move);
        Ok(Self { kept, all, exit, steps, pointers, counter, iterations })
    }

    /// What `register` holds before the long variant's first iteration.
    fn first_value(&self, register: usize) -> i64 {
        let is_counter = register == self.counter.register;
        let step = if is_counter { Some(self.counter.step) } else { self.steps[register] };
        match step {
            _ if self.pointers >> register & 1 == 1 => POINTERS.0 + POINTERS.1 * register as i64,
            Some(step) if step < 0 || is_counter && self.counter.sets_flags => {
                -step * self.most_iterations()
            }
            Some(_) => 0,
            None => PLAIN,
        }
    }

    fn most_iterations(&self) -> i64 {
        2 * self.iterations + EXTRA
    }

    /// Both variants run the same code, as two copies of a loop need not be equally fast.
    fn repeat(&self, text: &mut String) {
        for (register, name) in NAMES.iter().enumerate() {
            let _ = write!(text, "mov ${}, %{name}; ", self.first_value(register));
        }
        let Counter { register, step, sets_flags, is_added } = self.counter;
        let (name, end) =
            (NAMES[register], self.first_value(register) + step * self.most_iterations());
        let _ = write!(
            text,
            "mov {REPEATS}, %{name}; and ${EXTRA}, %{name}; add {ITERATIONS}, %{name}; "
        );
        let _ = write!(text, "imul ${}, %{name}, %{name}; add ${end}, %{name}; ", -step);
        text.push_str("lfence; .p2align 6; 1: ");
        let is_intel = !self.all.iter().any(|line| line.code.contains('%'));
        for (at, line) in self.kept.iter().enumerate() {
            // Comparing such values as ours seldom overflows, and if it does, the function traps.
            let _ = match (line.opcode.flow, line.is_taken) {
                _ if self.exit == Some(at) => write!(text, "cmp ${end}, %{name}; "),
                _ if self.exit.is_some_and(|exit| at == exit + 1) => write!(text, "je 4f; "),
                (Flow::Branch, false) => write!(text, "jo 3f; "),
                (Flow::Branch, true) => write!(text, "jno 2f; int3; .p2align 4; 2: "),
                (Flow::Jump, _) => write!(text, "jmp 2f; int3; .p2align 4; 2: "),
                _ if is_intel => {
                    write!(text, ".intel_syntax noprefix; {}; .att_syntax; ", line.placed(true))
                }
                _ => write!(text, "{}; ", line.placed(false)),
            };
        }

        let closes_on_flags = self.all.last().is_some_and(|last| last.opcode.flow == Flow::Branch);
        let _ = match (self.exit, is_added, sets_flags) {
            (Some(_), ..) if closes_on_flags => write!(text, "jno 1b; int3; 4: "),
            (Some(_), ..) => write!(text, "jmp 1b; 4: "),
            (_, true, _) => write!(text, "dec %{name}; jne 1b; "),
            (_, _, true) => write!(text, "jne 1b; "),
            _ => write!(text, "cmp ${end}, %{name}; jne 1b; "),
        };
    }

    fn script(&self) -> Script {
        let mut text = ".att_syntax; ".to_owned();
        SAVED.iter().for_each(|name| _ = write!(text, "push %{name}; "));
        let uses = |prefix: &str| {
            self.all.iter().any(|line| line.code.to_ascii_lowercase().starts_with(prefix))
        };
        if uses("v") {
            text.push_str("vzeroall; ");
        } else {
            (0..16).for_each(|number| _ = write!(text, "xorps %xmm{number}, %xmm{number}; "));
        }
        let _ = write!(text, "mov %rdi, {REPEATS}; mov %rsp, {SAVED_STACK}; ");
        let _ =
            write!(text, "inc %rsi; imul ${}, %rsi; mov %rsi, {ITERATIONS}; 8: ", self.iterations);
        self.repeat(&mut text);
        let _ = write!(text, "decq {REPEATS}; jne 8b; mov {SAVED_STACK}, %rsp; cld; emms; ");
        text.push_str(if uses("v") { "vzeroupper; " } else { "" });
        SAVED.iter().rev().for_each(|name| _ = write!(text, "pop %{name}; "));
        text.push_str("ret; 3: int3; .intel_syntax noprefix");
        let plain = |(at, line): (usize, &Line<'_>)| match line.opcode.flow {
            Flow::Next => line.code.to_owned(),
            _ => format!(
                "{} {}",
                line.statement.mnemonic,
                if at + 1 == self.all.len() { "1b" } else { "2f" }
            ),
        };
        let body = self.all.iter().enumerate().map(plain).collect();
        Script { text, iterations: self.iterations as usize, body }
    }
}
