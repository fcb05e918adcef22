//! All that the service can be told, declared once.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use specbake::options::ByteSize;
use specbake::{Choice, Options};

#[derive(Options)]
pub struct Config {
    /// The folder to serve.
    #[option(required)]
    pub root: PathBuf,
    /// Where to take connections.
    #[option(short, default = "127.0.0.1:8080", deprecated_alias = "bind")]
    pub listen: SocketAddr,
    /// How long a request may take.
    #[option(default = "30s")]
    pub timeout: Duration,
    /// The largest request.
    #[option(default = "64MiB")]
    pub max_body: ByteSize,
    /// Threads that answer requests.
    #[option(short, default = 4, range = 1..=1024)]
    pub workers: NonZeroUsize,
    /// Whether to pack answers.
    #[option(default = true)]
    pub compress: bool,
    /// How much to log.
    #[option(default = Level::Info)]
    pub log: Level,
    /// Added to every metric.
    pub labels: BTreeMap<String, String>,
    /// Serve HTTPS.
    #[option(nested)]
    pub tls: Option<Tls>,
    /// Where requests are passed on to.
    #[option(nested)]
    pub upstreams: Vec<Upstream>,
    /// What upstreams are shown.
    #[option(secret, env = "API_TOKEN")]
    pub token: String,
}

#[derive(Choice)]
pub enum Level {
    Error,
    Info,
    Debug,
}

#[derive(Options)]
pub struct Tls {
    /// The chain of certificates.
    #[option(required)]
    pub cert: PathBuf,
    /// Its private key.
    #[option(required)]
    pub key: PathBuf,
}

#[derive(Options)]
pub struct Upstream {
    /// Where it listens.
    pub address: SocketAddr,
    /// Its share of requests.
    #[option(default = 1)]
    pub weight: u32,
}
