//! The loops that time one instruction, in Intel syntax.
//!
//! `rsi` points at data, `r15` counts, and `r13`, `r14` and vector registers 13 to 15 are only read.

use std::fmt::Write;

use specbake_isa::{Implicit, Roles};

use super::subject::{Slot, Subject};

const RAX: usize = 0;
const RCX: usize = 1;
const RDX: usize = 2;
const GPRS: [&str; 16] = [
    "rax eax ax al",
    "rcx ecx cx cl",
    "rdx edx dx dl",
    "rbx ebx bx bl",
    "",
    "rbp ebp bp bpl",
    "",
    "rdi edi di dil",
    "r8 r8d r8w r8b",
    "r9 r9d r9w r9b",
    "r10 r10d r10w r10b",
    "r11 r11d r11w r11b",
    "r12 r12d r12w r12b",
    "r13 r13d r13w r13b",
    "r14 r14d r14w r14b",
    "",
];

/// Each kind of data fills a cache line. The floats are so near 1 that products stay ordinary, and
/// have full mantissas, for which no divider takes a short cut.
pub const DATA: &str = ".data; .p2align 6; \
    integers: .fill 8, 8, 7; \
    doubles: .rept 8; .double 1.0000001234567891; .endr; \
    singles: .rept 16; .float 1.0000013; .endr; \
    zeros: .fill 64; cell: .fill 192; ring: .quad ring; .p2align 6; state: .fill 24";

/// Takes a place at issue and nothing else.
pub const FILLER: &str = "xor r12d, r12d";
/// Few enough that a padded loop still fits the cache of decoded instructions.
const PADDED_INSTANCES: usize = 12;

/// A loop to time.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Snippet {
    /// Run once, after every register has been given a value.
    pub setup: String,
    /// One instance of what is timed after another.
    pub body: Vec<String>,
    /// The label of the data that `rsi` points at.
    data: &'static str,
    /// The widest vector register to fill; zero for one of SSE.
    vector_bits: u32,
}

impl Snippet {
    /// `instances` over and over, for long enough that the loop around them hardly counts.
    pub fn repeating(instances: &[impl AsRef<str>]) -> Self {
        let copies = 96usize.div_ceil(instances.len() * instances[0].as_ref().split(';').count());
        let body = instances.iter().cycle().take(copies * instances.len());
        let body = body.map(|instance| instance.as_ref().to_owned()).collect();
        Self { setup: String::new(), body, data: "doubles", vector_bits: 0 }
    }

    /// `body` alone, so that the loop around it counts.
    pub fn once(body: &str) -> Self {
        Self { body: vec![body.to_owned()], ..Self::repeating(&[body]) }
    }

    pub fn after(self, setup: &str) -> Self {
        Self { setup: setup.to_owned(), ..self }
    }

    /// With `count` fillers after each instance.
    pub fn padded(&self, count: usize) -> Self {
        let padding = format!("; {FILLER}").repeat(count);
        let body = self.body.iter().take(PADDED_INSTANCES).map(|own| format!("{own}{padding}"));
        Self { body: body.collect(), ..self.clone() }
    }

    /// With the data and registers that `subject` needs.
    fn of(self, subject: &Subject) -> Self {
        let name = &subject.mnemonic;
        let bits = |slot: &Slot| if let Slot::Vector(bits) = *slot { Some(bits) } else { None };
        let widest = subject.slots.iter().filter_map(bits).max();
        let is_single = name.ends_with("ps") || name.ends_with("ss");
        let data = if widest.is_none() {
            "integers"
        } else if is_single {
            "singles"
        } else {
            "doubles"
        };
        Self { data, vector_bits: widest.filter(|_| name.starts_with('v')).unwrap_or(0), ..self }
    }

    /// One line that is the code of `void (long repeats, long is_long)`.
    pub fn function(&self) -> String {
        const SAVED: [&str; 6] = ["rbx", "rbp", "r12", "r13", "r14", "r15"];
        let mut text = String::new();
        SAVED.iter().for_each(|register| _ = write!(text, "push {register}; "));
        let _ =
            write!(text, "mov ecx, esi; shl rdi, cl; mov r15, rdi; lea rsi, [rip+{}]; ", self.data);
        for number in (0..16).filter(|&number| !GPRS[number].is_empty()) {
            let _ = write!(text, "mov {}, 7; ", register(Slot::Gpr(32), number));
        }
        let (load, slot) = match self.vector_bits {
            0 => ("movups", Slot::Vector(128)),
            bits => ("vmovups", Slot::Vector(bits)),
        };
        (0..16).for_each(|number| _ = write!(text, "{load} {}, [rsi]; ", register(slot, number)));
        // The branch starts a block of 32 bytes: some cores cache no block that a branch straddles.
        let _ = write!(
            text,
            "{}; .p2align 6; .skip (1f - 2f) & 31, 0x90; 1: {}; 2: dec r15; jnz 1b; {}",
            self.setup,
            self.body.join("; "),
            if self.vector_bits == 0 { "" } else { "vzeroupper; " }
        );
        SAVED.iter().rev().for_each(|register| _ = write!(text, "pop {register}; "));
        text + "ret"
    }
}

/// A chain of dependent instances, and what was added to close it.
pub struct Chain {
    pub snippet: Snippet,
    /// A chain of what each instance has besides the subject.
    pub closing: Option<Snippet>,
}

/// Independent instances.
pub struct Stream {
    pub snippet: Snippet,
    /// Instructions added to each to cut its dependency on the last.
    pub cutters: usize,
    /// How many instances apart a register is written again.
    pub distance: usize,
}

fn register(slot: Slot, number: usize) -> String {
    match slot {
        Slot::Gpr(bits) => {
            GPRS[number].split(' ').nth(6 - bits.ilog2() as usize).unwrap_or_default().to_owned()
        }
        Slot::Vector(_) | Slot::Mask => format!("{slot}{number}"),
        Slot::Immediate => Slot::IMMEDIATE.to_string(),
        Slot::Memory(None) => "[rsi]".to_owned(),
        Slot::Memory(Some(bits)) => {
            format!("{} ptr [rsi]", ["byte", "word", "dword", "qword"][bits.ilog2() as usize - 3])
        }
        Slot::Address(shape) => Slot::address(shape, &register(Slot::Gpr(64), number)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum File {
    General,
    Vector,
    Mask,
}

fn file(slot: Slot) -> Option<File> {
    match slot {
        Slot::Gpr(_) | Slot::Address(_) => Some(File::General),
        Slot::Vector(_) => Some(File::Vector),
        Slot::Mask => Some(File::Mask),
        Slot::Immediate | Slot::Memory(_) => None,
    }
}

/// Writes the benchmarks of one subject.
pub struct Writer<'a> {
    subject: &'a Subject,
    roles: Roles,
}

impl<'a> Writer<'a> {
    pub fn new(subject: &'a Subject) -> Self {
        Self { subject, roles: subject.roles() }
    }

    fn is_written(&self, at: usize) -> bool {
        self.roles.writes >> at & 1 == 1
    }

    /// The register that an operand has to be, as a shift's count has to be `cl`.
    fn fixed(&self, at: usize) -> Option<usize> {
        let (name, slots) = (&*self.subject.mnemonic, &self.subject.slots);
        let shifts =
            ["shl", "shr", "sar", "rol", "ror", "rcl", "rcr", "shld", "shrd"].contains(&name);
        let blends = ["blendvps", "blendvpd", "pblendvb", "sha256rnds2"].contains(&name);
        match (at, slots.len(), slots[at]) {
            (0, 2.., Slot::Gpr(8)) if shifts => Some(RCX),
            (0, 3, _) if blends => Some(0),
            _ => None,
        }
    }

    /// Whether it shifts by `cl`. A count of zero leaves the flags, so it waits for them.
    fn is_counted(&self) -> bool {
        !self.subject.slots.is_empty() && self.fixed(0) == Some(RCX)
    }

    /// The registers that results may go to.
    fn pool(&self, file: File) -> Vec<usize> {
        let Implicit { reads, writes } = self.roles.implicit;
        let spare = [RAX, RDX].into_iter().filter(|number| (reads | writes) >> number & 1 == 0);
        match file {
            File::General => [3, 5, 7, 8, 9, 10, 11, 12].into_iter().chain(spare).collect(),
            File::Vector => (1..13).collect(),
            File::Mask => (0..6).collect(),
        }
    }

    /// One instance. Operands that `choose` passes over get a register that nothing writes.
    fn instance(&self, choose: impl Fn(usize) -> Option<usize>) -> String {
        let operands = self.subject.slots.iter().enumerate().rev().map(|(at, &slot)| {
            let constant = match file(slot) {
                Some(File::Mask) => 6 + at % 2,
                Some(File::Vector) => 13 + at % 3,
                _ => 13 + at % 2,
            };
            register(slot, self.fixed(at).or_else(|| choose(at)).unwrap_or(constant))
        });
        let cutter = if self.is_counted() { "xor r13d, r13d; " } else { "" };
        format!("{cutter}{} {}", self.subject.mnemonic, operands.collect::<Vec<_>>().join(", "))
    }

    /// For an integer division, a dividend that fills most of 32 bits or of a narrower operand.
    fn dividend(&self) -> Option<u32> {
        let [Slot::Gpr(bits) | Slot::Memory(Some(bits))] = self.subject.slots[..] else {
            return None;
        };
        self.subject.mnemonic.ends_with("div").then(|| u32::MAX >> (34 - bits.min(32)))
    }

    pub fn stream(&self) -> Stream {
        let slots = &self.subject.slots;
        let carried = self.roles.implicit.reads & self.roles.implicit.writes;
        let cutters = [
            (carried >> RAX & 1 == 1, format!("mov eax, {}; ", self.dividend().unwrap_or(7))),
            (carried >> RDX & 1 == 1, "xor edx, edx; ".to_owned()),
            (carried & Implicit::FLAGS != 0, "xor ecx, ecx; ".to_owned()),
        ];
        let cutters: Vec<_> =
            cutters.into_iter().filter_map(|(needed, text)| needed.then_some(text)).collect();
        let results = self.roles.writes.count_ones().max(1) as usize;
        let pool = self.pool(slots.last().and_then(|&slot| file(slot)).unwrap_or(File::General));
        let instances = pool.chunks_exact(results).map(|own| {
            cutters.concat() + &self.instance(|at| self.is_written(at).then(|| own[at % results]))
        });
        let instances: Vec<_> = instances.collect();
        Stream {
            snippet: Snippet::repeating(&instances).of(self.subject),
            cutters: cutters.len() + usize::from(self.is_counted()),
            distance: instances.len(),
        }
    }

    /// `None` if no result can be fed back, as for a compare.
    pub fn chain(&self) -> Option<Chain> {
        let (name, slots) = (&*self.subject.mnemonic, &self.subject.slots);
        let repeating = |instances: &[String]| Snippet::repeating(instances).of(self.subject);
        // Two registers take turns, as equal ones would be an idiom. `closing` follows each instance.
        let chain = |instance: &dyn Fn(usize, usize) -> String,
                     closing: &dyn Fn(usize) -> String| {
            let pair = [(8, 9), (9, 8)]
                .map(|(from, to)| format!("{}; {}", instance(from, to), closing(to)));
            let own =
                Some(closing(8)).filter(|text| !text.is_empty()).map(|text| repeating(&[text]));
            Some(Chain { snippet: repeating(&pair), closing: own })
        };
        let nothing = |_| String::new();
        if self.subject.has_memory() {
            return None;
        } else if let Some(dividend) = self.dividend() {
            let restore = |_| format!("and eax, 1; or eax, {dividend}");
            return chain(&|_, _| format!("xor edx, edx; {}", self.instance(|_| None)), &restore);
        } else if self.roles.writes == 0 {
            // The upper half of a product comes last.
            let Implicit { reads, writes } = self.roles.implicit;
            let feeds_back = (reads & writes) >> RAX & 1 == 1;
            return chain(&|_, _| self.instance(|_| Some(RDX)), &nothing).filter(|_| feeds_back);
        }

        let last = slots.len() - 1;
        let is_source = |&at: &usize| {
            file(slots[at]).is_some() && !self.is_written(at) && self.fixed(at).is_none()
        };
        let is_updated = (self.roles.reads | self.roles.merges) >> last & 1 == 1;
        // Quotients that fed each other would soon be zero and infinity.
        let Some(source) = (0..last).find(is_source).filter(|_| !name.starts_with("div")) else {
            return chain(&|_, _| self.instance(|at| (at == last).then_some(8)), &nothing)
                .filter(|_| is_updated);
        };
        let instance = |from, to| {
            self.instance(|at| {
                if at == source {
                    Some(from)
                } else if at == last {
                    Some(to)
                } else {
                    self.is_written(at).then_some(10)
                }
            })
        };
        let v = if name.starts_with('v') { "v" } else { "" };
        match (file(slots[source])?, file(slots[last])?) {
            (File::Mask, File::Mask) => {
                let pair = [instance(1, 2), instance(2, 1)];
                Some(Chain { snippet: repeating(&pair), closing: None })
            }
            // Roots of roots would soon be exactly 1.
            (File::Vector, File::Vector) if name.trim_start_matches('v').starts_with("sqrt") => {
                let scale = |number| {
                    let [own, factor] = [number, 15].map(|number| register(slots[last], number));
                    let again = if v.is_empty() { String::new() } else { format!("{own}, ") };
                    format!("{} {own}, {again}{factor}", name.replace("sqrt", "mul"))
                };
                chain(&instance, &scale)
            }
            (from, to) if from == to => chain(&instance, &nothing),
            (from @ (File::General | File::Vector), File::General | File::Vector) => {
                let copies = [format!("{v}movq r8, xmm8"), format!("{v}movq xmm8, r8")];
                let back = &copies[usize::from(from == File::Vector)];
                let snippet = repeating(&[format!("{}; {back}", instance(8, 8))]);
                // Only the round trip can be timed, so each way is given half of it.
                Some(Chain { snippet, closing: Some(repeating(&copies)) })
            }
            _ => None,
        }
    }
}
