//! What the spans around a launch say about it.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::schema;
use super::timeline::{Interval, Role, TextId, Texts, Timeline};
use crate::kernel::{FRAME_BYTES, Origin, Stack, Text};
use crate::room::Room;
use crate::{Error, Kernel};

/// A step of the forward pass: a process and a sequence number.
pub type Step = (i64, i64);

/// Makes origins that share their texts.
pub struct Origins<'a> {
    timeline: &'a Timeline,
    stacks: FxHashMap<(Role, Vec<TextId>), Stack>,
    names: Texts,
    room: Room,
}

impl<'a> Origins<'a> {
    pub fn new(timeline: &'a Timeline) -> Self {
        Self {
            timeline,
            stacks: FxHashMap::default(),
            names: Texts::default(),
            room: Room::default(),
        }
    }

    pub fn of(&mut self, spans: &[usize]) -> Result<Origin, Error> {
        let timeline = self.timeline;
        let spans = spans.iter().map(|&span| &timeline.spans[span]);
        let operators = spans.clone().rev().filter(|span| span.is_operator());
        let nodes = operators.clone().filter(|span| span.role == Role::Backward);
        // Operators inside a backward node may have numbers too, but only the node's leads back.
        let own = nodes.clone().filter_map(|span| span.sequence).next_back();
        let own = own.or_else(|| operators.clone().find_map(|span| span.sequence));
        let mut outer: Vec<_> = operators.clone().rev().filter_map(|span| span.sequence).collect();
        outer.retain(|&number| Some(number) != own);
        outer.dedup();
        self.room.take(size_of_val(&outer[..]))?;

        let names =
            |role| spans.clone().filter(move |it| it.role == role).map(|it| it.name).collect();
        let mut trace = self.stack(Role::Frame, names(Role::Frame))?;
        if let Some(span) =
            operators.clone().find(|span| !timeline.texts[span.call_stack].is_empty())
        {
            trace = self.stack(Role::Operator, vec![span.call_stack])?;
        }
        let name = operators.clone().next().map_or("", |span| &timeline.texts[span.name]);
        let [module, operator] = <[_; 2]>::from(schema::split(name)).map(|part| {
            let id = self.names.id(part);
            self.names[id].clone()
        });
        Ok(Origin {
            thread: None,
            backward: nodes.count() > 0,
            sequence: own.into_iter().collect(),
            outer_sequence: outer.into(),
            layers: self.stack(Role::Layer, names(Role::Layer))?,
            trace,
            module,
            operator,
        })
    }

    /// Gives each backward kernel the layers and the call stack of its forward operator.
    pub fn inherit(
        &mut self,
        kernels: &mut [Kernel],
        launches: &[Option<Interval>],
    ) -> Result<(), Error> {
        let timeline = self.timeline;
        let forward = timeline.spans.iter().filter(|span| span.role == Role::Operator);
        let mut forward: Vec<(Step, Interval)> = forward
            .filter_map(|span| {
                Some(((timeline.process_id(span.interval), span.sequence?), span.interval))
            })
            .collect();
        forward.sort_unstable_by_key(|&(step, interval)| (step, interval.start));
        let probe = |(kernel, launch): (&Kernel, &Option<Interval>)| {
            let launch = launch.filter(|_| kernel.origin.backward)?;
            let step = (timeline.process_id(launch), *kernel.origin.sequence.first()?);
            // Several operators can share a number. The last of them made the node.
            let after = forward
                .partition_point(|&(it, interval)| (it, interval.start) < (step, launch.start));
            forward[..after].last().filter(|(it, _)| *it == step).map(|&(_, interval)| interval)
        };
        let probes: Vec<_> = kernels.iter().zip(launches).map(probe).collect();
        timeline.enclosing(&probes, |position, spans| {
            let (origin, forward) = (&mut kernels[position].origin, self.of(spans)?);
            for (own, inherited) in
                [(&mut origin.layers, forward.layers), (&mut origin.trace, forward.trace)]
            {
                if own.is_empty() {
                    *own = inherited;
                }
            }
            Ok(())
        })
    }

    /// The names of spans in a role, or for an operator, the frames of its call stack.
    fn stack(&mut self, role: Role, ids: Vec<TextId>) -> Result<Stack, Error> {
        let texts = &self.timeline.texts;
        let entry = match self.stacks.entry((role, ids)) {
            Entry::Occupied(known) => return Ok(known.get().clone()),
            Entry::Vacant(entry) => entry,
        };
        let ids = &entry.key().1;
        let stack = if role == Role::Operator {
            let frames = texts[ids[0]].rsplit_terminator(';');
            self.room.take(frames.clone().map(|frame| FRAME_BYTES + frame.len()).sum())?;
            frames.map(Text::from).collect()
        } else {
            self.room.take(size_of::<TextId>() * ids.capacity() + size_of::<Text>() * ids.len())?;
            ids.iter().map(|&id| texts[id].clone()).collect()
        };
        Ok(entry.insert(stack).clone())
    }
}
