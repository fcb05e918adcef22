//! One page that needs no network. Its script draws everything from the data that are put in it.

use rustc_hash::FxHashMap;
use serde_json::json;

use crate::activity::pieces;
use crate::{Activity, Column, Peaks, Profile, Roof};

pub(crate) fn page(profile: &Profile, peaks: Option<&Peaks>) -> String {
    let columns = [Column::Op, Column::Params];
    let roofs = match peaks {
        Some(peaks) => profile.roofline(&columns, peaks),
        None => profile.totals(&columns).into_iter().map(Roof::without_peaks).collect(),
    };
    let row = |Roof { total, intensity, bound, share_of_peak }: &Roof<'_>| {
        let rates = [total.flops_per_second(), total.bytes_per_second()];
        json!([
            total.key[0],
            total.key[1],
            total.calls,
            total.nanoseconds as f64,
            total.share,
            rates[0],
            rates[1],
            intensity,
            bound,
            share_of_peak
        ])
    };
    let kernels = profile.totals(&[Column::Kernel]);
    let kernels = kernels
        .iter()
        .map(|total| (total.key[0], total.calls, total.nanoseconds as f64, total.share));

    let devices = pieces(profile);
    let first = devices.values().map(|pieces| pieces[0].time.start).min().unwrap_or(0);
    let (mut names, mut lanes, mut events) = (Numbered::default(), Numbered::default(), Vec::new());
    for piece in devices.values().flatten() {
        let (lane, name) = (
            lanes.number((piece.run.device, piece.run.stream)),
            names.number(&*piece.run.name.detailed),
        );
        events.push([
            lane,
            piece.time.start.abs_diff(first),
            piece.run.nanoseconds,
            piece.class as u64,
            name,
        ]);
    }
    let summary = Activity::of(std::slice::from_ref(profile))
        .map_or_else(|error| error.to_string(), |it| it.to_string());
    let head = json!({
        "summary": summary,
        "coverage": profile.estimated_share(),
        "peaks": peaks,
        "operators": Vec::from_iter(roofs.iter().map(row)),
        "kernels": Vec::from_iter(kernels),
        "lanes": lanes.all,
        "names": names.all,
    });
    // No name can end the script or start a comment once it has no `<`.
    let data = serde_json::to_string(&(head, events)).unwrap_or_default().replace('<', "\\u003c");
    include_str!("../../templates/page.html").replacen("{data}", &data, 1)
}

/// Numbers values in the order in which they come.
#[derive(Default)]
struct Numbered<T> {
    all: Vec<T>,
    numbers: FxHashMap<T, u64>,
}

impl<T: Copy + Eq + std::hash::Hash> Numbered<T> {
    fn number(&mut self, value: T) -> u64 {
        *self.numbers.entry(value).or_insert_with(|| {
            self.all.push(value);
            self.all.len() as u64 - 1
        })
    }
}
