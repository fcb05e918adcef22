//! Merge keys: `<<: *other` gives a mapping the entries of another that it lacks itself.

use std::collections::HashSet;

use super::{Data, Node};

type Entries = Vec<(Node, Node)>;

fn is_merge((key, _): &(Node, Node)) -> bool {
    matches!(&key.data, Data::Text(text) if text.len() == 2 && text == "<<")
}

/// `entries`, with those that they merge in place of the merge keys. Of several mappings that are
/// merged, the earlier wins.
pub(super) fn resolve(entries: Entries) -> Result<Entries, &'static str> {
    if !entries.iter().any(is_merge) {
        return Ok(entries);
    }
    let (merges, mut own): (Entries, Entries) = entries.into_iter().partition(is_merge);
    let mut keys: HashSet<_> = own.iter().filter_map(identity).collect();
    let mappings = merges.into_iter().flat_map(|(_, value)| match value.data {
        Data::List(items) => items,
        _ => vec![value],
    });
    for mapping in mappings {
        let Data::Map(entries) = mapping.data else {
            return Err("`<<` merges a mapping or a list of mappings, as in `<<: *name`");
        };
        own.extend(
            entries.into_iter().filter(|it| identity(it).is_none_or(|key| keys.insert(key))),
        );
    }
    Ok(own)
}

/// What makes two keys the same. Readers take keys in any letter case.
fn identity((key, _): &(Node, Node)) -> Option<String> {
    key.data.scalar().map(|text| text.to_ascii_lowercase())
}
