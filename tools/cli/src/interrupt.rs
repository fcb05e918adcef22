//! Leaving nothing behind when the command is told to stop.

use std::io::{self, IsTerminal};
use std::thread;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// From now on, a signal that ends the program first ends its commands and removes its temporary files.
pub fn watch() -> io::Result<()> {
    // Under `nohup`, which takes the terminal away, a hang-up must stay ignored.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    let wait = move || {
        let signal = signals.forever().next()?;
        let end = || specbake_io::remove_temporaries(|| emulate_default_handler(signal));
        specbake_tune::end_all_processes(end).ok()
    };
    thread::Builder::new().stack_size(256 << 10).spawn(wait).map(drop)
}
