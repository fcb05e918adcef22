//! Damaged tables of each packed kind, which may answer wrongly but must not panic.
//!
//! Random bytes would hardly get past the header, so the input is edits to a sound table: a byte
//! for the kind, then an offset (`u16`) and a new byte for each edit.

#![no_main]

use std::hint::black_box;
use std::sync::LazyLock;

use specbake::Choice;
use specbake::flags::{FlagTable, Hazard, Level, Setting, Space};
use specbake::instructions::InstructionTable;
use specbake::kernels::KernelTable;
use specbake::table::__private::{Data, DirectKey, HashedKey, Ranges, TextKey};
use specbake_gen::Builder;

mod registry {
    specbake::include_spec!("../docs/examples/kernels.yml");
}

static SOUND: LazyLock<[Vec<u8>; 4]> = LazyLock::new(|| {
    ["toy.yml", "flags.yml", "kernels.yml", "gpus.yml"].map(|name| {
        let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/examples");
        let baked = Builder::new(name).relative_to(examples).bake().unwrap();
        specbake_testkit::packed_bytes(&baked.source())
    })
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((kind, edits)) = input.split_first() else { return };
    let kind = usize::from(*kind) % SOUND.len();
    let mut bytes = SOUND[kind].clone();
    for &[low, high, byte] in edits.as_chunks().0 {
        bytes[usize::from(u16::from_le_bytes([low, high])) % SOUND[kind].len()] = byte;
    }
    // SAFETY: the functions below keep nothing. Leaking each table would soon use all memory.
    let lent = unsafe { &*std::ptr::from_ref(bytes.as_slice()) };
    [instructions, flags, kernels, rows][kind](lent);
});

fn instructions(bytes: &'static [u8]) {
    let Ok(table) = InstructionTable::try_from_packed(bytes) else { return };
    black_box((format!("{table:?}{:?}", table.machine()), table.ports().collect::<Vec<_>>()));
    let lines = ["lock addq $1, (%rax)", "vaddpd 8(%rax,%rbx), %ymm1, %ymm2", "ldr x0, [x1], 8"];
    let found = lines.iter().filter_map(|line| table.lookup(line).ok());
    let forms = table.mnemonics().take(20).flat_map(|name| table.forms(name).take(8));
    for cost in forms.inspect(|form| drop(format!("{form:?}"))).map(|it| it.cost()).chain(found) {
        assert!(cost.chains_to_saturate().is_none_or(|chains| chains > 0));
        black_box((cost.pressure(0usize), cost.operand_latency(1)));
        black_box(cost.alternatives(&table).count());
    }
}

fn flags(bytes: &'static [u8]) {
    let Ok(table) = FlagTable::try_from_packed(bytes) else { return };
    black_box((table.version(), table.conflicts().count()));
    for option in table.options().take(40) {
        black_box((format!("{option:?}"), option.help(), option.negative(), option.param()));
        let defaults = Level::ALL.iter().filter_map(|&level| option.default_at(level));
        for value in option.offered().take(8).chain(defaults) {
            drop(black_box(Setting::parse(&table, &option.argument(value).to_string())));
        }
    }
    let space = Space::with_hazards(&table, Hazard::ALL);
    let mut sampler = space.sampler(0).density(1.0);
    let sample = sampler.sample();
    black_box((space.size(), space.size_digits(), sampler.mutate(&sample).to_string()));
    drop(black_box(space.decode(&space.encode(&sample))));
}

fn kernels(bytes: &'static [u8]) {
    type Table = KernelTable<registry::Backend, registry::Layout, registry::DType>;
    let Ok(table) = Table::try_from_packed(bytes) else { return };
    for operator in table.operators().take(20) {
        black_box((format!("{operator:?}"), operator.kernel_names().take(20).last()));
        black_box(operator.signature().map(|signature| signature.to_string()));
    }
    for name in table.names().take(20).chain(["scale", "scael"]) {
        for key in [[0, 0, 0], [1, 1, 1], [2, 1, 3]] {
            black_box(match table.select_numbered(name, key) {
                Ok(kernel) => format!("{kernel:?}{:?}{:?}", kernel.operator(), kernel.infer_meta()),
                Err(error) => error.to_string(),
            });
        }
    }
}

/// Reads every section as whatever generated code could take it for.
fn rows(bytes: &'static [u8]) {
    const TEXT: &str = "h100é and other names";
    let Ok(data) = Data::try_from_packed(bytes) else { return };
    for at in 0..24 {
        let column = data.column(at / 4);
        black_box((column.has(2), column.wide(1), column.text(TEXT, at as u32 % 4)));
        black_box(column.list(0, |cell| cell).iter().take(9).last());
        black_box((DirectKey::new(data, at).get(3), HashedKey::new(data, at).get(3)));
        black_box((TextKey::new(data, at).get(TEXT, "h100"), Ranges::new(data, at, 3, 2).get(7)));
    }
}
