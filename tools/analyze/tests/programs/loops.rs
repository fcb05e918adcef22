//! Each function has one innermost loop.

#[inline(never)]
pub fn gather(values: &[u64], places: &[usize]) -> u64 {
    places.iter().fold(0, |hash, &at| hash.wrapping_mul(hash) ^ values[at])
}

#[inline(never)]
pub fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

#[inline(never)]
pub fn push(out: &mut Vec<u32>, values: &[u32]) {
    for &value in values {
        out.push(value);
    }
}

pub trait Digest {
    fn digest(&self) -> u64;
}

// The demangled name holds a `;`.
impl Digest for [u8; 999] {
    #[inline(never)]
    fn digest(&self) -> u64 {
        self.iter().fold(1, |hash, &byte| hash.wrapping_mul(hash) ^ u64::from(byte))
    }
}
