//! Real descriptions of GCC 4.9 to 16, against what those compilers were seen to accept.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde_json::{Value as Json, json};
use specbake_testkit::{corpus_rows, corpus_text};

use crate::{flags, gcc, json, refusal};

/// The options of some sources, by spelling.
fn options(sources: &[PathBuf]) -> BTreeMap<String, Json> {
    let table = json(sources, "--all --format json");
    let by_spelling =
        |option: &Json| (option["spelling"].as_str().unwrap().to_owned(), option.clone());
    table["options"].as_array().unwrap().iter().map(by_spelling).collect()
}

fn params(sources: &[PathBuf]) -> usize {
    options(sources).values().filter(|option| option["param"].is_string()).count()
}

/// Asserts that `sources` offer nothing that `version` refused, and gives the share they offer of
/// the switches and choices that it accepted.
fn coverage(sources: &[PathBuf], version: u8) -> f64 {
    let offered = flags(sources, "--all --format args");
    let offered: BTreeSet<_> = offered.lines().collect();
    let (mut accepted, mut covered) = (0, 0);
    for row in corpus_rows(&format!("gcc/gcc-{version}/accepts.tsv")) {
        let is_offered = offered.contains(row["argument"].as_str());
        match (row["result"].as_str(), row["probe"].as_str()) {
            ("rejected" | "crashed", _) => assert!(!is_offered, "{sources:?}: {row:?}"),
            ("accepted", "level" | "as-listed" | "negated" | "enum") => {
                accepted += 1;
                covered += i32::from(is_offered);
            }
            _ => {}
        }
    }
    f64::from(covered) / f64::from(accepted)
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn captured_help_offers_what_each_version_accepts() {
    for (version, count) in [(7, 197), (9, 222), (11, 263), (12, 279), (16, 315)] {
        for names in [
            &[""][..],
            &["help-optimizers.txt", "help-params.txt"],
            &["q-optimizers-O2.txt", "q-params.txt"],
        ] {
            let sources: Vec<_> =
                names.iter().map(|name| gcc(&format!("gcc-{version}/{name}"))).collect();
            assert!(coverage(&sources, version) >= 0.98, "{sources:?}");
            assert_eq!(params(&sources), count, "{sources:?}");
        }
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn other_descriptions_offer_nothing_that_is_rejected() {
    for (source, version) in [("source/gcc-12.2.0", 12), ("ck/extract_opts_new.gcc-12.json", 12)] {
        assert!(coverage(&[gcc(source)], version) > 0.9, "{source}");
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn the_width_does_not_matter() {
    for (usual, other) in [
        ("gcc-12/help-optimizers", "gcc-12/variants/help-optimizers-columns40"),
        ("gcc-12/help-optimizers", "gcc-12/variants/help-optimizers-columns1000"),
        ("gcc-12/help-params", "gcc-12/variants/help-params-columns40"),
        ("gcc-12/help-params", "gcc-12/variants/help-params-columns1000"),
        ("gcc-12/q-optimizers-O2", "gcc-12/variants/q-optimizers-O2-columns40"),
        ("gcc-9/q-params", "gcc-9/q-params-columns40"),
    ] {
        let [usual, other] = [usual, other].map(|name| options(&[gcc(&format!("{name}.txt"))]));
        usual.values().zip(other.values()).for_each(|(a, b)| assert_eq!(a, b));
        assert_eq!(usual.len(), other.len());
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn params_def_agrees_with_the_compiler_built_from_it() {
    assert_eq!(params(&[gcc("source/gcc-4.9.3/params.def")]), 168);
    for (version, count) in [(7, 197), (9, 222)] {
        let declared = options(&[gcc(&format!("source/gcc-{version}.5.0/params.def"))]);
        let printed =
            options(&["help", "q"].map(|form| gcc(&format!("gcc-{version}/{form}-params.txt"))));
        assert_eq!((declared.len(), printed.len()), (count, count));
        for (ours, theirs) in declared.values().zip(printed.values()) {
            for key in ["spelling", "kind", "choices", "range", "help"] {
                assert_eq!(ours[key], theirs[key], "{ours}");
            }
            // The collector's defaults follow the memory of the machine.
            if ours["kind"] == "integer" && !ours["param"].as_str().unwrap().starts_with("ggc-") {
                assert_eq!(ours["defaults"], theirs["defaults"], "{ours}");
            }
        }
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn defaults_follow_the_level() {
    let options = options(&[gcc("gcc-12")]);
    let at = |spelling: &str| {
        json!(["-O0", "-O2", "-O3", "-Os"].map(|level| &options[spelling]["defaults"][level]))
    };
    assert_eq!(at("--param=max-inline-insns-auto="), json!([15, 15, 30, 15]));
    assert_eq!(at("-fgcse-after-reload"), json!([false, false, true, false]));
    assert_eq!(at("--param=logical-op-non-short-circuit="), json!([null, null, null, null]));
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn what_changes_a_program_is_offered_only_with_all() {
    let unsafe_to_tune = "-Ofast -ffast-math -fpack-struct -fpack-struct=1 -fshort-enums -fshort-wchar \
        -fno-reg-struct-return -fpcc-struct-return -fno-signed-zeros -fcx-limited-range -fwrapv \
        -fstack-protector-all -fbranch-probabilities -flive-patching -fvar-tracking -Wshadow";
    for version in ["gcc-9", "gcc-12", "gcc-16"] {
        let [safe, all] = ["--format args", "--format args --all"]
            .map(|settings| flags(&[gcc(version)], settings));
        for argument in unsafe_to_tune.split_whitespace() {
            let offered = [&safe, &all].map(|args| args.lines().any(|line| line == argument));
            assert_eq!(offered, [false, true], "{version} {argument}");
        }
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn a_folder_of_versions_is_summarised() {
    let summary = json(&[gcc("source")], "--format json");
    let versions: Vec<_> = summary.as_array().unwrap().iter().map(|row| &row["version"]).collect();
    assert_eq!(versions, ["4.9.3", "7.5.0", "9.5.0", "12.2.0", "14.2.0"]);
    assert!(refusal(&[gcc("source")], "--format args").contains("several versions"));
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn translated_help_is_named_as_such() {
    for name in ["help-optimizers", "q-optimizers-O2", "q-params"] {
        let message = refusal(&[gcc(&format!("gcc-12/variants/{name}-de.txt"))], "");
        assert!(message.contains("translated"), "{message}");
    }
}

/// Faults of CK's own extractors that the comparisons above would not show.
#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn each_option_keeps_its_own_shape_and_text() {
    let help = |version| options(&[gcc(&format!("gcc-{version}/help-optimizers.txt"))]);
    let (v7, v12, v16) = (help(7), help(12), help(16));
    assert_eq!(v12["-fira-region="]["choices"], json!(["one", "all", "mixed"]));
    assert_eq!(v12["-fstack-protector-all"]["negative"], Json::Null);
    assert_eq!(v12["-fthreadsafe-statics"]["negative"], "-fno-threadsafe-statics");
    assert!(v12.contains_key("-gstatement-frontiers") && v16.contains_key("-mscatter"));
    assert_eq!(v12["-O"]["choices"], json!(["0", "1", "2", "3", "s", "fast", "g", "z"]));
    assert_eq!(v7["-fvect-cost-model="]["kind"], "choice");
    assert!(v16.values().all(|option| !option.to_string().contains("floating- point")));
    // The entries of the levels follow this one, and they wrap too.
    let before_levels = &v16["--param=lto-partition-locality-heuristics="]["help"];
    assert!(before_levels.as_str().unwrap().ends_with(" type."), "{before_levels}");

    let scratch = specbake_testkit::Scratch::default();
    let unended = corpus_text("gcc/gcc-12/help-optimizers.txt");
    assert_eq!(options(&[scratch.write("help", unended.trim_end())]), v12);

    let manual = options(&[gcc("source/gcc-4.9.3/invoke-summary.texi")]);
    assert!(manual.contains_key("-faggressive-loop-optimizations"));
    assert!(manual.keys().all(|spelling| !spelling.contains(['@', '[', '{'])));
    let kinds = ["-finline-limit=", "-fira-region="].map(|spelling| &manual[spelling]["kind"]);
    assert_eq!(kinds, ["integer", "choice"]);
}
