//! The README and `docs/` show what the command prints.

use std::fs;

use specbake_testkit::workspace;

use crate::run;

#[test]
fn every_console_example_is_what_is_printed() {
    let pages = fs::read_dir(workspace().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for path in pages.filter(|path| path.is_file()).chain([workspace().join("README.md")]) {
        let page = fs::read_to_string(&path).unwrap().replace('\r', "");
        let blocks = page.split("```").filter_map(|block| block.strip_prefix("console\n"));
        for example in blocks.flat_map(|block| block.split("$ specbake ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap();
            let words = shlex::split(command).unwrap();
            let printed = run(&words.iter().map(String::as_str).collect::<Vec<_>>()).ok();
            assert_eq!(printed.trim_end(), shown.trim_end(), "{}: {command}", path.display());
            examples += 1;
        }
    }
    assert!(examples >= 8, "only {examples} examples were found");
}
