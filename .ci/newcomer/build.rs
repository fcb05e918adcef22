fn main() -> Result<(), specbake_gen::Error> {
    specbake_gen::build("specs/tuned.yml")
}
