//! Generated options and columns, in strict and hostile crates.

use std::fs;

use specbake_testkit::{Scratch, workspace};

use crate::routes::{bake_thrice, package};

#[test]
fn specs_bake_by_every_route() {
    let package = package("types");
    let manifest = fs::read_to_string(package.path("Cargo.toml")).unwrap();
    package.write("Cargo.toml", manifest.replace("\"include\"", "\"include\", \"alloc\""));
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
