//! CSV and its relatives, with whatever delimiter, and perhaps a title above the header.

use std::borrow::Cow;
use std::rc::Rc;

use csv::StringRecord;

use super::{Cell, Field, Layout, Take, matching, report};
use crate::spec::{Place, Session, Source, suggest};

/// Those that are tried where the spec names none.
pub const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many records are looked through for the header and the delimiter.
const SAMPLE: usize = 50;
/// More fields than a spreadsheet has columns.
const MAX_FIELDS: usize = 20_000;

pub struct File<'a> {
    pub session: &'a Session,
    pub file: &'a Rc<Source>,
    pub layout: &'a Layout,
}

/// A record's line and its fields, without space around them.
type Sampled = (usize, Vec<String>);

/// Where the fields are.
struct Plan {
    delimiter: u8,
    header: Option<Sampled>,
    positions: Vec<Option<usize>>,
    /// How many fields a row may have.
    width: usize,
}

impl File<'_> {
    fn refuse<T>(&self, place: Place, message: String, help: impl Into<String>) -> Option<T> {
        report(self.session, self.file, place, message, help);
        None
    }

    /// The text without its comments.
    fn text(&self) -> Cow<'_, str> {
        let Some(mark) = self.layout.comment.as_deref() else {
            return self.file.text.as_str().into();
        };
        let code = |line| {
            let mut quotes = 0;
            let mut starts = str::split_inclusive(line, mark).scan(0, |end, part| {
                (*end, quotes) = (*end + part.len(), quotes + part.matches('"').count());
                Some(part.ends_with(mark).then(|| (*end - mark.len(), quotes % 2 == 1)))
            });
            let is_start = |at: usize| at == 0 || str::ends_with(&line[..at], char::is_whitespace);
            let start =
                starts.find_map(|it| it.filter(|&(at, is_quoted)| !is_quoted && is_start(at)));
            [start.map_or(line, |(at, _)| &line[..at]), "\n"]
        };
        self.file.text.lines().flat_map(code).collect::<String>().into()
    }

    /// The first records that are not blank, by each delimiter that it may have, the likeliest first.
    fn samples(&self, text: &str) -> Vec<(u8, Vec<Sampled>)> {
        let mut delimiters = self.layout.delimiter.map_or(DELIMITERS.to_vec(), |given| vec![given]);
        delimiters
            .sort_by_key(|&it| it != b'\t' || !self.file.label.to_lowercase().ends_with(".tsv"));
        let sample = |delimiter| {
            let mut records = Vec::new();
            each_record(text, delimiter, |line, record, _| {
                let fields: Vec<_> =
                    record.iter().take(MAX_FIELDS).map(|it| tidy(it).into_owned()).collect();
                records
                    .extend(fields.iter().any(|field| !field.is_empty()).then_some((line, fields)));
                records.len() < SAMPLE
            });
            (delimiter, records)
        };
        delimiters.into_iter().map(sample).collect()
    }

    /// The header is the first record that names the most fields.
    fn plan_by_header(&self, text: &str, fields: &[&Field]) -> Option<Plan> {
        let records = self
            .samples(text)
            .into_iter()
            .flat_map(|(it, all)| all.into_iter().map(move |one| (it, one)));
        let scored = records.map(|(delimiter, (line, names))| {
            let found: Vec<_> = fields.iter().map(|field| matching(&names, &field.name)).collect();
            (
                found.iter().filter(|it| it.is_empty()).count(),
                line,
                usize::MAX - names.len(),
                delimiter,
                names,
                found,
            )
        });
        let Some((_, line, _, delimiter, names, found)) =
            scored.min_by_key(|it| (it.0, it.1, it.2))
        else {
            return self.refuse(
                Place::File,
                format!("`{}` has no rows", self.file.label),
                "add some",
            );
        };
        let (place, mut is_sound) = (|| Place::line(line), true);
        if found.iter().all(Vec::is_empty) {
            let help = "if there is no header, say `header: false`; give another `delimiter` or `from` if need be";
            return self.refuse(
                place(),
                format!("no line is a header with the column `{}`", fields[0].name),
                help,
            );
        }
        for (Field { name, may_lack, .. }, found) in fields.iter().zip(&found) {
            let (message, help) = match found[..] {
                [] if !may_lack => (
                    format!("the header has no column `{name}`"),
                    suggest(name, names.iter().map(String::as_str)),
                ),
                [first, second, ..] => {
                    let (first, second) = (first + 1, second + 1);
                    (
                        format!("`{name}` could be column {first} or {second}"),
                        "rename one of the two".to_owned(),
                    )
                }
                _ => continue,
            };
            is_sound = self.refuse::<()>(place(), message, help).is_some();
        }
        let positions = found.iter().map(|found| found.first().copied()).collect();
        is_sound.then_some(Plan {
            delimiter,
            positions,
            width: names.len(),
            header: Some((line, names)),
        })
    }

    /// The delimiter is the one that gives every record enough fields.
    fn plan_by_position(&self, text: &str, fields: &[&Field]) -> Option<Plan> {
        if let Some(Field { name, .. }) = fields.iter().find(|field| field.position.is_none()) {
            return self.refuse(
                Place::File,
                format!("without a header, there is no column `{name}`"),
                "give `from` a number, from 1",
            );
        }
        let positions: Vec<_> = fields.iter().map(|field| field.position).collect();
        let needed = positions.iter().flatten().max().map_or(0, |last| last + 1).max(2);
        let samples = self.samples(text);
        let fitting =
            |records: &[Sampled]| records.iter().filter(|it| it.1.len() >= needed).count();
        let most = samples.iter().map(|(_, records)| fitting(records)).max();
        let mut best = samples.iter().filter(|(_, records)| Some(fitting(records)) == most);
        let (delimiter, records) = best.next()?;
        if let Some((other, _)) = best.next().filter(|_| most > Some(0)) {
            let [one, other] = [delimiter, other].map(|byte| byte.escape_ascii());
            return self.refuse(
                Place::line(records[0].0),
                format!("the delimiter could be `{one}` or `{other}`"),
                "say which, as `delimiter`",
            );
        }
        Some(Plan {
            delimiter: *delimiter,
            header: None,
            positions,
            width: usual_width(records).max(needed),
        })
    }

    pub fn read(&self, fields: &[&Field], take: &mut Take<'_>) -> Option<()> {
        let text = self.text();
        let Plan { delimiter, header, positions, width } = match self.layout.header {
            Some(false) => self.plan_by_position(&text, fields)?,
            _ => self.plan_by_header(&text, fields)?,
        };
        each_record(&text, delimiter, |line, record, raw| {
            let is_blank = |field: &str| field.trim().is_empty();
            // Files that were joined repeat their header.
            let is_header =
                |(first, names): &Sampled| line <= *first || record.iter().map(str::trim).eq(names);
            if header.as_ref().is_some_and(is_header) || record.iter().all(is_blank) {
                return true;
            }
            let quoting = if raw.contains('"') { quoted(record, raw) } else { Ok(Vec::new()) };
            let flaw = if let Err(flaw) = quoting {
                flaw
            } else if record.len() > width && !record.iter().skip(width).all(is_blank) {
                (
                    "this row has more fields than the others",
                    "put quotes around text that holds the delimiter, or give another delimiter",
                )
            } else {
                let is_quoted = quoting.unwrap_or_default();
                let field = |position: &Option<usize>| {
                    let at = position.unwrap_or(usize::MAX);
                    match (record.get(at).unwrap_or(""), is_quoted.get(at)) {
                        (text, Some(true)) => text.replace("\r\n", "\n").into(),
                        (text, _) => tidy(text),
                    }
                };
                let fields: Vec<_> = positions.iter().map(field).collect();
                let cells: Vec<_> = fields
                    .iter()
                    .map(|it| if it.is_empty() { Cell::Empty } else { Cell::Text(it) })
                    .collect();
                return take(Place::line(line), &cells);
            };
            report(self.session, self.file, Place::line(line), flaw.0.to_owned(), flaw.1);
            true
        });
        Some(())
    }

    pub fn survey(&self) -> Option<(Layout, Vec<Field>)> {
        let is_remark = |line: &&str| line.starts_with("# ") || *line == "#";
        let remarks = self.file.text.lines().filter(is_remark).take(2).count();
        let mut layout = Layout {
            comment: (remarks > 1).then(|| "#".to_owned()),
            delimiter: self.layout.delimiter,
            header: self.layout.header,
            ..Layout::default()
        };
        let file = File { layout: &layout, ..*self };
        let regular = |delimiter: u8, records: &[Sampled]| {
            let width = usual_width(records);
            let alike = records.iter().filter(|it| it.1.len() == width).count();
            // Text may well hold commas, and hardly ever tabs.
            (width > 1).then_some((alike, delimiter == b'\t', width))
        };
        let samples = file.samples(&file.text());
        let (delimiter, records) =
            samples.iter().rev().max_by_key(|(delimiter, records)| regular(*delimiter, records))?;
        let width = usual_width(records);
        let is_full = |(_, fields): &&Sampled| {
            fields.len() == width && 2 * fields.iter().filter(|it| !it.is_empty()).count() > width
        };
        let is_name = |name: &String| {
            !name.trim_start_matches('#').starts_with(|c: char| c.is_ascii_digit() || c == '-')
        };
        // A spreadsheet fills the line of a title up with empty cells.
        let is_title = |(_, fields): &&Sampled| {
            fields[0].ends_with(':') && fields[fields.len() - 1].is_empty()
        };
        let full = records.iter().filter(is_full).find(|it| !is_title(it));
        let Some((line, first)) = full.or(records.first()) else {
            return self.refuse(
                Place::File,
                format!("`{}` has no rows", self.file.label),
                "add some",
            );
        };
        let heads_numbers = |(at, name): (usize, &String)| {
            let below = records.iter().filter(|it| it.0 > *line).filter_map(|it| it.1.get(at));
            name.len() > 1
                && is_name(name)
                && below.map(|it| it.parse::<f64>()).all(|it| it.is_ok())
        };
        let looks_like_header =
            first.iter().all(is_name) || first.iter().enumerate().any(heads_numbers);
        let has_header = layout.header.unwrap_or(looks_like_header && records.len() > 1);
        let field = |(at, name): (usize, &String)| match has_header {
            true => (!name.is_empty() && matching(first, name).len() == 1)
                .then(|| Field::named(name.clone())),
            false => Some(Field::numbered(at)),
        };
        let fields = first.iter().enumerate().filter_map(field).collect();
        (layout.delimiter, layout.header) = (Some(*delimiter), Some(has_header));
        Some((layout, fields))
    }
}

/// Calls `visit` with the line, the fields and the text of each record, while it says to go on.
fn each_record(
    text: &str,
    delimiter: u8,
    mut visit: impl FnMut(usize, &StringRecord, &str) -> bool,
) {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    let mut record = StringRecord::new();
    // Text cannot fail to be read, and records may have any length.
    while let Ok(true) = reader.read_record(&mut record) {
        let Some(start) = record.position() else { break };
        let raw = text.get(start.byte() as usize..reader.position().byte() as usize).unwrap_or("");
        // A record's position is that of the blank lines before it.
        let blank = raw.bytes().take_while(|byte| matches!(byte, b'\r' | b'\n'));
        if !visit(start.line() as usize + blank.filter(|&byte| byte == b'\n').count(), &record, raw)
        {
            break;
        }
    }
}

/// The number of fields that most records have.
fn usual_width(records: &[Sampled]) -> usize {
    let widths = records.iter().map(|record| record.1.len());
    widths
        .clone()
        .max_by_key(|&width| (widths.clone().filter(|&it| it == width).count(), width))
        .unwrap_or(0)
}

/// A field without the space around it, the quotes that such space hides, and the CR of line ends.
fn tidy(field: &str) -> Cow<'_, str> {
    let text = field.trim();
    match text.as_bytes() {
        [b'"', .., b'"'] if field.starts_with(' ') => {
            text[1..text.len() - 1].replace("\"\"", "\"").into()
        }
        _ if text.contains('\r') => text.replace("\r\n", "\n").into(),
        _ => text.into(),
    }
}

/// For each field, whether all of it is within quotes. The reader takes any quotes, so this also finds
/// those that it has misunderstood.
fn quoted(record: &StringRecord, mut raw: &str) -> Result<Vec<bool>, (&'static str, &'static str)> {
    const ADVICE: &str = "put quotes around the whole field, and double each quote inside it";
    raw = raw.trim_start_matches(['\r', '\n']);
    let mut is_quoted = Vec::new();
    for field in record {
        let text = field.trim_end_matches(' ');
        let len = if let Some(inside) = raw.strip_prefix('"') {
            let doubled = text.replace('"', "\"\"");
            let after = inside.strip_prefix(&doubled).map(|rest| rest.trim_start_matches(' '));
            if !after.is_some_and(|rest| rest.starts_with('"')) {
                return Err(("a quote here is not closed, or has text after it", ADVICE));
            }
            2 + doubled.len() + field.len() - text.len()
        } else if text.trim_start().starts_with('"') && !text.ends_with('"') {
            return Err(("a space before a quote makes it part of the text", "remove the space"));
        } else {
            field.len()
        };
        is_quoted.push(raw.starts_with('"') && raw.get(..len).is_some_and(|it| it.ends_with('"')));
        raw = raw.get(len + 1..).unwrap_or("");
    }
    Ok(is_quoted)
}
