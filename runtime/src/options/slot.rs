//! Where an option is among groups, and finding it by its key.

use core::any::Any;

use super::Options;
use super::field::{Content, Field, Group, MAX_DEPTH, Visitor};
use super::key::{Item, Key};
use super::nest::split_item;
use super::value::Kind;

/// A struct of options, with its value unless only its declaration matters.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub group: &'static Group,
    pub value: Option<&'a dyn Any>,
}

impl<'a> Place<'a> {
    pub fn of<T: Options>(value: &'a T) -> Self {
        Self { value: Some(value), ..Self::declared::<T>() }
    }

    pub const fn declared<T: Options>() -> Self {
        Self { group: const { &Group::of::<T>("") }, value: None }
    }

    pub fn without_value(self) -> Self {
        Self { value: None, ..self }
    }

    pub fn field(self, index: usize) -> Option<&'a dyn Any> {
        (self.group.get)(self.value?, index)
    }

    /// The option that `key` names.
    pub fn find<'k>(self, key: &'k str) -> Option<Found<'a, 'k>> {
        self.find_below(&Slot::root(self.group), key)
    }

    /// Whether some key goes on after `prefix` and a dot.
    #[cfg(any(feature = "serde", feature = "toml", feature = "json", feature = "yaml"))]
    pub fn is_prefix(self, prefix: &str) -> bool {
        use super::wiring::strip;
        self.group.fields.iter().filter(|field| field.keyed).any(|field| {
            let inside = |rest: &str| {
                let rest =
                    split_item(rest).filter(|_| field.is_list_of_groups()).map_or(rest, |it| it.1);
                let mut groups = field.content.groups.iter();
                groups.any(|group| rest.is_empty() || Place { group, value: None }.is_prefix(rest))
            };
            field.names().any(|(name, _)| {
                strip(name, prefix).is_some()
                    || super::wiring::inside(prefix, name).is_some_and(inside)
            })
        })
    }

    /// In the order of generated code: a field's own key, then groups, then maps.
    fn find_below<'k>(self, prefix: &Slot, key: &'k str) -> Option<Found<'a, 'k>> {
        let (mut in_group, mut in_map) = (None, None);
        for (index, field) in self.group.fields.iter().enumerate().filter(|it| it.1.keyed) {
            for (name, is_deprecated) in field.names() {
                // The first byte spares most names a call of `memcmp`.
                let is_likely = key.as_bytes().first() == name.as_bytes().first();
                let Some(rest) = is_likely.then(|| key.strip_prefix(name)).flatten() else {
                    continue;
                };
                let (slot, value) = (prefix.member(index, field), self.field(index));
                let found = Found { slot, value, name: None, is_deprecated, is_dormant: false };
                match rest.strip_prefix('.') {
                    None if rest.is_empty() && field.kind().is_some() => return Some(found),
                    None => {}
                    name if field.is_map() => in_map = Some(Found { name, ..found }),
                    Some(rest) => in_group = in_group.or_else(|| found.inside(rest)),
                }
            }
        }
        in_group.or(in_map)
    }
}

/// One field on the way to an option, and which of its groups the way goes on in.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Step {
    pub field: u32,
    /// 0 at the option itself, and otherwise one more than [`child`](Self::child).
    onward: u32,
}

/// The item of a list that is only declared.
const ANY_ITEM: u32 = u32::MAX - 1;

impl Step {
    /// The item of a list, or the group of an enum.
    pub fn child(self) -> Option<u32> {
        self.onward.checked_sub(1)
    }
}

/// The steps to an option. They sort as options are listed.
pub(super) type Path = [Step; MAX_DEPTH];

/// An option, with what it inherits from the groups around it; or such a group.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    root: &'static Group,
    pub path: Path,
    /// How many steps of `path` count.
    pub depth: usize,
    pub field: &'static Field,
    pub tracked: bool,
    pub secret: bool,
    pub preset: bool,
}

impl Slot {
    /// What stands above the fields of a struct.
    pub fn root(root: &'static Group) -> Self {
        const NOTHING: &Field =
            &Field::new("", Content { leaf: None, groups: &[], child: |_, _| None });
        let path = [Step { field: 0, onward: 0 }; MAX_DEPTH];
        Self { root, path, depth: 0, field: NOTHING, tracked: true, secret: false, preset: false }
    }

    /// A field of this group.
    pub fn member(mut self, index: usize, field: &'static Field) -> Self {
        self.path[self.depth].field = index as u32;
        Self {
            depth: self.depth + 1,
            field,
            tracked: self.tracked && field.tracked,
            secret: self.secret || field.secret,
            preset: self.preset || field.preset,
            ..self
        }
    }

    /// One of the groups that this field declares, and in a list, which item.
    pub fn child(mut self, group: usize, item: Item) -> Self {
        self.path[self.depth - 1].onward = 1 + match item {
            Item::None => group as u32,
            Item::Any => ANY_ITEM,
            Item::At(index) => index.min(ANY_ITEM),
        };
        self
    }

    /// Calls `visit` with the key of each field on the way, and the group that the way goes on in.
    fn walk(&self, mut visit: impl FnMut(&Key, &'static Group)) -> Key {
        let (mut key, mut group) = (Key::EMPTY, self.root);
        for step in self.steps() {
            let field = &group.fields[step.field as usize];
            key = key.join(field.key);
            let Some(child) = step.child() else { break };
            if field.is_list_of_groups() {
                key = key.at(if child == ANY_ITEM { Item::Any } else { Item::At(child) });
            }
            group =
                &field.content.groups[if field.is_list_of_groups() { 0 } else { child as usize }];
            visit(&key, group);
        }
        key
    }

    pub fn key(&self) -> Key {
        self.walk(|_, _| ())
    }

    pub fn kind(&self) -> Kind {
        self.field.kind().unwrap_or(Kind::Section)
    }

    pub fn steps(&self) -> &[Step] {
        &self.path[..self.depth]
    }

    /// The key of the enum that decides whether the option exists, and the variant that it needs.
    pub fn condition(&self) -> Option<(Key, &'static str)> {
        let mut nearest = None;
        self.walk(|key, group| {
            if !group.variant.is_empty() {
                nearest = Some((*key, group.variant));
            }
        });
        nearest
    }

    /// Whether `--no-KEY` means anything.
    #[cfg(feature = "std")]
    pub fn is_switch(&self) -> bool {
        matches!(self.kind().present(), Kind::Bool | Kind::Section)
    }
}

/// What a key names.
#[derive(Clone, Copy)]
pub(super) struct Found<'a, 'k> {
    pub slot: Slot,
    pub value: Option<&'a dyn Any>,
    /// The entry of a map.
    pub name: Option<&'k str>,
    pub is_deprecated: bool,
    /// Whether it belongs to a variant that is not chosen.
    pub is_dormant: bool,
}

impl<'a, 'k> Found<'a, 'k> {
    /// The option that `key` names within this field's groups.
    fn inside(&self, key: &'k str) -> Option<Self> {
        let Content { groups, child, .. } = self.slot.field.content;
        let (item, nth, key) = match self.slot.field.is_list_of_groups() {
            true => split_item(key).map(|(index, key)| (Item::At(index), index as usize, key))?,
            false => (Item::None, 0, key),
        };
        // Variants may share a key, so the one that is there comes first.
        let present = self.value.and_then(|value| child(value, nth));
        let others = (0..groups.len()).filter(|&group| present.is_none_or(|it| it.0 != group));
        let present = present.map(|(group, value)| (group, Some(value)));
        present.into_iter().chain(others.map(|group| (group, None))).find_map(|(group, value)| {
            let place = Place { group: &groups[group], value };
            let mut found = place.find_below(&self.slot.child(group, item), key)?;
            found.is_deprecated |= self.is_deprecated;
            found.is_dormant |= value.is_none() && !place.group.variant.is_empty();
            Some(found)
        })
    }

    /// The key as it is best spelt.
    pub fn key(&self) -> impl core::fmt::Display {
        crate::text::shown(|f| {
            write!(f, "{}", self.slot.key())?;
            self.name.map_or(Ok(()), |name| write!(f, ".{name}"))
        })
    }
}

/// Calls `visit` with the value at the end of `steps`. Groups that are absent have their defaults.
pub(super) fn follow(place: Place<'_>, steps: &[Step], visit: Visitor<'_>) {
    let Some((step, later)) = steps.split_first() else { return };
    let Some(value) = place.field(step.field as usize) else { return };
    let Some(child) = step.child() else { return visit(value) };
    let field = &place.group.fields[step.field as usize];
    let (which, nth) =
        if field.is_list_of_groups() { (0, child as usize) } else { (child as usize, 0) };
    let group = &field.content.groups[which];
    let mut go_on = |value: &dyn Any| follow(Place { group, value: Some(value) }, later, visit);
    match (field.content.child)(value, nth) {
        Some((present, value)) if present == which => go_on(value),
        _ => (group.with_default)(&mut go_on),
    }
}
