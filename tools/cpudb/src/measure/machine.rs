//! What the analyser needs to know of the core as a whole.

use specbake::instructions::{InstructionTable, Operand};

use super::batch::{Batch, Failure, Outcomes, Ticket};
use super::figure::{Figure, record};
use super::snippet::{FILLER, Snippet};
use super::subject::{Slot, word};
use super::timing::Timing;
use crate::record::Record;

pub const MACHINE: &str = "machine";

const NOP: &str = "nop dword ptr [rax]";

/// No port of any core is as busy with this mixture as the front end is. It has no `nop`, which
/// some cores issue together with its neighbour.
const MIXTURE: [&str; 12] = [
    "add r8, r13",
    FILLER,
    "xorps xmm1, xmm1",
    "add r9, r13",
    "mov ebx, [rsi]",
    FILLER,
    "add r10, r13",
    FILLER,
    "xorps xmm2, xmm2",
    "add r11, r13",
    "mov ebp, [rsi]",
    FILLER,
];

/// A chain, and the part of it that is not of interest.
type Difference = [Ticket; 2];

pub struct MachineTrial {
    mixture: Ticket,
    forwarding: [Difference; 2],
    moves: [Difference; 2],
    /// The same instructions, with an index in an address and without.
    indexing: [Ticket; 2],
    loads: [Ticket; 2],
}

impl MachineTrial {
    pub fn new(batch: &mut Batch) -> Self {
        let mut add =
            |setup, instance: &str| batch.add(Snippet::repeating(&[instance]).after(setup));
        let loads = [
            add("lea rax, [rip+ring]", "mov rax, [rax]"),
            add("lea rsi, [rip+zeros]; xor eax, eax", "mov rax, [rsi+rax*8]"),
        ];
        // As in real code, an operation stands between one trip and the next.
        let mut beside = |part: &str, whole: &str| {
            [add("lea rsi, [rip+cell]; xor edi, edi", whole), add("", part)]
        };
        let forwarding = [
            beside("imul rax, r13", "imul rax, r13; mov [rsi+rdi*8], rax; mov rax, [rsi+rdi*8]"),
            beside(
                "addsd xmm1, xmm13",
                "addsd xmm1, xmm13; movsd [rsi+rdi*8], xmm1; movsd xmm1, [rsi+rdi*8]",
            ),
        ];
        let moves = [
            beside(
                "imul rax, r13; imul rax, r13",
                "imul rax, r13; mov rdx, rax; imul rdx, r13; mov rax, rdx",
            ),
            beside(
                "addps xmm1, xmm13; addps xmm1, xmm13",
                "addps xmm1, xmm13; movaps xmm2, xmm1; addps xmm2, xmm13; movaps xmm1, xmm2",
            ),
        ];
        let indexing = ["rsi+rdi", "rsi+16"].map(|address| {
            let load = format!("vaddps xmm1, xmm13, [{address}]");
            batch.add(Snippet::repeating(&[load.as_str(), NOP, NOP, NOP]).after("xor edi, edi"))
        });
        let mixture = batch.add(Snippet::repeating(&MIXTURE));
        Self { mixture, forwarding, moves, indexing, loads }
    }

    /// The figures, the issue width first, and the corrections to loads.
    pub fn judge(
        &self,
        outcomes: &Outcomes,
        table: &InstructionTable,
    ) -> Result<(Vec<Figure>, Vec<Record>), Failure> {
        let machine = table.machine();
        let difference =
            |[whole, part]: Difference| Ok(outcomes.get(whole)?.less(outcomes.get(part)?));
        let mixture = outcomes.get(self.mixture)?;
        let width = Timing { cycles: mixture.cycles.recip(), ..mixture };
        let mut figures = vec![Figure::new(MACHINE, "issue_width", width, machine.issue_width())];

        let forwarding = [
            ("integer_forwarding", machine.integer_forwarding()),
            ("vector_forwarding", machine.vector_forwarding()),
        ];
        for ((key, in_table), tickets) in forwarding.into_iter().zip(self.forwarding) {
            figures.push(Figure::new(MACHINE, key, difference(tickets)?, in_table));
        }
        let moves = [
            ("eliminates_integer_moves", machine.eliminates_integer_moves()),
            ("eliminates_vector_moves", machine.eliminates_vector_moves()),
        ];
        for ((key, in_table), tickets) in moves.into_iter().zip(self.moves) {
            // Two moves that are executed take two cycles or more.
            let holds = difference(tickets)?.cycles < 1.0;
            figures.push(Figure::flag(key, holds, outcomes.get(tickets[0])?, in_table));
        }
        // A split makes five of the four instructions.
        let (indexed, plain) = (outcomes.get(self.indexing[0])?, outcomes.get(self.indexing[1])?);
        let holds = indexed.cycles / plain.cycles > 4.5 / 4.0;
        figures.push(Figure::flag("unfuses_indexed", holds, indexed, machine.unfuses_indexed()));

        let mut corrections = Vec::new();
        let addresses =
            [("mem{base,noindex}", Operand::MEM), ("mem{index}", Operand::MEM.indexed(8))];
        for ((memory, address), ticket) in addresses.into_iter().zip(self.loads) {
            let in_table = table.find("mov", &[address, Operand::R64]).and_then(|it| it.latency());
            let name = format!("mov {memory} r64");
            let load = [Figure::latency(&name, outcomes.get(ticket)?, in_table)];
            corrections.extend(record("mov", vec![word(memory), Slot::Gpr(64).pattern()], &load));
            figures.extend(load);
        }
        Ok((figures, corrections))
    }
}
