//! Kernel lists and wrap lists, which are scraped from C++ and so hold junk.

use std::rc::Rc;

use super::keys::is_known_dtype;
use super::line::{Flaw, REPEAT, SHAPE, fields, is_macro, register};
use super::model::Registry;
use crate::spec::{Fault, Place, Session, Severity, Source, Value};

const MAX_TITLE_LINES: usize = 5;
/// Paddle's backends, and its layouts.
const USUAL: [&str; 2] =
    ["ALL_BACKEND CPU GPU XPU GPUDNN KPS OneDNN Custom", "ALL_LAYOUT STRIDED ONEDNN NCHW NHWC"];

/// A line's number and fields.
type Line = (usize, Vec<String>);

/// The lines that are neither blank nor a comment.
fn lines(file: &Source) -> impl Iterator<Item = Line> {
    let lines = (1..).zip(file.text.lines().map(fields));
    lines.filter(|(_, fields)| fields.first().is_some_and(|first| !first.starts_with('#')))
}

pub fn read_file(session: &Session, file: &Rc<Source>, registry: &mut Registry) {
    let lines: Vec<_> = lines(file).collect();
    let titles = (0..lines.len().min(MAX_TITLE_LINES + 1)).find(|&at| !is_title(at, &lines));
    for (at, (line, fields)) in lines.into_iter().enumerate() {
        let report = |severity, message: &str, help: &str| {
            session.report(Fault::new(severity, file, Place::line(line), message).help(help));
        };
        if at < titles.unwrap_or(0) {
            let help = "start a title with `#`; list a kernel that looks like one further down";
            report(Severity::Warning, "this is taken for a title, not a kernel", help);
            continue;
        }
        match register(&fields, None, line, registry) {
            Ok(()) => {}
            Err(Flaw::Junk(reason, outcome)) => {
                report(Severity::Warning, &reason, outcome);
                registry.junk.push((fields[0].clone(), line, reason));
            }
            // Scraping finds the same registration in each arm of an `#ifdef`.
            Err(Flaw::Repeat(_, false)) => {}
            Err(Flaw::Repeat(reason, true)) => report(Severity::Warning, &reason, REPEAT),
            Err(Flaw::Fatal(reason)) => report(Severity::Error, &reason, SHAPE),
        }
        registry.lines.push(fields);
    }
}

/// Whether a line reads as prose or as the names of the columns.
fn is_title(at: usize, lines: &[Line]) -> bool {
    let own = &lines[at].1;
    let has = |fields: &[String], place: usize, word: &str| {
        fields.get(place).is_some_and(|field| field.eq_ignore_ascii_case(word))
    };
    if has(own, 1, "backend") && has(own, 2, "layout") {
        return true;
    } else if own.iter().any(|field| is_macro(field) || field == "ALL_LAYOUT") {
        return false;
    }
    let is_key = |place: usize| {
        USUAL[place - 1].split(' ').any(|usual| has(own, place, usual))
            || own.get(place).is_some_and(|word| {
                lines[at + 1..].iter().any(|(_, later)| has(later, place, word))
            })
    };
    let is_code = |word: &String| {
        word.contains(['_', '<'])
            || word.contains("::")
            || word
                .as_bytes()
                .windows(2)
                .any(|it| it[0].is_ascii_lowercase() && it[1].is_ascii_uppercase())
    };
    let has_dtype = own.iter().skip(4).any(|word| is_known_dtype(word));
    let signs = [is_key(1), is_key(2), own.get(3).is_some_and(is_code), has_dtype];
    // Prose starts with a capital, and the name of a kernel seldom does.
    let doubts = usize::from(!own[0].starts_with(char::is_lowercase)) + usize::from(own.len() > 3);
    signs.into_iter().filter(|&sign| sign).count() < doubts
}

/// A kernel in a spec: a line as in a list, or a mapping. Its author can mend it, so junk is an error.
pub fn read_entry(entry: Value<'_>, registry: &mut Registry) {
    let fields = if entry.is_map() {
        mapped_fields(entry, registry)
    } else {
        entry.text().map(|line| fields(&line))
    };
    let Some(fields) = fields else { return };
    match register(&fields, None, registry.kernels.len() + 1, registry) {
        Ok(()) => {}
        Err(Flaw::Repeat(reason, _)) => entry.warn(reason, REPEAT),
        Err(Flaw::Junk(reason, _) | Flaw::Fatal(reason)) => {
            let is_file = matches!(&*fields, [only] if only.contains('.'));
            let help = if is_file { "name a file without a list: `kernels: FILE`" } else { SHAPE };
            entry.reject::<()>(reason, help);
        }
    }
}

fn mapped_fields(entry: Value<'_>, registry: &mut Registry) -> Option<Vec<String>> {
    let keys = entry.fields(&["name", "backend", "layout", "function", "dtypes", "infer_meta"])?;
    let [name, function] =
        ["name", "function"].map(|key| Some(keys.require(key)?.text()?.into_owned()));
    let [backend, layout] = [("backend", "ALL_BACKEND"), ("layout", "ALL_LAYOUT")]
        .map(|(key, wildcard)| keys.text(key).unwrap_or_else(|| wildcard.to_owned()));
    let mut fields = vec![name?, backend, layout, function?];
    for dtype in keys.get("dtypes").map(|list| list.one_or_more()).unwrap_or_default() {
        fields.extend(dtype.text()?.split_whitespace().map(str::to_owned));
    }
    registry
        .infer_meta
        .extend(keys.text("infer_meta").map(|function| (fields[0].clone(), function)));
    Some(fields)
}

pub fn read_wraps(session: &Session, file: &Rc<Source>, registry: &mut Registry) {
    for (line, fields) in lines(file) {
        let report = |severity, message: &str| {
            let fault = Fault::new(severity, file, Place::line(line), message);
            session.report(fault.help("a line is `kernel_name InferMetaFunction`"));
        };
        match <[String; 2]>::try_from(fields) {
            Ok([name, function]) => drop(registry.infer_meta.insert(name, function)),
            Err(fields) if fields.len() < 2 => report(Severity::Error, "too few fields: 1 of 2"),
            Err(_) => report(Severity::Warning, "too many fields, so this line is skipped"),
        }
    }
}
