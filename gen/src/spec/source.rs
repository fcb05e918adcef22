//! Files: reading them within a limit, and replacing them whole.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The largest input file. OSACA's largest has 10 MB.
const MAX_BYTES: u64 = 64 << 20;

/// The text of one input.
pub(crate) struct Source {
    /// What messages call the file: its path as the user gave it.
    pub label: String,
    /// Where it is. Paths inside it are relative to this.
    pub path: PathBuf,
    pub text: String,
}

/// All of `reader` as text, or why not.
pub(crate) fn read_text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            MAX_BYTES >> 20
        )));
    }
    String::from_utf8(bytes).map_err(|error| io::Error::other(format!("{error}; save it as UTF-8")))
}

impl Source {
    pub fn new(label: String, path: PathBuf, mut text: String) -> Rc<Self> {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        // Readers split at line feeds, and would take such a file for one line.
        if !text.trim_end().contains('\n') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Rc::new(Self { label, path, text })
    }

    pub fn read(path: PathBuf, label: String) -> Result<Rc<Self>, String> {
        match File::open(&path).and_then(read_text) {
            Ok(text) => Ok(Self::new(label, path, text)),
            Err(error) => Err(format!("cannot read `{label}`: {error}")),
        }
    }

    /// The path and label of a file that this one names.
    pub fn sibling(&self, name: &str) -> (PathBuf, String) {
        let beside = |path: &Path| path.parent().unwrap_or(path).join(name);
        (beside(&self.path), beside(Path::new(&self.label)).display().to_string())
    }

    /// The name alone, which is the same wherever and however the spec is baked.
    pub fn file_name(&self) -> &str {
        file_name(&self.label)
    }
}

pub(super) fn file_name(label: &str) -> &str {
    label.rsplit(['/', '\\']).next().unwrap_or(label)
}

/// Replaces `path` whole or not at all. It is left alone if it already holds `text`, so that
/// nothing is rebuilt for nothing.
pub fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        // A device or a pipe is written to, never replaced.
        return fs::write(path, text);
    }
    if fs::read(path).is_ok_and(|old| old == text.as_bytes()) {
        return Ok(());
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut draft = path.clone().into_os_string();
    draft.push(format!(".{}.tmp", std::process::id()));
    fs::write(&draft, text)
        .and_then(|()| {
            existing.map_or(Ok(()), |old| fs::set_permissions(&draft, old.permissions()))
        })
        .and_then(|()| fs::rename(&draft, &path))
        .inspect_err(|_| drop(fs::remove_file(&draft)))
}
