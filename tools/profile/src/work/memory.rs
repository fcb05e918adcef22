//! Operators that mostly move data.

use super::tensor::{Shape, Tensor, Type};
use super::{Case, Value, Work};
use crate::cell::Joined;

/// The bytes of an index.
const INDEX: u128 = 8;

pub fn embedding(case: &Case<'_>) -> Option<Work> {
    let [a, b] = case.call.tensors_from(0)?;
    let (indices, table) = if a.element.is_integer() { (a, b) } else { (b, a) };
    let rows = indices.count() * u128::from(*table.shape.last()?) * table.element.size();
    let params = Joined([indices, table], ';');
    Some(match case.backward {
        false => Work::new(params, 0, indices.bytes() + 2 * rows),
        true => Work::new(params, 0, 3 * rows).once(case),
    })
}

/// `x.half()` and its like, which are named after their result.
pub fn convert(case: &Case<'_>) -> Option<Work> {
    let input = case.input()?;
    let output = input.count() * Type::named(&case.call.operator).size();
    Some(Work::new(input, 0, input.bytes() + output))
}

pub fn copy(case: &Case<'_>) -> Option<Work> {
    let [to, from] = case.call.tensors_from(0)?;
    let params = format_args!("T={},{},{},", to.shape, from.element, to.element);
    Some(Work::new(params, 0, from.bytes() + to.bytes()))
}

pub fn cat(case: &Case<'_>) -> Option<Work> {
    case.input()?;
    let bytes: u128 = case.call.tensors().map(Tensor::bytes).sum();
    Some(Work::new(Joined(case.call.tensors(), ';'), 0, 2 * bytes).once(case))
}

pub fn index_select(case: &Case<'_>) -> Option<Work> {
    let [input, indices] = case.call.tensors_from(0)?;
    let rank = input.shape.len() as i64;
    let dimension = match case.call.get(1, "dim") {
        Some(&Value::Integer(dimension)) => dimension,
        _ => (rank == 1).then_some(0)?,
    };
    let along = *input.shape.get(dimension.checked_rem_euclid(rank)? as usize)?;
    let picked = indices.count();
    let output = input.bytes().checked_div(along.into())? * picked;
    let params = format_args!("T={},D={dimension},I={picked},{},", input.shape, input.element);
    Some(Work::new(params, 0, 2 * output + INDEX * picked))
}

pub fn masked_scatter(case: &Case<'_>) -> Option<Work> {
    Some(case.keyed(|input| (0, 2 * input.bytes() + input.count()))?.once(case))
}

pub fn masked_select(case: &Case<'_>) -> Option<Work> {
    let [input, mask] = case.call.tensors_from(0)?;
    let params = format_args!("T={},M={},{},", input.shape, mask.shape, input.element);
    Some(Work::new(params, 0, 2 * input.bytes() + mask.bytes()).once(case))
}

pub fn nonzero(case: &Case<'_>) -> Option<Work> {
    let cost = |it: &Tensor| (0, it.bytes() + INDEX * it.count() * it.shape.len() as u128);
    Some(case.keyed(cost)?.once(case))
}

/// `zeros(2, 3)`, `ones((2, 3))` or `full((2, 3), 7)`.
pub fn create(case: &Case<'_>) -> Option<Work> {
    let call = case.call;
    let sizes = call.arguments.iter().filter(|it| it.name.is_empty() || it.name == "size");
    let shape = match call.get(0, "size")? {
        Value::Integers(sizes) => Shape::new(sizes.iter().copied()),
        Value::Integer(_) => {
            Shape::new(sizes.map_while(|it| it.value.integers()?.first().copied()))
        }
        _ => None,
    }?;
    let fill = call.get(1, "fill_value").filter(|_| call.operator == "full");
    let element =
        fill.and_then(Value::operand).map_or(Type::named("float"), |it| it.element.clone());
    let output = Tensor { shape, element };
    Some(Work::new(&output, 0, output.bytes()))
}

pub fn randperm(case: &Case<'_>) -> Option<Work> {
    let n = u128::try_from(*case.call.get(0, "n")?.integers()?.first()?).ok()?;
    Some(Work::new(format_args!("N={n},"), 3 * n, INDEX * n))
}

/// Reads and writes the weights and both moments, and reads the gradient.
pub fn adam(case: &Case<'_>) -> Option<Work> {
    let [weights, _, _, _, gradient] = case.call.tensors_from(0)?;
    // With mixed types it also writes a copy of the weights in the gradient's type.
    let copies = 1 + u128::from(weights.element != gradient.element);
    let params = format_args!("T={},{},{},", weights.shape, weights.element, gradient.element);
    Some(Work::new(params, 0, 6 * weights.bytes() + copies * gradient.bytes()).once(case))
}

/// The same for a list of weights.
pub fn fused_adam(case: &Case<'_>) -> Option<Work> {
    let weights = case.call.get(0, "self")?.tensors();
    let element = &weights.first()?.element;
    let count: u128 = weights.iter().map(Tensor::count).sum();
    Some(Work::new(
        format_args!("T=({count},),{element},{element},"),
        0,
        7 * count * element.size(),
    ))
}
