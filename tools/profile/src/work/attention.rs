//! Scaled dot-product attention.

use super::tensor::{Tensor, count};
use super::{Case, Unit, Value, Work};

#[derive(Clone, Copy)]
pub enum Layout {
    /// Batch, heads, tokens, width.
    HeadsFirst,
    /// Batch, tokens, heads, width.
    HeadsSecond,
}

/// Where each operator has its `is_causal`, forward and backward, and whether the diagonal then ends in the
/// last key rather than starting in the first.
const CAUSAL: [(&str, [usize; 2], bool); 9] = [
    ("scaled_dot_product_attention", [5, 5], false),
    ("scaled_dot_product_flash_attention", [4, 11], true),
    ("scaled_dot_product_efficient_attention", [6, 11], false),
    ("scaled_dot_product_cudnn_attention", [6, 14], false),
    ("scaled_dot_product_fused_attention_overrideable", [5, 13], false),
    ("flash_attention", [8, 11], true),
    ("efficient_attention", [9, 14], false),
    ("cudnn_attention", [10, 14], false),
    ("flash_attn", [5, 11], true),
];

/// Where those that have one have their `window_size_left`.
const WINDOWS: [(&str, [usize; 2]); 2] = [("flash_attention", [11, 15]), ("flash_attn", [6, 12])];

/// How many earlier keys a query sees, if not all.
fn window(case: &Case<'_>) -> Option<u128> {
    let (_, places) = WINDOWS.iter().find(|(name, _)| *name == case.call.stem().0)?;
    let given = case.call.get(places[usize::from(case.backward)], "window_size_left")?;
    (*given.integers()?.first()?).try_into().ok()
}

/// Twice the scores of `queries` and `keys` that a traced call computes.
fn doubled_scores(case: &Case<'_>, queries: u128, keys: u128) -> u128 {
    let row = CAUSAL.iter().find(|(name, ..)| case.kernel.is_none() && *name == case.call.stem().0);
    let mask = row.and_then(|(_, places, ends_last)| {
        match case.call.get(places[usize::from(case.backward)], "is_causal")? {
            // The efficient kernels have a second kind of mask.
            Value::Integer(kind @ 1..) => Some(*ends_last || *kind == 2),
            _ => None,
        }
    });
    let square = queries.min(keys).pow(2);
    match mask {
        None => 2 * queries * keys,
        Some(true) if keys >= queries => {
            // A window takes off the triangle of a mask that ends so many keys earlier.
            let far = window(case).map_or(0, |window| keys.saturating_sub(window));
            2 * queries * keys - square - (far.pow(2) - far.saturating_sub(queries).pow(2))
        }
        Some(ends_last) if ends_last == (keys > queries) => 2 * queries * keys - square,
        Some(_) => square,
    }
}

/// Two products forward, and five backward, where the scores are computed again. Only a causal mask
/// lowers the count.
pub fn attention(case: &Case<'_>, layout: Layout) -> Option<Work> {
    // A traced backward call has the gradient first.
    let shift = usize::from(case.backward && case.kernel.is_none());
    let [query, key, value] = case.call.tensors_from(shift)?;
    let sizes = |tensor: &Tensor| match (layout, &*tensor.shape) {
        (Layout::HeadsSecond, &[batch, tokens, heads, width])
        | (Layout::HeadsFirst, &[batch, heads, tokens, width]) => {
            Some([batch, heads, tokens, width].map(u128::from))
        }
        (Layout::HeadsFirst, &[ref outer @ .., tokens, width]) => {
            Some([count(outer), 1, tokens.into(), width.into()])
        }
        _ => None,
    };
    let ([b, h, l, e], [_, _, s, _], [_, _, _, v]) = (sizes(query)?, sizes(key)?, sizes(value)?);
    let (widths, passes) = if case.backward { (3 * e + 2 * v, 2) } else { (e + v, 1) };
    let flops = (b * h * doubled_scores(case, l, s)).checked_mul(widths)?;
    let output = b * h * l * v * query.element.size();
    let bytes = passes * (query.bytes() + key.bytes() + value.bytes() + output);
    let params = format_args!("B={b},H={h},L={l},S={s},E={e},V={v},{},", query.element);
    let work = Work::new(params, flops, bytes).on(Unit::Product);
    Some(match case.kernel {
        Some(kernel) if !kernel.name.uses_tensor_cores => work.uncounted(),
        _ => work,
    })
}
