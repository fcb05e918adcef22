//! The notation of the files, and finding the rules of a mnemonic.
//!
//! A file has sections, each under its name in brackets. A rule is a line: mnemonics between spaces,
//! a `|`, and what holds of them. `{a,b}` in a mnemonic stands for either, and a `*` at one end for
//! anything. The rules that name a mnemonic come first, then those that name it without its suffix,
//! then those with a `*`, each in the order of the file.

use std::collections::HashMap;

use specbake_runtime::instructions::__internal::bits::{W8, W16, W32, W64};
use specbake_runtime::instructions::Isa;

/// A mnemonic without its prefix, and the same without its suffix.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    whole: &'a str,
    stem: Option<&'a str>,
}

impl<'a> Name<'a> {
    pub fn new(isa: Isa, mnemonic: &'a str) -> Self {
        let whole = mnemonic.rsplit(' ').next().unwrap_or(mnemonic);
        let stem = match (isa, whole.split_once('.')) {
            (Isa::X86, _) => whole.strip_suffix(['b', 'w', 'l', 'q']),
            // The condition of a branch is no suffix, as Apple's arrangement is.
            (_, Some(("b" | "bc", _)) | None) => None,
            (_, Some((stem, _))) => Some(stem),
        };
        Self { whole, stem }
    }

    pub fn is(self, name: &str) -> bool {
        self.whole == name || self.stem == Some(name)
    }

    /// The width that the last letter would give in AT&T syntax, or zero.
    pub fn suffix_width(self) -> u64 {
        match self.stem.map(|stem| &self.whole[stem.len()..]) {
            Some("b") => W8,
            Some("w") => W16,
            Some("l") => W32,
            Some("q") => W64,
            _ => 0,
        }
    }
}

/// The rules of one section.
pub struct Rules<T> {
    facts: Vec<T>,
    /// Positions in `facts`.
    named: HashMap<String, Vec<usize>>,
    /// What a mnemonic must start and end with.
    open: Vec<(&'static str, &'static str, usize)>,
}

impl<T> Rules<T> {
    /// Panics on a faulty rule, which the tests of this crate would meet first.
    pub fn read(file: &'static str, section: &str, parse: impl Fn(&str) -> Option<T>) -> Self {
        let mut rules = Self { facts: Vec::new(), named: HashMap::new(), open: Vec::new() };
        let heading = format!("[{section}]");
        let lines = file.lines().skip_while(|line| *line != heading).skip(1);
        let own = lines.take_while(|line| !line.starts_with('['));
        for line in own.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let parsed =
                line.split_once('|').and_then(|(names, fact)| Some((names, parse(fact.trim())?)));
            let (names, fact) = parsed.unwrap_or_else(|| panic!("`{line}` is not a rule"));
            let number = rules.facts.len();
            rules.facts.push(fact);
            for name in names.split_ascii_whitespace() {
                match name.split_once('*') {
                    Some((start, end)) => rules.open.push((start, end, number)),
                    None => expand(&mut String::new(), name, &mut |name| {
                        rules.named.entry(name.to_owned()).or_default().push(number);
                    }),
                }
            }
        }
        rules
    }

    pub fn matching(&self, Name { whole, stem }: Name<'_>) -> impl Iterator<Item = &T> {
        let named = [Some(whole), stem].into_iter().filter_map(|name| self.named.get(name?));
        let open = self
            .open
            .iter()
            .filter(move |(start, end, _)| whole.starts_with(start) && whole.ends_with(end));
        named.flatten().chain(open.map(|rule| &rule.2)).map(|&number| &self.facts[number])
    }
}

/// Calls `visit` with `start` followed by each text that `pattern` stands for.
fn expand(start: &mut String, pattern: &str, visit: &mut impl FnMut(&str)) {
    let (literal, rest) = pattern.split_once('{').unwrap_or((pattern, ""));
    start.push_str(literal);
    let Some((choices, rest)) = rest.split_once('}') else { return visit(start) };
    let shared = start.len();
    for choice in choices.split(',') {
        start.truncate(shared);
        start.push_str(choice);
        expand(start, rest, visit);
    }
}
