//! Our own `kind: instructions` spec; `docs/instructions.md` describes it.

use std::path::PathBuf;
use std::rc::Rc;

use specbake_runtime::instructions::__internal::bits::{MEMORY, REGISTER, any};
use specbake_runtime::instructions::__internal::layout::Figure;
use specbake_runtime::instructions::{Isa, Origin, Pattern, PortBalance, PortGroup};

use super::model::{Access, Cost, Form, Forms, ISAS, Machine};
use super::{check, notation};
use crate::spec::{Document, Fields, InputLimit, Source, Value, suggest};

const MAX_EXTENDS: usize = 16;
/// For the files that a spec extends, together.
const MAX_INPUT: InputLimit = InputLimit(64);

const KEYS: &[&str] = &[
    "kind", "name", "source", "isa", "extends", "ports", "groups", "load", "store", "composes",
    "forms",
];
const FIGURES: &[(&str, Figure)] = &[
    ("issue_width", Figure::IssueWidth),
    ("vector_bits", Figure::VectorBits),
    ("vector_registers", Figure::VectorRegisters),
    ("integer_forwarding", Figure::IntegerForwarding),
    ("vector_forwarding", Figure::VectorForwarding),
    ("write_back_latency", Figure::WriteBackLatency),
];
const FLAGS: &[(&str, Figure)] = &[
    ("eliminates_integer_moves", Figure::IntegerMovesEliminated),
    ("eliminates_vector_moves", Figure::VectorMovesEliminated),
    ("fuses_branches", Figure::FusesBranches),
    ("fuses_memory", Figure::FusesMemory),
    ("unfuses_indexed", Figure::UnfusesIndexed),
];
const ORIGINS: &[(&str, Origin)] = &[
    ("modelled", Origin::Modelled),
    ("measured", Origin::Measured),
    ("documented", Origin::Documented),
];

pub(super) fn read(spec: Fields<'_>, chain: &mut Vec<PathBuf>) -> Option<Machine> {
    let figure_keys = FIGURES.iter().chain(FLAGS).map(|(key, _)| *key);
    spec.allow_only(&KEYS.iter().copied().chain(figure_keys).collect::<Vec<_>>());
    let mut machine = start(spec, chain)?;
    machine.name = spec.text("name").unwrap_or(machine.name);
    machine.source = spec.text("source").unwrap_or(machine.source);
    machine.composes =
        spec.get("composes").and_then(|value| value.flag()).unwrap_or(machine.composes);
    spec.get("ports").inspect(|&ports| machine.ports.declare(ports));
    spec.get("groups").inspect(|&groups| machine.ports.declare_groups(groups));
    for &(key, figure) in FIGURES {
        machine.set(figure, spec.get(key).and_then(|value| value.figure()));
    }
    for &(key, figure) in FLAGS {
        machine.set(
            figure,
            spec.get(key).and_then(|value| value.flag()).map(|flag| f32::from(u8::from(flag))),
        );
    }

    // What this spec says is tried before what it extends.
    let (loads, stores) =
        (accesses(&machine, spec.get("load")), accesses(&machine, spec.get("store")));
    machine.loads.splice(..0, loads);
    machine.stores.splice(..0, stores);
    let mut own = Forms::new();
    for entry in spec.get("forms").and_then(|forms| forms.list()).unwrap_or_default() {
        read_form(&machine, entry, &mut own);
        check::count_forms(entry, 0)?;
    }
    check::hidden_forms(spec.value, &mut own)?;
    for (name, mut forms) in own {
        let mut inherited = machine.forms.remove(&name).unwrap_or_default();
        inherited.retain(|old| !forms.iter().any(|new| new.covers(&old.operands)));
        forms.append(&mut inherited);
        machine.forms.insert(name, forms);
    }
    Some(machine)
}

/// The table that the spec extends, or an empty one.
fn start(spec: Fields<'_>, chain: &mut Vec<PathBuf>) -> Option<Machine> {
    let read_isa = |isa: Value<'_>| isa.choice("an instruction set", ISAS);
    let Some(extends) = spec.get("extends") else {
        spec.require("ports");
        let isa = spec.require("isa")?;
        // A guess at what was meant lets the rest of the spec be checked.
        let guess = || {
            if isa.scalar().is_some_and(|text| text.contains(['r', 'R'])) {
                Isa::AArch64
            } else {
                Isa::X86
            }
        };
        return Some(Machine::new(read_isa(isa).unwrap_or_else(guess)));
    };
    let base = base(extends, chain)?;
    match spec.get("isa") {
        Some(isa) if read_isa(isa)? != base.isa => {
            isa.reject(format!("the table it extends is for {}", base.isa), "remove `isa`")
        }
        _ => Some(base),
    }
}

fn base(extends: Value<'_>, chain: &mut Vec<PathBuf>) -> Option<Machine> {
    let session = extends.session();
    let identity = |path: &PathBuf| path.canonicalize().unwrap_or_else(|_| path.clone());
    chain.push(identity(&extends.source().path));
    let name = extends.text()?;
    let source = match specbake_cpus::spec(name.trim()) {
        Some((path, text)) => {
            Source::new(path.to_owned(), PathBuf::from("built in").join(path), text.to_owned())
        }
        None if !name.contains('.') && !extends.source().sibling(&name).0.exists() => {
            let help = suggest(&name, specbake_cpus::CORES.iter().copied());
            return extends.reject(format!("`{name}` is neither a built-in CPU nor a file"), help);
        }
        None => session.open(&extends, MAX_INPUT)?,
    };
    if chain.contains(&identity(&source.path)) {
        return extends
            .reject(format!("`extends` leads back to `{}`", source.label), "break the cycle");
    } else if chain.len() > MAX_EXTENDS {
        return extends.reject(
            format!("`extends` goes deeper than the limit of {MAX_EXTENDS} specs"),
            "merge some of them",
        );
    }
    let document = Document::parse(session, source)?;
    let spec = document.root(session).open_fields()?;
    if !super::is_osaca(spec) {
        spec.require("kind")?
            .choice("a kind of spec that can be extended", &[("instructions", ())])?;
    }
    super::read_machine(spec, chain)
}

fn accesses(machine: &Machine, rows: Option<Value<'_>>) -> Vec<Access> {
    let read = |row: &Value<'_>| {
        let fields = row.fields(&["register", "address", "ports", "latency", "uops"])?;
        let pattern = |key, class, what| {
            let Some(value) = fields.get(key) else { return Some(Pattern(any(class))) };
            let pattern = notation::operand(machine.isa, &value.text()?)
                .map_err(|mistake| mistake.report(value))
                .ok()?;
            if pattern.0 & class == 0 { value.expected(what) } else { Some(pattern) }
        };
        let register = pattern("register", REGISTER, "a class of register");
        let address = pattern("address", MEMORY, "a memory operand");
        let figure = |key| fields.get(key).and_then(|value| value.figure());
        let (latency, uops) = (figure("latency"), figure("uops"));
        let groups = machine.ports.pressure(fields.require("ports")?)?;
        Some(Access::new(
            register?.0 & REGISTER,
            address?,
            latency,
            uops.unwrap_or(total(&groups)),
            groups,
        ))
    };
    rows.map(|rows| rows.one_or_more()).unwrap_or_default().iter().filter_map(read).collect()
}

/// What one entry says. An outer `None` was not given, and an inner one is `~`.
struct Stated {
    groups: Option<Vec<PortGroup>>,
    latency: Option<Option<f32>>,
    operand_latencies: Option<Vec<Option<f32>>>,
    throughput: Option<Option<f32>>,
    uops: Option<Option<f32>>,
    origin: Origin,
}

fn read_form(machine: &Machine, entry: Value<'_>, forms: &mut Forms) -> Option<()> {
    let fields =
        entry.fields(&["form", "ports", "latency", "from", "throughput", "uops", "origin"])?;
    let nullable = |value: Value<'_>| if value.is_null() { None } else { value.figure() };
    let stated = Stated {
        groups: fields.get("ports").map(|ports| machine.ports.pressure(ports).unwrap_or_default()),
        latency: fields.entry("latency").map(nullable),
        operand_latencies: fields
            .get("from")
            .and_then(|list| list.each(|value| Some(nullable(value)))),
        throughput: fields.entry("throughput").map(nullable),
        uops: fields.entry("uops").map(nullable),
        origin: fields
            .get("origin")
            .and_then(|origin| origin.choice("an origin", ORIGINS))
            .unwrap_or(Origin::Modelled),
    };
    let at = fields.require("form")?;
    let text = at.text()?;
    let line = notation::form(machine.isa, &text)
        .map_err(|all| all.into_iter().for_each(|mistake| mistake.report(at)))
        .ok()?;
    let fresh = Rc::new(stated.over(&Cost::default()));
    for shape in line.shapes {
        if let Some(latencies) =
            stated.operand_latencies.as_ref().filter(|latencies| latencies.len() != shape.len())
        {
            let message =
                format!("`from` has {} latencies for {} operands", latencies.len(), shape.len());
            return fields
                .get("from")?
                .reject(message, "give one for each operand; `~` means the form's `latency`");
        }
        let operands: Rc<[Pattern]> = shape.into();
        for name in &line.mnemonics {
            let list = forms.entry(name.clone()).or_default();
            // An entry without ports corrects each form that it overlaps, and leaves the rest of it.
            let inherited = machine.forms.get(name).filter(|_| stated.groups.is_none());
            let (mut whole, before) = (true, list.len());
            for old in inherited.into_iter().flatten() {
                let Some(shared) = overlap(&old.operands, &operands) else { continue };
                list.push(Form {
                    operands: shared,
                    cost: Rc::new(stated.over(&old.cost)),
                    place: entry.place(),
                });
                whole = false;
                if old.covers(&operands) {
                    break;
                }
            }
            if whole {
                list.push(Form {
                    operands: Rc::clone(&operands),
                    cost: Rc::clone(&fresh),
                    place: entry.place(),
                });
            }
            check::count_forms(entry, list.len() - before)?;
        }
    }
    Some(())
}

/// The operands that both lists accept, if there are any.
fn overlap(a: &[Pattern], b: &[Pattern]) -> Option<Rc<[Pattern]>> {
    use specbake_runtime::instructions::__internal::bits::{CLASS, WIDTH};
    let shared = |(a, b): (&Pattern, &Pattern)| {
        let mut fields = a.qualifiers().map(|(_, field, _)| field).chain([CLASS, WIDTH]);
        fields.all(|field| a.0 & field == 0 || a.0 & b.0 & field != 0).then_some(Pattern(a.0 & b.0))
    };
    (a.len() == b.len() && a.iter().all(|pattern| pattern.0 != 0))
        .then(|| a.iter().zip(b).map(shared).collect())?
}

impl Stated {
    /// `old`, with what is stated in place of its figures.
    fn over(&self, old: &Cost) -> Cost {
        let mut cost = old.clone();
        if let Some(groups) = &self.groups {
            cost.groups.clone_from(groups);
            (cost.throughput, cost.uops) = (Some(bottleneck(groups).cycles()), Some(total(groups)));
            cost.throughput_origin = self.origin;
        }
        if let Some(throughput) = self.throughput {
            if let (Some(throughput), None) = (throughput, &self.groups) {
                rescale(&mut cost.groups, throughput);
            }
            (cost.throughput, cost.throughput_origin) = (throughput, self.origin);
        }
        if let Some(latency) = self.latency {
            // An operand that was faster keeps its lead.
            let moved = |own: Option<f32>| Some((own? + latency? - old.latency?).max(0.0));
            cost.operand_latencies =
                old.operand_latencies.iter().map(|&own| moved(own).or(latency)).collect();
            (cost.latency, cost.latency_origin) = (latency, self.origin);
        }
        if let Some(latencies) = &self.operand_latencies {
            cost.operand_latencies = latencies.iter().map(|own| own.or(cost.latency)).collect();
            let slowest = cost.operand_latencies.iter().flatten().copied().reduce(f32::max);
            (cost.latency, cost.latency_origin) = (self.latency.flatten().or(slowest), self.origin);
        }
        cost.uops = self.uops.unwrap_or(cost.uops);
        cost
    }
}

fn total(groups: &[PortGroup]) -> f32 {
    groups.iter().fold(0.0, |sum, group| sum + group.cycles())
}

fn bottleneck(groups: &[PortGroup]) -> PortGroup {
    let mut balance = PortBalance::default();
    groups.iter().for_each(|&group| balance.add(group));
    balance.solve()
}

/// Scales the work on the busiest ports until they allow exactly `throughput`, so that a corrected
/// figure reaches whatever adds up port pressure.
fn rescale(groups: &mut [PortGroup], throughput: f32) {
    for _ in 0..groups.len() {
        let tight = bottleneck(groups);
        if tight.cycles() == 0.0 || (tight.cycles() - throughput).abs() < 1e-4 {
            return;
        }
        for group in groups.iter_mut().filter(|group| group.mask() & !tight.mask() == 0) {
            *group = PortGroup::new(group.mask(), group.cycles() * throughput / tight.cycles());
        }
    }
}
