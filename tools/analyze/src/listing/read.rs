//! Reading assembly text, line by line.

use rustc_hash::{FxHashMap, FxHashSet};
use specbake::instructions::__internal::bits::{BASE_PC, LABEL};
use specbake::instructions::__internal::layout::MAX_OPERANDS;
use specbake::instructions::__internal::{Argument, Statement};
use specbake::instructions::{InstructionTable, Isa, LookupErrorKind, Operand};
use specbake_isa::{Flow, Mnemonic, Trait};

use super::code::{Line, Listing, Target};
use super::margin::{split_address, split_heading, split_label};
use super::markers::Markers;
use super::symbols::{Function, is_bookkeeping, is_local, never_returns};
use super::tables::Tables;
use crate::Error;
use crate::model::{Opcode, Operands};

const MAX_INSTRUCTIONS: usize = 2_000_000;
/// In a disassembly, the address of each instruction is one.
const MAX_LABELS: usize = 4_000_000;
/// No instruction set has so many mnemonics times shapes of operands.
const MAX_SHAPES: usize = 100_000;

type Shape<'a> = (Option<&'static str>, &'a str, [Operand; MAX_OPERANDS]);

struct Reader<'a, 't> {
    table: &'t InstructionTable,
    listing: Listing<'a>,
    shapes: FxHashMap<Shape<'a>, usize>,
    /// Symbols that a directive says are functions or global.
    declared: FxHashSet<&'a str>,
    label: Option<&'a str>,
    markers: Markers<'a>,
    tables: Tables<'a>,
    /// Whether instructions have addresses. A line without one is then source code or a remark.
    is_disassembly: bool,
    in_debug_section: bool,
    /// How many lines are not understood, and the first of them.
    malformed: (usize, Option<String>),
}

pub fn read<'a>(table: &InstructionTable, text: &'a str) -> Result<Listing<'a>, Error> {
    let mut reader = Reader {
        table,
        listing: Listing::default(),
        shapes: FxHashMap::default(),
        declared: FxHashSet::default(),
        label: None,
        markers: Markers::default(),
        tables: Tables::default(),
        is_disassembly: false,
        in_debug_section: false,
        malformed: (0, None),
    };
    let line_end = if text.trim_end().contains('\n') { '\n' } else { '\r' };
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').split(line_end)) {
        reader.line(number, line.trim_ascii())?;
        reader.check_size(number)?;
    }
    reader.finish()
}

impl<'a> Reader<'a, '_> {
    fn check_size(&self, number: usize) -> Result<(), Error> {
        let Listing { lines, labels, functions, .. } = &self.listing;
        let excess = if lines.len() > MAX_INSTRUCTIONS {
            format!("{MAX_INSTRUCTIONS} instructions")
        } else if labels.len() + functions.len() + self.declared.len() > MAX_LABELS {
            format!("{MAX_LABELS} labels")
        } else if self.shapes.len() > MAX_SHAPES {
            format!("{MAX_SHAPES} different forms of instruction")
        } else {
            return Ok(());
        };
        Err(Error(format!(
            "line {number}: there are more than the limit of {excess}; give only the code of interest"
        )))
    }

    fn line(&mut self, number: usize, mut line: &'a str) -> Result<(), Error> {
        let next = self.listing.lines.len();
        if let Some(symbol) = split_heading(line) {
            self.is_disassembly = true;
            self.listing.functions.push(Function::new(symbol, next));
            return Ok(());
        }
        if let Some((written, address, rest)) = split_address(line, self.is_disassembly) {
            self.is_disassembly = true;
            self.label = Some(written);
            self.instruction(number, rest);
            if self.listing.lines.len() > next {
                self.listing.labels.push((Target::Address(address), next));
            } else if let Some(last) = self.listing.lines.last_mut()
                && let Some((_, relocation)) = rest.split_once("R_")
            {
                // In an object file, only the relocation after a call names its function.
                last.is_fatal |= never_returns(relocation.trim_end_matches("-0x4"));
            }
            return Ok(());
        }
        while !self.is_disassembly
            && let Some((label, rest)) = split_label(line)
        {
            self.check_size(number)?;
            line = rest.trim_ascii_start();
            self.listing.labels.push((Target::Label(label), next));
            // A few lines cut from a disassembly without machine code look like labelled ones.
            if let Ok(address) = u64::from_str_radix(label, 16) {
                self.listing.labels.push((Target::Address(address.cast_signed()), next));
            }
            if self.label.is_none() || !is_bookkeeping(label) {
                self.label = Some(label);
            }
        }
        match line.as_bytes() {
            [] => {}
            [b'#' | b';' | b'/', ..] => self.markers.read(number, line, next)?,
            _ if self.is_disassembly => {}
            [b'.', ..] => self.directive(line),
            _ if self.table.isa() == Isa::X86 && line.contains(';') => {
                self.statements(number, line.split('#').next().unwrap_or(line))?;
            }
            _ => self.instruction(number, line),
        }
        Ok(())
    }

    fn directive(&mut self, line: &'a str) {
        let (name, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let symbol = rest.split([',', ';']).next().unwrap_or_default().trim().trim_matches('"');
        match name {
            ".type" if rest.contains("function") => drop(self.declared.insert(symbol)),
            ".globl" | ".global" | ".def" => drop(self.declared.insert(symbol)),
            ".cfi_startproc" => {
                let next = self.listing.lines.len();
                let before =
                    self.listing.labels.iter().rev().take_while(|label| label.1 == next).take(8);
                self.declared.extend(before.filter_map(|label| match label.0 {
                    Target::Label(name) if !is_local(name) => Some(name),
                    _ => None,
                }));
            }
            ".section" | ".text" => {
                self.in_debug_section = rest.contains("debug") && !rest.contains(".text");
            }
            ".byte" | ".2byte" | ".hword" | ".short" | ".long" | ".word" | ".4byte" | ".quad"
            | ".xword"
                if !self.in_debug_section =>
            {
                if let Some(&(Target::Label(label), next)) = self.listing.labels.last() {
                    self.tables.read(label, rest, next.saturating_sub(1));
                }
            }
            _ => {}
        }
    }

    /// Inline assembly puts several instructions on a line, and a `;` after a prefix. In Intel
    /// syntax, a `;` more often starts a comment.
    fn statements(&mut self, number: usize, code: &'a str) -> Result<(), Error> {
        let (mut start, is_intel) =
            (0, code.split(';').next().is_some_and(|first| !first.contains('%')));
        for end in code.match_indices(';').map(|(at, _)| at).chain([code.len()]) {
            let statement = code[start..end].trim();
            if ["lock", "rep", "repe", "repz", "repne", "repnz"].contains(&statement) {
                continue;
            } else if start > 0 && is_intel && self.table.lookup(statement).is_err() {
                break;
            }
            self.instruction(number, statement);
            self.check_size(number)?;
            start = end + 1;
        }
        Ok(())
    }

    fn instruction(&mut self, number: usize, line: &'a str) {
        let statement = match Statement::<Argument<'a>>::parse(self.table.isa(), line) {
            Ok(statement) => statement,
            Err(error) if error.kind() == LookupErrorKind::NoInstruction => return,
            Err(error) => {
                self.malformed.0 += 1;
                self.malformed.1.get_or_insert_with(|| format!("line {number}: {error}"));
                Statement::default()
            }
        };
        let Statement { prefix, mnemonic, count, .. } = statement;
        let shape = statement.slots.map(|argument| argument.operand);
        let opcodes = &mut self.listing.opcodes;
        let opcode = *self.shapes.entry((prefix, mnemonic, shape)).or_insert_with(|| {
            opcodes.push(resolve(self.table, prefix, mnemonic, &shape, count));
            opcodes.len() - 1
        });
        let start = if prefix.is_some() {
            line.find(&prefix.unwrap_or_default()[..3])
        } else {
            offset_in(line, mnemonic)
        };
        let text = &line[start.unwrap_or(0)..];
        let target = matches!(opcodes[opcode].flow, Flow::Jump | Flow::Branch)
            .then(|| target(&statement, text))
            .flatten();
        let mut operands = Operands::parsed(statement.operands());
        let is_numbered = |it: &Argument<'_>| {
            it.operand.is_memory() && it.operand.has(BASE_PC) && it.symbol.is_empty()
        };
        if statement.operands().iter().any(is_numbered) {
            operands.place(commented_address(text), number);
        }
        self.listing.lines.push(Line {
            number,
            text,
            label: self.label.take(),
            target,
            is_fatal: opcodes[opcode].flow == Flow::Call && never_returns(text),
            opcode,
            operands,
        });
    }

    fn finish(mut self) -> Result<Listing<'a>, Error> {
        let (listing, isa) = (&mut self.listing, self.table.isa());
        let count = listing.lines.len();
        if let (malformed, Some(first)) = &self.malformed
            && 2 * malformed > count
        {
            return Err(Error(format!(
                "this is not {isa} assembly, which the table is for ({first})"
            )));
        } else if count == 0 {
            return Err(Error("there is no instruction here; give the output of `cc -S`, `rustc --emit asm` or `objdump -d`".into()));
        } else if listing.opcodes.iter().all(|opcode| opcode.cost.is_none() && !opcode.cannot_run) {
            let Line { number, text, .. } = listing.lines[0];
            return Err(Error(format!(
                "the table, which is for {isa}, has none of these instructions (line {number}: `{text:.60}`)"
            )));
        }
        listing.regions = self.markers.finish(count)?;

        // Without directives, a function is a label that is not local and that nothing jumps to.
        let has_addresses =
            listing.lines.iter().any(|line| matches!(line.target, Some(Target::Address(_))));
        let is_plain = self.declared.is_empty() && !has_addresses;
        let returns = listing.opcodes.iter().any(|opcode| opcode.flow == Flow::Stop);
        let mut jumped_to: Vec<_> = listing
            .lines
            .iter()
            .filter(|_| is_plain && returns)
            .filter_map(|line| line.target)
            .collect();
        jumped_to.sort_unstable();
        for &(label, start) in &listing.labels {
            if let Target::Label(symbol) = label
                && (self.declared.contains(symbol)
                    || is_plain
                        && returns
                        && !is_local(symbol)
                        && jumped_to.binary_search(&label).is_err())
            {
                listing.functions.push(Function::new(symbol, start));
            }
        }
        listing.functions.sort_by_key(|function| function.start);
        listing.labels.sort_unstable();
        listing.cases = self.tables.cases(listing);
        Ok(self.listing)
    }
}

fn resolve(
    table: &InstructionTable,
    prefix: Option<&'static str>,
    mnemonic: &str,
    shape: &[Operand; MAX_OPERANDS],
    count: usize,
) -> Opcode {
    let found = table.resolve(prefix, mnemonic, shape, count);
    // How long a repeated string instruction takes depends on its count.
    let is_repeated = prefix.is_some_and(|prefix| prefix != "lock")
        && Mnemonic::new(table.isa(), &mnemonic.to_ascii_lowercase()).traits().has(Trait::String);
    let cost = found.ok().filter(|_| !is_repeated);
    let mut opcode = Opcode::priced(table, mnemonic, &shape[..count], cost);
    opcode.cannot_run = found.is_err_and(|error| error.core_cannot_run_it());
    opcode
}

/// The address that a disassembler works out for an operand relative to `rip`.
fn commented_address(text: &str) -> Option<i64> {
    let first = text.split_once('#')?.1.split_ascii_whitespace().next()?;
    i64::from_str_radix(first.trim_start_matches("0x"), 16).ok()
}

/// Where `part`, a slice of `line`, starts in it.
fn offset_in(line: &str, part: &str) -> Option<usize> {
    part.as_ptr()
        .addr()
        .checked_sub(line.as_ptr().addr())
        .filter(|&at| !part.is_empty() && at < line.len())
}

fn target<'a>(statement: &Statement<'a, Argument<'a>>, text: &'a str) -> Option<Target<'a>> {
    let last = statement.operands().last()?;
    if !last.operand.has(LABEL) {
        // A jump through the global offset table is a tail call.
        return (!(last.operand.is_memory() && last.operand.has(BASE_PC)))
            .then_some(Target::Computed);
    }
    let written = || {
        text.split([' ', '\t', ','])
            .skip(1)
            .find(|word| word.ends_with(['b', 'f']) && word.starts_with(char::is_numeric))
    };
    Some(match last.symbol {
        _ if !text.contains('<') && last.symbol.is_empty() => {
            written().map_or(Target::Address(last.value), Target::Label)
        }
        "" => Target::Address(last.value),
        symbol => Target::Label(symbol.trim_matches('"')),
    })
}
