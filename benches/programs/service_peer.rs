//! `examples/service`, as it is written with clap, figment and serde.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::Parser;
use figment::Figment;
use figment::providers::{Env, Format, Serialized, Toml};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub root: PathBuf,
    #[serde(default = "listen", alias = "bind")]
    pub listen: SocketAddr,
    #[serde(default = "timeout", with = "humantime_serde")]
    pub timeout: Duration,
    #[serde(default = "max_body")]
    pub max_body: ByteSize,
    #[serde(default = "workers")]
    pub workers: NonZeroUsize,
    #[serde(default = "compress")]
    pub compress: bool,
    #[serde(default)]
    pub log: Level,
    #[serde(default)]
    pub labels: BTreeMap<String, String>,
    pub tls: Option<Tls>,
    #[serde(default)]
    pub upstreams: Vec<Upstream>,
    #[serde(default)]
    pub token: String,
}

fn listen() -> SocketAddr {
    ([127, 0, 0, 1], 8080).into()
}

fn timeout() -> Duration {
    Duration::from_secs(30)
}

fn max_body() -> ByteSize {
    ByteSize::mib(64)
}

fn workers() -> NonZeroUsize {
    NonZeroUsize::new(4).unwrap()
}

fn compress() -> bool {
    true
}

fn weight() -> u32 {
    1
}

#[derive(Clone, Default, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    #[default]
    Info,
    Debug,
}

#[derive(Deserialize)]
pub struct Tls {
    pub cert: PathBuf,
    pub key: PathBuf,
}

#[derive(Deserialize)]
pub struct Upstream {
    pub address: SocketAddr,
    #[serde(default = "weight")]
    pub weight: u32,
}

/// Only the plain options have flags, which spares the peer work.
#[derive(Parser, Serialize)]
struct Flags {
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<PathBuf>,
    #[arg(short, long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    listen: Option<SocketAddr>,
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout: Option<String>,
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    max_body: Option<String>,
    #[arg(short, long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    workers: Option<NonZeroUsize>,
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    compress: Option<bool>,
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    log: Option<Level>,
    #[arg(long, env = "API_TOKEN", hide_env_values = true)]
    #[serde(skip_serializing_if = "Option::is_none")]
    token: Option<String>,
}

pub fn load(args: impl IntoIterator<Item: Into<std::ffi::OsString> + Clone>) -> Config {
    let flags = Serialized::defaults(Flags::parse_from(args));
    Figment::from(Toml::file("service.toml")).merge(Env::prefixed("SERVICE_")).merge(flags).extract().unwrap()
}
