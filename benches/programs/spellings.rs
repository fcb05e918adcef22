//! Flags looked up by spelling, in a generated table and in a `phf::Map`.

mod ours;
mod peer;
mod timing;

use std::hint::black_box;

use timing::{Target, race, report};

fn pass<T>(spellings: &[&str], find: impl Fn(&str) -> Option<T>) -> usize {
    spellings.iter().filter(|&&spelling| black_box(find(black_box(spelling))).is_some()).count()
}

fn main() {
    let spellings: Vec<_> = include_str!("spellings.txt").lines().collect();
    let (mut ours_found, mut peer_found) = (0, 0);
    let mut ours = || ours_found = pass(&spellings, |spelling| ours::TABLE.get(spelling));
    let mut peer = || peer_found = pass(&spellings, |spelling| peer::PHF.get(spelling));
    let [ours, peer] = race(200, [&mut ours, &mut peer]).map(|time| time * 1e9 / spellings.len() as f64);
    assert_eq!(ours_found, peer_found);
    report("a spelling, against phf", "ns", ours, peer, Target::TimesFaster(2.0));
}
