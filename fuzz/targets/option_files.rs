//! Files and command lines of options. What is read prints and reads back.

#![no_main]

use std::collections::BTreeMap;
use std::time::Duration;

use specbake::Options;
use specbake::options::ByteSize;
use specbake_fuzz::assert_printable;

#[derive(Debug, Options)]
struct Stage {
    name: String,
    time: Duration,
}

#[derive(Debug, Options)]
enum Schedule {
    Simple,
    Staged(Stage),
}

#[derive(Debug, Options)]
struct Plan {
    #[option(short)]
    on: bool,
    size: ByteSize,
    labels: BTreeMap<String, Vec<u8>>,
    #[option(nested)]
    first: Option<Stage>,
    #[option(nested, deprecated_alias = "steps")]
    stages: Vec<Stage>,
    #[option(nested)]
    schedule: Schedule,
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let files = ["a.toml", "a.json", "a.yaml"].map(|name| Plan::layers().document(name, text));
    let others = [Plan::layers().text(text), Plan::layers().args(text.split(' '))];
    for layers in files.into_iter().chain(others) {
        if let Ok(plan) = layers.finish_with(|_| ()).map_err(assert_printable) {
            assert_eq!(plan.to_string().parse::<Plan>().unwrap(), plan);
        }
    }
});
