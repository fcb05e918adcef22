//! List-schedules a block of machine code, and shows the cycles that this is predicted to save.
//!
//! Run it with `cargo run -p specbake-analyze --example schedule --features iced`.

use specbake_analyze::{Analyzer, Dependency, Error, Instruction};

/// As a simple code generator emits it: sixteen stores, and only then a long calculation.
fn machine_code() -> Vec<u8> {
    let stores = (0..16).flat_map(|field| [0x48, 0x89, 0x77, 8 * field]); // mov %rsi, N(%rdi)
    let calculation = [
        [0xc5, 0xfb, 0x59, 0xc1], // vmulsd %xmm1, %xmm0, %xmm0
        [0xc5, 0xfb, 0x58, 0xc2], // vaddsd %xmm2, %xmm0, %xmm0
        [0xc5, 0xfb, 0x5e, 0xc3], // vdivsd %xmm3, %xmm0, %xmm0
    ];
    stores.chain(calculation.into_iter().flatten()).collect()
}

/// Of the instructions that wait for nothing, always takes the one with the longest way to the end.
fn schedule(block: &[Instruction<'_>], dependencies: &[Dependency]) -> Vec<usize> {
    let mut heights = vec![0.0f32; block.len()];
    for edge in dependencies.iter().rev() {
        heights[edge.from] = heights[edge.from].max(heights[edge.to] + edge.latency);
    }
    let height = |at: usize| heights[at] + block[at].latency();
    let (mut order, mut left) = (Vec::new(), Vec::from_iter(0..block.len()));
    loop {
        let is_ready = |&at: &usize| {
            dependencies.iter().all(|edge| edge.to != at || !left.contains(&edge.from))
        };
        let Some(next) =
            left.iter().copied().filter(is_ready).min_by(|&a, &b| height(b).total_cmp(&height(a)))
        else {
            return order;
        };
        left.retain(|&at| at != next);
        order.push(next);
    }
}

fn cycles_before_and_after() -> Result<[f32; 2], Error> {
    let mut analyzer = Analyzer::new(&specbake::cpus::ZNVER3);
    let decoded = analyzer.decode(&machine_code())?;
    let (block, texts) = (decoded.instructions(), Vec::from_iter(decoded.texts()));
    let (order, critical) =
        (schedule(&block, &analyzer.dependencies(&block)), analyzer.critical_path(&block));
    for &at in &order {
        println!("{} {}", if critical.contains(&at) { '*' } else { ' ' }, texts[at]);
    }
    let scheduled: Vec<_> = order.iter().map(|&at| block[at]).collect();
    Ok([block, scheduled].map(|block| analyzer.block_cycles(&block)))
}

fn main() -> Result<(), Error> {
    let [before, after] = cycles_before_and_after()?;
    println!("{before} cycles as emitted, {after} as scheduled");
    Ok(())
}

#[test]
fn scheduling_saves_cycles() {
    let [before, after] = cycles_before_and_after().unwrap();
    assert!(after < before, "{before} {after}");
}
