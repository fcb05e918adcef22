//! The loops of two builds, paired.

mod pairing;
mod timed;

use std::collections::BTreeMap;

use serde::Serialize;
use specbake::Row;

use self::pairing::{Instance, Pair};
use self::timed::{Timed, common_unit};
use crate::{Loop, SourceLine};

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
    /// `iteration`; or where the loops are unrolled differently, `byte` or `step`.
    pub per: &'static str,
    /// The way round that the figures are of: `cheapest`, or `dearest` if that has become slower by more,
    /// or alone has changed.
    pub path: &'static str,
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
        let (mut functions, mut unnamed) = (BTreeMap::<_, [Vec<Instance>; 2]>::new(), 0);
        let mut add = |side: usize, found: Loop<'_>| {
            let home = found.home.as_ref();
            if home.is_some_and(|home| home.is_unnamed) {
                return unnamed += 1;
            }
            let instances =
                &mut functions.entry(found.function().map(source_name)).or_default()[side];
            let identity = home.map(|home| (home.symbol.clone(), home.address)).unwrap_or_default();
            match instances.last_mut().filter(|last| last.identity == identity) {
                Some(last) => last.loops.push(Timed::new(&found)),
                None => instances.push(Instance { identity, loops: vec![Timed::new(&found)] }),
            }
        };
        old.into_iter().for_each(|found| add(0, found));
        new.into_iter().for_each(|found| add(1, found));

        let pairs = functions.into_iter().flat_map(|(function, [old, new])| {
            pairing::of_namesakes(old, new).into_iter().map(move |pair| (function.clone(), pair))
        });
        let pairs = pairing::across_functions(pairs.collect());
        let mut changes = Vec::from_iter(pairs.into_iter().map(Change::new));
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

/// By how many percent `after` is more than `before`, to two places.
fn percent_more([before, after]: [f32; 2]) -> Option<f32> {
    (before > 0.0).then(|| (1e4 * (after / before - 1.0)).round() / 100.0 + 0.0)
}

impl Change {
    fn new((function, [old, new]): (Option<String>, Pair)) -> Self {
        let shown = new.as_ref().or(old.as_ref());
        let alone = Self {
            old: old.as_ref().map(|one| one.cycles),
            new: new.as_ref().map(|one| one.cycles),
            per: "iteration",
            path: "cheapest",
            percent: None,
            lower_bound: old.iter().chain(&new).any(|one| one.is_lower_bound),
            function,
            source: shown.and_then(|one| one.source.clone()),
            title: shown.map(|one| one.title.clone()).unwrap_or_default(),
        };
        let (Some(old), Some(new)) = (old, new) else { return alone };
        let (per, [old_work, new_work]) = common_unit(old.reach, new.reach);
        let [cheapest, dearest] = [[old.cycles, new.cycles], [old.dearest, new.dearest]]
            .map(|[old, new]| [old / old_work as f32, new / new_work as f32]);
        let [on_cheapest, on_dearest] =
            [cheapest, dearest].map(|it| percent_more(it).unwrap_or(0.0));
        let dearest_tells_more =
            on_dearest > on_cheapest.max(0.0) || (on_cheapest == 0.0 && on_dearest < 0.0);
        let (path, figures) =
            if dearest_tells_more { ("dearest", dearest) } else { ("cheapest", cheapest) };
        let [old, new] = figures.map(Some);
        Self { old, new, per, path, percent: percent_more(figures), ..alone }
    }
}
