//! A first crate, which `.ci/install` builds outside the checkout.

mod by_macro {
    specbake::include_spec!("specs/tuned.yml");
}

mod by_script {
    include!(concat!(env!("OUT_DIR"), "/tuned.rs"));
}

#[derive(Debug, specbake::Options)]
struct Plan {
    #[option(default = 4, range = 1..=8)]
    unroll: u8,
}

fn main() {
    let latencies = [&by_macro::TABLE, &by_script::TABLE, &specbake::cpus::ZNVER3]
        .map(|table| table.lookup("imul %rax, %rbx").unwrap().latency());
    assert_eq!(latencies, [Some(7.0), Some(7.0), Some(3.0)]);
    assert_eq!("unroll=2".parse::<Plan>().unwrap().unroll, 2);
    assert!("unroll=9".parse::<Plan>().is_err());
}
