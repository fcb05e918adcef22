//! The ports of the table that is being corrected, and fitting work to a measured throughput.

use std::collections::BTreeMap;

use specbake::instructions::{Cost, InstructionTable, Operand, PortBalance, PortGroup};

use super::row::{Port, Row};
use crate::record::{Amount, Work};

/// Within this share of a measured throughput, ports explain it.
const NEAR: f32 = 0.13;
/// A measured throughput within this share of a round figure is that figure.
pub const NOISE: f32 = 0.06;

pub struct Layout {
    names: Vec<&'static str>,
    /// Each set of ports that micro-operations take, the most used first.
    sets: Vec<u64>,
    /// The ports that plain loads and stores take.
    pub memory: u64,
    /// For integers, and for floating point.
    dividers: [u64; 2],
}

impl Layout {
    pub fn new(table: &InstructionTable) -> Self {
        let mut uses = BTreeMap::<u64, usize>::new();
        for form in table.mnemonics().flat_map(|name| table.forms(name)) {
            let first_few = form.cost().micro_ops().take(8);
            first_few.for_each(|op| *uses.entry(op.mask()).or_default() += 1);
        }
        let mut sets: Vec<_> = uses.keys().copied().collect();
        sets.sort_by_key(|set| std::cmp::Reverse(uses[set]));
        let accesses = [Operand::GPR, Operand::XMM, Operand::YMM].into_iter().flat_map(|class| {
            [table.load_cost(class, Operand::MEM), table.store_cost(class, Operand::MEM)]
        });
        let memory = accesses.flatten().flat_map(|cost| cost.port_groups());
        let named = |names: [&str; 2]| {
            names.into_iter().find_map(|name| table.port(name)).map_or(0, |port| 1 << port)
        };
        Self {
            names: table.ports().collect(),
            sets,
            memory: memory.fold(0, |all, group| all | group.mask()),
            dividers: [["Divider", "IntDiv"], ["FPDivider", "FloatDiv.0"]].map(named),
        }
    }

    /// The set that a source's ports are, or the first that the table lacks.
    pub fn set(&self, ports: &[Port]) -> Result<u64, Port> {
        ports.iter().try_fold(0, |set, &port| Ok(set | 1 << self.position(port).ok_or(port)?))
    }

    fn position(&self, port: Port) -> Option<usize> {
        let in_order = |stems: &'static [&str]| {
            let numbered = self.names.iter().enumerate();
            stems
                .iter()
                .flat_map(move |stem| numbered.clone().filter(move |it| it.1.starts_with(stem)))
        };
        let found = match port {
            Port::Numbered(number) => {
                return self.names.iter().position(|it| *it == number.to_string());
            }
            Port::Pipe(number) => {
                in_order(&["FP0", "FP1", "FP2", "FP3", "FP45.", "FPU"]).nth(number.into())
            }
            Port::Unit(number) => {
                in_order(&["I.", "LS.", "V."]).nth(usize::from(number).checked_sub(1)?)
            }
        };
        found.map(|(position, _)| position)
    }

    /// The work that `row` lists.
    pub fn listed(&self, row: &Row) -> Work {
        let terms = row.ports.iter().filter(|(count, _)| *count > 0.0);
        sum(terms.filter_map(|(count, ports)| Some((self.set(ports).ok()?, Amount::new(*count)))))
    }

    pub fn divider(&self, is_float: bool) -> Option<u64> {
        Some(self.dividers[usize::from(is_float)]).filter(|&set| set != 0)
    }

    pub fn without_dividers(&self, mut work: Work) -> Work {
        work.retain(|(set, _)| set & (self.dividers[0] | self.dividers[1]) == 0);
        work
    }

    /// `work`, which is a model's or a relative's, changed as little as explains `throughput`.
    /// `most` is how many cycles of a port one instruction can be believed to take.
    pub fn fit(&self, mut work: Work, throughput: f32, most: f32) -> Work {
        self.thin(&mut work, throughput);
        let [(set, cycles)] = work[..] else { return work };
        let explains =
            |cycles: f32, set: u64| is_near(cycles / set.count_ones() as f32, throughput);
        if explains(cycles.get(), set) {
            return work;
        }
        let first_port = 1 << set.trailing_zeros();
        let subsets = self.sets.iter().copied().filter(|it| it & !set == 0).chain([first_port]);
        let each = |set: u64| (set, (throughput * set.count_ones() as f32).round());
        let mut candidates = [set].into_iter().chain(subsets).map(each);
        let found = candidates.find(|&(set, cycles)| cycles <= most && explains(cycles, set));
        found.map_or(work, |(set, cycles)| vec![(set, Amount::new(cycles))])
    }

    /// Takes work away, or gives it more ports, until they allow `throughput`.
    pub fn thin(&self, work: &mut Work, throughput: f32) {
        while let tight = bound(work)
            && tight.cycles() > throughput
            && !is_near(tight.cycles(), throughput)
        {
            let is_tight = |at: &usize| work[*at].0 & !tight.mask() == 0;
            let Some(at) = (0..work.len()).filter(is_tight).max_by_key(|&at| work[at].1) else {
                return;
            };
            let (set, cycles) = (work[at].0, work[at].1.get());
            let room = (throughput * set.count_ones() as f32).round();
            let wider = self.sets.iter().filter(|&&other| other != set && other & set == set);
            let has_company = (0..work.len()).filter(is_tight).count() > 1;
            match wider.min_by_key(|other| other.count_ones()) {
                _ if cycles > 1.0 => work[at].1 = Amount::new(room.min(cycles - 1.0).max(1.0)),
                _ if has_company => drop(work.remove(at)),
                Some(&wider) => work[at].0 = wider,
                None if work.len() > 1 && set & self.memory == 0 => drop(work.remove(at)),
                None => return,
            }
        }
    }
}

pub fn is_near(figure: f32, measured: f32) -> bool {
    (figure - measured).abs() <= NEAR * measured
}

/// A measured throughput without its noise: what `work` allows, or a simple fraction, if near.
pub fn rounded(measured: f32, work: Option<&Work>) -> Amount {
    let simple = if measured < 0.9 {
        measured.recip().round().recip()
    } else {
        (2.0 * measured).round() / 2.0
    };
    let mut candidates = work.map(|work| bound(work).cycles()).into_iter().chain([simple]);
    let near = candidates.find(|it| (it - measured).abs() <= NOISE * measured);
    let second_digit = 10f32.powf(measured.max(0.01).log10().floor() - 1.0);
    Amount::new(near.unwrap_or((measured / second_digit).round() * second_digit))
}

pub fn work_of(cost: &Cost) -> Work {
    sum(cost.port_groups().map(|group| (group.mask(), Amount::new(group.cycles()))))
}

/// With one term for each set of ports, in order.
pub fn sum(terms: impl IntoIterator<Item = (u64, Amount)>) -> Work {
    let mut totals = BTreeMap::<u64, f32>::new();
    terms.into_iter().for_each(|(mask, cycles)| *totals.entry(mask).or_default() += cycles.get());
    totals.into_iter().map(|(mask, cycles)| (mask, Amount::new(cycles))).collect()
}

/// The busiest ports, and the throughput that they allow.
pub fn bound(work: &Work) -> PortGroup {
    let mut balance = PortBalance::default();
    work.iter().for_each(|&(mask, cycles)| balance.add(PortGroup::new(mask, cycles.get())));
    balance.solve()
}
