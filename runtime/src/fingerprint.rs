//! The one hash whose results may be stored.

/// 64-bit FNV-1a. Its results go to disk, so it never changes.
#[derive(Debug, Clone)]
pub struct Fingerprinter(u64);

impl Default for Fingerprinter {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Fingerprinter {
    /// Adds bytes.
    pub fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        }
    }

    /// The fingerprint of everything added so far.
    pub fn finish(&self) -> u64 {
        self.0
    }
}

#[test]
fn matches_the_published_test_vector() {
    let mut hash = Fingerprinter::default();
    hash.write(b"foobar");
    assert_eq!(hash.finish(), 0x8594_4171_f739_67e8);
}
