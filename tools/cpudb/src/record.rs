//! What one source says of one form. LLVM, published tables and `measure` all make these.

use std::fmt;

use specbake::instructions::{Part, Pattern};

/// A figure, in thousandths, so that equal ones can be found and sorted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amount(u64);

impl Amount {
    pub fn new(value: impl Into<f64>) -> Self {
        Self((value.into() * 1e3).round() as u64)
    }

    pub fn get(self) -> f32 {
        self.0 as f32 / 1e3
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 as f64 / 1e3).fmt(f)
    }
}

/// Sets of ports, each with its cycles of work.
pub type Work = Vec<(u64, Amount)>;

/// The parts of a cost that a source gives. What is `None` or empty, it leaves to the layers below.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Figures {
    pub work: Option<Work>,
    pub uops: Option<Amount>,
    pub slots: Option<Amount>,
    pub latency: Option<Amount>,
    /// The latency from each operand.
    pub from: Vec<Amount>,
    /// The latency to an instruction of the same domain.
    pub own_domain: Option<Amount>,
    pub throughput: Option<Amount>,
    /// A bit for each `Part` that the source does not give itself.
    inferred: u8,
}

impl Figures {
    pub fn infer(&mut self, part: Part) {
        self.inferred |= 1 << part as u8;
    }

    pub fn inferred(&self) -> impl Iterator<Item = Part> {
        Part::ALL.iter().copied().filter(|&part| self.inferred >> part as u8 & 1 == 1)
    }
}

#[derive(Debug, Clone)]
pub struct Record {
    pub mnemonic: String,
    pub operands: Vec<Pattern>,
    pub figures: Figures,
    /// Records are written in order of rank, which matters only among those that overlap.
    pub rank: usize,
    /// How much the measurements behind it differ, as a share.
    pub spread: Option<f64>,
}

impl Record {
    pub fn new(mnemonic: &str, operands: Vec<Pattern>, figures: Figures) -> Self {
        Self { mnemonic: mnemonic.to_owned(), operands, figures, rank: 0, spread: None }
    }
}
