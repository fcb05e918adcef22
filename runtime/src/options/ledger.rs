//! What layers remember beside the value: who set each option, and what could not be set yet.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::slot::{Found, Path, Slot};
use super::syntax::{Form, Input};
use super::value::Kind;
use super::{Fault, Origin};

/// A value for a key, kept until it is applied.
#[derive(Clone)]
pub(super) struct Assignment {
    pub key: String,
    text: String,
    form: Form,
    pub origin: Origin,
}

impl Assignment {
    pub fn new(key: &str, input: Input<'_>, origin: Origin) -> Self {
        Self { key: key.into(), text: input.text.into(), form: input.form, origin }
    }

    pub fn input(&self) -> Input<'_> {
        Input { text: &self.text, form: self.form }
    }
}

/// An option, and if it is a map, perhaps one entry.
type Target = (Path, Option<String>);

pub(super) struct Record {
    pub origin: Origin,
    pub layer: usize,
}

#[derive(Default)]
pub(super) struct Ledger {
    records: BTreeMap<Target, Record>,
    /// By key, what waits for its variant to be chosen or for the items before it.
    waiting: BTreeMap<String, (Path, Assignment)>,
    pub warnings: Vec<Fault>,
    /// How many layers have ended.
    pub layer: usize,
    /// Whether a whole source could not be read, which may have had what is required.
    pub is_incomplete: bool,
    pub help: Option<Fault>,
}

impl Ledger {
    /// Notes who set an option, and gives who had set it before.
    pub fn record(&mut self, slot: &Slot, name: Option<&str>, origin: &Origin) -> Option<Record> {
        let record = Record { origin: origin.clone(), layer: self.layer };
        self.records.insert((slot.path, name.map(String::from)), record)
    }

    /// Forgets who set the options that setting `found` has done away with.
    pub fn forget_replaced(&mut self, found: &Found<'_, '_>) {
        if !self.waiting.is_empty() {
            self.waiting.remove(&found.key().to_string());
        }
        let (slot, content) = (&found.slot, found.slot.field.content);
        if found.name.is_some() || (content.groups.is_empty() && !slot.field.is_map()) {
            return;
        }
        let is_replaced_whole = matches!(slot.kind(), Kind::Map(..) | Kind::Groups);
        let present = found.value.and_then(|value| (content.child)(value, 0));
        let kept = present.filter(|_| !is_replaced_whole).map(|(group, _)| group as u32);
        let is_gone = |(path, name): &&Target| match path[slot.depth - 1].child() {
            None => name.is_some(),
            child => child != kept,
        };
        let gone: Vec<_> = self.at_or_below(slot).filter(is_gone).cloned().collect();
        for target in &gone {
            self.records.remove(target);
        }
    }

    fn at_or_below<'a>(&'a self, slot: &'a Slot) -> impl Iterator<Item = &'a Target> {
        let last = slot.depth - 1;
        self.records.range((slot.path, None)..).map(|(target, _)| target).take_while(
            move |(path, _)| {
                path[..last] == slot.path[..last] && path[last].field == slot.path[last].field
            },
        )
    }

    /// Whether a layer has set the option, or any part of it.
    pub fn has(&self, slot: &Slot) -> bool {
        self.at_or_below(slot).next().is_some()
    }

    /// The record of a map's entry, or else of the option as a whole, or else of its latest entry.
    pub fn get(&self, slot: &Slot, name: Option<&str>) -> Option<&Record> {
        let get = |name: Option<&str>| self.records.get(&(slot.path, name.map(String::from)));
        let latest = || {
            let entries = self.at_or_below(slot).filter(|target| target.0 == slot.path);
            entries.filter_map(|target| self.records.get(target)).max_by_key(|record| record.layer)
        };
        get(name).or_else(|| get(None)).or_else(|| name.is_none().then(latest)?)
    }

    pub fn wait(&mut self, found: &Found<'_, '_>, input: Input<'_>, origin: &Origin) {
        let key = found.key().to_string();
        let assignment = Assignment::new(&key, input, origin.clone());
        self.waiting.insert(key, (found.slot.path, assignment));
    }

    pub fn waiting(&self) -> usize {
        self.waiting.len()
    }

    /// All that waits, in the order that lets most of it through.
    pub fn take_waiting(&mut self) -> Vec<Assignment> {
        let mut waiting: Vec<_> = core::mem::take(&mut self.waiting).into_values().collect();
        waiting.sort_by_key(|(path, _)| *path);
        waiting.into_iter().map(|(_, assignment)| assignment).collect()
    }
}
