//! The cycle in which instructions are being issued, and the ports' bookings from then on.

use std::ops::Range;

use specbake::instructions::{Fact, Machine};

use super::plan::{Plan, Uop};
use super::{TICKS, Ticks};
use crate::model::positions;

/// A port with this many more waiting than the best is passed over.
const TOO_FULL: u16 = 3;
/// Where ports are not taken in turn, queues of up to this length count as equal, and the port is
/// taken that other work has the least need of. AMD does not say how it picks; on timed loops, any
/// length from 5 to 12 does about as well.
const SHORT: u16 = 12;

#[derive(Clone, Copy, Default)]
struct Cycle {
    busy: u64,
    /// The ports on which a micro-operation leaves the scheduler.
    starts: u64,
}

/// How many micro-operations wait for each port, on a core that binds them to one at issue.
#[derive(Clone, Copy)]
struct Counts {
    now: [u16; 64],
    as_cycle_began: [u16; 64],
    alternates: bool,
    /// How much of the loop's work each port would get from an even split.
    demand: [u16; 64],
}

impl Counts {
    fn new(alternates: bool) -> Self {
        Self { now: [0; 64], as_cycle_began: [0; 64], alternates, demand: [0; 64] }
    }

    #[inline]
    fn pick(&self, ports: u64, slot: usize) -> u64 {
        if ports & (ports - 1) == 0 {
            return ports;
        } else if self.alternates {
            return self.pick_in_turn(ports, slot);
        }
        let rank = |port: usize| {
            let (waiting, given) = (self.now[port], self.now[port] - self.as_cycle_began[port]);
            let keys = [given, waiting.max(SHORT), self.demand[port], port as u16];
            keys.into_iter().fold(0, |rank, key| rank << 16 | u64::from(key))
        };
        1 << (positions(ports).map(rank).fold(u64::MAX, u64::min) & 63)
    }

    /// As Abel and Reineke found it on Intel's cores. Of equal ports, the highest comes first.
    fn pick_in_turn(&self, ports: u64, slot: usize) -> u64 {
        let counts = &self.as_cycle_began;
        let emptiest = |ports: u64| positions(ports).min_by_key(|&port| (counts[port], !port));
        let best = emptiest(ports).unwrap_or(0);
        let second =
            emptiest(ports & !(1 << best)).filter(|&it| counts[it] - counts[best] < TOO_FULL);
        1 << second.filter(|_| slot % 2 == 1).unwrap_or(best)
    }
}

#[derive(Clone)]
pub struct Clock {
    width: usize,
    scheduler: usize,
    now: usize,
    /// The slots that have been issued in this cycle.
    used: usize,
    cycles: Vec<Cycle>,
    /// How many micro-operations wait in the scheduler.
    queued: usize,
    counts: Option<Counts>,
    /// For each set of ports that the loop has, the cycle before which all are known to be busy.
    busy_until: Vec<usize>,
    /// For each unit that limits a throughput, when it is free.
    units: Vec<Ticks>,
}

impl Clock {
    pub fn new(width: usize, scheduler: usize, machine: &Machine) -> Self {
        let picks_at_issue = machine.has(Fact::PicksPortsAtIssue) && !machine.has(Fact::InOrder);
        let counts = picks_at_issue.then(|| Counts::new(machine.has(Fact::AlternatesPorts)));
        let (cycles, busy_until, units) = Default::default();
        Self { width, scheduler, now: 0, used: 0, cycles, queued: 0, counts, busy_until, units }
    }

    /// Starts again, for another loop.
    pub fn reset(&mut self, plan: &Plan) {
        (self.now, self.used, self.queued) = (0, 0, 0);
        if let Some(counts) = &mut self.counts {
            *counts = Counts::new(counts.alternates);
            for uop in &plan.uops {
                let share = 12 / uop.ports.count_ones() as u16;
                positions(uop.ports)
                    .for_each(|at| counts.demand[at] = counts.demand[at].saturating_add(share));
            }
        }
        self.cycles.clear();
        self.busy_until.clear();
        self.busy_until.resize(plan.sets.len(), 0);
        self.units.clear();
        self.units.resize(plan.limits.len(), 0);
    }

    pub fn now(&self) -> Ticks {
        self.now as Ticks
    }

    #[inline]
    fn tick(&mut self) {
        (self.now, self.used) = (self.now + 1, 0);
        let starts = self.cycles.get(self.now).map_or(0, |cycle| cycle.starts);
        self.queued -= starts.count_ones() as usize;
        if let Some(counts) = &mut self.counts {
            positions(starts).for_each(|port| counts.now[port] -= 1);
            counts.as_cycle_began = counts.now;
        }
    }

    #[inline]
    pub fn wait_until(&mut self, cycle: Ticks) {
        while self.now() < cycle {
            self.tick();
        }
    }

    /// Holds an instruction that was given `slots` until `cycle`, where it takes them again.
    pub fn stall(&mut self, cycle: Ticks, slots: usize) {
        if self.now() < cycle {
            self.wait_until(cycle);
            self.used = slots.min(self.width);
        }
    }

    /// Takes `slots`, once the scheduler has room for `uops`. Microcode `blocks` whole cycles.
    #[inline]
    pub fn issue(&mut self, slots: usize, uops: usize, blocks: Ticks) {
        while self.queued + uops > self.scheduler && self.queued > 0 && blocks == 0 {
            self.tick();
        }
        let mut used = self.used + slots.max(blocks as usize * self.width);
        while used > self.width {
            used -= self.width;
            self.tick();
        }
        self.used = used;
    }

    /// The first time from `ready` at which the unit of `limit` is free, which it then takes.
    #[inline]
    pub fn pace(&mut self, limit: Option<(usize, Ticks)>, ready: Ticks) -> Ticks {
        let Some((unit, held)) = limit else { return ready };
        // The unit's time is only added up: a younger instruction may run before an older one.
        let start = self.units[unit].max(self.now() * TICKS);
        self.units[unit] = start + held;
        ready.max(start / TICKS * TICKS)
    }

    /// Books a port for `uop` in the first free cycle from `ready`, and gives the time that it starts.
    #[inline(always)]
    pub fn book(&mut self, uop: &Uop, ready: Ticks) -> Ticks {
        let choice = match &self.counts {
            Some(counts) if uop.is_queued => counts.pick(uop.ports, self.used.saturating_sub(1)),
            _ => uop.ports,
        };
        let (first, length) = ((ready / TICKS) as usize, uop.cycles as usize);
        let known_busy = self.busy_until[uop.set].max(self.now + 1);
        let mut cycle = first.max(known_busy);
        let free = loop {
            if cycle + length > self.cycles.len() {
                self.grow(cycle + length);
            }
            let later = if length > 1 { self.busy_in(cycle + 1..cycle + length) } else { 0 };
            match choice & !(self.cycles[cycle].busy | later) {
                0 => cycle += 1,
                free => break free,
            }
        };
        if first <= known_busy && choice == uop.ports {
            self.busy_until[uop.set] = cycle;
        }
        let port = free & free.wrapping_neg();
        self.cycles[cycle].busy |= port;
        if length > 1 {
            self.hold(port, cycle + 1..cycle + length);
        }
        if uop.is_queued {
            self.cycles[cycle].starts |= port;
            self.queued += 1;
            self.counts.iter_mut().for_each(|it| it.now[port.trailing_zeros() as usize] += 1);
        }
        ready.max(cycle as Ticks * TICKS)
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.cycles.resize(2 * length + 64, Cycle::default());
    }

    #[cold]
    fn busy_in(&self, cycles: Range<usize>) -> u64 {
        self.cycles[cycles].iter().fold(0, |busy, cycle| busy | cycle.busy)
    }

    #[cold]
    fn hold(&mut self, port: u64, cycles: Range<usize>) {
        self.cycles[cycles].iter_mut().for_each(|cycle| cycle.busy |= port);
    }
}
