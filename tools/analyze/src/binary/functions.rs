//! Where functions start: at symbols, and in a stripped file, where unwinding tables say.

use std::ops::Range;

use gimli::{BaseAddresses, CieOrFde, EhFrame, LittleEndian, UnwindSection};
use object::read::macho::LoadCommandVariant;
use object::{
    Architecture, File, Object, ObjectKind, ObjectSection, ObjectSegment, ObjectSymbol, SymbolKind,
};

use super::image::{Image, number, symbol_address};
use crate::symbols::{Function, is_local};

/// Code without any known start is taken in pieces of this size, which bounds the memory.
const MAX_BYTES: u64 = 4 << 20;

/// All code, in order. A function without a name has an empty symbol.
pub struct Functions<'d> {
    pub extents: Vec<Range<u64>>,
    pub names: Vec<Function<'d>>,
    /// Further symbols of those functions; `start` is a position among them.
    pub aliases: Vec<Function<'d>>,
}

impl<'d> Functions<'d> {
    /// `debug` is a file with the symbols that were stripped from `image`.
    pub fn new(image: &Image<'d>, debug: Option<&File<'d>>) -> Self {
        let mut starts = symbols(&image.file);
        starts.extend(debug.map(symbols).unwrap_or_default());
        starts.extend(unwound(&image.file).into_iter().map(|address| (address, "")));
        starts.extend(called_by_loader(image).map(|address| (address, "")));
        let code = || image.regions.iter().filter(|region| region.is_code);
        starts.extend(code().map(|region| (region.address, "")));
        // Of several names, people know the one with the fewest underscores.
        starts.sort_unstable_by_key(|&(address, name)| {
            (
                address,
                name.is_empty(),
                name.len() - name.trim_start_matches('_').len(),
                name.len(),
                name,
            )
        });
        starts.dedup();

        let mut own = Self { extents: Vec::new(), names: Vec::new(), aliases: Vec::new() };
        for region in code() {
            let end = region.address + region.bytes.len() as u64;
            let inside = &starts[starts.partition_point(|it| it.0 < region.address)
                ..starts.partition_point(|it| it.0 < end)];
            let mut groups = inside.chunk_by(|a, b| a.0 == b.0).peekable();
            while let Some([(start, name), others @ ..]) = groups.next() {
                let (end, number) = (groups.peek().map_or(end, |next| next[0].0), own.names.len());
                own.aliases.extend(
                    others
                        .iter()
                        .filter(|it| !it.1.is_empty())
                        .map(|it| Function::new(it.1, number)),
                );
                for piece in (*start..end).step_by(MAX_BYTES as usize) {
                    own.names.push(Function::new(name, own.extents.len()));
                    own.extents.push(piece..end.min(piece.saturating_add(MAX_BYTES)));
                }
            }
        }
        own
    }

    pub fn starting_at(&self, address: u64) -> Option<usize> {
        self.extents.binary_search_by_key(&address, |extent| extent.start).ok()
    }
}

fn symbols<'d>(file: &File<'d>) -> Vec<(u64, &'d str)> {
    let all = file.symbols().chain(file.dynamic_symbols());
    // Assembly often leaves a function without its type, and Mach-O has no types.
    let is_function = |symbol: &object::Symbol<'d, '_>| {
        symbol.kind() == SymbolKind::Text
            || (symbol.is_global() && symbol.kind() == SymbolKind::Unknown)
    };
    let named = all
        .filter(is_function)
        .filter_map(|symbol| Some((symbol_address(file, &symbol)?, symbol.name().ok()?)));
    let mut named: Vec<_> = named.filter(|(_, name)| !is_local(name)).collect();
    if let File::Pe64(pe) = file
        && let Ok(Some(table)) = pe.export_table()
    {
        named.extend(table.name_iter().filter_map(|(pointer, index)| {
            let name = str::from_utf8(table.name_from_pointer(pointer).ok()?).ok()?;
            Some((
                file.relative_address_base()
                    .wrapping_add(table.address_by_index(index).ok()?.into()),
                name,
            ))
        }));
    }
    named
}

/// The C library's start-up code has no unwinding tables, but these lead to it.
fn called_by_loader(image: &Image<'_>) -> impl Iterator<Item = u64> {
    let tables = [".init_array", ".fini_array"].map(|name| image.file.section_by_name(name));
    let is_linked = image.file.kind() != ObjectKind::Relocatable;
    tables.into_iter().flatten().filter(move |_| is_linked).flat_map(move |table| {
        let (address, bytes) = (table.address(), table.data().unwrap_or_default());
        (0..).step_by(8).zip(bytes.chunks_exact(8)).map(move |(offset, entry)| {
            let filled = image.number(address.wrapping_add(offset), 8, false);
            filled.unwrap_or_else(|| number(entry, false))
        })
    })
}

/// The starts that a linked file keeps without its symbols.
fn unwound(file: &File<'_>) -> Vec<u64> {
    let starts = match file {
        _ if file.kind() == ObjectKind::Relocatable => None,
        File::MachO64(_) => from_load_command(file),
        File::Pe64(_) => from_exception_table(file),
        _ => from_frames(file),
    };
    starts.unwrap_or_default()
}

fn from_frames(file: &File<'_>) -> Option<Vec<u64>> {
    let section = file.section_by_name(".eh_frame")?;
    let (frames, bases) = (
        EhFrame::new(section.data().ok()?, LittleEndian),
        BaseAddresses::default().set_eh_frame(section.address()),
    );
    let (mut entries, mut starts) = (frames.entries(&bases), Vec::new());
    while let Ok(Some(entry)) = entries.next() {
        if let CieOrFde::Fde(frame) = entry {
            starts
                .extend(frame.parse(EhFrame::cie_from_offset).map(|frame| frame.initial_address()));
        }
    }
    Some(starts)
}

fn from_load_command(file: &File<'_>) -> Option<Vec<u64>> {
    let File::MachO64(macho) = file else { return None };
    let text = file.segments().find(|segment| segment.name() == Ok(Some("__TEXT")))?.address();
    let mut commands = macho.macho_load_commands().ok()?;
    while let Some(command) = commands.next().ok()? {
        if let Ok(LoadCommandVariant::LinkeditData(data)) = command.variant()
            && let Ok(starts) = data.function_starts(macho.endian(), macho.data(), text)
        {
            return Some(starts.map_while(Result::ok).collect());
        }
    }
    None
}

fn from_exception_table(file: &File<'_>) -> Option<Vec<u64>> {
    const CHAINED: u8 = 4 << 3;
    let (base, is_x86) =
        (file.relative_address_base(), file.architecture() == Architecture::X86_64);
    let address = |bytes: &[u8]| base.wrapping_add(number(bytes, false));
    // An entry that is chained to another is of a later part of that one's function.
    let is_chained = |unwinding: u64| {
        let flags =
            file.sections().find_map(|section| section.data_range(unwinding, 1).ok().flatten());
        flags.is_some_and(|flags| flags[0] & CHAINED != 0)
    };
    let entries =
        file.section_by_name(".pdata")?.data().ok()?.chunks_exact(if is_x86 { 12 } else { 8 });
    Some(
        entries
            .filter(|entry| !is_x86 || !is_chained(address(&entry[8..])))
            .map(|entry| address(&entry[..4]))
            .collect(),
    )
}
