//! Scaled dot-product attention.

use super::tensor::{Tensor, count};
use super::{Case, Unit, Work};

#[derive(Clone, Copy)]
pub enum Layout {
    /// Batch, heads, tokens, width.
    HeadsFirst,
    /// Batch, tokens, heads, width.
    HeadsSecond,
}

/// Two products forward, and five backward, where the scores are computed again. A mask does not
/// lower the count.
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
    let flops = (2 * b * h * l * s).checked_mul(widths)?;
    let output = b * h * l * v * query.element.size();
    let bytes = passes * (query.bytes() + key.bytes() + value.bytes() + output);
    let params = format_args!("B={b},H={h},L={l},S={s},E={e},V={v},{},", query.element);
    let work = Work::new(params, flops, bytes).on(Unit::Product);
    Some(match case.kernel {
        Some(kernel) if !kernel.name.uses_tensor_cores => work.uncounted(),
        _ => work,
    })
}
