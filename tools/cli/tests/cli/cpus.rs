//! The built-in CPUs, in the command and in a user's crate.

use std::collections::BTreeMap;
use std::process::Command;

use specbake::cpus::{self, ALL};
use specbake::instructions::{Cost, Isa, LookupErrorKind};
use specbake_testkit::Scratch;

use crate::{piped, run};

#[test]
fn every_name_is_listed_with_its_source() {
    let list = run(&["cpus"]).ok();
    let row = |name| list.lines().find(|row| row.split(' ').next() == Some(name)).unwrap();
    assert!(ALL.iter().all(|table| row(table.name()).contains("LLVM 22")));
    assert!(row("znver5").contains("AIDA64") && row("skylake").contains("uops.info"));
    assert!(row("raptorlake").ends_with("borrows the table of alderlake"));
    let borrowed = run(&["lookup", "--cpu", "RaptorLake", "nop"]);
    assert!(borrowed.stderr.contains("borrows the table of `alderlake`"));
    assert!(
        run(&["lookup", "--cpu", "zenver3", "nop"]).refused().contains("did you mean `znver3`")
    );
    let native = run(&["lookup", "--cpu", "native", "nop"]);
    assert_eq!(native.code == 0, cpus::native().is_some(), "{}", native.stderr);
}

#[test]
fn a_table_holds_only_what_its_core_can_run() {
    for (line, with, without) in [
        ("vfmadd231pd %zmm0, %zmm1, %zmm2", "skylake-avx512", "haswell"),
        ("vaddpd %ymm0, %ymm1, %ymm2{%k1}", "znver4", "znver3"),
        ("vpternlogd $1, %xmm0, %xmm1, %xmm2", "icelake-server", "alderlake"),
        ("adcx %rax, %rbx", "broadwell", "haswell"),
        ("vpermb %zmm0, %zmm1, %zmm2", "icelake-server", "cascadelake"),
        ("sha256msg1 %xmm0, %xmm1", "znver2", "skylake"),
        ("fadd z0.d, z1.d, z2.d", "neoverse-v1", "neoverse-n1"),
        ("histcnt z0.s, p0/z, z1.s, z2.s", "neoverse-v2", "a64fx"),
    ] {
        let finds = |name| cpus::by_name(name).unwrap().lookup(line).is_ok();
        assert_eq!([finds(with), finds(without)], [true, false], "{line}");
    }
}

#[test]
fn a_core_is_found_by_what_people_call_it() {
    for (name, core) in [
        ("zen4", "znver4"),
        ("SPR", "sapphirerapids"),
        ("graviton3", "neoverse-v1"),
        ("M1", "apple-m1"),
        ("skx", "skylake-avx512"),
        ("core-avx2", "haswell"),
        ("arrowlake-s", "arrowlake"),
        ("cobalt-100", "neoverse-n2"),
    ] {
        let answer = |name| run(&["lookup", "--cpu", name, "add"]).ok();
        assert_eq!(answer(name), answer(core), "{name}");
    }
    assert!(run(&["lookup", "--cpu", "btver2", "nop"]).refused().contains("no built-in table"));
}

#[test]
#[ignore = "a later rustc may know more CPUs"]
fn every_name_of_rustc_has_a_meaning() {
    for target in ["x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"] {
        let list = printed("rustc", &["--print", "target-cpus", "--target", target]);
        let names = list.lines().skip(1).filter_map(|line| line.split_whitespace().next());
        let (known, unknown): (Vec<_>, _) =
            names.partition(|&name| name == "native" || specbake_cpus::meaning(name).is_some());
        assert!(known.len() > 50 && unknown.is_empty(), "{unknown:?}");
    }
}

fn printed(program: &str, args: &[&str]) -> String {
    String::from_utf8(Command::new(program).args(args).output().unwrap().stdout).unwrap()
}

#[test]
#[ignore = "needs Debian's libc and binutils, for x86-64 and AArch64"]
fn all_of_libc_is_found_or_cannot_run() {
    for (isa, objdump, library) in [
        (Isa::X86, "objdump", "/usr/lib/x86_64-linux-gnu/libc.so.6"),
        (Isa::AArch64, "aarch64-linux-gnu-objdump", "/usr/aarch64-linux-gnu/lib/libc.so.6"),
    ] {
        let listing = printed(objdump, &["-d", "--no-show-raw-insn", "--no-addresses", library]);
        let code = listing.lines().filter_map(|line| line.strip_prefix('\t'));
        // Lines that differ only in a comment or a symbol have one cost.
        let lines: BTreeMap<_, _> = code.map(|line| (line.split('<').next(), line)).collect();
        assert!(lines.len() > 10_000, "{library}");
        let tables: Vec<_> = ALL.iter().filter(|table| table.isa() == isa).collect();
        let is_served = |line: &str| {
            let errors: Vec<_> =
                tables.iter().filter_map(|table| table.lookup(line).err()).collect();
            errors.iter().all(|error| error.kind() == LookupErrorKind::NoInstruction)
                || errors.len() < tables.len() && errors.iter().all(|it| it.core_cannot_run_it())
        };
        let missed: Vec<_> = lines.into_values().filter(|line| !is_served(line)).collect();
        assert!(missed.is_empty(), "{missed:#?}");
    }
}

#[test]
fn what_a_core_lacks_is_said_so() {
    let line = "vaddpd %zmm0, %zmm1, %zmm2";
    assert!(run(&["lookup", "--cpu", "znver3", line]).stdout.contains("this core cannot run it"));
    assert!(piped(&["analyze", "--cpu", "znver3"], line).ok().contains("this core cannot run it"));
}

/// From bug reports against LLVM's models, and from published measurements.
#[test]
fn figures_that_models_had_wrong() {
    let [latency, throughput] = [Cost::latency, Cost::throughput];
    for (core, line, figure, right) in [
        ("sapphirerapids", "vdivpd %zmm1, %zmm2, %zmm3", throughput, 16.0),
        ("sapphirerapids", "vfmadd231pd %zmm1, %zmm2, %zmm3", throughput, 0.5),
        ("sapphirerapids", "xorq %rax, %rbx", latency, 1.0),
        ("alderlake", "vdivpd %ymm1, %ymm2, %ymm3", throughput, 8.0),
        ("znver5", "vfmadd231pd %zmm1, %zmm2, %zmm3", throughput, 0.5),
        ("znver3", "vextractf128 $1, %ymm0, %xmm1", latency, 3.0),
        ("znver3", "vpgatherdd %ymm2, (%rdi,%ymm1,4), %ymm0", throughput, 8.0),
        ("neoverse-v2", "aese v0.16b, v1.16b", latency, 2.0),
        ("neoverse-v2", "fmulx d0, d1, d2", latency, 3.0),
        ("neoverse-v1", "ldrh w0, [x1, x2, lsl #1]", latency, 5.0),
        ("apple-m1", "fmla v0.4s, v1.4s, v2.4s", latency, 4.0),
        ("apple-m1", "fmla v0.4s, v1.4s, v2.4s", throughput, 0.25),
    ] {
        let cost = cpus::by_name(core).unwrap().lookup(line).unwrap();
        assert_eq!(figure(&cost), Some(right), "{core}: {line}");
    }
}

#[test]
fn rare_forms_are_covered() {
    for (core, line) in [
        ("neoverse-v2", "pmull v0.1q, v1.1d, v2.1d"),
        ("neoverse-n1", "sha256h q0, q1, v2.4s"),
        ("apple-m1", "eor3 v0.16b, v1.16b, v2.16b, v3.16b"),
        ("neoverse-v3", "setf8 w0"),
        ("znver1", "vfmaddps %xmm0, %xmm1, %xmm2, %xmm3"),
        ("znver3", "sha256rnds2 %xmm1, %xmm2"),
    ] {
        let cost = cpus::by_name(core).unwrap().lookup(line);
        assert!(cost.is_ok_and(|cost| cost.latency().is_some()), "{core}: {line}");
    }
    assert_eq!(cpus::SKYLAKE.lookup("xchg %ax,%ax").ok(), cpus::SKYLAKE.lookup("nop").ok());
    let widths =
        [cpus::SKYLAKE, cpus::CASCADELAKE, cpus::ICELAKE_CLIENT, cpus::APPLE_M1, cpus::ZNVER5];
    assert_eq!(widths.map(|it| it.machine().issue_width().unwrap()), [4.0, 4.0, 5.0, 8.0, 8.0]);
}

#[test]
fn an_import_warns_of_a_bad_row_and_reaches_lookup() {
    let csv = "instruction,latency,throughput,uops,ports\n\"ADD (R64, R64)\",soon,1,1,\n\
               \"IMUL (R64, R64)\",7,1.00,1 / 1,1*p1";
    let scratch = Scratch::default();
    let spec = scratch.path("newer.yml");
    let import = piped(&["import", "uops-info", "--cpu", "hsw", "-o", crate::text(&spec)], csv);
    assert!(import.stderr.contains(":2: skipped: `soon` is not a latency"), "{}", import.stderr);
    let line = run(&["lookup", "--table", crate::text(&spec), "--json", "imul rax, rbx"]).ok();
    let answer: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert_eq!(answer["latency"], 7.0);
    assert_eq!(answer["origins"]["latency"]["source"], "uops.info");
}

#[test]
fn a_missing_llvm_is_explained() {
    let message =
        run(&["import", "llvm", "--cpu", "znver3", "--llvm-mca", "no-such-program"]).refused();
    assert!(message.contains("apt install llvm-22"), "{message}");
}

#[test]
#[cfg(unix)]
fn an_old_llvm_is_explained() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::default();
    let old = scratch.write("llvm-mca", "#!/bin/sh\necho 'Debian LLVM version 14.0.6'");
    std::fs::set_permissions(&old, PermissionsExt::from_mode(0o755)).unwrap();
    let message =
        run(&["import", "llvm", "--cpu", "znver3", "--llvm-mca", crate::text(&old)]).refused();
    assert!(message.contains("version 14.0.6, which is too old; install LLVM 22"), "{message}");
}

#[test]
#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
fn a_no_std_crate_gets_its_one_cpu_and_its_target() {
    let manifest = "[dependencies]\nspecbake = { path = \"ROOT\", default-features = false, \
                    features = [\"cpu-neoverse-v2\", \"cpu-target\"] }";
    let package = Scratch::package("one-cpu", manifest);
    // With `--target`, the flags do not reach the build script, which must run on any host.
    let check = |cpu: &str, claims: &str| {
        package.write(
            "src/lib.rs",
            format!("#![no_std]\nuse specbake::cpus::*;\nconst _: () = assert!({claims});"),
        );
        let flags = format!("build.rustflags=['-Ctarget-cpu={cpu}']");
        package
            .cargo(&["check", "--target", "x86_64-unknown-linux-gnu", "--config", &flags])
            .unwrap();
    };
    check(
        "x86-64-v3",
        r#"TARGET.is_none() && ALL.len() == 1 && NEOVERSE_V2.contains("fmla") && by_name("znver3").is_none()"#,
    );
    check("raptorlake", r#"matches!(TARGET.unwrap().name().as_bytes(), b"alderlake")"#);
}
