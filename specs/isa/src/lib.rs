//! What x86-64 and AArch64 instructions do, whichever core runs them: what they read and write,
//! how much memory they touch, and what sort of work they are.
//!
//! The facts are in `x86.txt` and `aarch64.txt`. [specbake](https://docs.rs/specbake)'s generator
//! and tools share this crate, and pin its exact version: nothing here is stable.

#![doc(hidden)]

mod bytes;
mod roles;
mod rules;
mod traits;

use std::sync::LazyLock;

use specbake_runtime::instructions::__internal::bits::*;
use specbake_runtime::instructions::{Domain, Isa};

use self::bytes::Bytes;
use self::roles::RoleRule;
pub use self::roles::{Flow, Implicit, Roles, Shape, positions_of};
use self::rules::{Name, Rules};
pub use self::traits::{Trait, Traits};

/// The sections of one instruction set's file.
struct Facts {
    roles: Rules<RoleRule>,
    traits: Rules<Trait>,
    domains: Rules<Option<Domain>>,
    bytes: Rules<Bytes>,
}

impl Facts {
    fn of(isa: Isa) -> &'static Self {
        static X86: LazyLock<Facts> = LazyLock::new(|| Facts::read(include_str!("../x86.txt")));
        static ARM: LazyLock<Facts> = LazyLock::new(|| Facts::read(include_str!("../aarch64.txt")));
        if isa == Isa::X86 { &X86 } else { &ARM }
    }

    fn read(file: &'static str) -> Self {
        Self {
            roles: Rules::read(file, "roles", RoleRule::parse),
            traits: Rules::read(file, "traits", Trait::named),
            domains: Rules::read(file, "domains", |name| match name {
                "none" => Some(None),
                _ => Domain::ALL.iter().find(|domain| domain.name() == name).map(|&it| Some(it)),
            }),
            bytes: Rules::read(file, "bytes", Bytes::parse),
        }
    }
}

/// A mnemonic in lower case, with any prefix and suffix. One that the files do not name follows
/// the instruction set's usual pattern.
#[derive(Clone, Copy)]
pub struct Mnemonic<'a> {
    isa: Isa,
    name: Name<'a>,
    facts: &'static Facts,
}

impl<'a> Mnemonic<'a> {
    /// `mnemonic` must be in lower case.
    pub fn new(isa: Isa, mnemonic: &'a str) -> Self {
        Self { isa, name: Name::new(isa, mnemonic), facts: Facts::of(isa) }
    }

    /// What it does with `operands`, which are in the table's order, and with unnamed state.
    pub fn roles(self, operands: &[impl Shape]) -> Roles {
        let mut rules = self.facts.roles.matching(self.name);
        rules.find_map(|rule| rule.apply(operands, self.name.suffix_width())).unwrap_or_default()
    }

    /// The register operands that it waits for: those that it reads, and those of which it writes
    /// only a part.
    pub fn sources(self, operands: &[impl Shape]) -> u8 {
        let is = |bits: u64, class: u64, state: u64| bits & class != 0 && bits & state != 0;
        let all_merge = positions_of(operands, |bits| is(bits, P, MERGING)) != 0;
        let mask_merges = !self.traits().has(Trait::Blends);
        let partial = positions_of(operands, |bits| {
            all_merge
                || is(bits, GPR, W8 | W16)
                || is(bits, V, LANE)
                || mask_merges && is(bits, XMM | YMM | ZMM, MERGING)
        });
        let Roles { reads, writes, merges, .. } = self.roles(operands);
        (reads | merges | writes & partial) & positions_of(operands, |bits| bits & REGISTER != 0)
    }

    /// Whether it is one of `names`, with or without its suffix.
    pub fn is_among<'n>(self, mut names: impl Iterator<Item = &'n str>) -> bool {
        names.any(|name| self.name.is(name))
    }

    /// What sorts of instruction it is.
    pub fn traits(self) -> Traits {
        self.facts.traits.matching(self.name).copied().collect()
    }

    /// The part of a vector unit that it runs in, if it has a vector operand and computes.
    pub fn domain(self, operands: &[impl Shape]) -> Option<Domain> {
        let has_vector = positions_of(operands, |bits| bits & VECTOR != 0) != 0;
        has_vector.then(|| *self.facts.domains.matching(self.name).next()?)?
    }

    /// How many bytes its memory operand covers, if that is known and they are in one piece.
    pub fn bytes(self, operands: &[impl Shape]) -> Option<u16> {
        if self.traits().has(Trait::Gathers) {
            return None;
        }
        let rule = self.facts.bytes.matching(self.name).next().copied();
        if self.isa == Isa::X86 {
            bytes::x86(rule, operands, self.name.suffix_width())
        } else {
            bytes::aarch64(rule, operands, self.roles(operands))
        }
    }
}
