//! A loop as a report for people: the figure first, then the evidence.

use std::fmt::{self, Write};

use specbake::__internal::Printable;

use super::{CANNOT_RUN, Loop, Note, Path};
use crate::Bottleneck;
use crate::listing::MAX_PATHS;

const LINE_WIDTH: usize = 8;

pub fn title(found: &Loop<'_>, f: &mut impl Write) -> fmt::Result {
    for part in [found.function(), found.label.as_deref()].into_iter().flatten() {
        write!(f, "{}, ", Printable(part))?;
    }
    write!(f, "lines {}-{}", found.lines.start(), found.lines.end())
}

impl fmt::Display for Loop<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut report =
            Report { text: String::with_capacity(4096), ports: self.table.ports().collect() };
        report.summary(self)?;
        for (name, path) in [("Cheapest", Some(&self.cheapest)), ("Dearest", self.dearest.as_ref())]
        {
            if let Some(path) = path {
                if self.dearest.is_some() {
                    write!(report.text, "\n  {name} path:")?;
                }
                report.table(path);
            }
        }
        f.write_str(&report.text)
    }
}

struct Report {
    text: String,
    ports: Vec<&'static str>,
}

impl Report {
    fn summary(&mut self, found: &Loop<'_>) -> fmt::Result {
        self.text.push_str(if found.is_lower_bound() { "at least " } else { "" });
        self.verdict(&found.cheapest);
        self.text.push_str("  ");
        title(found, &mut self.text)?;
        if let Some(stride) = found.stride {
            write!(self.text, ", stride {stride}")?;
        }
        if !found.table.name().is_empty() {
            write!(self.text, ", on {}", Printable(found.table.name()))?;
        }
        self.text.push('\n');
        if let Some(dearest) = &found.dearest {
            if found.is_sampled {
                write!(
                    self.text,
                    "  That is the cheapest of {MAX_PATHS} paths tried, the shortest and longest among them."
                )?;
            } else {
                write!(self.text, "  That is the cheapest of {} paths.", found.path_count)?;
            }
            self.text.push_str(" The dearest takes ");
            self.verdict(dearest);
        }
        match &found.measured {
            Some(Ok(cycles)) => {
                let error = 100.0 * (found.cycles() / cycles - 1.0);
                writeln!(
                    self.text,
                    "  Measured here: {cycles:.2} cycles. The prediction is off by {error:+.0}%."
                )?;
            }
            Some(Err(reason)) => writeln!(self.text, "  Not measured: {}.", Printable(reason))?,
            None => {}
        }
        found.notes().iter().try_for_each(|note| self.note(note))?;
        for caveat in &found.caveats {
            let (line, text) = (caveat.line, Printable(&caveat.instruction));
            let reason = caveat.reason;
            let verdict =
                if reason == CANNOT_RUN { ", so it is not counted" } else { " not counted" };
            writeln!(self.text, "  Lower bound: {reason}{verdict}, line {line}: {text}")?;
        }
        Ok(())
    }

    fn note(&mut self, note: &Note) -> fmt::Result {
        const SHOWN: usize = 8;
        self.text.push_str("  Note");
        let plural = if note.lines().len() > 1 { "s" } else { "" };
        for (at, line) in note.lines().iter().take(SHOWN).enumerate() {
            if at == 0 {
                write!(self.text, ", line{plural} {line}")?;
            } else {
                write!(self.text, ", {line}")?;
            }
        }
        let more = if note.lines().len() > SHOWN { " and more" } else { "" };
        writeln!(self.text, "{more}: {}.", note.text())
    }

    fn verdict(&mut self, &Path { bounds, cycles, .. }: &Path<'_>) {
        self.figure(cycles, 0);
        let is_bound = hundredths(cycles) == hundredths(bounds.cycles());
        self.text.push_str(" cycles per iteration, ");
        self.text.push_str(if is_bound { "bound by " } else { "above the bound of " });
        self.text.push_str(match bounds.bottleneck() {
            Bottleneck::Ports => "ports",
            Bottleneck::Issue => "issue width",
            Bottleneck::Dependency => "the dependency chain",
        });
        for port in bounds.busiest_ports().filter(|_| bounds.bottleneck() == Bottleneck::Ports) {
            self.text.extend([" ", self.ports[port]]);
        }
        for (name, cycles) in [
            (" (ports ", bounds.ports()),
            (", issue ", bounds.issue()),
            (", dependency ", bounds.dependency()),
        ] {
            self.text.push_str(name);
            self.figure(cycles, 0);
        }
        self.text.push_str(")\n");
    }

    /// Port pressure by instruction, on the ports that are used. `*` marks the slowest chain.
    fn table(&mut self, path: &Path<'_>) {
        let mut totals = [0.0; 64];
        path.pressure.iter().for_each(|&(_, port, cycles)| totals[usize::from(port)] += cycles);
        let width = |port: usize| {
            1 + self.ports[port].len().max(4 + (totals[port] as u32 + 1).ilog10() as usize)
        };
        let columns: Vec<_> = (0..self.ports.len())
            .filter(|&port| totals[port] > 0.0)
            .map(|port| (port, width(port)))
            .collect();

        self.text.push_str("\n    line");
        columns.iter().for_each(|&(port, width)| self.right(self.ports[port], width));
        self.text.push_str("  chain\n");
        // Most cells are empty, so each row starts blank and its figures are written in place.
        let (mut ends, mut end) = ([0; 64], LINE_WIDTH);
        for &(port, width) in &columns {
            end += width;
            ends[port] = end;
        }
        let mut cells = vec![b' '; end + 8];
        for (row, ports) in path.pressure_by_row() {
            cells.fill(b' ');
            put(&mut cells[..LINE_WIDTH], row.line as u64, 0);
            for &(port, _) in columns.iter().filter(|column| ports[column.0] > 0.0) {
                put(&mut cells[..ends[port]], hundredths(ports[port]), 2);
            }
            cells[end + 4] = if row.is_critical { b'*' } else { b' ' };
            self.text.push_str(str::from_utf8(&cells).unwrap_or_default());
            if row.text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t')) {
                row.text.split('\t').for_each(|part| self.text.extend([" ", part]));
            } else {
                let _ = write!(self.text, " {}", Printable(&row.text));
            }
            self.text.push('\n');
        }
        self.text.push_str("   total");
        columns.iter().for_each(|&(port, width)| self.figure(totals[port], width));
        self.text.push('\n');
    }

    fn right(&mut self, text: &str, width: usize) {
        const SPACES: &str = "                                        ";
        self.text.push_str(&SPACES[..width.saturating_sub(text.len()).min(SPACES.len())]);
        self.text.push_str(text);
    }

    fn figure(&mut self, value: f32, width: usize) {
        let mut cell = [b' '; 24];
        let start = put(&mut cell, hundredths(value), 2);
        self.right(str::from_utf8(&cell[start..]).unwrap_or_default(), width);
    }
}

fn hundredths(value: f32) -> u64 {
    (f64::from(value) * 100.0 + 0.5) as u64
}

/// Writes `value` at the end of `cell` and gives where it starts. The general float formatter would
/// take most of the command's time.
#[inline]
fn put(cell: &mut [u8], mut value: u64, decimals: usize) -> usize {
    let mut start = cell.len();
    for (count, byte) in cell.iter_mut().rev().enumerate() {
        start -= 1;
        if count == decimals && decimals > 0 {
            *byte = b'.';
            continue;
        }
        (*byte, value) = (b'0' + (value % 10) as u8, value / 10);
        if value == 0 && count >= decimals {
            break;
        }
    }
    start
}
