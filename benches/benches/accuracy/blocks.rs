//! The corpus's loops, which were timed on a Zen 3.

use specbake::cpus::ZNVER3;
use specbake_analyze::Analyzer;
use specbake_benches::{mean_error, require};
use specbake_testkit::{TimedBlock, timed_blocks};

fn predicted(block: &TimedBlock) -> f64 {
    Analyzer::new(&ZNVER3).loops(&block.text, None).unwrap()[0].cycles().into()
}

pub fn run() {
    let blocks = timed_blocks("znver3");
    let error =
        |blocks: &[&TimedBlock]| mean_error(blocks.iter().map(|it| (predicted(it), it.measured)));
    let (all, set_aside): (Vec<_>, Vec<_>) =
        (blocks.iter().collect(), blocks.iter().filter(|it| it.is_set_aside).collect());
    require(&format!("Zen 3: % mean error on all {} blocks", all.len()), error(&all), ..=8.0);
    require(
        &format!("Zen 3: % mean error on the {} set aside", set_aside.len()),
        error(&set_aside),
        ..=8.0,
    );
    let peer = mean_error(set_aside.iter().map(|it| (it.llvm_mca.unwrap(), it.measured)));
    println!("Zen 3: % mean error of llvm-mca on those: {peer:.1}");

    let effects = timed_blocks("znver3-effects");
    let right = effects.iter().filter(|it| (predicted(it) / it.measured - 1.0).abs() <= 0.1);
    require(
        &format!("Zen 3: effects within 10%, of {}", effects.len()),
        right.count() as f64,
        32.0..,
    );
}
