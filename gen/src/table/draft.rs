//! A table as it is read, before its enums, references and keys are worked out.

use std::rc::Rc;

use proc_macro2::Ident;

use super::cells::{Cells, Flaw};
use super::column::Column;
use super::scalar::Mark;
use super::source::{Cell, Layout, Rows};
use crate::spec::{Fault, Fields, InputLimit, Place, Severity, Source, Value, suggest};

pub const MAX_INPUT: InputLimit = InputLimit(32);
pub const MAX_COLUMNS: usize = 500;
const MAX_ROWS: usize = 1_000_000;
/// Cells, and items of lists.
const MAX_VALUES: usize = 10_000_000;
/// Of distinct text in each column, added up. A key's place in it is stored in 26 bits.
const MAX_TEXT_MEBIBYTES: usize = 48;

pub struct Draft<'a> {
    pub spec: Fields<'a>,
    pub name: Ident,
    pub columns: Vec<Column<'a>>,
    /// The positions of the columns of the key.
    pub key: Vec<usize>,
    pub ignore_case: bool,
    pub aliases: Option<usize>,
    /// The columns of each range's first and last number.
    pub covers: Option<[usize; 2]>,
    /// For each column.
    pub cells: Vec<Cells>,
    source: Rc<Source>,
    /// Of each row.
    pub places: Vec<Place>,
}

impl<'a> Draft<'a> {
    /// The columns and keys, without any row.
    pub fn declare(spec: Fields<'a>) -> Option<Self> {
        let name = spec.require("name").and_then(|name| name.type_name());
        let list = spec.require("columns")?;
        let entries = list.list_of_at_most(MAX_COLUMNS)?;
        list.weighing_at_most(crate::baked::MAX_ITEM_WEIGHT)?;
        let columns: Vec<_> =
            entries.into_iter().enumerate().map(|(at, it)| Column::read(it, at)).collect();
        let columns: Vec<_> = columns.into_iter().collect::<Option<_>>()?;
        if columns.is_empty() {
            return list.expected("at least one column");
        }
        for (at, column) in columns.iter().enumerate() {
            if columns[..at].iter().any(|earlier| earlier.ident == column.ident) {
                column.fields.value.reject::<()>(
                    format!("`{}` is declared twice", column.ident),
                    "rename one of the two",
                );
            }
            if let Some(default) = column.default
                && let Err(Flaw(why, help)) = Cells::default().push(column, Cell::Empty)
            {
                return default.reject(format!("the default {why}"), help);
            }
        }
        let mut draft = Self {
            spec,
            name: name?,
            cells: vec![Cells::default(); columns.len()],
            columns,
            key: Vec::new(),
            ignore_case: spec.flag("ignore_case"),
            aliases: None,
            covers: None,
            source: Rc::clone(spec.value.source()),
            places: Vec::new(),
        };
        draft.key = draft.named("key")?;
        draft.aliases = spec.get("aliases").and_then(|name| draft.position(name));
        if let Some(at) = spec.get("covers") {
            draft.covers = Some(
                draft.named("covers")?.try_into().ok().or_else(|| at.expected("two columns"))?,
            );
        }
        Some(draft)
    }

    /// The position of the column that `at` names.
    pub fn position(&self, at: Value<'_>) -> Option<usize> {
        let name = at.text()?;
        let is_it = |column: &Column<'_>| {
            column.name.eq_ignore_ascii_case(name.trim()) || column.ident == name
        };
        self.columns.iter().position(is_it).or_else(|| {
            at.reject(
                format!("there is no column `{name}`"),
                suggest(&name, self.columns.iter().map(|it| &*it.name)),
            )
        })
    }

    /// The positions of the columns that a key of the spec names, each once.
    pub fn named(&self, key: &str) -> Option<Vec<usize>> {
        let mut found = Vec::new();
        for name in self.spec.get(key).map(|names| names.one_or_more()).unwrap_or_default() {
            found.push(match self.position(name) {
                Some(at) if found.contains(&Some(at)) => {
                    name.reject("this column is named twice", "remove one")
                }
                position => position,
            });
        }
        found.into_iter().collect()
    }

    /// An error in a row.
    pub fn fault(&self, row: usize, message: String, help: impl Into<String>) -> Fault {
        Fault::new(Severity::Error, &self.source, self.places[row].clone(), message).help(help)
    }

    pub fn report(&self, fault: Fault) {
        self.spec.value.session().report(fault);
    }

    /// Reads the rows, of those columns that are `wanted`.
    pub fn read_rows(&mut self, wanted: &[usize]) -> Option<()> {
        let (spec, session) = (self.spec, self.spec.value.session());
        let at = spec.require("rows")?;
        let rows = match at.is_list() || at.is_map() {
            true => Rows::Inline(at),
            false => Rows::of_file(session, session.open(&at, MAX_INPUT)?)?,
        };
        self.source = Rc::clone(rows.source());
        let missing = spec.get("missing").map(|words| words.one_or_more()).unwrap_or_default();
        let missing: Vec<_> = missing.iter().filter_map(Value::text).collect();
        let marks = [("point", false), (".", false), ("comma", true), (",", true)];
        let has_decimal_comma =
            spec.get("decimal").and_then(|at| at.choice("a decimal mark", &marks));
        for column in self.columns.iter_mut().filter(|it| it.is_list && it.scalar.is_float()) {
            column.separator =
                column.separator.take().or((has_decimal_comma == Some(true)).then(|| " ".into()));
        }
        let keyed = self.key.first().copied().unwrap_or(0);
        let fields: Vec<_> = self.columns.iter().map(|column| &column.field).collect();
        let joined = self
            .covers
            .filter(|ends| self.columns[ends[0]].field.name == self.columns[ends[1]].field.name);

        let mut excess = None;
        rows.read(&Layout::read(spec, keyed), &fields, &mut |place, cells| {
            let (mut values, mut bytes) = (0, 0);
            for &at in wanted {
                let (column, own, cell) = (&self.columns[at], &mut self.cells[at], cells[at]);
                let end = joined.and_then(|ends| ends.iter().position(|&it| it == at));
                let text = if missing.is_empty() && end.is_none() { None } else { cell.text() };
                let outcome = own.push(
                    column,
                    match (&text, end) {
                        (Some(text), _)
                            if missing
                                .iter()
                                .any(|word| word.eq_ignore_ascii_case(text.trim())) =>
                        {
                            Cell::Empty
                        }
                        (Some(text), Some(end)) => Cell::Text(ends_of(text)[end]),
                        _ => cell,
                    },
                );
                if let Err(Flaw(why, help)) = outcome {
                    let place =
                        if let Cell::Node(node) = cell { node.place() } else { place.clone() };
                    super::source::report(
                        session,
                        &self.source,
                        place,
                        format!("`{}` {why}", column.name),
                        help,
                    );
                }
                (values, bytes) =
                    (values + own.codes.len() + own.ends.len(), bytes + own.texts.pool.len());
            }
            self.places.push(place);
            excess = excess_of(self.places.len(), values, bytes);
            excess.is_none()
        })?;
        if let Some(excess) = excess {
            self.report(self.fault(
                self.places.len() - 1,
                format!("there is more than the limit of {excess}"),
                "split the table",
            ));
            return None;
        } else if self.places.is_empty() {
            return at.reject("there is no row to bake", "add at least one");
        }
        self.check_marks(has_decimal_comma);
        // A file without a header cannot show that a name is misspelt.
        for column in wanted
            .iter()
            .filter(|&&at| !self.cells[at].present.contains(&true))
            .map(|&at| &self.columns[at])
        {
            if column.is_optional && matches!(rows, Rows::Tree(..)) {
                let message = format!("no row has a value for `{}`", column.field.name);
                column
                    .fields
                    .value
                    .warn(message, "correct its name or `from`, or leave the column out");
            }
        }
        Some(())
    }

    /// A file writes all fractions with a point, or all with a comma.
    fn check_marks(&self, given: Option<bool>) {
        let first =
            |mark: Mark| self.cells.iter().filter_map(|cells| cells.marks[mark as usize]).min();
        let (point, comma, doubtful) =
            (first(Mark::Point), first(Mark::Comma), first(Mark::DoubtfulComma));
        let (row, message) = if given.unwrap_or(comma.is_some() && point.is_none()) {
            (point, "a number here has a point, but fractions follow a comma")
        } else if comma.is_some() {
            (comma, "a number here has a comma, but fractions follow a point")
        } else {
            (doubtful, "the comma in a number here could stand before thousands or a fraction")
        };
        let help = "write numbers without marks between thousands; if fractions follow a comma, say `decimal: comma`";
        row.into_iter().for_each(|row| self.report(self.fault(row, message.to_owned(), help)));
    }
}

fn excess_of(rows: usize, values: usize, bytes: usize) -> Option<String> {
    if rows > MAX_ROWS {
        Some(format!("{MAX_ROWS} rows"))
    } else if values > MAX_VALUES {
        Some(format!("{MAX_VALUES} values"))
    } else {
        (bytes > MAX_TEXT_MEBIBYTES << 20).then(|| format!("{MAX_TEXT_MEBIBYTES} MiB of text"))
    }
}

/// The first and last of `1..5` or `1-5`. A lone number is both.
fn ends_of(text: &str) -> [&str; 2] {
    let dash = text.char_indices().skip(1).find(|&(_, c)| c == '-' || c == '–');
    let dashed = dash.map(|(at, c)| (&text[..at], &text[at + c.len_utf8()..]));
    let (first, last) = text.split_once("..").or(dashed).unwrap_or((text, text));
    [first, last.trim_start_matches('=')]
}
