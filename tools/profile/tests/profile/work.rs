//! The flops and bytes of traced operators.

use proptest::prelude::*;
use serde_json::{Value, json};
use specbake_profile::{Column, Reader};

use crate::traces::{launch, operator, span, trace};
use crate::{read, rows};

fn one(name: &str, arguments: Value) -> String {
    let mut call = operator(name, [0, 9], arguments);
    if name.contains("::") {
        call["name"] = name.into();
    }
    trace(
        [
            call,
            span("user_annotation", "run(sq2sk5sqsq2sqsk5)(sq1sk3sqsq0sqsk3)", [0, 9], json!({})),
        ],
        &[launch("k", 1, 1.0)],
    )
}

#[test]
fn formulas_count_what_is_touched() {
    let (short, long) = (json!([1, 1, 2, 1]), json!([1, 1, 8, 1]));
    for (name, arguments, expected) in [
        ("gather", json!([[1000, 10], "0", [3, 10], "False"]), "0 180"),
        ("native_layer_norm", json!([[4, 8], "[8]", "", "", "1e-05"]), "256 128"),
        ("_fused_rms_norm_backward", json!([[4, 8], [4, 8], "[8]", [4, 1], [8], ""]), "288 224"),
        ("_grouped_mm", json!([[6, 4], [3, 4, 5], [3]]), "240 228"),
        ("_grouped_mm", json!([[2, 6], [6, 5], [3]]), "120 144"),
        ("_grouped_mm", json!([[3, 2, 4], [3, 4, 5]]), "240 228"),
        (
            "vllm::inplace_fused_experts",
            json!([[1, 4], [8, 6, 4], [8, 4, 3], [1, 2], [1, 2]]),
            "144 160",
        ),
        ("vllm::unified_attention", json!([[3, 2, 4], [3, 1, 4], [3, 1, 4]]), "224 224"),
        (
            "_flash_attention_forward",
            json!([[8, 1, 1], [8, 1, 1], [8, 1, 1], [3], [3], "4", "4", "0.", "False"]),
            "128 64",
        ),
        // A window of 2 leaves 14 of the 32 scores under the diagonal.
        (
            "flash_attn::_flash_attn_forward",
            json!([[1, 8, 1, 1], [1, 8, 1, 1], [1, 8, 1, 1], "0.", "1.", "True", "2"]),
            "56 64",
        ),
        // Of 16 scores, a mask from the first key leaves 2, and one to the last leaves 14.
        ("_scaled_dot_product_flash_attention", json!([short, long, long, "0.", "False"]), "64 40"),
        ("_scaled_dot_product_flash_attention", json!([short, long, long, "0.", "True"]), "56 40"),
        (
            "_scaled_dot_product_cudnn_attention",
            json!([short, long, long, "", "False", "0.", "True"]),
            "8 40",
        ),
    ] {
        assert_eq!(rows(&read(one(name, arguments)), "flops,bytes"), [expected], "{name}");
    }
}

#[test]
fn a_layer_of_experts_is_costed_by_the_calls_inside_it() {
    let layer = |down: [u32; 3]| {
        let calls = [
            operator("moe_forward", [0, 9], json!([[1, 4], [1, 8]])),
            operator("topk", [1, 2], json!([[1, 8], "2"])),
            operator("view", [3, 4], json!([[8, 4, 6]])),
            operator("view", [5, 6], json!([down])),
            operator("view", [10, 11], json!([[8, 3, 4]])),
        ];
        rows(&read(trace(calls, &[launch("k", 7, 1.0)])), "flops,bytes")
    };
    // The same as when the weights are arguments.
    assert_eq!(layer([8, 3, 4]), ["144 160"]);
    assert_eq!(layer([8, 5, 4]), ["0 0"]);
}

#[test]
fn a_compiled_look_up_touches_only_its_rows() {
    let text = one("x::triton_poi_fused_0", json!([[2], [1000, 4], [2, 4]]));
    assert_eq!(rows(&read(text.replacen("c10::Half", "int", 1)), "flops,bytes"), ["8 40"]);
}

#[test]
fn each_gradient_of_a_convolution_stands_on_its_kernel() {
    let arguments = json!([
        [1, 4, 5],
        [1, 2, 5],
        [4, 2, 1],
        "",
        "[1]",
        "[0]",
        "[1]",
        "False",
        "[0]",
        "1",
        "[True, True, False]"
    ]);
    let kernels = [
        launch("nchwToNhwc", 1, 9.0),
        launch("dgrad_engine", 3, 1.0),
        launch("xmma_wgrad", 5, 2.0),
    ];
    let profile = read(trace([operator("convolution_backward", [0, 9], arguments)], &kernels));
    assert_eq!(rows(&profile, "flops"), ["0", "80", "80"]);
    assert_eq!(profile.totals(&[Column::Op])[0].calls, 1);
}

#[test]
fn a_transposed_convolution_shows_in_its_shapes() {
    let arguments = json!([[1, 4, 10], [1, 2, 5], [2, 4, 2], "", "", "", "", "", "", "", ""]);
    assert_eq!(rows(&read(one("convolution_backward", arguments)), "flops"), ["320"]);
}

#[test]
fn time_without_an_estimate_is_in_no_rate() {
    let calls =
        [operator("relu", [0, 9], json!([[500]])), operator("mystery", [10, 19], json!([[7]]))];
    let text = trace(calls, &[launch("k", 1, 1.0), launch("k", 11, 3.0)]);
    let profile = read(&text);
    assert_eq!(
        (profile.estimated_share(), profile.totals(&[Column::Kernel])[0].flops_per_second()),
        (0.25, Some(5e8))
    );
    assert_eq!(json!(profile.kernels()[1].cell(Column::Flops)), Value::Null);

    let reader = Reader::new()
        .formulas("\u{feff}# Mine\r\n\r\n Aten::Myst* = 1 + 2*SIZE(0), bytes(0)/ 2 \r\n")
        .unwrap();
    assert_eq!(rows(&reader.read(text.as_bytes()).unwrap(), "flops,bytes"), ["500 2000", "15 7"]);
    assert!(reader.formulas("nothing = 1, 1").unwrap().unused_formulas().eq(["nothing"]));
}

#[test]
fn a_bad_formula_has_its_line() {
    for (formula, cause) in [
        ("a = 1", "write `NAMES"),
        ("a = sise(0), 1", "`sise` is none of"),
        ("a = dim(0), 1", "takes 2"),
        ("a = (1, 1", "`)` is missing"),
    ] {
        let message = Reader::new().formulas(&format!("\n{formula}")).unwrap_err().to_string();
        assert!(message.starts_with("line 2: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn each_replay_of_a_graph_takes_the_shapes_of_its_capture() {
    for names in [["gemm", "act"], ["", ""]] {
        let call = |name, time: u32, kernel| {
            span("cuda_runtime", name, [time, time + 1], json!({"kernel": kernel}))
        };
        let calls = [
            call("cudaLaunchKernel", 0, "before"),
            call("cudaStreamBeginCapture", 2, ""),
            operator("mm", [4, 9], json!([[2, 3], [3, 5]])),
            call("cudaLaunchKernel", 5, names[0]),
            operator("relu", [10, 14], json!([[2, 5]])),
            call("cudaLaunchKernel", 11, names[1]),
            call("cudaStreamEndCapture", 20, ""),
        ];
        let second = |time: u32| json!({"ph": "X", "cat": "kernel", "name": "act", "ts": time + 502, "dur": 1, "args": {"correlation": time}});
        let replays =
            trace([second(1), second(30)], &[launch("gemm", 1, 1.0), launch("gemm", 30, 1.0)]);
        let profile = Reader::new()
            .capture(trace(calls, &[]).as_bytes())
            .unwrap()
            .read(replays.as_bytes())
            .unwrap();
        assert_eq!(rows(&profile, "sub,op,flops"), ["0 mm 60", "0 relu 10"].repeat(2));
        assert_eq!(profile.flops_without_kernel(), 0);
        assert_eq!([&profile, &read(&replays)].map(|it| it.uncaptured_share()), [0.0, 1.0]);
        assert!(Reader::new().capture(replays.as_bytes()).is_err());
    }
}

proptest! {
    #![proptest_config(specbake_testkit::seeded(256))]

    #[test]
    fn any_formula_is_refused_or_computed(amounts in r"(size\(|dim\(0,|noted\(|min\(|largest|9{38}|[-+*/(),01é]){0,12}") {
        if let Ok(reader) = Reader::new().formulas(&format!("relu = {amounts}, 7")) {
            let profile = reader.read(one("relu", json!([[5]])).as_bytes()).unwrap();
            prop_assert!([7, 20].contains(&profile.kernels()[0].bytes()));
        }
    }
}
