//! Bakes the built-in specs whose features are on, as a user's build script would.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "matmul")]
    specbake_gen::Builder::new("specs/matmul.yml").crate_path("crate").strict(true).build()?;
    #[cfg(feature = "profile")]
    specbake_gen::Builder::new("specs/profile.yml").crate_path("crate").strict(true).build()?;
    Ok(())
}
