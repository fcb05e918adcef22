//! Rows by the mnemonic under which a table declares their instruction.

use std::collections::HashMap;

use specbake::instructions::{Form, InstructionTable, Operand};

use super::row::Row;

pub struct Index<'a> {
    rows: HashMap<String, Vec<&'a Row>>,
}

impl<'a> Index<'a> {
    /// Rows of instructions that `table` lacks are left out.
    pub fn new(table: &InstructionTable, all: &'a [Row]) -> Self {
        let spellings = specbake_gen::__internal::spellings(table.isa());
        let mut rows = HashMap::<_, Vec<_>>::new();
        for row in all.iter().filter(|row| table.find(&row.mnemonic, &row.operands).is_some()) {
            let others = spellings.iter().filter(|(alias, _)| *alias == row.mnemonic);
            let mut names = [&row.mnemonic].into_iter().chain(others.map(|(_, name)| name));
            let declares = |name: &&String| {
                table.contains(name) && table.forms(name).any(|form| accepts(&form, &row.operands))
            };
            if let Some(name) = names.find(declares) {
                rows.entry(name.clone()).or_default().push(row);
            }
        }
        Self { rows }
    }

    pub fn len(&self) -> usize {
        self.all().count()
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Row> {
        self.rows.values().flatten().copied()
    }

    pub fn named(&self, name: &str) -> &[&'a Row] {
        self.rows.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn get(&self, name: &str, operands: &[Operand]) -> Option<&'a Row> {
        self.named(name).iter().copied().find(|row| row.operands == operands)
    }
}

pub fn accepts(form: &Form, operands: &[Operand]) -> bool {
    form.operands().len() == operands.len()
        && form.operands().zip(operands).all(|(pattern, &operand)| pattern.accepts(operand))
}
