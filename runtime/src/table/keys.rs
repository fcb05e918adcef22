//! Finding a row by a number, or by several values.

use super::column::{Column, Data, Numbers, Part};
use super::text::{Pilots, hash_text};
use crate::names::mix;
use crate::packed::{u16_at, u32_at, u64_at};

/// The bucket of `key`, and the slot that the bucket's pilot then displaces by an exclusive or.
#[inline(always)]
pub const fn number_slot(key: u64, factor: u64, bucket_bits: u8, slot_bits: u8) -> (u32, u32) {
    let top = key.wrapping_mul(factor).unbounded_shr(64 - bucket_bits as u32 - slot_bits as u32);
    ((top >> slot_bits) as u32, top as u32 & ((1 << slot_bits) - 1))
}

#[derive(Clone, Copy)]
pub struct NumberKey {
    /// Zero where keys lie so close that each number between them has a slot.
    factor: u64,
    bucket_bits: u8,
    slot_bits: u8,
    /// Without a factor, how many slots there are.
    span: u32,
    pilots: Numbers,
    rows: Numbers,
    keys: Numbers,
}

impl NumberKey {
    pub const fn new(data: Data, section: usize, column: usize) -> Self {
        let header = data.0.section(section);
        let [bucket_bits, slot_bits] = u16_at(header, 8).to_le_bytes();
        Self {
            factor: u64_at(header, 0),
            bucket_bits: bucket_bits % 32,
            slot_bits: slot_bits % 32,
            span: u32_at(header, 10),
            pilots: data.numbers(section + 1),
            rows: data.numbers(section + 2),
            keys: data.column(column).cells,
        }
    }

    #[inline(always)]
    pub const fn get(&self, key: u64) -> Option<u32> {
        if self.factor == 0 {
            let offset = key.wrapping_sub(self.keys.base);
            return match offset < self.span as u64 {
                true if self.rows.is_absent() => Some(offset as u32),
                true => (self.rows.get(offset as u32) as u32).checked_sub(1),
                false => None,
            };
        }
        let (bucket, slot) = number_slot(key, self.factor, self.bucket_bits, self.slot_bits);
        // A spare slot names the first row, whose key leads to another.
        let row = self.rows.get(slot ^ self.pilots.get(bucket) as u32) as u32;
        if self.keys.get(row) == key { Some(row) } else { None }
    }
}

#[inline(always)]
pub const fn hash_parts(mut parts: &[Part<'_>], seed: u64, ignore_case: bool) -> u64 {
    let mut state = seed;
    while let [part, later @ ..] = parts {
        let words = match *part {
            Part::Number(number) => [number as u64 ^ seed, (number >> 64) as u64],
            Part::Text(text) => [hash_text(text.as_bytes(), seed, ignore_case), 0],
        };
        (state, parts) = (mix(words, 0, state), later);
    }
    state
}

#[derive(Clone, Copy)]
pub struct CompoundKey<const N: usize> {
    pilots: Pilots,
    slots: u32,
    rows: Numbers,
    columns: [Column; N],
}

impl<const N: usize> CompoundKey<N> {
    pub const fn new(data: Data, section: usize, columns: [Column; N]) -> Self {
        let slots = u32_at(data.0.section(section), 10);
        Self { pilots: Pilots::new(data, section), slots, rows: data.numbers(section + 2), columns }
    }

    #[inline(always)]
    pub const fn get(&self, pool: &'static str, parts: [Part<'_>; N]) -> Option<u32> {
        let Pilots { seed, ignore_case, .. } = self.pilots;
        let slot = self.pilots.slot(hash_parts(&parts, seed, ignore_case), self.slots as usize);
        let (row, mut at) = (self.rows.get(slot as u32) as u32, 0);
        while at < N {
            if !self.columns[at].holds(pool, row, parts[at], ignore_case) {
                return None;
            }
            at += 1;
        }
        Some(row)
    }
}
