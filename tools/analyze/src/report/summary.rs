//! A loop in one line.

use specbake::Row;

use super::Loop;

/// A row for a table of many loops. It keeps little of its loop.
#[derive(Debug, Clone, Row)]
pub struct Summary {
    #[column(format = "{:.1}%")]
    share: Option<f32>,
    #[column(right, default)]
    cycles: String,
    #[column(default)]
    bound: String,
    #[column(header = "IPC", format = "{:.1}", default)]
    ipc: Option<f32>,
    #[column(default)]
    stride: Option<i64>,
    #[column(default)]
    notes: Option<usize>,
    #[column(name = "loop", header = "Loop", default)]
    title: String,
}

impl Loop<'_> {
    /// Its cycles, with `>=` if costs are left out, and those of its dearest way round if that differs.
    pub fn cycles_text(&self) -> String {
        let (cheapest, dearest) = (self.cycles(), self.dearest_cycles());
        let least = if self.is_lower_bound() { ">=" } else { "" };
        let range = if dearest > cheapest { format!(" to {dearest:.2}") } else { String::new() };
        format!("{least}{cheapest:.2}{range}")
    }

    /// Its figures and place, for one line of a table.
    pub fn summary(&self) -> Summary {
        Summary {
            share: self.share.map(|share| 100.0 * share),
            cycles: self.cycles_text(),
            bound: self.cheapest().bottleneck().to_string(),
            ipc: self.instructions_per_cycle(),
            stride: self.stride,
            notes: Some(self.notes().len()).filter(|&count| count > 0),
            title: self.title().to_string(),
        }
    }
}
