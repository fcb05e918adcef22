//! What the analyser needs to know of the core as a whole.

use specbake::instructions::{Fact, FactKind, InstructionTable, Machine, Operand};

use super::batch::{Batch, Failure, Outcomes, Ticket};
use super::figure::{Figure, record};
use super::probes::{self, Probe};
use super::subject::{Slot, word};
use super::timing::Timing;
use crate::record::Record;

pub const MACHINE: &str = "machine";

pub struct MachineTrial {
    probes: Vec<(Probe, Vec<Ticket>)>,
    load: Ticket,
}

impl MachineTrial {
    pub fn new(batch: &mut Batch) -> Self {
        let load = batch.add(&probes::pointer_chase());
        let add = |probe: Probe| {
            let tickets = probe.snippets.iter().map(|snippet| batch.add(snippet)).collect();
            (probe, tickets)
        };
        Self { probes: probes::all().into_iter().map(add).collect(), load }
    }

    /// The figures, the issue width first, and the correction to loads.
    pub fn judge(
        &self,
        outcomes: &Outcomes,
        table: &InstructionTable,
    ) -> Result<(Vec<Figure>, Vec<Record>), Failure> {
        let width = outcomes.get(self.probes[0].1[0])?.cycles.recip();
        // A probe that this CPU cannot run says nothing.
        let readings: Vec<_> = self
            .probes
            .iter()
            .filter_map(|(probe, tickets)| {
                let times: Result<Vec<_>, _> = tickets.iter().map(|&it| outcomes.get(it)).collect();
                Some((probe, (probe.read)(&times.ok()?, width)?))
            })
            .collect();
        let figure = |&fact: &Fact| figure(fact, &readings, table.machine());
        let mut figures: Vec<_> = Fact::ALL.iter().filter_map(figure).collect();

        let in_table = table.find("mov", &[Operand::MEM, Operand::R64]).and_then(|it| it.latency());
        let load = [Figure::latency("mov mem r64", outcomes.get(self.load)?, in_table)];
        let correction = record("mov", vec![word("mem"), Slot::Gpr(64).pattern()], &load);
        figures.extend(load);
        Ok((figures, correction.into_iter().collect()))
    }
}

fn figure(fact: Fact, readings: &[(&Probe, Timing)], machine: &Machine) -> Option<Figure> {
    let own = || readings.iter().filter(|(probe, _)| probe.fact == fact);
    let (_, timing) = *own().next()?;
    Some(match fact.kind() {
        FactKind::Flag => Figure::flag(fact.key(), timing.cycles > 0.5, machine.has(fact)),
        FactKind::Names => {
            let names = |wanted: fn(&Timing) -> bool| {
                own()
                    .filter(move |(_, it)| wanted(it))
                    .flat_map(|(probe, _)| probe.names.split(' '))
            };
            // What was not tried stays as the table has it.
            let in_table: Option<Vec<_>> = machine.names(fact).map(Iterator::collect);
            let untried =
                in_table.iter().flatten().filter(|&&name| names(|_| true).all(|it| it != name));
            let found = names(|it| it.cycles > 0.5).chain(untried.copied()).collect();
            Figure::list(fact.key(), found, in_table)
        }
        _ => Figure::number(fact.key(), timing, machine.figure(fact)),
    })
}

#[cfg(test)]
mod tests {
    use specbake::cpus::{SKYLAKE_AVX512, ZNVER3, ZNVER4};

    use super::*;
    use crate::Verdict;

    /// The figures that `table` has wrong, by the times that a Zen 4 gave for each snippet.
    fn corrections(table: &InstructionTable, spread: f64) -> Vec<String> {
        let mut batch = Batch::default();
        let trial = MachineTrial::new(&mut batch);
        let recorded = include_str!("zen4.txt").lines().filter(|line| !line.starts_with('#'));
        let outcomes = Outcomes::recorded(
            &batch,
            recorded.map(|line| Timing { cycles: line.parse().unwrap(), spread }),
        );
        let (figures, _) = trial.judge(&outcomes, table).unwrap();
        let differing = figures.iter().filter(|figure| figure.verdict == Verdict::Differs);
        differing.map(|figure| format!("{}: {}", figure.key, figure.entry())).collect()
    }

    #[test]
    fn recorded_times_agree_with_their_own_core() {
        assert_eq!(corrections(&ZNVER4, 0.001), [""; 0]);
    }

    #[test]
    fn recorded_times_correct_another_core() {
        let found = corrections(&ZNVER3, 0.001);
        for entry in [
            "fetch_width: 9",
            "bypass_latency: 0",
            "narrow_store_cycles: 0",
            "failed_narrow_forwarding: 19",
        ] {
            assert!(found.iter().any(|it| it == entry), "{entry}: {found:?}");
        }
        let found = corrections(&SKYLAKE_AVX512, 0.001);
        for entry in [
            "issue_width: 6",
            "renamed_forwarding: 0",
            "cache_block: 32",
            "closed_by_512: []",
            "unfuses_indexed: false",
        ] {
            assert!(found.iter().any(|it| it == entry), "{entry}: {found:?}");
        }
    }

    #[test]
    fn noisy_times_correct_no_number() {
        let found = corrections(&SKYLAKE_AVX512, 0.2);
        assert!(
            !found.iter().any(|it| it.contains("forwarding") || it.contains("issue")),
            "{found:?}"
        );
    }
}
