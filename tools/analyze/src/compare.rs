//! The loops of two builds, paired.

use std::collections::BTreeMap;

use serde::Serialize;
use specbake::Row;

use crate::{Loop, SourceLine};

/// What is kept of a loop.
#[derive(Clone)]
struct Timed {
    title: String,
    source: Option<SourceLine>,
    cycles: f32,
    is_lower_bound: bool,
    /// Of its accesses, or else of its counter; 0 if it has neither.
    stride: u64,
    moves_through_memory: bool,
}

/// The loops that a compiler made of one in the source, the widest first.
type Family = Vec<Timed>;

/// One loop of the source, in the old build, the new one, or both.
#[derive(Debug, Clone, Row, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Its cycles in the old build, for each `per`.
    #[column(format = "{:.3}")]
    pub old: Option<f32>,
    /// The same in the new build.
    #[column(format = "{:.3}")]
    pub new: Option<f32>,
    /// `iteration`; or where the loops are unrolled differently, `byte`, or `step` of their counter.
    pub per: &'static str,
    /// By how many percent the new one is slower.
    #[column(header = "Change", format = "{:+.1}%")]
    pub percent: Option<f32>,
    /// Whether either figure leaves costs out.
    #[column(skip)]
    pub lower_bound: bool,
    /// The function, demangled.
    #[column(skip)]
    pub function: Option<String>,
    /// Where it is in the source.
    #[column(skip)]
    pub source: Option<SourceLine>,
    /// The [title](Loop::title) of the new loop, or without one, of the old.
    #[column(name = "loop", header = "Loop")]
    pub title: String,
}

/// How the loops of one build compare with those of another.
///
/// Loops are paired by function, and within that by their lines in the source, or without debug
/// information, by their order. Of the loops that come from one in the source, the one that covers the
/// most in an iteration counts, so a vectorised loop's remainder does not.
///
/// ```
/// use specbake_analyze::{Analyzer, Comparison};
///
/// let mut analyzer = Analyzer::new(&specbake::cpus::ZNVER3);
/// let old = analyzer.loops("addsd (%rdi), %xmm0\naddq $8, %rdi", None)?;
/// let new = analyzer.loops("vaddpd (%rdi), %ymm0, %ymm0\naddq $32, %rdi", None)?;
/// assert_eq!(Comparison::new(old, new).changes()[0].percent, Some(-75.0));
/// # Ok::<(), specbake_analyze::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Comparison {
    changes: Vec<Change>,
    unnamed: usize,
}

impl Comparison {
    /// Pairs the loops. It keeps little of each, so they may be many.
    pub fn new<'a, 'b>(
        old: impl IntoIterator<Item = Loop<'a>>,
        new: impl IntoIterator<Item = Loop<'b>>,
    ) -> Self {
        let (mut functions, mut unnamed) = (BTreeMap::<Option<String>, [Vec<Timed>; 2]>::new(), 0);
        let mut add = |side: usize, found: Loop<'_>| match found.home.as_ref() {
            Some(home) if home.is_unnamed => unnamed += 1,
            _ => functions.entry(found.function().map(source_name)).or_default()[side]
                .push(Timed::new(&found)),
        };
        old.into_iter().for_each(|found| add(0, found));
        new.into_iter().for_each(|found| add(1, found));

        let mut changes = Vec::new();
        for (function, [old, new]) in functions {
            changes.extend(
                pairs(old, new)
                    .iter()
                    .map(|[old, new]| Change::new(&function, old.as_ref(), new.as_ref())),
            );
        }
        let rank = |change: &Change| {
            change.percent.map(|percent| (percent > 0.0, percent.abs().to_bits()))
        };
        changes.sort_by_key(|change| std::cmp::Reverse(rank(change)));
        Self { changes, unnamed }
    }

    /// The slower loops, then the faster ones, each with the largest change first; then the rest.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// How many loops are in functions without a symbol, and so cannot be paired.
    pub fn unnamed(&self) -> usize {
        self.unnamed
    }
}

/// `sum` for GCC's copy `sum.isra.0`, or `sum(int) [clone .constprop.1]`.
fn source_name(function: &str) -> String {
    let end = [" [clone ", ".isra.", ".constprop.", ".part.", ".lto_priv.", ".llvm.", "@"]
        .map(|mark| function.find(mark));
    function[..end.into_iter().flatten().min().unwrap_or(function.len())].to_owned()
}

impl Timed {
    fn new(found: &Loop<'_>) -> Self {
        Self {
            title: found.title().to_string(),
            source: found.source().cloned(),
            cycles: found.cycles(),
            is_lower_bound: found.is_lower_bound(),
            stride: found.stride().map_or(0, i64::unsigned_abs),
            moves_through_memory: found.moves_through_memory,
        }
    }

    fn place(&self) -> Option<(&str, u32)> {
        self.source.as_ref().map(|source| (source.name(), source.line))
    }

    /// Whether it may finish what `main` leaves over, or stand in for it where arrays overlap.
    fn may_serve(&self, main: &Self) -> bool {
        self.stride > 0 && main.stride > self.stride && main.stride.is_multiple_of(self.stride)
    }
}

fn widest_first(mut families: Vec<Family>) -> Vec<Family> {
    let width = |it: &Timed| (it.moves_through_memory, it.stride);
    families.iter_mut().for_each(|it| {
        it.sort_by(|a, b| width(b).cmp(&width(a)).then(a.cycles.total_cmp(&b.cycles)));
    });
    families
}

fn by_source(mut loops: Vec<Timed>) -> Vec<Family> {
    loops.sort_by(|a, b| a.place().cmp(&b.place()));
    widest_first(loops.chunk_by(|a, b| a.place() == b.place()).map(<[_]>::to_vec).collect())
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
                    || (family.len() == 1 && last.may_serve(&one)))
        };
        match families.last_mut().filter(is_kin) {
            Some(family) => {
                family.push(one);
                spare -= 1;
            }
            None => families.push(vec![one]),
        }
    }
    widest_first(families)
}

fn pairs(old: Vec<Timed>, new: Vec<Timed>) -> Vec<[Option<Timed>; 2]> {
    let has_lines = old.iter().chain(&new).all(|one| one.source.is_some());
    let has_same_strides = old.iter().map(|it| it.stride).eq(new.iter().map(|it| it.stride));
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
    let [old, new] = [old, new].map(|families| {
        Vec::from_iter(families.into_iter().filter_map(|it| it.into_iter().next()))
    });
    if has_lines && old.len() != new.len() { by_nearest_line(old, new) } else { in_order(old, new) }
}

/// An edit moves lines, so where the loops are as many as before, their order tells more.
fn in_order(old: Vec<Timed>, new: Vec<Timed>) -> Vec<[Option<Timed>; 2]> {
    let (count, mut old, mut new) = (old.len().max(new.len()), old.into_iter(), new.into_iter());
    (0..count).map(|_| [old.next(), new.next()]).collect()
}

/// Pairs loops on the same line, after the shift of lines that pairs the most.
fn by_nearest_line(old: Vec<Timed>, new: Vec<Timed>) -> Vec<[Option<Timed>; 2]> {
    /// Shifts are tried between the first so many loops of each side.
    const TRIED: usize = 16;
    let line = |one: &Timed| one.source.as_ref().map_or(0, |source| i64::from(source.line));
    let key = |one: &Timed, shift| {
        (one.source.as_ref().map(|it| it.name().to_owned()), line(one) + shift)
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

impl Change {
    fn new(function: &Option<String>, old: Option<&Timed>, new: Option<&Timed>) -> Self {
        let per = match old.zip(new) {
            Some((old, new)) if old.stride != new.stride && old.stride.min(new.stride) > 0 => {
                match (old.moves_through_memory, new.moves_through_memory) {
                    (true, true) => "byte",
                    (false, false) => "step",
                    _ => "iteration",
                }
            }
            _ => "iteration",
        };
        let figure = |one: &Timed| {
            if per == "iteration" { one.cycles } else { one.cycles / one.stride as f32 }
        };
        let (before, after, shown) = (old.map(figure), new.map(figure), new.or(old));
        Self {
            old: before,
            new: after,
            per,
            percent: before
                .zip(after)
                .filter(|it| it.0 > 0.0)
                .map(|(before, after)| (1e4 * (after / before - 1.0)).round() / 100.0 + 0.0),
            lower_bound: old.into_iter().chain(new).any(|one| one.is_lower_bound),
            function: function.clone(),
            source: shown.and_then(|one| one.source.clone()),
            title: shown.map(|one| one.title.clone()).unwrap_or_default(),
        }
    }
}
