//! Convolutions in one to three dimensions, forward and backward.

use std::fmt::Write;

use super::tensor::{Shape, Tensor, count};
use super::{Call, Case, Value, Work};
use crate::name::Name;

/// Kernels that convolve one group at a time, besides those that use tensor cores.
const PER_GROUP: &str = "\
    _s884cudnn_ _s1688cudnn_ _scudnn_ _sgemm_ _gcgemm_ winograd3x3Kernel dgrad_1x1_stride_2x2 \
    fermiPlusCgemmLDS128_batched implicit_convolve_sgemm dgrad2d_alg1_1 wgrad_alg0_engine \
    dgrad_engine implicit_gemm Cijk_ miopenSp3AsmConv";
const ALL_GROUPS: &str = "2d_grouped_direct_kernel spatialDepthwiseConvolutionUpdateOutput";

/// Padding, stride and dilation along each axis.
type Steps = [Vec<i64>; 3];

/// What only a transposed convolution needs to size its result.
struct Transposed {
    padding: Vec<i64>,
    groups: i64,
}

impl Transposed {
    /// Where the flag was not recorded: the weights start with the input's channels, and either not with
    /// the result's, or the result is the larger.
    fn told_by(input: &Tensor, weights: &Tensor, output: &Shape) -> Option<Self> {
        let (&[first, second, ..], &[_, taken, ..], &[_, given, ..]) =
            (&*weights.shape, &*input.shape, &**output)
        else {
            return None;
        };
        let is_transposed = first == taken && (first != given || count(output) > input.count());
        Some(Self {
            padding: axes(None, weights, 0)?,
            groups: given.checked_div(second)?.try_into().ok()?,
        })
        .filter(|_| is_transposed)
    }
}

struct Convolution<'a> {
    input: &'a Tensor,
    weights: &'a Tensor,
    output: Shape,
    /// Old traces do not record them.
    steps: Option<Steps>,
    transposed: bool,
}

/// `conv2d(input, weight, bias, stride, padding, dilation, groups)`.
pub fn functional(case: &Case<'_>) -> Option<Work> {
    let [input, weights] = case.call.tensors_from(0)?;
    let steps = steps(case.call, weights, [4, 3, 5]);
    let convolution = Convolution::new(input, weights, steps, case.output, None)?;
    let work = convolution.work(1)?;
    let Some(kernel) = case.kernel else { return Some(work) };
    let (flops, bytes) = convolution.share_of(&kernel.name, &work)?;
    Some(Work { flops, bytes, ..work })
}

/// `aten::convolution` and `aten::convolution_backward`, whose arguments come one place later.
pub fn general(case: &Case<'_>) -> Option<Work> {
    let (call, shift) = (case.call, usize::from(case.backward));
    let [input, weights] = call.tensors_from(shift)?;
    let output = if case.backward { gradient_shape(call) } else { case.output };
    let extra = match call.get(6 + shift, "transposed") {
        Some(Value::Integer(1)) => Some(Transposed {
            padding: axes(call.get(7 + shift, "output_padding"), weights, 0)?,
            groups: *call.get(8 + shift, "groups")?.integers()?.first()?,
        }),
        Some(Value::Integer(_)) => None,
        _ => output.and_then(|output| Transposed::told_by(input, weights, output)),
    };
    let steps = steps(call, weights, [4, 3, 5].map(|position| position + shift));
    let passes = match call.get(10, "output_mask").and_then(Value::integers) {
        _ if !case.backward => 1,
        Some([input, weights, ..]) => u128::from(*input != 0) + u128::from(*weights != 0),
        _ => 2,
    };
    Some(Work {
        has_halves: passes == 2,
        ..Convolution::new(input, weights, steps, output, extra)?.work(passes)?
    })
}

/// cuDNN's and MIOpen's own operators. Backward, each gradient is a call of its own inside this
/// one, so the work is that of one.
pub fn backend(case: &Case<'_>) -> Option<Work> {
    let call = case.call;
    if case.backward {
        let [input, gradient, weights] = call.tensors_from(0)?;
        return Convolution::new(input, weights, None, Some(&gradient.shape), None)?.work(1);
    }
    let [input, weights] = call.tensors_from(0)?;
    let bias = usize::from(call.operator.contains("miopen"));
    let steps = steps(call, weights, [2, 3, 4].map(|position| position + bias));
    Convolution::new(input, weights, steps, case.output, None)?.work(1)
}

/// The shape of a convolution's result, from a call of its backward operator.
pub fn gradient_shape(call: &Call) -> Option<&Shape> {
    let position = match &*call.operator {
        "convolution_backward" => 0,
        "cudnn_convolution_backward" | "miopen_convolution_backward" => 1,
        _ => return None,
    };
    Some(&call.tensors().nth(position)?.shape)
}

/// A setting for each axis of the filter, from one number or a list.
fn axes(value: Option<&Value>, weights: &Tensor, default: i64) -> Option<Vec<i64>> {
    let rank = weights.shape.len().checked_sub(2)?;
    let all = match *value.map_or(Some(&[default][..]), Value::integers)? {
        [one] => vec![one; rank],
        ref each => each.to_vec(),
    };
    (all.len() == rank && all.iter().all(|&it| u32::try_from(it).is_ok())).then_some(all)
}

fn steps(call: &Call, weights: &Tensor, [padding, stride, dilation]: [usize; 3]) -> Option<Steps> {
    let stride = axes(call.get(stride, "stride"), weights, 1)?;
    let dilation = axes(call.get(dilation, "dilation"), weights, 1)?;
    let padding = match call.get(padding, "padding") {
        Some(Value::Text(mode)) if mode == "same" => {
            let spans = weights.shape[2..].iter().zip(&dilation);
            spans.map(|(&size, &step)| Some(step.checked_mul(size as i64 - 1)? / 2)).collect()
        }
        Some(Value::Text(_)) => axes(None, weights, 0),
        given => axes(given, weights, 0),
    }?;
    Some([padding, stride, dilation])
}

impl<'a> Convolution<'a> {
    fn new(
        input: &'a Tensor,
        weights: &'a Tensor,
        steps: Option<Steps>,
        output: Option<&Shape>,
        extra: Option<Transposed>,
    ) -> Option<Self> {
        let &[first, second, ref filter @ ..] = &*weights.shape else { return None };
        let (outer, space) = input.shape.split_at(input.shape.len().checked_sub(filter.len())?);
        let (_, batch) = outer.split_last()?;
        let computed = |[padding, stride, dilation]: &Steps| {
            let mut sizes = vec![count(batch) as i128, first.into()];
            for axis in 0..filter.len() {
                let [size, padding, stride] =
                    [space[axis] as i64, padding[axis], stride[axis]].map(i128::from);
                let reach = i128::from(dilation[axis]) * (i128::from(filter[axis]) - 1);
                sizes.push(match &extra {
                    None => 1 + (size + 2 * padding - reach - 1).checked_div_euclid(stride)?,
                    Some(extra) => {
                        (size - 1) * stride - 2 * padding
                            + reach
                            + i128::from(extra.padding[axis])
                            + 1
                    }
                });
            }
            if let Some(extra) = &extra {
                sizes[1] = i128::from(second) * i128::from(extra.groups);
            }
            Shape::new(sizes)
        };
        let output = output.cloned().or_else(|| computed(steps.as_ref()?))?;
        let fits = (1..=3).contains(&filter.len()) && output.len() == weights.shape.len();
        fits.then_some(Self { input, weights, output, steps, transposed: extra.is_some() })
    }

    /// The channels and the extent of the input.
    fn inner(&self) -> &[u64] {
        &self.input.shape[self.input.shape.len() + 1 - self.weights.shape.len()..]
    }

    fn groups(&self) -> Option<u64> {
        let channels = if self.transposed { self.output[1] } else { self.inner()[0] };
        channels.checked_div(self.weights.shape[1]).filter(|&groups| groups > 0)
    }

    fn work(&self, passes: u128) -> Option<Work> {
        let positions = if self.transposed { self.input.count() } else { count(&self.output) };
        let flops = 2 * positions * count(&self.weights.shape[1..]);
        let elements = self.input.count() + self.weights.count() + count(&self.output);
        Some(Work::new(
            self.params()?,
            passes * flops,
            passes * elements * self.input.element.size(),
        ))
    }

    /// The flops and bytes of one kernel in PyProf's records.
    fn share_of(&self, kernel: &Name, whole: &Work) -> Option<(u128, u128)> {
        let (groups, size) = (u128::from(self.groups()?), self.input.element.size());
        let (input, output) = (self.input.count(), count(&self.output));
        Some(if kernel.has_any(ALL_GROUPS) {
            (whole.flops, whole.bytes)
        } else if kernel.uses_tensor_cores || kernel.has_any(PER_GROUP) {
            (whole.flops / groups, size * (input + self.weights.count() + output) / groups)
        } else if kernel.has_any("calc_bias_diff") {
            (output, 2 * size * output)
        } else {
            (0, 0)
        })
    }

    /// cuDNN's letters for the sizes. One dimension shows as two, with a height of 1.
    fn params(&self) -> Option<String> {
        fn axes(text: &mut String, keys: [&str; 3], values: &[impl ToString], flat: u8) {
            let height = (values.len() == 1).then(|| flat.to_string());
            let values: Vec<_> =
                height.into_iter().chain(values.iter().map(|it| it.to_string())).collect();
            for (key, value) in keys[3 - values.len()..].iter().zip(values) {
                let _ = write!(text, "{key}={value},");
            }
        }
        let mut text = format!("N={},C={},", self.output[0], self.inner()[0]);
        axes(&mut text, ["D", "H", "W"], &self.inner()[1..], 1);
        write!(text, "K={},", self.output[1]).ok()?;
        axes(&mut text, ["O", "P", "Q"], &self.output[2..], 1);
        axes(&mut text, ["T", "R", "S"], &self.weights.shape[2..], 1);
        if let Some([padding, stride, dilation]) = &self.steps {
            axes(&mut text, ["pd", "ph", "pw"], padding, 0);
            axes(&mut text, ["F", "U", "V"], stride, 1);
            axes(&mut text, ["dd", "dh", "dw"], dilation, 1);
        }
        write!(text, "g={},{},", self.groups()?, self.input.element).ok()?;
        Some(text)
    }
}
