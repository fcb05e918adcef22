//! What each name of a CPU means.

/// The cores that have a table, as rustc's `-C target-cpu` names them where it does.
#[rustfmt::skip]
pub const CORES: &[&str] = &[
    "haswell", "broadwell", "skylake", "skylake-avx512", "cascadelake", "icelake-client",
    "icelake-server", "tigerlake", "rocketlake", "alderlake", "sapphirerapids", "arrowlake",
    "gracemont", "skymont", "znver1", "znver2", "znver3", "znver4", "znver5", "neoverse-n1",
    "neoverse-n2", "neoverse-n3", "neoverse-v1", "neoverse-v2", "neoverse-v3", "a64fx",
    "thunderx2t99", "apple-m1",
];

/// Names without a table, each with the core whose table stands in: its nearest relative, of whose
/// instructions it can run all that compilers emit.
#[rustfmt::skip]
pub const STAND_INS: &[(&str, &str)] = &[
    ("cannonlake", "skylake-avx512"), ("cooperlake", "cascadelake"),
    ("raptorlake", "alderlake"), ("meteorlake", "alderlake"),
    ("emeraldrapids", "sapphirerapids"), ("graniterapids", "sapphirerapids"),
    ("graniterapids-d", "sapphirerapids"), ("diamondrapids", "sapphirerapids"),
    ("pantherlake", "arrowlake"), ("wildcatlake", "arrowlake"), ("novalake", "arrowlake"),
    ("sierraforest", "gracemont"), ("grandridge", "gracemont"), ("clearwaterforest", "skymont"),
    ("cortex-a76", "neoverse-n1"), ("cortex-a76ae", "neoverse-n1"),
    ("cortex-a710", "neoverse-n2"), ("cobalt-100", "neoverse-n2"),
    ("cortex-a720", "neoverse-n3"), ("cortex-a720ae", "neoverse-n3"), ("cortex-a725", "neoverse-n3"),
    ("neoverse-512tvb", "neoverse-v1"), ("grace", "neoverse-v2"), ("cortex-x3", "neoverse-v2"),
    ("neoverse-v3ae", "neoverse-v3"), ("cortex-x4", "neoverse-v3"),
    ("apple-a15", "apple-m1"), ("apple-a16", "apple-m1"), ("apple-a17", "apple-m1"),
    ("apple-a18", "apple-m1"), ("apple-a19", "apple-m1"), ("apple-m2", "apple-m1"),
    ("apple-m3", "apple-m1"), ("apple-m4", "apple-m1"), ("apple-m5", "apple-m1"),
];

/// Names of the lists above, each with others that rustc has for the same core.
#[rustfmt::skip]
const SYNONYMS: &[(&str, &str)] = &[
    ("haswell", "core-avx2 core_4th_gen_avx core_4th_gen_avx_tsx"),
    ("broadwell", "core_5th_gen_avx core_5th_gen_avx_tsx"),
    ("skylake-avx512", "skx"), ("arrowlake", "arrowlake-s lunarlake"), ("apple-m1", "apple-a14"),
];

/// The same, with what people call them: short forms, the names of designs, and products.
#[rustfmt::skip]
const NICKNAMES: &[(&str, &str)] = &[
    ("haswell", "hsw"), ("broadwell", "bdw"),
    ("skylake", "skl kabylake coffeelake cometlake"),
    ("skylake-avx512", "skylake-x skylake-sp skylake-server"), ("cascadelake", "clx csx"),
    ("icelake-client", "icelake icl sunny-cove"), ("icelake-server", "icx icelake-sp"),
    ("tigerlake", "tgl willow-cove"), ("rocketlake", "rkl cypress-cove"),
    ("alderlake", "adl alderlake-p golden-cove"), ("raptorlake", "rpl raptor-cove"),
    ("meteorlake", "mtl redwood-cove"), ("arrowlake", "arl lnl lion-cove"),
    ("sapphirerapids", "spr"), ("emeraldrapids", "emr"), ("graniterapids", "gnr"),
    ("gracemont", "alderlake-e alderlake-n"), ("sierraforest", "srf crestmont"),
    ("clearwaterforest", "darkmont"), ("pantherlake", "ptl"),
    ("znver1", "zen zen1 zen+ naples"), ("znver2", "zen2 rome"), ("znver3", "zen3 milan"),
    ("znver4", "zen4 zen4c genoa bergamo"), ("znver5", "zen5 zen5c turin"),
    ("neoverse-n1", "n1 graviton2 altra"), ("neoverse-n2", "n2 yitian710"), ("neoverse-n3", "n3"),
    ("neoverse-v1", "v1 graviton3 graviton3e"), ("neoverse-v2", "v2 graviton4 axion"),
    ("neoverse-v3", "v3 graviton5"), ("thunderx2t99", "tx2 thunderx2"),
    ("apple-m1", "m1 firestorm"), ("apple-m2", "m2"), ("apple-m3", "m3"), ("apple-m4", "m4"),
    ("apple-m5", "m5"),
];

/// rustc's names for a level of the instruction set, or for none.
const GENERIC: &str = "generic x86-64 x86-64-v2 x86-64-v3 x86-64-v4";

/// rustc's names of cores that have no table, nor a near relative with one.
const WITHOUT_TABLE: &str = "\
    amdfam10 athlon athlon-4 athlon-fx athlon-mp athlon-tbird athlon-xp athlon64 athlon64-sse3 atom \
    atom_sse4_2 atom_sse4_2_movbe barcelona bdver1 bdver2 bdver3 bdver4 bonnell btver1 btver2 c3 c3-2 \
    core-avx-i core2 core_2_duo_sse4_1 core_2_duo_ssse3 core_2nd_gen_avx core_3rd_gen_avx \
    core_aes_pclmulqdq core_i7_sse4_2 corei7 corei7-avx geode goldmont goldmont-plus i386 i486 i586 \
    i686 ivybridge k6 k6-2 k6-3 k8 k8-sse3 knl knm lakemont mic_avx512 nehalem nocona opteron \
    opteron-sse3 penryn pentium pentium-m pentium-mmx pentium2 pentium3 pentium3m pentium4 pentium4m \
    pentium_4_sse3 pentium_ii pentium_iii pentium_iii_no_xmm_regs pentiumpro prescott sandybridge \
    silvermont slm tremont westmere winchip-c6 winchip2 yonah \
    ampere1 ampere1a ampere1b ampere1c apple-a7 apple-a8 apple-a9 apple-a10 apple-a11 apple-a12 \
    apple-a13 apple-s4 apple-s5 apple-s6 apple-s7 apple-s8 apple-s9 apple-s10 cyclone c1-nano \
    c1-premium c1-pro c1-ultra carmel cortex-a320 cortex-a34 cortex-a35 cortex-a510 cortex-a520 \
    cortex-a520ae cortex-a53 cortex-a55 cortex-a57 cortex-a65 cortex-a65ae cortex-a715 cortex-a72 \
    cortex-a73 cortex-a75 cortex-a77 cortex-a78 cortex-a78ae cortex-a78c cortex-r82 cortex-r82ae \
    cortex-x1 cortex-x1c cortex-x2 cortex-x925 exynos-m3 exynos-m4 exynos-m5 falkor fujitsu-monaka \
    gb10 kryo neoverse-e1 olympus oryon-1 saphira thunderx thunderx3t110 thunderxt81 thunderxt83 \
    thunderxt88 tsv110";

/// Cores that borrowed a table before they had their own. They still do without their own feature.
#[rustfmt::skip]
const FORMER: &[(&str, &str)] = &[
    ("icelake-client", "icelake-server"), ("tigerlake", "icelake-server"),
    ("rocketlake", "icelake-server"), ("arrowlake", "alderlake"),
];

/// What a name stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Meaning {
    /// This one of [`CORES`].
    Core(&'static str),
    /// Another core, for which the table of this one stands in.
    Borrows(&'static str),
    /// A core that has no table.
    NoTable,
    /// No one core.
    Generic,
}

/// What `name` stands for, if it is a name of rustc's `-C target-cpu` or one that people use.
pub const fn meaning(name: &str) -> Option<Meaning> {
    let name = match (main_name(SYNONYMS, name), main_name(NICKNAMES, name)) {
        (Some(main), _) | (_, Some(main)) => main,
        _ => name,
    };
    let mut cores = CORES;
    while let [core, rest @ ..] = cores {
        if is_named(core, name) {
            return Some(Meaning::Core(core));
        }
        cores = rest;
    }
    match paired(STAND_INS, name) {
        Some(core) => Some(Meaning::Borrows(core)),
        None if is_among(WITHOUT_TABLE, name) => Some(Meaning::NoTable),
        None if is_among(GENERIC, name) => Some(Meaning::Generic),
        None => None,
    }
}

/// The core whose table serves `name`.
pub const fn core_for(name: &str) -> Option<&'static str> {
    match meaning(name) {
        Some(Meaning::Core(core) | Meaning::Borrows(core)) => Some(core),
        _ => None,
    }
}

/// The core whose table `core` borrowed before it had its own.
pub const fn former_core(core: &str) -> Option<&'static str> {
    paired(FORMER, core)
}

/// The second of the pair whose first is `name`.
const fn paired(mut pairs: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    while let [(known, value), rest @ ..] = pairs {
        if is_named(known, name) {
            return Some(value);
        }
        pairs = rest;
    }
    None
}

/// The first of the pair whose second has `name` among its words.
const fn main_name(mut pairs: &[(&'static str, &str)], name: &str) -> Option<&'static str> {
    while let [(main, others), rest @ ..] = pairs {
        if is_among(others, name) {
            return Some(main);
        }
        pairs = rest;
    }
    None
}

const fn is_among(mut words: &str, name: &str) -> bool {
    while !words.is_empty() {
        let mut end = 0;
        while end < words.len() && words.as_bytes()[end] != b' ' {
            end += 1;
        }
        let (word, rest) = words.split_at(end);
        if is_named(word, name) {
            return true;
        }
        words = rest.trim_ascii_start();
    }
    false
}

/// Whether `typed` spells `name`. Letter case, hyphens, underscores and spaces do not count.
pub const fn is_named(name: &str, typed: &str) -> bool {
    let (mut name, mut typed) = (name.as_bytes(), typed.as_bytes());
    loop {
        (name, typed) = match (name, typed) {
            ([b'-' | b'_' | b' ', rest @ ..], _) => (rest, typed),
            (_, [b'-' | b'_' | b' ', rest @ ..]) => (name, rest),
            ([a, name @ ..], [b, typed @ ..]) if a.eq_ignore_ascii_case(b) => (name, typed),
            _ => return name.is_empty() && typed.is_empty(),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_other_name_leads_to_a_table() {
        for (main, others) in SYNONYMS.iter().chain(NICKNAMES) {
            for name in others.split(' ') {
                assert!(core_for(name).is_some() && core_for(name) == core_for(main), "{name}");
            }
        }
        assert!(STAND_INS.iter().chain(FORMER).all(|(_, core)| CORES.contains(core)));
        assert!(WITHOUT_TABLE.split(' ').all(|name| meaning(name) == Some(Meaning::NoTable)));
    }
}
