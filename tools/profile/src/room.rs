//! Refusing a profile that outgrows memory, where a failed allocation would abort the program.
//!
//! Real profiles have no size that a fixed limit could be set to.

use crate::Error;

/// For the record or event that is being read.
const SPARE: usize = 128 << 20;

#[derive(Debug, Default)]
pub(crate) struct Room {
    /// The size up to which there is known to be room.
    checked: usize,
    taken: usize,
}

impl Room {
    /// Checks for all that has been taken so far, and `bytes` more.
    pub fn take(&mut self, bytes: usize) -> Result<(), Error> {
        self.taken = self.taken.saturating_add(bytes);
        self.check(self.taken)
    }

    /// Fails unless as much again as is `held` can be had, as growing and linking the rows need.
    pub fn check(&mut self, held: usize) -> Result<(), Error> {
        if held <= self.checked.max(SPARE / 8) {
            return Ok(());
        }
        self.checked = held.saturating_add(held / 8);
        // Memory that is never touched costs nothing.
        let mut trial = Vec::<u8>::new();
        let fits = trial.try_reserve_exact(self.checked.saturating_add(SPARE)).is_ok();
        std::hint::black_box(trial);
        fits.then_some(()).ok_or_else(|| {
            Error::new("the profile is too large for the memory there is; record fewer steps")
        })
    }
}
