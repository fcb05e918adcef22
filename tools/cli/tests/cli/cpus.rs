//! The built-in CPUs, in the command and in a user's crate.

use specbake::cpus::{self, ALL};
use specbake_testkit::Scratch;

use crate::run;

#[test]
fn every_name_is_listed_with_its_source() {
    let list = run(&["cpus"]).ok();
    let row = |name| list.lines().find(|row| row.split(' ').next() == Some(name)).unwrap();
    assert!(ALL.iter().all(|table| row(table.name()).contains("LLVM 22")));
    assert!(row("znver5").contains("borrowing its model of znver4"));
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
