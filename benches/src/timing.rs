//! Timing rivals fairly, and reporting their ratio.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

/// Ends the line of a target that was not met.
pub const MISSED: &str = "  MISSED";
/// Whether any was not.
pub static ANY_MISSED: AtomicBool = AtomicBool::new(false);

/// The best time of each rival in seconds. They take turns, so that noise reaches all alike.
pub fn race<const N: usize>(passes: usize, mut rivals: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..passes {
        for (rival, best) in rivals.iter_mut().zip(&mut best) {
            let start = Instant::now();
            rival();
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }
    best
}

/// What our figure should be, next to the peer's.
#[derive(Clone, Copy)]
pub enum Target {
    /// The peer's over ours is at least this.
    TimesFaster(f64),
    /// Ours over the peer's is at most this.
    AtMost(f64),
}

/// Prints both figures, their ratio, and whether it meets `target`.
pub fn report(what: &str, unit: &str, ours: f64, peer: f64, target: Target) {
    let (verdict, met) = match target {
        Target::TimesFaster(goal) => {
            (format!("{:.2} times as fast (at least {goal})", peer / ours), peer / ours >= goal)
        }
        Target::AtMost(goal) => {
            (format!("{:.3} of the peer (at most {goal:.3})", ours / peer), ours / peer <= goal)
        }
    };
    ANY_MISSED.fetch_or(!met, Ordering::Relaxed);
    println!(
        "{what}: {ours:.2} against {peer:.2} {unit}: {verdict}{}",
        if met { "" } else { MISSED }
    );
}
