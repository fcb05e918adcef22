//! Running a program that may hang, or print without end.

use std::io::{self, ErrorKind, Read};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

/// How long a program may take, and how much it may print on each of stdout and stderr.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    /// In seconds.
    pub seconds: u64,
    /// In MiB.
    pub mebibytes: u64,
}

/// Runs `command` to its end. Past a limit it is killed, and the error, of the kind `TimedOut` or
/// `FileTooLarge`, names the limit.
pub fn run(command: &mut Command, limits: Limits) -> io::Result<Output> {
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    finish(&mut child, limits).inspect_err(|_| drop((child.kill(), child.wait())))
}

fn finish(child: &mut Child, Limits { seconds, mebibytes }: Limits) -> io::Result<Output> {
    let (deadline, most) = (Instant::now() + Duration::from_secs(seconds), mebibytes << 20);
    let too_slow = || {
        let message = format!("it ran for longer than the limit of {seconds} seconds");
        io::Error::new(ErrorKind::TimedOut, message)
    };
    let pipes: [Option<Box<dyn Read + Send>>; 2] = [
        child.stdout.take().map(|pipe| Box::new(pipe) as _),
        child.stderr.take().map(|pipe| Box::new(pipe) as _),
    ];
    let (sender, printed) = mpsc::channel();
    for (number, pipe) in pipes.into_iter().flatten().enumerate() {
        let sender = sender.clone();
        // Never joined, as a child of the program can hold the pipe open after it is killed.
        thread::Builder::new().stack_size(64 << 10).spawn(move || {
            let mut bytes = Vec::new();
            let outcome = pipe.take(most + 1).read_to_end(&mut bytes);
            drop(sender.send((number, outcome.map(|_| bytes))));
        })?;
    }
    let mut outputs = [Vec::new(), Vec::new()];
    for _ in 0..outputs.len() {
        let left = deadline.saturating_duration_since(Instant::now());
        let (number, bytes) = printed.recv_timeout(left).map_err(|_| too_slow())?;
        outputs[number] = bytes?;
        if outputs[number].len() as u64 > most {
            let message = format!("it printed more than the limit of {mebibytes} MiB");
            return Err(io::Error::new(ErrorKind::FileTooLarge, message));
        }
    }
    let [stdout, stderr] = outputs;
    while Instant::now() < deadline {
        match child.try_wait()? {
            Some(status) => return Ok(Output { status, stdout, stderr }),
            None => thread::sleep(Duration::from_micros(200)),
        }
    }
    Err(too_slow())
}
