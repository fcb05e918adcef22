//! A tour of specbake: each module bakes one kind of spec and asks it some questions.

mod flags;
mod instructions;
mod options;

type Result = std::result::Result<(), Box<dyn std::error::Error>>;

fn main() -> Result {
    instructions::tour()?;
    flags::tour()?;
    options::tour()
}
