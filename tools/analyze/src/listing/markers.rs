//! The comments by which llvm-mca and OSACA are told what to look at.

use std::ops::Range;

use crate::Error;

/// Regions may overlap, so this bounds how often an instruction is analysed.
const MAX_OPEN: usize = 16;

/// A range of instructions, and its name.
pub type Region<'a> = (Range<usize>, Option<&'a str>);

#[derive(Default)]
pub struct Markers<'a> {
    closed: Vec<Region<'a>>,
    /// First instruction and name.
    open: Vec<(usize, Option<&'a str>)>,
}

impl<'a> Markers<'a> {
    /// Reads the comment on line `number`, which stands before instruction `next`.
    pub fn read(&mut self, number: usize, comment: &'a str, next: usize) -> Result<(), Error> {
        let comment = comment
            .trim_start_matches(['#', ';', '/', '*', ' ', '\t'])
            .trim_end_matches(['*', '/']);
        let (word, name) = comment.split_once([' ', '\t']).unwrap_or((comment, ""));
        let name = Some(name.trim()).filter(|name| !name.is_empty());
        let is =
            |markers: [&str; 2]| markers.iter().any(|marker| marker.eq_ignore_ascii_case(word));
        if is(["LLVM-MCA-BEGIN", "OSACA-BEGIN"]) {
            if self.open.len() == MAX_OPEN {
                return Err(Error(format!(
                    "line {number}: more than the limit of {MAX_OPEN} marked regions are open"
                )));
            }
            self.open.push((next, name));
        } else if is(["LLVM-MCA-END", "OSACA-END"]) {
            let at = self
                .open
                .iter()
                .rposition(|open| open.1 == name)
                .or(self.open.len().checked_sub(1));
            let at = at.ok_or_else(|| {
                Error(format!("line {number}: `{word}` has no marker that begins it"))
            })?;
            let (start, name) = self.open.remove(at);
            self.closed.push((start..next, name));
        }
        Ok(())
    }

    /// The regions in order. As in llvm-mca, one that is not closed runs to `end`.
    pub fn finish(self, end: usize) -> Result<Vec<Region<'a>>, Error> {
        let mut regions = self.closed;
        regions.extend(self.open.iter().map(|&(start, name)| (start..end, name)));
        if !regions.is_empty() && regions.iter().all(|region| region.0.is_empty()) {
            return Err(Error("there is no instruction between the markers".into()));
        }
        regions.retain(|region| !region.0.is_empty());
        regions.sort_by_key(|region| region.0.start);
        Ok(regions)
    }
}
