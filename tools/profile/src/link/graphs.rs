//! A graph's kernels share one launch, and so have no operators. The trace of its capture has them.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::timeline::{Interval, Timeline};
use crate::kernel::{Run, Text};

/// The launches that were captured, each with its kernel's name, which is empty if not recorded.
pub(crate) type Graph = Vec<(Text, Interval)>;

/// The calls of a trace that matter to captures.
#[derive(Debug, Default)]
pub(crate) struct Captures {
    starts: Vec<i64>,
    ends: Vec<i64>,
    launches: Graph,
}

impl Captures {
    pub fn note(&mut self, call: &str, kernel: &str, interval: Interval) {
        if call.contains("StreamBeginCapture") {
            self.starts.push(interval.start);
        } else if call.contains("StreamEndCapture") {
            self.ends.push(interval.start);
        } else if call.contains("Launch") && call.contains("Kernel") {
            self.launches.push((kernel.into(), interval));
        }
    }

    pub fn graphs(mut self) -> Vec<Graph> {
        self.starts.sort_unstable();
        self.ends.sort_unstable();
        self.launches.sort_by_key(|(_, interval)| interval.start);
        let mut graphs = vec![Vec::new(); self.starts.len()];
        for launch in self.launches {
            let before = |times: &[i64]| times.partition_point(|&time| time <= launch.1.start);
            if before(&self.starts) > before(&self.ends) {
                graphs[before(&self.starts) - 1].push(launch);
            }
        }
        graphs.retain(|graph| !graph.is_empty());
        graphs
    }
}

/// For each kernel of a graph that was captured, its launch then. A graph is known by its kernels'
/// names, in any order as branches run together, or without names by how many they are.
pub(crate) fn captured_launches(timeline: &Timeline, runs: &[Run]) -> FxHashMap<usize, Interval> {
    let mut known = FxHashMap::<Vec<&str>, Vec<Interval>>::default();
    for graph in &timeline.graphs {
        let mut sorted: Vec<_> = graph.iter().map(|(name, launch)| (&**name, *launch)).collect();
        sorted.sort_by_key(|&(name, _)| name);
        let (names, launches) = sorted.into_iter().unzip();
        known.entry(names).or_insert(launches);
    }
    let mut replays = BTreeMap::<Interval, Vec<usize>>::new();
    for (position, run) in runs.iter().enumerate().filter(|_| !known.is_empty()) {
        if let Some(launch) = run.launch {
            replays.entry(launch).or_default().push(position);
        }
    }
    let mut found = FxHashMap::default();
    for in_order in replays.into_values().filter(|kernels| kernels.len() > 1) {
        let mut by_name = in_order.clone();
        by_name.sort_by_key(|&position| &runs[position].name.stored);
        let names: Vec<_> = by_name.iter().map(|&position| &*runs[position].name.stored).collect();
        if let Some(launches) = known.get(&names) {
            found.extend(by_name.into_iter().zip(launches.iter().copied()));
        } else if let Some(launches) = known.get(&vec![""; names.len()]) {
            found.extend(in_order.into_iter().zip(launches.iter().copied()));
        }
    }
    found
}
