//! The databases of Nsight Systems and nvprof.

use std::path::Path;

use rusqlite::{Connection, OpenFlags, Row};

use crate::kernel::Run;
use crate::link::timeline::{Interval, Role, Timeline};
use crate::link::{operators, ranges, schema};
use crate::{Error, Profile};

/// A query, with the table that it reads for `{}`. A profile lacks the tables of what was not traced.
type Query = (&'static [&'static str], &'static str);

/// The same three lists from either tool, with the same columns.
struct Queries {
    strings: &'static str,
    kernels: Query,
    launches: Query,
    ranges: Query,
    /// The process and thread from the first two columns of a launch or range.
    thread: fn(&Row<'_>) -> rusqlite::Result<(i64, i64)>,
}

const NSIGHT: Queries = Queries {
    strings: "StringIds",
    kernels: (
        &["CUPTI_ACTIVITY_KIND_KERNEL"],
        "SELECT globalPid >> 24 & 0xFFFFFF, correlationId, start, end, value, deviceId, streamId,
                gridX, gridY, gridZ, blockX, blockY, blockZ
         FROM {} LEFT JOIN StringIds ON StringIds.id = demangledName",
    ),
    launches: (
        &["CUPTI_ACTIVITY_KIND_RUNTIME"],
        "SELECT globalTid >> 24 & 0xFFFFFF, globalTid & 0xFFFFFF, start, end, correlationId
         FROM {} WHERE globalTid NOT NULL AND correlationId NOT NULL",
    ),
    ranges: (
        &["NVTX_EVENTS"],
        "SELECT globalTid >> 24 & 0xFFFFFF, globalTid & 0xFFFFFF, start, end, coalesce(text, value)
         FROM {} LEFT JOIN StringIds ON StringIds.id = textId
         WHERE globalTid NOT NULL AND end NOT NULL",
    ),
    thread: |row| Ok((row.get(0)?, row.get(1)?)),
};

/// A file holds one process, and its kernels do not name it.
const NVPROF: Queries = Queries {
    strings: "StringTable",
    kernels: (
        &["CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL", "CUPTI_ACTIVITY_KIND_KERNEL"],
        "SELECT 0, correlationId, start, end, value, deviceId, streamId,
                gridX, gridY, gridZ, blockX, blockY, blockZ
         FROM {} LEFT JOIN StringTable ON StringTable._id_ = name",
    ),
    launches: (
        &["CUPTI_ACTIVITY_KIND_RUNTIME", "CUPTI_ACTIVITY_KIND_DRIVER"],
        "SELECT 0, threadId & 0xFFFFFFFF, start, end, correlationId FROM {}",
    ),
    ranges: (
        &["CUPTI_ACTIVITY_KIND_MARKER"],
        "SELECT 0, a.objectId, a.timestamp, b.timestamp, value
         FROM {} a JOIN (SELECT id, min(timestamp) timestamp FROM {} WHERE flags = 4 GROUP BY id) b
         USING (id) LEFT JOIN StringTable ON StringTable._id_ = a.name WHERE a.flags = 2",
    ),
    thread: |row| match row.get_ref(1)?.as_blob() {
        Ok(&[_, _, _, _, a, b, c, d, ..]) => Ok((0, u32::from_le_bytes([a, b, c, d]).into())),
        _ => Ok((0, row.get(1)?)),
    },
};

pub fn read(path: &Path) -> Result<Profile, Error> {
    let database = Database::open(path).map_err(|error| {
        Error::new(format_args!("the database is cut short or damaged: {error}"))
    })?;
    // SQLite notices a missing page, but fills a partial one with zeros.
    if !std::fs::metadata(path)?.len().is_multiple_of(database.page_size.into()) {
        return Err(Error::new("the database is cut short or damaged: its last page is not whole"));
    }
    let Some(queries) = [NSIGHT, NVPROF].into_iter().find(|it| database.has(it.strings)) else {
        return Err(Error::new(
            "this database is from neither Nsight Systems nor nvprof, as it has no table \
             `StringIds` or `StringTable`",
        ));
    };
    let mut timeline = Timeline::default();
    let interval = |timeline: &mut Timeline, row: &Row<'_>| -> rusqlite::Result<_> {
        let thread = timeline.thread((queries.thread)(row)?);
        Ok(Interval { thread, start: row.get(2)?, end: row.get(3)? })
    };
    database.each(queries.kernels, &mut timeline, kernel)?;
    database.each(queries.launches, &mut timeline, |timeline, row| {
        let launch = ((row.get(0)?, row.get(4)?), interval(timeline, row)?);
        timeline.launches.push(launch);
        Ok(())
    })?;
    let mut has_markers = false;
    database.each(queries.ranges, &mut timeline, |timeline, row| {
        let (interval, text) = (interval(timeline, row)?, text(row, 4)?);
        let range = schema::Range::parse(&text);
        has_markers |= range.role == Role::Marker;
        timeline.add_span(interval, range.role, range.sequence, [range.name, &range.inputs, ""]);
        Ok(())
    })?;
    if has_markers { ranges::link(timeline) } else { operators::link(timeline) }
}

fn kernel(timeline: &mut Timeline, row: &Row<'_>) -> rusqlite::Result<()> {
    let (start, end): (i64, i64) = (row.get(2)?, row.get(3)?);
    if end < start {
        return Err(rusqlite::Error::ToSqlConversionFailure(
            "a kernel ends before it starts".into(),
        ));
    }
    let triple =
        |at: usize| Some([row.get(at).ok()?, row.get(at + 1).ok()?, row.get(at + 2).ok()?]);
    let run = Run {
        name: timeline.kernel_name(&text(row, 4)?),
        nanoseconds: end.abs_diff(start),
        device: row.get(5)?,
        stream: row.get(6)?,
        grid: triple(7),
        block: triple(10),
    };
    timeline.add_kernel(start, row.get::<_, Option<_>>(0)?.zip(row.get(1)?), run);
    Ok(())
}

fn text<'a>(row: &'a Row<'_>, column: usize) -> rusqlite::Result<std::borrow::Cow<'a, str>> {
    Ok(String::from_utf8_lossy(row.get_ref(column)?.as_bytes_or_null()?.unwrap_or_default()))
}

struct Database {
    connection: Connection,
    /// Without views, which could run for ever.
    tables: Vec<String>,
    page_size: u32,
}

impl Database {
    fn open(path: &Path) -> rusqlite::Result<Self> {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        let tables = connection
            .prepare("SELECT name FROM sqlite_master WHERE type = 'table'")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        let page_size = connection.pragma_query_value(None, "page_size", |row| row.get(0))?;
        Ok(Self { connection, tables, page_size })
    }

    fn has(&self, table: &str) -> bool {
        self.tables.iter().any(|name| name.eq_ignore_ascii_case(table))
    }

    fn each(
        &self,
        (tables, query): Query,
        timeline: &mut Timeline,
        mut visit: impl FnMut(&mut Timeline, &Row<'_>) -> rusqlite::Result<()>,
    ) -> Result<(), Error> {
        tables.iter().filter(|table| self.has(table)).try_for_each(|table| {
            let mut number = 0;
            let mut read = || -> rusqlite::Result<()> {
                let mut statement = self.connection.prepare(&query.replace("{}", table))?;
                let mut rows = statement.query([])?;
                while let Some(row) = rows.next()? {
                    number += 1;
                    visit(timeline, row)?;
                    let room = timeline.check_room();
                    room.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?;
                }
                Ok(())
            };
            read().map_err(|error| {
                let cause = match error {
                    rusqlite::Error::SqlInputError { msg, .. } => msg,
                    error => error.to_string(),
                };
                let row = if number > 0 { format!(", row {number}") } else { String::new() };
                Error::new(format_args!("table `{table}`{row}: {cause}"))
            })
        })
    }
}
