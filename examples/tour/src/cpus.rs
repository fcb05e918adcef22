//! Built-in CPUs, which need no spec, and the loop analyser.

use specbake::cpus;
use specbake_analyze::Analyzer;

const DOT_PRODUCT: &str = "
.L3: vmovupd (%rdi,%rax), %ymm1
     vfmadd231pd (%rsi,%rax), %ymm1, %ymm0
     addq $32, %rax
     cmpq %rdx, %rax
     jne .L3";

pub fn tour() -> crate::Result {
    println!("\n== A dot product on two built-in CPUs");
    for table in [&cpus::HASWELL, &cpus::ZNVER3] {
        let bounds = Analyzer::new(table).loops(DOT_PRODUCT, None)?[0].cheapest();
        println!(
            "{:8} {} cycles per iteration, bound by {}; its ports would allow {}",
            table.name(),
            bounds.cycles(),
            bounds.bottleneck(),
            bounds.ports()
        );
    }
    Ok(())
}
