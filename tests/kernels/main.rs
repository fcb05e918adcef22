//! Kernel registries, through the generated table.

use proptest::prelude::*;
use specbake::Choice;
use specbake::kernels::{KernelTable, ValueType};
use specbake_gen::Builder;
use specbake_testkit::{packed_bytes, seeded};

mod registry {
    specbake::include_spec!("docs/examples/kernels.yml");
}
use registry::{Backend, DType, Layout, TABLE};

type Table = KernelTable<Backend, Layout, DType>;

fn problems(spec: &str) -> String {
    Builder::from_text("k.yml", format!("kind: kernels\n{spec}")).bake().unwrap_err().to_string()
}

#[test]
fn selects_while_compiling() {
    const FUNCTION: &str = match TABLE.select("scale", Backend::Cpu, Layout::Strided, DType::Float)
    {
        Ok(kernel) => kernel.function(),
        Err(_) => "none",
    };
    assert_eq!(FUNCTION, "scale_strided");
    let shape = TABLE.select("shape", Backend::Gpu, Layout::Strided, DType::Double).unwrap();
    assert_eq!((shape.backend(), shape.infer_meta()), (Backend::All, Some("ShapeOf")));
    let error = TABLE.select("scael", Backend::Cpu, Layout::Strided, DType::Float).unwrap_err();
    assert_eq!(error.to_string(), "no kernel is named `scael`; did you mean `scale`?");
}

#[test]
fn signatures_are_typed() {
    let signature = TABLE.operator("scale").unwrap().signature().unwrap();
    let types: Vec<_> =
        signature.arguments().map(|argument| (argument.value_type(), argument.is_list())).collect();
    assert_eq!(
        types,
        [(ValueType::Tensor, false), (ValueType::Scalar, false), (ValueType::Int32, true)]
    );
    assert_eq!(
        signature.to_string(),
        "(Tensor x, Scalar(double) by = 1.0, int[] axes = {0, 1}) -> Tensor(out)"
    );
}

#[test]
fn enums_are_options_under_any_spelling() {
    #[derive(Debug, specbake::Options)]
    struct Call {
        #[option(default = DType::Float)]
        dtype: DType,
    }
    assert_eq!("dtype=INT".parse::<Call>().unwrap().dtype, DType::Int32);
}

#[test]
fn every_mistake_of_a_spec_is_placed() {
    let report = problems(
        "ops: [{op: a, args: (Tensor)}]\nkernels:\n- a CPU\n- a CPU ALL_DTYPE f\n- {name: a}",
    );
    assert!([2, 4, 5, 6].iter().all(|line| report.contains(&format!("k.yml:{line}:"))), "{report}");
    assert!(problems("ops: [{op: a, kernal: a}]\nkernels: [a B L f]").contains("`kernel`?"));
    assert!(problems("kernels: [list.txt]").contains("`kernels: FILE`"));
    let many: String = (0..70).map(|at| format!("- a B{at} L f\n")).collect();
    assert!(problems(&format!("kernels:\n{many}")).contains("more than 64 variants"));
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn selection_follows_the_stated_order(rows in prop::collection::vec((0..3usize, 0..2usize, 1..8usize), 1..9)) {
        // The first lines number the variants as the example's enums do.
        let mut spec = "kind: kernels\nkernels:\n- x CPU STRIDED f float double\n- x GPU STRIDED f\n".to_owned();
        for (at, &(backend, layout, dtypes)) in rows.iter().enumerate() {
            let dtypes: Vec<_> = (0..3).filter(|bit| dtypes >> bit & 1 == 1).map(|bit| DType::NAMES[bit]).collect();
            spec += &format!("- k {} {} f{at} {}\n", Backend::NAMES[backend], Layout::NAMES[layout], dtypes.join(" "));
        }
        let table = Table::from_packed(packed_bytes(&Builder::from_text("k.yml", spec).bake().unwrap().source()).leak());
        for (backend, layout, dtype) in (0..18).map(|key| (key % 3, key / 3 % 2, key / 6)) {
            let keys = [backend, 0].into_iter().flat_map(|b| [layout, 0].into_iter().flat_map(move |l| [(b, l, dtype), (b, l, 0)]));
            let wanted = keys.filter_map(|(b, l, d)| rows.iter().rposition(|row| (row.0, row.1, row.2 >> d & 1) == (b, l, 1))).next();
            let got = table.select_numbered("k", [backend, layout, dtype]).ok().map(|kernel| kernel.function().to_owned());
            prop_assert_eq!(got, wanted.map(|at| format!("f{at}")));
        }
    }

    #[test]
    fn any_text_is_baked_or_refused(args in r#"\(?[aT =,(){}\[\]"'\\é]{0,20}\)?"#, line in r"[a_:<>,#\\é ]{0,24}") {
        let [args, line] = [args, line].map(serde_json::Value::from);
        for spec in [format!("ops: [{{op: a, args: {args}, output: {args}, kernel: {args}}}]\nkernels: [a B L f]"), format!("kernels: [{line}]")] {
            match Builder::from_text("k.yml", format!("kind: kernels\n{spec}")).bake() {
                Ok(baked) => prop_assert!(baked.source().contains("pub enum DType")),
                Err(error) => prop_assert!(error.problems().iter().all(|problem| problem.line() == Some(2))),
            }
        }
    }

    #[test]
    fn damaged_tables_do_not_panic(at: prop::sample::Index, byte: u8) {
        let mut bytes = packed_bytes(&Builder::new("docs/examples/kernels.yml").bake().unwrap().source());
        *at.get_mut(&mut bytes) = byte;
        if let Ok(table) = Table::try_from_packed(bytes.leak()) {
            let signatures: Vec<_> = table.operators().map(|operator| operator.signature()).collect();
            let selected: Vec<_> = table.names().map(|name| table.select_numbered(name, [1, 1, 1])).collect();
            let shown = format!("{signatures:?}{selected:?}");
            prop_assert!(shown.len() < 100_000);
        }
    }
}

#[test]
#[should_panic(expected = "of another table")]
fn bindings_refuse_the_kernel_of_another_table() {
    mod other {
        specbake::include_spec!("tests/compat/v0_2/dtypes.yml");
    }
    let kernel = other::TABLE.kernels("scale").next().unwrap();
    TABLE.bind_some(&[("scale_any", 1)]).get(kernel);
}

#[test]
fn an_order_of_fallback_is_checked() {
    let spec = "kernels: [a x ALL_LAYOUT f, a y ALL_LAYOUT g, a z ALL_LAYOUT h]\n";
    for (keys, message) in [
        ("fallback: [x, y, x]", "this would lead back to `y`"),
        ("fallback: [[x, y], [x, z]]", "`x` already falls back on `y`"),
        ("requires: {w: avx2}", "no kernel has the backend `w`"),
        ("fallback: x", "a list"),
    ] {
        assert!(problems(&format!("{spec}{keys}")).contains(message), "{keys}");
    }
    let baked =
        Builder::from_text("k.yml", format!("kind: kernels\n{spec}requires: {{x: avx521f}}"))
            .bake()
            .unwrap();
    assert!(baked.warnings()[0].to_string().contains("did you mean `avx512f`?"));
}

#[cfg(target_arch = "x86_64")]
#[test]
fn the_host_is_asked_for_its_features() {
    mod simd {
        specbake::include_spec!("docs/examples/simd.yml");
    }
    let host = simd::TABLE.dispatch_for_host();
    assert_eq!(
        host.supports(simd::Backend::Avx2),
        is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
    );
    assert!(host.supports(simd::Backend::Scalar) && !host.supports(simd::Backend::Neon));
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_schema_is_read_or_refused(schema in "(a|Tensor|->|[ ().,*!=?\\[\\]é]){0,16}") {
        let spec = format!("kind: kernels\nops: [{{func: \"{schema}\"}}]");
        let outcome = Builder::from_text("k.yml", spec).bake();
        prop_assert!(outcome.is_err() || schema.contains("->"));
    }
}
