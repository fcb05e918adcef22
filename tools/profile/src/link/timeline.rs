//! What ran when on each thread, kept small: a trace can hold millions of spans.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::kernel::{Run, Text};
use crate::name::Name;
use crate::room::Room;
use crate::{Error, Kernel};

/// Python's own limit on recursion is 1,000.
const MAX_DEPTH: usize = 4096;

/// A text in [`Texts`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TextId(u32);

impl TextId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Keeps each text once.
#[derive(Default)]
pub(crate) struct Texts {
    all: Vec<Text>,
    ids: FxHashMap<Text, TextId>,
    bytes: usize,
}

impl Texts {
    pub fn id(&mut self, text: &str) -> TextId {
        self.ids.get(text).copied().unwrap_or_else(|| {
            let (text, id) = (Text::from(text), TextId(self.all.len() as u32));
            self.bytes += text.len();
            self.all.push(text.clone());
            self.ids.insert(text, id);
            id
        })
    }
}

impl std::ops::Index<TextId> for Texts {
    type Output = Text;

    fn index(&self, id: TextId) -> &Text {
        &self.all[id.index()]
    }
}

/// Nanoseconds on one thread.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Interval {
    pub thread: u32,
    pub start: i64,
    pub end: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Operator,
    /// An operator that stands for a step of the backward pass.
    Backward,
    /// The user's annotation.
    Layer,
    /// A Python function.
    Frame,
    /// One of PyProf's literals.
    Marker,
}

pub(crate) struct Span {
    pub interval: Interval,
    pub role: Role,
    pub sequence: Option<i64>,
    pub name: TextId,
    /// As [`schema::inputs`](super::schema::inputs) writes them.
    pub inputs: TextId,
    /// Python frames, innermost first, with `;` between.
    pub call_stack: TextId,
}

impl Span {
    pub fn is_operator(&self) -> bool {
        matches!(self.role, Role::Operator | Role::Backward)
    }
}

/// A process and a correlation id, which a kernel shares with its launch.
pub(crate) type LaunchId = (i64, i64);

#[derive(Default)]
pub(crate) struct Timeline {
    pub texts: Texts,
    pub spans: Vec<Span>,
    pub launches: Vec<(LaunchId, Interval)>,
    kernels: Vec<(i64, Option<LaunchId>, Run)>,
    names: FxHashMap<Box<str>, Arc<Name>>,
    /// The process and thread ids.
    threads: Vec<(i64, i64)>,
    thread_numbers: FxHashMap<(i64, i64), u32>,
    name_bytes: usize,
    room: Room,
}

impl Timeline {
    /// Fails if the rows that it will make would not fit in memory.
    pub fn check_room(&mut self) -> Result<(), Error> {
        let entries = self.texts.all.len() + self.names.len() + self.threads.len();
        self.room.check(
            size_of_val(&self.spans[..])
                + size_of_val(&self.launches[..])
                + size_of::<Kernel>() * self.kernels.len()
                + self.texts.bytes
                + 4 * self.name_bytes
                + 64 * entries,
        )
    }

    pub fn thread(&mut self, ids: (i64, i64)) -> u32 {
        *self.thread_numbers.entry(ids).or_insert_with(|| {
            self.threads.push(ids);
            self.threads.len() as u32 - 1
        })
    }

    pub fn process_id(&self, interval: Interval) -> i64 {
        self.threads[interval.thread as usize].0
    }

    /// `None` for a thread that has only a name.
    pub fn thread_id(&self, interval: Interval) -> Option<i64> {
        Some(self.threads[interval.thread as usize].1).filter(|&id| id > i64::MIN / 2)
    }

    pub fn kernel_name(&mut self, stored: &str) -> Arc<Name> {
        self.names.get(stored).cloned().unwrap_or_else(|| {
            self.name_bytes += stored.len();
            self.names.entry(stored.into()).or_insert(Arc::new(Name::new(stored))).clone()
        })
    }

    pub fn add_kernel(&mut self, start: i64, launch: Option<LaunchId>, run: Run) {
        self.kernels.push((start, launch, run));
    }

    pub fn add_span(
        &mut self,
        interval: Interval,
        role: Role,
        sequence: Option<i64>,
        texts: [&str; 3],
    ) {
        let [name, inputs, call_stack] = texts.map(|text| self.texts.id(text));
        self.spans.push(Span { interval, role, sequence, name, inputs, call_stack });
    }

    /// Puts the spans in order, and gives the kernels in theirs, each with its launch.
    pub fn finish(&mut self) -> (Vec<Run>, Vec<Option<Interval>>) {
        // Of two equal spans, the one recorded first is the outer.
        self.spans
            .sort_by_key(|it| (it.interval.thread, it.interval.start, Reverse(it.interval.end)));
        self.kernels.sort_by_key(|&(start, ..)| start);
        let mut launches = std::mem::take(&mut self.launches);
        launches.sort_unstable_by_key(|&(id, interval)| (id, interval.start));
        let launch = |id: LaunchId, start: i64| {
            // Ids repeat in merged traces. The two clocks may differ, so a later launch will do too.
            let after =
                launches.partition_point(|&(it, interval)| (it, interval.start) <= (id, start));
            let near = launches.iter().skip(after.saturating_sub(1)).take(2);
            near.into_iter().find(|(it, _)| *it == id).map(|&(_, interval)| interval)
        };
        let kernels = std::mem::take(&mut self.kernels).into_iter();
        kernels.map(|(start, id, run)| (run, id.and_then(|id| launch(id, start)))).unzip()
    }

    /// Calls `visit` with the position of each probe and the spans around it, outermost first.
    pub fn enclosing(
        &self,
        probes: &[Option<Interval>],
        mut visit: impl FnMut(usize, &[usize]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut order: Vec<_> =
            probes.iter().zip(0..).filter_map(|(it, at)| Some(((*it)?, at))).collect();
        order.sort_unstable();
        let (mut open, mut around, mut next) = (Vec::new(), Vec::new(), 0);
        let interval = |span: usize| self.spans[span].interval;
        for (probe, position) in order {
            let is_open =
                |span| interval(span).thread == probe.thread && interval(span).end >= probe.start;
            open.retain(|&span| is_open(span));
            while next < self.spans.len()
                && (interval(next).thread, interval(next).start) <= (probe.thread, probe.start)
            {
                open.extend(is_open(next).then_some(next));
                next += 1;
            }
            if open.len() > MAX_DEPTH {
                let time = probe.start;
                return Err(Error::new(format_args!(
                    "at {time} ns, spans nest deeper than the limit of {MAX_DEPTH}"
                )));
            }
            // Times rounded to microseconds can make a launch outlast its operator.
            let middle = probe.start.midpoint(probe.end);
            around.clear();
            around.extend(open.iter().filter(|&&span| interval(span).end >= middle));
            visit(position, &around)?;
        }
        Ok(())
    }
}
