//! Running a command, timing it, and ending it with all that it started.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::time::{Duration, Instant};

const MAX_PRINTED_MEBIBYTES: u64 = 64;
const CHECK_EVERY: Duration = Duration::from_millis(50);

/// The process groups that are running. A terminal's interrupt does not reach them.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every command that a [`Tuner`](crate::Tuner) is running, and calls `end` before another can
/// start or be recorded as failed. Call it when the program is interrupted.
pub fn end_all_processes<T>(end: impl FnOnce() -> T) -> T {
    let running = running();
    running.iter().for_each(|&group| kill(group));
    end()
}

#[cfg(unix)]
fn kill(group: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let _ = Pid::from_raw(group.cast_signed()).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn kill(process: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &process.to_string()]).output();
}

/// What a command did.
pub(crate) struct Ended {
    /// How it failed, if it did.
    pub failure: Option<String>,
    pub has_hung: bool,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub time: Duration,
}

/// Runs `line` in `sh`. What it prints goes to files, so that no reader of a pipe competes with it.
pub(crate) fn run(line: &str, input: &[u8], limit: Duration) -> io::Result<Ended> {
    let (mut stdin, stdout, stderr) =
        (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    io::Write::write_all(&mut stdin, input).and_then(|()| stdin.rewind())?;
    let mut command = Command::new("sh");
    command
        .args(["-c", line])
        .stdin(Stdio::from(stdin))
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);

    let mut groups = running();
    let start = Instant::now();
    let mut child = command.spawn()?;
    let group = child.id();
    groups.push(group);
    drop(groups);

    let is_flooding = || {
        [&stdout, &stderr]
            .iter()
            .any(|file| file.metadata().is_ok_and(|it| it.len() > MAX_PRINTED_MEBIBYTES << 20))
    };
    let (sender, end) = mpsc::channel::<()>();
    let (status, time, stopped) = std::thread::scope(|scope| {
        let guard = scope.spawn(move || {
            while end.recv_timeout(CHECK_EVERY) == Err(mpsc::RecvTimeoutError::Timeout) {
                if start.elapsed() > limit || is_flooding() {
                    kill(group);
                    return true;
                }
            }
            false
        });
        let (status, time) = (child.wait(), start.elapsed());
        drop(sender);
        (status, time, guard.join().unwrap_or(false))
    });
    // What it left in the background would compete with the next run.
    #[cfg(unix)]
    kill(group);
    running().retain(|&other| other != group);

    let failure = match status? {
        _ if is_flooding() => {
            Some(format!("printed more than the limit of {MAX_PRINTED_MEBIBYTES} MiB"))
        }
        _ if stopped => Some(format!("was stopped after {:.1} seconds", limit.as_secs_f64())),
        status if status.success() => None,
        status => Some(format!("ended with {status}")),
    };
    Ok(Ended {
        failure,
        has_hung: stopped,
        stdout: content(stdout)?,
        stderr: content(stderr)?,
        time,
    })
}

fn content(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_PRINTED_MEBIBYTES << 20).read_to_end(&mut bytes).map(|_| bytes)
}
