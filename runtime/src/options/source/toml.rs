//! TOML as a tree.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;

use toml::de::{DeTable, DeValue};

use super::file::{Flaws, Lines};
use super::tree::{MAX_NESTING, Member, Node};

pub(super) fn parse(text: &str) -> Result<Vec<Member>, Flaws> {
    let (lines, (table, errors)) = (Lines::of(text), DeTable::parse_recoverable(text));
    if errors.is_empty() {
        return members(table.into_inner(), &lines, 0);
    }
    let place = |error: &toml::de::Error| lines.at(error.span().map_or(0, |span| span.start));
    let mut flaws: Flaws =
        errors.iter().map(|error| (place(error), error.message().into())).collect();
    // The parser loses its way for the rest of a line.
    flaws.sort_by_key(|(line, _)| *line);
    flaws.dedup_by_key(|(line, _)| *line);
    Err(flaws)
}

fn members(table: DeTable<'_>, lines: &Lines, depth: usize) -> Result<Vec<Member>, Flaws> {
    let members = table.into_iter().map(|(key, value)| {
        let line = lines.at(key.span().start);
        if depth > MAX_NESTING {
            return Err(alloc::vec![(
                line,
                format!("it is nested deeper than the limit of {MAX_NESTING}")
            )]);
        }
        Ok(Member {
            name: key.into_inner().into(),
            line,
            value: node(value.into_inner(), lines, depth)?,
        })
    });
    let mut members = members.collect::<Result<Vec<_>, _>>()?;
    members.sort_by_key(|member| member.line);
    Ok(members)
}

fn node(value: DeValue<'_>, lines: &Lines, depth: usize) -> Result<Node, Flaws> {
    Ok(match value {
        DeValue::String(text) => Node::Text(text.into()),
        DeValue::Integer(number) if number.radix() == 10 => Node::Word(number.as_str().into()),
        DeValue::Integer(number) => {
            let decimal = u128::from_str_radix(number.as_str(), number.radix());
            Node::Word(decimal.map_or_else(|_| number.to_string(), |number| number.to_string()))
        }
        DeValue::Float(number) => Node::Word(number.as_str().into()),
        DeValue::Boolean(value) => Node::Word(value.to_string()),
        DeValue::Datetime(time) => Node::Text(time.to_string()),
        DeValue::Array(items) => {
            let items = items.into_iter().map(|item| node(item.into_inner(), lines, depth + 1));
            Node::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => Node::Map(members(table, lines, depth + 1)?),
    })
}
