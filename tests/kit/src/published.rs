//! Which file of the corpus each layer of `specs/cpus/published` is made from.

/// A published table, and what is made of it.
pub struct PublishedTable {
    /// Its path in the corpus's `published` folder, whose first part names the format.
    pub file: &'static str,
    /// The same of AIDA64's dump of that core, if the import takes one as `--chains`.
    pub chains: Option<&'static str>,
    /// The layer that it corrects.
    pub base: &'static str,
    /// The layer that it becomes.
    pub layer: &'static str,
    /// The cores that it was measured on, or that have the same design.
    pub cores: &'static [&'static str],
}

const fn table(
    file: &'static str,
    base: &'static str,
    layer: &'static str,
    cores: &'static [&'static str],
) -> PublishedTable {
    PublishedTable { file, chains: None, base, layer, cores }
}

impl PublishedTable {
    const fn chains(self, file: &'static str) -> Self {
        Self { chains: Some(file), ..self }
    }

    /// The text of `file` or `chains`.
    pub fn text(file: &str) -> String {
        String::from_utf8_lossy(&crate::corpus_bytes(&format!("published/{file}"))).into_owned()
    }
}

/// Every published table. One comes after any that its base is made from.
#[rustfmt::skip]
pub const PUBLISHED: &[PublishedTable] = &[
    table("uops.info/haswell.csv.xz", "designs/haswell", "published/haswell", &["haswell"]),
    table("uops.info/broadwell.csv.xz", "designs/broadwell", "published/broadwell", &["broadwell"]),
    table("uops.info/skylake.csv.xz", "designs/skylake", "published/skylake", &["skylake"]),
    table("uops.info/skylakex.csv.xz", "designs/skylake-server", "published/skylake-server", &["skylake-avx512"]),
    table("uops.info/cascadelake.csv.xz", "published/skylake-server", "published/cascadelake", &["cascadelake"]),
    table("uops.info/icelake.csv.xz", "designs/sunny-cove", "published/sunny-cove", &["icelake-client", "icelake-server"]),
    table("uops.info/tigerlake.csv.xz", "published/sunny-cove", "published/willow-cove", &["tigerlake"]),
    table("uops.info/rocketlake.csv.xz", "published/sunny-cove", "published/cypress-cove", &["rocketlake"]),
    table("uops.info/alderlakep.csv.xz", "designs/golden-cove", "published/golden-cove", &["alderlake", "sapphirerapids"])
        .chains("aida64/AlderLake_01_BC_AVX512.txt.xz"),
    table("uops.info/alderlakee.csv.xz", "designs/gracemont", "published/gracemont", &["gracemont"])
        .chains("aida64/AlderLake_01_LC.txt.xz"),
    table("uops.info/zen.csv.xz", "designs/zen1", "published/zen1", &["znver1"]),
    table("uops.info/zen2.csv.xz", "designs/zen2", "published/zen2", &["znver2"]),
    table("uops.info/zen3.csv.xz", "designs/zen3", "published/zen3", &["znver3"]),
    table("uops.info/zen4.csv.xz", "designs/zen4", "published/zen4", &["znver4"])
        .chains("aida64/K19_Raphael_04.txt.xz"),
    table("aida64/ArrowLake_08_BC.txt.xz", "designs/lion-cove", "published/lion-cove", &["arrowlake"]),
    table("aida64/ArrowLake_08_LC.txt.xz", "designs/skymont", "published/skymont", &["skymont"]),
    table("aida64/K20_GraniteRidge_02_512b.txt.xz", "designs/zen5", "published/zen5", &["znver5"]),
    table("apple/firestorm.tsv.xz", "designs/firestorm", "published/firestorm", &["apple-m1"]),
];
