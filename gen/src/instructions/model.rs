//! One model for OSACA's loose forms and LLVM's exact ones.

use std::collections::BTreeMap;
use std::rc::Rc;

use specbake_runtime::instructions::__internal::layout::Figure;
use specbake_runtime::instructions::{Isa, Origin, Pattern, PortGroup};

use super::ports::Ports;
use crate::spec::Place;

pub(super) const ISAS: &[(&str, Isa)] = &[
    ("x86", Isa::X86),
    ("x86_64", Isa::X86),
    ("x86-64", Isa::X86),
    ("aarch64", Isa::AArch64),
    ("arm64", Isa::AArch64),
];

/// Forms by lower-case mnemonic, each list in the order it is tried.
pub(super) type Forms = BTreeMap<String, Vec<Form>>;

pub(super) struct Machine {
    pub name: String,
    pub source: String,
    pub isa: Isa,
    pub ports: Ports,
    /// By `Figure`.
    pub figures: Vec<Option<f32>>,
    pub forms: Forms,
    pub loads: Vec<Access>,
    pub stores: Vec<Access>,
    /// Whether names are matched as OSACA does: any may take a suffix, or gain or lose a `v`.
    pub loose: bool,
    /// Whether a memory form that is missing is made from a register form.
    pub composes: bool,
}

impl Machine {
    pub fn new(isa: Isa) -> Self {
        let mut machine = Self {
            name: String::new(),
            source: String::new(),
            isa,
            ports: Ports::default(),
            figures: Vec::new(),
            forms: Forms::new(),
            loads: Vec::new(),
            stores: Vec::new(),
            loose: false,
            composes: true,
        };
        machine.set(Figure::Isa, Some(f32::from(u8::from(isa == Isa::AArch64))));
        machine
    }

    /// Sets a figure, if `value` is one.
    pub fn set(&mut self, figure: Figure, value: Option<f32>) {
        let index = figure as usize;
        self.figures.resize(self.figures.len().max(index + 1), None);
        self.figures[index] = value.or(self.figures[index]);
    }
}

#[derive(Clone)]
pub(super) struct Form {
    pub operands: Rc<[Pattern]>,
    pub cost: Rc<Cost>,
    /// In the file that declares the form.
    pub place: Place,
}

impl Form {
    /// Whether this accepts all that `operands` do.
    pub fn covers(&self, operands: &[Pattern]) -> bool {
        self.operands.len() == operands.len()
            && self.operands.iter().zip(operands).all(|(own, other)| other.0 & !own.0 == 0)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Cost {
    pub latency: Option<f32>,
    /// One per operand, or none.
    pub operand_latencies: Vec<Option<f32>>,
    pub throughput: Option<f32>,
    pub uops: Option<f32>,
    pub groups: Vec<PortGroup>,
    pub alternatives: Vec<Vec<PortGroup>>,
    pub latency_origin: Origin,
    pub throughput_origin: Origin,
}

impl Default for Cost {
    fn default() -> Self {
        Self {
            latency: None,
            operand_latencies: Vec::new(),
            throughput: None,
            uops: None,
            groups: Vec::new(),
            alternatives: Vec::new(),
            latency_origin: Origin::Modelled,
            throughput_origin: Origin::Modelled,
        }
    }
}

/// What a load or store adds to a register form. The first that matches counts.
#[derive(Clone)]
pub(super) struct Access {
    /// The classes of the register that memory stands in for.
    pub classes: u64,
    pub address: Pattern,
    pub cost: Cost,
}

impl Access {
    pub fn new(
        classes: u64,
        address: Pattern,
        latency: Option<f32>,
        uops: f32,
        groups: Vec<PortGroup>,
    ) -> Self {
        let share = |port| groups.iter().filter(move |group| group.mask() >> port & 1 == 1);
        let pressure = |port| {
            share(port)
                .fold(0.0, |sum, group| sum + group.cycles() / group.mask().count_ones() as f32)
        };
        let throughput =
            Some(groups.iter().flat_map(PortGroup::ports).map(pressure).fold(0.0, f32::max));
        Self {
            classes,
            address,
            cost: Cost { latency, throughput, uops: Some(uops), groups, ..Cost::default() },
        }
    }
}
