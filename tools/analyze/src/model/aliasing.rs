//! Which loads read what a store of the loop wrote.
//!
//! Two accesses meet if their addresses are the same sum but for a constant, and some number of
//! strides makes their bytes overlap. Different sums are taken never to meet.

use std::cmp::Reverse;

use super::addresses::Access;

/// A store this many iterations back has long been done.
const FARTHEST: i64 = 1 << 16;
/// No access is wider.
const WIDEST: i64 = 64;
/// How many of the nearest places are tried for one load, which keeps the time linear.
const MAX_PLACES: usize = 128;

/// How the bytes of a load lie in those of a store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Overlap {
    /// They start together, and the store has them all.
    Start,
    /// The store has them all, further in.
    Inside,
    /// The store has only some.
    Partly,
}

/// A load, and the last store to any of its bytes, `distance` iterations before.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub store: u32,
    pub load: u32,
    pub distance: u32,
    pub overlap: Overlap,
}

#[derive(Clone, Default)]
pub(crate) struct Aliasing {
    /// By place, and within one in the order of the program.
    stores: Vec<Access>,
    links: Vec<Link>,
}

/// The first byte and the one past the last, mirrored so that the stride is not negative.
fn extent(access: &Access) -> (i64, i64) {
    let (start, bytes) = (access.offset.clamp(-1 << 60, 1 << 60), i64::from(access.bytes));
    if access.stride.is_some_and(i64::is_negative) {
        (-start - bytes, -start)
    } else {
        (start, start + bytes)
    }
}

impl Aliasing {
    pub(super) fn links(&mut self, accesses: &[Access]) -> &[Link] {
        self.links.clear();
        self.stores.clear();
        self.stores.extend(accesses.iter().filter(|access| access.is_store));
        self.stores.sort_unstable_by_key(|store| (store.terms, extent(store), store.instruction));
        for load in accesses.iter().filter(|access| !access.is_store) {
            self.links.extend(last_store(&self.stores, load));
        }
        &self.links
    }
}

fn last_store(stores: &[Access], load: &Access) -> Option<Link> {
    let (start, end) = extent(load);
    let stride = load.stride.map_or(0, |stride| stride.unsigned_abs().min(1 << 40) as i64);
    let first =
        stores.partition_point(|it| (it.terms, extent(it).0) <= (load.terms, start - WIDEST));
    let (mut rest, mut best) = (&stores[first..], None::<Link>);
    for _ in 0..MAX_PLACES {
        let Some(head) = rest.first().filter(|head| head.terms == load.terms) else { break };
        let (from, to) = extent(head);
        let place;
        (place, rest) = rest.split_at(
            rest.partition_point(|it| (it.terms, extent(it)) == (head.terms, (from, to))),
        );
        // The iterations that it takes for the load to reach this place.
        let least = match stride {
            _ if from < end => 0,
            0 => break,
            _ => (from - end) / stride + 1,
        };
        if least > best.map_or(FARTHEST, |link| link.distance.into()) {
            break;
        }
        let earlier = &place[..place.partition_point(|store| store.instruction < load.instruction)];
        let (store, distance) = match earlier.last() {
            Some(store) if least == 0 => (store, 0),
            _ if load.stride.is_none() => continue,
            _ => (&place[place.len() - 1], least.max(1)),
        };
        let (from, to) = (from - distance * stride, to - distance * stride);
        let low_ends_meet =
            if load.stride.is_some_and(i64::is_negative) { to == end } else { from == start };
        let overlap = match from <= start && end <= to {
            _ if to <= start => continue,
            true if low_ends_meet => Overlap::Start,
            true => Overlap::Inside,
            false => Overlap::Partly,
        };
        let link = Link {
            store: store.instruction,
            load: load.instruction,
            distance: distance as u32,
            overlap,
        };
        let age = |link: &Link| (link.distance, Reverse(link.store));
        best = best.into_iter().chain([link]).min_by_key(age);
    }
    best
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(specbake_testkit::seeded(3000))]

        #[test]
        fn finds_what_running_the_loop_backwards_does(
            places in prop::collection::vec((-40..40i64, 0..6u32, any::<bool>()), 1..8),
            stride in -12..12i64,
        ) {
            let access = |(instruction, &(offset, size, is_store)): (u32, &(i64, u32, bool))| {
                let (terms, stride) = (Default::default(), Some(stride));
                Access { terms, offset, bytes: 1 << size, stride, instruction, is_store }
            };
            let accesses: Vec<_> = (0..).zip(&places).map(access).collect();
            let last_store = |load: &Access| {
                let all = (0..200).flat_map(|back| accesses.iter().rev().map(move |it| (back, it)));
                let mut earlier = all.filter(|(back, it)| *back > 0 || it.instruction < load.instruction);
                earlier.find_map(|(back, store)| {
                    let from = store.offset - i64::from(back) * stride - load.offset;
                    let (to, end) = (from + i64::from(store.bytes), i64::from(load.bytes));
                    let found = (store.instruction, load.instruction, back, from > 0 || to < end);
                    (store.is_store && from < end && to > 0).then_some(found)
                })
            };
            let wanted: Vec<_> = accesses.iter().filter(|it| !it.is_store).filter_map(last_store).collect();
            let summary = |it: &Link| (it.store, it.load, it.distance, it.overlap == Overlap::Partly);
            let found: Vec<_> = Aliasing::default().links(&accesses).iter().map(summary).collect();
            prop_assert_eq!(found, wanted);
        }
    }
}
