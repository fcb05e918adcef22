//! How much work an iteration does, by which loops that are unrolled differently compare.

use specbake_isa::{Flow, Trait};

use super::Row;
use crate::model::Access;

#[derive(Clone, Copy)]
pub(crate) struct Reach {
    /// The least that any access advances by, or else the counter's step; 0 with neither.
    pub stride: u64,
    /// How many accesses advance by that, and how many of its bytes they touch.
    pub accesses: u64,
    pub bytes: u64,
    /// Whether it computes with single real numbers.
    pub is_scalar_real: bool,
    pub loads: u64,
    /// The branches that can leave it.
    pub exits: u64,
}

impl Reach {
    /// `moving` are the accesses of `rows` that advance, and `step` serves without any.
    pub fn new(rows: &[Row<'_>], moving: &[Access], step: Option<i64>) -> Self {
        let stride_of = |access: &Access| access.stride.map_or(0, i64::unsigned_abs);
        let stride =
            moving.iter().map(stride_of).min().or(step.map(i64::unsigned_abs)).unwrap_or(0);
        let densest = moving.iter().filter(|access| stride_of(access) == stride);
        let touched: u64 = densest.clone().map(|access| u64::from(access.bytes)).sum();
        let count = |test: fn(&Row<'_>) -> bool| rows.iter().filter(|row| test(row)).count() as u64;
        let has_scalars = rows.iter().any(|row| row.opcode.traits.has(Trait::Scalar));
        Self {
            stride,
            accesses: densest.count() as u64,
            bytes: touched.min(stride),
            is_scalar_real: has_scalars && moving.iter().all(|access| access.bytes <= 8),
            loads: count(|row| row.opcode.loads),
            exits: count(|row| row.opcode.flow == Flow::Branch && !row.is_inner_branch),
        }
    }
}
