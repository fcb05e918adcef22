//! A kernel registry, with Rust functions bound to it while the crate is compiled.

mod registry {
    specbake::include_spec!("specs/kernels.yml");
}
use registry::{Backend, Bindings, DType, Layout, TABLE};

static RUN: Bindings<fn(&mut [f32])> =
    TABLE.bind(&[("relu_scalar", scalar), ("relu_packed", packed)]);

fn scalar(values: &mut [f32]) {
    values.iter_mut().for_each(|value| *value = value.max(0.0));
}

fn packed(values: &mut [f32]) {
    values.chunks_mut(4).for_each(scalar);
}

pub fn tour() -> crate::Result {
    println!("\n== Kernels");
    let kernel = TABLE.select("relu", Backend::Cpu, Layout::Packed, DType::Float)?;
    let mut values = [-1.0, 2.0];
    RUN.get(kernel)(&mut values);
    println!("{} gives {values:?}", kernel.function());
    if let Some(signature) = kernel.operator().and_then(|operator| operator.signature()) {
        println!("relu{signature}");
    }
    if let Err(error) = TABLE.select("relu", Backend::Gpu, Layout::Packed, DType::Double) {
        println!("{error}");
    }
    Ok(())
}
