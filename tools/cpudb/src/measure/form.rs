//! The latency and throughput of one form.

use specbake::instructions::InstructionTable;

use super::batch::{Batch, Failure, Outcomes, Ticket};
use super::figure::{Figure, TOLERANCE, Verdict, record};
use super::snippet::Writer;
use super::subject::Subject;
use super::timing::Timing;
use crate::record::{Amount, Record};

/// A chain that is faster than this runs in the renamer, and shows the issue width.
const ELIMINATED: f64 = 0.75;
/// A form with such a throughput may run from microcode, which holds up the front end.
const SLOW: f32 = 4.0;
/// Instructions put after such a form, to see whether they run in its shadow.
const PADDING: usize = 16;

/// The benchmarks of a form, once they are in a batch.
pub struct FormTrial {
    pub subject: Subject,
    stream: Ticket,
    padded: Option<Ticket>,
    cutters: usize,
    distance: usize,
    chain: Option<(Ticket, Option<Ticket>)>,
}

impl FormTrial {
    pub fn new(subject: Subject, table: &InstructionTable, batch: &mut Batch) -> Self {
        let writer = Writer::new(&subject);
        let (stream, chain) = (writer.stream(), writer.chain());
        let is_slow = subject.cost(table).and_then(|cost| cost.throughput()) >= Some(SLOW);
        Self {
            padded: is_slow.then(|| batch.add(&stream.snippet.padded(PADDING))),
            cutters: stream.cutters,
            distance: stream.distance,
            stream: batch.add(&stream.snippet),

            chain: chain.map(|chain| {
                (batch.add(&chain.snippet), chain.closing.map(|closing| batch.add(&closing)))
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
    ) -> Result<(Vec<Figure>, Option<Record>), Failure> {
        let (name, cost) = (self.subject.to_string(), self.subject.cost(table));
        let stream = outcomes.get(self.stream)?;
        let chain = self.chain.map(|(chain, closing)| match closing {
            Some(closing) => Ok(outcomes.get(chain)?.less(outcomes.get(closing)?)),
            None => outcomes.get(chain),
        });
        let chain = chain.transpose()?;
        let is_eliminated = chain.is_some_and(|chain| chain.cycles < ELIMINATED);

        let in_table = cost.and_then(|cost| cost.latency());
        let latency =
            chain.map(|chain| Figure::latency(&name, chain, in_table).unless(is_eliminated));

        let uops = f64::from(cost.and_then(|cost| cost.uops()).unwrap_or(1.0));
        let fused =
            f64::from(u8::from(self.subject.has_memory() && table.machine().fuses_memory()));
        let slots =
            cost.and_then(|cost| cost.issue_slots()).map_or(uops - fused, f64::from).max(1.0);
        let is_paced_by = |cycles: f64| (stream.cycles / cycles - 1.0).abs() <= TOLERANCE;
        let in_table = cost.and_then(|cost| cost.throughput());
        let is_slower = in_table.is_some_and(|old| stream.cycles > f64::from(old));
        let is_held_up = is_paced_by((slots + self.cutters as f64) / width)
            || chain.is_some_and(|chain| is_paced_by(chain.cycles / self.distance as f64));
        let throughput = Figure::new(&name, "throughput", stream, in_table)
            .unless(is_eliminated || is_slower && is_held_up);

        // If the padding adds most of its own time, the front end sets the pace.
        let padding = PADDING as f64 / width;
        let padded = self.padded.map(|padded| outcomes.get(padded)).transpose()?;
        let issued =
            padded.filter(|padded| padded.cycles - stream.cycles > padding / 2.0).map(|padded| {
                let others = (PADDING + self.cutters) as f64 - fused;
                let timing = Timing { cycles: padded.cycles * width, ..padded };
                let own = timing.less(Timing { cycles: others, spread: 0.0 });
                Figure::new(&name, "uops", own, Some((slots + fused) as f32))
            });

        // Failing that, it cannot have more micro-operations than the core can issue in that time.
        let most = (throughput.rounded() * width).round() - self.cutters as f64;
        let is_capped = issued.is_none() && throughput.verdict == Verdict::Differs && most < slots;
        let figures: Vec<_> = latency.into_iter().chain([throughput]).chain(issued).collect();
        let mut record = record(&self.subject.mnemonic, self.subject.patterns(table), &figures);
        if let Some(Record { figures, .. }) = &mut record {
            let counted = figures.uops.map(|uops| f64::from(uops.get()) - fused);
            figures.slots =
                counted.or(is_capped.then_some(most)).map(|it| Amount::new(it.max(1.0)));
            figures.uops = None;
        }
        Ok((figures, record))
    }
}
