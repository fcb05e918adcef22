//! The rules that span rows: keys, uniqueness and ranges that do not overlap.

use std::borrow::Cow;
use std::collections::HashMap;

use super::column::Column;
use super::draft::Draft;
use super::scalar::{Scalar, Whole};
use super::texts::Texts;

/// Whether the columns that the spec searches by can be searched.
pub fn check_columns(draft: &Draft<'_>, indexes: &[usize]) -> Option<()> {
    let mut is_sound = true;
    let mut require = |holds: bool, key: &str, message: &str| {
        if let Some(at) = draft.spec.get(key).filter(|_| !holds) {
            is_sound =
                at.reject::<()>(message, "name another column, or change its type").is_some();
        }
    };
    let all = |positions: &[usize], holds: &dyn Fn(&Column<'_>) -> bool| {
        positions.iter().all(|&at| holds(&draft.columns[at]))
    };
    let is_single = |it: &Column<'_>| !it.is_list && !it.is_optional;
    let is_text = |at: &usize| draft.columns[*at].scalar == Scalar::Text;
    require(
        all(&draft.key, &|it| is_single(it) && !it.scalar.is_float()),
        "key",
        "a key cannot be a float, a list or optional",
    );
    require(draft.key.len() <= 8, "key", "a key has at most 8 columns");
    require(all(indexes, &|it| !it.scalar.is_float()), "indexes", "floats cannot be indexed");
    require(
        !draft.ignore_case || draft.key.iter().any(is_text),
        "ignore_case",
        "only a key of text has letter case",
    );
    let has_text_key = matches!(&draft.key[..], [only] if is_text(only));
    require(
        has_text_key && draft.aliases.iter().all(is_text),
        "aliases",
        "aliases are text, and need a key of one text",
    );
    if let Some(ends) = draft.covers {
        let [first, last] = ends.map(|at| draft.columns[at].scalar);
        let is_number =
            matches!(first, Scalar::Integer(ty) if !ty.is_wide()) || first == Scalar::Char;
        let message = "ranges need two columns of one type that every row has: `char`, or an integer of up to 64 bits";
        require(first == last && is_number && all(&ends, &is_single), "covers", message);
    }
    is_sound.then_some(())
}

/// A spelling of a text key: its column, the number of its text there, and its row.
pub type Spelling = (usize, usize, usize);

/// The keys and aliases of a table whose key is one text.
pub struct TextKeys {
    /// In lower case, if case is ignored.
    known: Texts,
    pub spellings: Vec<Spelling>,
    ignore_case: bool,
}

impl TextKeys {
    /// Reports those that two rows have.
    pub fn new(draft: &Draft<'_>) -> Self {
        let key = draft.key[0];
        let mut keys =
            Self { known: Texts::default(), spellings: Vec::new(), ignore_case: draft.ignore_case };
        let is_plain = !draft.ignore_case
            && draft.aliases.is_none()
            && draft.cells[key].texts.len() == draft.places.len();
        if is_plain {
            keys.known = draft.cells[key].texts.clone();
            keys.spellings = (0..draft.places.len()).map(|row| (key, row, row)).collect();
            return keys;
        }
        for column in [key].into_iter().chain(draft.aliases) {
            for (row, code) in draft.cells[column].by_row() {
                let text = draft.cells[column].texts.get(code as usize);
                let number = keys.known.add(&keys.folded(text));
                match keys.spellings.get(number) {
                    None => keys.spellings.push((column, code as usize, row)),
                    Some(&(_, _, first)) if first != row => {
                        report_repeat(draft, &format!("the key `{text}`"), row, first);
                    }
                    Some(_) => {}
                }
            }
        }
        keys
    }

    fn folded<'t>(&self, text: &'t str) -> Cow<'t, str> {
        if self.ignore_case { text.to_ascii_lowercase().into() } else { text.into() }
    }

    pub fn row(&self, text: &str) -> Option<usize> {
        Some(self.spellings[self.known.find(&self.folded(text))?].2)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.known.iter()
    }
}

fn report_repeat(draft: &Draft<'_>, what: &str, row: usize, first: usize) {
    let fault = draft.fault(
        row,
        format!("{what} is already that of another row"),
        "change or remove one of the two",
    );
    draft.report(fault.see(draft.places[first].clone()));
}

/// Reports the rows whose key, which is not one text, is that of an earlier one.
pub fn check_key(draft: &Draft<'_>) {
    let key = draft.key.iter().map(|&at| {
        (&draft.cells[at], draft.ignore_case && draft.columns[at].scalar == Scalar::Text)
    });
    let (mut lowered, mut first_rows) = (Texts::default(), HashMap::new());
    // Keys that are in order, as most lists of numbers are, cannot repeat.
    if matches!(draft.key[..], [only] if draft.cells[only].codes.is_sorted_by(|a, b| a < b)) {
        return;
    }
    for row in
        (0..draft.places.len()).filter(|&row| key.clone().all(|(cells, _)| cells.present[row]))
    {
        let codes: Vec<_> = (key.clone())
            .map(|(cells, is_folded)| match cells.codes[row] {
                code if is_folded => {
                    lowered.add(&cells.texts.get(code as usize).to_ascii_lowercase()) as u128
                }
                code => code,
            })
            .collect();
        match *first_rows.entry(codes).or_insert(row) {
            first if first != row => report_repeat(draft, "this key", row, first),
            _ => {}
        }
    }
}

pub fn check_unique(draft: &Draft<'_>) {
    for (column, cells) in
        draft.columns.iter().zip(&draft.cells).filter(|it| it.0.fields.flag("unique"))
    {
        let mut first_rows = HashMap::new();
        for (row, code) in cells.by_row() {
            match *first_rows.entry(code).or_insert(row) {
                first if first != row => {
                    report_repeat(draft, &format!("this `{}`", column.name), row, first);
                }
                _ => {}
            }
        }
    }
}

/// The rows in the order of their ranges, which must not be empty or overlap.
pub fn ordered_ranges(draft: &Draft<'_>, ends: [usize; 2]) -> Vec<usize> {
    let range = |row: usize| {
        ends.map(|at| match (draft.columns[at].scalar, draft.cells[at].codes[row]) {
            (Scalar::Integer(ty), code) => ty.value(code),
            (_, code) => Whole::Natural(code),
        })
    };
    let mut rows: Vec<_> = (0..draft.places.len())
        .filter(|&row| ends.iter().all(|&at| draft.cells[at].present[row]))
        .collect();
    rows.sort_by_cached_key(|&row| range(row));
    let mut furthest: Option<usize> = None;
    for &row in &rows {
        let [first, last] = range(row);
        if last < first {
            draft.report(draft.fault(
                row,
                "this range ends before it starts".to_owned(),
                "both ends belong to it; put the lower first",
            ));
        } else if let Some(other) = furthest.filter(|&other| range(other)[1] >= first) {
            let fault = draft.fault(
                row,
                "this range overlaps another".to_owned(),
                "both ends belong to a range; change one of the two",
            );
            draft.report(fault.see(draft.places[other].clone()));
        }
        furthest = furthest.filter(|&other| range(other)[1] > last).or(Some(row));
    }
    rows
}
