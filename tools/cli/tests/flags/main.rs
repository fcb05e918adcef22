//! `specbake flags`, and flag specs in users' crates.

mod ck;
mod corpus;
mod generated;
#[cfg(unix)]
mod live;
#[cfg(unix)]
mod page;

use std::ffi::OsStr;
use std::path::PathBuf;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use serde_json::Value as Json;

/// Help whose every text would break Rust, Markdown or HTML if it were pasted in.
const HOSTILE: &str = r##"The following options control optimizations:
  -fself                      ```rust
                              compile_error!("ran"); ```
  -fa-b                       */ "# \ {0} [link] [`Missing`] <T> http://host.invalid CamelCase
  -fa_b                       </td></script><script>document.title = "broken"</script>
  -fa-b=[x|y]                 <img src=x onerror="document.title = 'broken'"> &amp; # Heading
  -f10                        - item `open
  -fall=<2,10>                > quote \u{202e} ~~~ |a|b| ![x](y) [^note]
"##;

/// Runs `specbake flags` with some paths and some space-separated settings.
fn run(paths: &[impl AsRef<OsStr>], settings: &str) -> Assert {
    let mut command = Command::new(env!("CARGO_BIN_EXE_specbake"));
    command.arg("flags").args(paths).args(settings.split_whitespace()).assert()
}

/// What a run prints, if it has no complaint.
#[track_caller]
fn flags(paths: &[impl AsRef<OsStr>], settings: &str) -> String {
    String::from_utf8(run(paths, settings).success().stderr("").get_output().stdout.clone())
        .unwrap()
}

#[track_caller]
fn json(paths: &[impl AsRef<OsStr>], settings: &str) -> Json {
    flags(paths, settings).parse().unwrap()
}

/// The message of a run that was refused for its input.
#[track_caller]
fn refusal(paths: &[impl AsRef<OsStr>], settings: &str) -> String {
    String::from_utf8(run(paths, settings).code(1).stdout("").get_output().stderr.clone()).unwrap()
}

fn gcc(path: &str) -> PathBuf {
    specbake_testkit::corpus(&format!("gcc/{path}"))
}

fn toy() -> PathBuf {
    specbake_testkit::workspace().join("docs/examples/flags-help.txt")
}
