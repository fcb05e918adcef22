//! `specbake prof`.

use specbake_testkit::{corpus, corpus_rows, corpus_text};

use crate::{piped, run, text};

const EXAMPLE: &str = "docs/examples/profile.dict";
const ALL: &str = "idx,seq,altseq,tid,layer,trace,dir,sub,mod,op,kernel,params,sil,tc,device,stream,\
                   grid,block,flops,bytes";

fn prof(args: &str) -> String {
    run(&["prof", EXAMPLE].into_iter().chain(args.split(' ')).collect::<Vec<_>>()).ok()
}

#[test]
fn rows_are_picked_sorted_and_laid_out() {
    assert_eq!(prof("-c idx,SIL --top 2"), "Idx Sil(ns)\n5 9800\n1 9000\n");
    assert_eq!(prof("-c op --sort op --top 1 --csv"), "\"Op\"\n\"bias\"\n");
    assert_eq!(
        prof("-c idx,grid,op --top 1 --json"),
        "{\"idx\":5,\"grid\":[4,1,1],\"op\":\"linear\"}\n"
    );
    assert_eq!(
        prof("-c trace,kernel --top 1 -w 33").lines().nth(1),
        Some("net.py:12                 volta_ ")
    );
    assert_eq!(prof("-w -1"), prof("-w 0"));
    assert!(run(&["prof", EXAMPLE, "-w", "20"]).refused().contains("Minimum width"));
    assert_eq!(run(&["prof", EXAMPLE, "--csv", "-w", "99"]).code, 2);
}

#[test]
fn totals_have_shares_and_rates() {
    assert_eq!(
        prof("--by op --top 1").lines().nth(1),
        Some("linear 2 18800 78.33 33554432 720896 1.8T 38.3G ███████▉")
    );
    let first: serde_json::Value =
        serde_json::from_str(&prof("--by dir --sort dir --top 1 --json")).unwrap();
    assert_eq!(
        (&first["dir"], &first["calls"], &first["sil"]),
        (&"bprop".into(), &2.into(), &11500.into())
    );
    assert!(run(&["prof", EXAMPLE, "--by", "op", "--sort", "tid"]).refused().contains("no `tid`"));
    assert!(run(&["prof", EXAMPLE, "--by", "sil"]).refused().contains("add up `sil`"));
    let by_calls = prof("--by op --sort calls -w 80");
    assert!(by_calls.lines().all(|line| line.chars().count() <= 80), "{by_calls}");
    assert!(by_calls.lines().last().unwrap().starts_with("bias"), "{by_calls}");
}

#[test]
fn names_stay_text() {
    let record = r#"{'kShortName': '=1+\x1b[2J"', 'kDuration': 5, 'tid': -3}"#;
    let csv = piped(&["prof", "--csv", "-c", "kernel,tid,layer"], record).ok();
    assert_eq!(csv.lines().nth(1), Some(r#""'=1+\u{1b}[2J""","-3","-""#));
    assert!(piped(&["prof"], "\n").refused().contains("holds no GPU kernel"));
}

fn table(csv: &str) -> Vec<csv::StringRecord> {
    csv::Reader::from_reader(csv.as_bytes()).records().map(Result::unwrap).collect()
}

/// Rows where PyProf is wrong, with the right flops and bytes.
type Corrected = (&'static [usize], u64, u64);

const CORRECTED: [(&str, &[Corrected]); 2] = [
    (
        "families",
        &[
            (&[12, 57, 115, 160], 0, 0),
            (&[16, 87, 88], 243_269_632, 4 * (1024 * 464 + 1024 * 256 + 464 * 256)),
            (&[18, 85, 86], 35_782_656, 4 * (4368 * 16 + 4368 * 256 + 16 * 256)),
            (&[119, 190, 191], 339_738_624, 4 * (1536 * 288 + 1536 * 384 + 288 * 384)),
            (&[121, 188, 189], 45_355_008, 4 * (3691 * 16 + 3691 * 384 + 16 * 384)),
            (&[23], 22_806_528, 48 * 66_176),
            (&[126], 42_467_328, 48 * 130_560),
        ],
    ),
    (
        "lm",
        &[
            (&[31, 35, 64, 65, 71, 72, 23, 84, 85], 56_000_000, 4 * (200 * 200 + 2 * 700 * 200)),
            (&[41, 52, 53], 9_317_840_000, 4 * (33278 * 700 + 33278 * 200 + 700 * 200)),
            (&[12, 100, 101], 168_000_000, 4 * (600 * 700 + 600 * 200 + 700 * 200)),
            (&[17, 21, 87, 88, 92, 93], 9_800_000, 4 * 20 * (35 * 35 + 2 * 35 * 200)),
            (&[13], 420_000, 3_360_000),
            (&[24], 140_000, 1_120_000),
            (&[14], 140_000, 1_120_004),
            (&[94], 140_000, 1_680_000),
            (&[15, 16, 22], 0, 1_120_000),
            (&[18], 24_500, 200_900),
            (&[19], 980_000, 294_000),
            (&[90, 91], 980_000, 490_000),
            (&[20, 89], 122_500, 196_000),
            (&[25], 24_500, 98_000),
            (&[26], 24_500, 196_004),
            (&[44], 489_186_600, 279_535_200),
            (&[48], 489_186_600, 465_892_000),
        ],
    ),
];

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn output_is_pyprofs_but_for_its_bugs() {
    for (name, corrected) in CORRECTED {
        let file = corpus(&format!("profile/pyprof/{name}.dict"));
        let golden = |kind| corpus_text(&format!("profile/pyprof/{name}.{kind}"));
        let prof = |args: &[&str]| run(&[&["prof", text(&file)], args].concat()).ok();
        let (ours, theirs) = (table(&prof(&["--csv", "-c", ALL])), table(&golden("all.csv")));
        let (plain, golden_plain) = (prof(&[]), golden("default.txt"));
        assert_eq!((ours.len(), plain.lines().next()), (theirs.len(), golden_plain.lines().next()));
        let lines = plain.lines().zip(golden_plain.lines()).skip(1);
        for (row, ((ours, theirs), lines)) in (1..).zip(ours.iter().zip(&theirs).zip(lines)) {
            let mut right: Vec<_> = theirs.iter().map(str::to_owned).collect();
            let figures = corrected.iter().find(|(rows, ..)| rows.contains(&row));
            for (at, figure) in [(18, figures.map(|it| it.1)), (19, figures.map(|it| it.2))] {
                right[at] = figure.map_or(right[at].replace(".0", ""), |it| it.to_string());
            }
            if figures.is_some() && right[11].starts_with("T=[") {
                // Costed by an inner marker, which also has the shapes.
                assert!(!ours[11].starts_with("T=["), "{name} {row}");
                right[11] = ours[11].to_owned();
                right[13] = if ours[10].contains("gemm") { "0" } else { "-" }.to_owned();
            } else {
                assert_eq!(lines.0, lines.1);
            }
            assert_eq!(ours, &right, "{name} {row}");
        }
        // PyProf leaves the spaces out of its sum, so its layout is ours at a larger width.
        let (fixed, golden_fixed) = (prof(&["-w", "158"]), golden("w150.txt"));
        assert_eq!(
            fixed.lines().take(6).collect::<Vec<_>>(),
            golden_fixed.lines().take(6).collect::<Vec<_>>()
        );
        assert!(
            prof(&["-w", "260", "-c", ALL])
                .lines()
                .all(|line| specbake::columns::text_width(line) <= 260)
        );
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn every_case_gives_what_is_right() {
    for case in corpus_rows("profile/cases/cases.tsv") {
        let file = corpus(&format!("profile/cases/{}", case["file"]));
        let outcome = run(&["prof", text(&file), "-c", "kernel,tc,flops,bytes", "--csv"]);
        let (rows, ending) = match case["file"].split('.').next().unwrap() {
            "error_text" | "expression" => (0, ": line 1"),
            "backslash" | "bare_quote" | "bad_utf8" => (0, ": line 2,"),
            "linear_bytes" => (1, "0,60,124"),
            "matmul_batch_bytes" => (1, "0,480,992"),
            "unknown_linear_kernel" => (1, "scal_kernel,-,0,0"),
            "conv_mixed_dtype" => (1, "-,7776,888"),
            "conv_hopper" => (1, "1,7776,888"),
            "conv_float_flops" => (1, "-,7776,1776"),
            "bfloat16" => (1, "-,4,16"),
            "add_alpha" => (1, "-,4,52"),
            "mul_backward" => (2, "-,4,48"),
            "lerp" => (1, "-,12,52"),
            "csv_quote" => (1, "say\"hi\",-,4,32"),
            "blank_line" => (2, "-,4,32"),
            other => panic!("no answer for {other}"),
        };
        if rows == 0 {
            assert!(outcome.refused().contains(ending), "{}", case["file"]);
        } else {
            let table = table(&outcome.ok());
            let last = table[table.len() - 1].iter().collect::<Vec<_>>().join(",");
            assert!(table.len() == rows && last.ends_with(ending), "{}: {last}", case["file"]);
        }
    }
}

#[test]
fn each_view_of_a_trace() {
    let scratch = specbake_testkit::Scratch::default();
    let trace = |name, microseconds: u32| {
        let kernel = |start| {
            format!(
                r#"{{"ph":"X","cat":"kernel","name":"k","ts":{start},"dur":{microseconds},"args":{{"device":0}}}}"#
            )
        };
        scratch.write(name, format!("[{},{}]", kernel(0), kernel(9))).to_str().unwrap().to_owned()
    };
    let (new, old) = (trace("new", 1), trace("old", 3));
    let prof = |more: &[&str]| crate::run(&[&["prof", &new], more].concat());
    let json = |more: &[&str]| prof(more).ok().parse::<serde_json::Value>().unwrap();

    assert!(prof(&[]).stderr.contains("idle for 80% of the time"));
    let ranks = json(&[&old, "--timeline", "--json"]);
    assert_eq!([&ranks["devices"][0]["idle_ns"], &ranks["skew_ns"]], [8000, 4000]);
    assert_eq!(json(&["--against", &old, "--json"])["change"], -4000);
    assert!(json(&["--by=kernel", "--json"])["flops"].is_null());
    assert!(prof(&["--roofline"]).refused().contains("give `--gpu NAME`"));
    assert!(json(&["--roofline", "--gpu=H100", "--json"])["bound"].is_null());
    prof(&["--html", &new]).refused();
    assert!(prof(&["--steps=2"]).refused().contains("it has no steps"));
}
