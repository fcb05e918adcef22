//! The types of a spec's fields. Defaults and ranges are checked here, by the runtime's own
//! parsers, so that a mistake is reported at its line.

use std::fmt::Debug;
use std::ops::{Bound, RangeBounds};

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use specbake_runtime::options::__private::{Input, Value as Parse};
use syn::Path;

use crate::choice::Variant;
use crate::spec::{Value, suggest};

/// Reads a default and a range of one numeric type, each into tokens.
type Reader =
    fn(Option<&[Value<'_>]>, Option<Value<'_>>) -> Option<(Vec<TokenStream>, Option<TokenStream>)>;

macro_rules! numbers {
    ($($ty:ident)*) => { &[$((stringify!($ty), numbers::<$ty>)),*] };
}

const NUMBERS: &[(&str, Reader)] =
    numbers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64);

pub(super) enum Type<'a> {
    Bool,
    Text,
    Number(&'static str, Reader),
    Choice(&'a Ident, &'a [Variant]),
    Optional(Box<Self>),
    List(Box<Self>),
}

impl<'a> Type<'a> {
    /// `others` are further names to suggest.
    pub fn read(
        at: Value<'_>,
        choices: &[(&'a Ident, &'a [Variant])],
        others: &[String],
    ) -> Option<Self> {
        let text = at.text()?.replace(' ', "");
        let (mut name, mut wrappers) = (text.as_str(), Vec::new());
        while let Some((wrapper @ ("Option" | "Vec"), inner)) =
            name.strip_suffix('>').and_then(|open| open.split_once('<'))
        {
            if wrappers.len() == 2 || wrappers.last() == Some(&wrapper) {
                return at.reject(
                    format!("`{text}` is nested too deeply"),
                    "a spec allows one `Option` and one `Vec`",
                );
            }
            wrappers.push(wrapper);
            name = inner;
        }
        let number = NUMBERS
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(name, read)| Self::Number(name, read));
        let choice = choices
            .iter()
            .find(|(known, _)| *known == name)
            .map(|&(name, variants)| Self::Choice(name, variants));
        let plain = match name {
            "bool" => Some(Self::Bool),
            "String" => Some(Self::Text),
            _ => number.or(choice),
        };
        let Some(plain) = plain else {
            let declared: Vec<_> = choices
                .iter()
                .map(|(name, _)| name.to_string())
                .chain(others.iter().cloned())
                .collect();
            let known = ["bool", "String"]
                .into_iter()
                .chain(NUMBERS.iter().map(|(name, _)| *name))
                .chain(declared.iter().map(String::as_str));
            return at.reject(
                format!("unknown type `{name}`"),
                suggest(name, known) + " (a type of your own needs `parse`)",
            );
        };
        let wrap = |inner, wrapper: &&str| {
            if *wrapper == "Vec" {
                Self::List(Box::new(inner))
            } else {
                Self::Optional(Box::new(inner))
            }
        };
        Some(wrappers.iter().rev().fold(plain, wrap))
    }

    pub fn tokens(&self, root: &Path) -> TokenStream {
        let (path, name, inner) = match self {
            Self::Choice(name, _) => return quote!(#name),
            Self::Bool => (quote!(::core::primitive), "bool", None),
            Self::Number(name, _) => (quote!(::core::primitive), *name, None),
            Self::Text => (quote!(#root::options::__private), "String", None),
            Self::Optional(inner) => (quote!(::core::option), "Option", Some(inner.tokens(root))),
            Self::List(inner) => {
                (quote!(#root::options::__private), "Vec", Some(inner.tokens(root)))
            }
        };
        let (name, inner) = (format_ident!("{name}"), inner.map(|inner| quote!(<#inner>)));
        quote!(#path::#name #inner)
    }

    /// The tokens of `range`. It reports a default of zero that lies outside.
    pub fn range(&self, range: Value<'_>, has_default: bool) -> Option<TokenStream> {
        match self {
            Self::Number(_, read) => read(has_default.then_some(&[]), Some(range))?.1,
            Self::Optional(inner) | Self::List(inner) => inner.range(range, true),
            _ => range.reject("`range` applies only to numbers", "remove it"),
        }
    }

    /// The tokens of a default, which must lie within `range`.
    pub fn value(&self, value: Value<'_>, range: Option<Value<'_>>) -> Option<TokenStream> {
        match self {
            Self::Bool => value.flag().map(|flag| quote!(#flag)),
            Self::Text => value.text().map(|text| quote!(::core::convert::From::from(#text))),
            Self::Number(_, read) => read(Some(&[value]), range)?.0.pop(),
            Self::Choice(name, variants) => {
                let spelt = variants.iter().flat_map(|variant| {
                    variant.spellings.iter().map(|spelling| (spelling.as_str(), &variant.ident))
                });
                value
                    .choice(&format!("a choice of `{name}`"), &spelt.collect::<Vec<_>>())
                    .map(|variant| quote!(#name::#variant))
            }
            Self::Optional(_)
                if value.is_null() || value.scalar().is_some_and(|text| text == "none") =>
            {
                Some(quote!(::core::option::Option::None))
            }
            Self::Optional(inner) => {
                inner.value(value, range).map(|inner| quote!(::core::option::Option::Some(#inner)))
            }
            Self::List(inner) => value
                .each(|item| inner.value(item, range))
                .map(|items| quote!(::core::convert::From::from([#(#items),*]))),
        }
    }
}

/// `values` of `None` stands for the type's own default, zero.
fn numbers<T: Parse + PartialOrd + Default + Debug + Copy>(
    values: Option<&[Value<'_>]>,
    range: Option<Value<'_>>,
) -> Option<(Vec<TokenStream>, Option<TokenStream>)> {
    let ty = std::any::type_name::<T>();
    let parse = |text: &str, at: Value<'_>| {
        T::parse(Input::bare(text)).ok().or_else(|| {
            at.reject(
                format!("`{}` is not a value of type `{ty}`", text.trim()),
                "correct it, or the type",
            )
        })
    };
    let (mut bounds, mut tokens) = ((Bound::Unbounded, Bound::Unbounded), None);
    if let Some(at) = range {
        let text = at.scalar().filter(|text| text.contains("..") && text.trim() != "..");
        let text = text.or_else(|| at.expected("a range such as `1..=8`, `0.0..1.0` or `1..`"))?;
        let (low, high) = text.split_once("..")?;
        let end = |text: &str| {
            if text.trim().is_empty() { Some(None) } else { parse(text, at).map(Some) }
        };
        let closed = high.starts_with('=');
        let (low, high) =
            (end(low)?, if closed { Some(parse(&high[1..], at)?) } else { end(high)? });
        bounds = (
            low.map_or(Bound::Unbounded, Bound::Included),
            high.map_or(Bound::Unbounded, if closed { Bound::Included } else { Bound::Excluded }),
        );
        if low.is_some_and(|low| !bounds.contains(&low)) {
            return at.reject("this range is empty", "put the lower end first");
        } else if values.is_none() && !bounds.contains(&T::default()) {
            return at
                .reject("the default, zero, is outside this range", "give the field a `default`");
        }
        let (low, high) = (low.map(literal), high.map(literal));
        tokens = Some(if closed { quote!(#low..=#high) } else { quote!(#low..#high) });
    }
    let checked = values.unwrap_or_default().iter().map(|&at| match parse(&at.numeral()?, at)? {
        number if bounds.contains(&number) => Some(literal(number)),
        _ => at.reject("the default is outside its range", "change one of the two"),
    });
    Some((checked.collect::<Option<_>>()?, tokens))
}

/// A number without a suffix, and with its digits in threes, as clippy wants them.
fn literal(number: impl Debug) -> TokenStream {
    let text = format!("{number:?}");
    let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    let point = mantissa.find('.').unwrap_or(mantissa.len());
    let mut grouped = String::new();
    for (at, c) in mantissa.char_indices() {
        let place = if at < point { point - at } else { at.saturating_sub(point + 1) };
        if place % 3 == 0
            && c.is_ascii_digit()
            && grouped.ends_with(|last: char| last.is_ascii_digit())
        {
            grouped.push('_');
        }
        grouped.push(c);
    }
    (grouped + exponent).parse().expect("a finite number is a token")
}
