//! From bytes to text: UTF-8, or UTF-16 with a byte-order mark. The mark is dropped.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// All of `reader`, which may have up to `mebibytes`. Bytes that are no text are an error that
/// names their line.
pub fn read_text(reader: impl Read, mebibytes: u64) -> io::Result<String> {
    let (text, is_flawed) = read(reader, mebibytes)?;
    let flaw = is_flawed.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    let Some(at) = [flaw, text.find('\0')].into_iter().flatten().min() else { return Ok(text) };
    let line = 1 + text[..at].matches('\n').count();
    Err(io::Error::other(format!("line {line} has bytes that are no text; save it as UTF-8")))
}

/// The same, for a format whose comments may be in any encoding: such bytes become U+FFFD.
pub fn read_lossy(reader: impl Read, mebibytes: u64) -> io::Result<String> {
    Ok(read(reader, mebibytes)?.0)
}

/// A stream as UTF-8. One without the mark of UTF-16 is passed on unchecked.
pub fn decoded(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

fn read(reader: impl Read, mebibytes: u64) -> io::Result<(String, bool)> {
    let (mut bytes, most) = (Vec::with_capacity(4096), mebibytes << 20);
    if reader.take(most + 1).read_to_end(&mut bytes)? as u64 > most {
        return Err(io::Error::other(format!("it is larger than the limit of {mebibytes} MiB")));
    }
    let (text, _, is_flawed) = encoding_rs::UTF_8.decode(&bytes);
    Ok((text.into_owned(), is_flawed))
}
