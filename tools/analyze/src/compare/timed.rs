//! What is kept of a loop, and how to bring two to the same amount of work.

use crate::report::Reach;
use crate::{Loop, SourceLine};

#[derive(Clone)]
pub struct Timed {
    pub title: String,
    pub source: Option<SourceLine>,
    pub cycles: f32,
    pub dearest: f32,
    pub is_lower_bound: bool,
    pub reach: Reach,
}

impl Timed {
    pub fn new(found: &Loop<'_>) -> Self {
        Self {
            title: found.title().to_string(),
            source: found.source().cloned(),
            cycles: found.cycles(),
            dearest: found.dearest_cycles(),
            is_lower_bound: found.is_lower_bound(),
            reach: found.reach,
        }
    }

    pub fn place(&self) -> Option<(&str, u32)> {
        self.source.as_ref().map(|source| (source.name(), source.line))
    }

    /// Orders loops by how much an iteration covers.
    pub fn width(&self) -> (bool, u64) {
        (self.reach.accesses > 0, self.reach.stride)
    }

    /// Whether it may finish what `main` leaves over, or stand in for it where arrays overlap.
    pub fn may_serve(&self, main: &Self) -> bool {
        let (own, main) = (self.reach.stride, main.reach.stride);
        own > 0 && main > own && main.is_multiple_of(own)
    }
}

/// A unit of work that both loops have, and how many of it an iteration of each does.
pub fn common_unit(old: Reach, new: Reach) -> (&'static str, [u64; 2]) {
    let both = |figure: fn(&Reach) -> u64| [figure(&old), figure(&new)];
    let (strides, accesses) = (both(|it| it.stride), both(|it| it.accesses));
    // One real number at a time is one element, whatever its size.
    let is_like_scalars = old.is_scalar_real && new.is_scalar_real && accesses[0] == accesses[1];
    let unit = match (strides, accesses) {
        // Without a counter, each copy of an unrolled body has its own way out and its own loads.
        ([0, 0], _) if old.loads > 0 && old.exits * new.loads == new.exits * old.loads => {
            ("step", both(|it| it.exits))
        }
        ([old, new], _) if old == new || is_like_scalars => ("iteration", [1, 1]),
        (_, [0, 0]) => ("step", strides),
        _ => ("byte", both(|it| it.bytes)),
    };
    match unit {
        (_, [old, new]) if old == new || old.min(new) == 0 => ("iteration", [1, 1]),
        unit => unit,
    }
}
