//! Executables, libraries and objects, against their listings.

use std::process::Command;

use proptest::prelude::*;
use specbake::cpus::{NEOVERSE_V2, ZNVER3};
use specbake::instructions::InstructionTable;
use specbake_analyze::{Analyzer, Binary, Loop};
use specbake_testkit::Scratch;

fn compiled(command: &str) -> Vec<u8> {
    let (folder, mut words) = (Scratch::default(), command.split(' '));
    let mut compiler = Command::new(words.next().unwrap());
    compiler.args(
        "-O2 -gdwarf-4 -fno-unroll-loops -fno-tree-vectorize tests/programs/kinds.c -o".split(' '),
    );
    assert!(compiler.arg(folder.path("out")).args(words).status().unwrap().success(), "{command}");
    std::fs::read(folder.path("out")).unwrap()
}

fn loops_of(table: &InstructionTable, bytes: &[u8]) -> Vec<Loop<'static>> {
    Analyzer::new(table).binary_loops(&Binary::parse(bytes, None).unwrap(), None).unwrap().collect()
}

#[test]
#[ignore = "needs GCC and clang for both instruction sets"]
fn every_format_gives_the_loops_of_the_compilers_own_output() {
    let figures = |found: &Loop<'_>| {
        let paths = serde_json::to_value(found).unwrap()["paths"].as_u64();
        (
            found.function().map(String::from),
            found.cycles(),
            found.dearest_cycles(),
            paths,
            found.source().map(|it| it.line()),
        )
    };
    let (linked, object) = (&["-c", "-shared -nostdlib"][..], &["-c"][..]);
    for (table, compiler, outputs) in [
        (&ZNVER3, "gcc -fPIC", linked),
        (&ZNVER3, "gcc -fno-pic -ffunction-sections -gz", object),
        (&ZNVER3, "clang-22 -fPIC", linked),
        (&ZNVER3, "clang-22 --target=x86_64-apple-macos", object),
        (&ZNVER3, "clang-22 --target=x86_64-w64-mingw32", object),
        (&NEOVERSE_V2, "aarch64-linux-gnu-gcc -fPIC", linked),
        (&NEOVERSE_V2, "clang-22 --target=aarch64-linux-gnu", object),
        (&NEOVERSE_V2, "clang-22 --target=arm64-apple-macos", object),
    ] {
        let listing = String::from_utf8(compiled(&format!("{compiler} -S"))).unwrap();
        let expected: Vec<_> =
            Analyzer::new(table).loops(&listing, None).unwrap().iter().map(figures).collect();
        assert_eq!(
            expected.iter().map(|it| it.4).collect::<Vec<_>>(),
            [Some(4), Some(10), Some(29)],
            "{compiler}"
        );
        for output in outputs {
            let found = loops_of(table, &compiled(&format!("{compiler} {output}")));
            assert_eq!(
                found.iter().map(figures).collect::<Vec<_>>(),
                expected,
                "{compiler} {output}"
            );
        }
    }
}

#[test]
#[ignore = "needs GCC and binutils"]
fn stripped_foreign_and_archived_files() {
    let stripped = compiled("gcc -shared -nostdlib -fvisibility=hidden -s");
    assert!(Binary::parse(&stripped, None).unwrap().warnings().any(|it| it.contains("stripped")));
    assert!(
        loops_of(&ZNVER3, &stripped).iter().map(|it| &it.function().unwrap()[..4]).eq(["sub_"; 3])
    );
    let (binary, mut analyzer) = (Binary::parse(&stripped, None).unwrap(), Analyzer::new(&ZNVER3));
    let first = loops_of(&ZNVER3, &stripped).remove(0);
    assert_eq!(analyzer.binary_loops(&binary, first.function()).unwrap().count(), 1);
    assert_eq!(loops_of(&ZNVER3, &compiled("gcc -shared -fPIC -s")).len(), 3);
    let refusal = Analyzer::new(&NEOVERSE_V2)
        .binary_loops(&Binary::parse(&stripped, None).unwrap(), None)
        .err()
        .unwrap();
    assert!(refusal.to_string().contains("name another CPU"));
    assert!(
        Binary::parse(&compiled("gcc -m32 -c"), None).unwrap_err().to_string().contains("I386")
    );
    assert!(
        Binary::parse(&stripped[..stripped.len() / 2], None)
            .unwrap_err()
            .to_string()
            .contains("cut short")
    );

    let folder = Scratch::default();
    folder.write("a.o", compiled("gcc -c"));
    let script =
        "ar rc a.a a.o && ld -m i386pep --shared --export-all-symbols -s -e 0 a.obj -o a.dll";
    folder.write("a.obj", compiled("clang-22 --target=x86_64-w64-mingw32 -c"));
    assert!(
        Command::new("sh")
            .args(["-c", script])
            .current_dir(folder.path(""))
            .status()
            .unwrap()
            .success()
    );
    for name in ["a.a", "a.dll"] {
        let found = loops_of(&ZNVER3, &std::fs::read(folder.path(name)).unwrap());
        assert!(
            found.iter().map(Loop::function).eq(["sum", "run", "stir"].map(Some)),
            "{name}: {found:?}"
        );
    }
}

#[test]
#[ignore = "needs binutils, and Debian's libc for both instruction sets"]
fn libc_has_the_loops_of_its_listing() {
    for (table, objdump, path) in [
        (&ZNVER3, "objdump", "/usr/lib/x86_64-linux-gnu/libc.so.6"),
        (&NEOVERSE_V2, "aarch64-linux-gnu-objdump", "/usr/aarch64-linux-gnu/lib/libc.so.6"),
    ] {
        let found = loops_of(table, &std::fs::read(path).unwrap());
        let addresses = |it: &Loop<'_>| {
            serde_json::from_value::<[usize; 2]>(
                serde_json::to_value(it).unwrap()["addresses"].take(),
            )
            .unwrap()
        };
        let listing =
            String::from_utf8(Command::new(objdump).args(["-d", path]).output().unwrap().stdout)
                .unwrap();
        // A listing also finds false loops, through calls that never return and jumps that it guesses at.
        let listed = Analyzer::new(table).loops(&listing, None).unwrap();
        let sure: Vec<_> = listed.iter().filter(|it| !it.is_lower_bound()).map(addresses).collect();
        // With a jump table known, a loop may be entered elsewhere, or prove to have another inside it.
        let is_found = |[first, last]: &[usize; 2]| {
            found.iter().any(|it| it.lines().start() <= last && first <= it.lines().end())
        };
        assert_eq!(sure.iter().find(|it| !is_found(it)), None, "{path}");
        assert!(sure.len() > 1000);
    }
}

#[test]
#[ignore = "needs GCC and clang for both instruction sets"]
fn a_damaged_binary_never_panics() {
    for (table, command) in [
        (&ZNVER3, "gcc -c"),
        (&ZNVER3, "clang-22 --target=x86_64-w64-mingw32 -c"),
        (&NEOVERSE_V2, "clang-22 --target=arm64-apple-macos -c"),
        (&NEOVERSE_V2, "aarch64-linux-gnu-gcc -c"),
    ] {
        let sound = compiled(command);
        let edits = prop::collection::vec(
            (0..sound.len(), prop::sample::select(&[0, 1, 0x7f, 0x80, 0xff][..])),
            1..40,
        );
        proptest!(specbake_testkit::seeded(400), |(edits in edits)| {
            let mut bytes = sound.clone();
            edits.into_iter().for_each(|(at, byte)| bytes[at] = byte);
            let Ok(binary) = Binary::parse(&bytes, None) else { return Ok(()) };
            for found in Analyzer::new(table).binary_loops(&binary, None).into_iter().flatten() {
                prop_assert!(found.to_string().contains("cycles per iteration"));
            }
        });
    }
}
