//! Timing a user's own loops.

use specbake_analyze::__internal::script;
use specbake_analyze::Loop;

use super::batch::Batch;
use super::timing::Timing;
use crate::Error;

/// Runs each of `loops` in a child process, and gives its cycles per iteration or why it has none.
///
/// The cheapest path is run, on memory that is mapped as it is touched. `progress` is told the work
/// done and the work in all.
///
/// ```no_run
/// let table = specbake::cpus::native().unwrap();
/// let loops = specbake_analyze::Analyzer::new(table).loops("imul %rax, %rax", None)?;
/// let timed = specbake_cpudb::measure_loops(&loops, |_, _| {})?;
/// assert_eq!(timed[0].as_ref().map(|timing| timing.cycles.round()), Ok(3.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If this is not x86-64 Linux with a C compiler.
pub fn measure_loops(
    loops: &[Loop<'_>],
    progress: impl FnMut(usize, usize),
) -> Result<Vec<Result<Timing, String>>, Error> {
    super::check_host()?;
    let mut batch = Batch::default();
    let add = |found| script(found).map(|it| batch.add_function(it.text, it.iterations));
    let tickets: Vec<_> = loops.iter().map(add).collect();
    let outcomes = batch.run(progress)?;
    let outcome = |ticket| outcomes.get(ticket).map_err(|failure| failure.to_string());
    Ok(tickets.into_iter().map(|ticket| ticket.and_then(outcome)).collect())
}
