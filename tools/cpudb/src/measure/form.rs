//! The latency and throughput of one form.

use specbake::instructions::InstructionTable;

use super::batch::{Batch, Failure, Outcomes, Ticket};
use super::figure::{Figure, TOLERANCE, Verdict};
use super::snippet::Writer;
use super::spec::Correction;
use super::subject::Subject;

/// A chain that is faster than this runs in the renamer, and shows the issue width.
const ELIMINATED: f64 = 0.75;

/// The benchmarks of a form, once they are in a batch.
pub struct FormTrial {
    pub subject: Subject,
    stream: Ticket,
    cutters: usize,
    distance: usize,
    chain: Option<(Ticket, Option<Ticket>)>,
    crosses: bool,
}

impl FormTrial {
    pub fn new(subject: Subject, batch: &mut Batch) -> Self {
        let writer = Writer::new(&subject);
        let (stream, chain) = (writer.stream(), writer.chain());
        Self {
            cutters: stream.cutters,
            distance: stream.distance,
            stream: batch.add(stream.snippet),
            crosses: chain.as_ref().is_some_and(|chain| chain.crosses),
            chain: chain.map(|chain| {
                (batch.add(chain.snippet), chain.closing.map(|closing| batch.add(closing)))
            }),
            subject,
        }
    }

    /// Its figures, and what to change in `table`, on a core that issues `width` a cycle.
    pub fn judge(
        &self,
        outcomes: &Outcomes,
        table: &InstructionTable,
        width: f64,
    ) -> Result<(Vec<Figure>, Correction), Failure> {
        let (name, cost) = (self.subject.to_string(), self.subject.cost(table));
        let stream = outcomes.get(self.stream)?;
        let chain = self.chain.map(|(chain, closing)| match closing {
            Some(closing) => Ok(outcomes.get(chain)?.less(outcomes.get(closing)?)),
            None => outcomes.get(chain),
        });
        let chain = chain.transpose()?;
        let is_eliminated = chain.is_some_and(|chain| chain.cycles < ELIMINATED);

        // A value that crosses between register files may be a cycle late at the copy back.
        let slack = if self.crosses { 1.0 } else { 0.0 };
        let in_table = cost.and_then(|cost| cost.latency());
        let latency =
            chain.map(|chain| Figure::latency(&name, chain, in_table, slack).unless(is_eliminated));

        let uops = f64::from(cost.and_then(|cost| cost.uops()).unwrap_or(1.0));
        let fused = f64::from(u8::from(self.subject.loads() && table.machine().fuses_memory()));
        let slots = (uops - fused).max(1.0);
        let is_paced_by = |cycles: f64| (stream.cycles / cycles - 1.0).abs() <= TOLERANCE;
        let in_table = cost.and_then(|cost| cost.throughput());
        let is_slower = in_table.is_some_and(|old| stream.cycles > f64::from(old));
        let is_held_up = is_paced_by((slots + self.cutters as f64) / width)
            || chain.is_some_and(|chain| is_paced_by(chain.cycles / self.distance as f64));
        let throughput = Figure::new(&name, "throughput", stream, in_table)
            .unless(is_eliminated || is_slower && is_held_up);

        // It cannot have more micro-operations than the core can issue in that time.
        let most = (throughput.rounded() * width).round() - self.cutters as f64;
        let correction = Correction {
            mnemonic: self.subject.mnemonic.clone(),
            shape: self.subject.shape(table),
            uops: (throughput.verdict == Verdict::Differs && most < slots)
                .then_some(most.max(1.0) + fused),
            ..Correction::default()
        };
        let figures: Vec<_> = latency.into_iter().chain([throughput]).collect();
        Ok((figures.clone(), correction.with(&figures)))
    }
}
