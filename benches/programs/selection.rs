//! Selecting kernels. `benches/kernels.rs` writes the table that this takes in.

mod ours;
mod timing;

use std::hint::black_box;

use ours::TABLE;
use rustc_hash::FxHashMap;
use timing::{Target, race, report};

fn main() {
    let kernels = TABLE.names().flat_map(|name| TABLE.kernels(name));
    let keyed = kernels.flat_map(|kernel| {
        kernel.dtypes().map(move |dtype| ((kernel.name(), kernel.backend(), kernel.layout(), dtype), kernel))
    });
    let (keys, map): (Vec<_>, FxHashMap<_, _>) = keyed.map(|(key, kernel)| (key, (key, kernel))).unzip();
    let mut random = fastrand::Rng::with_seed(1);
    let pick = |_| {
        let (name, backend, layout, dtype) = keys[random.usize(..keys.len())];
        (format!("{name}{}", if random.u8(..10) == 0 { "y" } else { "" }), backend, layout, dtype)
    };
    let queries: Vec<_> = (0..20_000).map(pick).collect();
    let queries: Vec<_> = queries.iter().map(|(name, backend, layout, dtype)| (&**name, *backend, *layout, *dtype)).collect();
    assert!(queries.iter().all(|key| TABLE.select(key.0, key.1, key.2, key.3).ok() == map.get(key).copied()));

    let mut ours = || queries.iter().for_each(|key| _ = black_box(TABLE.select(key.0, key.1, key.2, key.3).ok()));
    println!("allocations: {}", allocation_counter::measure(&mut ours).count_total);
    let mut peer = || queries.iter().for_each(|key| _ = black_box(map.get(key).copied()));
    let [ours, peer] = race(200, [&mut ours, &mut peer]).map(|seconds| seconds * 1e9 / queries.len() as f64);
    report("select, against FxHashMap", "ns", ours, peer, Target::TimesFaster(1.0));
}
