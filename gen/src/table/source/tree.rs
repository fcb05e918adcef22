//! Rows in JSON or YAML: a list of mappings or of lists, or a mapping from each key to its row.

use std::borrow::Cow;
use std::collections::HashSet;

use super::{Cell, Field, Layout, Take, matching};
use crate::spec::{Value, suggest};

/// Each row, after its key if it has one.
type Entries<'a> = Vec<(Option<Value<'a>>, Value<'a>)>;

/// The keys of a mapping as text, and its values.
fn split(mapping: Value<'_>) -> (Vec<Cow<'_, str>>, Vec<Value<'_>>) {
    let entries = mapping.entries().unwrap_or_default().into_iter();
    entries.map(|(key, value)| (key.as_typed().unwrap_or_default(), value)).unzip()
}

/// The rows, and the keys that lead to them. A mapping that has one list needs no `at`.
fn find<'a>(root: Value<'a>, at: &[String]) -> Option<(Entries<'a>, Vec<String>)> {
    let (mut rows, mut path) = (root, at.to_vec());
    for key in at {
        let names = if rows.is_map() { split(rows).0 } else { Vec::new() };
        let help = || suggest(key, names.iter().map(|name| &**name));
        let inner = rows.is_map().then(|| lookup(rows, &split(rows), key)).flatten();
        rows = inner.or_else(|| rows.reject(format!("there is no `{key}` here"), help()))?;
    }
    if rows.is_map() {
        let (names, values) = split(rows);
        let is_rows = |at: &usize| {
            values[*at].is_list() && values[*at].one_or_more().first().is_some_and(Value::is_map)
        };
        match (0..names.len()).filter(is_rows).collect::<Vec<_>>()[..] {
            [] => {
                return Some((
                    rows.entries()?.into_iter().map(|(key, row)| (Some(key), row)).collect(),
                    path,
                ));
            }
            [only] => (rows, _) = (values[only], path.push(names[only].to_string())),
            [first, second, ..] => {
                let message =
                    format!("the rows could be under `{}` or `{}`", names[first], names[second]);
                return rows.reject(message, "say which, as `at`");
            }
        }
    }
    Some((
        rows.list()?.into_iter().filter(|row| !row.is_null()).map(|row| (None, row)).collect(),
        path,
    ))
}

/// The value of `name` in a mapping, which with dots may reach into others.
fn lookup<'a>(
    mapping: Value<'a>,
    (names, values): &(Vec<Cow<'_, str>>, Vec<Value<'a>>),
    name: &str,
) -> Option<Value<'a>> {
    match matching(names, name)[..] {
        [only] => Some(values[only]),
        [first, second, ..] => {
            let message = format!("`{name}` could be `{}` or `{}`", names[first], names[second]);
            mapping.reject(message, "remove or rename one of the two")
        }
        [] => {
            let (outer, inner) = name.split_once('.')?;
            let outer = values[*matching(names, outer).first()?];
            lookup(outer, &split(Some(outer).filter(Value::is_map)?), inner)
        }
    }
}

fn cell(value: Option<Value<'_>>) -> Cell<'_> {
    value.filter(|it| !it.is_null() && !it.is_blank()).map_or(Cell::Empty, Cell::Node)
}

pub fn read(
    root: Value<'_>,
    layout: &Layout,
    fields: &[&Field],
    take: &mut Take<'_>,
) -> Option<()> {
    let (mut rows, _) = find(root, &layout.at)?;
    let mut positions: Vec<_> = fields.iter().map(|field| field.position).collect();
    if let Some((None, first)) =
        rows.first().filter(|(_, first)| first.is_list() && layout.header != Some(false))
    {
        let names: Vec<_> =
            first.one_or_more().iter().map(|it| it.as_typed().unwrap_or_default()).collect();
        let found: Vec<_> =
            fields.iter().map(|field| matching(&names, &field.name).first().copied()).collect();
        match fields.iter().zip(&found).find(|(field, found)| found.is_none() && !field.may_lack) {
            None => (positions, _) = (found, rows.remove(0)),
            Some((field, _)) if layout.header == Some(true) => {
                let help = suggest(&field.name, names.iter().map(|name| &**name));
                return first.reject(format!("the header has no column `{}`", field.name), help);
            }
            Some(_) => {}
        }
    }
    for (key, row) in rows {
        let values: Vec<_> = if row.is_map() {
            let entries = split(row);
            fields.iter().map(|field| lookup(row, &entries, &field.name)).collect()
        } else {
            let mut items =
                if key.is_some() && fields.len() == 2 { vec![row] } else { row.one_or_more() };
            items.splice(layout.keyed.min(items.len())..layout.keyed.min(items.len()), key);
            positions.iter().map(|position| items.get((*position)?).copied()).collect()
        };
        let mut cells: Vec<_> = values.into_iter().map(cell).collect();
        if let Some(own @ Cell::Empty) = cells.get_mut(layout.keyed) {
            *own = cell(key);
        }
        if !take(key.unwrap_or(row).place(), &cells) {
            break;
        }
    }
    Some(())
}

pub fn survey(root: Value<'_>, given: &Layout) -> Option<(Layout, Vec<Field>)> {
    let (rows, at) = find(root, &given.at)?;
    let Some(&(key, first)) = rows.first() else {
        return root.reject("there are no rows", "add some");
    };
    let (mut fields, mut seen) = (Vec::new(), HashSet::new());
    if first.is_map() {
        let mut pending: Vec<_> =
            rows.iter().rev().filter(|it| it.1.is_map()).map(|it| (String::new(), it.1)).collect();
        fields.extend(key.map(|_| Field::named("key".to_owned())));
        seen.extend(key.map(|_| "key".to_owned()));
        while let Some((prefix, mapping)) = pending.pop() {
            let (names, values) = split(mapping);
            for (name, value) in names.iter().map(|name| format!("{prefix}{name}")).zip(values) {
                let is_nested =
                    value.one_or_more().iter().any(|item| item.is_map() || item.is_list());
                if value.is_map() {
                    pending.push((name + ".", value));
                } else if !is_nested && seen.insert(name.to_lowercase()) {
                    fields.push(Field::named(name));
                }
            }
        }
    } else {
        let count = if key.is_some() { 2 } else { first.one_or_more().len() };
        fields.extend((0..count).map(Field::numbered));
    }
    Some((Layout { at, header: (!first.is_map()).then_some(false), ..Layout::default() }, fields))
}
