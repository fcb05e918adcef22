//! Writing the spec of what differs. Forms with the same corrections share a line.

use std::collections::BTreeMap;
use std::fmt::Write;

use specbake::instructions::InstructionTable;

use super::figure::{Figure, Verdict};
use super::machine::MACHINE;

/// What to change in one form.
#[derive(Debug, Clone, Default)]
pub struct Correction {
    pub mnemonic: String,
    /// Each operand after a space.
    pub shape: String,
    pub uops: Option<f64>,
    /// Each key and value after a comma; empty if nothing differs.
    pub figures: String,
    pub spread: f64,
}

impl Correction {
    /// With those of `figures` that differ.
    pub fn with(mut self, figures: &[Figure]) -> Self {
        for figure in figures.iter().filter(|figure| figure.verdict == Verdict::Differs) {
            let _ = write!(self.figures, ", {}", figure.entry());
            self.spread = self.spread.max(figure.spread);
        }
        self.uops.inspect(|uops| _ = write!(self.figures, ", uops: {uops}"));
        self
    }
}

pub fn write(
    base: &str,
    table: &InstructionTable,
    figures: &[Figure],
    corrections: &[Correction],
) -> String {
    let source = table.machine().source();
    let mut spec = format!(
        "# Made by `specbake measure`: what differs from `{base}`. Each percentage is the widest\n\
         # spread among the figures of its line.\n\
         kind: instructions\nextends: {base}\nsource: {}, and measurements\n",
        source.trim_end_matches(", and measurements")
    );
    let differing = figures
        .iter()
        .filter(|figure| figure.subject == MACHINE && figure.verdict == Verdict::Differs);
    for figure in differing {
        let _ = writeln!(spec, "{}  # {:.1}%", figure.entry(), 100.0 * figure.spread);
    }

    let mut forms = BTreeMap::<_, (Vec<&str>, f64)>::new();
    for one in corrections.iter().filter(|one| !one.figures.is_empty()) {
        let (shapes, spread) = forms.entry((&*one.mnemonic, &*one.figures)).or_default();
        shapes.push(&one.shape);
        *spread = spread.max(one.spread);
    }
    let mut lines = BTreeMap::<_, (Vec<&str>, f64)>::new();
    for ((mnemonic, figures), (shapes, own)) in forms {
        let (mnemonics, spread) = lines.entry((shapes.join(" |"), figures)).or_default();
        mnemonics.push(mnemonic);
        *spread = spread.max(own);
    }
    let mut lines: Vec<_> = lines.into_iter().collect();
    lines.sort_by_key(|(_, (mnemonics, _))| mnemonics[0]);
    spec.push_str(if lines.is_empty() { "forms: []\n" } else { "forms:\n" });
    for ((shapes, figures), (mnemonics, spread)) in lines {
        let head = crate::spec_head(&mnemonics);
        let _ = writeln!(
            spec,
            "  - {{form: \"{head}{shapes}\"{figures}, origin: measured}}  # {:.1}%",
            100.0 * spread
        );
    }
    spec
}
