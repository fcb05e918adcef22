//! Replacing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process;

use crate::Temporary;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

enum Destination {
    /// A file that the program was started with, by its number, as `/dev/stdout` is 1.
    Descriptor(u32),
    /// A device or a pipe, which is written to and never replaced.
    Special,
    /// Where symbolic links lead, whether or not a file is there yet.
    Regular(PathBuf),
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let folder = path.parent().unwrap_or(&path).canonicalize()?;
            let is_system = folder.starts_with("/proc") || folder == Path::new("/dev/fd");
            let number = path.file_name().and_then(|name| name.to_str()?.parse().ok());
            if let Some(number) = number.filter(|_| is_system && folder.ends_with("fd")) {
                return Ok(Self::Descriptor(number));
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder.join(target),
                Err(_) if path.exists() && !path.is_file() => return Ok(Self::Special),
                Err(_) => return Ok(Self::Regular(path)),
            }
        }
        Err(io::Error::other("its symbolic links go round in a circle"))
    }
}

/// Replaces `path` with `text`. It is left alone if it already holds that, so that nothing is
/// rebuilt for nothing.
pub fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    if let Destination::Regular(file) = Destination::of(path)?
        && fs::metadata(&file).is_ok_and(|old| old.len() == text.len() as u64)
        && fs::read(&file).is_ok_and(|old| old == text.as_bytes())
    {
        return Ok(());
    }
    replace(path, |out| out.write_all(text.as_bytes()))
}

/// Replaces `path` with what `write` writes, unless that fails.
pub fn replace(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let write = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write(&mut out).and_then(|()| out.flush())
    };
    let path = match Destination::of(path)? {
        // Opening these anew would lose the place in a file that the shell also writes to.
        Destination::Descriptor(1) => return write(&mut io::stdout()),
        Destination::Descriptor(2) => return write(&mut io::stderr()),
        Destination::Descriptor(_) => return write(&mut File::options().append(true).open(path)?),
        Destination::Special => return write(&mut File::create(path)?),
        Destination::Regular(path) => path,
    };
    let draft = Temporary::new(|| {
        let mut draft = path.clone().into_os_string();
        draft.push(format!(".{}.tmp", process::id()));
        File::create(&draft).map(|_| draft.into())
    })?;
    write(&mut File::options().write(true).open(draft.path())?)?;
    if let Ok(old) = fs::metadata(&path) {
        fs::set_permissions(draft.path(), old.permissions())?;
    }
    fs::rename(draft.path(), &path)
}
