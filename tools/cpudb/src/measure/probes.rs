//! A benchmark for each fact of the machine, and how to read the fact from its times.

use specbake::instructions::Fact;

use super::snippet::{FILLER, Snippet};
use super::timing::Timing;

const NOP: &str = "nop dword ptr [rax]";
/// Each takes a place at issue, and leaves the flags alone.
const QUIET_FILLERS: [&str; 2] =
    ["mov ebx, r13d", "xorps xmm2, xmm2; mov ebp, r13d; xorps xmm3, xmm3"];
/// Keeps every vector port busy.
const VECTOR_WORK: &str = "vpor xmm3, xmm13, xmm14; vpor xmm4, xmm13, xmm14; vpor xmm5, xmm13, xmm14; vpor xmm6, xmm13, xmm14";
/// `rsi` points at memory that may be written, and `rdi` is an index of zero.
const WRITABLE: &str = "lea rsi, [rip+cell]; xor edi, edi";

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

/// The sizes of loop, in slots, that are tried for the width of fetching.
const FETCHED: std::ops::RangeInclusive<usize> = 4..=12;

/// What some loops say of one fact, or of whether a list has some names.
pub struct Probe {
    pub fact: Fact,
    /// Between spaces.
    pub names: &'static str,
    pub snippets: Vec<Snippet>,
    pub read: Reading,
}

/// From the time of each snippet and the issue width. `None` if they do not show the fact.
type Reading = fn(&[Timing], f64) -> Option<Timing>;

fn probe<'a>(fact: Fact, instances: impl AsRef<[&'a str]>, read: Reading) -> Probe {
    let snippet = |instance: &&str| Snippet::repeating(&[instance]).after(WRITABLE);
    Probe { fact, names: "", snippets: instances.as_ref().iter().map(snippet).collect(), read }
}

fn first(times: &[Timing], _: f64) -> Option<Timing> {
    Some(times[0])
}

/// A chain, less the parts of it that are not of interest.
fn difference(times: &[Timing], _: f64) -> Option<Timing> {
    times.iter().copied().reduce(Timing::less)
}

/// 1 or 0. A yes or no stands however the times vary, as the two are far apart.
fn whether(holds: bool) -> Option<Timing> {
    Some(Timing { cycles: holds.into(), spread: 0.0 })
}

fn ratio(times: &[Timing]) -> f64 {
    times[0].cycles / times[1].cycles
}

/// Whether the first loop is not the chain that the second is.
fn is_cut(times: &[Timing], _: f64) -> Option<Timing> {
    whether(ratio(times) < 0.75)
}

/// The first is that of the issue width.
pub fn all() -> Vec<Probe> {
    let mixture = vec![Snippet::repeating(&MIXTURE)];
    let read = |times: &[Timing], _| Some(Timing { cycles: times[0].cycles.recip(), ..times[0] });
    let width = Probe { fact: Fact::IssueWidth, names: "", snippets: mixture, read };
    [width]
        .into_iter()
        .chain(memory())
        .chain(front_end())
        .chain(renaming())
        .chain(vectors())
        .collect()
}

pub fn pointer_chase() -> Snippet {
    Snippet::repeating(&["mov rax, [rax]"]).after("lea rax, [rip+ring]")
}

fn memory() -> Vec<Probe> {
    const PRODUCT: &str = "imul rax, r13";
    const FORWARDED: &str = "mov [rsi], rax; imul rax, [rsi]";
    // A core learns which store feeds a load by where they are, so there is only one of each.
    let updates = [
        Snippet::once("add byte ptr [rsi], 1").after(WRITABLE),
        Snippet::repeating(&["add rax, r13"]),
    ];
    let forwarded = [Snippet::once(FORWARDED).after(WRITABLE), Snippet::repeating(&[PRODUCT])];
    let indexed =
        Snippet::repeating(&["mov rax, [rsi+rax*8]"]).after("lea rsi, [rip+zeros]; xor eax, eax");
    vec![
        // As in real code, an operation stands between one trip and the next.
        Probe {
            fact: Fact::IntegerForwarding,
            names: "",
            snippets: forwarded.into(),
            read: difference,
        },
        probe(
            Fact::VectorForwarding,
            [
                "addsd xmm1, xmm13; movsd [rsi+rdi*8], xmm1; movsd xmm1, [rsi+rdi*8]",
                "addsd xmm1, xmm13",
            ],
            difference,
        ),
        probe(
            Fact::RenamedForwarding,
            ["imul rax, r13; mov [rsi], rax; mov rax, [rsi]", PRODUCT],
            |times, _| {
                // No load that goes to the cache is so quick.
                Some(times[0].less(times[1])).filter(|trip| trip.cycles < 2.5)
            },
        ),
        Probe {
            fact: Fact::UpdateForwarding,
            names: "",
            snippets: updates.into(),
            read: difference,
        },
        probe(Fact::FailedForwarding, ["mov [rsi], eax; mov rax, [rsi]"], first),
        probe(Fact::FailedNarrowForwarding, ["mov [rsi+1], al; mov rax, [rsi]"], first),
        Probe {
            fact: Fact::IndexLatency,
            names: "",
            snippets: vec![indexed, pointer_chase()],
            read: difference,
        },
        probe(Fact::CacheBlock, ["mov [rsi+28], rax", "mov [rsi], rax"], |times, _| {
            Some(Timing { cycles: if ratio(times) > 1.5 { 32.0 } else { 64.0 }, spread: 0.0 })
        }),
        probe(
            Fact::NarrowStoreCycles,
            [
                "mov [rsi], al; mov [rsi+64], rax; mov [rsi+128], rax",
                "mov [rsi], rax; mov [rsi+64], rax; mov [rsi+128], rax",
            ],
            difference,
        ),
    ]
}

fn front_end() -> Vec<Probe> {
    let loops = FETCHED.map(|slots| Snippet::once(&vec!["xor ebx, ebx"; slots - 1].join("; ")));
    let fetching = |times: &[Timing], width: f64| {
        // The first loop that takes two cycles, where issuing it would not, is one slot too long.
        let is_too_long =
            |(slots, time): &(usize, &Timing)| time.cycles > 1.9 && (*slots as f64) < 1.8 * width;
        let (slots, _) = FETCHED.zip(times).find(is_too_long).filter(|_| times[0].cycles < 1.5)?;
        Some(Timing { cycles: slots as f64 - 1.0, spread: 0.0 })
    };
    let [indexed, plain] =
        ["rsi+rdi", "rsi+16"].map(|at| format!("vaddps xmm1, xmm13, [{at}]; {NOP}; {NOP}; {NOP}"));
    let mut probes = vec![
        Probe { fact: Fact::FetchWidth, names: "", snippets: loops.collect(), read: fetching },
        probe(Fact::TakenBranchCycles, ["jmp 3f; int3; .p2align 5; 3:"], first),
        // A split makes five of the four instructions.
        probe(Fact::UnfusesIndexed, [&*indexed, &plain], |times, _| {
            whether(ratio(times) > 4.5 / 4.0)
        }),
    ];
    // Fusing makes five of the six.
    let pair = |fact, setter: &str, branch: &str, read| {
        let [one, others] = QUIET_FILLERS;
        // Two registers take turns, so that no chain sets the pace.
        let snippet = |rest: String| {
            Snippet::repeating(&["r8", "r9"].map(|it| setter.replace("r8", it) + &rest))
        };
        let (together, apart) = (
            format!("; {branch} 3f; 3: {one}; {others}"),
            format!("; {one}; {branch} 3f; 3: {others}"),
        );
        Probe { fact, names: "", snippets: vec![snippet(together), snippet(apart)], read }
    };
    probes.push(pair(Fact::FusesByCondition, "cmp r13, 1", "js", |times, _| {
        whether(ratio(times) > 5.5 / 6.0)
    }));
    for setter in [
        "cmp r13, 1",
        "test r13, r13",
        "add r8, 1",
        "sub r8, -1",
        "and r8, 7",
        "or r8, 1",
        "xor r8, 64",
        "inc r8",
        "dec r8",
    ] {
        let names = setter.split(' ').next().unwrap_or(setter);
        probes.push(Probe {
            names,
            ..pair(Fact::Fusing, setter, "jz", |times, _| whether(ratio(times) < 5.5 / 6.0))
        });
    }
    probes
}

/// Families of instructions that may be idioms. The first of each is timed.
const VECTOR_IDIOMS: [&str; 16] = [
    "pxor",
    "vpxor vpxord vpxorq",
    "xorps xorpd",
    "vxorps vxorpd",
    "pandn",
    "vpandn vpandnd vpandnq",
    "andnps andnpd",
    "vandnps vandnpd",
    "psubd psubb psubw psubq",
    "vpsubb vpsubw vpsubd vpsubq",
    "psubusb psubusw psubsb psubsw",
    "vpsubusb vpsubusw vpsubsb vpsubsw",
    "pcmpgtd pcmpgtb pcmpgtw pcmpgtq",
    "vpcmpgtb vpcmpgtw vpcmpgtd vpcmpgtq",
    "pcmpeqd pcmpeqb pcmpeqw pcmpeqq",
    "vpcmpeqb vpcmpeqw vpcmpeqd vpcmpeqq",
];

/// Families that some core has a false dependency in, each with an instance that writes register 1.
const WAITERS: [(&str, &str); 7] = [
    ("popcnt", "popcnt rax, r13"),
    ("lzcnt", "lzcnt rax, r13"),
    ("tzcnt", "tzcnt rax, r13"),
    ("vpermd vpermq vpermps vpermpd", "vpermd ymm1, ymm13, ymm14"),
    ("vpmullq", "vpmullq xmm1, xmm13, xmm14"),
    (
        "vpcompressb vpcompressw vpcompressd vpcompressq vcompressps vcompresspd",
        "vpcompressd xmm1{k1}{z}, xmm13",
    ),
    ("vpexpandb vpexpandw vpexpandd vpexpandq vexpandps vexpandpd", "vpexpandd xmm1{k1}{z}, xmm13"),
];

/// Whether an idiom takes no port: it adds nothing to work that keeps the vector ports busy, or if
/// it is no vector's, runs as fast as it is issued.
fn is_free(times: &[Timing], width: f64) -> bool {
    if times.len() > 3 { ratio(&times[3..]) < 1.12 } else { times[2].cycles * width < 1.1 }
}

fn renaming() -> Vec<Probe> {
    const PRODUCTS: &str = "imul rax, r13; imul rax, r13";
    const SUMS: &str = "addps xmm1, xmm13; addps xmm1, xmm13";
    // Two moves that are executed take two cycles or more.
    let is_eliminated = |times: &[Timing], _| whether(times[0].less(times[1]).cycles < 1.0);
    let mut probes = vec![
        probe(
            Fact::EliminatesIntegerMoves,
            ["imul rax, r13; mov rdx, rax; imul rdx, r13; mov rax, rdx", PRODUCTS],
            is_eliminated,
        ),
        probe(
            Fact::EliminatesVectorMoves,
            ["addps xmm1, xmm13; movaps xmm2, xmm1; addps xmm2, xmm13; movaps xmm1, xmm2", SUMS],
            is_eliminated,
        ),
    ];
    let vector = |names: &'static str| {
        let first = names.split(' ').next().unwrap_or(names);
        (
            names,
            SUMS,
            format!("{first} xmm1, xmm1{}", if first.starts_with('v') { ", xmm1" } else { "" }),
            "",
        )
    };
    let integer = [("xor", ""), ("sub", ""), ("sbb", ""), ("cmp", "; mov eax, 0; setc al")];
    let integer = integer.map(|(name, after)| (name, PRODUCTS, format!("{name} rax, rax"), after));
    for (names, chain, idiom, after) in integer.into_iter().chain(VECTOR_IDIOMS.map(vector)) {
        // `sbb` still waits for the carry, so that comes from elsewhere.
        let instances = [
            &*format!("{chain}; test r13, r13; {idiom}{after}"),
            chain,
            &idiom,
            &format!("{idiom}; {VECTOR_WORK}"),
            VECTOR_WORK,
        ];
        let instances = if chain == SUMS { &instances[..] } else { &instances[..3] };
        let zeroes =
            |times: &[Timing], width| whether(ratio(times) < 0.75 && is_free(times, width));
        let breaks =
            |times: &[Timing], width| whether(ratio(times) < 0.75 && !is_free(times, width));
        probes.push(Probe { names, ..probe(Fact::ZeroIdioms, instances, zeroes) });
        probes.push(Probe { names, ..probe(Fact::BreakingIdioms, instances, breaks) });
    }
    for (names, waiter) in WAITERS {
        let chain =
            if waiter.starts_with('v') { "vmulps xmm1, xmm1, xmm13" } else { "imul rax, r13" };
        let chain = [chain; 3].join("; ");
        let instances = [&*format!("{chain}; {waiter}"), &chain];
        probes.push(Probe {
            names,
            ..probe(Fact::FalseDependencies, instances, |times, _| whether(ratio(times) > 1.0))
        });
    }
    probes
}

fn vectors() -> Vec<Probe> {
    const PRODUCT: &str = "mulps xmm1, xmm13";
    let crossing = |fact, other: &str, read| {
        probe(fact, [&*format!("{other}; {PRODUCT}"), other, PRODUCT], read)
    };
    let [wide, narrow] = ["zmm", "xmm"].map(|first| {
        let others = (2..7).map(|number| format!("; vpaddd xmm{number}, xmm13, xmm14"));
        format!("vpaddd {first}17, {first}18, {first}19{}", others.collect::<String>())
    });
    let mut probes = vec![
        crossing(Fact::BypassLatency, "paddd xmm1, xmm14", |times, width| {
            Some(difference(times, width)?.per(2))
        }),
        probe(
            Fact::SkipsScalarMerges,
            ["cvtss2sd xmm1, xmm13; mulsd xmm1, xmm13", "cvtss2sd xmm1, xmm13; mulpd xmm1, xmm13"],
            is_cut,
        ),
        // With two ports for three, the same work takes half as long again. Intel's is port 1.
        Probe {
            names: "1",
            ..probe(Fact::ClosedBy512, [&*wide, &narrow], |times, _| whether(ratio(times) > 1.35))
        },
    ];
    probes[1].snippets.iter_mut().for_each(|snippet| snippet.setup = "xorps xmm1, xmm1".to_owned());
    for (names, other) in [
        ("integer", "paddd xmm1, xmm14"),
        ("integer_multiply", "pmullw xmm1, xmm14"),
        ("logic", "orps xmm1, xmm14"),
        ("shuffle", "shufps xmm1, xmm14, 1"),
    ] {
        let read = |times: &[Timing], width| whether(difference(times, width)?.cycles > 1.5);
        probes.push(Probe { names, ..crossing(Fact::BypassedDomains, other, read) });
    }
    probes
}
