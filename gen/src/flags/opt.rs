//! GCC's `.opt` files: records of a name, properties and help, between blank lines.

use std::collections::HashMap;

use super::draft::{Drafts, MAX_CHOICES, Takes, is_word};
use super::params_def::constant;

const NOT_OPTIONS: &[&str] = &[
    "Variable",
    "TargetVariable",
    "TargetSave",
    "Language",
    "Enum",
    "EnumValue",
    "SourceInclude",
    "HeaderInclude",
];

fn records(text: &str) -> Vec<Vec<&str>> {
    let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.starts_with(';')).collect();
    lines
        .split(|line| line.is_empty())
        .filter(|record| record.len() > 1)
        .map(<[_]>::to_vec)
        .collect()
}

/// The arguments of a property, which are empty for a bare word.
fn property<'a>(mut properties: &'a str, name: &str) -> Option<&'a str> {
    while !properties.is_empty() {
        let mut depth = 0;
        let end = properties.find(|c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0 && c.is_whitespace()
        });
        let (item, rest) = properties.split_at(end.unwrap_or(properties.len()));
        match item.strip_prefix(name) {
            Some("") => return Some(""),
            Some(arguments) if arguments.starts_with('(') => {
                return arguments[1..].strip_suffix(')');
            }
            _ => properties = rest.trim_start(),
        }
    }
    None
}

pub(super) fn recognises(text: &str) -> bool {
    let is_option = |record: &Vec<&str>| {
        is_word(record[0])
            && ["Common", "Target", "Optimization", "Var"]
                .iter()
                .any(|name| property(record[1], name).is_some())
    };
    records(text).iter().any(is_option)
}

pub(super) fn read(text: &str, drafts: &mut Drafts) {
    let records = records(text);
    // Each enum's words, with the C names that `Init` knows them by.
    let mut enums = HashMap::<&str, Vec<(&str, &str)>>::new();
    for record in records.iter().filter(|record| record[0] == "EnumValue") {
        if let [Some(name), Some(word), Some(value)] =
            ["Enum", "String", "Value"].map(|name| property(record[1], name))
        {
            let words = enums.entry(name).or_default();
            // Each option copies them, and one too many is enough to be refused.
            words.extend((is_word(word) && words.len() <= MAX_CHOICES).then_some((word, value)));
        }
    }
    for record in records.iter().filter(|record| !NOT_OPTIONS.contains(&record[0])) {
        let (name, get) = (record[0], |name| property(record[1], name));
        let has_value =
            ["Joined", "JoinedOrMissing", "Separate"].into_iter().any(|name| get(name).is_some());
        let Some(draft) = drafts.option(&format!(
            "-{name}{}",
            if has_value && !name.ends_with('=') { "<value>" } else { "" }
        )) else {
            continue;
        };
        let help = record[2..].join(" ");
        // A tab, or for a param a space, ends a spec that stands before the help.
        let shown_spec = help
            .split_once('\t')
            .or_else(|| help.split_once(' ').filter(|(spec, _)| spec.starts_with("--param=")));
        draft.describe(shown_spec.map_or(&help, |(_, help)| help));
        draft.in_space |=
            name.starts_with(['f', 'g']) && get("Optimization").or(get("PerFunction")).is_some();
        draft.rejects_negative |= get("RejectNegative").is_some();
        draft.redundant |= get("Ignore").or(get("Alias")).or(get("WarnRemoved")).is_some();

        let words = get("Enum")
            .and_then(|name| enums.get(name))
            .filter(|words| has_value && !words.is_empty());
        let range = get("IntegerRange")
            .and_then(|ends| ends.split_once(','))
            .and_then(|(low, high)| constant(low).zip(constant(high)));
        match (words, range) {
            (Some(words), _) => draft
                .learn(Takes::Choice(words.iter().map(|(word, _)| (*word).to_owned()).collect())),
            (_, Some((low, high))) if has_value && low <= high => {
                draft.learn(Takes::Range(low, high));
            }
            _ if has_value && get("UInteger").or(get("Host_Wide_Int")).is_some() => {
                draft.learn(Takes::Natural);
            }
            _ => {}
        }
        // `Init` is not a switch's state, which the level sets later.
        let default = get("Init").filter(|_| has_value).and_then(|init| match words {
            Some(words) => {
                words.iter().find(|(_, value)| *value == init).map(|(word, _)| (*word).to_owned())
            }
            None => constant(init).map(|number| number.to_string()),
        });
        if let Some(default) = default {
            draft.defaults.entry(None).or_insert(default);
        }
    }
}
