//! Options and columns: derived, and built in.

use specbake::columns::{Format, Writer};
use specbake::matmul::DynamicMatMulOptions;
use specbake::profile::Column;
use specbake::{Columns, Options};

#[derive(Debug, Options)]
#[options(rename_all = "camelCase")]
struct Plan {
    /// How many times to unroll the inner loop.
    #[option(default = 4, range = 1..=16)]
    unroll_factor: u8,
    #[option(nested)]
    matmul: DynamicMatMulOptions,
}

pub fn tour() -> crate::Result {
    println!("\n== Options");
    let plan: Plan = "unrollFactor=8, matmul.partialsType=half".parse()?;
    for (old, new) in Plan::default().diff(&plan) {
        println!("{} went from {} to {}", old.key(), old.value(), new.value());
    }
    println!("Its cache key is {:016x}. Every mistake is reported:", plan.fingerprint());
    if let Err(error) = "unrollFactor=99, matmul.sharedBukets=1".parse::<Plan>() {
        println!("{error}");
    }

    println!("\n== Columns");
    let picked = Column::select("idx,kernel,sil")?;
    let mut writer =
        Writer::new(std::io::stdout(), picked.iter().map(Column::info), Format::Fixed(44))?;
    writer.header()?;
    writer.row(["1", "ampere_sgemm_128x64_nn", "48210"])?;
    writer.row(["2", "vectorized_elementwise_kernel", "3104"])?;
    Ok(())
}
