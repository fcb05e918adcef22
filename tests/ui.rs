//! The messages of the macros. `TRYBUILD=overwrite` records new ones.

#[test]
fn mistakes_are_compile_errors() {
    // trybuild compiles each case in a package of its own, so the specs are copied to that.
    let package =
        std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("../tests/trybuild/specbake");
    std::fs::create_dir_all(&package).unwrap();
    for spec in std::fs::read_dir("tests/ui/specs").unwrap().map(Result::unwrap) {
        std::fs::copy(spec.path(), package.join(spec.file_name())).unwrap();
    }
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}
