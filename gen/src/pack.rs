//! Writing the packed format that `specbake_runtime` reads.

use std::collections::HashMap;

use specbake_runtime::__internal::{
    FORMAT_VERSION, Fingerprinter, HEADER_BYTES, MAGIC, NameKey, SLOT_BYTES, TableKind, bucket_of,
    slot_of,
};

/// A count or an offset. Inputs are limited to far less than 4 GiB.
pub fn word(value: usize) -> [u8; 4] {
    u32::try_from(value).unwrap_or(u32::MAX).to_le_bytes()
}

/// A whole table.
pub fn table(kind: TableKind, sections: &[Vec<u8>]) -> Vec<u8> {
    let body = runs(sections, HEADER_BYTES);
    let mut fingerprint = Fingerprinter::default();
    fingerprint.write(&body);
    let count = &word(sections.len())[..2];
    [&MAGIC[..], &[FORMAT_VERSION, kind as u8], count, &fingerprint.finish().to_le_bytes(), &body]
        .concat()
}

/// A section of strings.
pub fn strings<T: AsRef<[u8]>>(strings: &[T]) -> Vec<u8> {
    [&word(strings.len())[..], &runs(strings, 4)].concat()
}

/// The bounds of each run, counted from `before` bytes earlier, and then the runs.
fn runs<T: AsRef<[u8]>>(runs: &[T], before: usize) -> Vec<u8> {
    let mut end = before + 4 * (runs.len() + 1);
    let mut bytes = word(end).to_vec();
    for run in runs {
        end += run.as_ref().len();
        bytes.extend(word(end));
    }
    runs.iter().for_each(|run| bytes.extend(run.as_ref()));
    bytes
}

/// A section of rows of `N` bytes, in which equal runs of rows are stored once.
#[derive(Default)]
pub struct Pool<const N: usize> {
    bytes: Vec<u8>,
    known: HashMap<Vec<u8>, usize>,
}

impl<const N: usize> Pool<N> {
    /// The number of the first of `rows`.
    pub fn add(&mut self, rows: Vec<u8>) -> usize {
        debug_assert_eq!(rows.len() % N, 0);
        *self.known.entry(rows).or_insert_with_key(|rows| {
            self.bytes.extend(rows);
            (self.bytes.len() - rows.len()) / N
        })
    }

    pub fn rows(&self) -> usize {
        self.bytes.len() / N
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

/// A section that finds each of `names`, which are distinct, by perfect hash.
///
/// To ignore case, the names must be lower-case ASCII that stays distinct with bit 5 set.
pub fn name_index(names: &[&str], ignore_case: bool) -> Vec<u8> {
    let buckets = names.len() / 3 + 1;
    let slots = names.len() + names.len() / 32 + 1;
    let (seed, keys, pilots) = (1..=1000u64)
        .find_map(|attempt| {
            let seed = attempt.wrapping_mul(0xd6e8_feb8_6659_fd93);
            let keys: Vec<_> =
                names.iter().map(|name| NameKey::new(name.as_bytes(), seed, ignore_case)).collect();
            let pilots = find_pilots(&keys, buckets, slots)?;
            Some((seed, keys, pilots))
        })
        .expect("distinct names hash apart under some seed");

    // No name that a slot holds whole has this length.
    let mut rows = vec![[0xff; SLOT_BYTES]; slots];
    for (number, (name, key)) in names.iter().zip(&keys).enumerate() {
        let row = &mut rows[slot_of(key.hash, pilots[bucket_of(key.hash, buckets)], slots)];
        row[..8].copy_from_slice(&key.words[0].to_le_bytes());
        row[8..16].copy_from_slice(&key.words[1].to_le_bytes());
        row[16..].copy_from_slice(&word(number | name.len().min(0xff) << 24));
    }
    let pilots: Vec<u8> = pilots.into_iter().flat_map(u16::to_le_bytes).collect();
    [
        &seed.to_le_bytes()[..],
        &word(buckets),
        &word(slots),
        &pilots,
        rows.as_flattened(),
        &strings(names),
    ]
    .concat()
}

/// For each bucket, fullest first, the first pilot that sends its names to free slots.
fn find_pilots(keys: &[NameKey], buckets: usize, slots: usize) -> Option<Vec<u16>> {
    let mut members = vec![Vec::new(); buckets];
    for key in keys {
        members[bucket_of(key.hash, buckets)].push(key.hash);
    }
    let mut order: Vec<usize> = (0..buckets).collect();
    order.sort_by_key(|&bucket| std::cmp::Reverse(members[bucket].len()));

    let (mut pilots, mut taken) = (vec![0; buckets], vec![false; slots]);
    for bucket in order {
        let hashes = &members[bucket];
        pilots[bucket] = (0..=u16::MAX).find(|&pilot| {
            let claim =
                |hash: &u64| std::mem::replace(&mut taken[slot_of(*hash, pilot, slots)], true);
            let Some(clash) = hashes.iter().position(claim) else { return true };
            hashes[..clash].iter().for_each(|&hash| taken[slot_of(hash, pilot, slots)] = false);
            false
        })?;
    }
    Some(pilots)
}
