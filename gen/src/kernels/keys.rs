//! Backends, layouts and dtypes: their spellings, and the numbers that they become.

use specbake_runtime::kernels::__internal::MAX_VARIANTS;

/// The spellings of one C++ type. The first is its name.
const DTYPES: &[&[&str]] = &[
    &["float", "float32"],
    &["double", "float64"],
    &["int8_t", "int8"],
    &["int16_t", "int16", "short"],
    &["int32_t", "int32", "int"],
    &["int64_t", "int64"],
    &["uint8_t", "uint8"],
    &["uint16_t", "uint16"],
    &["uint32_t", "uint32", "unsigned"],
    &["uint64_t", "uint64"],
    &["complex64", "complex<float>"],
    &["complex128", "complex<double>"],
];

/// The variants of one enum, each with its spellings, in order of appearance after the wildcard.
pub struct Axis {
    /// The name of the enum.
    pub name: &'static str,
    pub variants: Vec<Vec<String>>,
    synonyms: &'static [&'static [&'static str]],
}

impl Axis {
    fn new(
        name: &'static str,
        wildcard: &str,
        synonyms: &'static [&'static [&'static str]],
    ) -> Self {
        Self { name, variants: vec![vec![wildcard.to_owned()]], synonyms }
    }

    /// The number of the variant that `spelling` means, in any letter case, which may be a new one.
    pub fn number(&mut self, spelling: &str) -> Result<usize, String> {
        let spelling = unqualified(spelling);
        let is_it = |known: &str| known.eq_ignore_ascii_case(spelling);
        let known = self.variants.iter().position(|names| names.iter().any(|name| is_it(name)));
        if let Some(number) = known {
            return Ok(number);
        }
        if self.variants.len() == MAX_VARIANTS {
            return Err(format!("`{}` cannot have more than {MAX_VARIANTS} variants", self.name));
        }
        let synonyms = self.synonyms.iter().find(|names| names.iter().any(|name| is_it(name)));
        let names = synonyms.copied().unwrap_or(std::slice::from_ref(&spelling));
        self.variants.push(names.iter().map(|&name| name.to_owned()).collect());
        Ok(self.variants.len() - 1)
    }

    pub fn name_of(&self, number: usize) -> &str {
        &self.variants[number][0]
    }
}

/// `complex<float>` of `::phi::dtype::complex<float>`.
fn unqualified(spelling: &str) -> &str {
    let head = spelling.split('<').next().unwrap_or(spelling);
    &spelling[head.rfind("::").map_or(0, |at| at + 2)..]
}

pub fn is_known_dtype(spelling: &str) -> bool {
    let name = unqualified(spelling);
    DTYPES.iter().any(|names| names.contains(&name))
        || ["bool", "float16", "bfloat16"].contains(&name)
}

/// Whether `text` could be a C++ type or function, and not what is left of a macro or a comment.
pub fn is_cpp_name(text: &str) -> bool {
    unqualified(text).starts_with(|c: char| c.is_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_alphanumeric() || "_:<>,.*&".contains(c))
        && !text.contains("__VA_")
        && text.matches('<').count() == text.matches('>').count()
}

pub struct Keys {
    pub backends: Axis,
    pub layouts: Axis,
    pub dtypes: Axis,
}

impl Default for Keys {
    fn default() -> Self {
        Self {
            backends: Axis::new("Backend", "ALL_BACKEND", &[]),
            layouts: Axis::new("Layout", "ALL_LAYOUT", &[]),
            dtypes: Axis::new("DType", "ALL_DTYPE", DTYPES),
        }
    }
}

impl Keys {
    pub fn axes(&self) -> [&Axis; 3] {
        [&self.backends, &self.layouts, &self.dtypes]
    }
}
