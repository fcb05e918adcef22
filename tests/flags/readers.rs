//! Each format, folders of them, and what is refused.

use specbake::flags::{FlagTable, Hazard, Kind, Level, Value};
use specbake_gen::FlagReader;
use specbake_testkit::Scratch;

use crate::toy::{Flag, TABLE};
use crate::{CK, HELP, OPT, PARAMS_DEF, TEXI, arguments, read};

fn table(text: &str) -> FlagTable {
    let flags = read(text).unwrap();
    assert!(flags.warnings().is_empty(), "{:?}", flags.warnings());
    flags.table()
}

#[test]
fn help_and_its_states_merge() {
    let option = |flag| TABLE.get(flag).unwrap();
    assert_eq!(option(Flag::FastMath).help(), "Bend the rules of floating-point arithmetic.");
    assert_eq!(option(Flag::IraRegionValue).help(), "How much to allocate registers for at once.");
    assert_eq!(option(Flag::AlignLoopsValue).help(), "Pad before loops.");
    assert_eq!(
        [Flag::AlignLoops, Flag::AlignLoopsValue, Flag::IraRegionValue, Flag::ParamMaxUnrollTimes]
            .map(|flag| option(flag).kind()),
        [Kind::Switch, Kind::Text, Kind::Choice, Kind::Integer]
    );
    assert_eq!(option(Flag::TreePre).negative(), Some("-fno-tree-pre"));
    assert_eq!(option(Flag::StackProtectorAll).negative(), None);
    assert_eq!(
        [Flag::FastMath, Flag::WShadow, Flag::Lto].map(|flag| option(flag).hazard()),
        [Some(Hazard::FloatingPoint), Some(Hazard::NotOptimisation), None]
    );
    // The states of the optimizers are those of `-O2`, which the passes that are on give away.
    assert_eq!(
        [Level::O2, Level::O3].map(|level| option(Flag::IraRegionValue).default_at(level)),
        [Some(Value::Text("one")), None]
    );
    assert_eq!(option(Flag::ParamInlineUnitGrowth).search_range(), Some(10..=160));
}

#[test]
fn the_same_table_is_made_at_run_time() {
    let windows = format!("\u{feff}{}", HELP.trim_end().replace('\n', "\r\n"));
    assert_eq!(table(&windows).fingerprint(), TABLE.fingerprint());
    let spellings = TABLE.options().map(|option| option.spelling());
    assert!(spellings.eq(Flag::ALL.iter().map(|flag| flag.spelling())));
}

#[test]
fn words_are_found_in_help_texts_and_value_lists() {
    let table = table(
        "The following options control parameters:
  --param=evrp-mode=          --param=evrp-mode=[old|new|new-trace] How to run.
The following options are target specific:
  -mfpmath=                   Which unit.
  -o <file>                   Where to write.

  Valid arguments to -mfpmath=:
    387 sse,387
",
    );
    let mode = table.get("--param=evrp-mode=").unwrap();
    assert_eq!((mode.help(), mode.kind()), ("How to run.", Kind::Choice));
    assert_eq!(
        ["new", "new-trace"].map(|word| mode.hazard_of(word)),
        [None, Some(Hazard::NotOptimisation)]
    );
    assert_eq!(arguments(&table)[..2], ["-mfpmath=387", "-mfpmath=sse,387"]);
    assert!(table.get("-o").is_none());
}

#[test]
fn params_def_is_read_as_c() {
    let table = table(PARAMS_DEF);
    let param = |name| table.get(format!("--param={name}=")).unwrap();
    assert_eq!(param("cache-size").help(), "Room, in \"bytes\" (at most).");
    assert_eq!(param("cache-size").range(), Some(16..=i32::MAX.into()));
    assert_eq!(
        ["cache-size", "heap", "peel", "order"].map(|name| param(name).default_at(Level::O2)),
        [Some(131_073.into()), Some(4096.into()), None, Some("late".into())]
    );
    assert_eq!(param("peel").search_range(), Some(0..=64));
    assert_eq!(table.options().len(), 4);
}

#[test]
fn opt_files_join_their_enums() {
    let table = table(OPT);
    assert_eq!(
        arguments(&table).join(" "),
        "-fcolour=red -fcolour=green -fold -fno-old -fonce --param=depth=25 --param=depth=400"
    );
    let colour = table.get("-fcolour=").unwrap();
    assert_eq!(colour.help(), "Pick a colour.");
    assert_eq!(colour.default_at(Level::O0), Some("green".into()));
    assert_eq!(table.get("-fold").unwrap().hazard(), Some(Hazard::NotOptimisation));
}

#[test]
fn the_manual_gives_shapes() {
    let table = table(TEXI);
    let shapes = table.options().map(|option| format!("{option:?} {}", option.kind()));
    assert_eq!(
        shapes.collect::<Vec<_>>().join(", "),
        "-O choice, -ffirst switch, -flimit= integer, -fpad switch, -fpad= integer, \
         -fsecond switch, -fstyle= text"
    );
}

#[test]
fn a_ck_description_gives_its_sound_arguments() {
    let table = table(CK);
    assert_eq!(
        arguments(&table).join(" "),
        "-fgcse -fno-gcse -fmode=x -fmode=y --param=size=2 --param=size=9"
    );
    assert_eq!(table.get("-fno-gcse").unwrap().help(), "Share work.");
}

#[test]
fn faulty_entries_are_skipped_with_their_line() {
    for (text, line) in [
        (HELP.replace("-funit-at-a-time", "-funit;at"), 14),
        (PARAMS_DEF.replace("HEAP, 0", "UNKNOWN, 0"), 9),
        (CK.replace("\"choice\": [\"-fmode", "\"chioce\": [\"-fmode"), 3),
        (CK.replace(": 9", ": \"n/a\""), 4),
        (CK.replace(": 2", ": NaN"), 4),
    ] {
        let flags = read(&text).unwrap();
        let lines: Vec<_> = flags.warnings().iter().map(|warning| warning.line()).collect();
        assert_eq!(lines, [Some(line)]);
    }
}

const GERMAN: &str = "Die folgenden Optionen steuern Optimierungen:\n  -fgcse    Arbeit teilen.\n";

#[test]
fn the_cause_of_a_refusal_is_named() {
    for (text, cause) in [
        (GERMAN, "`LC_ALL=C`"),
        ("OVERVIEW: clang LLVM compiler\n", "comes from Clang"),
        ("int main(void) {}\n", "is not a description of GCC's options"),
        (" \n", "is empty"),
        ("The following options control optimizations:\n", "describe no option"),
        (&TEXI[..TEXI.find("-flimit").unwrap()], "cut short"),
    ] {
        let message = read(text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn trees_and_folders_are_read_one_version_at_a_time() {
    let scratch = Scratch::default();
    for (name, text) in [
        ("all/old/gcc/BASE-VER", "9.5.0\n"),
        ("all/old/gcc/params.def", PARAMS_DEF),
        ("all/old/gcc/doc/invoke.texi", TEXI),
        ("all/old/gcc/config/other.opt", OPT),
        ("all/gcc-12.1/help.txt", HELP),
        ("german/help.txt", GERMAN),
    ] {
        scratch.write(name, text);
    }
    let reader = |name| FlagReader::new().source(scratch.path(name));
    let versions = FlagReader::versions_in(&scratch.path("all"));
    assert_eq!(versions, [scratch.path("all/gcc-12.1"), scratch.path("all/old")]);
    assert_eq!(
        reader("all/old").read().unwrap().summary(),
        "GCC 9.5.0: 7 flags, 4 params, 11 safe to tune"
    );
    let mixed = reader("all/old").source(&versions[0]).read().unwrap_err().to_string();
    assert!(mixed.contains("is of GCC 12.1, but an earlier source is of GCC 9.5.0"), "{mixed}");
    assert!(reader("german").read().unwrap_err().to_string().contains("translated"));
}
