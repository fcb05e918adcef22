mod mistakes {
    specbake::include_spec!("mistakes.yml");
}

mod setting {
    specbake::include_spec!("mistakes.yml", lenient);
}

fn main() {}
