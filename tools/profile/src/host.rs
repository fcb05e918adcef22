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

    /// The innermost spans that last for most of `time`, outermost first: on the thread of `launch`, or
    /// failing that on another. Without any, the span that lasts for the largest part of it.
    pub fn during(&self, time: &Range<i64>, launch: Option<Interval>) -> Vec<&str> {
        let overlap = |span: &Span| {
            span.interval.end.min(time.end).saturating_sub(span.interval.start.max(time.start))
        };
        let mut around: Vec<_> = self
            .spans
            .iter()
            .filter(|span| span.role != Role::Marker && overlap(span) > 0)
            .collect();
        let covers = |span: &Span| overlap(span) > time.end.saturating_sub(time.start) / 2;
        let is_of_launch = |span: &Span| launch.is_some_and(|it| it.thread == span.interval.thread);
        let rank = |span: &&Span| (covers(span), is_of_launch(span), overlap(span));
        let Some(best) = around.iter().copied().max_by_key(rank) else { return Vec::new() };
        around.retain(|&span| {
            std::ptr::eq(span, best)
                || (covers(span) && span.interval.thread == best.interval.thread)
        });
        around.sort_by_key(|span| Reverse(span.interval.end.saturating_sub(span.interval.start)));
        around[around.len().saturating_sub(SHOWN)..]
            .iter()
            .map(|span| &*self.texts[span.name])
            .collect()
    }
}
