//! The enums of a table: those of columns, and the one with a variant for each row.

use std::collections::HashMap;

use heck::ToUpperCamelCase;
use proc_macro2::Ident;

use super::draft::Draft;
use super::scalar::Scalar;
use crate::choice::Variant;
use crate::rust::{self, Variants};
use crate::spec::{Fault, Severity, Value, suggest};

/// In all the enums of one table.
const MAX_VARIANTS: usize = 20_000;

pub struct Enum {
    pub name: Ident,
    /// As Markdown.
    pub about: String,
    pub variants: Vec<Variant>,
    pub help: Vec<String>,
    is_declared: bool,
    /// The number of each spelling's variant: as it is, and in lower case.
    numbers: [HashMap<String, usize>; 2],
    namer: Variants,
}

impl Enum {
    fn new(name: Ident, about: String) -> Self {
        let (variants, help, numbers, namer) = Default::default();
        Self { name, about, variants, help, is_declared: false, numbers, namer }
    }

    fn find(&self, spelling: &str) -> Option<usize> {
        let [exact, loose] = &self.numbers;
        exact.get(spelling).or_else(|| loose.get(&spelling.to_ascii_lowercase())).copied()
    }

    /// Gives a warning, if the variant's name has a number to tell it from an earlier one.
    fn add(
        &mut self,
        spellings: Vec<String>,
        ident: Option<Ident>,
        help: String,
    ) -> Option<String> {
        let prefix = self.name.to_string();
        let usual = Variants::default().name(&spellings[0], &prefix);
        let is_given = ident.is_some();
        let ident = ident.unwrap_or_else(|| self.namer.name(&spellings[0], &prefix));
        let warning = (!is_given && ident != usual)
            .then(|| format!("`{usual}` is taken, so `{}` is `{prefix}::{ident}`", spellings[0]));
        for spelling in &spellings {
            self.numbers[0].insert(spelling.clone(), self.variants.len());
            self.numbers[1].entry(spelling.to_ascii_lowercase()).or_insert(self.variants.len());
        }
        self.help.push(rust::described(&help, &spellings[0]));
        self.variants.push(Variant { ident, spellings });
        warning
    }

    fn declare(&mut self, value: Value<'_>) -> Option<()> {
        let fields =
            value.is_map().then(|| value.fields(&["name", "aliases", "variant", "help"])).flatten();
        let name = fields.map_or(Some(value), |fields| fields.require("name"))?;
        let [aliases, variant, help] = ["aliases", "variant", "help"].map(|key| fields?.get(key));
        let spelling = |at: Value<'_>| match at.text()?.trim() {
            text if self.numbers[0].contains_key(text) => {
                at.reject(format!("`{text}` is declared twice"), "remove one")
            }
            text => Some(text.to_owned()),
        };
        let names = [name].into_iter().chain(aliases.iter().flat_map(Value::one_or_more));
        let spellings = names.map(spelling).collect::<Option<_>>()?;
        let ident = variant.and_then(|at| {
            self.namer
                .exactly(&at.text()?)
                .or_else(|| at.expected("a free name such as `FastMath`"))
        });
        let help = help.and_then(|at| at.text()).unwrap_or_default().into_owned();
        value.warn(self.add(spellings, ident, help)?, "give it a `variant`");
        None
    }
}

/// The enums that the columns and `variants` ask for, with that of each column. The cells of those
/// columns become the numbers of variants.
pub fn resolve(draft: &mut Draft<'_>) -> Option<(Vec<Enum>, Vec<Option<usize>>)> {
    let (mut enums, mut of_column) = (Vec::<Enum>::new(), vec![None; draft.columns.len()]);
    let positions: Vec<_> =
        (0..of_column.len()).filter(|&at| draft.columns[at].scalar == Scalar::Enum).collect();
    for &at in &positions {
        let (column, fields) = (&draft.columns[at], draft.columns[at].fields);
        let name = match fields.get("enum") {
            Some(given) => given.type_name()?,
            None => rust::identifier(&column.name.to_upper_camel_case()).or_else(|| {
                fields
                    .value
                    .reject(format!("`{}` cannot name an enum", column.name), "name it, as `enum`")
            })?,
        };
        check_name(draft, &name, fields.value)?;
        let number = enums.iter().position(|known| known.name == name).unwrap_or(enums.len());
        if number == enums.len() {
            let about = format!("The {} of a row.", rust::code(&column.name));
            enums.push(Enum::new(name, about));
        }
        for value in fields.get("values").and_then(|it| it.list()).unwrap_or_default() {
            enums[number].is_declared = true;
            enums[number].declare(value);
        }
        of_column[at] = Some(number);
    }
    for &at in &positions {
        let room = room(&enums);
        number_cells(draft, at, &mut enums[of_column[at]?], room)?;
    }
    Some((enums, of_column))
}

fn room(enums: &[Enum]) -> usize {
    MAX_VARIANTS.saturating_sub(enums.iter().map(|it| it.variants.len()).sum())
}

fn too_many<T>(at: Value<'_>) -> Option<T> {
    at.reject(
        format!("the enums would have more than the limit of {MAX_VARIANTS} variants"),
        "use text instead",
    )
}

fn check_name(draft: &Draft<'_>, name: &Ident, at: Value<'_>) -> Option<()> {
    if *name == draft.name || *name == super::emit::table_type(&draft.name) {
        return at
            .reject(format!("the type `{name}` is already taken"), "give the enum another name");
    }
    Some(())
}

fn number_cells(draft: &mut Draft<'_>, at: usize, own: &mut Enum, room: usize) -> Option<()> {
    let (column, cells) = (&draft.columns[at], &draft.cells[at]);
    if !own.is_declared && cells.texts.len() > room {
        return too_many(column.fields.value);
    }
    let mut numbers: Vec<_> =
        cells.texts.iter().map(|text| own.find(text).filter(|_| own.is_declared)).collect();
    for (row, code) in cells.by_row() {
        if numbers[code as usize].is_some() {
            continue;
        }
        let text = cells.texts.get(code as usize);
        let known = own.find(text);
        match known.map(|number| &own.variants[number].spellings[0]) {
            None if own.is_declared => {
                let names = own.variants.iter().map(|variant| &*variant.spellings[0]).take(100);
                draft.report(draft.fault(
                    row,
                    format!("`{text}` is not a value of `{}`", column.name),
                    suggest(text, names),
                ));
            }
            None => {
                let help = "declare the column's `values`, and give this one a `variant`";
                let warning = own
                    .add(vec![text.to_owned()], None, String::new())
                    .map(|it| draft.fault(row, it, help));
                warning
                    .into_iter()
                    .for_each(|it| draft.report(Fault { severity: Severity::Warning, ..it }));
            }
            Some(other) if other != text => {
                let message = format!(
                    "`{text}` and `{other}` differ only in letter case, so they may be one value or two"
                );
                draft.report(draft.fault(
                    row,
                    message,
                    "spell them alike, or declare the column's `values`",
                ));
            }
            Some(_) => {}
        }
        numbers[code as usize] = own.find(text);
    }
    if own.variants.is_empty() && cells.texts.len() == 0 {
        let message = format!("no row has a value to make `{}` of", own.name);
        return column.fields.value.reject(message, "declare its `values`");
    }
    let codes = draft.cells[at].codes.iter_mut();
    codes.for_each(|code| {
        *code = numbers.get(*code as usize).copied().flatten().unwrap_or(0) as u128;
    });
    Some(())
}

/// The enum of `variants: Name`, named by the key, or of `variants: {name: Name, from: column}`.
pub fn of_rows(draft: &Draft<'_>, at: Value<'_>, others: &[Enum]) -> Option<Enum> {
    let fields = at.is_map().then(|| at.fields(&["name", "from"])).flatten();
    let name = fields.map_or(Some(at), |fields| fields.require("name"))?.type_name()?;
    check_name(draft, &name, at)?;
    let from = fields
        .and_then(|fields| fields.get("from"))
        .map_or(Some(draft.key.first().copied()), |it| draft.position(it).map(Some))?;
    let is_text = |&from: &usize| {
        let column = &draft.columns[from];
        column.scalar == Scalar::Text && !column.is_list && !column.is_optional
    };
    let Some(from) = from.filter(is_text) else {
        return at.reject(
            "variants are named by a column of text that every row has",
            format!("write `{{name: {name}, from: COLUMN}}`"),
        );
    };
    if others.iter().any(|other| other.name == name) {
        return at
            .reject(format!("the type `{name}` is already taken"), "give the enum another name");
    } else if draft.places.len() > room(others) {
        return too_many(at);
    }
    let mut own = Enum::new(
        name,
        format!("A row of `TABLE`, by its {}.", rust::code(&draft.columns[from].name)),
    );
    let cells = &draft.cells[from];
    for (row, code) in cells.by_row() {
        let text = cells.texts.get(code as usize);
        if own.numbers[0].contains_key(text) && draft.key != [from] {
            draft.report(draft.fault(
                row,
                format!("`{text}` already names a variant"),
                "name the variants `from` a column without repeats",
            ));
        } else if let Some(warning) = own.add(vec![text.to_owned()], None, String::new()) {
            let fault = draft.fault(row, warning, "name the variants `from` another column");
            draft.report(Fault { severity: Severity::Warning, ..fault });
        }
    }
    Some(own)
}
