//! Numbers, and the arithmetic that assemblers allow on them. It wraps, as addresses do.

use super::cursor::Cursor;
use super::{Argument, Result};
use crate::instructions::Operand;

/// Keeps the recursion within any stack.
const MAX_DEPTH: u8 = 32;

impl<'a> Cursor<'a> {
    /// A number that is a whole word.
    #[inline(always)]
    pub fn number(&mut self) -> Option<i64> {
        let mut ahead = *self;
        let radix = if matches!(ahead.rest(), [b'0', b'x' | b'X', ..]) { 16 } else { 10 };
        ahead.advance(if radix == 16 { 2 } else { 0 });
        let mut value = i64::from(char::from(ahead.peek()).to_digit(radix)?);
        ahead.advance(1);
        while let Some(digit) = char::from(ahead.peek()).to_digit(radix) {
            value = value.wrapping_mul(radix.into()).wrapping_add(digit.into());
            ahead.advance(1);
        }
        if ahead.in_word() {
            ahead = *self;
            value = rare_number(ahead.word())?;
        }
        *self = ahead;
        Some(value)
    }

    /// The value of an expression with its symbols taken as zero, and its first symbol.
    #[inline(always)]
    fn expression(&mut self) -> Result<(i64, &'a str)> {
        let mut ahead = *self;
        let negative = ahead.eat(b'-');
        if let Some(value) = ahead.number()
            && matches!(ahead.peek(), b',' | b'(' | b']' | b'\n')
        {
            *self = ahead;
            return Ok((if negative { value.wrapping_neg() } else { value }, ""));
        }
        let mut reader = Reader { cursor: *self, symbol: "" };
        let value = reader.operations(0, 0)?;
        *self = reader.cursor;
        Ok((value, reader.symbol))
    }

    /// A character constant, from after its quote. GNU as needs no closing one.
    #[cold]
    fn character(&mut self) -> Result<i64> {
        let (len, byte) = match *self.rest() {
            [b'\\', b'n', ..] => (2, b'\n'),
            [b'\\', b'r', ..] => (2, b'\r'),
            [b'\\', b't', ..] => (2, b'\t'),
            [b'\\', b'0', ..] => (2, 0),
            [b'\\', byte @ ..0x80, ..] => (2, byte),
            [byte @ ..0x80, ..] => (1, byte),
            _ => return Err(self.expected("an ASCII character")),
        };
        self.advance(len);
        self.eat(b'\'');
        Ok(byte.into())
    }

    /// A number, or an expression that the linker fills in.
    #[inline(always)]
    pub fn immediate(&mut self) -> Result<Argument<'a>> {
        let (value, symbol) = self.expression()?;
        let operand = if symbol.is_empty() { Operand::imm(value) } else { Operand::SYMBOL };
        Ok(Argument { value, symbol, ..Argument::new(operand) })
    }

    /// The target of a branch. objdump prints bare hexadecimal, if anything, then `<symbol>`.
    pub fn label(&mut self) -> Result<Argument<'a>> {
        let mut ahead = *self;
        let address = u64::from_str_radix(ahead.word(), 16);
        let (value, symbol) = match address {
            Ok(address) if ahead.skip_blanks().peek() == b'<' => {
                *self = ahead;
                (address.cast_signed(), "")
            }
            _ => self.place().map_or_else(|| self.expression(), |name| Ok((0, name)))?,
        };
        Ok(Argument { value, symbol, ..Argument::new(Operand::LABEL) })
    }
}

/// `0FFh` or `0b101`.
#[cold]
fn rare_number(word: &str) -> Option<i64> {
    let (digits, radix) = match word.strip_suffix(['h', 'H']) {
        Some(digits) => (digits, 16),
        None => (word.strip_prefix('0')?.strip_prefix(['b', 'B'])?, 2),
    };
    u64::from_str_radix(digits, radix).ok().map(u64::cast_signed)
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    symbol: &'a str,
}

impl Reader<'_> {
    /// Terms joined by operators of at least rank `loosest`, as GNU as ranks them.
    fn operations(&mut self, loosest: u8, depth: u8) -> Result<i64> {
        let mut value = self.term(depth)?;
        loop {
            let (bytes, rank, apply): (_, _, fn(i64, i64) -> i64) =
                match self.cursor.skip_blanks().rest() {
                    [b'+', ..] => (1, 0, i64::wrapping_add),
                    [b'-', ..] => (1, 0, i64::wrapping_sub),
                    [b'|', ..] => (1, 1, |a, b| a | b),
                    [b'&', ..] => (1, 1, |a, b| a & b),
                    [b'^', ..] => (1, 1, |a, b| a ^ b),
                    [b'*', ..] => (1, 2, i64::wrapping_mul),
                    [b'/', b'/' | b'*', ..] => return Ok(value),
                    [b'/', ..] => (1, 2, |a, b| a.checked_div(b).unwrap_or(0)),
                    [b'<', b'<', ..] => (2, 2, |a, b| a.unbounded_shl(b as u32)),
                    [b'>', b'>', ..] => (2, 2, |a, b| a.unbounded_shr(b as u32)),
                    _ => return Ok(value),
                };
            if rank < loosest {
                return Ok(value);
            }
            self.cursor.advance(bytes);
            value = apply(value, self.operations(rank + 1, depth)?);
        }
    }

    fn term(&mut self, depth: u8) -> Result<i64> {
        let cursor = self.cursor.skip_blanks();
        if depth == MAX_DEPTH {
            Err(cursor.expected("a simpler expression"))
        } else if cursor.eat(b'(') {
            let value = self.operations(0, depth + 1)?;
            self.cursor.expect(b')', "`)`").map(|()| value)
        } else if cursor.eat(b'-') {
            self.term(depth + 1).map(i64::wrapping_neg)
        } else if cursor.eat(b'~') {
            self.term(depth + 1).map(|value| !value)
        } else if cursor.eat(b'+') {
            self.term(depth + 1)
        } else if cursor.eat(b'\'') {
            cursor.character()
        } else if let Some(number) = cursor.number() {
            Ok(number)
        } else {
            match cursor.symbol() {
                "" => return Err(cursor.expected("a number or a symbol")),
                name if self.symbol.is_empty() => self.symbol = name,
                _ => {}
            }
            Ok(0)
        }
    }
}
