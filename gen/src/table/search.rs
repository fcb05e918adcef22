//! Packing the ways to find rows: keys, ranges and indexes.

use specbake_runtime::table::__internal::{hash_parts, hash_text, number_slot, text_slot};
use specbake_runtime::table::__private::Part;

use super::checks::Spelling;
use super::draft::Draft;
use super::pack::{Packer, numbers, positions, signed_numbers};
use super::scalar::Scalar;
use crate::pack::{PerfectHash, buckets_by_size, seeds, word};

/// How `get` finds a row, with the number of its first section.
#[derive(Clone, Copy)]
pub enum Key {
    Text(usize),
    Number(usize),
    Compound(usize),
}

pub struct Index {
    pub column: usize,
    pub section: usize,
    pub len: usize,
}

fn header(hash: &PerfectHash, ignore_case: bool) -> Vec<u8> {
    [&hash.seed.to_le_bytes()[..], &[ignore_case.into(), 0], &word(hash.slot_count)].concat()
}

fn is_signed(draft: &Draft<'_>, column: usize) -> bool {
    matches!(draft.columns[column].scalar, Scalar::Integer(ty) if ty.is_signed)
}

impl Packer {
    pub fn add_text_key(&mut self, draft: &Draft<'_>, spellings: &[Spelling]) -> Key {
        let text =
            |&(column, number, _): &Spelling| draft.cells[column].texts.get(number).as_bytes();
        let hash = PerfectHash::new(|seed| {
            spellings.iter().map(|it| hash_text(text(it), seed, draft.ignore_case)).collect()
        });
        let slot = |spelling @ &(column, number, row): &Spelling| {
            let start = self.starts[column] + draft.cells[column].texts.bounds[number];
            text_slot(row, start, text(spelling).len() as u16).to_le_bytes()
        };
        // A spare slot repeats the first key, which leads to another.
        let mut slots = vec![slot(&spellings[0]); hash.slot_count];
        spellings.iter().zip(&hash.slots).for_each(|(spelling, &at)| slots[at] = slot(spelling));
        Key::Text(self.add([header(&hash, draft.ignore_case), hash.pilots, slots.into_flattened()]))
    }

    pub fn add_compound_key(&mut self, draft: &Draft<'_>) -> Key {
        let hash_of = |row, seed| {
            let parts: Vec<_> = draft.key.iter().map(|&column| part(draft, column, row)).collect();
            hash_parts(&parts, seed, draft.ignore_case)
        };
        let hash = PerfectHash::new(|seed| {
            (0..draft.places.len()).map(|row| hash_of(row, seed)).collect()
        });
        let mut rows = vec![0; hash.slot_count];
        hash.slots.iter().enumerate().for_each(|(row, &slot)| rows[slot] = row);
        Key::Compound(self.add([header(&hash, draft.ignore_case), hash.pilots, positions(rows)]))
    }

    pub fn add_number_key(&mut self, draft: &Draft<'_>, column: usize) -> Key {
        let keys: Vec<_> = draft.cells[column].codes.iter().map(|&code| code as u64).collect();
        let sign = u64::from(is_signed(draft, column)) << 63;
        let ordered = keys.iter().map(|key| key ^ sign);
        let (lowest, highest) =
            (ordered.clone().min().unwrap_or(0), ordered.clone().max().unwrap_or(0));
        // A hash takes about two slots a key, and twice as long.
        if highest - lowest > 4 * keys.len() as u64 + 256 {
            return Key::Number(self.add(hash_numbers(&keys)));
        }
        let mut rows = vec![0; (highest - lowest) as usize + 1];
        ordered.enumerate().for_each(|(row, key)| rows[(key - lowest) as usize] = row + 1);
        let header = [&[0; 10][..], &word(rows.len())].concat();
        let counts_up = rows.iter().copied().eq(1..=keys.len());
        Key::Number(self.add([
            header,
            Vec::new(),
            if counts_up { Vec::new() } else { positions(rows) },
        ]))
    }

    /// `rows` are in the order of their ranges, which start at the column `first`.
    pub fn add_ranges(&mut self, draft: &Draft<'_>, first: usize, rows: Vec<usize>) -> usize {
        let starts: Vec<_> = rows.iter().map(|&row| draft.cells[first].codes[row] as u64).collect();
        let starts =
            if is_signed(draft, first) { signed_numbers(&starts) } else { numbers(&starts) };
        self.add([if rows.is_sorted() { Vec::new() } else { positions(rows) }, starts])
    }

    pub fn add_index(&mut self, draft: &Draft<'_>, column: usize) -> Index {
        let own = &draft.cells[column];
        let mut ranks: Vec<_> = (0..own.texts.len()).collect();
        let mut by_text = ranks.clone();
        by_text.sort_by_key(|&number| own.texts.get(number));
        by_text.into_iter().enumerate().for_each(|(rank, number)| ranks[number] = rank);
        let is_text = draft.columns[column].scalar == Scalar::Text;
        let order = |cell: usize| {
            if is_text { ranks[own.codes[cell] as usize] as u128 } else { own.codes[cell] }
        };
        let mut cells: Vec<_> = (0..own.present.len())
            .flat_map(|row| own.of_row(row).map(move |cell| (cell, row)))
            .collect();
        cells.sort_by_key(|&(cell, _)| order(cell));
        cells.dedup_by_key(|&mut (cell, row)| (order(cell), row));
        let rows = if draft.columns[column].is_list {
            positions(cells.iter().map(|it| it.1))
        } else {
            Vec::new()
        };
        Index {
            column,
            len: cells.len(),
            section: self.add([positions(cells.iter().map(|it| it.0)), rows]),
        }
    }
}

fn part<'d>(draft: &'d Draft<'_>, column: usize, row: usize) -> Part<'d> {
    match (draft.columns[column].scalar, &draft.cells[column]) {
        (Scalar::Text, cells) => Part::Text(cells.texts.get(cells.codes[row] as usize)),
        (_, cells) => Part::Number(cells.codes[row]),
    }
}

/// The sections of a perfect hash that takes one multiplication.
fn hash_numbers(keys: &[u64]) -> [Vec<u8>; 3] {
    /// After this many factors have failed, there are twice as many buckets.
    const PATIENCE: usize = 4;
    let slot_bits = (keys.len() + keys.len() / 8).next_power_of_two().ilog2() as u8;
    let attempt = |(tries, seed): (usize, u64)| {
        let factor = hash_text(&seed.to_le_bytes(), seed, false) | 1;
        let bucket_bits = slot_bits.saturating_sub(2) + (tries / PATIENCE).min(4) as u8;
        let homes = keys.iter().map(|&key| number_slot(key, factor, bucket_bits, slot_bits));
        let members =
            homes.enumerate().map(|(row, (bucket, home))| (bucket as usize, (row, home as usize)));
        let (pilots, rows) = displace(&buckets_by_size(members, 1 << bucket_bits), 1 << slot_bits)?;
        let header =
            [&factor.to_le_bytes()[..], &[bucket_bits, slot_bits], &word(rows.len())].concat();
        Some([header, positions(pilots), positions(rows.into_iter().map(|row| row.unwrap_or(0)))])
    };
    seeds().enumerate().find_map(attempt).expect("distinct keys hash apart under some factor")
}

type Bucket = (usize, Vec<(usize, usize)>);

/// A pilot for each bucket that moves its rows from their homes to free slots, and each slot's row.
fn displace(buckets: &[Bucket], slots: usize) -> Option<(Vec<usize>, Vec<Option<usize>>)> {
    let shares_a_home = |(_, members): &Bucket| {
        (1..members.len()).any(|at| members[..at].iter().any(|other| other.1 == members[at].1))
    };
    if buckets.iter().any(shares_a_home) {
        return None;
    }
    let (mut pilots, mut rows) = (vec![0; buckets.len()], vec![None; slots]);
    for (bucket, members) in buckets {
        // An odd step tries every pilot, and leaves a crowded stretch at once.
        let mut tried = (0..slots).map(|count| count.wrapping_mul(0x9e37_79b9) % slots);
        pilots[*bucket] =
            tried.find(|pilot| members.iter().all(|(_, home)| rows[home ^ pilot].is_none()))?;
        members.iter().for_each(|&(row, home)| rows[home ^ pilots[*bucket]] = Some(row));
    }
    Some((pilots, rows))
}
