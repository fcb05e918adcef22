//! Settings, subspaces, vectors and sampling.

use std::collections::HashSet;

use specbake::Choice;
use specbake::flags::{Hazard, Level, Setting, Space, Value};

use crate::toy::{Flag, TABLE};

fn parse(line: &str) -> Setting {
    Setting::parse(&TABLE, line).unwrap()
}

#[test]
fn enums_and_spellings_set_the_same() {
    let mut setting = Setting::new(&TABLE);
    setting.set(Flag::ParamMaxUnrollTimes, 4).unwrap();
    setting.set("-fno-tree-pre", true).unwrap();
    setting.set(Flag::Level, Level::Os).unwrap();
    assert_eq!(setting.to_string(), "-Os -fno-tree-pre --param=max-unroll-times=4");
    assert_eq!(setting.get(Flag::TreePre), Some(Value::Switch(false)));
    assert_eq!(setting.get(Flag::UnrollLoops), None);

    let typed = parse("-ftree-pre --param max-unroll-times=4 -O2 -fno-tree-pre -Os");
    assert_eq!(HashSet::from([typed, setting.clone()]).len(), 1);
    assert!(setting.unset("-ftree-pre") && !setting.unset(Flag::TreePre));
    assert_eq!(setting, parse("-Os --param=max-unroll-times=4"));
    assert_ne!(parse("-flto"), parse("-funroll-loops"));
}

#[test]
fn every_bad_argument_is_reported_and_changes_nothing() {
    let line = "-funrol-loops -O7 --param=max-unroll-times=17 -fira-region=some -falign-loops=";
    assert_eq!(
        Setting::parse(&TABLE, line).unwrap_err().to_string(),
        "unknown option `-funrol-loops`; did you mean `-funroll-loops`?
`-O` takes one of `0`, `1`, `2`, `3`, `s`, `fast`, not `7`
`--param=max-unroll-times=` takes a whole number from 1 to 16, not `17`
`-fira-region=` takes one of `one`, `all`, `mixed`, not `some`
`-falign-loops=` takes one word, not ``"
    );
    let mut setting = parse("-fstack-protector-all");
    assert!(setting.set(Flag::StackProtectorAll, false).is_err());
    assert!(setting.set(Flag::UnrollLoops, 2).is_err());
    assert_eq!(setting, parse("-fstack-protector-all"));
}

#[test]
fn subspaces_have_sizes_and_vectors() {
    let picked = [Flag::UnrollLoops, Flag::IraRegionValue, Flag::ParamInlineUnitGrowth];
    let space = Space::new(&TABLE).only(picked).unwrap();
    assert_eq!((space.size(), space.size_digits()), (Some(4 * 3 * 152), 4));
    assert_eq!(space.upper_bounds(), [3.0, 2.0, 151.0]);
    let far = parse("-O2 -fno-unroll-loops --param=inline-unit-growth=999");
    assert_eq!(space.encode(&far), [0.0, 2.0, 151.0]);
    assert_eq!(
        space.decode(&[1e9, f64::NAN, 0.6]).unwrap(),
        parse("-fira-region=mixed --param=inline-unit-growth=10")
    );
    assert!(space.decode(&[1.0]).unwrap_err().to_string().contains("3 coordinates, not 1"));
    assert!(Space::new(&TABLE).only(["-ffast-math"]).unwrap_err().to_string().contains("hazard"));
}

#[test]
fn hazards_are_sampled_only_when_asked_for() {
    let used = |allowed: &[Hazard]| {
        let space = Space::with_hazards(&TABLE, allowed);
        let args: HashSet<_> =
            space.sampler(1).take(200).flat_map(|sample| Vec::from_iter(sample.args())).collect();
        ["-flto", "-Ofast", "-ffast-math", "-fstack-protector-all", "-Wshadow"]
            .map(|arg| args.contains(arg))
    };
    assert_eq!(used(&[]), [true, false, false, false, false]);
    assert_eq!(used(&[Hazard::FloatingPoint]), [true, true, true, false, false]);
    assert_eq!(used(Hazard::ALL), [true, true, true, true, false]);
}

#[test]
fn samples_and_mutations_are_seeded_and_free_of_conflicts() {
    assert!(parse("-fno-unit-at-a-time -ftoplevel-reorder").conflict().is_some());
    let space = Space::new(&TABLE);
    let samples = |seed| space.sampler(seed).density(0.9).take(200).collect::<Vec<_>>();
    assert_eq!(samples(1), samples(1));
    assert_ne!(samples(1), samples(2));
    let mut sampler = space.sampler(3);
    for sample in samples(1) {
        let mutated = sampler.mutate(&sample);
        assert!(sample.conflict().is_none() && mutated.conflict().is_none(), "{mutated}");
        let changed = space.options().filter(|&option| sample.get(option) != mutated.get(option));
        assert!((1..=2).contains(&changed.count()), "{sample} became {mutated}");
        assert_eq!(space.decode(&space.encode(&sample)).unwrap(), sample);
        assert_eq!(parse(&sample.to_string()), sample);
    }
}
