//! The work of each instruction on each port, or on each group of ports.

use specbake::instructions::InstructionTable;

use super::Path;

/// With more ports than this, those whose names differ only in a number are shown as one.
const MAX_SINGLE: usize = 14;

/// One port, or several of a sort.
pub(crate) struct Column {
    pub name: String,
    /// The cycles of all its ports together, and those of its busiest.
    pub total: f32,
    pub busiest: f32,
}

/// The columns that a path uses.
pub(crate) struct Heat {
    pub columns: Vec<Column>,
    /// By row, then column.
    cells: Vec<f32>,
    pub is_grouped: bool,
}

impl Heat {
    pub fn new(table: &InstructionTable, path: &Path<'_>, may_group: bool) -> Self {
        let names: Vec<_> = table.ports().collect();
        let sort_of = |name: &'static str| match name
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
        {
            sort if may_group && names.len() > MAX_SINGLE && sort.len() > 1 => sort,
            _ => name,
        };
        let sorts: Vec<_> = names.iter().map(|name| sort_of(name)).collect();
        let mut totals = [0.0; 64];
        path.pressure.iter().for_each(|&(_, port, cycles)| totals[usize::from(port)] += cycles);

        let (mut columns, mut firsts, mut column_of) =
            (Vec::<Column>::new(), Vec::<usize>::new(), [0; 64]);
        let mut is_grouped = false;
        for port in (0..names.len()).filter(|&port| totals[port] > 0.0) {
            column_of[port] =
                firsts.iter().position(|&first| sorts[first] == sorts[port]).unwrap_or_else(|| {
                    let members = sorts.iter().filter(|&&sort| sort == sorts[port]).count();
                    is_grouped |= members > 1;
                    let name = if members > 1 {
                        format!("{}*{members}", sorts[port])
                    } else {
                        names[port].to_owned()
                    };
                    columns.push(Column { name, total: 0.0, busiest: 0.0 });
                    firsts.push(port);
                    firsts.len() - 1
                });
            let column = &mut columns[column_of[port]];
            (column.total, column.busiest) =
                (column.total + totals[port], column.busiest.max(totals[port]));
        }
        let mut cells = vec![0.0; path.rows.len() * columns.len()];
        for &(row, port, cycles) in &path.pressure {
            cells[row as usize * columns.len() + column_of[usize::from(port)]] += cycles;
        }
        Self { columns, cells, is_grouped }
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.cells[row * self.columns.len()..][..self.columns.len()]
    }
}
