//! What flags mean, whoever has parsed them.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::options::Origin;
use crate::options::ledger::Assignment;
use crate::options::nest::inline_groups;
use crate::options::slot::Place;
use crate::options::syntax::{Input, Scanner};
use crate::options::value::Kind;

/// One use of a flag.
#[derive(Clone)]
pub(super) struct Given {
    pub key: String,
    pub flag: String,
    pub text: String,
}

/// What `given` sets, in order of declaration. The uses of a list or a map add up; of any other
/// option, the last counts.
pub(super) fn assignments(root: Place<'_>, given: &[Given]) -> Vec<Assignment> {
    let mut by_option = BTreeMap::new();
    for flag in given {
        let Some(found) = root.find(&flag.key) else { continue };
        let kind = if found.name.is_some() { Kind::Text } else { found.slot.kind() };
        let (_, uses) =
            by_option.entry((found.slot.path, found.name)).or_insert((kind, Vec::new()));
        uses.push(flag);
    }
    let mut assignments = Vec::new();
    for (kind, uses) in by_option.into_values() {
        let mut assign = |flag: &Given, key: &str, input: Input<'_>| {
            assignments.push(Assignment::new(key, input, Origin::Flag(flag.flag.clone())));
        };
        if let Kind::Map(..) = kind {
            for flag in uses {
                match named_values(&flag.text) {
                    Some(pairs) => pairs.into_iter().for_each(|(name, value)| {
                        assign(flag, &format!("{}.{name}", flag.key), value);
                    }),
                    None => assign(flag, &flag.key, Input::bare(&flag.text)),
                }
            }
        } else if let Some(last) = uses.last() {
            let text = joined(&uses, kind);
            assign(last, &last.key, Input::bare(text.as_deref().unwrap_or(&last.text)));
        }
    }
    assignments
}

/// `None` if it is empty, which clears the map, or malformed, which the map will say.
fn named_values(text: &str) -> Option<Vec<(String, Input<'_>)>> {
    let pairs = Scanner::list(text).named_items().map(|item| {
        let [name, value] = item.ok()?;
        Some((name.with_text(|name| Ok(name.into())).ok()?, value))
    });
    pairs.collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty())
}

/// One list from several uses of its flag. `none` clears an optional one.
fn joined(uses: &[&Given], kind: Kind) -> Option<String> {
    let clears = |flag: &&Given| {
        matches!(kind, Kind::Optional(_)) && flag.text.trim().eq_ignore_ascii_case("none")
    };
    let counting = uses.rsplit(clears).next().filter(|counting| counting.len() > 1)?;
    let mut items = Vec::new();
    for flag in counting {
        match (kind.present(), inline_groups(&flag.text)) {
            (Kind::Groups, Ok(groups)) => items.extend(groups.iter().map(|it| format!("[{it}]"))),
            (Kind::List(_) | Kind::Map(..) | Kind::Groups, _) => {
                items.push(Scanner::list(&flag.text).0.trim_end_matches([',', ' ']).into());
            }
            _ => return None,
        }
    }
    items.retain(|item| !item.is_empty());
    Some(format!("[{}]", items.join(",")))
}
