//! Sorts of instruction that some tool treats apart.

macro_rules! traits {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// One sort of instruction.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Trait {
            $($(#[$doc])* $variant,)*
        }

        impl Trait {
            pub(crate) fn named(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

traits! {
    /// It holds a divider, as a square root does too.
    Divides = "divides",
    /// Between whole registers, its result is its source.
    Copies = "copies",
    /// With a memory operand, it only loads or stores.
    Moves = "moves",
    /// With equal sources it gives zero.
    Zeroes = "zeroes",
    /// With equal sources it gives a constant, which fewer cores notice.
    Constant = "constant",
    /// It sets flags, and cores that fuse branches usually fuse it.
    Fuses = "fuses",
    /// It sets flags by a bitwise operation.
    Masks = "masks",
    /// It branches on the sign, parity or overflow flag alone.
    RareCondition = "rare_condition",
    /// Its result is in the lowest element of a vector register, and no other changes.
    Scalar = "scalar",
    /// It takes the other elements from a register that the operation has no use for.
    KeepsUpper = "keeps_upper",
    /// It picks one of its sources by the flags.
    Selects = "selects",
    /// Its mask picks between its sources, so the old destination does not count.
    Blends = "blends",
    /// It loads or stores each element at an address of its own, and clears its mask.
    Gathers = "gathers",
    /// With memory as its destination, it may follow `lock`.
    Locks = "locks",
    /// After `rep`, it runs as often as a register says.
    String = "string",
    /// It names registers by their depth in the x87 stack.
    X87 = "x87",
    /// It adds its last source, or with one operand, 1.
    Adds = "adds",
    /// It subtracts in the same way.
    Subtracts = "subtracts",
    /// It shifts left.
    Shifts = "shifts",
    /// It widens a whole register, which leaves an index as it was.
    Extends = "extends",
    /// It adds the number of bytes in an SVE vector.
    CountsBytes = "counts_bytes",
    /// Or of 16-bit elements.
    CountsHalves = "counts_halves",
    /// Or of 32-bit elements.
    CountsWords = "counts_words",
    /// Or of 64-bit elements.
    CountsDoubles = "counts_doubles",
    /// It loads or stores two registers, one after the other.
    Pairs = "pairs",
    /// Its result is the address of its memory operand.
    Address = "address",
    /// It does nothing, whatever its operands.
    Nothing = "nothing",
    /// It stores below the stack pointer, and lowers it.
    Pushes = "pushes",
    /// It loads from the stack pointer, and raises it.
    Pops = "pops",
    /// Its last operand is a sum that it adds to.
    SumsLast = "sums_last",
    /// Its first source is.
    SumsFirst = "sums_first",
    /// It adds to a total, so that several totals could be added up at the end instead.
    Sums = "sums",
    /// It is another operation whose order does not matter, such as a product or a maximum.
    Combines = "combines",
}

/// The sorts that one instruction is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Traits(u64);

impl Traits {
    /// Whether it is of this sort.
    pub const fn has(self, sort: Trait) -> bool {
        self.0 >> sort as u32 & 1 == 1
    }

    /// The width of the elements that it counts.
    pub fn counted_bits(self) -> Option<u32> {
        use Trait::*;
        let widths = [(CountsBytes, 8), (CountsHalves, 16), (CountsWords, 32), (CountsDoubles, 64)];
        widths.into_iter().find(|&(sort, _)| self.has(sort)).map(|(_, bits)| bits)
    }
}

impl FromIterator<Trait> for Traits {
    fn from_iter<I: IntoIterator<Item = Trait>>(sorts: I) -> Self {
        Self(sorts.into_iter().fold(0, |set, sort| set | 1 << sort as u32))
    }
}
