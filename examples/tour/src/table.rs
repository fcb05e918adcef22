//! A table of your own, from a CSV file.

mod syscalls {
    specbake::include_spec!("specs/syscalls.yml");
}
use syscalls::{Group, Syscall, TABLE};

// Found while compiling: a misspelt name would stop the build.
const OPEN: Syscall = TABLE.get("open").unwrap();

pub fn tour() {
    println!("== A table");
    println!("{OPEN:?}");
    if let Some(newer) = OPEN.replaced_by() {
        println!(
            "use {} ({}), with {} arguments",
            newer.name(),
            newer.number(),
            newer.arguments().len()
        );
    }
    println!(
        "on files: {:?}\n",
        TABLE.by_group(Group::File).map(Syscall::name).collect::<Vec<_>>()
    );
}
