//! The static description of a struct's fields, and the helpers that generated code calls.

use core::any::Any;
use core::cmp::Ordering;
use core::fmt::Display;
use core::hash::Hasher;

use super::range::Ends;
use super::syntax::{Input, plain_value};
use super::value::{Data, Invalid, Kind, Value};
use super::{Error, Fault, Key, Options};

/// Groups within groups, at most.
pub(super) const MAX_DEPTH: usize = 8;

/// How a field of type `T` is shown and compared.
pub trait Codec<T> {
    const KIND: Kind;
    fn data(value: &T) -> Data<'_>;
    fn compare(ours: &T, theirs: &T) -> Ordering;

    fn hash(value: &T, state: &mut impl Hasher) {
        Self::data(value).digest(&mut |bytes| state.write(bytes));
    }
}

/// For the types that the runtime knows.
pub struct Native;

impl<T: Value> Codec<T> for Native {
    const KIND: Kind = T::KIND;

    fn data(value: &T) -> Data<'_> {
        value.data()
    }

    fn compare(ours: &T, theirs: &T) -> Ordering {
        ours.compare(theirs)
    }
}

/// For a type with its own parser, whose equal values must display alike.
pub struct Parsed;

impl<T: Display + Ord> Codec<T> for Parsed {
    const KIND: Kind = Kind::Parsed;

    fn data(value: &T) -> Data<'_> {
        Data::Text(value)
    }

    fn compare(ours: &T, theirs: &T) -> Ordering {
        ours.cmp(theirs)
    }
}

pub(super) type Getter = fn(&dyn Any, usize) -> Option<&dyn Any>;

/// One field. A keyless one still has the key it would have had, for fingerprints.
#[derive(Clone, Copy)]
pub struct Field {
    pub(super) key: &'static str,
    pub(super) aliases: &'static [&'static str],
    pub(super) help: &'static str,
    pub(super) keyed: bool,
    pub(super) tracked: bool,
    pub(super) range: Option<&'static dyn Ends>,
    pub(super) content: Content,
}

#[derive(Clone, Copy)]
pub(super) enum Content {
    Leaf(Leaf),
    Group { fields: &'static [Field], get: Getter, depth: usize },
}

#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub kind: Kind,
    pub data: fn(&dyn Any) -> Option<Data<'_>>,
    pub same: fn(&dyn Any, &dyn Any) -> bool,
}

pub(super) fn get<T: Options>(group: &dyn Any, index: usize) -> Option<&dyn Any> {
    group.downcast_ref::<T>().map(|group| group.__field(index))
}

impl Field {
    const fn new(key: &'static str, content: Content) -> Self {
        Self { key, aliases: &[], help: "", keyed: true, tracked: true, range: None, content }
    }

    pub const fn value<T: 'static, C: Codec<T>>(key: &'static str) -> Self {
        let leaf = Leaf {
            kind: C::KIND,
            data: |value| value.downcast_ref().map(C::data),
            same: |ours, theirs| {
                ours.downcast_ref()
                    .zip(theirs.downcast_ref())
                    .is_some_and(|(a, b)| C::compare(a, b).is_eq())
            },
        };
        Self::new(key, Content::Leaf(leaf))
    }

    pub const fn group<T: Options>(prefix: &'static str) -> Self {
        let (mut depth, mut rest) = (1, T::__FIELDS);
        while let [field, later @ ..] = rest {
            if let Content::Group { depth: inner, .. } = field.content
                && inner >= depth
            {
                depth = inner + 1;
            }
            rest = later;
        }
        assert!(depth < MAX_DEPTH, "groups of options are nested deeper than the limit of 7");
        Self::new(prefix, Content::Group { fields: T::__FIELDS, get: get::<T>, depth })
    }

    pub const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn range(self, range: &'static dyn Ends) -> Self {
        Self { range: Some(range), ..self }
    }

    pub const fn keyless(self) -> Self {
        Self { keyed: false, ..self }
    }

    pub const fn untracked(self) -> Self {
        Self { tracked: false, ..self }
    }
}

/// The field that `key` sets.
pub(super) const fn find(mut fields: &'static [Field], key: &[u8]) -> Option<&'static Field> {
    while let [field, later @ ..] = fields {
        fields = later;
        let mut spelling = 0;
        while field.keyed && spelling <= field.aliases.len() {
            let name = if spelling == 0 { field.key } else { field.aliases[spelling - 1] };
            match (after(key, name.as_bytes()), field.content) {
                (Some([]), Content::Leaf(_)) => return Some(field),
                (Some([b'.', rest @ ..]), Content::Group { fields, .. })
                    if find(fields, rest).is_some() =>
                {
                    return find(fields, rest);
                }
                _ => spelling += 1,
            }
        }
    }
    None
}

/// What the option with this key takes.
pub(super) fn kind_of(fields: &'static [Field], key: &str) -> Option<Kind> {
    match find(fields, key.as_bytes())?.content {
        Content::Leaf(leaf) => Some(leaf.kind),
        Content::Group { .. } => None,
    }
}

/// Whether some key goes on after `prefix` and a dot.
#[cfg(feature = "serde")]
pub(super) fn has_prefix(fields: &'static [Field], prefix: &str) -> bool {
    fields.iter().any(|field| {
        field.aliases.iter().chain([&field.key]).any(|&name| match field.content {
            _ if strip(name, prefix).is_some() => true,
            Content::Leaf(_) => false,
            Content::Group { fields, .. } => {
                name == prefix || strip(prefix, name).is_some_and(|rest| has_prefix(fields, rest))
            }
        })
    })
}

const fn after<'a>(text: &'a [u8], start: &[u8]) -> Option<&'a [u8]> {
    let mut at = 0;
    while at < start.len() {
        if at == text.len() || text[at] != start[at] {
            return None;
        }
        at += 1;
    }
    Some(text.split_at(at).1)
}

/// Whether `T` has an option with this key.
pub const fn accepts<T: Options>(key: &str) -> bool {
    find(T::__FIELDS, key.as_bytes()).is_some()
}

/// The rest of `key` after `prefix` and a dot.
#[inline]
pub fn strip<'a>(key: &'a str, prefix: &str) -> Option<&'a str> {
    key.strip_prefix(prefix)?.strip_prefix('.')
}

#[inline]
pub fn assign<T>(field: &mut T, value: Result<T, Invalid>) -> Option<Result<(), Invalid>> {
    Some(value.map(|value| *field = value))
}

/// Sets `field` from the plain value that starts `text`, and gives the rest.
#[inline(always)]
pub fn take<'t, T>(
    field: &mut T,
    text: &'t str,
    parse: impl FnOnce(Input<'t>) -> Result<T, Invalid>,
) -> Option<&'t str> {
    let (input, rest) = plain_value(text)?;
    *field = parse(input).ok()?;
    Some(rest)
}

pub fn parse_with<T, E: Display>(
    input: Input<'_>,
    parse: impl FnOnce(&str) -> Result<T, E>,
) -> Result<T, Invalid> {
    input.with_text(|text| parse(text).map_err(Invalid::because))
}

/// Records the outcome of a check across the fields of the group at `prefix`.
pub fn check<E: Display>(outcome: Result<(), E>, prefix: Key, errors: &mut Option<Error>) {
    if let Err(reason) = outcome {
        Error::record(errors, || Fault::check(prefix, &reason));
    }
}
