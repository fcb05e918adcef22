//! The lines of objdump and gdb.

use specbake::instructions::Isa;

use super::builder::Builder;
use super::code::{Listing, Target};
use super::margin::{self, Place};
use crate::Error;
use crate::symbols::{Function, never_returns};

#[derive(Default)]
pub struct Disassembly<'s> {
    /// Whether objdump's opening lines have been seen.
    has_banner: bool,
    /// The same for those of `otool -tV` and `llvm-objdump --macho`, whose headings are plain labels.
    is_otool: bool,
    /// Whether functions have headings. Else each line may say which it is in.
    has_headings: bool,
    /// In a function that is listed without addresses.
    counter: Option<Counter<'s>>,
    shows_machine_code: bool,
    /// The first line with a branch whose target cannot be found.
    lost: Option<usize>,
}

/// Works addresses out from the lengths of instructions, as branches name their targets by offset.
struct Counter<'s> {
    symbol: &'s str,
    /// Any number that sets this function's addresses apart from the others'.
    base: i64,
    /// `None` once a length is not known.
    offset: Option<i64>,
}

impl<'s> Disassembly<'s> {
    /// Reads a line, unless it is source code and nothing has shown this to be a disassembly.
    pub fn line(
        &mut self,
        number: usize,
        line: &'s str,
        out: &mut Builder<'s, '_>,
    ) -> Result<bool, Error> {
        self.has_banner |= line.starts_with("Disassembly of section ");
        self.is_otool |= line == "(__TEXT,__text) section";
        let plain = line.strip_suffix(':').filter(|_| self.is_otool);
        let unplaced = margin::split_unplaced_heading(line, self.has_banner);
        if let Some(label) = unplaced.filter(|name| is_made_up(name)) {
            out.label(number, label)?;
        } else if let Some(symbol) = margin::split_heading(line).or(unplaced).or(plain) {
            out.start_disassembly();
            out.listing.functions.push(Function::new(symbol, out.listing.lines.len()));
            let Place { symbol, offset } = Place::new(symbol);
            let base = (out.listing.functions.len() as i64) << 32;
            self.counter = unplaced.map(|_| Counter { symbol, base, offset: Some(offset) });
            self.has_headings = true;
            out.set_source(None);
        } else if self.counter.is_some() && !line.starts_with('#') {
            self.unplaced(number, line, out)?;
        } else if let Some((written, address, rest)) =
            margin::split_address(line, out.is_disassembly)
        {
            out.start_disassembly();
            self.enter(margin::place_after_address(rest), &mut out.listing);
            if out.prefix.is_none() {
                out.name_next(written);
            }
            instruction(number, rest, Some(address), out)?;
        } else if let Some(source) = out.is_disassembly.then(|| out.files.spelt(line)).flatten() {
            out.set_source(Some(source));
        } else if out.is_disassembly && line.starts_with(['#', ';', '/']) {
            out.comment(number, line)?;
        } else {
            return Ok(out.is_disassembly);
        }
        out.check_size(number).map(|()| true)
    }

    /// Starts a function where the places of gdb's `x/i` come to another.
    fn enter(&self, place: Option<Place<'s>>, listing: &mut Listing<'s>) {
        if let Some(Place { symbol, .. }) =
            place.filter(|it| !self.has_headings && !it.symbol.is_empty())
            && listing.functions.last().is_none_or(|function| function.symbol != symbol)
        {
            listing.functions.push(Function::new(symbol, listing.lines.len()));
            listing.is_excerpt = true;
        }
    }

    fn unplaced(
        &mut self,
        number: usize,
        line: &'s str,
        out: &mut Builder<'s, '_>,
    ) -> Result<(), Error> {
        let Some(counter) = &mut self.counter else { return Ok(()) };
        let (bytes, text) = margin::split_machine_code(out.table.isa(), line);
        self.shows_machine_code |= bytes > 0;
        let next = out.listing.lines.len();
        if text == "..." {
            counter.offset = None;
        } else if text.starts_with("R_") {
            note_relocation(text, out);
        } else if bytes > 0 || !self.shows_machine_code {
            instruction(number, text, counter.offset.map(|offset| counter.base + offset), out)?;
        }
        let added = out.listing.lines.get_mut(next);
        let len = match (bytes, &added, out.table.isa()) {
            (0, Some(_), Isa::X86) => None,
            (0, Some(_), _) => Some(4),
            _ => Some(bytes as i64),
        };
        counter.offset = counter.offset.zip(len).map(|(offset, len)| offset + len);
        if let Some(branch) =
            added.filter(|line| line.target.is_some_and(|it| it != Target::Computed))
            && let Some(place) = Place::within(text).filter(|place| place.symbol == counter.symbol)
        {
            branch.target = Some(Target::Address(counter.base.wrapping_add(place.offset)));
            self.lost =
                self.lost.or((counter.offset.is_none() && place.offset != 0).then_some(number));
        }
        Ok(())
    }

    pub fn finish(&self, listing: &Listing<'_>) -> Result<(), Error> {
        match self.lost.filter(|_| listing.regions.is_empty()) {
            Some(line) => Err(Error::at(
                line,
                "without addresses or all the machine code, the target of this branch cannot be found; disassemble without `--no-addresses`",
            )),
            None => Ok(()),
        }
    }
}

/// Whether it is a label of `--symbolize-operands`, such as `L0`.
fn is_made_up(name: &str) -> bool {
    let digits = name.strip_prefix('L').or_else(|| name.strip_prefix("BB"));
    digits.is_some_and(|digits| digits.parse::<u32>().is_ok())
}

fn instruction<'s>(
    number: usize,
    text: &'s str,
    address: Option<i64>,
    out: &mut Builder<'s, '_>,
) -> Result<(), Error> {
    let next = out.listing.lines.len();
    out.instruction(number, text)?;
    if out.listing.lines.len() > next || out.prefix.is_some() {
        out.listing.labels.extend(address.map(|address| (Target::Address(address), next)));
        if let Some(line) = out.listing.lines.get_mut(next) {
            line.address = address.map(i64::cast_unsigned);
        }
    } else {
        note_relocation(text, out);
    }
    match text.rfind(['#', ';', '/']) {
        Some(at) => out.comment(number, &text[at..]),
        None => Ok(()),
    }
}

/// In an object file, only the relocation after a call names its function.
fn note_relocation(text: &str, out: &mut Builder<'_, '_>) {
    if let Some((last, (_, relocation))) = out.listing.lines.last_mut().zip(text.split_once("R_")) {
        last.is_fatal |= never_returns(relocation.trim_end_matches("-0x4"));
    }
}
