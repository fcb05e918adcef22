//! Each built-in table against the published measurements of its core. `--wrong` lists the forms.

use specbake_benches::require;
use specbake_cpudb::__internal::agreement;
use specbake_cpudb::Format;
use specbake_testkit::{PUBLISHED, PublishedTable};

fn percent_right(wrong: &[String], of: usize) -> f64 {
    if std::env::args().any(|argument| argument == "--wrong") {
        wrong.iter().for_each(|form| println!("    {form}"));
    }
    100.0 * (1.0 - wrong.len() as f64 / of as f64)
}

pub fn run() {
    for published in PUBLISHED {
        let format = match published.file.split('/').next() {
            Some("uops.info") => Format::UopsInfo,
            Some("aida64") => Format::Aida64,
            _ => Format::Apple,
        };
        let text = PublishedTable::text(published.file);
        for core in published.cores {
            let table = specbake::cpus::by_name(core).unwrap();
            let found = agreement(table, format, &text).unwrap();
            let right = percent_right(&found.wrong, found.rows);
            require(&format!("{core}: % right of {} forms", found.rows), right, 98.0..);
            if found.with_ports > 0 {
                let right = percent_right(&found.wrong_ports, found.with_ports);
                require(
                    &format!("{core}: % right of {} lists of ports", found.with_ports),
                    right,
                    96.0..,
                );
            }
            // Two sources disagree on some forms, so this shows how far any table can be trusted.
            if let Some(dump) = published.chains.map(PublishedTable::text) {
                let found = agreement(table, Format::Aida64, &dump).unwrap();
                let right = percent_right(&found.wrong, found.rows);
                println!("{core}: % right of {} forms as AIDA64 has them: {right:.1}", found.rows);
            }
        }
    }
}
