//! The way of traces: a kernel belongs to the innermost operator around its launch, and that
//! operator's work counts once.

use rustc_hash::FxHashMap;

use super::origins::{Origins, Step};
use super::schema;
use super::timeline::{Span, Timeline};
use crate::kernel::Origin;
use crate::work::{Call, Shape, Work, gradient_shape};
use crate::{Error, Kernel, Profile};

/// Parts of the names of operators whose inner spans are only a backend's variants of them.
const LAYERED: [&str; 2] = ["conv", "attention"];
/// The outermost of those variants that record every setting as numbers.
const DESCRIBING: [&str; 4] =
    ["::convolution", "::_convolution", "_convolution_backward", "_attention"];

/// The spans of one piece of work.
#[derive(Clone, Copy)]
struct Owner {
    innermost: usize,
    /// The span that the work is counted for.
    counted: usize,
    /// The span whose inputs give the work.
    described: usize,
}

pub(crate) fn link(mut timeline: Timeline) -> Result<Profile, Error> {
    let (runs, launches) = timeline.finish();
    let timeline = &timeline;
    let mut kernels: Vec<_> = (1..)
        .zip(runs)
        .map(|(number, run)| {
            let tensor_cores = run.name.uses_tensor_cores.then_some(true);
            Kernel { number, sub: 0, run, origin: Origin::default(), work: None, tensor_cores }
        })
        .collect();
    let mut origins = Origins::new(timeline);
    let mut owners = vec![None; kernels.len()];
    let mut has_kernel = vec![false; timeline.spans.len()];
    timeline.enclosing(&launches, |position, spans| {
        let thread = launches[position].and_then(|launch| timeline.thread_id(launch));
        kernels[position].origin = Origin { thread, ..origins.of(spans)? };
        owners[position] = owner(timeline, spans);
        spans.iter().for_each(|&span| has_kernel[span] = true);
        Ok(())
    })?;
    origins.inherit(&mut kernels, &launches)?;
    cost(timeline, &mut kernels, &owners);

    let idle = timeline.spans.iter().zip(has_kernel).filter(|(span, has_kernel)| {
        !has_kernel
            && matches!(&*timeline.texts[span.name], "aten::mm" | "aten::addmm" | "aten::bmm")
    });
    let idle = idle.filter_map(|(span, _)| Work::of_call(&call(timeline, span, "")?, None));
    let flops_without_kernel = idle.fold(0u128, |sum, work| sum.saturating_add(work.flops));
    Ok(Profile { kernels, flops_without_kernel })
}

fn call(timeline: &Timeline, span: &Span, kernel: &str) -> Option<Call> {
    schema::call(&timeline.texts[span.name], &timeline.texts[span.inputs], kernel)
}

fn owner(timeline: &Timeline, spans: &[usize]) -> Option<Owner> {
    let name = |span: usize| &*timeline.texts[timeline.spans[span].name];
    let mut operators =
        spans.iter().rev().copied().filter(|&span| timeline.spans[span].is_operator());
    let innermost = operators.next()?;
    let family = LAYERED.into_iter().find(|family| name(innermost).contains(family));
    let variants = operators
        .take_while(|&span| family.is_some_and(|family| name(span).contains(family)))
        .filter(|&span| name(span).starts_with("aten::"))
        .filter(|&span| DESCRIBING.iter().any(|part| name(span).contains(part)));
    let described = variants.last().unwrap_or(innermost);
    let is_one_gradient = name(described).ends_with("n_convolution_backward");
    Some(Owner {
        innermost,
        described,
        counted: if is_one_gradient { innermost } else { described },
    })
}

/// Numbers each operator's kernels, and puts its work on the one that most likely did it.
fn cost(timeline: &Timeline, kernels: &mut [Kernel], owners: &[Option<Owner>]) {
    let owned = || owners.iter().enumerate().filter_map(|(position, it)| Some((position, (*it)?)));
    let step = |kernel: &Kernel, owner: Owner| {
        let process = timeline.process_id(timeline.spans[owner.innermost].interval);
        Some((process, *kernel.origin.sequence.first()?))
    };
    let rank = |kernel: &Kernel| (kernel.run.name.is_product, kernel.run.nanoseconds);
    let mut counts = FxHashMap::<usize, u32>::default();
    let mut main = FxHashMap::<usize, usize>::default();
    // Without recorded strides, only its gradient shows the shape of a convolution's result.
    let mut outputs = FxHashMap::<Step, Shape>::default();
    for (position, owner) in owned() {
        kernels[position].sub =
            *counts.entry(owner.innermost).and_modify(|sub| *sub += 1).or_default();
        let best = main.entry(owner.counted).or_insert(position);
        if rank(&kernels[position]) > rank(&kernels[*best]) {
            *best = position;
        }
        let span = &timeline.spans[owner.described];
        if timeline.texts[span.name].ends_with("convolution_backward") {
            let shape = call(timeline, span, "").and_then(|call| gradient_shape(&call).cloned());
            outputs.extend(step(&kernels[position], owner).zip(shape));
        }
    }
    let mut works = FxHashMap::default();
    for (position, owner) in owned() {
        let (span, main) = (&timeline.spans[owner.described], main[&owner.counted]);
        let name = &kernels[main].run.name;
        let output = step(&kernels[position], owner).and_then(|step| outputs.get(&step));
        let key =
            (span.name, span.inputs, std::sync::Arc::as_ptr(name), output.map(|shape| &**shape));
        let work: &Work = works.entry(key).or_insert_with(|| {
            let Some(call) = call(timeline, span, &name.full) else {
                return Work::without_shapes(&kernels[position].origin.operator);
            };
            let work = Work::of_call(&call, None).or_else(|| Work::of_call(&call, Some(output?)));
            work.unwrap_or_else(|| Work::unknown(&call))
        });
        let kernel = &mut kernels[position];
        kernel.work = Some(if position == main { work.clone() } else { work.clone().uncounted() });
        kernel.tensor_cores = Some(kernel.run.name.uses_tensor_cores);
    }
}
