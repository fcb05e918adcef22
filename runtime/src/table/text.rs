//! Finding a row by text: a perfect hash, whose slot says where the key is in the table's text.

use super::column::Data;
use super::layout::{ROW_BITS, START_BITS};
use crate::names::{bucket_of, mix, overlapping, slot_of};
use crate::packed::{Rows, u16_at, u64_at};

const ONES: u64 = u64::MAX / 255;

/// `word` with its ASCII letters in lower case, if case is ignored.
#[inline(always)]
const fn folded(word: u64, ignore_case: bool) -> u64 {
    // Adding to seven bits never carries into the next byte, and the top bit tells the order.
    let low = word & (0x7f * ONES);
    let is_upper = (low + 0x3f * ONES) & !(low + 0x25 * ONES) & !word & (0x80 * ONES);
    if ignore_case { word | is_upper >> 2 } else { word }
}

/// All of a text of up to 16 bytes, given its length.
#[inline(always)]
const fn short(text: &[u8], ignore_case: bool) -> [u64; 2] {
    let len = text.len();
    let [low, high] = match overlapping(text, len >> 1 & 12) {
        Some(words) => words,
        None if len > 0 => {
            [text[0] as u64 | (text[len / 2] as u64) << 8 | (text[len - 1] as u64) << 16, 0]
        }
        None => [0, 0],
    };
    [folded(low, ignore_case), folded(high, ignore_case)]
}

/// The 16 bytes of a longer text from `at`, or if there are fewer, its last.
#[inline(always)]
const fn chunk(text: &[u8], at: usize, ignore_case: bool) -> [u64; 2] {
    let last = text.len().saturating_sub(16);
    let at = if at < last { at } else { last };
    [folded(u64_at(text, at), ignore_case), folded(u64_at(text, at + 8), ignore_case)]
}

/// A longer text is taken in steps of this many bytes, so that most need one and no branch.
const STEP: usize = 48;

#[inline(always)]
pub const fn hash_text(text: &[u8], seed: u64, ignore_case: bool) -> u64 {
    let mut state = seed.wrapping_add(text.len() as u64);
    if text.len() <= 16 {
        return mix(short(text, ignore_case), 0, state);
    }
    let mut at = 0;
    while at < text.len() {
        state = mix(chunk(text, at, ignore_case), 0, state)
            ^ mix(chunk(text, at + 16, ignore_case), 0, state.rotate_left(21))
            ^ mix(chunk(text, at + 32, ignore_case), 0, state.rotate_left(42));
        at += STEP;
    }
    state
}

#[inline(always)]
const fn difference([a, b]: [u64; 2], [c, d]: [u64; 2]) -> u64 {
    (a ^ c) | (b ^ d)
}

#[inline(always)]
pub(super) const fn same(stored: &[u8], asked: &[u8], ignore_case: bool) -> bool {
    if stored.len() != asked.len() {
        return false;
    } else if asked.len() <= 16 {
        return difference(short(stored, ignore_case), short(asked, ignore_case)) == 0;
    }
    let (mut differs, mut at) = (0, 0);
    while at < asked.len() {
        differs |= difference(chunk(stored, at, ignore_case), chunk(asked, at, ignore_case))
            | difference(chunk(stored, at + 16, ignore_case), chunk(asked, at + 16, ignore_case))
            | difference(chunk(stored, at + 32, ignore_case), chunk(asked, at + 32, ignore_case));
        at += STEP;
    }
    differs == 0
}

/// What text keys and compound keys share: the way from a hash to a slot.
#[derive(Clone, Copy)]
pub(super) struct Pilots {
    pub seed: u64,
    pub ignore_case: bool,
    pilots: Rows<2>,
}

impl Pilots {
    pub const fn new(Data(packed): Data, section: usize) -> Self {
        let header = packed.section(section);
        Self {
            seed: u64_at(header, 0),
            ignore_case: u16_at(header, 8) != 0,
            pilots: packed.rows(section + 1),
        }
    }

    #[inline(always)]
    pub const fn slot(&self, hash: u64, slots: usize) -> usize {
        slot_of(hash, u16_at(self.pilots.get(bucket_of(hash, self.pilots.len())), 0), slots)
    }
}

#[derive(Clone, Copy)]
pub struct TextKey {
    pilots: Pilots,
    slots: Rows<8>,
}

impl TextKey {
    pub const fn new(data: Data, section: usize) -> Self {
        Self { pilots: Pilots::new(data, section), slots: data.0.rows(section + 2) }
    }

    #[inline(always)]
    pub const fn get(&self, pool: &str, key: &str) -> Option<u32> {
        // Each arm is compiled for its own lengths, so that this is the only branch on them.
        match key.len() {
            4..=16 => self.find(pool.as_bytes(), key.as_bytes()),
            17..=STEP => self.find(pool.as_bytes(), key.as_bytes()),
            ..4 => self.find(pool.as_bytes(), key.as_bytes()),
            _ => self.find(pool.as_bytes(), key.as_bytes()),
        }
    }

    #[inline(always)]
    const fn find(&self, pool: &[u8], key: &[u8]) -> Option<u32> {
        let Pilots { seed, ignore_case, .. } = self.pilots;
        let hash = hash_text(key, seed, ignore_case);
        let slot = u64_at(self.slots.get(self.pilots.slot(hash, self.slots.len())), 0);
        let start = (slot >> ROW_BITS) as usize & ((1 << START_BITS) - 1);
        if (slot >> (ROW_BITS + START_BITS)) as usize == key.len()
            && let Some((_, rest)) = pool.split_at_checked(start)
            && let Some((stored, _)) = rest.split_at_checked(key.len())
            && same(stored, key, ignore_case)
        {
            return Some(slot as u32 & ((1 << ROW_BITS) - 1));
        }
        None
    }
}
