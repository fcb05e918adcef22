//! A tour of specbake: each module bakes one kind of spec and asks it some questions.

mod cpus;
mod flags;
mod instructions;
mod kernels;
mod options;
mod table;

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn main() -> Result {
    table::tour();
    instructions::tour()?;
    cpus::tour()?;
    flags::tour()?;
    kernels::tour()?;
    options::tour()
}
