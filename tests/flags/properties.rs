//! Damaged input is refused or gives a sound table, and never panics.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use specbake::Choice;
use specbake::flags::{Hazard, Setting, Space};

use crate::toy::TABLE;
use crate::{CK, HELP, OPT, PARAMS_DEF, TEXI, arguments, read};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "", "\n", "\n\n", "\n  -", "\t", " ", "-", "--param=", "no-", "-O", "=", "[", "]", "<", ">", "{", "}",
    "(", ")", "|", ",", "\"", "\\", "/*", "#", "é", "\0", "0", "-1", "9223372036854775807", "<<", "/0",
];

/// `text` with a few stretches replaced.
fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    prop::collection::vec((any::<Index>(), 0..6usize, select(PIECES)), 1..6).prop_map(|edits| {
        let mut chars: Vec<_> = text.chars().collect();
        for (at, len, piece) in edits {
            let start = at.index(chars.len());
            chars.splice(start..(start + len).min(chars.len()), piece.chars());
        }
        chars.into_iter().collect()
    })
}

fn is_sound(text: &str) -> Result<(), TestCaseError> {
    let table = match read(text) {
        Ok(flags) => flags.table(),
        Err(error) => {
            prop_assert!(!error.problems().is_empty());
            return Ok(());
        }
    };
    for argument in arguments(&table) {
        let parsed = Setting::parse(&table, &argument).map(|setting| setting.to_string());
        prop_assert_eq!(parsed, Ok(argument));
    }
    let sample = Space::with_hazards(&table, Hazard::ALL).sampler(0).density(1.0).sample();
    prop_assert_eq!(Setting::parse(&table, &sample.to_string()), Ok(sample));
    Ok(())
}

proptest! {
    #![proptest_config(specbake_testkit::seeded(400))]

    #[test]
    fn help(text in damaged(HELP)) { is_sound(&text)?; }

    #[test]
    fn params_def(text in damaged(PARAMS_DEF)) { is_sound(&text)?; }

    #[test]
    fn opt(text in damaged(OPT)) { is_sound(&text)?; }

    #[test]
    fn texi(text in damaged(TEXI)) { is_sound(&text)?; }

    #[test]
    fn ck(text in damaged(CK)) { is_sound(&text)?; }

    #[test]
    fn command_line(line in damaged("-O2 -fno-tree-pre -falign-loops=8:4 --param max-unroll-times=4")) {
        if let Ok(setting) = Setting::parse(&TABLE, &line) {
            prop_assert_eq!(Setting::parse(&TABLE, &setting.to_string()), Ok(setting));
        }
    }
}
