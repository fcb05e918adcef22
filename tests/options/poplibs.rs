//! The options of poplibs: the built-in sparse ones, and the larger dense ones declared here.

use specbake::matmul::{DynamicMatMulOptions, PartialsType, StaticMatMulOptions};
use specbake::{Choice, Options};

fn outcome<T: Options>(
    row: &std::collections::BTreeMap<String, String>,
    print: fn(&T) -> String,
) -> Option<String> {
    let read = |text: &str| {
        T::from_pairs(text[1..text.len() - 1].split(';').filter_map(|pair| pair.split_once('=')))
            .ok()
    };
    let options = read(&row["input"])?;
    Some(match row["other"].as_str() {
        "-" => print(&options).replace('\n', "\\n"),
        other => format!("{:?}", options.cmp(&read(other)?)).to_lowercase(),
    })
}

#[test]
#[ignore = "needs SPECBAKE_CORPUS"]
fn corpus_cases_give_what_is_wanted() {
    let rows = specbake_testkit::corpus_rows("options/cases.tsv");
    assert_eq!(rows.len(), 68);
    for row in &rows {
        let got = match row["struct"].as_str() {
            "dynamic" => {
                outcome::<DynamicMatMulOptions>(row, |options| options.poplar_text().to_string())
            }
            _ => outcome::<StaticMatMulOptions>(row, |options| options.poplar_text().to_string()),
        };
        match (row["want"].as_str(), row["result"].as_str()) {
            ("err", _) | ("same", "err") => assert_eq!(got, None, "{row:?}"),
            ("ok", _) => assert!(got.is_some(), "{row:?}"),
            ("same", _) => assert_eq!(got.as_ref(), Some(&row["expected"]), "{row:?}"),
            (order, _) => assert_eq!(got.as_deref(), Some(order), "{row:?}"),
        }
    }
}

#[derive(Debug, Default, Choice)]
#[choice(rename_all = "SCREAMING_SNAKE_CASE")]
#[rustfmt::skip]
enum Pass {
    #[default] None, NoneMatmul, InferenceFwd, TrainingFwd, TrainingBwd, TrainingWu,
    FcInferenceFwd, FcTrainingFwd, FcTrainingBwd, FcTrainingWu,
}

#[derive(Debug, Options)]
#[options(rename_all = "camelCase")]
#[rustfmt::skip]
struct Dense {
    #[option(default = PartialsType::Float)] partials_type: PartialsType,
    #[option(default = 0.6, range = 0.0..)] available_memory_proportion: f64,
    plan_constraints: String,
    fully_connected_pass: Pass,
    #[option(default = true)] enable_multi_stage_reduce: bool,
    #[option(default = true)] remap_output_tensor: bool,
    #[option(key = "inputRHSIsPreArranged")] input_rhs_is_pre_arranged: bool,
    use_128_bit_conv_unit_load: bool,
    enable_fast_reduce: bool,
    gather_output: bool,
    #[option(key = "disableSRForAMPVertices")] disable_sr_for_amp_vertices: bool,
}

fn compact_json(text: &str) -> serde_json::Result<String> {
    if text.is_empty() {
        Ok(String::new())
    } else {
        text.parse().map(|tree: serde_json::Value| tree.to_string())
    }
}

#[derive(Debug, Options)]
#[options(rename_all = "camelCase")]
#[rustfmt::skip]
struct Conv {
    #[option(default = 0.6, range = 0.0..)] available_memory_proportion: f64,
    plan_constraints_output_filename: String,
    pass: Pass,
    #[option(default = PartialsType::Float)] partials_type: PartialsType,
    #[option(default = PartialsType::Float, key = "partialsType.interTile")] inter_tile: PartialsType,
    #[option(default = PartialsType::Float, key = "partialsType.interIPU")] inter_ipu: PartialsType,
    #[option(parse = compact_json)] plan_constraints: String,
    #[option(default = true)] enable_multi_stage_reduce: bool,
    #[option(default = true)] remap_output_tensor: bool,
    use_128_bit_conv_unit_load: bool,
    enable_fast_reduce: bool,
    enable_conv_dithering: bool,
    disable_transformations: bool,
    insert_transforms_cycle_count_progs: bool,
    gather_conv_output: bool,
    #[option(key = "disableSRForAMPVertices")] disable_sr_for_amp_vertices: bool,
    enable_tile_level_expand_dims: bool,
    #[option(key = "experimental.convTransformsEstimates")] conv_transforms_estimates: bool,
    #[option(key = "experimental.slicVmac16")] slic_vmac16: bool,
}

#[test]
fn the_dense_options_can_be_declared() {
    let dense = Dense::layers()
        .text("use128BitConvUnitLoad=1")
        .variables("", [("INPUT_RHS_IS_PRE_ARRANGED", "1")])
        .finish()
        .unwrap();
    assert!(dense.use_128_bit_conv_unit_load && dense.input_rhs_is_pre_arranged);
    let pairs = [
        ("pass", "FC_TRAINING_WU"),
        ("partialsType.interIPU", "half"),
        ("planConstraints", r#"{"a": [1, 2]}"#),
    ];
    let conv = Conv::from_pairs(pairs).unwrap();
    assert_eq!((conv.inter_ipu, conv.partials_type), (PartialsType::Half, PartialsType::Float));
    assert_eq!(conv.to_string().parse::<Conv>().unwrap(), conv);
    assert_eq!((dense.entries().count(), conv.entries().count()), (11, 19));
}
