//! A struct of options, and the rules that span its fields.
//!
//! `P` is a place to point at: a span for the derive, a node for a spec.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream};

pub(super) struct Struct<P> {
    pub name: Ident,
    pub fields: Vec<Field<P>>,
    /// The function that checks across fields.
    pub check: Option<TokenStream>,
    pub serde: bool,
    pub clap: bool,
}

pub(super) struct Field<P> {
    pub ident: Ident,
    pub ty: TokenStream,
    /// The key, then its aliases. A keyless field has the key it would have had.
    pub keys: Vec<(String, P)>,
    pub help: String,
    pub role: Role,
    pub keyed: bool,
    pub tracked: bool,
    /// An expression of the field's type.
    pub default: Option<TokenStream>,
    pub range: Option<Range>,
}

pub(super) enum Role {
    /// A type that the runtime knows.
    Value,
    /// A type that this function parses.
    Parsed(TokenStream),
    /// Another struct of options.
    Nested,
}

pub(super) struct Range {
    pub bounds: TokenStream,
    /// A constant slice of the numbers in the default, for the compiler to check. A spec's are
    /// checked as it is read.
    pub defaults: Option<TokenStream>,
}

impl<P> Field<P> {
    pub fn is_nested(&self) -> bool {
        matches!(self.role, Role::Nested)
    }

    /// Whether options need to know of the field at all, beyond its default.
    pub fn is_described(&self) -> bool {
        self.keyed || self.tracked
    }
}

impl<P> Struct<P> {
    /// Drops, and reports, the keys that are malformed or taken.
    pub fn check_keys(&mut self, mut report: impl FnMut(&P, String)) {
        let (mut keys, mut prefixes) = (HashSet::new(), Vec::<String>::new());
        for field in self.fields.iter_mut().filter(|field| field.is_described()) {
            let nested = field.is_nested();
            let mut problem = |key: &String| {
                let is_word = |word: &str| {
                    !word.is_empty()
                        && word.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
                };
                let within = |a: &str, b: &str| {
                    a.strip_prefix(b).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
                };
                if !key.split('.').all(is_word) || key.starts_with('-') {
                    Some(format!(
                        "`{}` cannot be a key; use letters, digits, `_` and `-`, with dots between words",
                        key.escape_debug()
                    ))
                } else if !nested {
                    (!keys.insert(key.clone()))
                        .then(|| format!("the key `{key}` is already taken; rename one of the two"))
                } else if let Some(other) =
                    prefixes.iter().find(|other| within(key, other) || within(other, key))
                {
                    Some(format!(
                        "the prefix `{key}` overlaps the group `{other}`; rename one of the two"
                    ))
                } else {
                    prefixes.push(key.clone());
                    None
                }
            };
            field.keys.retain(|(key, place)| {
                problem(key).map(|message| report(place, message)).is_none()
            });
            if field.keys.is_empty() {
                (field.keyed, field.tracked) = (false, false);
            }
        }
    }

    /// Each key that a group could also have: its place, the key, the group, and the key within it.
    pub fn keys_inside_groups(&self) -> Vec<(&P, &str, &Field<P>, &str)> {
        let keyed = |nested| {
            self.fields.iter().filter(move |field| field.keyed && field.is_nested() == nested)
        };
        let mut found = Vec::new();
        for group in keyed(true) {
            for (key, place) in keyed(false).flat_map(|field| &field.keys) {
                let inner = group
                    .keys
                    .iter()
                    .filter_map(|(prefix, _)| key.strip_prefix(prefix)?.strip_prefix('.'));
                found.extend(inner.map(|inner| (place, key.as_str(), group, inner)));
            }
        }
        found
    }
}
