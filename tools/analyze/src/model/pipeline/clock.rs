//! The cycle in which instructions are being issued, and the ports' bookings from then on.

use super::plan::Uop;
use super::{TICKS, Ticks};
use crate::model::positions;

/// On a core that picks together, a port with this many more waiting than the best is passed over.
const TOO_FULL: u16 = 3;

/// How a micro-operation gets one of its ports.
#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    /// When it starts, it takes any that is free.
    FirstFree,
    /// At issue, it gets the one that the fewest are waiting for.
    LeastLoaded,
    /// The same, but by the counts at the start of the cycle, and every other slot gets the second
    /// best. Abel and Reineke found this on Intel's cores.
    Together,
}

#[derive(Clone, Copy, Default)]
struct Cycle {
    busy: u64,
    /// The ports on which a micro-operation leaves the scheduler.
    starts: u64,
}

#[derive(Clone)]
pub struct Clock {
    width: usize,
    scheduler: usize,
    policy: Policy,
    now: usize,
    /// The slots that have been issued in this cycle.
    used: usize,
    cycles: Vec<Cycle>,
    /// How many micro-operations wait, in all, for each port, and for each as this cycle began.
    queued: usize,
    waiting: [u16; 64],
    counted: [u16; 64],
    /// For each port, the cycle before which it is known to be busy.
    busy_until: [usize; 64],
    /// For each unit that limits a throughput, when it is free.
    units: Vec<Ticks>,
    turn: usize,
}

impl Clock {
    pub fn new(width: usize, scheduler: usize, policy: Policy) -> Self {
        let (waiting, counted, busy_until) = ([0; 64], [0; 64], [0; 64]);
        let (cycles, units) = (Vec::new(), Vec::new());
        let policy = match std::env::var("POLICY").as_deref() { Ok("f") => Policy::FirstFree, Ok("t") => Policy::Together, _ => policy };
        Self { width, scheduler, policy, now: 0, used: 0, cycles, queued: 0, waiting, counted, busy_until, units, turn: 0 }
    }

    pub fn reset(&mut self) {
        self.cycles.clear();
        self.units.clear();
        (self.now, self.used, self.queued, self.turn) = (0, 0, 0, 0);
        (self.waiting, self.counted, self.busy_until) = ([0; 64], [0; 64], [0; 64]);
    }

    pub fn now(&self) -> Ticks {
        self.now as Ticks
    }

    #[inline]
    fn tick(&mut self) {
        (self.now, self.used) = (self.now + 1, 0);
        let starts = self.cycles.get(self.now).map_or(0, |cycle| cycle.starts);
        for port in positions(starts) {
            self.waiting[port] -= 1;
            self.queued -= 1;
        }
        if self.policy == Policy::Together {
            self.counted = self.waiting;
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
        while blocks == 0 && self.queued > 0 && self.queued + uops > self.scheduler {
            self.tick();
        }
        let slots = slots.max(blocks as usize * self.width);
        let mut used = self.used + slots;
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
        self.units.resize(self.units.len().max(unit + 1), 0);
        // The unit's time is only added up: a younger instruction may run before an older one.
        let start = self.units[unit].max(self.now() * TICKS);
        self.units[unit] = start + held;
        ready.max(start / TICKS * TICKS)
    }

    /// Books a port for `uop` in the first free cycle from `ready`, and gives the time that it starts.
    #[inline]
    pub fn book(&mut self, uop: &Uop, ready: Ticks) -> Ticks {
        let choice = if uop.is_queued { self.pick(uop.ports) } else { uop.ports };
        // The lowest free port is taken first, so while the highest is busy, all are.
        let highest = choice.ilog2() as usize;
        let first = ((ready / TICKS) as usize).max(self.now + 1);
        let mut cycle = first.max(self.busy_until[highest]);
        let is_next = first <= self.busy_until[highest].max(self.now + 1);
        let free = loop {
            if cycle + uop.cycles as usize > self.cycles.len() {
                self.cycles.resize(2 * (cycle + uop.cycles as usize) + 64, Cycle::default());
            }
            let held = self.cycles[cycle..][..uop.cycles as usize].iter();
            match choice & !held.fold(0, |busy, cycle| busy | cycle.busy) {
                0 => cycle += 1,
                free => break free,
            }
        };
        let port = free.trailing_zeros() as usize;
        self.cycles[cycle..][..uop.cycles as usize].iter_mut().for_each(|it| it.busy |= 1 << port);
        if is_next && free == 1 << highest {
            self.busy_until[highest] = cycle + uop.cycles as usize;
        }
        if uop.is_queued {
            self.cycles[cycle].starts |= 1 << port;
            self.waiting[port] += 1;
            self.queued += 1;
        }
        ready.max(cycle as Ticks * TICKS)
    }

    #[inline]
    fn pick(&mut self, ports: u64) -> u64 {
        if ports & (ports - 1) == 0 {
            return ports;
        }
        // Of equal ports, the highest wins.
        let least = |counts: &[u16; 64], ports: u64| {
            let rank = |port: usize| u32::from(counts[port]) << 6 | 63 - port as u32;
            63 - (positions(ports).map(rank).fold(u32::MAX, u32::min) & 63) as usize
        };
        1 << match self.policy {
            Policy::FirstFree => return ports,
            Policy::LeastLoaded => least(&self.waiting, ports),
            Policy::Together => {
                let best = least(&self.counted, ports);
                let second = least(&self.counted, ports & !(1 << best));
                let is_near = self.counted[second] - self.counted[best] < TOO_FULL;
                if self.used % 2 == 0 && is_near { second } else { best }
            }
        }
    }
}
