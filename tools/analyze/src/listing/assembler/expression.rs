//! The constant expressions of `.if`, `.rept` and `.set`, with the ranks and truth values of GNU `as`.

use super::lexer::split_word;

/// Keeps the recursion within any stack.
const MAX_DEPTH: u8 = 32;

type Apply = fn(i64, i64) -> Option<i64>;

/// Each with its rank. One that starts another comes after it.
const OPERATORS: &[(&str, u8, Apply)] = &[
    ("||", 0, |a, b| Some((a != 0 || b != 0).into())),
    ("&&", 1, |a, b| Some((a != 0 && b != 0).into())),
    ("<<", 5, |a, b| Some(a.unbounded_shl(b.try_into().ok()?))),
    (">>", 5, |a, b| Some(a.cast_unsigned().unbounded_shr(b.try_into().ok()?).cast_signed())),
    ("==", 2, |a, b| truth(a == b)),
    ("!=", 2, |a, b| truth(a != b)),
    ("<>", 2, |a, b| truth(a != b)),
    ("<=", 2, |a, b| truth(a <= b)),
    (">=", 2, |a, b| truth(a >= b)),
    ("<", 2, |a, b| truth(a < b)),
    (">", 2, |a, b| truth(a > b)),
    ("+", 3, |a, b| Some(a.wrapping_add(b))),
    ("-", 3, |a, b| Some(a.wrapping_sub(b))),
    ("|", 4, |a, b| Some(a | b)),
    ("&", 4, |a, b| Some(a & b)),
    ("^", 4, |a, b| Some(a ^ b)),
    ("!", 4, |a, b| Some(a | !b)),
    ("*", 5, |a, b| Some(a.wrapping_mul(b))),
    ("/", 5, i64::checked_div),
    ("%", 5, i64::checked_rem),
];

fn truth(holds: bool) -> Option<i64> {
    Some(-i64::from(holds))
}

/// The value of `text`, if it is an expression all of whose symbols have one.
pub fn evaluate(text: &str, value_of: &dyn Fn(&str) -> Option<i64>) -> Option<i64> {
    let mut reader = Reader { rest: text, value_of };
    reader.operations(0, 0).filter(|_| reader.rest.trim_ascii().is_empty())
}

struct Reader<'a> {
    rest: &'a str,
    value_of: &'a dyn Fn(&str) -> Option<i64>,
}

impl Reader<'_> {
    fn eat(&mut self, start: &str) -> bool {
        let after = self.rest.trim_ascii_start().strip_prefix(start);
        after.inspect(|after| self.rest = after).is_some()
    }

    /// Terms joined by operators of at least rank `loosest`.
    fn operations(&mut self, loosest: u8, depth: u8) -> Option<i64> {
        let mut value = self.term(depth)?;
        while let Some((sign, rank, apply)) =
            OPERATORS.iter().find(|(sign, ..)| self.rest.trim_ascii_start().starts_with(sign))
            && *rank >= loosest
        {
            self.eat(sign);
            value = apply(value, self.operations(rank + 1, depth)?)?;
        }
        Some(value)
    }

    fn term(&mut self, depth: u8) -> Option<i64> {
        let inner = (depth < MAX_DEPTH).then_some(depth + 1)?;
        if self.eat("(") {
            self.operations(0, inner).filter(|_| self.eat(")"))
        } else if self.eat("-") {
            self.term(inner).map(i64::wrapping_neg)
        } else if self.eat("~") {
            self.term(inner).map(|value| !value)
        } else if self.eat("!") {
            self.term(inner).map(|value| (value == 0).into())
        } else if self.eat("+") {
            self.term(inner)
        } else if self.eat("'") {
            let byte = self.rest.bytes().next().filter(|&byte| byte.is_ascii() && byte != b'\\')?;
            self.rest = self.rest[1..].strip_prefix('\'').unwrap_or(&self.rest[1..]);
            Some(byte.into())
        } else {
            let word;
            (word, self.rest) = split_word(self.rest.trim_ascii_start());
            number(word).or_else(|| (self.value_of)(word))
        }
    }
}

fn number(word: &str) -> Option<i64> {
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', b'b' | b'B', ..] => (&word[2..], 2),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    u64::from_str_radix(digits, radix).ok().map(u64::cast_signed)
}
