//! Unpacking gzip, but not a bomb.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

/// Real traces shrink to between a tenth and a fortieth; gzip can reach a thousandth.
const MAX_RATIO: u64 = 200;
/// Up to this size, any ratio is taken.
const HARMLESS: u64 = 32 << 20;

pub struct Unpacked<R> {
    /// `Take` counts what it hands out.
    decoder: MultiGzDecoder<io::Take<R>>,
    position: u64,
}

impl<R: Read> Unpacked<R> {
    pub fn new(packed: R) -> Self {
        Self { decoder: MultiGzDecoder::new(packed.take(u64::MAX)), position: 0 }
    }
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let outcome = self.decoder.read(buffer);
        let packed = u64::MAX - self.decoder.get_ref().limit();
        let len = outcome.map_err(|error| {
            io::Error::other(format!(
                "byte {packed}: the gzip data is cut short or damaged: {error}"
            ))
        })?;
        self.position += len as u64;
        if self.position > HARMLESS.max(packed.saturating_mul(MAX_RATIO)) {
            return Err(io::Error::other(format!(
                "byte {packed}: it unpacks to more than the limit of {MAX_RATIO} times its size; \
                 if you trust it, unpack it first"
            )));
        }
        Ok(len)
    }
}
