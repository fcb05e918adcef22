//! How PyTorch names its spans and records their inputs.

use serde_json::Value as Json;

use super::timeline::Role;
use crate::read::literal::Cursor;
use crate::read::marker;
use crate::work::{Argument, Call, Shape, Tensor, Type, Value};

const ENGINE: &str = "autograd::engine::evaluate_function: ";
/// Types of arguments that are not tensors, though they have a shape.
const NUMBERS: [&str; 5] = ["Scalar", "Int", "Double", "Bool", "SymInt"];

/// The role of an operator's span. Old traces and NVTX ranges give only the node's own name.
pub(crate) fn role(name: &str, may_be_bare: bool) -> Role {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_node = stem.ends_with("Backward") || stem.ends_with("AccumulateGrad");
    if name.starts_with(ENGINE) || may_be_bare && is_node { Role::Backward } else { Role::Operator }
}

/// The module and the operator in a span's name.
pub(crate) fn split(name: &str) -> (&str, &str) {
    let (module, name) = name.strip_prefix(ENGINE).map_or(("", name), |node| ("autograd", node));
    // A template's arguments have namespaces of their own.
    let head = name.split('<').next().unwrap_or(name);
    head.rfind("::").map_or((module, name), |at| (&name[..at], &name[at + 2..]))
}

/// Three parallel JSON arrays as one text, to be parsed if the operator launches a kernel.
pub(crate) fn inputs(shapes: &str, types: &str, values: &str) -> String {
    let or_empty = |array| if str::is_empty(array) { "[]" } else { array };
    if shapes.is_empty() {
        return String::new();
    }
    ["[", shapes, ",", or_empty(types), ",", or_empty(values), "]"].concat()
}

/// The call that a span records, if it has shapes. `kernel` tells the types that it lacks.
pub(crate) fn call(name: &str, inputs: &str, kernel: &str) -> Option<Call> {
    let (shapes, types, values): (Vec<Json>, Vec<Json>, Vec<Json>) =
        serde_json::from_str(inputs).ok()?;
    let tensor = |shape: &Json, element: Option<&str>| {
        let sizes: Option<Vec<_>> = shape.as_array()?.iter().map(Json::as_u64).collect();
        let element = element.map_or_else(|| Type::of_kernel(kernel), Type::named);
        Some(Tensor { shape: Shape::new(sizes?)?, element })
    };
    let value = |at: usize, shape: &Json| {
        let written = values.get(at).and_then(Json::as_str).unwrap_or_default();
        let literal = || Cursor::parse(written, marker::value).ok();
        match (types.get(at).and_then(Json::as_str), shape.as_array()?.as_slice()) {
            (_, list @ [Json::Array(_), ..]) => {
                list.iter().map(|it| tensor(it, None)).collect::<Option<_>>().map(Value::Tensors)
            }
            (None, []) => Some(Value::Number),
            (Some(kind), _) if NUMBERS.contains(&kind) => literal().or(Some(Value::Number)),
            (Some(kind), _) if kind.is_empty() || kind.ends_with("List") => literal(),
            (Some("String" | "Device" | "None"), _) => None,
            (element, _) => tensor(shape, element).map(Value::Tensor),
        }
    };
    let arguments = shapes.iter().enumerate().map(|(at, shape)| Argument {
        name: String::new(),
        value: value(at, shape).unwrap_or(Value::Other),
    });
    let (module, operator) = split(name);
    let mut call =
        Call { module: module.into(), operator: operator.into(), arguments: arguments.collect() };
    if types.is_empty() {
        regroup(&mut call);
    }
    Some(call)
}

/// An NVTX range has the tensors of its lists one after another. Lists that go together have the same shapes.
fn regroup(call: &mut Call) {
    const MOST_LISTS: [(&str, usize); 4] = [
        ("_fused_adam", 5),
        ("_foreach_addc", 3),
        (
            "_foreach_add _foreach_sub _foreach_mul _foreach_div _foreach_lerp _foreach_copy _foreach_pow _foreach_m",
            2,
        ),
        ("_foreach_", 1),
    ];
    let Some(&(_, most)) = MOST_LISTS
        .iter()
        .find(|(starts, _)| starts.split(' ').any(|start| call.operator.starts_with(start)))
    else {
        return;
    };
    let is_single = |argument: &&Argument| matches!(argument.value, Value::Tensor(_));
    let flat: Vec<_> = call
        .arguments
        .iter()
        .take_while(is_single)
        .flat_map(|it| it.value.tensors())
        .cloned()
        .collect();
    let repeats = |len: usize| flat.iter().zip(&flat[len..]).all(|(a, b)| a.shape == b.shape);
    let lists = (1..=most.min(flat.len()))
        .rfind(|&lists| flat.len().is_multiple_of(lists) && repeats(flat.len() / lists));
    if let Some(lists) = lists {
        let grouped = flat
            .chunks(flat.len() / lists)
            .map(|list| Argument { name: String::new(), value: Value::Tensors(list.into()) });
        call.arguments.splice(..flat.len(), grouped);
    }
}

/// The text of an NVTX range, such as `aten::add, seq = 5, op_id = 9, sizes = [[2], [2], []]`.
pub(crate) struct Range<'a> {
    pub name: &'a str,
    pub role: Role,
    pub sequence: Option<i64>,
    pub inputs: String,
}

impl<'a> Range<'a> {
    pub fn parse(text: &'a str) -> Self {
        let plain = |name, role| Self { name, role, sequence: None, inputs: String::new() };
        if ["{'mod'", "{'traceMarker'", "{'strRepr'"].iter().any(|start| text.starts_with(start)) {
            return plain(text, Role::Marker);
        }
        let fields = [", seq = ", ", op_id = ", ", sizes = "].map(|key| text.split_once(key));
        let name = fields.iter().flatten().map(|(name, _)| *name).min_by_key(|name| name.len());
        let Some(name) = name.or(text.starts_with("aten::").then_some(text)) else {
            return plain(text, Role::Layer);
        };
        let [sequence, _, sizes] = fields.map(|field| field.map_or("", |(_, rest)| rest));
        Self {
            name,
            role: if name.ends_with("backward") { Role::Backward } else { role(name, true) },
            sequence: sequence.split(',').next().and_then(|number| number.trim().parse().ok()),
            inputs: inputs(
                sizes[..sizes.find(char::is_alphabetic).unwrap_or(sizes.len())]
                    .trim_end_matches([',', ' ']),
                "",
                "",
            ),
        }
    }
}
