//! Operators that do the same for each element.

use super::tensor::{Shape, Tensor, count};
use super::{Argument, Call, Case, Formula, Value, Work};
use crate::cell::Joined;

/// So many flops per element, and so many passes over the input, forward and backward.
pub fn per_element(case: &Case<'_>, flops: u128, passes: [u128; 2]) -> Option<Work> {
    let input = case.input()?;
    Some(Work::new(
        input,
        flops * input.count(),
        passes[usize::from(case.backward)] * input.bytes(),
    ))
}

pub fn unary(case: &Case<'_>, flops: u128) -> Option<Work> {
    if case.kernel.is_none() {
        // A traced `tanh_backward` only multiplies by what the forward pass kept.
        return per_element(case, if case.backward { 1 } else { flops }, [2, 3]);
    }
    let operands: Vec<_> = case.call.operands().collect();
    let input = operands.first()?;
    Some(Work::new(Joined(&operands, ';'), flops * input.count(), 2 * input.bytes()))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Binary {
    Sum,
    Product,
    Comparison,
    /// With this many operands, and this many flops per element of the result.
    Other(usize, u128),
}

pub fn binary(case: &Case<'_>, kind: Binary) -> Option<Work> {
    let (arity, flops) =
        if let Binary::Other(arity, flops) = kind { (arity, flops) } else { (2, 1) };
    // A trace lists settings and the output by position too.
    let listed = if case.kernel.is_some() { usize::MAX } else { arity };
    let operands: Vec<_> = case.call.operands().take(listed).collect();
    let size = if kind == Binary::Comparison { 1 } else { operands.first()?.element.size() };
    let shape = operands.first().map(|first| first.shape.clone())?;
    let shape =
        operands[1..].iter().try_fold(shape, |all, it| Shape::broadcast(&all, &it.shape))?;
    let (elements, output) = (count(&shape), count(&shape) * size);
    let (flops, bytes) = match kind {
        Binary::Sum if case.backward => (0, 2 * output),
        Binary::Product if case.backward => (elements, 3 * output),
        _ => (flops * elements, operands.iter().map(|it| it.bytes()).sum::<u128>() + output),
    };
    Some(Work::new(Joined(&operands, ';'), flops, bytes))
}

/// An optimiser's `_foreach_` operator, which applies `formula` to each tensor of its lists.
pub fn for_each(case: &Case<'_>, formula: Formula) -> Option<Work> {
    const MOST_OPERANDS: usize = 3;
    let tensors = case.call.get(0, "self")?.tensors();
    let elements: u128 = tensors.iter().map(Tensor::count).sum();
    let mut all = Work::new(format_args!("T=({elements},),{},", tensors.first()?.element), 0, 0);
    for at in 0..tensors.len() {
        let arguments = case.call.arguments.iter().take(MOST_OPERANDS).map(|argument| {
            let own = argument.value.tensors().get(at).cloned();
            Argument { name: String::new(), value: own.map_or(Value::Number, Value::Tensor) }
        });
        let call = Call { arguments: arguments.collect(), ..Call::default() };
        let work = formula(&Case { call: &call, ..*case })?;
        all.flops = all.flops.checked_add(work.flops)?;
        all.bytes = all.bytes.checked_add(work.bytes)?;
    }
    Some(all)
}

pub fn mean(case: &Case<'_>) -> Option<Work> {
    let input = case.input()?;
    Some(Work::new(input, input.count() + 1, input.bytes() + input.element.size()).once(case))
}

pub fn mse_loss(case: &Case<'_>) -> Option<Work> {
    // A traced backward call has the gradient first.
    let shift = usize::from(case.backward && case.kernel.is_none());
    let [input] = case.call.tensors_from(shift)?;
    let position = if case.kernel.is_some() { 4 } else { 2 + shift };
    let reduction = match case.call.get(position, "reduction") {
        Some(Value::Text(name)) => name,
        Some(Value::Integer(0)) => "none",
        Some(Value::Integer(2)) => "sum",
        _ => "mean",
    };
    let elements =
        input.count() * (2 + u128::from(reduction == "none") + u128::from(case.backward));
    let params = format_args!("T={},{},red={reduction},", input.shape, input.element);
    Some(Work::new(params, 2 * elements + 1, elements * input.element.size()))
}
