//! Putting each call's work on the kernels that most likely did it.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::origins::Step;
use super::schema;
use super::timeline::{Interval, Span, Timeline};
use crate::Kernel;
use crate::work::{Call, Formulas, Shape, Work, gradient_shape, hides_experts, routed};

/// Parts of the names of kernels that compute a convolution's gradient of the weights, and of any.
const OF_WEIGHTS: &str = "wgrad Wgrad wrw WrW Wrw bwd_weight BwdWeight grad_weight";
const OF_GRADIENTS: &str = "dgrad Dgrad bwd Bwd backward Conv winograd";
/// So many spans inside a call are looked at, which keeps the time linear however they nest.
const MOST_INSIDE: usize = 4096;

/// The spans of one piece of work.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub innermost: usize,
    /// The span that the work is counted for.
    pub counted: usize,
    /// The span whose inputs give the work.
    pub described: usize,
    /// For captured spans, which serve every replay of their graph: when this one was launched.
    pub replay: Option<i64>,
}

pub(super) fn call(timeline: &Timeline, span: &Span, kernel: &str) -> Option<Call> {
    schema::call(&timeline.texts[span.name], &timeline.texts[span.inputs], kernel)
}

fn calls_inside(timeline: &Timeline, outer: usize) -> Vec<Call> {
    let Interval { thread, end, .. } = timeline.spans[outer].interval;
    let later = timeline.spans[outer + 1..].iter().take(MOST_INSIDE);
    let inside = later.take_while(|it| it.interval.thread == thread && it.interval.start < end);
    inside.filter_map(|span| call(timeline, span, "")).collect()
}

/// Also numbers each operator's kernels.
pub(super) fn cost(
    timeline: &Timeline,
    formulas: &Formulas,
    kernels: &mut [Kernel],
    owners: &[Option<Owner>],
) {
    let mut owned: Vec<_> = owners
        .iter()
        .enumerate()
        .filter_map(|(position, it)| Some((position, it.as_ref()?)))
        .collect();
    let step = |kernel: &Kernel, owner: &Owner| {
        let process = timeline.process_id(timeline.spans[owner.innermost].interval);
        Some((process, *kernel.origin.sequence.first()?))
    };
    let mut counts = FxHashMap::<_, u32>::default();
    // Without recorded strides, only its gradient shows the shape of a convolution's result.
    let mut outputs = FxHashMap::<Step, Shape>::default();
    for &(position, owner) in &owned {
        kernels[position].sub =
            *counts.entry((owner.innermost, owner.replay)).and_modify(|sub| *sub += 1).or_default();
        let span = &timeline.spans[owner.described];
        if timeline.texts[span.name].ends_with("convolution_backward") {
            let shape = call(timeline, span, "").and_then(|call| gradient_shape(&call).cloned());
            outputs.extend(step(&kernels[position], owner).zip(shape));
        }
    }
    drop(counts);

    let identity = |&(_, owner): &(usize, &Owner)| (owner.counted, owner.replay);
    owned.sort_by_key(identity);
    let mut works = FxHashMap::default();
    for own in owned.chunk_by(|a, b| identity(a) == identity(b)) {
        let (positions, (first, owner)) = (own.iter().map(|&(position, _)| position), own[0]);
        let main = likeliest(kernels, positions.clone()).unwrap_or(first);
        let (span, Kernel { run, origin, .. }) = (&timeline.spans[owner.described], &kernels[main]);
        let output = step(&kernels[main], owner).and_then(|step| outputs.get(&step));
        let is_told_inside = hides_experts(&origin.operator);
        let key = (
            is_told_inside.then_some(owner.described),
            span.name,
            span.inputs,
            Arc::as_ptr(&run.name),
            origin.layers.as_ptr(),
            output.map(|shape| &**shape),
        );
        let work: &Work = works.entry(key).or_insert_with(|| {
            let Some(call) = call(timeline, span, &run.name.full) else {
                return Work::without_shapes(&origin.operator);
            };
            let coded = || match is_told_inside {
                true => routed(&call, &calls_inside(timeline, owner.described)),
                false => Work::of_call(&call, None).or_else(|| Work::of_call(&call, Some(output?))),
            };
            formulas
                .work(&call, &origin.layers)
                .or_else(coded)
                .unwrap_or_else(|| Work::unknown(&call))
        });
        let halves = work.has_halves.then(|| gradients(kernels, positions.clone())).flatten();
        for position in positions {
            let kernel = &mut kernels[position];
            kernel.work = Some(match halves {
                Some(both) if both.contains(&position) => {
                    Work { flops: work.flops / 2, bytes: work.bytes / 2, ..work.clone() }
                }
                None if position == main => work.clone(),
                _ => work.clone().uncounted(),
            });
            (kernel.call, kernel.tensor_cores) =
                (first + 1, Some(kernel.run.name.uses_tensor_cores));
        }
    }
}

/// The longest matrix product, or else the longest.
fn likeliest(kernels: &[Kernel], among: impl Iterator<Item = usize>) -> Option<usize> {
    among.min_by_key(|&position| {
        Reverse((kernels[position].run.name.is_product, kernels[position].run.nanoseconds))
    })
}

/// The kernels of a backward convolution's two gradients.
fn gradients(kernels: &[Kernel], all: impl Iterator<Item = usize> + Clone) -> Option<[usize; 2]> {
    let has = |position: usize, parts: &str| {
        parts.split(' ').any(|part| kernels[position].run.name.full.contains(part))
    };
    let able = all.filter(|&it| {
        kernels[it].run.name.is_product || has(it, OF_WEIGHTS) || has(it, OF_GRADIENTS)
    });
    let of_weights = likeliest(kernels, able.clone().filter(|&it| has(it, OF_WEIGHTS)))
        .or_else(|| likeliest(kernels, able.clone()))?;
    let of_input = likeliest(kernels, able.filter(|&it| it != of_weights && !has(it, OF_WEIGHTS)))?;
    Some([of_input, of_weights])
}
