//! The environment as a layer.

use alloc::format;
use alloc::string::ToString;
use alloc::vec::Vec;
use std::ffi::OsStr;

use super::spelling::keys_spelt;
use crate::options::key::Style;
use crate::options::reader::Reader;
use crate::options::syntax::Input;
use crate::options::{Entries, Fault, Layers, Options, Origin};

impl<T: Options> Layers<T> {
    /// Applies the environment. With the prefix `APP`, `tile.numBands` is `APP_TILE_NUM_BANDS`. A
    /// field's own `env` name has no prefix, and gives way to that.
    ///
    /// Other variables are left alone, as the prefix may be shared.
    pub fn env(self, prefix: &str) -> Self {
        self.environment(Some(prefix))
    }

    /// Without a prefix, only the variables that fields name.
    pub(super) fn environment(self, prefix: Option<&str>) -> Self {
        let all: Vec<_> = std::env::vars_os().collect();
        let named =
            all.iter().filter_map(|(name, value)| Some((name.to_str()?, value.as_os_str())));
        self.layer(|reader| read(reader, prefix, &named.collect::<Vec<_>>()))
    }

    /// The same as [`env`](Self::env), for variables from anywhere.
    pub fn variables<K: AsRef<str>, V: AsRef<str>>(
        self,
        prefix: &str,
        variables: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        let all: Vec<_> = variables.into_iter().collect();
        let named = all.iter().map(|(name, value)| (name.as_ref(), OsStr::new(value.as_ref())));
        self.layer(|reader| read(reader, Some(prefix), &named.collect::<Vec<_>>()))
    }
}

fn read(reader: &mut Reader<'_>, prefix: Option<&str>, variables: &[(&str, &OsStr)]) {
    let group = reader.target.root().group;
    let declared = crate::options::slot::Place { group, value: None };
    for entry in Entries::new(declared).outside_lists() {
        let Some(own) = entry.slot.field.variable else { continue };
        if let Some((name, value)) = variables.iter().rfind(|(name, _)| *name == own) {
            apply(reader, &entry.key().to_string(), name, value);
        }
    }

    let Some(prefix) = prefix.map(|prefix| prefix.trim_end_matches('_')) else { return };
    let prefix = if prefix.is_empty() { prefix.into() } else { format!("{prefix}_") };
    let mut given = Vec::new();
    for &(name, value) in variables {
        let Some(words) = name.strip_prefix(&prefix) else { continue };
        match &mut keys_spelt(group, words, Style::Variable)[..] {
            [] => {}
            [key] => given.push((core::mem::take(key), name, value)),
            _ => reader.log.fault(|| Fault::syntax(name, "two options have this name")),
        }
    }
    // The environment has no order, and a whole list or map must come before its parts.
    given.sort_by_key(|(key, ..)| key.len());
    given.iter().for_each(|(key, name, value)| apply(reader, key, name, value));
}

fn apply(reader: &mut Reader<'_>, key: &str, name: &str, value: &OsStr) {
    let origin = Origin::Variable(name.into());
    match value.to_str() {
        Some(text) => reader.apply(key, Input::bare(text), &origin),
        None => reader.log.fault(|| Fault::syntax(name, "its value is not UTF-8").at(&origin)),
    }
}
