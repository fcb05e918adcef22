//! Instruction costs, baked by the macro and by the build script.

use specbake::instructions::{Cost, Operand};

mod core {
    specbake::include_spec!("specs/core.yml");
}

mod revised {
    include!(concat!(env!("OUT_DIR"), "/revised.rs"));
}

// Found while compiling, so the cost can size an array.
const FMA: Cost = core::TABLE.find("vfmadd231pd", &[Operand::YMM; 3]).unwrap();
const ACCUMULATORS: usize = FMA.chains_to_saturate().unwrap();

pub fn tour() -> crate::Result {
    println!("== Instructions on {}", core::TABLE.name());
    for line in ["vaddpd (%rax), %ymm1, %ymm2", "add qword ptr [rdi + 8], rax", "divl %ecx"] {
        let cost = core::TABLE.lookup(line)?;
        let busy = core::Port::ALL.into_iter().filter(|&port| cost.pressure(port) > 0.0);
        let ports: Vec<_> = busy.map(core::Port::name).collect();
        let (latency, throughput) =
            cost.latency().zip(cost.throughput()).ok_or("a figure is unknown")?;
        println!(
            "{line:30} latency {latency:2}, one every {throughput} cycles, on ports {}",
            ports.join(" ")
        );
    }

    let sums = [0.0f64; ACCUMULATORS];
    let revised = revised::TABLE.lookup("vfmadd231pd %ymm0, %ymm1, %ymm2")?.chains_to_saturate();
    println!(
        "A dot product needs {} accumulators; the revised core, {}.",
        sums.len(),
        revised.unwrap_or(1)
    );
    Ok(())
}
