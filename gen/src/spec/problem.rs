//! Problems: as readers report them, and as users see them.

use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use specbake_runtime::__internal::Printable;

use super::source::{Source, file_name, read_text};
use super::yaml;

/// How much of a long line or message is shown, in characters.
const SHOWN: usize = 160;

/// Whether a problem stops the spec from being baked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// It does.
    Error,
    /// The rest of the spec is used.
    Warning,
}

/// Where in a file something is.
#[derive(Clone, PartialEq)]
pub(crate) enum Place {
    /// Nowhere in particular.
    File,
    /// A line and a column, from 1, and a length in characters.
    Text { line: usize, column: usize, len: usize },
    /// A YAML node, by its place in document order. Finding its line takes another pass.
    Node(u32),
}

impl Place {
    /// The whole of a line, counted from 1.
    pub fn line(line: usize) -> Self {
        Self::Text { line, column: 1, len: usize::MAX }
    }
}

/// A problem whose line may not be known yet.
#[derive(Clone)]
pub(crate) struct Fault {
    pub severity: Severity,
    pub source: Rc<Source>,
    pub place: Place,
    pub message: String,
    pub help: Option<String>,
    /// Another place in the same file, whose line ends the help.
    pub related: Option<Place>,
}

impl Fault {
    pub fn new(
        severity: Severity,
        source: &Rc<Source>,
        place: Place,
        message: impl Into<String>,
    ) -> Self {
        Self {
            severity,
            source: Rc::clone(source),
            place,
            message: message.into(),
            help: None,
            related: None,
        }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn see(self, related: Place) -> Self {
        Self { related: Some(related), ..self }
    }

    /// Finds the lines of `faults`, with one pass over each file, and sorts them by place.
    pub fn place_all(faults: &[Self]) -> Vec<Problem> {
        let mut files: Vec<Vec<&Self>> = Vec::new();
        let mut numbers = HashMap::new();
        for fault in faults {
            let next = numbers.len();
            let number = *numbers.entry(Rc::as_ptr(&fault.source)).or_insert(next);
            files.resize(numbers.len(), Vec::new());
            files[number].push(fault);
        }
        files.iter().flat_map(|faults| Self::place_in_file(faults)).collect()
    }

    fn place_in_file(faults: &[&Self]) -> Vec<Problem> {
        let source = &faults[0].source;
        let places = faults.iter().flat_map(|fault| [Some(&fault.place), fault.related.as_ref()]);
        let nodes = places.filter_map(|place| match place {
            Some(Place::Node(node)) => Some(*node),
            _ => None,
        });
        let nodes = yaml::locate(&source.text, nodes.collect());
        let position = |place: &Place| match match place {
            Place::Node(node) => nodes.get(node)?,
            place => place,
        } {
            &Place::Text { line, column, len } => Some((line, column, len)),
            _ => None,
        };
        let mut lines: HashMap<usize, &str> =
            faults.iter().filter_map(|fault| Some((position(&fault.place)?.0, ""))).collect();
        let last = lines.keys().copied().max().unwrap_or(0);
        for (number, text) in (1..=last).zip(source.text.lines()) {
            lines.entry(number).and_modify(|line| *line = text);
        }
        let mut problems: Vec<_> = faults
            .iter()
            .map(|fault| {
                let related = fault.related.as_ref().and_then(position);
                let related =
                    related.map_or(String::new(), |(line, ..)| format!(" (see line {line})"));
                Problem {
                    severity: fault.severity,
                    file: source.label.clone(),
                    excerpt: position(&fault.place)
                        .map(|(line, column, len)| Excerpt::new(lines[&line], line, column, len)),
                    message: shorten(&fault.message, 3 * SHOWN),
                    help: fault.help.as_ref().map(|help| shorten(help, 4 * SHOWN) + &related),
                }
            })
            .collect();
        problems.sort_by_key(|problem| problem.excerpt.as_ref().map(|at| (at.line, at.column)));
        problems.dedup();
        problems
    }
}

fn shorten(text: &str, chars: usize) -> String {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}...", Printable(&text[..end])),
        None => Printable(text).to_string(),
    }
}

/// The offending text, in its line.
#[derive(Clone, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    span: std::ops::Range<usize>,
}

impl Excerpt {
    fn new(text: &str, line: usize, column: usize, len: usize) -> Self {
        let before = column.saturating_sub(1);
        if before > 4 * SHOWN {
            return Self { line, column, text: String::new(), span: 0..0 };
        }
        let shown = text.chars().take(before + SHOWN);
        let unprintable = specbake_runtime::__internal::is_unprintable;
        let text: String = shown.map(|c| if unprintable(c) { ' ' } else { c }).collect();
        let byte = |chars| text.char_indices().nth(chars).map_or(text.len(), |(byte, _)| byte);
        let span = byte(before)..byte(before.saturating_add(len.max(1)));
        Self { line, column, text, span }
    }
}

/// One thing wrong with a spec. It displays as a compiler would show it.
#[derive(Clone, PartialEq, Eq)]
pub struct Problem {
    severity: Severity,
    file: String,
    excerpt: Option<Excerpt>,
    message: String,
    help: Option<String>,
}

impl Problem {
    /// Whether it stops the spec from being baked.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The file, as the user named it.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line, from 1, unless the problem is with the file as a whole.
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// What is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// One line without any directory, for generated files.
    pub(crate) fn brief(&self) -> String {
        let line = self.line().map_or(String::new(), |line| format!(":{line}"));
        format!("{}{line}: {}", file_name(&self.file), self.message)
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let group = Group::with_title(level.primary_title(&self.message));
        let file = Printable(&self.file).to_string();
        let group = match &self.excerpt {
            Some(Excerpt { line, text, span, .. }) if !text.is_empty() => {
                let snippet = Snippet::source(text).line_start(*line).path(&file);
                group.element(snippet.annotation(AnnotationKind::Primary.span(span.clone())))
            }
            Some(Excerpt { line, column, .. }) => {
                group.element(Origin::path(&file).line(*line).char_column(*column))
            }
            None if file.is_empty() || self.message.contains(&file) => group,
            None => group.element(Origin::path(&file)),
        };
        let group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

/// Why a spec could not be baked: every problem found in it.
///
/// `Debug` shows the same text as `Display`, so a build script can return it from `main`.
#[derive(Clone)]
pub struct Error(Vec<Problem>);

impl Error {
    pub(crate) fn new(faults: &[Fault]) -> Self {
        Self(Fault::place_all(faults))
    }

    /// A problem that has no place inside `file`.
    pub(crate) fn about(file: &str, message: impl AsRef<str>) -> Self {
        let message = shorten(message.as_ref(), 3 * SHOWN);
        Self(vec![Problem {
            severity: Severity::Error,
            file: file.to_owned(),
            excerpt: None,
            message,
            help: None,
        }])
    }

    /// The text of `reader`, which messages call `name`.
    pub(crate) fn reading(name: &str, reader: impl std::io::Read) -> Result<String, Self> {
        read_text(reader)
            .map_err(|error| Self::about(name, format!("cannot read `{name}`: {error}")))
    }

    pub(crate) fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The problems, by file and line. At least one is an error.
    pub fn problems(&self) -> &[Problem] {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut problems = self.0.iter().enumerate();
        problems.try_for_each(|(at, problem)| {
            write!(f, "{}{problem}", if at == 0 { "" } else { "\n\n" })
        })
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the spec has problems\n\n{self}")
    }
}

impl fmt::Debug for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.brief())
    }
}

impl std::error::Error for Error {}
