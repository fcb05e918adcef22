//! `specbake kernels`, and registries in a user's crate.

use std::fs;

use specbake_testkit::{Scratch, corpus, corpus_bytes, corpus_text, workspace};

use crate::routes::{bake_thrice, package};
use crate::{piped, run, text};

const OPS: &str = "- op : add\n  infer_meta :\n    func : Broadcast\n  kernel :\n    func : add {dense -> dense} add_sr\n\
                   - api : lost\n  kernel :\n    func : lost\n";
const LIST: &str = "add CPU ALL_LAYOUT Add int\nadd CPU ALL_LAYOUT Add2 int32_t float\n\nlone GPU ALL_LAYOUT Lone\n\
                    add //x ALL_LAYOUT Add\n";

#[test]
fn takes_the_originals_flags_and_files_as_saved() {
    let scratch = Scratch::default();
    scratch.write("python/paddle/utils/code_gen/api.yaml", OPS);
    let (root, wraps) =
        (scratch.path(""), scratch.write("wrap.txt", "\u{feff}lone Wrapped\r\n\r\n"));
    let list = scratch.write(
        "list.txt",
        "\u{feff}Kernels of our build\r\n add_sr \\CPU ALL_LAYOUT F \r\nlone GPU ALL_LAYOUT L",
    );
    let flags = [
        "--paddle_root_path",
        text(&root),
        "--kernel_info_file",
        text(&list),
        "--infermeta_wrap_file",
        text(&wraps),
    ];
    assert_eq!(
        run(&[&["kernels"], &flags[..]].concat()).ok(),
        "[[\"add_sr\", \"CPU\", \"ALL_LAYOUT\", \"F\", \"Broadcast\"], [\"lone\", \"GPU\", \"ALL_LAYOUT\", \"L\", \"Wrapped\"]]\n"
    );
    assert_eq!(piped(&["kernels"], LIST.replace('\n', "\r")).ok(), piped(&["kernels"], LIST).ok());
    assert!(run(&["kernels", "--paddle_root_path", "docs"]).refused().contains("ops.yaml"));
    assert!(piped(&["kernels"], "a B L f\na CPU\n").refused().contains("stdin:2:"));
}

#[test]
fn titles_are_told_from_kernels() {
    const REST: &str = "add CPU ALL_LAYOUT Add int\n";
    let rows = |start: &str| piped(&["kernels"], format!("{start}\n{REST}")).ok();
    for title in [
        "Kernel list",
        "Our GPU kernels today",
        "kernels of our framework",
        "NAME BACKEND LAYOUT FUNCTION DTYPES",
        "Kernels\n=======\nname backend layout function",
    ] {
        assert_eq!(rows(title), rows(""), "{title}");
    }
    for kernel in ["abs CPU strided Abs", "abs tpu tiled AbsKernel", "Abs tpu tiled my_abs float"] {
        assert!(rows(kernel).contains("bs\", \""), "{kernel}");
    }
    for short in ["abs", "abs CPU", "Abs CPU STRIDED"] {
        assert!(piped(&["kernels"], format!("{short}\n{REST}")).refused().contains("stdin:1:"));
    }
}

#[test]
fn only_dtypes_become_dtypes() {
    let list = "a CPU ALL_LAYOUT A float # not int\nb CPU ALL_LAYOUT B unsigned char // no half\n\
                c CPU ALL_LAYOUT C long long __VA_ARGS__\nd CPU DKernel double int\n\
                e CPU ALL_LAYOUT double int\nf CPU ALL_LAYOUT F float #ifdef WITH_HIP\n";
    let report = piped(&["kernels", "--report", "csv"], list);
    assert_eq!(report.stderr.matches("warning: ").count(), 5, "{}", report.stderr);
    let report = report.ok().replace('"', "");
    assert!(report.starts_with("Section,Detail,Name,Backend,ALL_DTYPE,float,uint8_t,int64_t\n"));
    assert!(report.ends_with("Matrix,,c,CPU,,,,x\nMatrix,,f,CPU,,x,,\n"), "{report}");
}

#[test]
fn reports_in_each_format() {
    let scratch = Scratch::default();
    let ops = scratch.write("ops.yaml", OPS);
    let report = |format| piped(&["kernels", "--ops", text(&ops), "--report", format], LIST).ok();
    let plain = report("text");
    for part in [
        "lost needs lost",
        "lone line 4",
        "CPU ALL_LAYOUT: lines 1, 2",
        "line 5: `//x` is not a backend",
    ] {
        assert!(plain.contains(part), "{part} in {plain}");
    }
    assert!(report("csv").ends_with("\"Matrix\",\"\",\"add\",\"CPU\",\"\",\"x\",\"x\"\n"));
    assert!(
        report("markdown").contains("| Operator | Backend | ALL\\_DTYPE | int32\\_t | float |\n")
    );
}

#[test]
fn editing_the_list_breaks_a_binding() {
    let package = package("bindings");
    let spec = fs::read_to_string(workspace().join("docs/examples/kernels.yml")).unwrap();
    let pairs = r#"[("scale_any", 1), ("scale_strided", 2), ("scale_gpu", 3), ("read_shape", 4)]"#;
    let check = format!(
        "match TABLE.select(\"shape\", Backend::Cpu, Layout::Strided, DType::Float) {{ \
         ::core::result::Result::Ok(kernel) => TABLE.bind(&{pairs}).get(kernel) == 4, _ => false }}"
    );
    package.write("k.yml", &spec);
    bake_thrice(&package, &[("k", &check)]);
    for (edited, message) in [
        (spec.replace("scale_gpu", "scale_cuda"), "no kernel runs the function `scale_gpu`"),
        (spec + "  - scale XPU ALL_LAYOUT scale_xpu\n", "the function `scale_xpu` is not bound"),
    ] {
        package.write("k.yml", edited);
        let report = package.cargo(&["test", "--lib"]).unwrap_err();
        assert!(report.contains(message), "{report}");
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn joins_the_corpus_byte_for_byte() {
    let cases = fs::read_dir(corpus("kernels/cases")).unwrap().map(|case| case.unwrap().path());
    let sets = ["2022-02", "2022-03", "modern"].map(|set| corpus("kernels").join(set));
    for folder in cases.chain(sets) {
        let ops = if folder.ends_with("modern") { "ops.yaml" } else { "api.yaml" };
        let [ops, list, wraps, expected] =
            [ops, "kernels.txt", "wrap.txt", "expected.json"].map(|file| folder.join(file));
        let joined = run(&[
            "kernels",
            "--ops",
            text(&ops),
            "--kernels",
            text(&list),
            "--wraps",
            text(&wraps),
        ]);
        // The one has junk lines, and the other two keys with two functions each.
        let counts = [("2022-03", 14), ("modern", 2)];
        let warnings = counts.iter().find(|it| folder.ends_with(it.0)).map_or(0, |it| it.1);
        assert_eq!(joined.stderr.matches("warning: ").count(), warnings, "{}", joined.stderr);
        assert!(joined.ok() == fs::read_to_string(expected).unwrap(), "{}", folder.display());
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS and clippy"]
fn corpus_registries_bake_by_every_route() {
    let package = package("registries");
    for (name, set, ops) in [("modern", "modern", "ops.yaml"), ("march", "2022-03", "api.yaml")] {
        for file in [ops, "kernels.txt", "wrap.txt"] {
            package.write(&format!("{set}/{file}"), corpus_bytes(&format!("kernels/{set}/{file}")));
        }
        let spec = format!(
            "kind: kernels\nops: [{set}/{ops}]\nkernels: {set}/kernels.txt\nwraps: {set}/wrap.txt"
        );
        package.write(&format!("{name}.yml"), spec);
    }
    let select = "TABLE.select(\"abs\", Backend::Gpu, Layout::All, DType::Complex64).is_ok()";
    let clean = format!("{select} && <Backend as ::renamed::Choice>::ALL.len() == 5");
    bake_thrice(&package, &[("modern", select), ("march", &clean)]);
    package.cargo(&["clippy"]).unwrap_or_else(|error| panic!("{error}"));

    package.write("sparse.yaml", corpus_text("kernels/modern/sparse_ops.yaml"));
    let sparse = package.write("sparse.yml", "kind: kernels\nops: sparse.yaml\nkernels: [a B L f]");
    run(&["check", "--strict", text(&sparse)]).ok();
}

#[test]
fn finds_every_operator_file_and_keeps_sparse_operators_apart() {
    let root = Scratch::default();
    let entry = |op, kernel, shape| {
        format!("- op: {op}\n  infer_meta: {{func: {shape}}}\n  kernel: {{func: '{kernel}'}}\n")
    };
    for (file, text) in [
        ("ops.yaml", entry("abs", "abs", "Dense")),
        ("sparse_ops.yaml", entry("abs", "abs_coo{sparse_coo -> sparse_coo}", "Sparse")),
        ("backward.yaml", entry("abs_grad", "abs_grad", "Backward")),
        ("inconsistent/dygraph_ops.yaml", entry("add", "add", "Dynamic")),
        ("inconsistent/update_ops.yaml", "# None yet.\n".to_owned()),
        ("op_compat.yaml", "- op: abs\n".to_owned()),
    ] {
        root.write(&format!("paddle/phi/ops/yaml/{file}"), text);
    }
    let lines = ["abs", "abs_coo", "abs_grad", "add"]
        .map(|name| format!("{name} CPU ALL_LAYOUT f_{name} float\n"));
    let (list, root) = (root.write("kernels.txt", lines.concat()), root.path(""));
    let args = [
        "kernels",
        "--paddle_root_path",
        root.to_str().unwrap(),
        "--kernels",
        list.to_str().unwrap(),
    ];
    let rows: Vec<Vec<String>> = serde_json::from_str(&run(&args).ok()).unwrap();
    assert_eq!(
        rows.iter().map(|row| &*row[5]).collect::<Vec<_>>(),
        ["Dense", "Sparse", "Backward", "Dynamic"]
    );
    let report = run(&[&args[..], &["--report"]].concat()).ok();
    assert!(report.contains("\nabs ") && report.contains("\nsparse_abs "), "{report}");
}

#[test]
fn an_operator_file_without_a_readable_entry_is_refused() {
    let folder = Scratch::default();
    for text in ["- name: abs", "- func: abs", "- 1"] {
        let file = folder.write("ops.yaml", text);
        assert!(
            run(&["kernels", "--ops", file.to_str().unwrap()])
                .refused()
                .contains("no entry of this file")
        );
    }
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn reads_pytorchs_operators() {
    let file = specbake_testkit::corpus("faults/specs/native_functions.yaml");
    let rows: Vec<Vec<String>> =
        serde_json::from_str(&run(&["kernels", "--ops", file.to_str().unwrap()]).ok()).unwrap();
    let kernels = [("CPU", "stretch_out"), ("CUDA", "stretch_out"), ("MPS", "stretch_out_mps")];
    let expected = ["stretch.Tensor", "stretch.out"]
        .into_iter()
        .flat_map(|name| kernels.map(|it| [name, it.0, it.1]));
    assert!(rows.iter().map(|row| [&*row[0], &row[1], &row[3]]).eq(expected));
}
