//! Arithmetic on the shapes of a call's arguments.

use super::{Call, Tensor, Value};
use crate::kernel::Text;

const MAX_TOKENS: usize = 500;

/// What a formula can ask about.
#[derive(Clone, Copy)]
pub(super) struct Facts<'a> {
    pub call: &'a Call,
    /// The annotations around it.
    pub layers: &'a [Text],
}

type Function = fn(Facts<'_>, &[i128]) -> Option<i128>;

/// Each with the number of its arguments.
const FUNCTIONS: [(&str, usize, Function); 13] = [
    ("size", 1, |facts, at| sum(facts.argument(at[0])?.tensors().iter().map(Tensor::count))),
    ("bytes", 1, |facts, at| sum(facts.argument(at[0])?.tensors().iter().map(Tensor::bytes))),
    ("width", 1, |facts, at| sum(facts.tensor(at[0]).map(|it| it.element.size()))),
    ("rank", 1, |facts, at| facts.tensor(at[0])?.shape.len().try_into().ok()),
    ("dim", 2, |facts, at| {
        let shape = &facts.tensor(at[0])?.shape;
        let axis = if at[1] < 0 { at[1] + shape.len() as i128 } else { at[1] };
        Some((*shape.get(usize::try_from(axis).ok()?)?).into())
    }),
    ("value", 1, |facts, at| Some((*facts.argument(at[0])?.integers()?.first()?).into())),
    ("all_bytes", 0, |facts, _| sum(facts.call.tensors().map(Tensor::bytes))),
    ("largest", 0, |facts, _| sum(facts.call.tensors().map(Tensor::count).max())),
    ("touched_bytes", 0, |facts, _| {
        sum(facts.touched().map(|(it, count)| count * it.element.size()))
    }),
    ("most_touched", 0, |facts, _| sum(facts.touched().map(|(_, count)| count).max())),
    ("min", 2, |_, pair| Some(pair[0].min(pair[1]))),
    ("max", 2, |_, pair| Some(pair[0].max(pair[1]))),
    ("matrix", 1, |_, flops| Some(flops[0])),
];

fn sum(amounts: impl IntoIterator<Item = u128>) -> Option<i128> {
    amounts.into_iter().sum::<u128>().try_into().ok()
}

impl<'a> Facts<'a> {
    /// Optional arguments may be left off the end.
    fn argument(self, at: i128) -> Option<&'a Value> {
        Some(self.call.get(at.try_into().ok()?, "?").unwrap_or(&Value::Other))
    }

    fn tensor(self, at: i128) -> Option<&'a Tensor> {
        self.argument(at)?.tensors().first()
    }

    /// Each tensor with its elements, or if it is a table that follows indices, those of their rows.
    fn touched(self) -> impl Iterator<Item = (&'a Tensor, u128)> {
        let earlier = std::iter::once(None).chain(self.call.tensors().map(Some));
        self.call.tensors().zip(earlier).map(|(tensor, before): (_, Option<&Tensor>)| {
            let indices = before.filter(|it| it.element.is_integer() && it.element.size() >= 4);
            match (indices.filter(|it| !it.shape.is_empty()), &*tensor.shape) {
                (Some(indices), &[rows, width]) => {
                    (tensor, indices.count().min(rows.into()) * u128::from(width))
                }
                _ => (tensor, tensor.count()),
            }
        })
    }

    /// The sum of the numbers that follow `word` in the annotations, if any does.
    fn noted(self, word: &str) -> Option<i128> {
        let numbers = self.layers.iter().flat_map(|layer| {
            let whole = layer
                .match_indices(word)
                .filter(|&(at, _)| !layer[..at].ends_with(char::is_alphabetic));
            whole.filter_map(|(at, _)| {
                layer[at + word.len()..]
                    .split(|c: char| !c.is_ascii_digit())
                    .next()?
                    .parse::<u64>()
                    .ok()
            })
        });
        numbers.map(i128::from).reduce(i128::saturating_add)
    }
}

#[derive(Debug, Clone)]
pub(super) enum Expression {
    Number(i128),
    Noted(String),
    /// One of [`FUNCTIONS`].
    Function(usize, Vec<Self>),
    Operation(char, Box<[Self; 2]>),
}

impl Expression {
    /// Expressions with commas between them.
    pub fn list(text: &str) -> Result<Vec<Self>, String> {
        let spaced = "+-*/(),"
            .chars()
            .fold(text.to_ascii_lowercase(), |text, sign| text.replace(sign, &format!(" {sign} ")));
        let mut tokens = Tokens(spaced.split_whitespace().rev().collect());
        if tokens.0.len() > MAX_TOKENS {
            return Err(format!("it is longer than the limit of {MAX_TOKENS} words and signs"));
        }
        let list = tokens.list()?;
        tokens.0.last().map_or(Ok(list), |more| Err(format!("`{more}` needs a sign before it")))
    }

    /// Whether it is all within `matrix(...)`.
    pub fn is_matrix(&self) -> bool {
        matches!(self, Self::Function(at, _) if FUNCTIONS[*at].0 == "matrix")
    }

    /// `None` if the call lacks what it asks for, or the result is no number.
    pub fn value(&self, facts: Facts<'_>) -> Option<i128> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Noted(word) => facts.noted(word),
            Self::Function(at, arguments) => {
                let values: Option<Vec<_>> = arguments.iter().map(|it| it.value(facts)).collect();
                FUNCTIONS[*at].2(facts, &values?)
            }
            Self::Operation(sign, sides) => {
                let operation = match sign {
                    '+' => i128::checked_add,
                    '-' => i128::checked_sub,
                    '*' => i128::checked_mul,
                    _ => i128::checked_div,
                };
                operation(sides[0].value(facts)?, sides[1].value(facts)?)
            }
        }
    }
}

/// The next is the last.
struct Tokens<'a>(Vec<&'a str>);

impl Tokens<'_> {
    fn sign(&mut self, among: &str) -> Option<char> {
        self.0.pop_if(|token| token.len() == 1 && among.contains(*token))?.chars().next()
    }

    fn expect(&mut self, sign: &str) -> Result<(), String> {
        self.sign(sign).map(drop).ok_or_else(|| format!("a `{sign}` is missing"))
    }

    fn list(&mut self) -> Result<Vec<Expression>, String> {
        let mut list = vec![self.chain(&["+-", "*/"])?];
        while self.sign(",").is_some() {
            list.push(self.chain(&["+-", "*/"])?);
        }
        Ok(list)
    }

    /// Operations with the first of `signs`, on those with the rest, which bind more tightly.
    fn chain(&mut self, signs: &[&str]) -> Result<Expression, String> {
        let Some((own, tighter)) = signs.split_first() else { return self.atom() };
        let mut left = self.chain(tighter)?;
        while let Some(sign) = self.sign(own) {
            left = Expression::Operation(sign, Box::new([left, self.chain(tighter)?]));
        }
        Ok(left)
    }

    fn atom(&mut self) -> Result<Expression, String> {
        let token = self.0.pop().ok_or("it ends too early")?;
        let inner = match token {
            "-" => {
                return Ok(Expression::Operation(
                    '-',
                    Box::new([Expression::Number(0), self.atom()?]),
                ));
            }
            _ if token.starts_with(|c: char| c.is_ascii_digit()) => {
                return token
                    .parse()
                    .map(Expression::Number)
                    .map_err(|_| format!("`{token}` is no whole number"));
            }
            "(" => self.chain(&["+-", "*/"])?,
            "noted" => {
                self.expect("(")?;
                Expression::Noted(self.0.pop().unwrap_or_default().to_owned())
            }
            name => {
                let unknown = || {
                    format!("`{name}` is none of {} and noted", FUNCTIONS.map(|it| it.0).join(", "))
                };
                let at = FUNCTIONS.iter().position(|it| it.0 == name).ok_or_else(unknown)?;
                let wanted = FUNCTIONS[at].1;
                if wanted == 0 {
                    return Ok(Expression::Function(at, Vec::new()));
                }
                self.expect("(")?;
                let arguments = Some(self.list()?).filter(|it| it.len() == wanted);
                Expression::Function(
                    at,
                    arguments.ok_or_else(|| format!("`{name}` takes {wanted} in its brackets"))?,
                )
            }
        };
        self.expect(")").map(|()| inner)
    }
}
