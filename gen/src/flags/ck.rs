//! Collective Knowledge's recorded `desc.json`. Its keys are opaque; the arguments say what is meant.

use std::rc::Rc;

use super::draft::{Draft, Drafts, Takes, is_word};
use crate::spec::{Document, Fields, Session, Source};

const KEY: &str = "all_compiler_flags_desc";

pub(super) fn recognises(text: &str) -> bool {
    text.trim_start().starts_with('{') && text.contains(KEY)
}

pub(super) fn read(session: &Session, source: &Rc<Source>, drafts: &mut Drafts) -> Option<()> {
    // JSON is YAML, and this way a problem has its line.
    let document = Document::parse(session, Rc::clone(source))?;
    for (_, entry) in document.root(session).open_fields()?.require(KEY)?.entries()? {
        entry.skippable().open_fields().and_then(|entry| read_entry(entry, drafts));
    }
    drafts.recorded.push(source.text.clone());
    Some(())
}

fn read_entry(entry: Fields<'_>, drafts: &mut Drafts) -> Option<()> {
    let description = entry.text("desc").unwrap_or_default();
    let help = description
        .split_once('(')
        .filter(|(before, _)| before.contains(" -"))
        .and_then(|(_, help)| help.strip_suffix(')'));
    let note = |draft: &mut Draft| {
        (draft.in_space, draft.recorded) = (true, true);
        draft.describe(help.unwrap_or_default());
    };
    if let Some(prefix) = entry.text("explore_prefix") {
        let end = |key| {
            let end = entry.get(key)?;
            let number = end.text()?.parse::<f64>().ok().filter(|number| number.is_finite());
            number.map(|number| number as i64).or_else(|| end.expected("a number"))
        };
        let draft = match prefix.strip_prefix("--param ") {
            Some(name) => drafts.param(name.trim_end_matches('='))?,
            None => drafts.option(
                &prefix
                    .split(['@', '['])
                    .next()
                    .map(|name| format!("{}=", name.trim_end_matches('=')))?,
            )?,
        };
        draft.search =
            end("explore_start").zip(end("explore_stop")).filter(|(start, stop)| start < stop);
        if draft.search.is_some() {
            draft.learn(Takes::SomeInteger);
        }
        note(draft);
        return Some(());
    }
    let choices = entry.require("choice")?.each(|choice| choice.text())?;
    for choice in choices.iter().map(|choice| choice.trim()) {
        // CK negates everything, even what has a value or is already negative.
        if choice.starts_with("-fno-no-") || (choice.starts_with("-fno-") && choice.contains('=')) {
            continue;
        }
        let word = choice.split_once('=').map(|(_, word)| word).filter(|word| is_word(word));
        let Some(draft) = drafts.option(choice) else { continue };
        if let Some(word) = word {
            draft.add_choice(word);
        }
        // Which machine to compile for is not a choice that a tuner can make.
        note(draft);
        draft.in_space = !choice.starts_with("-m");
    }
    Some(())
}
