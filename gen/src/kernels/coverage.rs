//! What a registry lacks or repeats, and what each operator can run on.

use std::collections::BTreeMap;

use super::model::{Kernel, Registry};

/// A report on a [`Registry`].
pub struct Coverage<'a> {
    /// Each kind of finding, with those found.
    pub findings: [(&'static str, Vec<Finding<'a>>); 4],
    /// The dtypes, starting with the wildcard.
    pub dtypes: Vec<&'a str>,
    /// An operator, a backend, and as bits, the dtypes that its kernels have there. Without
    /// operators, each kernel name stands for one.
    pub matrix: Vec<(&'a str, &'a str, u64)>,
}

/// Something about one operator or kernel.
pub struct Finding<'a> {
    /// Its name.
    pub name: &'a str,
    /// What there is to say.
    pub detail: String,
}

impl Registry {
    /// Looks the registry over.
    pub fn coverage(&self) -> Coverage<'_> {
        let (families, keys) = (self.families(), &self.keys);
        let (mut unserved, mut matrix) = (Vec::new(), Vec::new());
        for (name, operator) in self.operators_by_name() {
            let kernels = operator.kernels.iter().filter_map(|name| families.get(&**name));
            let rows = self.matrix_rows(name, kernels.flatten().copied());
            // One that names no kernel invokes another operator, and so needs none.
            if rows.is_empty() && !operator.kernels.is_empty() {
                unserved.push(Finding {
                    name,
                    detail: format!("needs {}", operator.kernels.join(" or ")),
                });
            }
            matrix.extend(rows);
        }

        let (mut shapeless, mut repeated) = (Vec::new(), Vec::new());
        for (name, kernels) in families {
            if self.operators.is_empty() {
                matrix.extend(self.matrix_rows(name, kernels.iter().copied()));
            }
            if !self.infer_meta.contains_key(name) {
                shapeless.push(Finding { name, detail: format!("line {}", kernels[0].line) });
            }
            let mut lines = BTreeMap::<_, Vec<_>>::new();
            for kernel in kernels {
                let key =
                    (keys.backends.name_of(kernel.backend), keys.layouts.name_of(kernel.layout));
                lines.entry(key).or_default().push(kernel.line.to_string());
            }
            for ((backend, layout), lines) in lines.into_iter().filter(|(_, lines)| lines.len() > 1)
            {
                repeated.push(Finding {
                    name,
                    detail: format!("{backend} {layout}: lines {}", lines.join(", ")),
                });
            }
        }

        let junk = self
            .junk
            .iter()
            .map(|(name, line, reason)| Finding { name, detail: format!("line {line}: {reason}") });
        Coverage {
            findings: [
                ("Operators without a kernel", unserved),
                ("Kernels without infer-meta", shapeless),
                ("Repeated keys", repeated),
                ("Junk rows", junk.collect()),
            ],
            dtypes: keys.dtypes.variants.iter().map(|spellings| &*spellings[0]).collect(),
            matrix,
        }
    }

    fn matrix_rows<'a>(
        &'a self,
        name: &'a str,
        kernels: impl Iterator<Item = &'a Kernel>,
    ) -> Vec<(&'a str, &'a str, u64)> {
        let mut dtypes = BTreeMap::<_, u64>::new();
        for kernel in kernels {
            *dtypes.entry(self.keys.backends.name_of(kernel.backend)).or_default() |= kernel.dtypes;
        }
        dtypes.into_iter().map(|(backend, dtypes)| (name, backend, dtypes)).collect()
    }
}
