//! Flops and bytes: which formula belongs to which operator.

mod attention;
mod call;
mod convolution;
mod experts;
mod expression;
mod formulas;
mod memory;
mod pointwise;
mod product;
mod tensor;

use std::fmt::Display;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use self::attention::{Layout, attention};
pub(crate) use self::call::{Argument, Call, Value};
pub(crate) use self::convolution::gradient_shape;
pub(crate) use self::experts::{hides_experts, routed};
pub(crate) use self::formulas::Formulas;
use self::pointwise::{Binary, binary, per_element, unary};
pub(crate) use self::tensor::{Shape, Tensor, Type};
use crate::cell::Joined;
use crate::kernel::{Run, Text};

pub(crate) const NO_PARAMS: &str = "na=na,";

type Formula = fn(&Case<'_>) -> Option<Work>;

/// The operators that PyProf knows. Their counterparts in `aten::` have the same names.
const FORMULAS: &[(&str, Formula)] = &[
    ("mm bmm", |case| product::matrices(case, 0)),
    ("addmm", |case| product::matrices(case, 1)),
    ("matmul", product::matmul),
    ("linear", product::linear),
    ("conv1d conv2d", convolution::functional),
    ("scaled_dot_product_attention", |case| attention(case, Layout::HeadsFirst)),
    ("LSTMCell", |case| product::recurrent(case, 4)),
    ("GRUCell", |case| product::recurrent(case, 3)),
    ("abs neg reciprocal ceil floor frac round trunc clamp sign", |case| unary(case, 1)),
    ("exp expm1 log log10 log1p log2 sqrt rsqrt sigmoid erf erfc erfinv", |case| unary(case, 20)),
    ("sin cos tan asin acos atan sinh cosh tanh", |case| unary(case, 20)),
    ("add sub rsub", |case| binary(case, Binary::Sum)),
    ("mul div truediv floordiv true_divide floor_divide", |case| binary(case, Binary::Product)),
    ("eq ne lt le gt ge", |case| binary(case, Binary::Comparison)),
    ("and or xor lshift rshift mod fmod remainder", |case| binary(case, Binary::Other(2, 1))),
    ("pow", |case| binary(case, Binary::Other(2, 20))),
    ("addcmul addcdiv lerp", |case| binary(case, Binary::Other(3, 3))),
    (
        "relu relu6 leaky_relu prelu rrelu elu celu selu gelu silu mish threshold hardtanh \
         hardshrink softshrink tanhshrink softplus softsign logsigmoid hardswish hardsigmoid",
        |case| per_element(case, 1, [2, 3]),
    ),
    ("softmax", |case| per_element(case, 40, [3, 5])),
    ("log_softmax", |case| per_element(case, 21, [3, 5])),
    ("batch_norm", |case| Some(per_element(case, 8, [4, 5])?.once(case))),
    ("dropout", |case| per_element(case, 5, [2, 2])),
    ("sum", |case| Some(case.keyed(|input| (input.count(), input.bytes()))?.once(case))),
    ("norm", |case| Some(case.keyed(|input| (2 * input.count() + 1, input.bytes()))?.once(case))),
    ("mean", pointwise::mean),
    ("mse_loss", pointwise::mse_loss),
    ("embedding", memory::embedding),
    ("half bfloat16 float double byte char short int long bool", memory::convert),
    ("to", |case| per_element(case, 0, [2, 2])),
    ("copy", memory::copy),
    ("clone contiguous gather", |case| case.keyed(|input| (0, 2 * input.bytes()))),
    ("any", |case| case.keyed(|input| (0, input.bytes()))),
    ("reshape", |case| case.keyed(|_| (0, 0))),
    ("cat", memory::cat),
    ("index_select", memory::index_select),
    ("masked_scatter", memory::masked_scatter),
    ("masked_select", memory::masked_select),
    ("nonzero", memory::nonzero),
    ("zeros ones full", memory::create),
    ("zeros_like ones_like full_like zero fill", |case| per_element(case, 0, [1, 1])),
    ("randperm", memory::randperm),
    ("adam", memory::adam),
];

/// Further names under which traces record that work.
const TRACED: &[(&str, Formula)] = &[
    ("baddbmm addbmm addmv addmm_activation", |case| product::matrices(case, 1)),
    ("mv dot int_mm", |case| product::matrices(case, 0)),
    ("conv3d", convolution::functional),
    ("convolution", convolution::general),
    ("cudnn_convolution miopen_convolution", convolution::backend),
    (
        "scaled_dot_product_flash_attention scaled_dot_product_efficient_attention \
         scaled_dot_product_cudnn_attention cudnn_attention \
         scaled_dot_product_fused_attention_overrideable",
        |case| attention(case, Layout::HeadsFirst),
    ),
    ("flash_attention efficient_attention flash_attn", |case| attention(case, Layout::HeadsSecond)),
    ("thnn_fused_lstm_cell", |case| product::gates(case, "LSTMCell", 4)),
    ("thnn_fused_gru_cell", |case| product::gates(case, "GRUCell", 3)),
    ("clamp_min clamp_max sgn logical_not bitwise_not", |case| unary(case, 1)),
    (
        "logical_and logical_or logical_xor bitwise_and bitwise_or bitwise_xor \
         bitwise_left_shift bitwise_right_shift maximum minimum",
        |case| binary(case, Binary::Other(2, 1)),
    ),
    ("exp2 asinh acosh atanh sinc logit lgamma digamma", |case| unary(case, 20)),
    ("atan2 hypot xlogy logaddexp", |case| binary(case, Binary::Other(2, 20))),
    ("log_sigmoid prelu_kernel rrelu_with_noise", |case| per_element(case, 1, [2, 3])),
    (
        "native_batch_norm native_batch_norm_legit native_batch_norm_legit_no_training \
         native_batch_norm_legit_functional batch_norm_with_update batch_norm_no_update \
         cudnn_batch_norm miopen_batch_norm",
        |case| per_element(case, 8, [4, 5]),
    ),
    ("native_dropout fused_dropout", |case| per_element(case, 5, [2, 2])),
    ("linalg_vector_norm", |case| case.keyed(|input| (2 * input.count() + 1, input.bytes()))),
    ("embedding_dense", memory::embedding),
    ("to_copy", |case| per_element(case, 0, [2, 2])),
    ("all", |case| case.keyed(|input| (0, input.bytes()))),
    ("fused_adam fused_adamw", memory::fused_adam),
];

/// What a formula is applied to.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    call: &'a Call,
    backward: bool,
    /// In PyProf's records, each kernel is costed alone. In a trace, the whole call is.
    kernel: Option<&'a Run>,
    sub: u32,
    /// The shape of the result, where only the backward pass shows it.
    output: Option<&'a Shape>,
}

impl Case<'_> {
    fn input(&self) -> Option<&Tensor> {
        self.call.tensors().next()
    }

    /// Flops and bytes from the first tensor, which shows as `T=(2,3),fp32,`.
    fn keyed(&self, cost: impl Fn(&Tensor) -> (u128, u128)) -> Option<Work> {
        let input = self.input()?;
        let (flops, bytes) = cost(input);
        Some(Work::new(format_args!("T={},{},", input.shape, input.element), flops, bytes))
    }
}

/// Whether tensor cores could do the work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Product,
    /// The addition that follows the product in `linear`.
    Bias,
    Other,
}

#[derive(Debug, Clone)]
pub(crate) struct Work {
    pub params: Text,
    pub flops: u128,
    pub bytes: u128,
    pub unit: Unit,
    /// False where there is no formula.
    pub is_estimate: bool,
    /// The bytes of an element of what it computes with.
    pub width: u8,
    /// Whether it is two equal parts with a kernel each, as a convolution's two gradients are.
    pub has_halves: bool,
}

impl Work {
    fn new(params: impl Display, flops: u128, bytes: u128) -> Self {
        Self {
            params: params.to_string().into(),
            flops,
            bytes,
            unit: Unit::Other,
            is_estimate: true,
            width: 0,
            has_halves: false,
        }
    }

    /// Takes the width from the narrowest of the first two tensors of real numbers, as a result or a bias may come first.
    fn sized(self, call: &Call) -> Self {
        let is_number = |tensor: &&Tensor| {
            tensor.count() > 1 && (!tensor.element.is_integer() || tensor.element.size() == 1)
        };
        let widths = call.tensors().filter(is_number).take(2).map(|tensor| tensor.element.size());
        Self { width: widths.min().unwrap_or(0) as u8, ..self }
    }

    /// The work of one kernel in PyProf's records.
    pub fn of_kernel(call: &Call, backward: bool, kernel: &Run, sub: u32) -> Option<Self> {
        let name = if call.operator == "forward" { &call.module } else { &call.operator };
        let case = Case { call, backward, kernel: Some(kernel), sub, output: None };
        known(name.trim_matches('_')).or_else(|| reflected(name))?(&case)
            .map(|work| work.sized(call))
    }

    /// The whole work of a call in a trace, where a backward operator has its own name.
    pub fn of_call(call: &Call, output: Option<&Shape>) -> Option<Self> {
        static TRACED_BY_NAME: LazyLock<Index> = LazyLock::new(|| index(TRACED));
        let (bare, backward) = call.stem();
        let each = bare.strip_prefix("foreach_");
        let bare = each.unwrap_or(bare);
        let formula = known(bare).or_else(|| TRACED_BY_NAME.get(bare).copied());
        let formula = formula.or_else(|| reflected(&call.operator))?;
        let case = Case { call, backward, kernel: None, sub: 0, output };
        let work =
            if each.is_some() { pointwise::for_each(&case, formula) } else { formula(&case) };
        let is_complex = case.input().is_some_and(|it| it.element.name.starts_with("complex"));
        work.map(|work| {
            let reals = if is_complex && work.unit == Unit::Product { 4 } else { 1 };
            Self { flops: work.flops.saturating_mul(reals), ..work }.sized(call)
        })
    }

    /// Only the shapes, for a call without a formula.
    pub fn unknown(call: &Call) -> Self {
        let shapes = Joined(call.tensors().map(|tensor| &tensor.shape), ',');
        let types = Joined(call.tensors().map(|tensor| format!("'{}'", tensor.element.name)), ',');
        Self { is_estimate: false, ..Self::new(format_args!("T=[{shapes}],[{types}]"), 0, 0) }
    }

    /// For an operator whose shapes were not recorded.
    pub fn without_shapes(operator: &str) -> Self {
        let is_product = ["mm", "addmm", "bmm", "baddbmm", "matmul", "linear"].contains(&operator);
        Self { is_estimate: false, ..Self::new(NO_PARAMS, 0, 0) }.on(if is_product {
            Unit::Product
        } else {
            Unit::Other
        })
    }

    /// The same shapes, for a kernel that does not count the work.
    pub fn uncounted(self) -> Self {
        Self { flops: 0, bytes: 0, ..self }
    }

    /// Counted only on an operator's first kernel.
    fn once(self, case: &Case<'_>) -> Self {
        if case.sub == 0 { self } else { self.uncounted() }
    }

    fn on(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }
}

type Index = FxHashMap<&'static str, Formula>;

fn index(table: &[(&'static str, Formula)]) -> Index {
    let rows = table.iter().flat_map(|&(names, formula)| {
        names.split_ascii_whitespace().map(move |name| (name, formula))
    });
    rows.collect()
}

fn known(name: &str) -> Option<Formula> {
    static BY_NAME: LazyLock<Index> = LazyLock::new(|| index(FORMULAS));
    BY_NAME.get(name).copied()
}

/// `__radd__` and `__iadd__` are `add`.
fn reflected(name: &str) -> Option<Formula> {
    known(name.strip_prefix("__")?.trim_end_matches('_').strip_prefix(['r', 'i'])?)
}
