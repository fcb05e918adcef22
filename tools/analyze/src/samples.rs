//! Which loops matter: where a program spent its time, as `perf` tells it.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashMap;

use crate::report::Home;
use crate::{Error, Loop};

/// No function is longer, so a sample that is further from its start is of a program that was moved.
const MAX_FUNCTION: u64 = 1 << 24;
const PAGE: u64 = 4096;
/// The last so many mappings of the program are looked in.
const MAPPINGS: usize = 64;

type Weights = BTreeMap<u64, f64>;

/// The samples of `perf script` or `perf annotate --stdio`.
///
/// ```
/// use specbake_analyze::{Analyzer, Samples};
///
/// let listing = "0000000000001130 <spin>:\n 1130:\tdec %rax\n 1133:\tjne 1130 <spin>\n 1135:\tret";
/// let mut found = Analyzer::new(&specbake::cpus::ZNVER3).loops(listing, None)?.remove(0);
/// let script = "a 1 0.1: 3 cycles: 55551133 spin+0x3 (/a)\na 1 0.2: 1 cycles: 55551200 main+0x9 (/a)";
/// Samples::parse(script, "a")?.weigh(&mut found);
/// assert_eq!(found.share(), Some(0.75));
/// # Ok::<(), specbake_analyze::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Samples {
    total: f64,
    symbols: FxHashMap<String, Symbol>,
    /// Those in the program itself, whatever their symbol.
    by_address: Weights,
    /// The same by their place in its file, if the profile says where that was mapped.
    by_place: Weights,
    mappings: Vec<Mapping>,
}

/// Addresses that held a part of the program's file.
#[derive(Debug, Clone)]
struct Mapping {
    addresses: Range<u64>,
    in_file: u64,
}

impl Mapping {
    /// From the end of `PERF_RECORD_MMAP2 1/1: [0x5000(0x1000) @ 0x1000 fe:00 1 2]: r-xp /bin/a`.
    fn parse(event: &str) -> Option<Self> {
        let (start, rest) = event.split_once('[')?.1.split_once('(')?;
        let (len, rest) = rest.split_once(") @ ")?;
        let (start, in_file) = (hex(start)?, hex(rest.split([' ', ']']).next()?)?);
        Some(Self { addresses: start..start.checked_add(hex(len)?)?, in_file })
    }
}

#[derive(Debug, Clone, Default)]
struct Symbol {
    /// By where the function starts in its page, which loading keeps and which tells namesakes apart.
    by_offset: BTreeMap<u64, Weights>,
    by_address: Weights,
}

fn hex(word: &str) -> Option<u64> {
    u64::from_str_radix(word.trim_start_matches("0x"), 16).ok()
}

/// A function without its arguments and its version, as `perf` mostly names it.
fn bare(symbol: &str) -> &str {
    let symbol = symbol.split('@').next().unwrap_or(symbol);
    let is_arguments = |&(at, _): &(usize, &str)| at > 0 && !symbol[at..].starts_with("(anonymous");
    symbol.match_indices('(').find(is_arguments).map_or(symbol, |(at, _)| &symbol[..at])
}

impl Samples {
    /// Reads either output. `program` is the name of the file whose loops will be weighed, which tells
    /// its samples from others where they have no symbol.
    ///
    /// # Errors
    ///
    /// If the text has no sample.
    pub fn parse(text: &str, program: &str) -> Result<Self, Error> {
        let mut own = Self::default();
        if text.contains("Source code & Disassembly of") {
            own.read_annotation(text, program);
        } else {
            own.read_script(text, program);
        }
        if own.total > 0.0 && own.total.is_finite() {
            return Ok(own);
        }
        Err(Error(
            "there is no sample here; give the output of `perf script` or `perf annotate --stdio`"
                .into(),
        ))
    }

    fn add(&mut self, symbol: &str, offset: Option<u64>, address: u64, is_own: bool, weight: f64) {
        let add = |weights: &mut Weights, at| *weights.entry(at).or_default() += weight;
        let symbol = match self.symbols.get_mut(bare(symbol)) {
            Some(known) => known,
            None => self.symbols.entry(bare(symbol).to_owned()).or_default(),
        };
        add(&mut symbol.by_address, address);
        if let Some(offset) = offset {
            add(symbol.by_offset.entry(address.wrapping_sub(offset) % PAGE).or_default(), offset);
        }
        if is_own {
            add(&mut self.by_address, address);
            let mut recent = self.mappings.iter().rev().take(MAPPINGS);
            if let Some(mapping) = recent.find(|it| it.addresses.contains(&address)) {
                add(
                    &mut self.by_place,
                    mapping.in_file.wrapping_add(address - mapping.addresses.start),
                );
            }
        }
        self.total += weight;
    }

    /// A sample is `COMMAND ... PERIOD EVENT: ADDRESS SYMBOL+OFFSET (FILE)`. With call stacks, the
    /// place is on the next line, and those after that are its callers.
    fn read_script(&mut self, text: &str, program: &str) {
        let (mut weight, mut is_caller) = (1.0, false);
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            if let Some((_, event)) = line.split_once("PERF_RECORD_") {
                let is_own = event.trim_end().rsplit('/').next() == Some(program);
                self.mappings.extend(Mapping::parse(event).filter(|_| is_own));
                continue;
            }
            let is_frame = line.starts_with('\t') && !line.trim().is_empty();
            let mut place = line.trim();
            if let Some((head, rest)) = place
                .strip_suffix(':')
                .map(|it| (it, ""))
                .or(place.rsplit_once(": "))
                .filter(|_| !is_frame)
            {
                let period =
                    head.split_whitespace().rev().nth(1).and_then(|word| word.parse::<u64>().ok());
                // Without an event, what stands there is a thread and its time.
                let has_event =
                    head.ends_with(|c: char| !c.is_ascii_digit()) || head.contains(": ");
                (weight, place) =
                    (period.filter(|_| has_event).map_or(1.0, |it| it as f64), rest.trim());
            }
            if std::mem::replace(&mut is_caller, is_frame) && is_frame {
                continue;
            }
            let (place, file) = place
                .strip_suffix(')')
                .and_then(|it| it.rsplit_once(" ("))
                .unwrap_or((place, program));
            let (address, symbol) = place.split_once(' ').unwrap_or((place, ""));
            let (symbol, offset) = symbol
                .trim()
                .rsplit_once("+0x")
                .map_or((symbol.trim(), None), |(it, offset)| (it, hex(offset)));
            if let Some(address) = hex(address) {
                self.add(symbol, offset, address, file.rsplit('/').next() == Some(program), weight);
            }
        }
    }

    /// Each function has a heading with its count of samples, its address and name, then a percentage
    /// of that count before the address of each instruction.
    fn read_annotation(&mut self, text: &str, program: &str) {
        let (mut count, mut is_own, mut function) = (0.0, true, ("", None));
        for line in text.lines() {
            if let Some((unit, title)) = line.split_once("Source code & Disassembly of ") {
                let samples = title
                    .split_once(" samples")
                    .and_then(|(before, _)| before.rsplit('(').next()?.parse().ok());
                let is_global = title.contains("global");
                // With `-n` or `--show-total-period`, the figures are weights already.
                let is_of_count = unit.contains("Percent") && !is_global;
                (count, function) = (samples.filter(|_| is_of_count).unwrap_or(100.0), ("", None));
                is_own = title.split(' ').next().and_then(|file| file.rsplit('/').next())
                    == Some(program);
            }
            let Some((percent, rest)) = line.split_once(':') else { continue };
            let percent =
                percent.split_whitespace().next().and_then(|word| word.parse::<f64>().ok());
            match (percent, rest.trim().strip_suffix(">:").and_then(|it| it.split_once(" <"))) {
                (None, Some((before, name))) => {
                    function = (name, before.split_whitespace().next_back().and_then(hex));
                }
                (Some(percent), _) if percent > 0.0 => {
                    if let Some(address) =
                        rest.split_once(':').and_then(|(address, _)| hex(address.trim()))
                    {
                        let offset = function.1.and_then(|start| address.checked_sub(start));
                        self.add(function.0, offset, address, is_own, count * percent / 100.0);
                    }
                }
                _ => {}
            }
        }
    }

    /// The weight of the samples in a function of `len` bytes.
    #[cfg(feature = "binary")]
    pub(crate) fn of_function(&self, home: &Home, len: u64) -> f64 {
        let start = home.address.unwrap_or(0);
        self.weight(Some(home), &[start..=start.saturating_add(len.saturating_sub(1))])
    }

    /// The weight of those in the program itself.
    #[cfg(feature = "binary")]
    pub(crate) fn of_program(&self) -> f64 {
        self.by_address.values().sum()
    }

    /// The `most` loops with the largest shares, in that order. Those without a sample are left out.
    pub fn rank<'a>(
        &self,
        loops: impl IntoIterator<Item = Loop<'a>>,
        most: usize,
    ) -> Vec<Loop<'a>> {
        let weighed = loops.into_iter().filter_map(|mut found| {
            self.weigh(&mut found);
            (found.share > Some(0.0)).then_some(found)
        });
        best(weighed, most)
    }

    /// Gives `found` its [`share`](Loop::share). Compiler output has no addresses, so each of its loops
    /// gets the share of its whole function.
    pub fn weigh(&self, found: &mut Loop<'_>) {
        let weight = self.weight(found.home.as_ref(), &found.extents);
        found.share = Some((weight / self.total) as f32 + 0.0);
    }

    fn weight(&self, home: Option<&Home>, extents: &[RangeInclusive<u64>]) -> f64 {
        let named = |home: &Home| {
            [&home.symbol, &home.name].into_iter().find_map(|name| self.symbols.get(bare(name)))
        };
        let symbol = home.filter(|home| !home.is_unnamed).and_then(named);
        let start = home.and_then(|home| home.address).filter(|_| !extents.is_empty());
        let in_file = home.and_then(|home| home.in_file);
        let within = |weights: &Weights, origin: u64| -> f64 {
            let ranges = extents
                .iter()
                .map(|it| it.start().wrapping_sub(origin)..=it.end().wrapping_sub(origin));
            let samples = ranges.filter(|range| !range.is_empty()).flat_map(|it| weights.range(it));
            samples.map(|(_, weight)| weight).sum()
        };
        let is_unmoved = |symbol: &Symbol, start: u64| {
            symbol.by_address.range(start..start.saturating_add(MAX_FUNCTION)).next().is_some()
        };
        match (symbol, start, in_file) {
            (_, Some(start), Some(in_file)) if !self.by_place.is_empty() => {
                within(&self.by_place, start.wrapping_sub(in_file))
            }
            (Some(symbol), Some(start), _) if !symbol.by_offset.is_empty() => {
                match symbol.by_offset.get(&(start % PAGE)) {
                    Some(own) => within(own, start),
                    None if in_file.is_some() => 0.0,
                    // Linking may yet move it.
                    None => symbol.by_offset.values().map(|any| within(any, start)).sum(),
                }
            }
            (Some(symbol), Some(start), _) if is_unmoved(symbol, start) => {
                within(&symbol.by_address, 0)
            }
            (Some(symbol), ..) => symbol.by_address.values().sum(),
            (None, ..) => within(&self.by_address, 0),
        }
    }
}

/// The `most` loops with the most cycles per iteration, in that order.
pub fn dearest<'a>(loops: impl IntoIterator<Item = Loop<'a>>, most: usize) -> Vec<Loop<'a>> {
    best(loops.into_iter(), most)
}

/// By share, then cycles. No more than twice `most` are held at a time.
fn best<'a>(loops: impl Iterator<Item = Loop<'a>>, most: usize) -> Vec<Loop<'a>> {
    let mut kept = Vec::new();
    let trim = |kept: &mut Vec<Loop<'a>>| {
        kept.sort_by_key(|found| {
            std::cmp::Reverse((found.share.map(f32::to_bits), found.cycles().to_bits()))
        });
        kept.truncate(most);
    };
    for found in loops {
        kept.push(found);
        if kept.len() / 2 > most {
            trim(&mut kept);
        }
    }
    trim(&mut kept);
    kept
}
