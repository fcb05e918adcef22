//! Reading a listing line by line, as source until it shows itself to be a disassembly.

use specbake::instructions::InstructionTable;

use super::assembler::Assembler;
use super::builder::Builder;
use super::code::Listing;
use super::disassembly::Disassembly;
use super::plain::{is_plain, plain};
use super::source::Source;
use crate::Error;

pub fn read<'s>(table: &InstructionTable, source: &'s Source<'s>) -> Result<Listing<'s>, Error> {
    let (mut assembler, mut disassembly) =
        (Assembler::new(Builder::new(table, source)), Disassembly::default());
    let is_clean = is_plain(source.text);
    let line_end = if source.text.trim_end().contains('\n') { '\n' } else { '\r' };
    for (number, raw) in (1..).zip(source.text.split(line_end)) {
        let line = if is_clean { raw } else { source.keep(number, plain(raw))? }.trim_ascii();
        assembler.out.raw = raw;
        if assembler.is_busy() || !disassembly.line(number, line, &mut assembler.out)? {
            assembler.line(number, line)?;
        }
    }
    let listing = assembler.finish()?.finish()?;
    disassembly.finish(&listing).map(|()| listing)
}
