//! A mixture of experts whose weights are no arguments of its operator.

use super::{Call, Tensor, Unit, Work};
use crate::cell::Joined;

/// Whether it takes only tokens and a score for each expert, as vLLM's layer does.
pub(crate) fn hides_experts(operator: &str) -> bool {
    operator.starts_with("moe_forward")
}

/// The work of such a call, if those `inside` it pick the experts and touch their weights.
pub(crate) fn routed(call: &Call, inside: &[Call]) -> Option<Work> {
    let [tokens, scores] = call.tensors_from(0)?;
    let &[rows, experts] = &*scores.shape else { return None };
    let picking = inside.iter().find(|inner| inner.operator.eq_ignore_ascii_case("topk"))?;
    let picks = u32::try_from(*picking.get(1, "k")?.integers()?.first()?).ok()?;
    let choices = u128::from(rows) * u128::from(u64::from(picks).min(experts));

    let is_stack = |tensor: &&Tensor| tensor.shape.len() == 3 && tensor.shape[0] == experts;
    let stacks = inside.iter().flat_map(Call::tensors).filter(is_stack);
    // The first product has a gate, and so twice the weights of the second.
    let up = stacks.clone().max_by_key(|stack| stack.bytes()).filter(|it| it.bytes() > 0)?;
    let down = stacks.clone().find(|stack| 2 * stack.bytes() == up.bytes())?;
    let is_four_bit = ["uint8", "float4_e2m1fn_x2"].contains(&&*up.element.name);
    let weights = (up.count() + down.count()) * if is_four_bit { 2 } else { 1 };

    let experts = u128::from(experts);
    let flops = 2 * choices * weights.checked_div(experts)?;
    let bytes = 2 * tokens.bytes() + (up.bytes() + down.bytes()) / experts * choices.min(experts);
    let shapes = Joined([tokens, scores, up, down].into_iter(), ';');
    let work = Work::new(format_args!("{shapes};k={picks}"), flops, bytes);
    Some(work.sized(call).on(Unit::Product))
}
