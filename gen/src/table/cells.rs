//! The values of one column, read cell by cell.

use super::column::Column;
use super::scalar::{self, Mark, Scalar, Whole};
use super::source::Cell;
use super::texts::Texts;

/// A key's length is stored in 16 bits.
const MAX_TEXT: usize = u16::MAX as usize;

/// What is wrong with a cell, and what to do.
pub struct Flaw(pub String, pub &'static str);

#[derive(Default, Clone)]
pub struct Cells {
    /// For each row, whether it has a sound value.
    pub present: Vec<bool>,
    /// In a column of lists, where each row's ends among the codes.
    pub ends: Vec<usize>,
    /// For text, an enum or a reference, first the number of the text.
    pub codes: Vec<u128>,
    pub texts: Texts,
    /// The first row with each sort of mark in a float.
    pub marks: [Option<usize>; 4],
}

impl Cells {
    /// The positions of the codes of a row.
    pub fn of_row(&self, row: usize) -> std::ops::Range<usize> {
        match self.ends.get(row) {
            Some(&end) => row.checked_sub(1).map_or(0, |before| self.ends[before])..end,
            None => row..row + usize::from(self.present[row]),
        }
    }

    /// Each sound code, after its row.
    pub fn by_row(&self) -> impl Iterator<Item = (usize, u128)> {
        (0..self.present.len())
            .flat_map(move |row| self.of_row(row).map(move |at| (row, self.codes[at])))
    }

    /// Adds a row's cell. After a flaw, the row has no value here.
    pub fn push(&mut self, column: &Column<'_>, cell: Cell<'_>) -> Result<(), Flaw> {
        let before = self.codes.len();
        let outcome = self.read(column, cell);
        let is_present = matches!(outcome, Ok(true));
        if !is_present {
            self.codes.truncate(before);
            self.codes.extend((!column.is_list).then_some(0));
        }
        self.present.push(is_present);
        if column.is_list {
            self.ends.push(self.codes.len());
        }
        outcome.map(drop)
    }

    /// Says whether there is a value.
    fn read(&mut self, column: &Column<'_>, cell: Cell<'_>) -> Result<bool, Flaw> {
        match cell {
            Cell::Empty => match column.default {
                Some(default) => self.read(column, Cell::Node(default)),
                None if column.is_optional || column.is_list => Ok(!column.is_optional),
                None => Err(Flaw(
                    "has no value".into(),
                    "give it one, or give the column a `default` or `optional: true`",
                )),
            },
            Cell::Text(text)
                if text.trim().is_empty()
                    && !matches!(column.scalar, Scalar::Text | Scalar::Char) =>
            {
                self.read(column, Cell::Empty)
            }
            Cell::Text(text) if !column.is_list => self.add(column, text).map(|()| true),
            Cell::Text(text) if has_thousands(text, column) => Err(Flaw(
                format!("is `{text}`, whose comma could part items or stand before thousands"),
                "write it without marks between thousands, or give the column a `separator`",
            )),
            Cell::Text(text) => {
                items(text, column).try_for_each(|item| self.add(column, item)).map(|()| true)
            }
            Cell::Node(node) if node.is_list() && column.is_list => {
                let mut items = node.one_or_more().into_iter().map(|item| item.as_typed());
                let nested = || {
                    Flaw(
                        "has an item that is no plain value".into(),
                        "a list cannot hold nulls, lists or mappings",
                    )
                };
                items
                    .try_for_each(|item| self.add(column, &item.ok_or_else(nested)?))
                    .map(|()| true)
            }
            // A file that has lists has no need to pack several items into one text.
            Cell::Node(node) => match node.as_typed() {
                Some(text) if column.separator.is_some() => self.read(column, Cell::Text(&text)),
                Some(text) => self.add(column, &text).map(|()| true),
                None => Err(Flaw(
                    "is no plain value".into(),
                    "write a list's type as `[str]`, and reach into a mapping by `from: a.b`",
                )),
            },
        }
    }

    fn add(&mut self, column: &Column<'_>, text: &str) -> Result<(), Flaw> {
        let code = match column.scalar {
            _ if text.len() > MAX_TEXT => {
                return Err(Flaw("is longer than the limit of 64 KiB".into(), "shorten it"));
            }
            Scalar::Text => self.texts.add(text) as u128,
            Scalar::Enum | Scalar::Reference => self.texts.add(text.trim()) as u128,
            Scalar::Char => scalar::character(text, column.is_hex).ok_or_else(|| {
                is_not(text, "one character", "give the character, or its number as in `U+0041`")
            })? as u128,
            Scalar::Bool => scalar::boolean(text.trim()).ok_or_else(|| {
                is_not(text, "a boolean", "use `true` and `false`, `yes` and `no`, or 1 and 0")
            })? as u128,
            Scalar::Integer(ty) => {
                let value = Whole::parse(text.trim(), column.is_hex);
                let value = value.ok_or_else(|| is_not(text, "a whole number", advice(text)))?;
                check_range(column, text, |range| range.has_whole(value))?;
                let too_large = || {
                    Flaw(
                        format!("is `{text}`, which `{}` cannot hold", ty.name),
                        "use a wider type",
                    )
                };
                ty.code(value).ok_or_else(too_large)?
            }
            Scalar::F32 => self.float::<f32>(column, text)?.to_bits().into(),
            Scalar::F64 => self.float::<f64>(column, text)?.to_bits().into(),
        };
        self.codes.push(code);
        Ok(())
    }

    fn float<T: std::str::FromStr + Into<f64> + Copy>(
        &mut self,
        column: &Column<'_>,
        text: &str,
    ) -> Result<T, Flaw> {
        let (value, mark): (T, Mark) = scalar::float(text.trim())
            .ok_or_else(|| is_not(text, "a finite number", advice(text)))?;
        self.marks[mark as usize].get_or_insert(self.present.len());
        check_range(column, text, |range| range.has_float(value.into())).map(|()| value)
    }
}

/// The items of a list in one text.
fn items<'t>(text: &'t str, column: &'t Column<'_>) -> impl Iterator<Item = &'t str> {
    let is_text = matches!(column.scalar, Scalar::Text | Scalar::Enum | Scalar::Reference);
    let separator = column.separator.as_deref().unwrap_or(if is_text || text.contains(',') {
        ","
    } else {
        " "
    });
    text.split(separator).map(str::trim).filter(|item| !item.is_empty())
}

/// Whether a list of numbers has an item such as the `024` of `1,024`.
fn has_thousands(text: &str, column: &Column<'_>) -> bool {
    let is_decimal =
        column.scalar.is_float() || matches!(column.scalar, Scalar::Integer(_)) && !column.is_hex;
    let is_group = |item: &str| matches!(item.as_bytes(), [b'0', b'0'..=b'9', b'0'..=b'9', ..]);
    is_decimal
        && column.separator.is_none()
        && !text.starts_with('0')
        && text.split(',').skip(1).any(is_group)
}

fn is_not(text: &str, what: &str, help: &'static str) -> Flaw {
    Flaw(format!("is `{text}`, which is not {what}"), help)
}

fn check_range(
    column: &Column<'_>,
    text: &str,
    holds: impl Fn(&super::column::Range) -> bool,
) -> Result<(), Flaw> {
    match &column.range {
        Some(range) if !holds(range) => Err(Flaw(
            format!("is `{text}`, outside `{}`", range.text),
            "correct it, or the `range`",
        )),
        _ => Ok(()),
    }
}

/// Why `text` may not be the number that its author took it for.
fn advice(text: &str) -> &'static str {
    let bare = text.trim().replace([',', '.', ' ', '\'', '\u{a0}', '\u{202f}'], "");
    if Whole::parse(&bare, false).is_some() {
        "write it without marks between thousands; for a fraction, use `f32` or `f64`"
    } else if Whole::parse(text.trim(), true).is_some() {
        "for hexadecimal without `0x`, give the column `radix: 16`"
    } else if text.contains(|c: char| c.is_ascii_digit()) {
        "write the number alone, without a unit or other sign"
    } else {
        "if it stands for no value, list it under `missing`"
    }
}
