//! The optimization options in the summary of GCC's manual, `invoke.texi`.

use super::draft::Drafts;
use super::rules::Rules;

const HEADING: &str = "@item Optimization Options";

pub(super) fn recognises(text: &str) -> bool {
    text.contains(HEADING)
}

/// `None` if the list is missing or is not closed.
pub(super) fn read(text: &str, drafts: &mut Drafts) -> Option<()> {
    let list = text.split_once(HEADING)?.1.split_once("@gccoptlist{")?.1;
    let mut depth = 1;
    let end = list.find(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    })?;
    for item in
        list[..end].split_whitespace().filter(|item| item.starts_with('-') && *item != "--param")
    {
        let item = item.trim_end_matches("@gol");
        let (name, value) = item.split_at(item.find(['[', '=']).unwrap_or(item.len()));
        let is_number = value.trim_matches(['[', ']', '=']) == "@var{n}";
        let needs_value = value.starts_with('=') || Rules::get().needs_value(name);
        let bare = (!needs_value).then(|| name.to_owned());
        let valued = (needs_value || !value.is_empty())
            .then(|| format!("{name}={}", if is_number { "<number>" } else { "" }));
        for spec in bare.into_iter().chain(valued) {
            if let Some(draft) = drafts.option(&spec) {
                draft.in_space = true;
            }
        }
    }
    Some(())
}
