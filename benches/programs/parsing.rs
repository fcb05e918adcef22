//! The dynamic matmul options, read by specbake, serde_json and clap.

mod timing;

use std::hint::black_box;

use clap::{CommandFactory, FromArgMatches};
use specbake::Options;
use specbake::matmul::DynamicMatMulOptions;
use timing::{Target, race, report};

#[derive(Clone, serde::Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Partials {
    Half,
    Float,
}

#[derive(serde::Deserialize, clap::Parser)]
#[serde(rename_all = "camelCase")]
#[allow(dead_code)]
struct Peer {
    #[arg(long)]
    available_memory_proportion: f64,
    #[arg(long)]
    meta_info_bucket_oversize_proportion: f64,
    #[arg(long)]
    partials_type: Partials,
    #[arg(long)]
    shared_buckets: Option<bool>,
    #[arg(long)]
    #[serde(rename = "partitioner.optimiseForSpeed")]
    speed: Option<bool>,
    #[arg(long)]
    #[serde(rename = "partitioner.forceBucketSpills")]
    spills: Option<bool>,
    #[arg(long)]
    #[serde(rename = "partitioner.useActualWorkerSplitCosts")]
    costs: Option<bool>,
}

fn pass<T>(mut read: impl FnMut() -> T) {
    (0..1000).for_each(|_| drop(black_box(read())));
}

fn main() {
    let text = "availableMemoryProportion=0.25,metaInfoBucketOversizeProportion=0.5,partialsType=half,sharedBuckets=false,\
        partitioner.optimiseForSpeed=false,partitioner.forceBucketSpills=true,partitioner.useActualWorkerSplitCosts=true";
    let pairs: Vec<_> = text.split(',').filter_map(|pair| pair.split_once('=')).collect();
    let members: Vec<_> = pairs.iter().map(|(key, value)| format!("\"{key}\":{}", value.replace("half", "\"half\""))).collect();
    let json = format!("{{{}}}", members.join(","));
    let args = "x --available-memory-proportion=0.25 --meta-info-bucket-oversize-proportion=0.5 --partials-type=half \
        --shared-buckets=false --speed=false --spills=true --costs=true";
    let (args, mut command) = (args.split(' ').collect::<Vec<_>>(), Peer::command());

    let mut from_pairs = || pass(|| DynamicMatMulOptions::from_pairs(black_box(&pairs).iter().copied()).unwrap());
    let mut from_text = || pass(|| black_box(text).parse::<DynamicMatMulOptions>().unwrap());
    let allocations = allocation_counter::measure(|| (from_pairs(), from_text()).0).count_total;
    println!("allocations: {allocations}{}", if allocations == 0 { "" } else { "  MISSED" });
    let mut from_json = || pass(|| serde_json::from_str::<Peer>(black_box(&json)).unwrap());
    let mut from_args = || pass(|| Peer::from_arg_matches(&command.try_get_matches_from_mut(&args).unwrap()).unwrap());
    let [pairs, text, json, clap] = race(100, [&mut from_pairs, &mut from_text, &mut from_json, &mut from_args]).map(|pass| pass * 1e6);
    for (what, ours) in [("pairs", pairs), ("text", text)] {
        report(&format!("{what}, against serde_json"), "ns", ours, json, Target::TimesFaster(4.0));
        report(&format!("{what}, against clap"), "ns", ours, clap, Target::TimesFaster(20.0));
    }
}
