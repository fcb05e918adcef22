//! The exports for Collective Knowledge.

use serde_json::{Value as Json, json};
use specbake_testkit::{Scratch, corpus_text};

use crate::{flags, gcc, json, refusal, toy};

const KEY: &str = "all_compiler_flags_desc";

#[test]
fn both_styles_have_their_keys_names_and_tags() {
    let scratch = Scratch::default();
    let sources = [toy(), scratch.write("BASE-VER", "12.2.0")];
    let new = json(&sources, "--format ck");
    assert_eq!(new["name"], "gcc-122x");
    assert_eq!(new["tags"], json!(["compiler", "gcc", "v12", "v12.2"]));
    assert_eq!(new[KEY]["##base_opt"]["choice"], json!(["-O3", "-O0", "-O1", "-O2", "-Os"]));
    assert_eq!(new[KEY]["##tree-pre"]["choice"], json!(["-ftree-pre", "-fno-tree-pre"]));
    assert_eq!(
        new[KEY]["##param_max-unroll-times"],
        json!({
            "can_omit": "yes", "default": "", "sort": 30200, "tags": ["basic", "optimization"],
            "desc": "compiler flag: --param max-unroll-times= (How often to repeat a body.)",
            "type": "integer", "explore_prefix": "--param max-unroll-times=",
            "explore_start": 1, "explore_stop": 16, "explore_step": 1,
        })
    );
    assert!(new[KEY].get("##fast-math").is_none());

    let old = json(&sources, "--format ck --ck-style old --all");
    assert_eq!(old["name"], "gcc-12.2.0-auto");
    let tags = ["##bool--fira-region=", "##param-max-unroll-times", "##bool-fast-math"]
        .map(|key| &old[KEY][key]["tags"]);
    assert_eq!(
        json!(tags),
        json!([
            ["basic", "boolean", "optimization"],
            ["basic", "parametric", "optimization"],
            ["floating-point", "boolean", "optimization"]
        ])
    );

    // A version without a dot crashes CK's own extractor.
    let short = json(&[toy(), scratch.write("BASE-VER", "14")], "--format ck");
    assert_eq!((&short["name"], &short["tags"][2]), (&json!("gcc-14x"), &json!("v14")));
}

#[test]
fn an_export_reads_back_to_the_same_arguments() {
    let scratch = Scratch::default();
    for style in ["new", "old"] {
        let file =
            scratch.write("desc.json", flags(&[toy()], &format!("--format ck --ck-style {style}")));
        assert_eq!(flags(&[file], "--format args"), flags(&[toy()], "--format args"));
    }
}

#[test]
fn the_pipeline_keeps_its_template() {
    let default = json(&[toy()], "--format ck-pipeline");
    assert_eq!(default["choices_selection"][0]["tags"], "basic,optimization");

    let scratch = Scratch::default();
    let with = |text| [toy(), "--template".into(), scratch.write("template.json", text)];
    let own = with(r#"{"seed": 7, "pipeline": {"cmd": "make", "choices_desc": {"old": 1}}}"#);
    let choices = &default["pipeline"]["choices_desc"];
    assert_eq!(choices["##compiler_flags#lto"], json(&[toy()], "--format ck")[KEY]["##lto"]);
    assert_eq!(
        json(&own, "--format ck-pipeline"),
        json!({"seed": 7, "pipeline": {"cmd": "make", "choices_desc": choices}})
    );
    assert!(refusal(&own, "").contains("only for `--format ck-pipeline`"));
    assert!(refusal(&with("[]"), "--format ck-pipeline").contains("no `pipeline` object"));
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn recorded_entries_pass_unchanged() {
    for name in ["gcc-46x", "gcc-49x", "gcc-4.9.0-auto", "gcc-7.1.0-auto"] {
        let file = format!("ck/{name}.desc.json");
        let recorded: Json = corpus_text(&format!("gcc/{file}")).parse().unwrap();
        let entries = recorded[KEY].as_object().unwrap();
        let expected: Json = entries
            .iter()
            .map(|(key, entry)| (key.replacen("##", "##compiler_flags#", 1), entry.clone()))
            .collect();
        let pipeline = json(&[gcc(&file)], "--format ck-pipeline");
        assert!(pipeline["pipeline"]["choices_desc"] == expected, "{name}");
        let page = flags(&[gcc(&file)], "--format html");
        assert!(entries.keys().all(|key| page.contains(&format!("<td>{key}</td>"))), "{name}");
        assert_eq!(page.matches("<tr><td>").count(), entries.len());
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn the_level_sorts_first_and_every_range_is_worth_searching() {
    for source in ["source/gcc-4.9.3", "gcc-9", "gcc-12", "gcc-16"] {
        let export = json(&[gcc(source)], "--format ck");
        let mut entries = export[KEY].as_object().unwrap().clone();
        let base = entries.remove("##base_opt").unwrap();
        assert!(entries.len() > 250, "{source}");
        for (key, entry) in entries {
            assert!(entry["sort"].as_u64() > base["sort"].as_u64(), "{key}");
            if entry["type"] == "integer" {
                let [start, stop] =
                    ["explore_start", "explore_stop"].map(|end| entry[end].as_u64());
                assert!(start.is_some() && start < stop, "{source}: {entry}");
            }
        }
    }
}
