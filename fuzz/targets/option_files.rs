//! The text of options, and a compiler's command line. What is read prints and reads back.

#![no_main]

use specbake::flags::Setting;
use specbake::{Choice, Options};
use specbake_fuzz::assert_printable;

mod gcc {
    specbake::include_spec!("../docs/examples/flags.yml");
}

#[derive(Debug, Clone, Copy, Choice)]
enum Mode {
    None,
    #[choice(alias = "quick")]
    FastPath,
}

#[derive(Debug, Clone, Options)]
struct Span {
    #[option(default = 1, range = 1..=8)]
    low: u8,
    #[option(alias = "top")]
    high: i128,
}

#[derive(Debug, Clone, Options)]
struct Plan {
    #[option(default = 0.6, range = 0.0..=1.0)]
    share: f64,
    gain: f32,
    on: bool,
    mode: Option<Mode>,
    name: String,
    note: Option<String>,
    #[option(range = 1..)]
    sizes: Vec<u16>,
    grid: Vec<Vec<Option<String>>>,
    #[option(nested)]
    rows: Span,
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut set = Plan::default();
    let (key, value) = text.split_once('=').unwrap_or((text, ""));
    if set.set(key, value).map_err(assert_printable).is_err() {
        assert_eq!(set, Plan::default());
    }
    for plan in text.parse::<Plan>().map_err(assert_printable).into_iter().chain([set]) {
        let again: Plan = plan.to_string().parse().unwrap();
        assert_eq!((again.fingerprint(), again), (plan.fingerprint(), plan));
    }
    if let Ok(setting) = Setting::parse(&gcc::TABLE, text).map_err(assert_printable) {
        assert_eq!(Setting::parse(&gcc::TABLE, &setting.to_string()), Ok(setting));
    }
});
