//! Generated options and columns, in strict and hostile crates.

use std::fs;

use specbake_testkit::{Scratch, workspace};

use crate::routes::{bake_thrice, package};

fn package_with_alloc(name: &str) -> Scratch {
    let package = package(name);
    let manifest = fs::read_to_string(package.path("Cargo.toml")).unwrap();
    package.write("Cargo.toml", manifest.replace("\"include\"", "\"include\", \"alloc\""));
    package
}

#[test]
fn specs_bake_by_every_route() {
    let package = package_with_alloc("types");
    for name in ["options.yml", "columns.yml"] {
        package.write(name, fs::read(workspace().join("docs/examples").join(name)).unwrap());
    }
    let options = "<Partials as ::renamed::Choice>::NAMES.len() == 2";
    bake_thrice(
        &package,
        &[("options", options), ("columns", "<Col as ::renamed::Columns>::DEFAULT.len() == 2")],
    );
}

#[test]
#[ignore = "needs clippy"]
fn long_specs_pass_pedantic_clippy() {
    let package = package_with_alloc("long");
    let lengthened = |name: &str, item: &dyn Fn(usize) -> String| {
        let example = fs::read_to_string(workspace().join("docs/examples").join(name)).unwrap();
        package.write(name, example + &(0..120).map(item).collect::<String>());
    };
    let types = ["bool", "f32, default: 3.141592", "u64, default: 1000000, range: 1..", "Tiling"];
    lengthened("options.yml", &|at| format!("      - {{key: key{at}, type: {}}}\n", types[at % 4]));
    lengthened("columns.yml", &|at| format!("  - {{name: column{at}}}\n"));
    let columns = "<Col as ::renamed::Columns>::ALL.len() == 123";
    bake_thrice(
        &package,
        &[("options", "::core::mem::size_of::<Plan>() > 0"), ("columns", columns)],
    );
    package.cargo(&["clippy"]).unwrap_or_else(|error| panic!("{error}"));
}

#[test]
#[ignore = "needs clippy"]
fn derives_need_no_alloc_and_no_prelude() {
    let manifest = r#"[dependencies]
renamed = { package = "specbake", path = "ROOT", default-features = false, features = ["derive"] }"#;
    let package = Scratch::package("bare", manifest);
    package.write("src/lib.rs", include_str!("bare_crate.rs.txt"));
    package.cargo(&["clippy"]).unwrap_or_else(|error| panic!("{error}"));
    assert!(
        package
            .cargo(&["test", "--lib"])
            .unwrap_or_else(|error| panic!("{error}"))
            .contains("1 passed")
    );
}
