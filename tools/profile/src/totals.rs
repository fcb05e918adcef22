//! Sums over groups of kernels.

use std::cmp::Reverse;
use std::collections::HashMap;

use rustc_hash::FxHashSet;

use crate::{Cell, Column, Kernel};

/// The sums over kernels that agree in some columns.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Total<'a> {
    /// Their values in those columns.
    pub key: Vec<Cell<'a>>,
    /// The calls of operators that they belong to. By kernel, and in PyProf's records, each kernel is one.
    pub calls: u64,
    /// Their time on the GPU.
    pub nanoseconds: u128,
    /// The part of it that has an estimate of flops and bytes.
    pub estimated_nanoseconds: u128,
    /// Their part of the time of all kernels, from 0 to 1.
    pub share: f64,
    /// Their floating-point operations.
    pub flops: u128,
    /// The bytes that they read and write.
    pub bytes: u128,
}

impl Total<'_> {
    /// Flops over the time that has an estimate, unless either is 0.
    pub fn flops_per_second(&self) -> Option<f64> {
        self.rate(self.flops)
    }

    /// Bytes over the time that has an estimate, unless either is 0.
    pub fn bytes_per_second(&self) -> Option<f64> {
        self.rate(self.bytes)
    }

    fn rate(&self, amount: u128) -> Option<f64> {
        let nanoseconds = self.estimated_nanoseconds;
        (amount > 0 && nanoseconds > 0).then(|| amount as f64 * 1e9 / nanoseconds as f64)
    }

    /// `amount`, unless nothing has an estimate.
    pub(crate) fn cell(&self, amount: u128) -> Cell<'static> {
        if amount == 0 && self.estimated_nanoseconds == 0 && self.nanoseconds > 0 {
            Cell::NO_ESTIMATE
        } else {
            Cell::count(amount)
        }
    }
}

pub(crate) fn by<'a>(kernels: &'a [Kernel], columns: &[Column]) -> Vec<Total<'a>> {
    let mut totals = Vec::new();
    let (mut places, mut calls) = (HashMap::new(), FxHashSet::default());
    for kernel in kernels {
        let place = *places.entry(kernel.key(columns)).or_insert_with_key(|key| {
            let key = key.clone();
            totals.push(Total {
                key,
                calls: 0,
                nanoseconds: 0,
                estimated_nanoseconds: 0,
                share: 0.0,
                flops: 0,
                bytes: 0,
            });
            totals.len() - 1
        });
        let total = &mut totals[place];
        total.calls +=
            u64::from(columns.contains(&Column::Kernel) || calls.insert((place, kernel.call)));
        total.estimated_nanoseconds +=
            if kernel.is_counted() { kernel.nanoseconds().into() } else { 0 };
        total.nanoseconds += u128::from(kernel.nanoseconds());
        total.flops = total.flops.saturating_add(kernel.flops());
        total.bytes = total.bytes.saturating_add(kernel.bytes());
    }
    let whole = totals.iter().map(|total| total.nanoseconds).sum::<u128>().max(1) as f64;
    totals.iter_mut().for_each(|total| total.share = total.nanoseconds as f64 / whole);
    totals.sort_by_key(|total| Reverse(total.nanoseconds));
    totals
}
