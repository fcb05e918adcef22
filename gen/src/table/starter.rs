//! A spec to start from, made by looking at a file of rows.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use heck::{ToSnakeCase, ToUpperCamelCase};
use specbake_runtime::__internal::is_unprintable;

use super::draft::{MAX_COLUMNS, MAX_INPUT};
use super::scalar::{self, INTEGERS, Mark, Whole};
use super::source::{Cell, DELIMITERS, Field, Layout, Rows};
use super::texts::Texts;
use crate::rust::{self, Variants};
use crate::spec::{Error, Session, Source};

/// More distinct values than this are text, not an enum.
const MAX_CHOICES: usize = 40;

/// What a column has been seen to hold.
#[derive(Default)]
struct Seen {
    texts: Texts,
    count: usize,
    empties: usize,
    has_lists: bool,
}

/// A spec for the rows in `text`, which is the file at `path`. `delimiter` and `header` are guessed
/// unless they are given.
///
/// # Errors
///
/// If no rows can be found.
pub fn starting_spec(
    path: &str,
    text: String,
    delimiter: Option<u8>,
    header: Option<bool>,
    at: Vec<String>,
) -> Result<String, Error> {
    let (session, file) = (Session::default(), Source::new(path.to_owned(), PathBuf::new(), text));
    session.budget.admit(&file, MAX_INPUT).map_err(|message| Error::about(path, message))?;
    let given = Layout { delimiter, header, at, ..Layout::default() };
    let spec = Rows::of_file(&session, file).and_then(|rows| {
        let (layout, mut fields) = rows.survey(&given)?;
        fields.truncate(MAX_COLUMNS);
        let seen = look(&rows, &layout, &fields)?;
        Some(write(path, &layout, &fields, &seen))
    });
    let failed = session.has_errors();
    match spec {
        Some(spec) if !failed => Ok(spec),
        _ if failed => Err(Error::new(&session.finish().0)),
        _ => Err(Error::about(path, format!("`{path}` has no columns of plain values"))),
    }
}

fn look(rows: &Rows<'_>, layout: &Layout, fields: &[Field]) -> Option<Vec<Seen>> {
    let mut seen: Vec<_> = fields.iter().map(|_| Seen::default()).collect();
    (!fields.is_empty()).then_some(())?;
    rows.read(layout, &fields.iter().collect::<Vec<_>>(), &mut |_, cells| {
        for (seen, &cell) in seen.iter_mut().zip(cells) {
            seen.count += 1;
            match cell {
                Cell::Empty => seen.empties += 1,
                Cell::Node(node) if node.is_list() => {
                    seen.has_lists = true;
                    node.one_or_more()
                        .iter()
                        .filter_map(|it| it.as_typed())
                        .for_each(|it| _ = seen.texts.add(&it));
                }
                _ => _ = seen.texts.add(&cell.text().unwrap_or_default()),
            }
        }
        true
    })?;
    Some(seen)
}

impl Seen {
    /// The type, and whether it is hexadecimal.
    fn guess(&self) -> (&'static str, bool) {
        let all =
            |holds: &dyn Fn(&str) -> bool| self.texts.len() > 0 && self.texts.iter().all(holds);
        // A code such as `004` would lose its zeros, and `+4930` its sign.
        let are_signed = all(&|text| text.starts_with('+'));
        let is_padded =
            |text: &str| are_signed || matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
        let is_hex =
            all(&|text| text.len() >= 4 && text.bytes().all(|byte| byte.is_ascii_hexdigit()))
                && !all(&|text| text.bytes().all(|byte| byte.is_ascii_digit()))
                && !all(&|text| text.starts_with(char::is_alphabetic));
        let wholes: Option<Vec<_>> = self
            .texts
            .iter()
            .map(|it| Whole::parse(it, is_hex).filter(|_| is_hex || !is_padded(it)))
            .collect();
        let fitting = wholes
            .filter(|all| !all.is_empty())
            .and_then(|all| INTEGERS.iter().find(|ty| all.iter().all(|&it| ty.code(it).is_some())));
        let is_float = |mark| {
            all(&|text| {
                !is_padded(text)
                    && scalar::float::<f64>(text)
                        .is_some_and(|it| [Mark::None, mark].contains(&it.1))
            })
        };
        // `3.10` and `3.1` are two versions, and one number.
        let is_version = |text: &str| {
            text.contains('.')
                && text
                    .strip_suffix('0')
                    .is_some_and(|short| self.texts.iter().take(MAX_CHOICES).any(|it| it == short))
        };
        let is_float = |mark| is_float(mark) && !self.texts.iter().any(is_version);
        match fitting {
            Some(ty) => (ty.name, is_hex),
            None if all(&|text| scalar::boolean(text).is_some()) => ("bool", false),
            None if is_float(Mark::Point) || is_float(Mark::Comma) => ("f64", false),
            None => (if self.is_choice() { "enum" } else { "str" }, false),
        }
    }

    /// Whether it has a few words, each used often, that make distinct variants.
    fn is_choice(&self) -> bool {
        let is_few =
            (2..=MAX_CHOICES.min((self.count - self.empties) / 2)).contains(&self.texts.len());
        let variant = |text: &str| Variants::default().name(text, "").to_string().to_lowercase();
        let is_word = |text: &str| {
            text.len() < 30
                && text.is_ascii()
                && text.starts_with(char::is_alphabetic)
                && !text.eq_ignore_ascii_case("self")
        };
        is_few
            && self.texts.iter().all(is_word)
            && self.texts.iter().map(variant).collect::<HashSet<_>>().len() == self.texts.len()
    }
}

fn write(path: &str, layout: &Layout, fields: &[Field], seen: &[Seen]) -> String {
    let stem =
        Path::new(path).file_stem().unwrap_or_default().to_string_lossy().to_upper_camel_case();
    let row = if rust::is_camel(&stem) && stem != "Self" { stem } else { "Row".to_owned() };
    let mut spec = format!("kind: table\nname: {row}\nrows: {}\n", quoted(path));
    let has_header = layout.header != Some(false);
    let delimiter = layout.delimiter.filter(|it| !has_header || !DELIMITERS.contains(it));
    let settings = [
        ("delimiter", delimiter.map(|it| quoted(&char::from(it).to_string()))),
        (
            "header",
            (!has_header).then(|| {
                "false # If the first row names the columns, ask again with `--header true`."
                    .to_owned()
            }),
        ),
        ("comment", layout.comment.as_deref().map(quoted)),
        (
            "at",
            layout
                .at
                .iter()
                .map(|key| quoted(key))
                .reduce(|all, key| format!("{all}, {key}"))
                .map(|keys| format!("[{keys}]")),
        ),
    ];
    let (mut taken, mut key, mut columns) = (HashSet::new(), None, String::new());
    for (position, (field, seen)) in fields.iter().zip(seen).enumerate() {
        let snake = field.name.to_snake_case();
        let is_usable = snake.is_ascii()
            && rust::identifier(&snake).is_some()
            && taken.insert(snake.replace('_', ""));
        let name = if is_usable { snake } else { format!("column_{}", position + 1) };
        let (ty, is_hex) = seen.guess();
        let ty = if ty == "enum"
            && [&row, &format!("{row}Table")].contains(&&name.to_upper_camel_case())
        {
            "str"
        } else {
            ty
        };
        let is_key =
            seen.empties == 0 && seen.texts.len() == seen.count && !seen.has_lists && ty != "f64";
        key = key.or(is_key.then(|| quoted(&name)));
        let notes = [
            (has_header && name != field.name).then(|| format!(", from: {}", quoted(&field.name))),
            is_hex.then(|| ", radix: 16".to_owned()),
            (seen.empties > 0 && !seen.has_lists).then(|| ", optional: true".to_owned()),
        ];
        let ty = if seen.has_lists { format!("[{ty}]") } else { ty.to_owned() };
        let _ = writeln!(
            columns,
            "  - {{name: {}, type: {ty}{}}}",
            quoted(&name),
            String::from_iter(notes.into_iter().flatten())
        );
    }
    for (name, value) in settings.into_iter().chain([("key", key)]) {
        spec.extend(value.map(|value| format!("{name}: {value}\n")));
    }
    spec + "columns:\n" + &columns
}

/// `text` as a YAML scalar.
fn quoted(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || " _./()-".contains(c))
        && !text.ends_with(' ')
        && !text.eq_ignore_ascii_case("null");
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\t' => "\\t".to_owned(),
        _ if is_unprintable(c) => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    if is_plain {
        text.to_owned()
    } else {
        format!("\"{}\"", text.chars().map(escaped).collect::<String>())
    }
}
