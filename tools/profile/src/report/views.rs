//! The roofline and the changes as tables.

use std::io::Write;

use specbake::columns::{Cell, ColumnInfo, Format, Report};
use specbake::{Choice, Columns};

use super::figures::{number, percentage, rate};
use super::listing::refuse;
use crate::{Change, Column, Listing, ListingError, Peaks, Profile, Roof};

/// The rows of each part of a comparison that people read, unless they say otherwise.
const CHANGES: usize = 10;

type Field<R> = (ColumnInfo, fn(&R, bool) -> Cell<'static>);

fn roof_fields<'a>() -> [Field<Roof<'a>>; 9] {
    [
        (number("calls", "Calls", 7), |roof, _| roof.total.calls.into()),
        (number("sil", "Sil(ns)", 12), |roof, _| roof.total.nanoseconds.into()),
        (number("share", "Share(%)", 8), |roof, for_people| {
            percentage(roof.total.share, for_people)
        }),
        (number("flops_per_second", "FLOP/s", 7), |roof, for_people| {
            rate(roof.total.flops_per_second(), for_people)
        }),
        (number("bytes_per_second", "Bytes/s", 7), |roof, for_people| {
            rate(roof.total.bytes_per_second(), for_people)
        }),
        (number("intensity", "FLOP/B", 7), |roof, _| {
            or_dash(roof.intensity.map(|it| Cell::from(it).labelled(format!("{it:.2}"))))
        }),
        (ColumnInfo::new("bound", "Bound").with_width(7), |roof, _| {
            or_dash(roof.bound.map(|bound| Cell::text(bound.name())))
        }),
        (number("peak", "Peak(%)", 7), |roof, for_people| {
            or_dash(roof.share_of_peak.map(|it| percentage(it, for_people)))
        }),
        (ColumnInfo::new("warning", "Warning").with_width(14), |roof, _| {
            or_dash(
                roof.share_of_peak
                    .filter(|&share| share > 1.0)
                    .map(|_| Cell::text("wrong estimate")),
            )
        }),
    ]
}

fn change_fields<'a>() -> [Field<Change<'a>>; 6] {
    [
        (number("old_calls", "OldCalls", 8), |change, _| change.calls[0].into()),
        (number("calls", "Calls", 7), |change, _| change.calls[1].into()),
        (number("old_sil", "Old(ns)", 12), |change, _| change.nanoseconds[0].into()),
        (number("sil", "Sil(ns)", 12), |change, _| change.nanoseconds[1].into()),
        (number("change", "Change(ns)", 12), |change, _| change.added().into()),
        (number("change_percent", "Change(%)", 9), |change, for_people| {
            match change.nanoseconds[0] {
                0 => Cell::MISSING.labelled("new"),
                old => percentage(change.added() as f64 / old as f64, for_people),
            }
        }),
    ]
}

fn or_dash(cell: Option<Cell<'static>>) -> Cell<'static> {
    cell.unwrap_or(Cell::MISSING.labelled("-"))
}

impl Listing {
    /// Writes each operator and shape, or each group of `by`, with its bound and its share of the peak.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write).
    pub fn write_roofline(
        &self,
        profile: &Profile,
        peaks: &Peaks,
        out: impl Write,
    ) -> Result<(), ListingError> {
        let by = if self.by.is_empty() { &[Column::Op, Column::Params][..] } else { &self.by };
        self.write_groups(
            by,
            &roof_fields(),
            |roof| &roof.total.key,
            &profile.roofline(by, peaks),
            out,
        )
    }

    /// Writes what has changed since `old`, the largest change first. Without `by`, people get a table
    /// each of operators, shapes and kernels, and programs one of all three.
    ///
    /// # Errors
    ///
    /// As for [`write`](Self::write).
    pub fn write_changes(
        &self,
        profile: &Profile,
        old: &Profile,
        mut out: impl Write,
    ) -> Result<(), ListingError> {
        const ALL: [Column; 3] = [Column::Op, Column::Params, Column::Kernel];
        let table = |listing: &Self, by: &[Column], out: &mut dyn Write| {
            listing.write_groups(
                by,
                &change_fields(),
                |change| &change.key,
                &profile.changes(old, by),
                out,
            )
        };
        if !self.by.is_empty() || !self.is_for_people() {
            return table(self, if self.by.is_empty() { &ALL } else { &self.by }, &mut out);
        }
        let [before, after] = [old, profile].map(|it| it.nanoseconds() as f64);
        let percent = 100.0 * (after - before) / before.max(1.0);
        writeln!(
            out,
            "Kernels took {:.4} ms, and now take {:.4} ms: {percent:+.1}%.",
            before / 1e6,
            after / 1e6
        )
        .map_err(ListingError::Output)?;
        let short = Self { top: self.top.or(Some(CHANGES)), ..self.clone() };
        [&ALL[..1], &ALL[..2], &ALL[2..]].into_iter().try_for_each(|by| {
            writeln!(out).map_err(ListingError::Output)?;
            table(&short, by, &mut out)
        })
    }

    fn write_groups<'a, R>(
        &self,
        by: &[Column],
        fields: &[Field<R>],
        key: fn(&R) -> &Vec<crate::Cell<'a>>,
        rows: &[R],
        out: impl Write,
    ) -> Result<(), ListingError> {
        if self.sort.is_some() || !self.columns.is_empty() {
            return refuse("this table has its own columns and order");
        }
        self.check_groups()?;
        let columns = by.iter().map(Columns::info).chain(fields.iter().map(|field| field.0));
        let for_people = self.is_for_people();
        let cells = |row: &R| {
            Vec::from_iter(
                key(row)
                    .iter()
                    .map(|&cell| Cell::from(cell))
                    .chain(fields.iter().map(|field| field.1(row, for_people))),
            )
        };
        let rows: Vec<_> = rows.iter().take(self.top.unwrap_or(usize::MAX)).map(cells).collect();
        let report = Report::new(columns, |row: &Vec<Cell<'a>>, at| row[at].clone());
        self.finish(report.format(self.format), &rows, out)
    }

    pub(super) fn is_for_people(&self) -> bool {
        !matches!(self.format, Some(Format::Csv | Format::JsonLines))
    }
}
