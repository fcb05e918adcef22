//! Reading options from one source after another.

use super::syntax::{Input, Scanner};
use super::{Error, Fault, Key, Options};

/// Options being read from several sources, of which later ones override earlier ones.
///
/// Start from [`Options::layers`], or from any value with `Layers::from`. Faults are collected, and
/// checks across fields run once, at [`finish`](Self::finish).
#[derive(Debug)]
#[must_use]
pub struct Layers<T> {
    pub(super) value: T,
    pub(super) errors: Option<Error>,
}

impl<T: Options> From<T> for Layers<T> {
    fn from(value: T) -> Self {
        Self { value, errors: None }
    }
}

impl<T: Options> Layers<T> {
    /// Applies keys and values. A string is taken as it is, but for space around it.
    #[inline]
    pub fn pairs<K: AsRef<str>, V: AsRef<str>>(
        mut self,
        pairs: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        for (key, value) in pairs {
            apply(
                &mut self.value,
                Input::bare(key.as_ref()).text,
                Input::bare(value.as_ref()),
                &mut self.errors,
            );
        }
        self
    }

    /// Applies `key=value` items, separated by commas or line ends.
    #[inline]
    pub fn text(mut self, text: &str) -> Self {
        let mut rest = text.strip_prefix('\u{feff}').unwrap_or(text);
        while !rest.is_empty() {
            rest = self.value.__take(rest).unwrap_or_else(|| self.any_item(rest));
        }
        self
    }

    /// Applies or refuses the first item of `text`, whatever its form, and gives the rest.
    #[inline(never)]
    fn any_item<'t>(&mut self, text: &'t str) -> &'t str {
        let mut scanner = Scanner(text);
        match scanner.pair() {
            Some(Ok((key, input))) => apply(&mut self.value, key, input, &mut self.errors),
            Some(Err((text, why))) => Error::record(&mut self.errors, || Fault::syntax(text, why)),
            None => {}
        }
        scanner.0.trim_ascii_start()
    }

    /// Applies the environment. With the prefix `APP`, `tile.numBands` is `APP_TILE_NUM_BANDS`.
    ///
    /// Other variables are left alone, as the prefix may be shared.
    #[cfg(feature = "std")]
    pub fn env(self, prefix: &str) -> Self {
        let text = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        self.variables(prefix, std::env::vars_os().map(|(name, value)| (text(name), text(value))))
    }

    /// The same as [`env`](Self::env), for variables from anywhere.
    #[cfg(feature = "std")]
    pub fn variables<K: AsRef<str>, V: AsRef<str>>(
        mut self,
        prefix: &str,
        variables: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        use alloc::string::ToString;
        let prefix = prefix.trim_end_matches('_');
        let prefix = if prefix.is_empty() { prefix.into() } else { alloc::format!("{prefix}_") };
        let keys = self
            .value
            .entries()
            .map(|entry| (entry.key().words('_').to_ascii_uppercase(), entry.key().to_string()));
        let keys: alloc::vec::Vec<_> = keys.collect();
        for (variable, value) in variables {
            let (variable, input) = (variable.as_ref(), Input::bare(value.as_ref()));
            let Some(name) = variable.strip_prefix(&prefix) else { continue };
            let mut named = keys.iter().filter(|(known, _)| known == name);
            match (named.next(), named.next()) {
                (Some(_), Some(_)) => Error::record(&mut self.errors, || {
                    Fault::syntax(variable, "two options have this name")
                }),
                (Some((_, key)), None) => {
                    if let Some(Err(invalid)) = self.value.__set(key, input) {
                        Error::record(&mut self.errors, || {
                            Fault::bad_value::<T>(key, variable, input.text, &invalid)
                        });
                    }
                }
                (None, _) => {}
            }
        }
        self
    }

    /// The options.
    ///
    /// # Errors
    ///
    /// With every fault of every source, or else every failed check across fields.
    #[inline]
    pub fn finish(mut self) -> Result<T, Error> {
        if T::__CHECKED && self.errors.is_none() {
            self.value.__check(Key::EMPTY, &mut self.errors);
        }
        self.errors.map_or(Ok(self.value), Err)
    }
}

/// Sets options whose keys differ: all of them, or after a fault, none.
pub(super) fn set_all<T: Options>(value: &mut T, pairs: &[(&str, &str)]) -> Result<(), Error> {
    let mut errors = None;
    if let ([(key, text)], false) = (pairs, T::__CHECKED) {
        apply(value, key, Input::bare(text), &mut errors);
        return errors.map_or(Ok(()), Err);
    }
    // Swapping with a spare value can be undone, without asking for `Clone`.
    let mut spare = T::default();
    pairs.iter().for_each(|(key, text)| apply(&mut spare, key, Input::bare(text), &mut errors));
    if errors.is_none() {
        let mut swap =
            |value: &mut T| pairs.iter().for_each(|(key, _)| value.__swap(&mut spare, key));
        swap(value);
        value.__check(Key::EMPTY, &mut errors);
        if errors.is_some() {
            swap(value);
        }
    }
    errors.map_or(Ok(()), Err)
}

#[inline]
pub(super) fn apply<T: Options>(
    value: &mut T,
    key: &str,
    input: Input<'_>,
    errors: &mut Option<Error>,
) {
    match value.__set(key, input) {
        Some(Ok(())) => {}
        Some(Err(invalid)) => {
            Error::record(errors, || Fault::bad_value::<T>(key, "", input.text, &invalid));
        }
        None => Error::record(errors, || Fault::unknown_key(key, likely_key(value, key))),
    }
}

/// The key that `typed` misspells, or lacks the prefix of, or is the prefix of.
#[cfg(feature = "alloc")]
fn likely_key<T: Options>(value: &T, typed: &str) -> Option<alloc::string::String> {
    use super::field::strip;
    let keys = || value.entries().map(|entry| alloc::format!("{}", entry.key()));
    let is_part = |key: &str| {
        strip(key, typed).is_some()
            || key.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(typed))
    };
    keys().find(|key| is_part(key)).or_else(|| crate::text::closest(typed, keys()))
}

#[cfg(not(feature = "alloc"))]
fn likely_key<T: Options>(_: &T, _: &str) -> Option<&'static str> {
    None
}
