//! One instruction's cost, as `lookup` prints it.

use serde::Serialize;
use specbake::__internal::Printable;
use specbake::instructions::{Cost, Endpoint, InstructionTable, Part, PortGroup, Provenance};

use crate::io::{self, figure};

fn port_names(table: &InstructionTable, group: PortGroup) -> Vec<&'static str> {
    group.ports().filter_map(|port| table.ports().nth(port)).collect()
}

fn provenances(cost: Cost) -> impl Iterator<Item = (Part, Provenance)> {
    Part::ALL.iter().filter_map(move |&part| Some((part, cost.provenance(part)?)))
}

/// The figures on one line, and in brackets where they come from.
pub fn describe(table: &InstructionTable, cost: &Cost) -> String {
    let term = |group: PortGroup| {
        format!("{}*[{}]", figure(group.cycles()), port_names(table, group).join(" "))
    };
    let terms: Vec<_> = cost.port_groups().map(term).collect();
    let ports = if terms.is_empty() { "none".to_owned() } else { terms.join(" + ") };
    let [latency, throughput, uops, slots] =
        [cost.latency(), cost.throughput(), cost.uops(), cost.issue_slots()].map(figure);
    format!(
        "latency {latency:<4} throughput {throughput:<5} uops {uops:<2} slots {slots:<2} ports {ports}  ({}{})",
        Printable(origins(*cost)),
        if cost.is_composed() { ", composed" } else { "" }
    )
}

/// Each source once, after its parts unless it has them all.
fn origins(cost: Cost) -> String {
    let mut sources = Vec::<(Provenance, Vec<_>)>::new();
    for (part, provenance) in provenances(cost) {
        match sources.iter_mut().find(|(known, _)| *known == provenance) {
            Some((_, parts)) => parts.push(part.name()),
            None => sources.push((provenance, vec![part.name()])),
        }
    }
    match sources[..] {
        [] => return "no source has it".to_owned(),
        [(only, _)] => return only.to_string(),
        _ => {}
    }
    let each = sources.iter().map(|(source, parts)| format!("{} {source}", parts.join(", ")));
    each.collect::<Vec<_>>().join("; ")
}

#[derive(Serialize, Default)]
pub struct CostJson {
    latency: Option<f32>,
    throughput: Option<f32>,
    uops: Option<f32>,
    slots: Option<f32>,
    #[serde(serialize_with = "io::as_map")]
    ports: Vec<(&'static str, f32)>,
    micro_ops: Vec<WorkJson>,
    resources: Vec<WorkJson>,
    /// From each operand, in the table's order.
    operand_latencies: Vec<f32>,
    domain: Option<&'static str>,
    own_domain_latency: Option<f32>,
    latency_origin: Option<String>,
    throughput_origin: Option<String>,
    #[serde(serialize_with = "io::as_map")]
    origins: Vec<(&'static str, OriginJson)>,
}

#[derive(Serialize)]
struct WorkJson {
    ports: Vec<&'static str>,
    cycles: f32,
}

#[derive(Serialize)]
struct OriginJson {
    origin: String,
    source: &'static str,
}

impl CostJson {
    pub fn new(table: &InstructionTable, cost: Option<Cost>) -> Self {
        let Some(cost) = cost else { return Self::default() };
        let ports = table.ports().enumerate().map(|(port, name)| (name, cost.pressure(port)));
        let work = |group| WorkJson { ports: port_names(table, group), cycles: group.cycles() };
        let origin = |(part, it): (Part, Provenance)| {
            (part.name(), OriginJson { origin: it.origin().to_string(), source: it.source() })
        };
        let to_own_domain = cost.latency_between(Endpoint::Flags, Endpoint::OwnDomain);
        Self {
            latency: cost.latency(),
            throughput: cost.throughput(),
            uops: cost.uops(),
            slots: cost.issue_slots(),
            ports: ports.filter(|&(_, cycles)| cycles > 0.0).collect(),
            micro_ops: cost.micro_ops().map(work).collect(),
            resources: cost.resources().map(work).collect(),
            operand_latencies: (0..).map_while(|at| cost.operand_latency(at)).collect(),
            domain: cost.domain().map(|domain| domain.name()),
            own_domain_latency: cost.domain().and(to_own_domain),
            latency_origin: cost.latency().map(|_| cost.latency_origin().to_string()),
            throughput_origin: cost.throughput().map(|_| cost.throughput_origin().to_string()),
            origins: provenances(cost).map(origin).collect(),
        }
    }
}
