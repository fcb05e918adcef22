//! Kernel lists and wrap lists, which are scraped from C++ and so hold junk.

use std::rc::Rc;

use super::keys::is_cpp_name;
use super::model::{Kernel, Registry};
use crate::spec::{Fault, Place, Session, Severity, Source, Value};

const SHAPE: &str = "a line is `name backend layout function`, then any dtypes";

/// The fields of a line, without the backslashes that continued a macro.
fn fields(line: &str) -> Vec<String> {
    let words = line.split_whitespace().map(|word| word.replace('\\', ""));
    words.filter(|word| !word.is_empty()).collect()
}

/// The number and fields of each line that is neither blank nor a comment.
fn lines(file: &Source) -> impl Iterator<Item = (usize, Vec<String>)> {
    let lines = (1..).zip(file.text.lines().map(fields));
    lines.filter(|(_, fields)| fields.first().is_some_and(|first| !first.starts_with('#')))
}

pub fn read_file(session: &Session, file: &Rc<Source>, registry: &mut Registry) {
    let lines: Vec<_> = lines(file).collect();
    let has_title = has_title(&lines);
    for (at, (line, fields)) in lines.into_iter().enumerate() {
        let fault = |severity, message| Fault::new(severity, file, Place::line(line), message);
        if at == 0 && has_title {
            session.report(fault(Severity::Warning, "this is a title, not a kernel".to_owned()));
            continue;
        }
        match register(&fields, line, registry) {
            Ok(()) => {}
            Err(Flaw::Junk(reason)) => {
                let help = "it is left out of the generated table";
                session.report(fault(Severity::Warning, reason.clone()).help(help));
                registry.junk.push((fields[0].clone(), line, reason));
            }
            Err(Flaw::Fatal(reason)) => session.report(fault(Severity::Error, reason).help(SHAPE)),
        }
        registry.lines.push(fields);
    }
}

/// Whether the first line is prose: its layout is a word like no other line's.
fn has_title(lines: &[(usize, Vec<String>)]) -> bool {
    let mut layouts = lines.iter().map(|(_, fields)| fields.get(2).map_or("", String::as_str));
    let is_word = |layout: &str| layout.contains(char::is_lowercase);
    lines.len() > 1
        && lines[0].1.len() > 3
        && layouts.next().is_some_and(|first| {
            is_word(first)
                && !first.eq_ignore_ascii_case("ALL_LAYOUT")
                && layouts.all(|other| !is_word(other) && !other.eq_ignore_ascii_case(first))
        })
}

/// A kernel in a spec: a line as in a list, or a mapping. Its author can mend it, so junk is an error.
pub fn read_entry(entry: Value<'_>, registry: &mut Registry) {
    let fields = if entry.is_map() {
        mapped_fields(entry, registry)
    } else {
        entry.text().map(|line| fields(&line))
    };
    if let Some(fields) = fields
        && let Err(Flaw::Junk(reason) | Flaw::Fatal(reason)) =
            register(&fields, registry.kernels.len() + 1, registry)
    {
        entry.reject::<()>(reason, SHAPE);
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

enum Flaw {
    /// What scraping leaves behind.
    Junk(String),
    Fatal(String),
}

/// Adds as much of a line as is sound.
fn register(fields: &[String], line: usize, registry: &mut Registry) -> Result<(), Flaw> {
    let [name, backend, layout, function, dtypes @ ..] = fields else {
        return Err(match fields {
            [_, function] if function.ends_with("Kernel") => {
                Flaw::Junk("this is a call of a helper macro, without backend or layout".to_owned())
            }
            _ => Flaw::Fatal(format!("too few fields: {} of at least 4", fields.len())),
        });
    };
    let is_macro =
        |field: &String| ["PD_REGISTER", "PT_REGISTER"].iter().any(|name| field.starts_with(name));
    if name == "name" || fields.iter().any(is_macro) {
        return Err(Flaw::Junk("this is the body of a macro, not a kernel".to_owned()));
    }
    let junk = |field: &str, what| Flaw::Junk(format!("`{field}` is not {what}"));
    for (field, what) in
        [(name, "a name"), (backend, "a backend"), (layout, "a layout"), (function, "a function")]
    {
        if !fits(field, what) {
            return Err(junk(field, what));
        }
    }
    let (sound, unsound): (Vec<_>, Vec<_>) =
        dtypes.iter().partition(|dtype| fits(dtype, "a dtype"));
    if dtypes.is_empty() || !sound.is_empty() {
        let keys = &mut registry.keys;
        let mut bits = u64::from(dtypes.is_empty());
        for dtype in sound {
            bits |= 1 << keys.dtypes.number(dtype).map_err(Flaw::Fatal)?;
        }
        registry.kernels.push(Kernel {
            name: name.clone(),
            backend: keys.backends.number(backend).map_err(Flaw::Fatal)?,
            layout: keys.layouts.number(layout).map_err(Flaw::Fatal)?,
            function: function.clone(),
            dtypes: bits,
            line,
        });
    }
    unsound.first().map_or(Ok(()), |dtype| Err(junk(dtype, "a dtype")))
}

/// Whether `field` can be `what`. A wildcard in another's place shows that fields have shifted.
fn fits(field: &str, what: &str) -> bool {
    const WILDCARDS: [(&str, &str); 3] =
        [("ALL_BACKEND", "a backend"), ("ALL_LAYOUT", "a layout"), ("ALL_DTYPE", "a dtype")];
    let wildcard = WILDCARDS.iter().find(|(wildcard, _)| wildcard.eq_ignore_ascii_case(field));
    is_cpp_name(field)
        && wildcard.is_none_or(|(_, place)| *place == what)
        && (what == "a function" || !field.contains(','))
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
