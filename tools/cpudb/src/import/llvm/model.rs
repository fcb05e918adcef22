//! Reading `llvm-mca -instruction-tables=full`.

use std::collections::HashMap;

use specbake::instructions::Isa;

use super::programs::{Llvm, printed};
use crate::Error;

/// What LLVM gives an instruction that nobody has modelled.
const PLACEHOLDER_LATENCIES: [u32; 2] = [100, u32::MAX];

/// The ports of a core, and the price of each sample.
pub struct Model {
    /// What LLVM's names of this model's resources start with.
    pub prefix: String,
    pub ports: Vec<String>,
    /// Every resource, with its set of ports.
    pub sets: Vec<(String, u64)>,
    pub issue_width: u32,
    /// Zero for a core that runs in order.
    pub reorder_window: u32,
    pub rows: Vec<Priced>,
}

pub struct Priced {
    /// The line as it was given.
    pub asked: String,
    /// As LLVM prints it. For x86 that is Intel syntax, which states the width of memory.
    /// Empty if LLVM dropped the line.
    pub printed: String,
    /// `None` for a placeholder, and for a line that was dropped.
    pub price: Option<Price>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Price {
    pub latency: u32,
    /// The latency through an operand that is read late.
    pub bypass: u32,
    pub uops: u32,
    /// Sets of ports, and the cycles of work for each.
    pub groups: Vec<(u64, u32)>,
}

impl Model {
    pub fn ask(llvm: &Llvm, lines: &[String]) -> Result<Self, Error> {
        // LLVM drops what it cannot parse or price, so a line of no other use follows each sample.
        let (divider, mark) = match llvm.isa {
            Isa::X86 => ("addq $1234567, %r15", "r15, 1234567"),
            // Little else may follow `movprfx`.
            _ => ("brk #0xd431", "brk #0xd431"),
        };
        let input: String = lines.iter().flat_map(|line| [line, "\n", divider, "\n"]).collect();
        let syntax = format!("-output-asm-variant={}", u8::from(llvm.isa == Isa::X86));
        let args = [
            "-instruction-tables=full",
            "-skip-unsupported-instructions=any",
            "-resource-pressure=false",
            &syntax,
        ];
        let report = printed(llvm.run_for_cpu("llvm-mca", &args, &input)?)?;
        let summary = printed(llvm.run_for_cpu("llvm-mca", &["-retire-stats"], "nop")?)?;
        Self::read(&report, &summary, lines, mark).ok_or_else(|| {
            Error::new(format!(
                "the report of `llvm-mca` {} is not laid out as that of version 22",
                llvm.version
            ))
        })
    }

    fn read(report: &str, summary: &str, lines: &[String], mark: &str) -> Option<Self> {
        let (resources, table) = report.split_once("Instruction Info:")?;
        let stated = |title| summary.split_once(title)?.1.split_whitespace().next()?.parse().ok();
        let (issue_width, reorder_window) =
            (stated("Dispatch Width:")?, stated("Total ROB Entries:")?);
        let (prefix, ports, sets) = read_resources(resources)?;
        let masks: HashMap<_, _> = sets.iter().copied().collect();

        let (mut rows, mut asked, mut pending) = (Vec::new(), lines.iter(), Vec::new());
        for row in table.split_once("Instructions:\n")?.1.lines().take_while(|row| !row.is_empty())
        {
            let (printed, price) = read_row(row, &masks)?;
            if !printed.contains(mark) {
                pending.push((printed, price));
                continue;
            }
            // A sample that became several rows is a prefix and an instruction: the last counts.
            let asked = asked.next()?.clone();
            let (printed, price) = pending.drain(..).next_back().unwrap_or_default();
            rows.push(Priced { asked, printed, price });
        }
        let sets = sets.iter().map(|&(name, mask)| (short_name(name, prefix), mask)).collect();
        asked.next().is_none().then(|| Self {
            prefix: prefix.to_owned(),
            ports,
            sets,
            issue_width,
            reorder_window,
            rows,
        })
    }

    /// The price of a sample, by how LLVM prints the start of it.
    pub fn price_of(&self, start: &str) -> Option<&Price> {
        self.rows.iter().find(|row| row.printed.starts_with(start))?.price.as_ref()
    }
}

/// `5` of `ADLPPort05`, and `ALU0` of `Zn3ALU0`.
fn short_name(name: &str, prefix: &str) -> String {
    let name = name.strip_prefix(prefix).unwrap_or(name).trim_start_matches("Port");
    name.parse::<u32>().map_or_else(|_| name.to_owned(), |number| number.to_string())
}

type Resources<'a> = (&'a str, Vec<String>, Vec<(&'a str, u64)>);

/// Reads lines like `[3] - Zn4AGU01:2 Zn4AGU0, Zn4AGU1`. A resource without members is a unit, and
/// a unit with a count is that many ports.
fn read_resources(text: &str) -> Option<Resources<'_>> {
    let mut declared = Vec::new();
    for (_, line) in text.lines().filter_map(|line| line.split_once("- ")) {
        let (name, rest) = line.split_once(':')?;
        let mut words = rest.split([' ', ',']).filter(|word| !word.is_empty());
        declared.push((name, words.next()?.parse::<usize>().ok()?, words.collect::<Vec<_>>()));
    }
    let units: Vec<_> = declared.iter().filter(|(.., members)| members.is_empty()).collect();
    let first = units.first()?.0;
    let shared = (0..first.len())
        .rev()
        .find(|&len| units.iter().all(|unit| unit.0.starts_with(&first[..len])))?;
    let prefix = &first[..shared];

    let (mut ports, mut sets) = (Vec::new(), Vec::new());
    for &(name, count, _) in units {
        let (short, start) = (short_name(name, prefix), ports.len());
        ports.extend(
            (0..count).map(|at| if count == 1 { short.clone() } else { format!("{short}.{at}") }),
        );
        sets.push((
            name,
            (start..ports.len())
                .try_fold(0, |mask, port| Some(mask | 1u64.checked_shl(port as u32)?))?,
        ));
    }
    for (name, _, members) in declared.iter().filter(|(.., members)| !members.is_empty()) {
        let mask =
            sets.iter().filter(|set| members.contains(&set.0)).fold(0, |mask, set| mask | set.1);
        sets.push((name, mask));
    }
    Some((prefix, ports, sets))
}

/// Reads `uops latency throughput flags... bypass resources opcode instruction`. Wide numbers shift
/// the columns, and the resources may be missing, so it goes by words.
fn read_row(row: &str, masks: &HashMap<&str, u64>) -> Option<(String, Option<Price>)> {
    let mut words = row.split_whitespace().filter(|word| !["*", "U"].contains(word)).peekable();
    let uops = words.next()?.parse().ok()?;
    let latency = words.next()?.parse().ok()?;
    let bypass = words.nth(1)?.parse::<u32>().ok()?.min(latency);
    let resources = words
        .next_if(|word| word.split(['[', ',']).next().is_some_and(|name| masks.contains_key(name)));
    let groups = own_groups(resources.unwrap_or_default(), masks)?;
    let price = (!PLACEHOLDER_LATENCIES.contains(&latency)).then_some(Price {
        latency,
        bypass,
        uops,
        groups,
    });
    Some((words.skip(1).collect::<Vec<_>>().join(" "), price))
}

/// Reads `Name,Name[release],Name[acquire,release]`. LLVM counts work again in every group that
/// encloses its own, so what narrower sets have taken is subtracted.
fn own_groups(mut text: &str, masks: &HashMap<&str, u64>) -> Option<Vec<(u64, u32)>> {
    let mut listed = Vec::new();
    while !text.is_empty() {
        let (name, rest) = text.split_at(text.find(['[', ',']).unwrap_or(text.len()));
        let (span, rest) =
            rest.strip_prefix('[').map_or(Some(("1", rest)), |rest| rest.split_once(']'))?;
        let (acquire, release) = span.split_once(',').unwrap_or(("0", span));
        listed.push((
            *masks.get(name)?,
            release.parse::<u32>().ok()?.saturating_sub(acquire.parse().ok()?),
        ));
        text = rest.trim_start_matches(',');
    }
    listed.sort_by_key(|&(mask, _)| (mask.count_ones(), mask));
    let mut groups: Vec<(u64, u32)> = Vec::new();
    for (mask, cycles) in listed {
        let taken = groups.iter().filter(|group| group.0 & !mask == 0).map(|group| group.1).sum();
        match (cycles.saturating_sub(taken), groups.last_mut()) {
            (0, _) => {}
            (left, Some(last)) if last.0 == mask => last.1 += left,
            (left, _) => groups.push((mask, left)),
        }
    }
    Some(groups)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovers_groups_from_enclosing_counts() {
        let (_, ports, sets) =
            read_resources("[0] - XPort0:1\n[1] - XLoad:2\n[2] - XAny:3 XPort0, XLoad, XLoad")
                .unwrap();
        assert_eq!(ports, ["0", "Load.0", "Load.1"]);
        let row = " 2  6  0.50  *  4294967293 XAny[4],XLoad[1,3],XPort0 ADD64rm add\trbx, qword ptr [rax]";
        let (printed, price) = read_row(row, &sets.into_iter().collect()).unwrap();
        assert_eq!(printed, "add rbx, qword ptr [rax]");
        assert!(
            price
                == Some(Price {
                    latency: 6,
                    bypass: 6,
                    uops: 2,
                    groups: vec![(1, 1), (6, 2), (7, 1)]
                })
        );
    }
}
