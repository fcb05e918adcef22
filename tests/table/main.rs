//! Tables of rows: what is read, what is refused, and what the keys find.

mod keys;
mod problems;
mod reading;

use specbake_gen::{Baked, Builder, Error};
use specbake_testkit::Scratch;

/// Bakes a table of the file `name`. `rest` is the spec but for its kind, name and rows.
fn bake(name: &str, data: impl AsRef<[u8]>, rest: &str) -> Result<Baked, Error> {
    let folder = Scratch::default();
    folder.write(name, data);
    folder.write("t.yml", format!("kind: table\nname: Row\nrows: {name}\n{rest}"));
    Builder::new("t.yml").relative_to(folder.path("")).bake()
}

/// The generated code without its heading, which names the inputs.
#[track_caller]
fn code(name: &str, data: impl AsRef<[u8]>, rest: &str) -> String {
    let source = bake(name, data, rest).unwrap_or_else(|error| panic!("{error}")).source();
    source[source.find("pub struct Row").unwrap()..].to_owned()
}
