//! The lines of the source that a listing names: by `.file` and `.loc`, or as `objdump -l` does.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::SourceLine;

/// Files past these are not named.
const MAX_FILES: usize = 100_000;

#[derive(Default)]
pub struct Files<'s> {
    /// By the number of a `.file`, or by name.
    known: FxHashMap<&'s str, Arc<str>>,
}

impl<'s> Files<'s> {
    /// Reads `1 "a.c"` or `1 "folder" "a.c"`, which a checksum may follow.
    pub fn declare(&mut self, operands: &'s str) {
        let mut parts = operands.split('"');
        let number = parts.next().unwrap_or_default().trim();
        let (first, gap, second) = (parts.next(), parts.next(), parts.next());
        let path = match (first, second.filter(|_| gap.is_some_and(|gap| gap.trim().is_empty()))) {
            (Some(folder), Some(name)) if !name.starts_with('/') && !folder.is_empty() => {
                format!("{folder}/{name}")
            }
            (_, Some(name)) | (Some(name), None) => name.to_owned(),
            (None, None) => return,
        };
        if !number.is_empty() && self.known.len() < MAX_FILES {
            self.known.insert(number, path.replace("\\\\", "\\").into());
        }
    }

    /// Reads the `FILE LINE` that start a `.loc`.
    pub fn locate(&self, operands: &str) -> Option<SourceLine> {
        let mut words = operands.split_ascii_whitespace();
        SourceLine::new(self.known.get(words.next()?)?, words.next()?.parse().ok()?)
    }

    /// Reads `/src/a.c:12`, which a discriminator may follow.
    pub fn spelt(&mut self, line: &'s str) -> Option<SourceLine> {
        let (path, number) =
            line.trim_start_matches("; ").split(" (discriminator").next()?.rsplit_once(':')?;
        let number =
            number.parse().ok().filter(|_| path.contains(['/', '\\']) && path.contains('.'))?;
        let has_room = self.known.len() < MAX_FILES;
        SourceLine::new(
            has_room.then(|| self.known.entry(path).or_insert_with(|| path.into()))?,
            number,
        )
    }
}
