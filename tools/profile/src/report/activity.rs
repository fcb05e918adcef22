//! The devices' time in words.

use std::fmt;

use specbake::columns::{ColumnInfo, Report};

use super::figures::number;
use crate::{Activity, Device};

fn milliseconds(nanoseconds: u64) -> String {
    format!("{:.4}", nanoseconds as f64 / 1e6)
}

impl Device {
    pub(super) fn label(&self) -> String {
        let device = self.device.map_or("-".to_owned(), |number| number.to_string());
        self.rank.map_or(device.clone(), |rank| format!("{device}, rank {rank}"))
    }

    fn with_share(&self, nanoseconds: u64) -> String {
        format!(
            " {} ({:.1}%)",
            milliseconds(nanoseconds),
            100.0 * nanoseconds as f64 / self.total_ns.max(1) as f64
        )
    }
}

impl fmt::Display for Activity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let device = ColumnInfo::new("device", "Device");
        let headers =
            ["Total(ms)", "Busy", "Idle", "Compute", "Exposed comm", "Exposed copy", "Waiting"];
        let has_waiting = self.devices.iter().any(|device| device.waiting_ns.is_some());
        let times = headers[..headers.len() - usize::from(!has_waiting)]
            .iter()
            .map(|header| number(header, header, 0));
        let rows = self.devices.iter().map(|it| {
            let parts = [
                it.busy_ns,
                it.idle_ns,
                it.compute_ns,
                it.exposed_communication_ns,
                it.exposed_memcpy_ns,
            ];
            let parts = parts.into_iter().chain(it.waiting_ns).map(|part| it.with_share(part));
            [it.label(), milliseconds(it.total_ns)].into_iter().chain(parts).collect()
        });
        f.write_str(
            &Report::of_texts([device].into_iter().chain(times)).text(&Vec::from_iter(rows)),
        )?;

        if let Some((skew, slowest)) =
            self.skew_ns.zip(self.devices.iter().max_by_key(|device| device.compute_ns))
        {
            writeln!(
                f,
                "\nSkew: device {} computes for {} ms longer than the quickest.",
                slowest.label(),
                milliseconds(skew)
            )?;
        }
        let mut gaps: Vec<_> = self
            .devices
            .iter()
            .flat_map(|device| device.gaps.iter().map(move |gap| (device, gap)))
            .collect();
        gaps.sort_by_key(|(_, gap)| std::cmp::Reverse(gap.idle_ns));
        let rows = gaps.iter().take(10).map(|(device, gap)| {
            let host = if gap.host.is_empty() { "-".to_owned() } else { gap.host.join(" > ") };
            let next = gap.next.chars().take(60).collect::<String>()
                + if gap.next.chars().count() > 60 { "…" } else { "" };
            vec![device.label(), milliseconds(gap.start_ns), milliseconds(gap.idle_ns), next, host]
        });
        let columns = [
            device,
            number("at", "At(ms)", 0),
            number("idle", "Idle(ms)", 0),
            ColumnInfo::new("next", "Until"),
            ColumnInfo::new("host", "The host was in"),
        ];
        match Vec::from_iter(rows) {
            rows if rows.is_empty() => Ok(()),
            rows => write!(f, "\nThe longest gaps:\n{}", Report::of_texts(columns).text(&rows)),
        }
    }
}
