//! The way of traces: a kernel belongs to the innermost operator around its launch, and that
//! operator's work counts once.

use super::cost::{Owner, call, cost};
use super::graphs::captured_launches;
use super::origins::Origins;
use super::timeline::Timeline;
use crate::kernel::Origin;
use crate::work::{Formulas, Work};
use crate::{Error, Kernel, Profile};

/// Parts of the names of operators whose inner spans are only a backend's variants of them.
const LAYERED: [&str; 2] = ["conv", "attention"];
/// The outermost of those variants that record every setting as numbers.
const DESCRIBING: [&str; 4] =
    ["::convolution", "::_convolution", "_convolution_backward", "_attention"];

pub(crate) fn link(mut timeline: Timeline, formulas: &Formulas) -> Result<Profile, Error> {
    let runs = timeline.finish();
    let launches: Vec<_> = runs.iter().map(|run| run.launch).collect();
    let captured = captured_launches(&timeline, &runs);
    let mut kernels: Vec<_> = (1..)
        .zip(runs)
        .map(|(number, run)| {
            let tensor_cores = run.name.uses_tensor_cores.then_some(true);
            Kernel {
                number,
                sub: 0,
                call: number,
                is_pyprof: false,
                run,
                origin: Origin::default(),
                work: None,
                tensor_cores,
            }
        })
        .collect();
    let mut origins = Origins::new(&timeline);
    let mut owners = vec![None; kernels.len()];
    let mut has_kernel = vec![false; timeline.spans.len()];
    timeline.enclosing(&launches, |position, spans| {
        let thread = launches[position].and_then(|launch| timeline.thread_id(launch));
        kernels[position].origin = Origin { thread, ..origins.of(spans)? };
        owners[position] = owner(&timeline, spans);
        spans.iter().for_each(|&span| has_kernel[span] = true);
        Ok(())
    })?;
    if !captured.is_empty() {
        let probes: Vec<_> =
            (0..kernels.len()).map(|position| captured.get(&position).copied()).collect();
        timeline.enclosing(&probes, |position, spans| {
            // The annotations around a replay say more than those around the capture.
            let Origin { thread, layers, .. } = std::mem::take(&mut kernels[position].origin);
            kernels[position].origin = Origin { thread, layers, ..origins.of(spans)? };
            owners[position] = owner(&timeline, spans)
                .map(|owner| Owner { replay: launches[position].map(|it| it.start), ..owner });
            Ok(())
        })?;
    }
    origins.inherit(&mut kernels, &launches)?;
    cost(&timeline, formulas, &mut kernels, &owners);

    let idle = timeline.spans.iter().zip(has_kernel).filter(|(span, has_kernel)| {
        !has_kernel
            && !timeline.is_captured(span)
            && matches!(&*timeline.texts[span.name], "aten::mm" | "aten::addmm" | "aten::bmm")
    });
    let idle = idle.filter_map(|(span, _)| {
        Some((span.interval.start, Work::of_call(&call(&timeline, span, "")?, None)?.flops))
    });
    Ok(Profile { idle_products: idle.collect(), ..timeline.into_profile(kernels) })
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
        replay: None,
        innermost,
        described,
        counted: if is_one_gradient { innermost } else { described },
    })
}
