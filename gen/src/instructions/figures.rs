//! The keys of a spec that describe the machine as a whole.

use specbake_runtime::instructions::__internal::layout::Figure;

use super::model::Machine;
use crate::spec::Fields;

const NUMBERS: &[(&str, Figure)] = &[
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

pub(super) fn keys() -> impl Iterator<Item = &'static str> {
    NUMBERS.iter().chain(FLAGS).map(|(key, _)| *key)
}

pub(super) fn read(spec: Fields<'_>, machine: &mut Machine) {
    for &(key, figure) in NUMBERS {
        machine.set(figure, spec.get(key).and_then(|value| value.figure()));
    }
    for &(key, figure) in FLAGS {
        let flag = spec.get(key).and_then(|value| value.flag());
        machine.set(figure, flag.map(|flag| f32::from(u8::from(flag))));
    }
}
