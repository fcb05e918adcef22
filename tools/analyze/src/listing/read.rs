//! Reading assembly text into instructions, labels, functions and marked regions.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use specbake::instructions::__internal::bits::{BASE_PC, LABEL};
use specbake::instructions::__internal::layout::MAX_OPERANDS;
use specbake::instructions::__internal::{Argument, Flow, Statement};
use specbake::instructions::{InstructionTable, Isa, LookupErrorKind, Operand};

use crate::Error;
use crate::model::{Instruction, Opcode, Operands};

/// What a branch can name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target<'a> {
    Label(&'a str),
    /// In objdump's output.
    Address(i64),
    /// Somewhere in the function, through a register or a table.
    Computed,
}

pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    /// From the mnemonic on.
    pub text: &'a str,
    /// The last label before it.
    pub label: Option<&'a str>,
    pub target: Option<Target<'a>>,
    opcode: usize,
    operands: Operands,
}

impl Line<'_> {
    pub fn is_computed_jump(&self) -> bool {
        self.target == Some(Target::Computed)
    }
}

pub struct Function<'a> {
    pub symbol: &'a str,
    /// Its first instruction.
    pub start: usize,
    name: OnceCell<String>,
}

impl Function<'_> {
    /// Demangled, if it is Rust's or C++'s.
    pub fn name(&self) -> &str {
        self.name.get_or_init(|| {
            let rust =
                rustc_demangle::try_demangle(self.symbol).ok().map(|name| format!("{name:#}"));
            let is_cpp = self.symbol.trim_start_matches('_').starts_with('Z')
                && self.symbol.starts_with('_');
            let cpp =
                || cpp_demangle::Symbol::new(self.symbol).ok().filter(|_| is_cpp)?.demangle().ok();
            rust.or_else(cpp).unwrap_or_else(|| self.symbol.to_owned())
        })
    }
}

type Shape<'a> = (Option<&'static str>, &'a str, [Operand; MAX_OPERANDS]);

#[derive(Default)]
pub struct Listing<'a> {
    /// The instructions.
    pub lines: Vec<Line<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Each marked range of instructions, and its name.
    pub regions: Vec<(Range<usize>, Option<&'a str>)>,
    /// Sorted, each with the instruction that it stands before.
    labels: Vec<(Target<'a>, usize)>,
    opcodes: Vec<Opcode>,
}

/// What is needed only while reading.
struct Reader<'a, 't> {
    table: &'t InstructionTable,
    listing: Listing<'a>,
    shapes: FxHashMap<Shape<'a>, usize>,
    /// Symbols that a directive says are functions or global.
    declared: FxHashSet<&'a str>,
    label: Option<&'a str>,
    /// The markers that have not been closed: first instruction and name.
    open: Vec<(usize, Option<&'a str>)>,
    /// How many lines are not understood, and the first of them.
    malformed: (usize, Option<String>),
}

impl<'a> Listing<'a> {
    pub fn read(table: &InstructionTable, text: &'a str) -> Result<Self, Error> {
        let mut reader = Reader {
            table,
            listing: Self::default(),
            shapes: FxHashMap::default(),
            declared: FxHashSet::default(),
            label: None,
            open: Vec::new(),
            malformed: (0, None),
        };
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            reader.line(number, line.trim_ascii())?;
        }
        reader.finish()
    }

    pub fn opcode(&self, at: usize) -> &Opcode {
        &self.opcodes[self.lines[at].opcode]
    }

    pub fn instruction(&self, at: usize) -> Instruction<'_> {
        Instruction::with(self.opcode(at), self.lines[at].operands)
    }

    pub fn function_at(&self, at: usize) -> Option<&Function<'a>> {
        self.functions[..self.functions.partition_point(|function| function.start <= at)].last()
    }

    /// Whether this is a loop's body alone, and no function.
    pub fn is_bare(&self) -> bool {
        self.opcodes.iter().all(|opcode| opcode.flow != Flow::Stop) && self.functions.is_empty()
    }

    /// The instruction that the branch at `from` names. A call of another function is none.
    pub fn destination(&self, from: usize) -> Option<usize> {
        let target = self.lines[from].target?;
        let defined = |target| {
            let start = self.labels.partition_point(|label| label.0 < target);
            let found = &self.labels[start..]
                [..self.labels[start..].partition_point(|label| label.0 == target)];
            let (before, after) = found.split_at(found.partition_point(|label| label.1 <= from));
            [before.last(), after.first()].map(|label| label.map(|label| label.1))
        };
        if let Target::Label(name) = target
            && let Some(digits) =
                name.strip_suffix(['b', 'f']).filter(|digits| digits.parse::<u32>().is_ok())
        {
            return defined(Target::Label(digits))[usize::from(name.ends_with('f'))];
        }
        // Files that were joined repeat their labels, and sections their addresses.
        let start_of = |at| self.function_at(at).map(|function| function.start);
        let candidates = defined(target).into_iter().flatten();
        let to =
            candidates.min_by_key(|&to| (start_of(to) != start_of(from), to.abs_diff(from)))?;
        let is_cold_part = matches!(target, Target::Label(name) if is_local(name));
        (start_of(to) == start_of(from) || is_cold_part).then_some(to)
    }
}

fn is_local(label: &str) -> bool {
    label.starts_with(|c: char| c == '.' || c == '$' || c.is_ascii_digit())
        || ["LBB", "Ltmp", "Lloh", "Lfunc", "LFB", "LFE", "ltmp"]
            .iter()
            .any(|start| label.starts_with(start))
}

/// The label that `line` starts with, and what follows it.
fn split_label(line: &str) -> Option<(&str, &str)> {
    if let Some(quoted) = line.strip_prefix('"') {
        return quoted.split_once("\":");
    }
    let end = line.bytes().position(|byte| {
        !(byte.is_ascii_alphanumeric() || b"_.$@".contains(&byte) || byte > 0x7f)
    })?;
    Some((&line[..end], line[end..].strip_prefix(':')?)).filter(|_| end > 0)
}

impl<'a> Reader<'a, '_> {
    fn line(&mut self, number: usize, whole: &'a str) -> Result<(), Error> {
        let (next, mut line) = (self.listing.lines.len(), whole);
        if let Some((address, symbol)) =
            line.strip_suffix(">:").and_then(|line| line.split_once(" <"))
            && address.bytes().all(|byte| byte.is_ascii_hexdigit())
        {
            self.listing.functions.push(Function { symbol, start: next, name: OnceCell::new() });
            return Ok(());
        }
        while let Some((label, rest)) = split_label(line) {
            line = rest.trim_ascii_start();
            self.listing.labels.push((Target::Label(label), next));
            // Debug information puts labels of its own between the ones that matter.
            if self.label.is_none()
                || ![".LVL", ".Ltmp", "Ltmp", ".LBE", ".LBI"]
                    .iter()
                    .any(|start| label.starts_with(start))
            {
                self.label = Some(label);
            }
            if let Ok(address) = u64::from_str_radix(label, 16) {
                self.listing.labels.push((Target::Address(address.cast_signed()), next));
            }
        }
        match line.as_bytes() {
            [] => {}
            [b'#' | b';' | b'/', ..] => self.marker(number, line)?,
            [b'.', ..] => self.directive(line),
            _ if self.table.isa() == Isa::X86 && line.contains(';') => {
                self.statements(number, line);
            }
            // The machine code after objdump's address is only known for that by the address.
            _ => self.instruction(number, whole),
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
            _ => {}
        }
    }

    fn marker(&mut self, number: usize, comment: &'a str) -> Result<(), Error> {
        let comment = comment
            .trim_start_matches(['#', ';', '/', '*', ' ', '\t'])
            .trim_end_matches(['*', '/']);
        let (word, name) = comment.split_once([' ', '\t']).unwrap_or((comment, ""));
        let name = Some(name.trim()).filter(|name| !name.is_empty());
        let is =
            |markers: [&str; 2]| markers.iter().any(|marker| marker.eq_ignore_ascii_case(word));
        let next = self.listing.lines.len();
        if is(["LLVM-MCA-BEGIN", "OSACA-BEGIN"]) {
            if self.open.len() == 16 {
                return Err(Error(format!(
                    "line {number}: more than the limit of 16 marked regions are open"
                )));
            }
            self.open.push((next, name));
        } else if is(["LLVM-MCA-END", "OSACA-END"]) {
            let at = self
                .open
                .iter()
                .rposition(|open| open.1 == name)
                .or(self.open.len().checked_sub(1));
            let at = at.ok_or_else(|| {
                Error(format!("line {number}: `{word}` has no marker that begins it"))
            })?;
            let (start, name) = self.open.remove(at);
            self.listing.regions.push((start..next, name));
        }
        Ok(())
    }

    /// Inline assembly puts several instructions on a line, and a `;` after a prefix.
    fn statements(&mut self, number: usize, line: &'a str) {
        let (code, mut start) = (line.split('#').next().unwrap_or(line), 0);
        for end in code.match_indices(';').map(|(at, _)| at).chain([code.len()]) {
            let statement = code[start..end].trim();
            if !["lock", "rep", "repe", "repz", "repne", "repnz"].contains(&statement) {
                self.instruction(number, statement);
                start = end + 1;
            }
        }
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
            let cost = self.table.resolve(prefix, mnemonic, &shape, count).ok();
            // How long a repeated string instruction takes depends on its count.
            let cost = cost
                .filter(|_| prefix.is_none_or(|prefix| prefix == "lock") || !is_string(mnemonic));
            opcodes.push(Opcode::priced(self.table, mnemonic, &shape[..count], cost));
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
        let operands = Operands::parsed(statement.operands());
        self.listing.lines.push(Line {
            number,
            text,
            label: self.label.take(),
            target,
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
        } else if listing.opcodes.iter().all(|opcode| opcode.cost.is_none()) {
            let Line { number, text, .. } = listing.lines[0];
            return Err(Error(format!(
                "the table, which is for {isa}, has none of these instructions (line {number}: `{text:.60}`)"
            )));
        }
        // As in llvm-mca, a region that is not closed runs to the end.
        listing.regions.extend(self.open.iter().map(|&(start, name)| (start..count, name)));
        if !listing.regions.is_empty() && listing.regions.iter().all(|region| region.0.is_empty()) {
            return Err(Error("there is no instruction between the markers".into()));
        }
        listing.regions.retain(|region| !region.0.is_empty());
        listing.regions.sort_by_key(|region| region.0.start);

        // Without directives, a function is a label that is not local and that nothing jumps to.
        let is_plain = self.declared.is_empty() && listing.functions.is_empty();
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
                listing.functions.push(Function { symbol, start, name: OnceCell::new() });
            }
        }
        listing.functions.sort_by_key(|function| function.start);
        listing.labels.sort_unstable();
        Ok(self.listing)
    }
}

fn is_string(mnemonic: &str) -> bool {
    mnemonic.get(..4).is_some_and(|stem| {
        ["movs", "stos", "lods", "scas", "cmps"]
            .iter()
            .any(|known| known.eq_ignore_ascii_case(stem))
    })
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
