//! Ranges of numeric options.

use core::ops::{self, Bound, RangeBounds};

use super::value::{Data, Invalid, Value};

/// A number, or an `Option` or list of numbers, each of which a range applies to.
#[diagnostic::on_unimplemented(message = "`range` applies to numbers, not to `{Self}`")]
pub trait Ranged {
    type Number: Value + PartialOrd;
    fn all(&self, test: &impl Fn(&Self::Number) -> bool) -> bool;
}

/// The default of a number, as a constant.
pub trait Zero {
    const ZERO: Self;
}

macro_rules! numbers {
    ($($ty:ty)*) => {$(
        impl Ranged for $ty {
            type Number = Self;

            fn all(&self, test: &impl Fn(&Self) -> bool) -> bool {
                test(self)
            }
        }

        impl Zero for $ty {
            const ZERO: Self = 0 as $ty;
        }

        impl Limits<$ty> {
            /// Whether all `numbers` are in `range`: the check of a default, while compiling.
            pub const fn hold(range: (Bound<$ty>, Bound<$ty>), numbers: &[$ty]) -> bool {
                let [number, rest @ ..] = numbers else { return true };
                let outside = matches!(range.0, Bound::Included(low) if *number < low)
                    || matches!(range.0, Bound::Excluded(low) if *number <= low)
                    || matches!(range.1, Bound::Included(high) if *number > high)
                    || matches!(range.1, Bound::Excluded(high) if *number >= high);
                !outside && Self::hold(range, rest)
            }
        }
    )*};
}

numbers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64);

impl<T: Ranged> Ranged for Option<T> {
    type Number = T::Number;

    fn all(&self, test: &impl Fn(&T::Number) -> bool) -> bool {
        self.iter().all(|item| item.all(test))
    }
}

#[cfg(feature = "alloc")]
impl<T: Ranged> Ranged for alloc::vec::Vec<T> {
    type Number = T::Number;

    fn all(&self, test: &impl Fn(&T::Number) -> bool) -> bool {
        self.iter().all(|item| item.all(test))
    }
}

/// Passes on a value that lies within `range`.
#[inline]
pub fn within<T: Ranged>(
    value: Result<T, Invalid>,
    range: &(Bound<T::Number>, Bound<T::Number>),
) -> Result<T, Invalid> {
    value.and_then(|value| {
        if value.all(&|number| range.contains(number)) {
            Ok(value)
        } else {
            Err(Invalid::default())
        }
    })
}

/// The ends of a range of any numeric type.
pub trait Ends {
    fn ends(&self) -> [Bound<Data<'_>>; 2];
}

impl<T: Value> Ends for (Bound<T>, Bound<T>) {
    fn ends(&self) -> [Bound<Data<'_>>; 2] {
        [self.0.as_ref().map(T::data), self.1.as_ref().map(T::data)]
    }
}

/// Takes apart any sort of range in a constant, where `RangeBounds` cannot be called.
pub struct Limits<R>(pub R);

macro_rules! limits {
    ($($range:ty, |$it:ident| $bounds:expr;)*) => {$(
        impl<T: Copy> Limits<$range> {
            pub const fn bounds(&self) -> (Bound<T>, Bound<T>) {
                let $it = &self.0;
                $bounds
            }
        }
    )*};
}

limits! {
    ops::Range<T>, |range| (Bound::Included(range.start), Bound::Excluded(range.end));
    ops::RangeInclusive<T>, |range| (Bound::Included(*range.start()), Bound::Included(*range.end()));
    ops::RangeFrom<T>, |range| (Bound::Included(range.start), Bound::Unbounded);
    ops::RangeTo<T>, |range| (Bound::Unbounded, Bound::Excluded(range.end));
    ops::RangeToInclusive<T>, |range| (Bound::Unbounded, Bound::Included(range.end));
    (Bound<T>, Bound<T>), |range| *range;
}
