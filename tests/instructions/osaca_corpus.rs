//! OSACA's own files and answers.

use specbake::instructions::{InstructionTable, Operand};
use specbake_testkit::{corpus_rows, corpus_text};

fn pressure(table: &InstructionTable, cost: &specbake::instructions::Cost) -> Vec<f32> {
    (0..table.ports().len()).map(|port| cost.pressure(port)).collect()
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn lookups_agree_with_osaca_or_mend_its_defect() {
    let (mut agreed, mut mended) = (0, 0);
    for machine in ["zen3", "spr", "v2"] {
        let table = crate::table(&corpus_text(&format!("uarch/machines/{machine}.yml")));
        for row in corpus_rows(&format!("uarch/lookups/{machine}.tsv")) {
            let line = &row["asm"];
            if row["how"] == "missing" {
                assert!(!table.lookup(line).is_err_and(|error| error.offset().is_some()), "{line}");
                continue;
            }
            let cost = table.lookup(line).unwrap_or_else(|error| panic!("{line}: {error}"));
            let stated = |port| {
                row["port_pressure"]
                    .split(',')
                    .find_map(|term| term.strip_prefix(&format!("{port}="))?.parse().ok())
            };
            let mut ports: Vec<f32> =
                table.ports().map(|port| stated(port).unwrap_or(0.0)).collect();
            let (mut latency, mut throughput) =
                (row["latency"].parse::<f32>().ok(), row["throughput"].parse::<f32>().ok());

            // OSACA takes these for plain stores. All of them load, and a compare stores nothing.
            if row["how"] == "composed" && line.ends_with(')') && line.contains(", ") {
                let load = table.load_cost(Operand::GPR, Operand::MEM).unwrap();
                let store =
                    pressure(&table, &table.store_cost(Operand::GPR, Operand::MEM).unwrap());
                let stores = f32::from(u8::from(!line.starts_with("cmp")));
                let mut busiest = 0.0f32;
                for (port, cycles) in ports.iter_mut().enumerate() {
                    *cycles += load.pressure(port) - store[port] * (1.0 - stores);
                    busiest = busiest.max(load.pressure(port) + store[port] * stores);
                }
                (latency, throughput) =
                    (Some(latency.unwrap() + load.latency().unwrap()), Some(busiest));
                mended += 1;
            } else {
                agreed += 1;
            }
            let near = |a: f32, b: f32| (a - b).abs() < 2e-4;
            assert_eq!(cost.latency(), latency, "{machine}: {line}");
            assert!(
                near(cost.throughput().unwrap_or(-1.0), throughput.unwrap_or(-1.0)),
                "{machine}: {line}: {cost:?}"
            );
            assert!(
                pressure(&table, &cost).into_iter().zip(ports).all(|(a, b)| near(a, b)),
                "{machine}: {line}"
            );
        }
    }
    assert_eq!((agreed, mended), (613, 35));
}
