//! Writes the Rust of a spec, or of a CSV file as users of `phf_codegen` do, and prints its peak
//! memory in KB.

use std::collections::BTreeSet;
use std::fs;

fn main() {
    let [_, input, output] = &std::env::args().collect::<Vec<_>>()[..] else { panic!("give two files") };
    let source = if input.ends_with(".csv") { structs(input) } else { baked(input) };
    fs::write(output, source).unwrap();
    let status = fs::read_to_string("/proc/self/status").unwrap();
    println!("{}", status.split("VmHWM:").nth(1).unwrap().split_whitespace().next().unwrap());
}

fn baked(spec: &str) -> String {
    specbake_gen::Builder::new(spec).bake().unwrap().source()
}

fn structs(file: &str) -> String {
    let rows: Vec<_> = csv::Reader::from_path(file).unwrap().into_records().map(Result::unwrap).collect();
    let (mut map, mut categories) = (phf_codegen::Map::new(), BTreeSet::new());
    for row in &rows {
        categories.insert(&row[2]);
        map.entry(&row[0], format!("Row {{ name: {:?}, number: {}, category: Category::{} }}", &row[0], &row[1], &row[2]));
    }
    format!(
        "pub enum Category {{ {} }}
        pub struct Row {{ pub name: &'static str, pub number: u32, pub category: Category }}
        pub static TABLE: phf::Map<&str, Row> = {};",
        Vec::from_iter(categories).join(", "),
        map.build()
    )
}
