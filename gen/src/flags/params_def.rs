//! `params.def`, GCC's list of params up to version 9, read as the C that it is.

use std::collections::HashMap;
use std::iter::Peekable;
use std::rc::Rc;

use super::draft::{Drafts, INT_MAX, Takes};
use crate::spec::{Fault, Place, Session, Severity, Source};

/// Brackets and macros within each other, at most.
const MAX_DEPTH: usize = 32;

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    /// With its escapes.
    Text(&'a str),
    Mark(char),
}

pub(super) fn recognises(text: &str) -> bool {
    text.lines().any(|line| line.trim_start().starts_with("DEFPARAM"))
}

/// The tokens, each with its line.
fn tokenise(mut rest: &str) -> Vec<(Token<'_>, usize)> {
    let (mut tokens, mut line) = (Vec::new(), 1);
    while let Some(first) = rest.chars().next() {
        let until = |end: &str| rest[2..].find(end).map_or(rest.len(), |at| at + 2 + end.len());
        let (token, len) = match first {
            '/' if rest.starts_with("/*") => (None, until("*/")),
            '/' if rest.starts_with("//") => (None, until("\n")),
            '"' => {
                let mut escaped = false;
                let end = rest[1..].find(|c| {
                    let closes = c == '"' && !escaped;
                    escaped = c == '\\' && !escaped;
                    closes
                });
                end.map_or((None, rest.len()), |end| (Some(Token::Text(&rest[1..=end])), end + 2))
            }
            _ if first.is_ascii_alphanumeric() || first == '_' => {
                let len = rest
                    .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
                    .unwrap_or(rest.len());
                (Some(Token::Word(&rest[..len])), len)
            }
            _ => ((!first.is_whitespace()).then_some(Token::Mark(first)), first.len_utf8()),
        };
        tokens.extend(token.map(|token| (token, line)));
        line += rest[..len].bytes().filter(|&byte| byte == b'\n').count();
        rest = &rest[len..];
    }
    tokens
}

pub(super) fn read(session: &Session, source: &Rc<Source>, drafts: &mut Drafts) {
    let mut constants = HashMap::from([("INT_MAX", INT_MAX)]);
    let mut tokens = tokenise(&source.text).into_iter().peekable();
    while let Some((token, line)) = tokens.next() {
        match token {
            Token::Mark('#') => {
                let directive: Vec<_> =
                    std::iter::from_fn(|| tokens.next_if(|next| next.1 == line))
                        .map(|next| next.0)
                        .collect();
                // A later definition counts: that is the `#else` branch, which normal builds take.
                if let [Token::Word("define"), Token::Word(name), value @ ..] = &directive[..] {
                    constants.extend(evaluate(value, &constants).map(|value| (*name, value)));
                }
            }
            Token::Word(name)
                if name.starts_with("DEFPARAM")
                    && tokens.next_if(|next| next.0 == Token::Mark('(')).is_some() =>
            {
                let read = arguments(&mut tokens)
                    .and_then(|arguments| entry(name, &arguments, &constants, drafts));
                if read.is_none() {
                    let fault = Fault::new(
                        Severity::Warning,
                        source,
                        Place::line(line),
                        format!("this `{name}` cannot be read, and is skipped"),
                    );
                    session.report(fault.help("it takes an id, a name, help, a default, then a minimum and a maximum or the words of an enum"));
                }
            }
            _ => {}
        }
    }
}

/// The arguments up to the closing bracket.
fn arguments<'a>(
    tokens: &mut Peekable<impl Iterator<Item = (Token<'a>, usize)>>,
) -> Option<Vec<Vec<Token<'a>>>> {
    let (mut arguments, mut depth) = (vec![Vec::new()], 0);
    loop {
        let (token, _) = tokens
            .next_if(|next| !matches!(next.0, Token::Word(word) if word.starts_with("DEFPARAM")))?;
        match token {
            Token::Mark(')') if depth == 0 => return Some(arguments),
            Token::Mark(',') if depth == 0 => arguments.push(Vec::new()),
            _ => {
                depth +=
                    i32::from(token == Token::Mark('(')) - i32::from(token == Token::Mark(')'));
                arguments.last_mut()?.push(token);
            }
        }
    }
}

fn entry(
    form: &str,
    arguments: &[Vec<Token<'_>>],
    constants: &HashMap<&str, i64>,
    drafts: &mut Drafts,
) -> Option<()> {
    let text = |tokens: &[Token<'_>]| -> Option<String> {
        let piece = |token: &Token<'_>| {
            if let Token::Text(piece) = token {
                Some(piece.replace("\\\"", "\"").replace("\\\n", "").replace("\\n", " "))
            } else {
                None
            }
        };
        tokens.iter().map(piece).collect()
    };
    let word = |tokens: &Vec<Token<'_>>| {
        if let [Token::Word(word)] = tokens[..] { Some(word.to_owned()) } else { None }
    };
    let (name, help, default, takes) = match arguments {
        [_, name, help, default, words @ ..] if form.contains("ENUM") && !words.is_empty() => (
            name,
            help,
            word(default)?,
            Takes::Choice(words.iter().map(word).collect::<Option<_>>()?),
        ),
        [_, name, help, default, min, max] => (
            name,
            help,
            evaluate(default, constants)?.to_string(),
            Takes::bounded(evaluate(min, constants)?, evaluate(max, constants)?),
        ),
        _ => return None,
    };
    let (help, draft) = (text(help)?, drafts.param(&text(name)?)?);
    draft.describe(&help);
    draft.learn(takes);
    draft.defaults.entry(None).or_insert(default);
    Some(())
}

/// The value of a constant expression of C, as `Init(...)` in an `.opt` file has too.
pub(super) fn constant(text: &str) -> Option<i64> {
    evaluate(
        &tokenise(text).into_iter().map(|(token, _)| token).collect::<Vec<_>>(),
        &HashMap::from([("INT_MAX", INT_MAX)]),
    )
}

fn evaluate(mut tokens: &[Token<'_>], constants: &HashMap<&str, i64>) -> Option<i64> {
    binary(&mut tokens, constants, 0, 0).filter(|_| tokens.is_empty())
}

/// Operands joined by operators that bind at least as tightly as `tightness`.
fn binary(
    tokens: &mut &[Token<'_>],
    constants: &HashMap<&str, i64>,
    tightness: u8,
    depth: usize,
) -> Option<i64> {
    let mut value = match tokens.split_off_first().filter(|_| depth < MAX_DEPTH)? {
        Token::Mark('-') => binary(tokens, constants, u8::MAX, depth + 1)?.checked_neg()?,
        Token::Mark('(') => binary(tokens, constants, 0, depth + 1)
            .filter(|_| tokens.split_off_first() == Some(&Token::Mark(')')))?,
        Token::Word(word) => constants.get(word).copied().or_else(|| {
            let digits = word.trim_end_matches(['u', 'U', 'l', 'L']);
            digits
                .strip_prefix("0x")
                .map_or(digits.parse(), |hex| i64::from_str_radix(hex, 16))
                .ok()
        })?,
        _ => return None,
    };
    loop {
        type Operator = fn(i64, i64) -> Option<i64>;
        let (len, binding, operator): (_, _, Operator) = match tokens {
            [Token::Mark('<'), Token::Mark('<'), ..] => {
                (2, 1, |a, b| a.checked_shl(b.try_into().ok()?))
            }
            [Token::Mark('+'), ..] => (1, 2, i64::checked_add),
            [Token::Mark('-'), ..] => (1, 2, i64::checked_sub),
            [Token::Mark('*'), ..] => (1, 3, i64::checked_mul),
            [Token::Mark('/'), ..] => (1, 3, i64::checked_div),
            _ => return Some(value),
        };
        if binding < tightness {
            return Some(value);
        }
        *tokens = &tokens[len..];
        value = operator(value, binary(tokens, constants, binding + 1, depth + 1)?)?;
    }
}
