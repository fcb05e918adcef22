//! Durations and sizes: numbers with units.

use core::cmp::Ordering;
use core::fmt::{self, Display};
use core::str::FromStr;
use core::time::Duration;

use super::{Data, Invalid, Kind, Value};
use crate::options::syntax::Input;
use crate::options::{Error, Fault};
use crate::text::shown;

const SECOND: u128 = 1_000_000_000;

/// Nanoseconds and spellings, of which the first is written.
const TIMES: [(u128, &[&str]); 7] = [
    (86_400 * SECOND, &["d", "day", "days"]),
    (3600 * SECOND, &["h", "hr", "hrs", "hour", "hours"]),
    (60 * SECOND, &["m", "min", "mins", "minute", "minutes"]),
    (SECOND, &["s", "sec", "secs", "second", "seconds"]),
    (1_000_000, &["ms", "msec", "millisecond", "milliseconds"]),
    (1000, &["us", "µs", "μs", "usec", "microsecond", "microseconds"]),
    (1, &["ns", "nsec", "nanosecond", "nanoseconds"]),
];

/// Bytes and spellings, largest first.
const SIZES: [(u128, &[&str]); 13] = [
    (1 << 60, &["EiB", "Ei"]),
    (10u128.pow(18), &["EB"]),
    (1 << 50, &["PiB", "Pi"]),
    (10u128.pow(15), &["PB"]),
    (1 << 40, &["TiB", "Ti"]),
    (10u128.pow(12), &["TB"]),
    (1 << 30, &["GiB", "Gi"]),
    (10u128.pow(9), &["GB"]),
    (1 << 20, &["MiB", "Mi"]),
    (10u128.pow(6), &["MB"]),
    (1 << 10, &["KiB", "Ki"]),
    (1000, &["kB"]),
    (1, &["B", "", "byte", "bytes"]),
];

/// The number and unit that start `text`, in the smallest of `units`, and the rest. What is left
/// of that unit is dropped.
fn quantity<'t>(text: &'t str, units: &[(u128, &[&str])]) -> Option<(u128, &'t str)> {
    let split = |text: &'t str, is_part: fn(char) -> bool| {
        let rest = text.trim_start_matches(is_part);
        (&text[..text.len() - rest.len()], rest.trim_start())
    };
    let (number, rest) = split(text, |c| c.is_ascii_digit() || c == '.');
    let (unit, rest) = split(rest, char::is_alphabetic);
    let is_meant = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(unit));
    let &(scale, _) = units.iter().find(|(_, names)| is_meant(names))?;

    let (whole, fraction) = number.split_once('.').unwrap_or((number, "0"));
    let whole: u128 =
        if whole.is_empty() && !number.is_empty() { 0 } else { whole.parse().ok()? };
    let divisor = 10u128.checked_pow(fraction.len().try_into().ok()?)?;
    let part = fraction.parse::<u128>().ok()?.checked_mul(scale)? / divisor;
    Some((whole.checked_mul(scale)?.checked_add(part)?, rest))
}

fn duration(text: &str) -> Option<Duration> {
    let (mut nanos, mut rest) = if text == "0" { (0, "") } else { quantity(text, &TIMES)? };
    while !rest.is_empty() {
        let (more, later) = quantity(rest, &TIMES)?;
        (nanos, rest) = (nanos.checked_add(more)?, later);
    }
    Some(Duration::new((nanos / SECOND).try_into().ok()?, (nanos % SECOND) as u32))
}

pub(super) fn duration_text(time: Duration) -> impl Display {
    shown(move |f| {
        let mut left = time.as_nanos();
        for (scale, names) in TIMES {
            if left >= scale {
                write!(f, "{}{}", left / scale, names[0])?;
                left %= scale;
            }
        }
        if time.is_zero() { f.write_str("0s") } else { Ok(()) }
    })
}

impl Value for Duration {
    const KIND: Kind = Kind::Duration;

    fn parse(input: Input<'_>) -> Result<Self, Invalid> {
        duration(input.word()).ok_or_else(Invalid::default)
    }

    fn data(&self) -> Data<'_> {
        Data::Duration(*self)
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn placeholder() -> Self {
        Self::ZERO
    }
}

/// A number of bytes, spelt as `4096`, `64MiB` or `1.5 GB`.
///
/// `kB` to `EB` are powers of 1000, and `KiB` to `EiB` of 1024. A lone `M` could be either, and is
/// refused.
///
/// ```
/// use specbake::options::ByteSize;
///
/// assert_eq!("0.5 GiB".parse(), Ok(ByteSize::mib(512)));
/// assert_eq!(ByteSize(64_000).to_string(), "64kB");
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ByteSize(pub u64);

impl ByteSize {
    /// So many times 1024 bytes.
    pub const fn kib(count: u32) -> Self {
        Self((count as u64) << 10)
    }

    /// So many times 1024² bytes.
    pub const fn mib(count: u32) -> Self {
        Self((count as u64) << 20)
    }

    /// So many times 1024³ bytes.
    pub const fn gib(count: u32) -> Self {
        Self((count as u64) << 30)
    }

    /// The number of bytes.
    pub const fn bytes(self) -> u64 {
        self.0
    }
}

/// In the largest unit that loses nothing.
impl Display for ByteSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = u128::from(self.0);
        match SIZES.iter().find(|(scale, _)| bytes >= *scale && bytes % scale == 0) {
            Some((scale, names)) => write!(f, "{}{}", bytes / scale, names[0]),
            None => f.write_str("0B"),
        }
    }
}

impl FromStr for ByteSize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::parse(Input::bare(text)).map_err(|Invalid(reason)| {
            let reason = Some(reason.as_str()).filter(|reason| !reason.is_empty());
            Error::of(Fault::syntax(text, reason.unwrap_or("it is not a size such as `64MiB`")))
        })
    }
}

impl Value for ByteSize {
    const KIND: Kind = Kind::Size;

    fn parse(input: Input<'_>) -> Result<Self, Invalid> {
        let unit = input.word().trim_start_matches(|c: char| !c.is_alphabetic());
        match (quantity(input.word(), &SIZES), unit.as_bytes()) {
            (Some((bytes, "")), _) => bytes.try_into().map(Self).map_err(|_| Invalid::default()),
            (_, [letter]) if b"KMGTPE".contains(&letter.to_ascii_uppercase()) => {
                let letter = char::from(letter.to_ascii_uppercase());
                Err(Invalid::because(format_args!(
                    "write `{letter}iB` for powers of 1024, or `{letter}B` for those of 1000"
                )))
            }
            _ => Err(Invalid::default()),
        }
    }

    fn data(&self) -> Data<'_> {
        Data::Size(*self)
    }

    fn compare(&self, other: &Self) -> Ordering {
        self.cmp(other)
    }

    fn placeholder() -> Self {
        Self(0)
    }
}
