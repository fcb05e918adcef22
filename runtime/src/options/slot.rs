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
        self.find_below(&Slot::ROOT, key)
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
                let Some(rest) = key.strip_prefix(name) else { continue };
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
    /// The item of a list, or the group of an enum.
    pub child: Option<u32>,
}

/// The steps to an option. They sort as options are listed.
pub(super) type Path = [Step; MAX_DEPTH];

/// An option, with what it inherits from the groups around it; or such a group.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub key: Key,
    pub path: Path,
    pub field: &'static Field,
    pub tracked: bool,
    pub secret: bool,
    pub preset: bool,
    /// The depth of the nearest enum around it, and the variant that it belongs to.
    variant: Option<(usize, &'static str)>,
}

impl Slot {
    pub const ROOT: Self = Self {
        key: Key::EMPTY,
        path: [Step { field: 0, child: None }; MAX_DEPTH],
        field: &Field::new("", Content { leaf: None, groups: &[], child: |_, _| None }),
        tracked: true,
        secret: false,
        preset: false,
        variant: None,
    };

    /// A field of this group.
    pub fn member(&self, index: usize, field: &'static Field) -> Self {
        let mut path = self.path;
        path[self.key.depth()].field = index as u32;
        Self {
            key: self.key.join(field.key),
            path,
            field,
            tracked: self.tracked && field.tracked,
            secret: self.secret || field.secret,
            preset: self.preset || field.preset,
            variant: self.variant,
        }
    }

    /// One of the groups that this field declares, and in a list, which item.
    pub fn child(mut self, group: usize, item: Item) -> Self {
        let (depth, variant) = (self.key.depth(), self.field.content.groups[group].variant);
        self.path[depth - 1].child = Some(match item {
            Item::None => group as u32,
            Item::Any => u32::MAX,
            Item::At(index) => index,
        });
        self.key = self.key.at(item);
        self.variant = if variant.is_empty() { self.variant } else { Some((depth, variant)) };
        self
    }

    pub fn kind(&self) -> Kind {
        self.field.kind().unwrap_or(Kind::Section)
    }

    pub fn steps(&self) -> &[Step] {
        &self.path[..self.key.depth()]
    }

    /// The key of the enum that decides whether the option exists, and the variant that it needs.
    pub fn condition(&self) -> Option<(Key, &'static str)> {
        self.variant.map(|(depth, variant)| (self.key.up_to(depth), variant))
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
            write!(f, "{}", self.slot.key)?;
            self.name.map_or(Ok(()), |name| write!(f, ".{name}"))
        })
    }
}

/// Calls `visit` with the value at the end of `steps`. Groups that are absent have their defaults.
pub(super) fn follow(place: Place<'_>, steps: &[Step], visit: Visitor<'_>) {
    let Some((step, later)) = steps.split_first() else { return };
    let Some(value) = place.field(step.field as usize) else { return };
    let Some(child) = step.child else { return visit(value) };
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
