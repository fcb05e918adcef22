//! From the words of a variable or a flag back to a key.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::options::field::Group;
use crate::options::key::Style;

/// The keys that `words` spells; two options may have the same words. In the style of a variable,
/// `LABELS_TEAM` is the entry `team` of a map `labels`, unless an option has those words.
pub(super) fn keys_spelt(group: &Group, words: &str, style: Style) -> Vec<String> {
    let mut search = Search { style, options: Vec::new(), entries: Vec::new() };
    search.group(group, "", words);
    let mut keys = if search.options.is_empty() { search.entries } else { search.options };
    // Variants may share a key.
    keys.dedup();
    keys
}

struct Search {
    style: Style,
    options: Vec<String>,
    entries: Vec<String>,
}

impl Search {
    fn group(&mut self, group: &Group, prefix: &str, words: &str) {
        let style = self.style;
        for field in group.fields.iter().filter(|field| field.keyed) {
            // An alias is no variable, lest it take one that is meant for something else.
            let is_spelt = |&(name, is_deprecated): &(&str, bool)| {
                style == Style::Flag || is_deprecated || name == field.key
            };
            for (name, _) in field.names().filter(is_spelt) {
                // Most names differ in their first letter, which is quicker told than their words.
                let [own, given] = [name, words].map(|text| text.bytes().next().unwrap_or(0));
                if own.is_ascii_alphanumeric() && !own.eq_ignore_ascii_case(&given) {
                    continue;
                }
                let rest = style.words(name).try_fold(words, |rest, c| rest.strip_prefix(c));
                let Some(rest) = rest else { continue };
                let key = [prefix, name].concat();
                match rest.strip_prefix(style.separator()) {
                    None if rest.is_empty() && field.kind().is_some() => {
                        self.options.push(key);
                        break;
                    }
                    None | Some("") => {}
                    Some(name) if field.is_map() && style == Style::Variable => {
                        self.entries.push(format!("{key}.{}", name.to_lowercase()));
                    }
                    Some(rest) if field.is_list_of_groups() => {
                        if let Some((item, rest)) = rest.split_once(style.separator())
                            && item.parse::<u32>().is_ok()
                        {
                            self.group(&field.content.groups[0], &format!("{key}.{item}."), rest);
                        }
                    }
                    Some(rest) => {
                        let prefix = format!("{key}.");
                        field.content.groups.iter().for_each(|it| self.group(it, &prefix, rest));
                    }
                }
            }
        }
    }
}
