//! Timelines, rooflines, changes and the page.

use proptest::prelude::*;
use serde_json::{Value, json};
use specbake_profile::{Activity, Bound, Column, Profile};

use crate::traces::{launch, operator, span, trace};
use crate::{read, rows};

fn on_gpu(category: &str, name: &str, time: [u32; 2]) -> Value {
    span(category, name, time, json!({"device": 0}))
}

proptest! {
    #![proptest_config(specbake_testkit::seeded(128))]

    #[test]
    fn times_agree_with_a_count_of_each_microsecond(events in prop::collection::vec((0..4usize, 0..60u32, 0..12u32), 1..12)) {
        const KINDS: [[&str; 2]; 4] = [["kernel", "k"], ["gpu_memset", "Memset"], ["kernel", "ncclDevKernel"], ["gpu_memcpy", "Memcpy"]];
        let spans = events.iter().map(|&(kind, start, len)| on_gpu(KINDS[kind][0], KINDS[kind][1], [start, start + len]));
        let device = Activity::of(&[read(trace(spans, &[]))]).unwrap().devices.remove(0);
        let (first, last) = (events.iter().map(|it| it.1).min().unwrap(), events.iter().map(|it| it.1 + it.2).max().unwrap());
        let mut counted = [0; 4];
        for time in first..last {
            let running = events.iter().filter(|&&(_, start, len)| (start..start + len).contains(&time));
            counted[running.map(|it| it.0.saturating_sub(1)).min().unwrap_or(3)] += 1000;
        }
        prop_assert_eq!([device.compute_ns, device.exposed_communication_ns, device.exposed_memcpy_ns, device.idle_ns], counted);
    }
}

#[test]
fn a_gap_names_what_the_host_did_and_steps_can_be_picked() {
    let spans = [
        span("user_annotation", "ProfilerStep#3", [0, 10], json!({})),
        span("user_annotation", "ProfilerStep#4", [10, 900], json!({})),
        span("cuda_runtime", "cudaMalloc", [550, 800], json!({})),
        span("cpu_op", "aten::brief", [502, 510], json!({})),
    ];
    let mut profile = read(trace(spans, &[launch("a", 1, 1.0), launch("b", 302, 1.0)]));
    let gap =
        Activity::of(std::slice::from_ref(&profile)).unwrap().devices.remove(0).gaps.remove(0);
    assert_eq!(
        (gap.idle_ns, &*gap.host.join(" "), &*gap.next),
        (300_000, "ProfilerStep#4 cudaMalloc", "b")
    );
    assert!(profile.keep_steps(|step| step == 9).unwrap_err().to_string().contains("from 3 to 4"));
    profile.keep_steps(|step| step == 3).unwrap();
    assert_eq!(rows(&profile, "kernel"), ["a"]);
}

#[test]
fn the_rank_that_comes_first_waits() {
    let rank = |joins| {
        read(trace(
            [on_gpu("kernel", "k", [0, joins]), on_gpu("kernel", "rcclKernel", [joins, 10])],
            &[],
        ))
    };
    let activity = Activity::of(&[rank(2), rank(7)]).unwrap();
    let waiting = Vec::from_iter(activity.devices.iter().map(|it| (it.rank, it.waiting_ns)));
    assert_eq!(
        (activity.skew_ns, waiting),
        (Some(5000), vec![(Some(0), Some(5000)), (Some(1), Some(0))])
    );
    let records = read("{'kShortName': 'k', 'kDuration': 1}");
    assert!(Activity::of(&[records]).unwrap_err().to_string().contains("no start times"));
}

fn layer(product_microseconds: f64) -> Profile {
    let calls = [
        operator("mm", [0, 9], json!([[1000, 1000], [1000, 1000]])),
        operator("relu", [10, 19], json!([[1_000_000]])),
    ];
    let text = trace(calls, &[launch("h16816gemm", 1, product_microseconds), launch("k", 11, 1.0)]);
    read(text.replacen('{', r#"{"deviceProperties": [{"id": 0, "name": "NVIDIA H100 PCIe"}], "#, 1))
}

#[test]
fn the_roofline_goes_by_the_device_and_the_type() {
    let profile = layer(10.0);
    let roofs = profile.roofline(&[Column::Op], &profile.peaks().unwrap());
    // 6 MB at 2 TB/s take 3 µs, and 2 GFLOP at 756 TFLOP/s less.
    let found = Vec::from_iter(
        roofs.iter().map(|roof| (roof.bound, (roof.share_of_peak.unwrap() * 100.0).round())),
    );
    assert_eq!(found, [(Some(Bound::Memory), 30.0), (Some(Bound::Memory), 200.0)]);
    assert_eq!(
        profile.roofline(&[Column::Op], &"100:9000".parse().unwrap())[0].bound,
        Some(Bound::Compute)
    );
}

#[test]
fn a_device_without_a_name_is_known_by_its_chip() {
    let peaks = |units: u32| {
        let device =
            json!({"id": 0, "name": "", "numSms": units, "totalGlobalMem": 206_141_652_992u64});
        let text = trace([], &[launch("k", 1, 1.0)]);
        read(text.replacen('{', &format!(r#"{{"deviceProperties": [{device}], "#), 1)).peaks()
    };
    assert_eq!([peaks(304), peaks(80)], ["mi300x".parse().ok(), None]);
}

#[test]
fn only_what_changed_is_listed() {
    let (old, new) = (layer(10.0), layer(4.0));
    let changes = Vec::from_iter(
        new.changes(&old, &[Column::Op]).iter().map(|it| (it.key[0].to_string(), it.added())),
    );
    assert_eq!(changes, [("mm".to_owned(), -6000)]);
}

#[cfg(unix)]
#[test]
#[ignore = "needs Chromium"]
fn the_page_takes_100_000_kernels_and_names_stay_text() {
    const MARKUP: &str = "</script><!--<img src=x>{data}</body>";
    const VISIT: &str = r##"<script>
const count = selector => document.querySelectorAll(selector).length, cell = () => document.querySelector("#kernels tbody td").textContent;
const seen = [count("img"), count("circle"), count("#kernels tbody tr"), cell()];
document.querySelector("#kernels th").click();
const canvas = document.querySelector("canvas");
seen.push(cell().startsWith("</script" + ">"), canvas.getContext("2d").getImageData(200, 10, 1, 1).data[3] > 0, performance.getEntriesByType("resource").length);
document.documentElement.textContent = `\n${seen.join(" ")}\n`;
</script>"##;
    let kernels = (0..100_000).map(|at| {
        span("kernel", &format!("k{at}"), [at, at + 1], json!({"device": 0, "stream": 7}))
    });
    let spans = kernels.chain([operator("relu", [0, 9], json!([[5]]))]);
    let profile = read(trace(spans, &[launch(MARKUP, 1, 0.5), launch("longest", 20, 9.0)]));
    let page = profile.html(Some(&"h100".parse().unwrap()));
    assert_eq!(specbake_testkit::visit(&page, VISIT), ["0 1 301 longest true true 0"]);
}
