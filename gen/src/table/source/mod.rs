//! Where rows come from: delimited text, or a tree of JSON or YAML.

mod delimited;
mod tree;

use std::path::Path;
use std::rc::Rc;

pub use self::delimited::DELIMITERS;
use crate::spec::{Document, Fault, Fields, Place, Session, Severity, Source, Value};

/// What a column is called in the source.
pub struct Field {
    pub name: String,
    /// From 0, where the source has no names.
    pub position: Option<usize>,
    /// Whether a header need not have it.
    pub may_lack: bool,
}

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Empty,
    Text(&'a str),
    Node(Value<'a>),
}

impl<'a> Cell<'a> {
    /// Unless it is empty, a list or a mapping.
    pub fn text(self) -> Option<std::borrow::Cow<'a, str>> {
        match self {
            Self::Empty => None,
            Self::Text(text) => Some(text.into()),
            Self::Node(node) => node.as_typed(),
        }
    }
}

/// Takes the place and the cells of a row, and says whether to go on.
pub type Take<'t> = dyn FnMut(Place, &[Cell<'_>]) -> bool + 't;

/// How a file is laid out, as far as its spec says.
#[derive(Default)]
pub struct Layout {
    pub delimiter: Option<u8>,
    pub header: Option<bool>,
    pub comment: Option<String>,
    /// The keys that lead to the rows.
    pub at: Vec<String>,
    /// The field that takes the keys of a mapping of rows.
    pub keyed: usize,
}

impl Layout {
    pub fn read(spec: Fields<'_>, keyed: usize) -> Self {
        let delimiter = spec.get("delimiter").and_then(|at| match at.text()?.as_bytes() {
            b"tab" | br"\t" => Some(b'\t'),
            &[byte] if !b"\"\r\n".contains(&byte) => Some(byte),
            _ => at.expected("one character, or `tab`"),
        });
        let at = spec.get("at").map(|at| at.one_or_more()).unwrap_or_default();
        Self {
            delimiter,
            header: spec.get("header").and_then(|at| at.flag()),
            comment: spec.text("comment").filter(|mark| !mark.is_empty()),
            at: at.iter().filter_map(|key| Some(key.text()?.into_owned())).collect(),
            keyed,
        }
    }
}

/// Rows that are ready to be read.
pub enum Rows<'a> {
    Delimited(&'a Session, Rc<Source>),
    Tree(&'a Session, Box<Document>),
    Inline(Value<'a>),
}

impl<'a> Rows<'a> {
    /// By the file's extension, or without a known one, by how it starts.
    pub fn of_file(session: &'a Session, file: Rc<Source>) -> Option<Self> {
        let extension =
            Path::new(&file.label).extension().map(|it| it.to_string_lossy().to_lowercase());
        let is_tree = match extension.as_deref() {
            Some("json" | "yml" | "yaml") => true,
            Some("csv" | "tsv") => false,
            _ => ["[", "{", "- ", "---"]
                .iter()
                .any(|start| file.text.trim_start().starts_with(start)),
        };
        Some(if is_tree {
            Self::Tree(session, Box::new(Document::parse(session, file)?))
        } else {
            Self::Delimited(session, file)
        })
    }

    pub fn source(&self) -> &Rc<Source> {
        match self {
            Self::Delimited(_, file) => file,
            Self::Tree(session, document) => document.root(session).source(),
            Self::Inline(rows) => rows.source(),
        }
    }

    /// Hands over each row's cells, one for each of `fields`. `None` if the rows cannot be found.
    pub fn read(&self, layout: &Layout, fields: &[&Field], take: &mut Take<'_>) -> Option<()> {
        match self {
            Self::Delimited(session, file) => {
                delimited::File { session, file, layout }.read(fields, take)
            }
            Self::Tree(session, document) => {
                tree::read(document.root(session), layout, fields, take)
            }
            Self::Inline(rows) => tree::read(*rows, layout, fields, take),
        }
    }

    /// The layout and the fields that the rows seem to have.
    pub fn survey(&self, given: &Layout) -> Option<(Layout, Vec<Field>)> {
        match self {
            Self::Delimited(session, file) => {
                delimited::File { session, file, layout: given }.survey()
            }
            Self::Tree(session, document) => tree::survey(document.root(session), given),
            Self::Inline(rows) => tree::survey(*rows, given),
        }
    }
}

/// Reports an error in a file of rows.
pub fn report(
    session: &Session,
    file: &Rc<Source>,
    place: Place,
    message: String,
    help: impl Into<String>,
) {
    session.report(Fault::new(Severity::Error, file, place, message).help(help));
}

/// A name without what differs between `Memory (GB)` and `memory_gb`.
fn bare(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// What a name has beside words and what parts them.
fn signs(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| !c.is_alphanumeric() && !c.is_whitespace() && c != '_')
}

/// The positions of the names that `wanted` is: exactly, or else in any case, or else once bare. If it
/// has signs, as `C#` has, those must be the same.
fn matching<T: AsRef<str>>(names: &[T], wanted: &str) -> Vec<usize> {
    let found = |is_it: &dyn Fn(&str) -> bool| {
        Some((0..names.len()).filter(|&at| is_it(names[at].as_ref())).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
    };
    let loosely = || {
        let stem = Some(bare(wanted)).filter(|stem| !stem.is_empty())?;
        let has_signs =
            |name: &str| signs(wanted).next().is_none() || signs(wanted).eq(signs(name));
        found(&|name| name.eq_ignore_ascii_case(wanted))
            .or_else(|| found(&|name| bare(name) == stem && has_signs(name)))
    };
    found(&|name| name == wanted).or_else(loosely).unwrap_or_default()
}

impl Field {
    fn named(name: String) -> Self {
        Self { name, position: None, may_lack: false }
    }

    fn numbered(position: usize) -> Self {
        Self { name: (position + 1).to_string(), position: Some(position), may_lack: false }
    }
}
