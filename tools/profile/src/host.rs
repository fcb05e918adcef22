//! What the host was doing, and in which step.

use std::cmp::Reverse;
use std::ops::Range;

use crate::link::timeline::{Interval, Role, Span, Texts};

/// What an annotation is called, before its number, if it is a step of the program.
const STEPS: [&str; 4] = ["profilerstep", "step", "iteration", "iter"];
/// So many of the innermost spans say what the host was doing.
const SHOWN: usize = 3;

#[derive(Debug, Default)]
pub(crate) struct Host {
    pub texts: Texts,
    pub spans: Vec<Span>,
}

impl Host {
    /// Each step's number and time, the earliest first.
    pub fn steps(&self) -> Vec<(u64, Range<i64>)> {
        let step = |span: &Span| {
            let name = &self.texts[span.name];
            let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
            let is_step = STEPS.iter().any(|it| {
                stem.trim_end_matches(['#', ' ', '_', '-', ':']).eq_ignore_ascii_case(it)
            });
            Some((
                name[stem.len()..].parse().ok().filter(|_| is_step)?,
                span.interval.start..span.interval.end,
            ))
        };
        let mut steps: Vec<_> =
            self.spans.iter().filter(|span| span.role == Role::Layer).filter_map(step).collect();
        steps.sort_by_key(|(_, time)| time.start);
        steps
    }

    /// The innermost spans that last for most of `time`, outermost first, on the thread of `launch`.
    pub fn during(&self, time: &Range<i64>, launch: Option<Interval>) -> Vec<&str> {
        let covers = |own: Interval| {
            own.end.min(time.end).saturating_sub(own.start.max(time.start))
                > time.end.saturating_sub(time.start) / 2
        };
        // Spans are in the order of their threads and starts.
        let first = launch.map_or(0, |launch| {
            self.spans.partition_point(|span| span.interval.thread < launch.thread)
        });
        let of_thread = self.spans[first..]
            .iter()
            .take_while(|span| launch.is_none_or(|launch| span.interval.thread == launch.thread));
        let mut around: Vec<_> =
            of_thread.filter(|span| span.role != Role::Marker && covers(span.interval)).collect();
        around.sort_by_key(|span| Reverse(span.interval.end.saturating_sub(span.interval.start)));
        around[around.len().saturating_sub(SHOWN)..]
            .iter()
            .map(|span| &*self.texts[span.name])
            .collect()
    }
}
