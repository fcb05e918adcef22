//! Reads `service.toml`, then variables such as `SERVICE_WORKERS`, then flags, and says who set what.
//!
//! In this folder, try `cargo run -- --no-compress --labels zone=b`, or `cargo run -- --help`.

mod config;

use specbake::Options;

use self::config::Config;

fn main() {
    let layers =
        Config::layers().optional_file("service.toml").env("SERVICE").args(std::env::args_os());
    let explanation = layers.explain().to_string();
    let config = layers.finish().unwrap_or_else(|error| error.exit());
    print!("{explanation}");
    println!("would serve {} on {}", config.root.display(), config.listen);
}
