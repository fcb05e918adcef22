//! Bakes the options of the GCC that is installed.

fn main() -> Result<(), specbake_gen::Error> {
    specbake_gen::build("gcc.yml")
}
