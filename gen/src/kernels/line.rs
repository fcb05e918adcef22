//! One registration: `name backend layout function`, then any dtypes.

use super::keys::{is_cpp_name, is_known_dtype};
use super::model::{Kernel, Registry};

pub const REPEAT: &str = "the later line wins; remove one of the two";
pub const SHAPE: &str = "a line is `name backend layout function`, then any dtypes";

/// C++ types of several words, longest first.
const PHRASES: [(&[&str], &str); 6] = [
    (&["unsigned", "long", "long"], "uint64_t"),
    (&["long", "long"], "int64_t"),
    (&["unsigned", "int"], "uint32_t"),
    (&["unsigned", "short"], "uint16_t"),
    (&["unsigned", "char"], "uint8_t"),
    (&["signed", "char"], "int8_t"),
];

pub enum Flaw {
    /// What scraping leaves behind, and what becomes of the rest of the line.
    Junk(String, &'static str),
    /// An earlier line has a kernel for the same key; the flag says if it runs another function.
    Repeat(String, bool),
    Fatal(String),
}

/// The fields of a line up to any comment, without the backslashes that continued a macro.
pub fn fields(line: &str) -> Vec<String> {
    let words = line.split_whitespace().take_while(|&word| word != "#");
    words.map(|word| word.replace('\\', "")).filter(|word| !word.is_empty()).collect()
}

pub fn is_macro(field: &str) -> bool {
    field.starts_with("PD_REGISTER") || field.starts_with("PT_REGISTER")
}

/// Adds as much of a line as is sound, under `own_name` if that is not its first field.
pub fn register(
    fields: &[String],
    own_name: Option<&str>,
    line: usize,
    registry: &mut Registry,
) -> Result<(), Flaw> {
    let junk = |reason: &str| {
        Err(Flaw::Junk(reason.to_owned(), "the line is left out of the generated table"))
    };
    let [name, backend, layout, function, dtypes @ ..] = fields else {
        return match fields {
            [first, ..] if opens_comment(first) => junk("this is a comment in C++"),
            [_, function] if function.ends_with("Kernel") => {
                junk("this is a call of a helper macro, without backend or layout")
            }
            _ => Err(Flaw::Fatal(format!("too few fields: {} of at least 4", fields.len()))),
        };
    };
    let is_parameters = name == "name" && ["func", "name"].contains(&&**function);
    if is_parameters || backend == "backend" || fields.iter().any(|field| is_macro(field)) {
        return junk("this is the body of a macro, not a kernel");
    }
    for (field, what) in
        [(name, "a name"), (backend, "a backend"), (layout, "a layout"), (function, "a function")]
    {
        if !fits(field, what) {
            return junk(&format!("`{field}` is not {what}"));
        }
    }
    if is_known_dtype(function) && function != name && own_name.is_none() {
        return junk(&format!("`{function}` is a dtype, so a field before it is missing"));
    }

    // No word of a comment or a directive is a dtype, however much it looks like one.
    let end = dtypes.iter().position(|word| opens_comment(word)).unwrap_or(dtypes.len());
    let (sound, unsound): (Vec<_>, Vec<_>) =
        joined(&dtypes[..end]).partition(|dtype| fits(dtype, "a dtype"));
    let reason = match (unsound.first(), dtypes.get(end)) {
        (Some(dtype), _) => Some(format!("`{dtype}` is not a dtype")),
        (None, word) => word.map(|word| format!("`{word}` and what follows it are not dtypes")),
    };
    if sound.is_empty()
        && let Some(reason) = reason
    {
        return junk(&reason);
    }
    let keys = &mut registry.keys;
    let mut bits = u64::from(dtypes.is_empty());
    for dtype in sound {
        bits |= 1 << keys.dtypes.number(dtype).map_err(Flaw::Fatal)?;
    }
    let backend = keys.backends.number(backend).map_err(Flaw::Fatal)?;
    let layout = keys.layouts.number(layout).map_err(Flaw::Fatal)?;
    let (name, function) = (own_name.unwrap_or(name).to_owned(), function.clone());
    let served = registry.served.entry((name.clone(), backend, layout)).or_default();
    let overlaps = served.iter().filter(|(dtypes, _)| dtypes & bits != 0);
    let repeat =
        overlaps.max_by_key(|(_, earlier)| *earlier != function).map(|(dtypes, earlier)| {
            let dtype = keys.dtypes.name_of((dtypes & bits).trailing_zeros() as usize);
            let (backend, layout) = (keys.backends.name_of(backend), keys.layouts.name_of(layout));
            let reason = format!(
                "`{name}` already has a kernel for {backend} {layout} {dtype}: `{earlier}`"
            );
            Flaw::Repeat(reason, *earlier != function)
        });
    // Each dtype is kept under its last function alone, so the list stays short.
    served.retain_mut(|(dtypes, _)| {
        *dtypes &= !bits;
        *dtypes != 0
    });
    served.push((bits, function.clone()));
    registry.kernels.push(Kernel { name, backend, layout, function, dtypes: bits, line });
    let junk = reason.map(|reason| Flaw::Junk(reason, "the line's other dtypes are kept"));
    junk.or(repeat).map_or(Ok(()), Err)
}

fn opens_comment(word: &str) -> bool {
    word.contains("//") || word.contains("/*") || word.starts_with('#') && !word.starts_with("##")
}

/// The dtypes, with a type of several words as one.
fn joined(mut words: &[String]) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_next = |phrase: &[&str]| words.get(..phrase.len()).is_some_and(|it| it == phrase);
        let (len, dtype) = match PHRASES.into_iter().find(|(phrase, _)| is_next(phrase)) {
            Some((phrase, dtype)) => (phrase.len(), dtype),
            None => (1, words.first()?.as_str()),
        };
        words = &words[len..];
        Some(dtype)
    })
}

/// Whether `field` can be `what`. A wildcard in another's place shows that fields have shifted.
fn fits(field: &str, what: &str) -> bool {
    const WILDCARDS: [(&str, &str); 3] =
        [("ALL_BACKEND", "a backend"), ("ALL_LAYOUT", "a layout"), ("ALL_DTYPE", "a dtype")];
    let wildcard = WILDCARDS.iter().find(|(wildcard, _)| wildcard.eq_ignore_ascii_case(field));
    let is_function = field.contains(',') || field.ends_with("Kernel") && what != "a name";
    is_cpp_name(field)
        && wildcard.is_none_or(|(_, place)| *place == what)
        && (what == "a function" || !is_function)
}
