//! Which loop of the new build is which of the old.

use std::collections::{BTreeMap, VecDeque};

use super::timed::Timed;

/// The old loop and the new.
pub type Pair = [Option<Timed>; 2];

/// The loops that a compiler made of one in the source.
type Family = Vec<Timed>;

/// One of the functions that share a name, as the instances of a generic one do.
pub struct Instance {
    /// Its symbol and address.
    pub identity: (String, Option<u64>),
    pub loops: Vec<Timed>,
}

/// Instances pair by their symbols, and where a build has changed those, by the size of their elements.
pub fn of_namesakes(old: Vec<Instance>, new: Vec<Instance>) -> Vec<Pair> {
    let mut by_symbol = BTreeMap::<String, [Vec<Vec<Timed>>; 2]>::new();
    for (side, instances) in [old, new].into_iter().enumerate() {
        for Instance { identity: (symbol, _), loops } in instances {
            by_symbol.entry(symbol).or_default()[side].push(loops);
        }
    }
    let (mut paired, mut rest) = (Vec::new(), [Vec::new(), Vec::new()]);
    for [old, new] in by_symbol.into_values() {
        if old.len() == new.len() {
            paired.extend(in_order(old, new));
        } else {
            rest[0].extend(old);
            rest[1].extend(new);
        }
    }
    let [old, new] = rest.map(|mut instances| {
        instances.sort_by_cached_key(|loops| {
            let cycles: f32 = loops.iter().map(|one| one.cycles).sum();
            (loops.iter().map(Timed::width).min(), cycles.to_bits())
        });
        instances
    });
    paired.extend(in_order(old, new));
    let loops = paired.into_iter().map(|both| both.map(Option::unwrap_or_default));
    loops.flat_map(|[old, new]| pairs(old, new)).collect()
}

/// Pairs a loop that is gone from one function with one from the same line that is new in another,
/// where inlining has moved it.
pub fn across_functions<F>(all: Vec<(F, Pair)>) -> Vec<(F, Pair)> {
    let place = |one: &Option<Timed>| {
        let source = one.as_ref()?.source.as_ref().filter(|source| !source.is_of_library())?;
        Some((source.name().to_owned(), source.line))
    };
    let (mut gone, mut kept) = (BTreeMap::<_, VecDeque<_>>::new(), Vec::new());
    for (function, pair) in all {
        match place(&pair[0]).filter(|_| pair[1].is_none()) {
            Some(place) => gone.entry(place).or_default().push_back((function, pair)),
            None => kept.push((function, pair)),
        }
    }
    for (_, [old, new]) in kept.iter_mut().filter(|(_, [old, _])| old.is_none()) {
        let moved = place(new).and_then(|place| gone.get_mut(&place)?.pop_front());
        *old = moved.and_then(|(_, [old, _])| old);
    }
    kept.extend(gone.into_values().flatten());
    kept
}

/// Without the loops that only serve wider ones. Those that remain are copies, the cheapest first.
fn widest(mut families: Vec<Family>) -> Vec<Family> {
    for family in &mut families {
        let most = family.iter().map(Timed::width).max();
        family.retain(|one| Some(one.width()) == most);
        family.sort_by(|a, b| a.cycles.total_cmp(&b.cycles));
    }
    families
}

fn by_source(mut loops: Vec<Timed>) -> Vec<Family> {
    loops.sort_by(|a, b| a.place().cmp(&b.place()));
    widest(loops.chunk_by(|a, b| a.place() == b.place()).map(<[_]>::to_vec).collect())
}

/// Neighbours whose strides divide each other are taken to come from one loop, for as long as there
/// are more than `wanted`.
fn by_stride(loops: Vec<Timed>, wanted: usize) -> Vec<Family> {
    let (mut spare, mut families) = (loops.len().saturating_sub(wanted), Vec::<Family>::new());
    for one in loops {
        let is_kin = |family: &&mut Family| {
            let (first, last) = (&family[0], &family[family.len() - 1]);
            spare > 0
                && (one.may_serve(last)
                    || one.may_serve(first)
                    || family.iter().all(|it| it.may_serve(&one)))
        };
        match families.last_mut().filter(is_kin) {
            Some(family) => {
                family.push(one);
                spare -= 1;
            }
            None => families.push(vec![one]),
        }
    }
    widest(families)
}

fn pairs(old: Vec<Timed>, new: Vec<Timed>) -> Vec<Pair> {
    let has_lines = old.iter().chain(&new).all(|one| one.source.is_some());
    let has_same_strides =
        old.iter().map(|it| it.reach.stride).eq(new.iter().map(|it| it.reach.stride));
    let [old, new] = if has_lines {
        [old, new].map(by_source)
    } else {
        // Loops that are unrolled as before pair one to one. Otherwise as few are joined as will do.
        let fewest = [&old, &new].map(|loops| by_stride(loops.clone(), 0).len());
        let wanted = if has_same_strides {
            old.len()
        } else if old.len() == new.len() {
            fewest[0].max(fewest[1])
        } else {
            old.len().min(new.len())
        };
        [old, new].map(|loops| by_stride(loops, wanted))
    };
    let families = if has_lines && old.len() != new.len() {
        by_nearest_line(old, new)
    } else {
        in_order(old, new)
    };
    families.into_iter().flat_map(|[old, new]| of_copies(old, new)).collect()
}

/// Copies pair one to one if they are as many as before. Else each side's are taken as ways round one
/// loop, which is what a compiler's versions of a loop with a condition are.
fn of_copies(old: Option<Family>, new: Option<Family>) -> Vec<Pair> {
    let as_one = |copies: Family| {
        let dearest = copies.iter().map(|one| one.dearest).fold(0.0, f32::max);
        copies.into_iter().next().map(|cheapest| Timed { dearest, ..cheapest })
    };
    match (old, new) {
        (Some(old), Some(new)) if old.len() == new.len() => in_order(old, new),
        (old, new) => vec![[old.and_then(as_one), new.and_then(as_one)]],
    }
}

/// An edit moves lines, so where the loops are as many as before, their order tells more.
fn in_order<T>(old: Vec<T>, new: Vec<T>) -> Vec<[Option<T>; 2]> {
    let (count, mut old, mut new) = (old.len().max(new.len()), old.into_iter(), new.into_iter());
    (0..count).map(|_| [old.next(), new.next()]).collect()
}

/// Pairs loops on the same line, after the shift of lines that pairs the most.
fn by_nearest_line(old: Vec<Family>, new: Vec<Family>) -> Vec<[Option<Family>; 2]> {
    /// Shifts are tried between the first so many loops of each side.
    const TRIED: usize = 16;
    let line = |one: &Family| one[0].source.as_ref().map_or(0, |source| i64::from(source.line));
    let key = |one: &Family, shift| {
        (one[0].source.as_ref().map(|it| it.name().to_owned()), line(one) + shift)
    };
    let shifts: Vec<_> = old
        .iter()
        .take(TRIED)
        .flat_map(|old| new.iter().take(TRIED).map(move |new| line(new) - line(old)))
        .collect();
    let mut new: BTreeMap<_, _> = new.into_iter().map(|one| (key(&one, 0), one)).collect();
    let paired = |shift: i64| old.iter().filter(|one| new.contains_key(&key(one, shift))).count();
    let shift = shifts.into_iter().max_by_key(|&shift| (paired(shift), -shift.abs())).unwrap_or(0);
    let mut pairs: Vec<_> = old
        .into_iter()
        .map(|one| [new.remove(&key(&one, shift)), Some(one)])
        .map(|[new, old]| [old, new])
        .collect();
    pairs.extend(new.into_values().map(|one| [None, Some(one)]));
    pairs
}
