//! From the NVTX ranges that PyProf's hooks leave, to the records that its first stage makes.

use super::records::{Calls, Linker};
use super::timeline::{Role, Span, Timeline};
use crate::kernel::{FRAME_BYTES, Origin, Stack, Text};
use crate::read::literal::{Cursor, Parsed};
use crate::read::marker;
use crate::room::Room;
use crate::{Error, Profile};

/// Frames that are the same for every call.
const PLUMBING: [&str; 9] = [
    "/torch/nn/modules/",
    "/torch/nn/functional.py",
    "/torch/tensor.py",
    "/torch/autograd/__init__.py",
    "/torch/_jit_internal.py",
    "/torch/_utils.py",
    "/torch/optim/",
    "/apex/optimizers/",
    "/pyprof/nvtx/",
];

pub(crate) fn link(mut timeline: Timeline) -> Result<Profile, Error> {
    let runs = timeline.finish();
    let launches: Vec<_> = runs.iter().map(|run| run.launch).collect();
    let mut around = vec![Vec::new(); runs.len()];
    let mut room = Room::default();
    timeline.enclosing(&launches, |position, spans| {
        around[position] = spans.to_vec();
        room.take(size_of_val(spans))
    })?;
    let mut linker = Linker::default();
    let mut previous = Previous::default();
    for ((run, launch), spans) in runs.into_iter().zip(launches).zip(around) {
        let spans: Vec<_> = spans.iter().map(|&span| &timeline.spans[span]).collect();
        room.take(spans.iter().map(|span| parsed_size(&timeline, span)).sum())?;
        let (mut origin, calls) = describe(&timeline, &spans).map_err(|fault| {
            let time = launch.map_or(0, |launch| launch.start);
            Error::new(format_args!(
                "in a marker around the launch at {time} ns, {}",
                fault.message
            ))
        })?;
        origin.thread = launch.and_then(|launch| timeline.thread_id(launch));
        let sub = previous.number(&mut origin);
        linker.push(run, origin, calls, sub);
    }
    Ok(timeline.into_profile(linker.finish()))
}

/// About how much memory a kernel takes for being inside `span`.
fn parsed_size(timeline: &Timeline, span: &Span) -> usize {
    match span.role {
        Role::Marker | Role::Layer => FRAME_BYTES + 2 * timeline.texts[span.name].len(),
        _ => size_of::<i64>(),
    }
}

/// The origin has every sequence number as an outer one.
fn describe(timeline: &Timeline, spans: &[&Span]) -> Parsed<(Origin, Calls)> {
    let (mut origin, mut calls, mut layers) = (Origin::default(), Vec::new(), Vec::new());
    let mut numbers = std::collections::BTreeSet::new();
    for span in spans {
        let name = &timeline.texts[span.name];
        match span.role {
            Role::Marker if name.starts_with("{'traceMarker'") => origin.trace = trace(name)?,
            Role::Marker if !name.contains("'strRepr'") => calls.push(marker::call(name)?),
            Role::Layer => layers.extend(name.strip_prefix("layer:").map(Text::from)),
            _ => numbers.extend(span.sequence),
        }
    }
    origin.layers = layers.into();
    origin.backward = spans.iter().any(|span| span.role == Role::Backward);
    origin.outer_sequence = numbers.into_iter().collect();
    let operators = spans.iter().filter(|span| span.is_operator());
    let named = operators.min_by_key(|span| (span.role != Role::Backward, span.sequence));
    if let Some(call) = calls.first() {
        (origin.module, origin.operator) =
            (call.module.as_str().into(), call.operator.as_str().into());
    } else if let Some(span) = named {
        let name = &timeline.texts[span.name];
        let stem = ["_backward", "Backward"].iter().find_map(|end| name.strip_suffix(end));
        (origin.module, origin.operator) = ("na".into(), stem.unwrap_or(name).into());
    }
    Ok((origin, calls.into()))
}

fn trace(marker: &str) -> Parsed<Stack> {
    let mut frames = Vec::new();
    Cursor::parse(marker, |cursor| {
        cursor.entries(|key, cursor| match key {
            "traceMarker" => cursor.list(Cursor::text).map(|all| frames = all),
            _ => cursor.skip().map(drop),
        })
    })?;
    frames.retain(|frame| !PLUMBING.iter().any(|part| frame.contains(part)));
    Ok(frames.into_iter().map(Text::from).collect())
}

#[derive(Default)]
struct Previous {
    sequence: Option<i64>,
    operator: Text,
    sub: u32,
}

impl Previous {
    /// Picks the kernel's own sequence number, and gives its place among its operator's kernels.
    fn number(&mut self, origin: &mut Origin) -> u32 {
        // 0 stands for none, as on operators inside the backward pass.
        let mut numbers = origin.outer_sequence.iter().copied().filter(|&number| number != 0);
        let own = numbers.clone().next().map(|lowest| match origin.backward {
            true => lowest,
            false => {
                numbers.find(|&it| Some(it) > self.sequence).or(self.sequence).unwrap_or(lowest)
            }
        });
        if own.is_some() {
            let others = origin.outer_sequence.iter().filter(|&&it| Some(it) != own && it != 0);
            origin.outer_sequence = others.copied().collect();
        }
        origin.sequence = own.into_iter().collect();
        let repeats =
            own.is_none_or(|own| Some(own) == self.sequence) && origin.operator == self.operator;
        *self = Self {
            sequence: own.or(self.sequence),
            operator: origin.operator.clone(),
            sub: if repeats && !origin.operator.is_empty() { self.sub + 1 } else { 0 },
        };
        self.sub
    }
}
