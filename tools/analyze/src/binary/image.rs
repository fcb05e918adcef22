//! One object file as memory: its sections at addresses, and what a linker or loader would fill in.

use std::ops::Range;

use object::macho::{X86_64_RELOC_SIGNED_1, X86_64_RELOC_SIGNED_2, X86_64_RELOC_SIGNED_4};
use object::{
    Architecture, BinaryFormat, File, Object, ObjectKind, ObjectSection, ObjectSymbol,
    ObjectSymbolTable, Relocation, RelocationFlags, RelocationKind, RelocationTarget, Section,
    SectionIndex, SectionKind, SymbolKind,
};

/// Until they are linked, the sections of ELF and COFF all start at 0. Each is put so far from the last.
const SECTION_STEP: u64 = 1 << 32;

pub struct Region<'d> {
    pub address: u64,
    pub in_file: Option<u64>,
    pub bytes: &'d [u8],
    pub is_code: bool,
}

/// What a relocation puts at an address.
pub struct Fixup<'d> {
    pub at: u64,
    /// The symbol's address with the addend, if it is in this file.
    pub target: Option<u64>,
    pub symbol: &'d str,
    /// Whether `at` is taken off that.
    pub is_relative: bool,
}

pub struct Image<'d> {
    pub file: File<'d>,
    /// Both in order of address.
    pub regions: Vec<Region<'d>>,
    fixups: Vec<Fixup<'d>>,
    /// How many sections of code lie past the end of the file.
    pub lost: usize,
}

impl<'d> Image<'d> {
    pub fn new(file: File<'d>) -> Self {
        let (mut regions, mut fixups, mut lost) = (Vec::new(), Vec::new(), 0);
        for section in file.sections() {
            let is_code = section.kind() == SectionKind::Text;
            let is_loaded = matches!(
                section.kind(),
                SectionKind::Data | SectionKind::ReadOnlyData | SectionKind::ReadOnlyDataWithRel
            );
            let address = section_address(&file, &section);
            match section.data() {
                Ok(bytes)
                    if (is_code || is_loaded)
                        && address.checked_add(bytes.len() as u64).is_some() =>
                {
                    let in_file = section.file_range().map(|(start, _)| start);
                    regions.push(Region { address, in_file, bytes, is_code });
                    let own =
                        section.relocations().filter(|_| file.kind() == ObjectKind::Relocatable);
                    fixups.extend(
                        own.filter_map(|(offset, it)| fixup(&file, address, bytes, offset, &it)),
                    );
                }
                Ok(_) => {}
                Err(_) => lost += usize::from(is_code),
            }
        }
        fixups.extend(
            file.dynamic_relocations()
                .into_iter()
                .flatten()
                .map(|(at, it)| loader_fixup(&file, at, &it)),
        );
        regions.retain(|region| !region.bytes.is_empty());
        regions.sort_by_key(|region| region.address);
        // Sections that claim the same memory would multiply the work.
        regions.dedup_by(|later, earlier| {
            later.address < earlier.address + earlier.bytes.len() as u64
        });
        fixups.sort_by_key(|fixup| fixup.at);
        Self { file, regions, fixups, lost }
    }

    fn region(&self, address: u64) -> Option<&Region<'d>> {
        self.regions[..self.regions.partition_point(|region| region.address <= address)].last()
    }

    /// From `address` to the end of its section.
    pub fn bytes(&self, address: u64) -> &'d [u8] {
        self.region(address)
            .and_then(|it| it.bytes.get(usize::try_from(address - it.address).ok()?..))
            .unwrap_or_default()
    }

    /// Where `address` is in the file, if that is linked.
    pub fn in_file(&self, address: u64) -> Option<u64> {
        let region =
            self.region(address).filter(|_| self.file.kind() != ObjectKind::Relocatable)?;
        region.in_file?.checked_add(address - region.address)
    }

    pub fn fixup(&self, within: Range<u64>) -> Option<&Fixup<'d>> {
        self.fixups
            .get(self.fixups.partition_point(|it| it.at < within.start))
            .filter(|it| it.at < within.end)
    }

    /// Where a fixup within the instruction at `instruction` leads.
    pub fn fixed_target(&self, fixup: &Fixup<'_>, instruction: Range<u64>) -> Option<u64> {
        // x86 counts from the instruction's end, and the addend makes up for that.
        let is_from_end = fixup.is_relative && self.file.architecture() == Architecture::X86_64;
        Some(fixup.target?.wrapping_add(if is_from_end { instruction.end - fixup.at } else { 0 }))
    }

    /// The little-endian number at `address`, once it is linked.
    pub fn number(&self, address: u64, size: u8, is_signed: bool) -> Option<u64> {
        if let Some(fixup) = self.fixup(address..address.checked_add(1)?) {
            return Some(fixup.target?.wrapping_sub(if fixup.is_relative { address } else { 0 }));
        }
        Some(number(self.bytes(address).get(..size.into())?, is_signed))
    }

    /// The address as a disassembler shows it.
    pub fn shown(&self, address: u64) -> u64 {
        if is_unplaced(&self.file) { address % SECTION_STEP } else { address }
    }
}

pub fn number(bytes: &[u8], is_signed: bool) -> u64 {
    let is_negative = is_signed && bytes.last().is_some_and(|&top| top >= 0x80);
    bytes.iter().rfold(if is_negative { u64::MAX } else { 0 }, |number, &byte| {
        number << 8 | u64::from(byte)
    })
}

fn is_unplaced(file: &File<'_>) -> bool {
    file.kind() == ObjectKind::Relocatable && file.format() != BinaryFormat::MachO
}

/// What is added to the addresses of a section. Debug information keeps its offsets.
fn base(file: &File<'_>, index: SectionIndex) -> u64 {
    let is_debug = || {
        file.section_by_index(index)
            .is_ok_and(|it| it.name().is_ok_and(|name| name.contains("debug_")))
    };
    if is_unplaced(file) && !is_debug() { (index.0 as u64).wrapping_mul(SECTION_STEP) } else { 0 }
}

pub fn section_address(file: &File<'_>, section: &Section<'_, '_>) -> u64 {
    base(file, section.index()).wrapping_add(section.address())
}

pub fn symbol_address<'d>(file: &File<'d>, symbol: &impl ObjectSymbol<'d>) -> Option<u64> {
    Some(base(file, symbol.section_index()?).wrapping_add(symbol.address()))
}

/// `None` where the bytes are right as they are.
pub fn fixup<'d>(
    file: &File<'d>,
    section: u64,
    bytes: &[u8],
    offset: u64,
    relocation: &Relocation,
) -> Option<Fixup<'d>> {
    let RelocationTarget::Symbol(index) = relocation.target() else { return None };
    let symbol = file.symbol_by_index(index).ok()?;
    let is_whole = matches!(relocation.size(), 32 | 64) && relocation.has_implicit_addend();
    let in_place =
        bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::from(relocation.size() / 8));
    let in_place = in_place.filter(|_| is_whole).map_or(0, |bytes| number(bytes, true));
    // An entry of the global offset table is not what it points at.
    let is_direct = !matches!(relocation.kind(), RelocationKind::GotRelative | RelocationKind::Got)
        && relocation.subtractor().is_none();
    let address = symbol_address(file, &symbol).filter(|_| is_direct);
    // Before an immediate, Mach-O has kinds of its own. What is in place already allows for that.
    let is_before_immediate = file.architecture() == Architecture::X86_64
        && matches!(
            relocation.flags(),
            RelocationFlags::MachO {
                r_type: X86_64_RELOC_SIGNED_1 | X86_64_RELOC_SIGNED_2 | X86_64_RELOC_SIGNED_4,
                ..
            }
        );
    let addend = if is_before_immediate { -4 } else { relocation.addend() };
    Some(Fixup {
        at: section.wrapping_add(offset),
        target: address.map(|address| address.wrapping_add(in_place).wrapping_add_signed(addend)),
        symbol: symbol
            .name()
            .ok()
            .filter(|_| symbol.kind() != SymbolKind::Section)
            .unwrap_or_default(),
        is_relative: is_before_immediate
            || matches!(relocation.kind(), RelocationKind::Relative | RelocationKind::PltRelative),
    })
}

fn loader_fixup<'d>(file: &File<'d>, at: u64, relocation: &Relocation) -> Fixup<'d> {
    let (target, symbol) = match relocation.target() {
        RelocationTarget::Symbol(index) => {
            let symbol =
                file.dynamic_symbol_table().and_then(|table| table.symbol_by_index(index).ok());
            (None, symbol.and_then(|symbol| symbol.name().ok()).unwrap_or_default())
        }
        _ => (Some(relocation.addend().cast_unsigned()), ""),
    };
    Fixup { at, target, symbol, is_relative: false }
}
