//! `.if`, its relatives, `.else` and `.endif`.

use crate::Error;

const MAX_DEPTH: usize = 1000;

/// How one sort of `.if` decides.
#[derive(Clone, Copy)]
pub enum Test {
    Number(fn(i64) -> bool),
    IsDefined(bool),
    IsBlank(bool),
    IsSameText(bool),
}

impl Test {
    /// Of a directive in lower case.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name.strip_prefix(".if")? {
            "" | "ne" => Self::Number(|value| value != 0),
            "eq" => Self::Number(|value| value == 0),
            "ge" => Self::Number(|value| value >= 0),
            "gt" => Self::Number(|value| value > 0),
            "le" => Self::Number(|value| value <= 0),
            "lt" => Self::Number(|value| value < 0),
            sort @ ("def" | "ndef" | "notdef") => Self::IsDefined(sort == "def"),
            sort @ ("b" | "nb") => Self::IsBlank(sort == "b"),
            sort @ ("c" | "nc" | "eqs" | "nes") => Self::IsSameText(!sort.starts_with('n')),
            _ => return None,
        })
    }
}

/// Whether the two texts of `.ifc` or `.ifeqs` are the same.
pub fn is_same_text(operands: &str) -> Option<bool> {
    let quote = operands.chars().next().filter(|&c| c == '"');
    let closed = quote.and_then(|quote| operands[1..].find(quote)).map_or(0, |at| at + 2);
    let (left, right) = operands.split_at(closed + operands[closed..].find(',')?);
    Some(left.trim_ascii() == right[1..].trim_ascii())
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Live,
    /// No arm has been taken so far.
    Waiting,
    Done,
}

/// Those that are open, each with its line.
#[derive(Default)]
pub struct Conditions(Vec<(usize, State)>);

impl Conditions {
    pub fn is_live(&self) -> bool {
        self.0.last().is_none_or(|open| open.1 == State::Live)
    }

    /// Whether the condition of an `.elseif` would count.
    pub fn is_waiting(&self) -> bool {
        self.0.last().is_some_and(|open| open.1 == State::Waiting)
    }

    pub fn open(&mut self, line: usize, holds: bool) -> Result<(), Error> {
        if self.0.len() == MAX_DEPTH {
            return Err(Error::at(
                line,
                format_args!("`.if` is nested deeper than the limit of {MAX_DEPTH}"),
            ));
        }
        let state = match (self.is_live(), holds) {
            (false, _) => State::Done,
            (true, true) => State::Live,
            (true, false) => State::Waiting,
        };
        self.0.push((line, state));
        Ok(())
    }

    /// `.else`, or `.elseif`.
    pub fn next_arm(&mut self, line: usize, holds: bool) -> Result<(), Error> {
        let (_, state) =
            self.0.last_mut().ok_or_else(|| Error::at(line, "this `.else` has no `.if`"))?;
        *state = match *state {
            State::Waiting if holds => State::Live,
            State::Waiting => State::Waiting,
            _ => State::Done,
        };
        Ok(())
    }

    pub fn close(&mut self, line: usize) -> Result<(), Error> {
        self.0.pop().map(drop).ok_or_else(|| Error::at(line, "this `.endif` has no `.if`"))
    }

    pub fn finish(&self) -> Result<(), Error> {
        self.0.last().map_or(Ok(()), |open| Err(Error::at(open.0, "this `.if` has no `.endif`")))
    }
}
