//! The JSON Schema of a struct of options.
//!
//! A file may cut a dotted key into nested objects at any of its dots. So the object for a prefix
//! lists the rest of each key below it, and each longer prefix.

use core::fmt::{self, Display, Formatter};
use core::ops::Bound;

use super::describe::ends;
use super::json::{json, write_array};
use super::range::Ends;
use super::value::{Data, Kind};
use super::{Entry, Key, Options};
use crate::text::shown;

/// The schema of a struct's default value.
pub(super) struct Schema<T>(pub T);

/// The first `len` of the words that dots part in a key.
#[derive(Clone, Copy)]
struct Prefix {
    key: Key,
    len: usize,
}

impl Prefix {
    fn whole(key: Key) -> Self {
        Self { key, len: key.segments().count() }
    }

    /// Whether `key` starts with it, and goes on.
    fn is_above(self, key: Key) -> bool {
        let mut words = key.segments();
        self.key.segments().take(self.len).all(|word| words.next() == Some(word))
            && words.next().is_some()
    }

    fn is(self, key: Key) -> bool {
        self.key.segments().take(self.len).eq(key.segments())
    }

    /// Its words from the one at `start` on.
    fn from(self, start: usize) -> impl Display {
        shown(move |f| {
            let mut words = self.key.segments().enumerate().take(self.len).skip(start);
            words.try_for_each(|(at, word)| {
                write!(f, "{}{word}", if at == start { "" } else { "." })
            })
        })
    }
}

impl<T: Options> Display for Schema<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("{\n  \"$schema\": \"https://json-schema.org/draft/2020-12/schema\",\n  ")?;
        f.write_str("\"patternProperties\": {\"^\\\\$schema$\": {\"type\": \"string\"}},\n  ")?;
        self.write_object(f, Prefix { key: Key::EMPTY, len: 0 })?;
        f.write_str("\n}\n")
    }
}

impl<T: Options> Schema<T> {
    /// The position of the first option below `prefix`.
    fn first_below(&self, prefix: Prefix) -> Option<usize> {
        self.0.entries().position(|entry| prefix.is_above(entry.key()))
    }

    fn write_object(&self, f: &mut Formatter<'_>, own: Prefix) -> fmt::Result {
        f.write_str("\"type\": \"object\", \"additionalProperties\": false, \"properties\": {")?;
        let (indent, mut separator) = (2 * own.len + 4, "");
        for (at, entry) in self.0.entries().enumerate().filter(|it| own.is_above(it.1.key())) {
            let whole = Prefix::whole(entry.key());
            for path in (own.len + 1..=whole.len).map(|len| Prefix { len, ..whole }) {
                let first = self.first_below(path);
                // A path that is both a key and a prefix is written once, as a prefix.
                if first.map_or(path.len == whole.len, |first| first == at) {
                    let name = path.from(own.len);
                    write!(f, "{separator}\n{:indent$}{}: {{", "", json(Data::Text(&name)))?;
                    match first {
                        Some(_) => self.write_prefix(f, path, at, path.len == own.len + 1)?,
                        None => write_option(f, &entry)?,
                    }
                    f.write_str("}")?;
                    separator = ",";
                }
            }
        }
        write!(f, "\n{:1$}}}", "", indent - 2)
    }

    /// A prefix is spelt out where single words lead to it, and referred to from elsewhere.
    fn write_prefix(
        &self,
        f: &mut Formatter<'_>,
        prefix: Prefix,
        first: usize,
        is_home: bool,
    ) -> fmt::Result {
        let anchor = shown(|f| write!(f, "group-{first}-{}", prefix.len));
        if !is_home {
            return write!(f, "\"$ref\": \"#{anchor}\"");
        }
        write!(f, "\"$anchor\": \"{anchor}\", ")?;
        let object = shown(|f| self.write_object(f, prefix));
        match self.0.entries().find(|entry| prefix.is(entry.key())) {
            Some(entry) => {
                write!(f, "\"anyOf\": [{{{}}}, {{{object}}}]", shown(|f| write_option(f, &entry)))
            }
            None => object.fmt(f),
        }
    }
}

fn write_option(f: &mut Formatter<'_>, entry: &Entry<'_>) -> fmt::Result {
    write_type(f, entry.leaf.kind, entry.field.range)?;
    if !entry.help().is_empty() {
        write!(f, ", \"description\": {}", json(Data::Text(&entry.help())))?;
    }
    write!(f, ", \"default\": {}", json(entry.data()))
}

fn write_type(f: &mut Formatter<'_>, kind: Kind, range: Option<&dyn Ends>) -> fmt::Result {
    let inner = |kind: &'static Kind| shown(move |f| write_type(f, *kind, range));
    match kind {
        Kind::Bool => return f.write_str("\"type\": \"boolean\""),
        Kind::Text | Kind::Parsed => return f.write_str("\"type\": \"string\""),
        Kind::Optional(kind) => {
            return write!(f, "\"anyOf\": [{{{}}}, {{\"type\": \"null\"}}]", inner(kind));
        }
        Kind::List(kind) => {
            return write!(f, "\"type\": \"array\", \"items\": {{{}}}", inner(kind));
        }
        Kind::Choice(names) => {
            f.write_str("\"type\": \"string\", \"enum\": ")?;
            return write_array(f, names.iter().map(|name| Data::Text(name)));
        }
        Kind::Integer { .. } => f.write_str("\"type\": \"integer\"")?,
        Kind::Float => f.write_str("\"type\": \"number\"")?,
    }
    let keywords = [["minimum", "exclusiveMinimum"], ["maximum", "exclusiveMaximum"]];
    ends(kind, range).into_iter().zip(keywords).try_for_each(
        |(end, [included, excluded])| match end {
            Bound::Included(number) => write!(f, ", \"{included}\": {}", json(number)),
            Bound::Excluded(number) => write!(f, ", \"{excluded}\": {}", json(number)),
            Bound::Unbounded => Ok(()),
        },
    )
}
