//! A file of code: a listing or a binary.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use specbake::instructions::InstructionTable;
use specbake_analyze::{Analyzer, Binary, Loop, Samples};

use crate::io;

const MAX_TEXT_MEBIBYTES: u64 = 128;
const MAX_BINARY_MEBIBYTES: u64 = 4096;

pub struct Input {
    name: String,
    content: Content,
}

enum Content {
    Text(String),
    /// With the file that has its debug information, if that is another.
    Binary(Vec<u8>, Option<Vec<u8>>),
}

fn read_binary(start: Vec<u8>, rest: impl Read, path: &Path) -> anyhow::Result<Vec<u8>> {
    let (mut bytes, most) = (start, MAX_BINARY_MEBIBYTES << 20);
    // Growing as it is read would take twice the memory.
    bytes.try_reserve_exact(path.metadata().map_or(0, |file| file.len().min(most)) as usize)?;
    rest.take(most).read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= most,
        "it is larger than the limit of {MAX_BINARY_MEBIBYTES} MiB"
    );
    Ok(bytes)
}

/// Where systems keep the debug information of a binary.
fn debug_file(path: &Path, bytes: &[u8]) -> Option<PathBuf> {
    let mut bundle = path.as_os_str().to_owned();
    bundle.push(".dSYM/Contents/Resources/DWARF");
    let by_id = || {
        let id: String =
            Binary::build_id(bytes)?.iter().map(|byte| format!("{byte:02x}")).collect();
        Some(PathBuf::from(format!("/usr/lib/debug/.build-id/{}/{}.debug", id.get(..2)?, &id[2..])))
    };
    let by_link = Binary::debug_link(bytes).map(|name| path.with_file_name(name));
    [Some(Path::new(&bundle).join(path.file_name()?)), by_id(), by_link]
        .into_iter()
        .flatten()
        .find(|path| path.is_file())
}

impl Input {
    pub fn read(path: &Path, debug: Option<&Path>) -> anyhow::Result<Self> {
        let (name, unreadable) = (io::name(path).into_owned(), |path: &Path| {
            format!("cannot read `{}`", io::name(path))
        });
        let (mut file, mut start) = (io::open(path).with_context(|| unreadable(path))?, Vec::new());
        file.by_ref().take(64).read_to_end(&mut start).with_context(|| unreadable(path))?;
        if !Binary::recognises(&start) {
            let advice = "give a listing, or an ELF, Mach-O or PE file";
            let text = io::read_lossy_from(
                start.as_slice().chain(file),
                path,
                MAX_TEXT_MEBIBYTES,
                advice,
            )?;
            return Ok(Self { name, content: Content::Text(text) });
        }
        let bytes = read_binary(start, file, path).with_context(|| unreadable(path))?;
        let read = |path: PathBuf| {
            let bytes = io::open(&path)
                .map_err(anyhow::Error::from)
                .and_then(|file| read_binary(Vec::new(), file, &path));
            bytes.with_context(|| unreadable(&path))
        };
        let debug =
            debug.map(Path::to_owned).or_else(|| debug_file(path, &bytes)).map(read).transpose()?;
        Ok(Self { name, content: Content::Binary(bytes, debug) })
    }

    /// Hands over the loops one at a time, as their reports take far more memory than the code.
    pub fn loops<T>(
        &self,
        table: &InstructionTable,
        function: Option<&str>,
        samples: Option<&Samples>,
        take: impl FnOnce(&mut dyn Iterator<Item = Loop<'_>>) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let (mut analyzer, name) = (Analyzer::new(table), || self.name.clone());
        let (bytes, debug) = match &self.content {
            Content::Text(text) => {
                return take(&mut analyzer.iter_loops(text, function).with_context(name)?);
            }
            Content::Binary(bytes, debug) => (bytes, debug.as_deref()),
        };
        let mut binary = Binary::parse(bytes, debug).with_context(name)?;
        samples.into_iter().for_each(|samples| binary.narrow_to(samples));
        let mut loops = analyzer.binary_loops(&binary, function).with_context(name)?.peekable();
        binary
            .warnings()
            .for_each(|warning| io::tell(format_args!("note: {}: {warning}", self.name)));
        let place = function.map_or("it".to_owned(), |function| format!("`{function}`"));
        ensure!(
            loops.peek().is_some() || samples.is_some(),
            "{}: {place} has no loop; the compiler may have unrolled or inlined it",
            self.name
        );
        take(&mut loops)
    }
}
