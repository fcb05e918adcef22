//! Shapes and element types.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use crate::cell::Joined;

/// A product of two element counts must leave room in a `u128`.
const MAX_ELEMENTS: u128 = 1 << 56;

/// PyTorch's name, PyProf's name, bytes, and the names in C++.
const TYPES: &[(&str, &str, u8, &[&str])] = &[
    ("bfloat16", "bf16", 2, &["c10::BFloat16", "__nv_bfloat16"]),
    ("float16", "fp16", 2, &["c10::Half", "__half"]),
    ("float8_e4m3fn", "fp8", 1, &["c10::Float8_e4m3fn", "c10::Float8_e4m3fnuz"]),
    ("float8_e5m2", "fp8", 1, &["c10::Float8_e5m2", "c10::Float8_e5m2fnuz"]),
    ("float8_e8m0fnu", "fp8", 1, &["c10::Float8_e8m0fnu"]),
    ("float4_e2m1fn_x2", "fp4x2", 1, &["c10::Float4_e2m1fn_x2"]),
    ("complex32", "complex32", 4, &["c10::complex<c10::Half>"]),
    ("complex64", "complex64", 8, &["c10::complex<float>"]),
    ("complex128", "complex128", 16, &["c10::complex<double>"]),
    ("float64", "fp64", 8, &["double"]),
    ("float32", "fp32", 4, &["float"]),
    ("int64", "int64", 8, &["long", "long int", "long long", "long long int", "__int64"]),
    ("int32", "int32", 4, &["int"]),
    ("int16", "int16", 2, &["short", "short int"]),
    ("int8", "int8", 1, &["signed char", "char"]),
    (
        "uint64",
        "uint64",
        8,
        &["unsigned long", "long unsigned int", "unsigned long long", "unsigned __int64"],
    ),
    ("uint32", "uint32", 4, &["unsigned int"]),
    ("uint16", "uint16", 2, &["unsigned short", "short unsigned int"]),
    ("uint8", "uint8", 1, &["unsigned char", "byte"]),
    ("bool", "bool", 1, &[]),
];

/// An element type. One that is not known has size 0.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Type {
    pub name: Cow<'static, str>,
    short: Option<&'static str>,
    size: u8,
}

impl Type {
    pub fn named(name: &str) -> Self {
        // Microsoft's compiler says what kind of type it is.
        let name = name.trim_start_matches("struct ");
        let name = if name == "half" { "float16" } else { name.trim_start_matches("torch.") };
        match TYPES.iter().find(|(torch, _, _, cpp)| *torch == name || cpp.contains(&name)) {
            Some(&(name, short, size, _)) => Self { name: name.into(), short: Some(short), size },
            None => Self { name: name.to_owned().into(), short: None, size: 0 },
        }
    }

    /// The type that a kernel's full name suggests, for tensors that a trace gives none.
    pub fn of_kernel(name: &str) -> Self {
        const HINTS: [(&str, &str); 8] = [
            ("OpaqueType<1", "uint8"),
            ("OpaqueType<2", "float16"),
            ("OpaqueType<8", "float64"),
            ("e4m3 e5m2 nvjet_qq", "float8_e4m3fn"),
            ("BFloat16 bfloat16 bf16 bfp16 nvjet_t _BBS_ _BSS_", "bfloat16"),
            ("Half half f16 fp16 hgemm h884 h1688 h16816 nvjet_h _HHS_ _HSS_ _HB_", "float16"),
            ("<double dgemm d884 _DB_", "float64"),
            ("<long", "int64"),
        ];
        // Nsight writes the type of a template's number before it.
        let name = name.replace("(unsigned int)", "");
        let hinted =
            HINTS.iter().find(|(hints, _)| hints.split(' ').any(|hint| name.contains(hint)));
        Self::named(hinted.map_or("float", |it| it.1))
    }

    pub fn size(&self) -> u128 {
        self.size.into()
    }

    pub fn is_integer(&self) -> bool {
        self.name.contains("int")
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.short.unwrap_or(&self.name))
    }
}

/// The sizes of a tensor's dimensions. It displays as a Python tuple without spaces.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Shape(Vec<u64>);

impl Shape {
    /// `None` if a size is negative, or the whole is beyond any real tensor.
    pub fn new(sizes: impl IntoIterator<Item: TryInto<u64>>) -> Option<Self> {
        let sizes: Vec<u64> =
            sizes.into_iter().map(|n| n.try_into().ok()).collect::<Option<_>>()?;
        let bound = sizes.iter().try_fold(1u128, |all, &n| all.checked_mul(n.max(1).into()))?;
        (bound <= MAX_ELEMENTS).then_some(Self(sizes))
    }

    /// The shape of an element-wise result.
    pub fn broadcast(a: &[u64], b: &[u64]) -> Option<Self> {
        let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
        let padded = std::iter::repeat_n(&1, long.len() - short.len()).chain(short);
        Self::new(long.iter().zip(padded).map(|(&a, &b)| if a == 1 { b } else { a }))
    }
}

impl Deref for Shape {
    type Target = [u64];

    fn deref(&self) -> &[u64] {
        &self.0
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}{})", Joined(&self.0, ','), if self.len() == 1 { "," } else { "" })
    }
}

/// The number of elements in part of a [`Shape`].
pub(crate) fn count(sizes: &[u64]) -> u128 {
    sizes.iter().map(|&size| u128::from(size)).product()
}

/// Displays as `[2,3]fp32`.
#[derive(Debug, Clone)]
pub(crate) struct Tensor {
    pub shape: Shape,
    pub element: Type,
}

impl Tensor {
    pub fn scalar(element: &str) -> Self {
        Self { shape: Shape::default(), element: Type::named(element) }
    }

    pub fn count(&self) -> u128 {
        count(&self.shape)
    }

    pub fn bytes(&self) -> u128 {
        self.count() * self.element.size()
    }
}

impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]{}", Joined(&*self.shape, ','), self.element)
    }
}
