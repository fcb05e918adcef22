//! A call of an operator, as a marker or a trace records it.

use std::borrow::Cow;

use super::tensor::Tensor;

#[derive(Debug, Clone, Default)]
pub(crate) struct Call {
    pub module: String,
    pub operator: String,
    pub arguments: Vec<Argument>,
}

#[derive(Debug, Clone)]
pub(crate) struct Argument {
    /// Empty if it is given by position.
    pub name: String,
    pub value: Value,
}

#[derive(Debug, Clone)]
pub(crate) enum Value {
    Tensor(Tensor),
    Tensors(Vec<Tensor>),
    Integer(i64),
    /// Any other number, or one whose value was not recorded.
    Number,
    Integers(Vec<i64>),
    Text(String),
    /// `None`, or something that was not recorded.
    Other,
}

impl Value {
    pub fn tensors(&self) -> &[Tensor] {
        match self {
            Self::Tensor(tensor) => std::slice::from_ref(tensor),
            Self::Tensors(tensors) => tensors,
            _ => &[],
        }
    }

    /// A list of integers, or one alone.
    pub fn integers(&self) -> Option<&[i64]> {
        match self {
            Self::Integer(integer) => Some(std::slice::from_ref(integer)),
            Self::Integers(integers) => Some(integers),
            _ => None,
        }
    }

    /// A tensor, or a number as a tensor without dimensions.
    pub fn operand(&self) -> Option<Cow<'_, Tensor>> {
        match self {
            Self::Tensor(tensor) => Some(Cow::Borrowed(tensor)),
            Self::Integer(_) => Some(Cow::Owned(Tensor::scalar("int32"))),
            Self::Number => Some(Cow::Owned(Tensor::scalar("float32"))),
            _ => None,
        }
    }
}

impl Call {
    /// A traced operator's name without its marks, and whether it is of the backward pass.
    pub fn stem(&self) -> (&str, bool) {
        let name = self.operator.trim_matches('_').trim_end_matches("_forward");
        name.split_once("_backward").map_or((name, false), |(forward, _)| (forward, true))
    }

    /// The argument with this name, or else at this position.
    pub fn get(&self, position: usize, name: &str) -> Option<&Value> {
        let named = self.arguments.iter().find(|argument| argument.name == name);
        let placed = || self.arguments.get(position).filter(|argument| argument.name.is_empty());
        named.or_else(placed).map(|argument| &argument.value)
    }

    pub fn tensors(&self) -> impl Iterator<Item = &Tensor> + Clone {
        self.arguments.iter().flat_map(|argument| argument.value.tensors())
    }

    /// `N` tensors in a row, after `skipped` others.
    pub fn tensors_from<const N: usize>(&self, skipped: usize) -> Option<[&Tensor; N]> {
        self.tensors().skip(skipped).take(N).collect::<Vec<_>>().try_into().ok()
    }

    /// The tensors and numbers that it computes with, without its settings.
    pub fn operands(&self) -> impl Iterator<Item = Cow<'_, Tensor>> {
        const NAMES: [&str; 6] = ["", "input", "other", "exponent", "tensor1", "tensor2"];
        let given = self.arguments.iter().filter(|argument| NAMES.contains(&&*argument.name));
        given.filter_map(|argument| argument.value.operand())
    }
}
