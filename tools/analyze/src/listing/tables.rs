//! Jump tables, and which computed jump uses which.

use rustc_hash::FxHashMap;

use super::code::{Listing, Target};
use crate::flow::MAX_CASES;
use crate::symbols::{in_symbol, is_block};

/// The instructions before a jump in which it reads its table.
const LEAD_IN: usize = 8;
/// How many mentions of tables are looked through for a jump's own.
const LOOK_BACK: usize = 64;

/// By the label of each table: the instruction that it follows, and its entries.
#[derive(Default)]
pub struct Tables<'a>(FxHashMap<&'a str, (usize, Vec<&'a str>)>);

impl<'a> Tables<'a> {
    /// Notes a data directive under `label` if its `value`, such as `(.L5 - .Lrtx4) / 4`, names a block.
    pub fn read(&mut self, label: &'a str, value: &'a str, after: usize) {
        if let Some(case) = symbols(value).next().filter(|case| is_block(case)) {
            self.0.entry(label).or_insert((after, Vec::new())).1.push(case);
        }
    }

    /// Each computed jump in a function with tables, and where it may go.
    ///
    /// The address of a table is often loaded outside the loop, so a jump's own is the last that was
    /// put in a register that it then reads. A jump without one is a tail call.
    pub fn cases(&self, listing: &Listing<'_>) -> Vec<(usize, Vec<usize>)> {
        let (mut cases, mut mentions) = (Vec::new(), Vec::<(usize, &str, bool)>::new());
        for (at, line) in listing.lines.iter().enumerate().take_while(|_| !self.0.is_empty()) {
            if listing.function_at(at).is_some_and(|function| function.start == at) {
                mentions.clear();
            }
            let code = ["# ", "//"]
                .iter()
                .fold(line.text, |code, mark| code.split(mark).next().unwrap_or(code));
            let named = symbols(code).skip(1).find(|word| self.0.contains_key(word));
            mentions.extend(named.map(|table| (at, table, false)));
            if !line.is_computed_jump() || mentions.is_empty() {
                continue;
            }
            let is_read = |from: usize| {
                from == at
                    || listing.instruction(from).result().is_some_and(|register| {
                        (at.saturating_sub(LEAD_IN).max(from + 1)..=at)
                            .any(|by| listing.instruction(by).names_as_source(register))
                    })
            };
            let recent = || (0..mentions.len()).rev().take(LOOK_BACK);
            // An address that went by way of the stack is in a table that no jump has taken yet.
            let own = recent()
                .find(|&n| is_read(mentions[n].0))
                .or_else(|| recent().find(|&n| !mentions[n].2));
            let mut places = Vec::new();
            if let Some((_, table, _)) = own.map(|n| mentions[n]) {
                mentions
                    .iter_mut()
                    .rev()
                    .take(LOOK_BACK)
                    .for_each(|mention| mention.2 |= mention.1 == table);
                let (after, entries) = &self.0[table];
                let entries = entries.iter().take(MAX_CASES);
                places.extend(
                    entries.filter_map(|case| listing.resolve(Target::Label(case), *after)),
                );
                places.sort_unstable();
                places.dedup();
            }
            cases.push((at, places));
        }
        cases
    }
}

fn symbols(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_ascii() && !in_symbol(c as u8));
    words.map(|word| word.trim_start_matches('$')).filter(|word| !word.is_empty())
}
