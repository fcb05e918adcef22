//! Files and folders that must not outlast the program, even if it is interrupted.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file or folder that is removed when this is dropped, or by [`remove_temporaries`].
#[derive(Debug)]
pub struct Temporary(PathBuf);

impl Temporary {
    /// Takes charge of what `make` creates. No interrupt is acted on in between.
    pub fn new(make: impl FnOnce() -> io::Result<PathBuf>) -> io::Result<Self> {
        let mut live = live();
        let path = make()?;
        live.push(path.clone());
        Ok(Self(path))
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        let mut live = live();
        remove(&self.0);
        live.retain(|path| *path != self.0);
    }
}

/// Removes every [`Temporary`], and calls `end` before another can be made.
pub fn remove_temporaries<T>(end: impl FnOnce() -> T) -> T {
    let live = live();
    live.iter().for_each(|path| remove(path));
    end()
}

fn remove(path: &Path) {
    // A program that is still running may add a file while its folder is being emptied.
    const TRIES: usize = 5;
    if fs::remove_file(path).is_err() {
        let _ = (0..TRIES).any(|_| fs::remove_dir_all(path).is_ok() || !path.exists());
    }
}
