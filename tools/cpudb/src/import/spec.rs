//! Writing the spec. Mnemonics with the same operands and price share a line.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use specbake::instructions::__internal::Roles;
use specbake::instructions::__internal::bits::{DOUBLE, MEMORY, REGISTER, YMM, ZMM};
use specbake::instructions::{Isa, Pattern};

use super::fold::{Sample, fold};
use super::llvm::Llvm;
use super::model::{Model, Price};

/// The core that each of LLVM's models was written for, by how its resources are named.
#[rustfmt::skip]
const OWNERS: &[(&str, &str)] = &[
    ("SB", "sandybridge"), ("HW", "haswell"), ("BW", "broadwell"), ("SKL", "skylake"), ("SKX", "skylake-avx512"),
    ("ICX", "icelake-server"), ("ADLPPort", "alderlake"), ("SPRPort", "sapphirerapids"), ("SLM_", "silvermont"),
    ("Zn", "znver1"), ("Zn2", "znver2"), ("Zn3", "znver3"), ("Zn4", "znver4"), ("Pd", "bdver2"), ("J", "btver2"),
    ("N1Unit", "neoverse-n1"), ("N2Unit", "neoverse-n2"), ("N3Unit", "neoverse-n3"), ("V1Unit", "neoverse-v1"),
    ("V2Unit", "neoverse-v2"), ("V3Unit", "neoverse-v3"), ("A53Unit", "cortex-a53"), ("A57Unit", "cortex-a57"),
    ("CortexA55Unit", "cortex-a55"), ("CortexA510Unit", "cortex-a510"), ("CyUnit", "apple-a7"),
];

/// Samples that only load and only store each class of register, as LLVM starts to print them.
const ACCESSES: [(&str, &str, &str); 4] = [
    ("gpr", "mov rcx, qword ptr", "mov qword ptr"),
    ("ymm", "vmovups ymm0, ymmword ptr", "vmovups ymmword ptr"),
    ("zmm", "vmovups zmm0, zmmword ptr", "vmovups zmmword ptr"),
    ("'*'", "movups xmm0, xmmword ptr", "movups xmmword ptr"),
];

pub fn write(llvm: &Llvm, model: &Model, samples: &[Sample<'_>]) -> String {
    let mut writer = Writer { isa: llvm.isa, model, groups: BTreeSet::new() };
    let (forms, accesses) = (writer.forms(samples), writer.accesses());
    let (cpu, version) = (&llvm.cpu, &llvm.version);
    let source = match OWNERS.iter().find(|(prefix, owner)| *prefix == model.prefix && owner != cpu)
    {
        Some((_, owner)) => format!("LLVM {version}, borrowing its model of {owner}"),
        None => format!("LLVM {version}"),
    };
    let mut spec = format!(
        "# Made by `specbake import llvm --cpu {cpu}`; correct it in a spec that extends it.\n\
         # The figures are those of the scheduling models of LLVM {version}, by the LLVM Project\n\
         # (Apache-2.0 WITH LLVM-exception).\n\
         kind: instructions\nname: {cpu}\nsource: {source}\nisa: {}\n{}ports: [{}]\n",
        llvm.isa,
        machine(llvm, model, samples),
        model.ports.join(", "),
    );
    if !writer.groups.is_empty() {
        spec.push_str("groups:\n");
    }
    for (name, mask) in &writer.groups {
        let _ = writeln!(spec, "  {name}: [{}]", writer.names(*mask).join(", "));
    }
    spec + &accesses + "forms:\n" + &forms
}

/// The figures of the core as a whole.
fn machine(llvm: &Llvm, model: &Model, samples: &[Sample<'_>]) -> String {
    let has = |class| {
        samples.iter().flat_map(|sample| &sample.operands).any(|operand| operand.has(class))
    };
    // The length of an SVE vector is the chip's choice, and no part of LLVM's model.
    let (bits, registers) = match (llvm.isa, &*llvm.cpu) {
        (Isa::X86, _) if has(ZMM) => (512, 32),
        (Isa::X86, _) => (if has(YMM) { 256 } else { 128 }, 16),
        (_, "a64fx") => (512, 32),
        (_, "neoverse-v1") => (256, 32),
        _ => (128, 32),
    };
    let mut text = format!(
        "issue_width: {}\nvector_bits: {bits}\nvector_registers: {registers}\n",
        model.issue_width
    );
    // Every x86 core with AVX2 eliminates moves and fuses branches, though not every model says so.
    if llvm.isa == Isa::X86 && model.price_of("vpermd").is_some() {
        text.push_str(
            "eliminates_integer_moves: true\neliminates_vector_moves: true\nfuses_branches: true\n",
        );
    }
    if model.price_of("add rcx, qword ptr").is_some_and(|price| price.uops > 1) {
        text.push_str("fuses_memory: true\n");
    }
    text
}

struct Writer<'a> {
    isa: Isa,
    model: &'a Model,
    /// The named sets of ports that have been used.
    groups: BTreeSet<(String, u64)>,
}

impl<'a> Writer<'a> {
    fn forms(&mut self, samples: &[Sample<'_>]) -> String {
        let mut entries = BTreeMap::<_, Vec<_>>::new();
        for (mnemonic, forms) in fold(samples) {
            let mut shapes = BTreeMap::<_, Vec<_>>::new();
            for (patterns, price) in forms {
                let figures = price
                    .as_ref()
                    .map_or(String::new(), |price| self.figures(mnemonic, &patterns, price));
                let shape: String = patterns.iter().map(|pattern| format!(" {pattern}")).collect();
                // GCC writes the `#0.0` of a compare as `0`.
                let as_integer = (mnemonic.starts_with("fcm")
                    && patterns.iter().any(|pattern| pattern.0 & DOUBLE != 0))
                .then(|| shape.replace("float", "imd"));
                shapes.entry(figures).or_default().extend([shape].into_iter().chain(as_integer));
            }
            for (figures, shapes) in shapes {
                entries.entry((shapes.join(" |"), figures)).or_default().push(mnemonic);
            }
        }
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|(_, mnemonics)| mnemonics[0]);
        let mut text = String::new();
        for ((shapes, figures), mnemonics) in entries {
            let head = crate::spec_head(&mnemonics);
            let _ = writeln!(text, "  - {{form: \"{head}{shapes}\"{figures}}}");
        }
        text
    }

    fn figures(&mut self, mnemonic: &str, patterns: &[Pattern], price: &Price) -> String {
        let mut text = if price.groups.is_empty() {
            format!(
                ", throughput: {}",
                (f64::from(price.uops) * 1e3 / f64::from(self.model.issue_width)).round() / 1e3
            )
        } else {
            format!(", ports: {}", self.pressure(price))
        };
        let _ = write!(text, ", latency: {}", price.latency);
        let late = self.late_operands(mnemonic, patterns);
        if price.bypass < price.latency && late != 0 {
            let each = (0..patterns.len())
                .map(|at| if late >> at & 1 == 1 { price.bypass } else { price.latency });
            let _ = write!(text, ", from: {:?}", each.collect::<Vec<_>>());
        }
        if price.groups.is_empty() || price.uops != price.groups.iter().map(|group| group.1).sum() {
            let _ = write!(text, ", uops: {}", price.uops);
        }
        text
    }

    /// The operands that the bypass latency is for, which LLVM does not say: registers that need
    /// not wait for a load, or an accumulator.
    fn late_operands(&self, mnemonic: &str, patterns: &[Pattern]) -> u8 {
        let of_class = |class: u64| {
            (0..)
                .zip(patterns)
                .fold(0, |set, (at, pattern)| set | u8::from(pattern.0 & class != 0) << at)
        };
        let roles = Roles::of(self.isa, mnemonic, patterns.len());
        let adds_last = ["madd", "msub", "maddl", "msubl", "mad", "msb"]
            .iter()
            .any(|end| mnemonic.ends_with(end));
        match self.isa {
            Isa::X86 if of_class(MEMORY) == 0 => 0,
            Isa::X86 => of_class(REGISTER) & (roles.reads | roles.merges),
            _ if adds_last => 1 << (patterns.len() - 1),
            _ if mnemonic.starts_with("crc32") => 2,
            _ => of_class(REGISTER) & roles.reads & roles.writes,
        }
    }

    fn accesses(&mut self) -> String {
        let (mut loads, mut stores, model) = (String::new(), String::new(), self.model);
        for (class, load, store) in ACCESSES {
            let (Some(load), Some(store)) = (model.price_of(load), model.price_of(store)) else {
                continue;
            };
            let (ports, latency, uops) = (self.pressure(load), load.latency, load.uops);
            let _ = writeln!(
                loads,
                "  - {{register: {class}, ports: {ports}, latency: {latency}, uops: {uops}}}"
            );
            let _ = writeln!(
                stores,
                "  - {{register: {class}, ports: {}, uops: {}}}",
                self.pressure(store),
                store.uops
            );
        }
        if loads.is_empty() {
            loads
        } else {
            format!("composes: false\nload:\n{loads}store:\n{stores}")
        }
    }

    fn names(&self, mask: u64) -> Vec<&'a str> {
        let ports = self.model.ports.iter().enumerate();
        ports.filter(|(at, _)| mask >> at & 1 == 1).map(|(_, name)| &**name).collect()
    }

    fn pressure(&mut self, price: &Price) -> String {
        let terms: Vec<_> = price
            .groups
            .iter()
            .map(|&(mask, cycles)| format!("{cycles}*p{}", self.set(mask)))
            .collect();
        let text = terms.join("+");
        if text.contains(',') || text.is_empty() { format!("\"{text}\"") } else { text }
    }

    /// Numbered ports are listed, as people know them. Other sets are given a name: `FP01` for `FP0`
    /// and `FP1`, or else LLVM's shortest.
    fn set(&mut self, mask: u64) -> String {
        let names = self.names(mask);
        let is_numbered = names.iter().all(|name| name.parse::<u32>().is_ok());
        let stem = names[0].trim_end_matches(|c: char| c.is_ascii_digit());
        let digit = |name: &&'a str| {
            name.strip_prefix(stem).filter(|rest| rest.len() == 1 && !stem.ends_with('.'))
        };
        let joined = names
            .iter()
            .map(digit)
            .collect::<Option<String>>()
            .map(|digits| format!("{stem}{digits}"));
        let llvms =
            self.model.sets.iter().filter(|set| set.1 == mask).min_by_key(|set| set.0.len());
        let named = joined.or_else(|| llvms.map(|set| set.0.clone()));
        match (&names[..], named) {
            _ if is_numbered && names.iter().all(|name| name.len() == 1) => names.concat(),
            ([one], _) => format!("{one}{}", if is_numbered { "," } else { "" }),
            (_, Some(name)) if !is_numbered => {
                self.groups.insert((name.clone(), mask));
                name
            }
            _ => names.join(","),
        }
    }
}
