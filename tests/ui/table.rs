mod calls {
    specbake::include_spec!("rows.yml");
}

fn main() {}
