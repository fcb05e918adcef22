//! A machine as the bytes that `InstructionTable` reads; its `layout` module describes them.

use std::collections::HashMap;
use std::rc::Rc;

use specbake_runtime::__internal::TableKind;
use specbake_runtime::instructions::__internal::Roles;
use specbake_runtime::instructions::__internal::bits::{GPR, K, MM, REGISTER, XMM, YMM, ZMM};
use specbake_runtime::instructions::__internal::layout::{MAX_OPERANDS, UNKNOWN};
use specbake_runtime::instructions::{Isa, Pattern, PortGroup};

use super::aliases::aliases;
use super::model::{Access, Cost, Form, Forms, Machine};
use crate::pack::{self, Pool, word};

/// Shapes and costs are numbered in 16 bits. The largest known tables use a tenth of that.
const MAX_ROWS: usize = u16::MAX as usize;

pub(super) fn pack(machine: &Machine) -> Result<Vec<u8>, String> {
    let aliases = aliases(machine);
    let mut pools = Pools::default();
    let [mnemonics, mnemonic_forms] = pools.spellings(machine, &machine.forms);
    let [alias_index, alias_forms] = pools.spellings(machine, &aliases);
    let (loads, stores) = (pools.accesses(&machine.loads), pools.accesses(&machine.stores));
    if pools.shapes.rows().max(pools.costs.rows()) > MAX_ROWS {
        return Err(format!(
            "the table has more than the limit of {MAX_ROWS} distinct costs, or operands in distinct lists"
        ));
    }
    let sections = [
        machine.figures.iter().flat_map(|&value| figure(value)).collect(),
        pack::strings(&[&machine.name, &machine.source]),
        pack::strings(&machine.ports.names),
        mnemonics,
        mnemonic_forms,
        alias_index,
        alias_forms,
        pools.forms.into_bytes(),
        [pools.shapes.into_bytes(), vec![0; 4 * 8]].concat(),
        pools.costs.into_bytes(),
        pools.groups.into_bytes(),
        pools.latencies.into_bytes(),
        loads,
        stores,
    ];
    Ok(pack::table(TableKind::Instructions, &sections))
}

fn figure(value: Option<f32>) -> [u8; 4] {
    value.unwrap_or(UNKNOWN).to_le_bytes()
}

/// A number that `pack` holds below `MAX_ROWS`.
fn half(value: usize) -> [u8; 2] {
    (value as u16).to_le_bytes()
}

#[derive(Default)]
struct Pools {
    forms: Pool<4>,
    shapes: Pool<8>,
    costs: Pool<24>,
    groups: Pool<12>,
    latencies: Pool<4>,
    /// The forms of one entry share their cost, which is then packed once.
    packed_costs: HashMap<*const Cost, usize>,
}

impl Pools {
    /// The index of names, and each one's run of forms.
    fn spellings(&mut self, machine: &Machine, spellings: &Forms) -> [Vec<u8>; 2] {
        let mut runs = Vec::new();
        for (name, forms) in spellings {
            let mut roles = [None; MAX_OPERANDS + 1];
            let mut rows = Vec::new();
            for Form { operands, cost, .. } in forms {
                let count = operands.len();
                let roles = roles[count].get_or_insert_with(|| Roles::of(machine.isa, name, count));
                rows.extend(half(self.shape(operands, roles, machine.composes)));
                let known = self.packed_costs.get(&Rc::as_ptr(cost)).copied();
                let number = known.unwrap_or_else(|| self.cost(cost));
                self.packed_costs.insert(Rc::as_ptr(cost), number);
                rows.extend(half(number));
            }
            runs.extend(word(self.forms.add(rows)));
            runs.extend(half(forms.len().min(MAX_ROWS)));
            runs.push(u8::from(
                machine.loose || machine.isa != Isa::X86 || takes_suffix(name, forms),
            ));
        }
        let names: Vec<_> = spellings.keys().map(String::as_str).collect();
        [pack::name_index(&names, true), runs]
    }

    fn shape(&mut self, operands: &[Pattern], roles: &Roles, composes: bool) -> usize {
        let [loads, stores] = if composes { [roles.reads, roles.writes] } else { [0; 2] };
        let mut words = vec![
            operands.len() as u8,
            roles.reads | roles.merges,
            roles.writes,
            0,
            loads,
            stores,
            0,
            0,
        ];
        for (at, pattern) in operands.iter().enumerate() {
            words[3] |= u8::from(pattern.0 & REGISTER != 0) << at;
            words.extend_from_slice(&pattern.0.to_le_bytes());
        }
        self.shapes.add(words)
    }

    fn cost(&mut self, cost: &Cost) -> usize {
        let latencies: Vec<u8> =
            cost.operand_latencies.iter().flat_map(|&latency| figure(latency)).collect();
        let latencies = if latencies.is_empty() { 0 } else { self.latencies.add(latencies) + 1 };
        let origins = cost.latency_origin as u8 | (cost.throughput_origin as u8) << 4;
        // Each choice of ports points to the next, so the last is packed first.
        let choices = cost.alternatives.iter().rev().chain([&cost.groups]);
        let first = choices.fold(0, |next, groups| {
            let figures = [cost.latency, cost.throughput, cost.uops].map(figure);
            let start = word(self.port_groups(groups));
            let record = [
                figures.as_flattened(),
                &start,
                &[groups.len() as u8, origins],
                &half(next),
                &word(latencies),
            ];
            self.costs.add(record.concat()) + 1
        });
        first - 1
    }

    fn port_groups(&mut self, groups: &[PortGroup]) -> usize {
        let row = |group: &PortGroup| {
            [&group.mask().to_le_bytes()[..], &group.cycles().to_le_bytes()].concat()
        };
        self.groups.add(groups.iter().flat_map(row).collect())
    }

    fn accesses(&mut self, accesses: &[Access]) -> Vec<u8> {
        let row = |access: &Access| {
            [
                &access.classes.to_le_bytes()[..],
                &access.address.0.to_le_bytes(),
                &half(self.cost(&access.cost)),
            ]
            .concat()
        };
        accesses.iter().flat_map(row).collect()
    }
}

/// Whether AT&T syntax may add a size to `name`. If vector instructions could take one, AVX-512's
/// `vpandq` would pass for `vpand` on a core without it.
fn takes_suffix(name: &str, forms: &[Form]) -> bool {
    let any_of =
        |form: &Form, classes: u64| form.operands.iter().any(|operand| operand.0 & classes != 0);
    !name.starts_with('f')
        && forms.iter().any(|form| any_of(form, GPR) || !any_of(form, MM | XMM | YMM | ZMM | K))
}
