//! PyProf's argument markers: `{'mod': 'torch', 'op': 'abs', 'args': [...]}`.

use super::literal::{Atom, Cursor, Parsed};
use crate::work::{Argument, Call, Shape, Tensor, Type, Value};

pub(crate) fn call(marker: &str) -> Parsed<Call> {
    let mut call = Call::default();
    Cursor::parse(marker, |cursor| {
        cursor.entries(|key, cursor| {
            match key {
                "mod" => call.module = cursor.text()?.into(),
                "op" => call.operator = cursor.text()?.into(),
                "args" => call.arguments = cursor.list(argument)?,
                _ => drop(cursor.skip()?),
            }
            Ok(())
        })
    })?;
    Ok(call)
}

fn argument(cursor: &mut Cursor<'_>) -> Parsed<Argument> {
    let mut argument = Argument { name: String::new(), value: Value::Other };
    let (mut shape, mut element, mut is_float) = (None, None, false);
    cursor.entries(|key, cursor| {
        match key {
            "name" => argument.name = cursor.text()?.into(),
            "type" => is_float = cursor.text()? == "float",
            "dtype" => element = Some(Type::named(&cursor.text()?)),
            "value" => argument.value = value(cursor)?,
            "shape" => match Shape::new(cursor.list(Cursor::integer::<u64>)?) {
                None => return cursor.fail("no tensor is this large"),
                sizes => shape = sizes,
            },
            _ => drop(cursor.skip()?),
        }
        Ok(())
    })?;
    if let Some((shape, element)) = shape.zip(element) {
        argument.value = Value::Tensor(Tensor { shape, element });
    } else if is_float {
        // Infinities are written as strings.
        argument.value = Value::Number;
    }
    Ok(argument)
}

/// Any literal. Traces write their `Concrete Inputs` the same way.
pub(crate) fn value(cursor: &mut Cursor<'_>) -> Parsed<Value> {
    if matches!(cursor.peek(), Some(b'[' | b'(' | b'{')) {
        let integers = Cursor::parse(cursor.skip()?, |cursor| cursor.list(Cursor::integer));
        return Ok(integers.map_or(Value::Other, Value::Integers));
    }
    Ok(match cursor.atom()? {
        Atom::Integer(integer) => Value::Integer(integer),
        Atom::Float => Value::Number,
        Atom::Text(text) => Value::Text(text.into()),
        Atom::None => Value::Other,
    })
}
