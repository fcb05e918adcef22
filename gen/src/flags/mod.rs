//! The `flags` kind: GCC's many descriptions of itself, merged into one table.

mod ck;
mod compiler;
mod draft;
mod emit;
mod help;
mod model;
mod opt;
mod pack;
mod params_def;
mod reader;
mod rules;
mod sources;
mod texi;

pub use self::compiler::Compiler;
use self::draft::Drafts;
pub use self::reader::{FlagReader, Flags};
use crate::spec::{Fields, Route};

pub(crate) fn read(spec: Fields<'_>) -> Option<Flags> {
    spec.allow_only(&["kind", "sources", "compiler"]);
    let (session, mut drafts) = (spec.value.session(), Drafts::default());
    let (listed, compiler) = (
        spec.get("sources").map(|list| list.one_or_more()).unwrap_or_default(),
        spec.get("compiler"),
    );
    if listed.is_empty() && compiler.is_none() {
        return spec
            .value
            .reject("there is nothing to read", "give `sources: [files]` or `compiler: gcc`");
    }
    for name in listed {
        let Some(text) = name.text() else { continue };
        let (path, label) = name.source().sibling(&text);
        sources::read_path(session, &path, &label, &mut drafts)
            .unwrap_or_else(|message| name.report(message));
        if session.budget.is_spent(sources::MAX_INPUT) {
            return None;
        }
    }
    if let Some(at) = compiler {
        let compiler = match session.route {
            Route::Macro => {
                return at.reject(
                    "a macro cannot notice that a compiler has changed",
                    "bake this spec from `build.rs`",
                );
            }
            Route::BuildScript => Compiler::for_target(&at.text()?, session),
            Route::Program => Compiler::new(&at.text()?),
        };
        compiler.describe(&mut drafts).map_err(|message| at.report(message)).ok()?;
    }
    Some(Flags::new(drafts))
}
