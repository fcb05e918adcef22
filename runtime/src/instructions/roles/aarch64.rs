//! Operand roles on AArch64: the destination is first, and memory is last.

use super::{Flow, Implicit, Roles, starts_with_any};
use crate::instructions::asm::branches_on_flags;

const FLAGS: u64 = Implicit::FLAGS;

/// Stems of the instructions that also read their destination.
#[rustfmt::skip]
const ACCUMULATING: &[&str] = &[
    "mla", "mls", "fmla", "fmls", "fcmla", "fnmla", "fnmls", "fnmad", "fnmsb", "fmsb", "cmla", "bfml", "bfdot",
    "bfmmla", "fmmla", "smlal", "smlsl", "umlal", "umlsl", "sqdmlal", "sqdmlsl", "sqrdml", "sqrdcmlah",
    "sdot", "udot", "usdot", "sudot", "cdot", "smmla", "ummla", "usmmla", "saba", "uaba", "sadalp", "uadalp",
    "ssra", "usra", "srsra", "ursra", "sli", "sri", "bsl", "bit", "bif", "tbx", "bfm", "bfi", "bfxil",
    "movk", "ins", "aese", "aesd", "sha1c", "sha1p", "sha1m", "sha1su", "sha256", "sha512", "sm3part", "sm3tt",
    "adcl", "sbcl", "eorbt", "eortb", "inc", "dec", "sqinc", "sqdec", "uqinc", "uqdec", "suqadd", "usqadd",
    "paci", "pacd", "aut", "xpac",
];

pub(super) fn roles(name: &str, all: u8) -> Roles {
    let first = all & 1;
    let (read, write, update) =
        (Roles::new(all, 0), Roles::new(all & !1, first), Roles::new(all, first));
    if branches_on_flags(name) {
        return read.uses(FLAGS).goes(Flow::Branch);
    }
    let name = name.split('.').next().unwrap_or(name);
    if let Some(roles) = memory(name, all) {
        return roles;
    }
    match name {
        "b" | "br" | "braa" | "brab" | "braaz" | "brabz" => read.goes(Flow::Jump),
        "bl" | "blr" | "blraa" | "blrab" | "blraaz" | "blrabz" | "svc" => read.goes(Flow::Call),
        "cbz" | "cbnz" | "tbz" | "tbnz" => read.goes(Flow::Branch),
        "ret" | "retaa" | "retab" | "brk" | "udf" | "hlt" => read.goes(Flow::Stop),
        "cmp" | "cmn" | "tst" | "fcmp" | "fcmpe" | "ptest" | "ctermeq" | "ctermne" => {
            read.sets(FLAGS)
        }
        "ccmp" | "ccmn" | "fccmp" | "fccmpe" | "rmif" | "setf8" | "setf16" => {
            read.uses(FLAGS).sets(FLAGS)
        }
        "adds" | "subs" | "ands" | "bics" | "negs" | "eors" | "orrs" | "orns" | "nands"
        | "nors" | "nots" | "movs" | "ptrues" | "rdffrs" | "match" | "nmatch" | "pfirst"
        | "pnext" | "brkas" | "brkbs" | "brkns" | "brkpas" | "brkpbs" => write.sets(FLAGS),
        "adcs" | "sbcs" | "ngcs" => write.uses(FLAGS).sets(FLAGS),
        "adc" | "sbc" | "ngc" | "csel" | "csinc" | "csinv" | "csneg" | "cset" | "csetm"
        | "cinc" | "cinv" | "cneg" | "fcsel" => write.uses(FLAGS),
        "msr" | "sys" | "dc" | "ic" | "at" | "tlbi" | "wrffr" => read,
        "mad" | "msb" | "fmad" | "bfc" => update,
        _ if starts_with_any(name, &["while", "cmp"]) => write.sets(FLAGS),
        _ if starts_with_any(name, ACCUMULATING) || fills_half(name) => update,
        _ => write,
    }
}

/// Whether a narrowing instruction keeps half of its destination: `xtn2`, `sqxtnt`.
fn fills_half(name: &str) -> bool {
    let stem = name.strip_suffix("n2").or_else(|| name.strip_suffix("nt"));
    stem.is_some_and(|stem| {
        ["xt", "xtu", "shr", "shru", "h", "cvt", "cvtx"].iter().any(|end| stem.ends_with(end))
    })
}

fn memory(name: &str, all: u8) -> Option<Roles> {
    let address = all ^ all >> 1;
    let atomic = |stem: &str| {
        let operations = ["add", "clr", "eor", "set", "smax", "smin", "umax", "umin"];
        name.strip_prefix(stem).is_some_and(|rest| starts_with_any(rest, &operations))
    };
    Some(if atomic("ld") || name.starts_with("swp") {
        Roles::new(all & !2, all & !1)
    } else if atomic("st") {
        Roles::new(all, address)
    } else if name.starts_with("cas") {
        Roles::new(all, address | all & if name.starts_with("casp") { 3 } else { 1 })
    } else if name.starts_with("ld") {
        // Every register is filled, but for the predicate of an SVE load.
        let predicated = matches!(name.as_bytes(), [b'l', b'd', b'1'..=b'4', b'r', _, ..])
            || matches!(
                name.as_bytes(),
                [b'l', b'd', b'1'..=b'4', b'b' | b'h' | b'w' | b'd' | b's' | b'q', ..]
            )
            || starts_with_any(name, &["ldff1", "ldnf1", "ldnt1"]);
        let filled = if predicated { all >> 2 } else { all >> 1 };
        Roles::new(all & !filled, filled)
    } else if starts_with_any(name, &["stxr", "stlxr", "stxp", "stlxp"]) {
        Roles::new(all >> 1 & !1, address | all & 1)
    } else if name.starts_with("st") {
        Roles::new(all >> 1, address)
    } else if name.starts_with("prf") {
        Roles::new(all, 0)
    } else {
        return None;
    })
}
