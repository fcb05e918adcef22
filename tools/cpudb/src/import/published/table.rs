//! Finding the rows of a CSV or TSV table by the names in its header.

use super::row::{Row, Rows};

/// How many lines of title may stand above the header.
const MAX_TITLE: usize = 32;

/// Gives `read` the cells of `columns` in each row. `None` if no header has them all.
pub fn rows<const N: usize>(
    text: &str,
    columns: [&str; N],
    read: impl Fn([&str; N]) -> Result<Option<Row>, String>,
) -> Option<Rows> {
    let mut rest = text;
    for title_lines in 0..MAX_TITLE {
        let (header, body) = rest.split_once('\n').unwrap_or((rest, ""));
        rest = body;
        for separator in [b',', b'\t', b';'] {
            let names = cells(header, separator);
            let position =
                |column: &&str| names.iter().position(|it| it.eq_ignore_ascii_case(column));
            let Some(positions) = columns.iter().map(position).collect::<Option<Vec<_>>>() else {
                continue;
            };
            let mut rows = Rows::default();
            for (line, text) in (title_lines + 2..).zip(body.lines()) {
                let cells = cells(text, separator);
                // Editors trim the tabs of empty cells at the end of a line.
                let fits =
                    cells.len() == names.len() || separator == b'\t' && cells.len() < names.len();
                let own = std::array::from_fn(|at| cells.get(positions[at]).unwrap_or_default());
                if cells.iter().any(|cell| !cell.is_empty()) {
                    let misfit =
                        || format!("it has {} cells, for {} columns", cells.len(), names.len());
                    rows.add(line, if fits { read(own) } else { Err(misfit()) });
                }
            }
            return Some(rows);
        }
    }
    None
}

/// Line by line, so that a stray quote spoils only its own row.
fn cells(line: &str, separator: u8) -> csv::StringRecord {
    let mut settings = csv::ReaderBuilder::new();
    settings.delimiter(separator).has_headers(false).trim(csv::Trim::All).buffer_capacity(256);
    let mut cells = settings.from_reader(line.as_bytes()).into_records();
    let mut cells = cells.next().and_then(Result::ok).unwrap_or_default();
    cells.trim();
    cells
}
