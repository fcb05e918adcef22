//! Arrays, lists and maps.

#[cfg(feature = "alloc")]
use alloc::{collections::BTreeMap, vec::Vec};
use core::cmp::Ordering;

use super::data::List;
use super::{Data, Invalid, Kind, Value};
use crate::options::syntax::{Input, Scanner};

fn compare_items<'a, T: 'a>(
    ours: &'a [T],
    theirs: &'a [T],
    compare: impl Fn(&T, &T) -> Ordering,
) -> Ordering {
    let mut orders = ours.iter().zip(theirs).map(|(ours, theirs)| compare(ours, theirs));
    orders.find(|order| order.is_ne()).unwrap_or(ours.len().cmp(&theirs.len()))
}

impl<T: Value, const N: usize> List for [T; N] {
    fn item(&self, index: usize) -> Option<Data<'_>> {
        self.get(index).map(T::data)
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    const KIND: Kind = Kind::Array(&T::KIND, N);

    fn parse(input: Input<'_>) -> Result<Self, Invalid> {
        input.with_text(|text| {
            let (mut array, mut items) = (Self::placeholder(), Scanner::list(text).items());
            for place in &mut array {
                *place = T::parse(items.next().ok_or_else(Invalid::default)??)?;
            }
            items.next().map_or(Ok(array), |_| Err(Invalid::default()))
        })
    }

    fn data(&self) -> Data<'_> {
        Data::List(self)
    }

    fn compare(&self, other: &Self) -> Ordering {
        compare_items(self, other, T::compare)
    }

    fn placeholder() -> Self {
        core::array::from_fn(|_| T::placeholder())
    }
}

#[cfg(feature = "alloc")]
impl<T: Value> List for Vec<T> {
    fn item(&self, index: usize) -> Option<Data<'_>> {
        self.get(index).map(T::data)
    }
}

#[cfg(feature = "alloc")]
impl<T: Value> Value for Vec<T> {
    const KIND: Kind = Kind::List(&T::KIND);

    fn parse(input: Input<'_>) -> Result<Self, Invalid> {
        input.with_text(|text| Scanner::list(text).items().map(|item| T::parse(item?)).collect())
    }

    fn data(&self) -> Data<'_> {
        Data::List(self)
    }

    fn compare(&self, other: &Self) -> Ordering {
        compare_items(self, other, T::compare)
    }

    fn placeholder() -> Self {
        Self::new()
    }
}

#[cfg(feature = "alloc")]
fn by_name<'a, K: Value, V>(map: impl IntoIterator<Item = (&'a K, &'a V)>) -> Vec<(&'a K, &'a V)> {
    let mut pairs = Vec::from_iter(map);
    pairs.sort_by(|a, b| a.0.compare(b.0));
    pairs
}

#[cfg(feature = "alloc")]
fn pair<K: Value, V: Value>(name: Input<'_>, value: Input<'_>) -> Result<(K, V), Invalid> {
    Ok((K::parse(name)?, V::parse(value)?))
}

#[cfg(feature = "alloc")]
macro_rules! map {
    ([$($generics:tt)*] $map:ty) => {
        impl<$($generics)*> super::data::Map for $map {
            fn pairs(&self) -> Vec<[Data<'_>; 2]> {
                by_name(self).into_iter().map(|(name, value)| [name.data(), value.data()]).collect()
            }
        }

        impl<$($generics)*> Value for $map {
            const KIND: Kind = Kind::Map(&K::KIND, &V::KIND);

            fn parse(input: Input<'_>) -> Result<Self, Invalid> {
                input.with_text(|text| {
                    let named = Scanner::list(text).named_items();
                    named.map(|item| item.and_then(|[name, value]| pair(name, value))).collect()
                })
            }

            fn data(&self) -> Data<'_> {
                Data::Map(self)
            }

            fn compare(&self, other: &Self) -> Ordering {
                compare_items(&by_name(self), &by_name(other), |ours, theirs| {
                    ours.0.compare(theirs.0).then_with(|| ours.1.compare(theirs.1))
                })
            }

            fn placeholder() -> Self {
                Self::default()
            }

            fn entry(name: &str, input: Input<'_>) -> Result<Self, Invalid> {
                pair(Input::exact(name), input).map(|pair| Self::from_iter([pair]))
            }

            fn merge(&mut self, other: Self) {
                self.extend(other);
            }

            fn swap_entry(&mut self, other: &mut Self, name: &str) {
                if let Ok(name) = K::parse(Input::exact(name)) {
                    let (ours, theirs) = (self.remove_entry(&name), other.remove_entry(&name));
                    self.extend(theirs);
                    other.extend(ours);
                }
            }
        }
    };
}

#[cfg(feature = "alloc")]
map!([K: Value + Ord, V: Value] BTreeMap<K, V>);
#[cfg(feature = "std")]
map!(
    [K: Value + Eq + core::hash::Hash, V: Value, S: core::hash::BuildHasher + Default + 'static]
    std::collections::HashMap<K, V, S>
);
