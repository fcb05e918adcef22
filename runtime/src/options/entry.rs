//! Walking over the options of a value, or of a declaration.

use core::any::Any;
use core::fmt::{self, Display};

use super::Key;
use super::field::MAX_DEPTH;
use super::key::Item;
use super::slot::{Place, Slot, follow};
use super::value::{Data, Kind};
use crate::text::shown;

/// What stands for the value of a secret.
pub const HIDDEN: &str = "<secret>";

/// One option of a value. It displays as `key=value`, but hides the value of a secret.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub(super) slot: Slot,
    /// `None` in a group that is not there.
    pub(super) value: Option<&'a dyn Any>,
}

impl<'a> Entry<'a> {
    /// The full key.
    pub fn key(&self) -> Key {
        self.slot.key()
    }

    /// The value in the text form, with quotes where it needs them. That of a secret too.
    pub fn value(&self) -> impl Display + use<'a> {
        self.data().text(self.slot.kind())
    }

    /// The field's doc comment.
    pub fn help(&self) -> &'static str {
        self.slot.field.help
    }

    /// Whether the option counts in comparisons, hashes and the fingerprint.
    pub fn is_tracked(&self) -> bool {
        self.slot.tracked
    }

    /// Whether the option, or a group around it, is marked `secret`.
    pub fn is_secret(&self) -> bool {
        self.slot.secret
    }

    pub(super) fn data(&self) -> Data<'a> {
        let leaf = self.slot.field.content.leaf;
        leaf.zip(self.value).and_then(|(leaf, value)| (leaf.data)(value)).unwrap_or(Data::Null)
    }

    pub(super) fn same_value(&self, other: &Entry<'_>) -> bool {
        match (self.slot.field.content.leaf, self.value, other.value) {
            (Some(leaf), Some(ours), Some(theirs)) => (leaf.same)(ours, theirs),
            _ => false,
        }
    }

    /// Whether it is an optional group or a list of groups, as a whole.
    pub(super) fn is_holder(&self) -> bool {
        matches!(self.slot.kind(), Kind::Section | Kind::Groups)
    }

    /// Whether the options of its groups say all that it does.
    pub(super) fn is_implied(&self) -> bool {
        let content = self.slot.field.content;
        self.is_holder() && self.value.is_some_and(|value| (content.child)(value, 0).is_some())
    }

    /// What `read` makes of the same option in `root`, where absent groups have their defaults.
    pub(super) fn as_in<R: Default>(
        &self,
        root: Place<'_>,
        mut read: impl FnMut(Entry<'_>) -> R,
    ) -> R {
        let mut result = R::default();
        follow(root, self.slot.steps(), &mut |value| {
            result = read(Entry { slot: self.slot, value: Some(value) });
        });
        result
    }

    pub(super) fn visible_value(&self) -> impl Display {
        shown(|f| if self.is_secret() { f.write_str(HIDDEN) } else { self.value().fmt(f) })
    }
}

impl Display for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.key(), self.visible_value())
    }
}

impl fmt::Debug for Entry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// The iterator of [`Options::entries`](super::Options::entries).
#[derive(Clone)]
pub struct Entries<'a> {
    open: [Open<'a>; MAX_DEPTH],
    depth: usize,
    prefix: Slot,
    with_keyless: bool,
    with_implied: bool,
    into_lists: bool,
}

/// A group that the walk is in.
#[derive(Clone, Copy)]
struct Open<'a> {
    place: Place<'a>,
    /// Which of its parent's groups it is.
    child: (usize, Item),
    field: usize,
    /// The field is met once for its own key, then once for each of its groups.
    visits: usize,
}

impl<'a> Entries<'a> {
    /// Without a value, it goes through every group that is declared, once.
    pub(super) fn new(place: Place<'a>) -> Self {
        let root = Open { place, child: (0, Item::None), field: 0, visits: 0 };
        Self {
            open: [root; MAX_DEPTH],
            depth: 0,
            prefix: Slot::root(place.group),
            with_keyless: false,
            with_implied: false,
            into_lists: true,
        }
    }

    /// For a place that is not the root.
    pub(super) fn below(self, prefix: Slot) -> Self {
        Self { prefix, ..self }
    }

    pub(super) fn with_keyless(self) -> Self {
        Self { with_keyless: true, ..self }
    }

    pub(super) fn with_implied(self) -> Self {
        Self { with_implied: true, ..self }
    }

    /// Each list of groups is one entry.
    pub(super) fn outside_lists(self) -> Self {
        Self { into_lists: false, ..self }
    }

    fn slot(&self) -> Slot {
        let member = |prefix: Slot, open: &Open<'_>| {
            prefix.member(open.field, &open.place.group.fields[open.field])
        };
        let inner = self.open[1..=self.depth].iter();
        inner.fold(member(self.prefix, &self.open[0]), |slot, open| {
            member(slot.child(open.child.0, open.child.1), open)
        })
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        loop {
            let open = &mut self.open[self.depth];
            let Some(field) = open.place.group.fields.get(open.field) else {
                self.depth = self.depth.checked_sub(1)?;
                continue;
            };
            let (value, is_wanted) =
                (open.place.field(open.field), field.keyed || self.with_keyless);
            let is_whole = field.is_list_of_groups() && !self.into_lists;
            open.visits += 1;
            let Some(nth) = open.visits.checked_sub(2) else {
                if is_wanted && field.kind().is_some() {
                    let entry = Entry { slot: self.slot(), value };
                    if is_whole || self.with_implied || !entry.is_implied() {
                        return Some(entry);
                    }
                }
                continue;
            };
            let groups = field.content.groups;
            let child = match value {
                _ if !is_wanted || is_whole => None,
                Some(value) => (field.content.child)(value, nth).map(|it| (it.0, Some(it.1))),
                None => (nth < groups.len()).then_some((nth, None)),
            };
            let Some((group, value)) = child else {
                (open.field, open.visits) = (open.field + 1, 0);
                continue;
            };
            let item = match value {
                _ if !field.is_list_of_groups() => Item::None,
                Some(_) => Item::At(nth as u32),
                None => Item::Any,
            };
            let place = Place { group: &groups[group], value };
            self.depth += 1;
            self.open[self.depth] = Open { place, child: (group, item), field: 0, visits: 0 };
        }
    }
}

impl fmt::Debug for Entries<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
