//! The command line as a layer, without clap.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::{IntoIter, Vec};
use core::fmt::{self, Formatter};
use core::iter::Peekable;
use std::ffi::OsString;

use super::flags::{Given, assignments};
use super::spelling::keys_spelt;
use crate::options::describe::takes;
use crate::options::key::Style;
use crate::options::reader::Reader;
use crate::options::slot::Place;
use crate::options::value::Kind;
use crate::options::{Entries, Fault, FaultKind, Layers, Options, Origin};
use crate::text::{Printable, closest, shown};

impl<T: Options> Layers<T> {
    /// Applies a command line such as `std::env::args_os()`, whose first word is the program.
    ///
    /// It takes `--tile-rows 4`, `--tile.rows=4`, `-r4`, `--flag` and `--no-flag`. With `--help`,
    /// the error of [`finish`](Self::finish) is the help: see [`Error::exit`](crate::options::Error::exit).
    /// For operands and subcommands, use the feature `clap`.
    pub fn args(self, args: impl IntoIterator<Item: Into<OsString>>) -> Self {
        let args = args.into_iter().map(Into::into).collect();
        self.layer(|reader| read(reader, args))
    }
}

fn read(reader: &mut Reader<'_>, args: Vec<OsString>) {
    let mut args = args.into_iter().peekable();
    let program = args.next_if(|first| !first.as_encoded_bytes().starts_with(b"-"));
    let Ok(words) = args.map(OsString::into_string).collect::<Result<Vec<_>, _>>() else {
        reader.log.ledger().is_incomplete = true;
        return reader.log.fault(|| Fault::plain(FaultKind::Syntax, "an argument is not UTF-8"));
    };
    let declared = Place { group: reader.target.root().group, value: None };
    let words = words.into_iter().peekable();
    let mut parser = Parser { reader, declared, words, given: Vec::new(), wants_help: false };
    while let Some(word) = parser.words.next() {
        match (word.strip_prefix("--"), word.strip_prefix('-')) {
            (Some(long), _) => parser.long(long),
            (_, Some(letters)) if !letters.is_empty() => parser.short(letters),
            _ => parser.reader.unreadable(
                &word,
                "it is no flag, and none takes it; a switch takes a value only after `=`",
                &Origin::Text,
            ),
        }
    }
    let Parser { given, wants_help, .. } = parser;
    if wants_help {
        let program = std::path::PathBuf::from(program.unwrap_or_else(|| "program".into()));
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let help = shown(|f| write_help(f, &name, declared));
        reader.log.ledger().help = Some(Fault::plain(FaultKind::Help, help));
    }
    for it in assignments(declared, &given) {
        reader.apply(&it.key, it.input(), &it.origin);
    }
}

struct Parser<'a, 'r> {
    reader: &'a mut Reader<'r>,
    declared: Place<'static>,
    words: Peekable<IntoIter<String>>,
    given: Vec<Given>,
    wants_help: bool,
}

impl Parser<'_, '_> {
    /// The keys that a long flag may stand for.
    fn keys(&self, name: &str) -> Vec<String> {
        match self.declared.find(name) {
            Some(_) => alloc::vec![name.into()],
            None => keys_spelt(self.declared.group, name, Style::Flag),
        }
    }

    /// The first of `keys`, and whether it needs no value.
    fn option(&self, keys: Vec<String>) -> Option<(String, bool)> {
        let key = keys.into_iter().next()?;
        let is_switch = self.declared.find(&key)?.slot.is_switch();
        Some((key, is_switch))
    }

    fn long(&mut self, text: &str) {
        let (name, value) = text.split_once('=').map_or((text, None), |it| (it.0, Some(it.1)));
        let (flag, keys) = (format!("--{name}"), self.keys(name));
        let negated = || {
            self.option(self.keys(name.strip_prefix("no-")?)).filter(|it| it.1 && value.is_none())
        };
        if let [one, other, ..] = &keys[..] {
            self.words.next_if(|word| value.is_none() && !word.starts_with('-'));
            let why = format!("two options have this name; write `--{one}` or `--{other}`");
            self.reader.log.fault(|| Fault::syntax(&flag, &why));
        } else if let Some((key, is_switch)) = self.option(keys) {
            self.give(key, flag, value.or(is_switch.then_some("true")));
        } else if let Some((key, _)) = negated() {
            self.give(key, flag, Some("false"));
        } else {
            self.unknown(&flag, value.is_some());
        }
    }

    fn short(&mut self, mut letters: &str) {
        while let Some(letter) = letters.chars().next() {
            let (flag, rest) = (format!("-{letter}"), &letters[letter.len_utf8()..]);
            let mut options = Entries::new(self.declared).outside_lists();
            let Some(entry) = options.find(|it| it.slot.field.short == Some(letter)) else {
                return self.unknown(&flag, !rest.is_empty());
            };
            let key = entry.key().to_string();
            if !entry.slot.is_switch() || rest.starts_with('=') {
                let value = rest.strip_prefix('=').or((!rest.is_empty()).then_some(rest));
                return self.give(key, flag, value);
            }
            self.give(key, flag, Some("true"));
            letters = rest;
        }
    }

    /// Without a `value`, the next word is it.
    fn give(&mut self, key: String, flag: String, value: Option<&str>) {
        let next = || self.words.next_if(|word| !word.starts_with("--"));
        match value.map(String::from).or_else(next) {
            Some(text) => self.given.push(Given { key, flag, text }),
            None => self.reader.log.fault(|| Fault::syntax(&flag, "it needs a value")),
        }
    }

    fn unknown(&mut self, flag: &str, has_value: bool) {
        if matches!(flag, "--help" | "-h") {
            self.wants_help = true;
            return;
        }
        if !has_value {
            self.words.next_if(|word| !word.starts_with('-'));
        }
        let flags = Entries::new(self.declared).outside_lists();
        let flags = flags.map(|entry| format!("--{}", entry.key().spelt(Style::Flag)));
        self.reader.log.fault(|| Fault::unknown_key(flag, closest(flag, flags)));
    }
}

fn write_help(f: &mut Formatter<'_>, program: &str, declared: Place<'_>) -> fmt::Result {
    writeln!(f, "Usage: {} [OPTIONS]\n\nOptions:", Printable(program))?;
    let mut outcome = Ok(());
    (declared.group.with_default)(&mut |default| {
        let defaults = Place { value: Some(default), ..declared };
        outcome = Entries::new(declared).try_for_each(|entry| {
            let (slot, long) = (entry.slot, entry.slot.key().spelt(Style::Flag));
            match slot.field.short.filter(|_| !slot.key().is_in_list()) {
                Some(letter) => write!(f, "  -{letter}, --{long}")?,
                None => write!(f, "      --{long}")?,
            }
            match slot.kind() {
                _ if slot.is_switch() => writeln!(f, ", --no-{long}")?,
                Kind::Map(..) => writeln!(f, " <NAME=VALUE>")?,
                Kind::Groups => writeln!(f, " <KEY=VALUE,...>")?,
                _ => writeln!(f, " <VALUE>")?,
            }
            entry
                .help()
                .lines()
                .take(1)
                .try_for_each(|summary| writeln!(f, "          {summary}"))?;
            writeln!(f, "          [{}]", takes(&entry, defaults))
        });
    });
    outcome?;
    writeln!(f, "  -h, --help\n          Print this help")
}
