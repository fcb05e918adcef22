//! Rules that span forms.

use std::collections::HashSet;

use super::model::{Form, Forms};
use crate::spec::{Fault, Place, Severity, Value};

/// Finding hidden forms is quadratic in this. The most in any known table is under 200.
const MAX_FORMS_PER_MNEMONIC: usize = 2048;
/// With those of the specs that it extends. The largest known tables have a tenth of that.
const MAX_FORMS: usize = 250_000;
/// A built-in table needs a twentieth of that.
const MAX_COMPARISONS: usize = 20_000_000;

/// Counts forms that are made. Past the limit it gives `None`, and the first time says why.
pub(super) fn count_forms(at: Value<'_>, count: usize) -> Option<()> {
    let forms = &at.session().budget.forms;
    let before = forms.replace(forms.get().saturating_add(count));
    if before <= MAX_FORMS && forms.get() > MAX_FORMS {
        at.report(format!("the table has more than the limit of {MAX_FORMS} forms"));
    }
    (forms.get() <= MAX_FORMS).then_some(())
}

/// Counts the forms that corrections look at, since one of a few bytes can meet thousands.
pub(super) fn count_work(at: Value<'_>, count: usize) -> Option<()> {
    let work = &at.session().budget.comparisons;
    work.set(work.get().saturating_add(count));
    if work.get() > MAX_COMPARISONS {
        let message =
            format!("the corrections meet more than the limit of {MAX_COMPARISONS} forms");
        return at.reject(message, "merge those that correct the same forms");
    }
    Some(())
}

pub(super) fn count_of_mnemonic(at: Value<'_>, name: &str, count: usize) -> Option<()> {
    (count <= MAX_FORMS_PER_MNEMONIC).then_some(()).or_else(|| {
        at.report(too_many_forms(name));
        None
    })
}

fn too_many_forms(name: &str) -> String {
    format!("`{name}` has more than the limit of {MAX_FORMS_PER_MNEMONIC} forms")
}

/// Drops the forms that an earlier one hides, and warns where their numbers differ.
pub(super) fn hidden_forms(spec: Value<'_>, forms: &mut Forms) -> Option<()> {
    // An entry with many names is hidden the same way under each, so it is reported once.
    let mut reported = HashSet::new();
    for (name, list) in forms {
        let mut kept: Vec<Form> = Vec::new();
        for form in list.drain(..) {
            let never_matches = form.operands.iter().any(|operand| operand.0 == 0);
            match kept.iter().find(|earlier| earlier.covers(&form.operands)) {
                Some(earlier)
                    if !never_matches
                        && earlier.place != form.place
                        && !same_numbers(earlier, &form) =>
                {
                    if !matches!(form.place, Place::Node(node) if !reported.insert(node)) {
                        let operands: String =
                            form.operands.iter().map(|operand| format!(" {operand}")).collect();
                        let message = format!(
                            "`{name}{operands}` is hidden by an earlier form with other numbers"
                        );
                        let fault =
                            Fault::new(Severity::Warning, spec.source(), form.place, message);
                        spec.session().report(fault.help("the first form that matches wins; remove one, or put this one first").see(earlier.place.clone()));
                    }
                }
                Some(_) => {}
                None if kept.len() == MAX_FORMS_PER_MNEMONIC => {
                    let message = too_many_forms(name);
                    spec.session().report(Fault::new(
                        Severity::Error,
                        spec.source(),
                        form.place,
                        message,
                    ));
                    return None;
                }
                None => kept.push(form),
            }
        }
        *list = kept;
    }
    Some(())
}

fn same_numbers(a: &Form, b: &Form) -> bool {
    let (a, b) = (&a.cost, &b.cost);
    (a.latency, a.throughput, &a.work, &a.operand_latencies)
        == (b.latency, b.throughput, &b.work, &b.operand_latencies)
}
