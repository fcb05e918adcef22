//! Bakes the specs that `src/` takes in with `include!`.

fn main() -> Result<(), specbake_gen::Error> {
    specbake_gen::build("specs/revised.yml")
}
