//! As much of a field's type as its spelling shows: enough to let a literal stand for its value.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericArgument, LitInt, LitStr, Path, PathArguments, Type};

use super::emit::runtime;
use super::literal::{ADDRESSES, Reader};
use crate::attribute::Errors;

pub(super) enum Shape {
    /// A number, `bool` or `char`.
    Primitive,
    Text,
    Path,
    NonZero,
    /// A number with a unit: the runtime's parser, and the message if that fails.
    Quantity(&'static str, &'static str),
    /// An address, with the name of its type.
    Address(&'static str, Reader),
    Optional(Box<Self>),
    List(Box<Self>),
    Array(Box<Self>),
    Map(Box<[Self; 2]>),
    Unknown,
}

impl Shape {
    pub fn of(ty: &Type) -> Self {
        let segment = match ty {
            Type::Group(group) => return Self::of(&group.elem),
            Type::Array(array) => return Self::Array(Box::new(Self::of(&array.elem))),
            Type::Path(path) => path.path.segments.last(),
            _ => None,
        };
        let Some(segment) = segment else { return Self::Unknown };
        let arguments = match &segment.arguments {
            PathArguments::AngleBracketed(generics) => generics.args.iter().collect(),
            _ => Vec::new(),
        };
        let name = segment.ident.to_string();
        let is_number = name
            .strip_prefix(['u', 'i', 'f'])
            .is_some_and(|bits| matches!(bits, "8" | "16" | "32" | "64" | "128" | "size"));
        match (name.as_str(), &arguments[..]) {
            ("String", []) => Self::Text,
            ("PathBuf", []) => Self::Path,
            ("Option", [GenericArgument::Type(inner)]) => Self::Optional(Box::new(Self::of(inner))),
            ("Vec", [GenericArgument::Type(inner), ..]) => Self::List(Box::new(Self::of(inner))),
            (
                "BTreeMap" | "HashMap",
                [GenericArgument::Type(name), GenericArgument::Type(value), ..],
            ) => Self::Map(Box::new([Self::of(name), Self::of(value)])),
            ("Duration", []) => {
                Self::Quantity("duration", "this default is not a duration such as `1m30s`")
            }
            ("ByteSize", []) => {
                Self::Quantity("size", "this default is not a size such as `64MiB`")
            }
            ("bool" | "char", []) => Self::Primitive,
            _ if is_number => Self::Primitive,
            _ if name.starts_with("NonZero") => Self::NonZero,
            _ => {
                let spelt = ADDRESSES.iter().find(|(known, _)| *known == name);
                spelt.map_or(Self::Unknown, |&(name, read)| Self::Address(name, read))
            }
        }
    }

    pub fn may_be_map(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Unknown)
    }

    pub fn surely_has_default(&self) -> bool {
        matches!(self, Self::Primitive | Self::Text | Self::Optional(_) | Self::List(_))
    }

    /// Turns `"text"` into a `String`, `"30s"` into a `Duration`, `[1, 2]` into a `Vec` and so on.
    /// A call already has the type.
    pub fn convert(&self, value: TokenStream, root: &Path, errors: &mut Errors) -> TokenStream {
        let span = value.span();
        let from = |value: TokenStream| quote_spanned!(span=> ::core::convert::From::from(#value));
        let trees: Vec<_> = value.clone().into_iter().collect();
        match (self, &trees[..], elements(&value, Delimiter::Bracket)) {
            (Self::Optional(inner), [TokenTree::Ident(some), TokenTree::Group(content)], _)
                if some == "Some" =>
            {
                let content = inner.convert(content.stream(), root, errors);
                quote_spanned!(span=> ::core::option::Option::Some(#content))
            }
            _ if is_call(&value) => value,
            (Self::Text | Self::Path, ..) => from(value),
            (Self::Quantity(parser, message), ..)
                if syn::parse2::<LitStr>(value.clone()).is_ok() =>
            {
                // A constant item is evaluated by `cargo check` too, which a `const` block is not.
                let (runtime, parser) = (runtime(), Ident::new(parser, span));
                let ty = if parser == "size" {
                    quote!(#root::options::ByteSize)
                } else {
                    quote!(::core::time::Duration)
                };
                quote_spanned!(span=> { const __DEFAULT: #ty = #runtime::#parser(#value).expect(#message); __DEFAULT })
            }
            (Self::Address(name, read), ..) => match syn::parse2::<LitStr>(value.clone()) {
                Ok(text) => read(&text.value(), root).unwrap_or_else(|| {
                    errors.at(&text, format!("this is not a value of type `{name}`"));
                    let runtime = runtime();
                    quote!(#runtime::Value::placeholder())
                }),
                Err(_) => value,
            },
            (Self::NonZero, ..) if is_integer(&trees) => quote_spanned! {span=>
                const { ::core::num::NonZero::new(#value).expect("this default cannot be zero") }
            },
            (Self::List(_) | Self::Map(_), _, Some(items)) if items.is_empty() => {
                quote!(::core::default::Default::default())
            }
            (Self::List(inner), ..) if matches!(**inner, Self::Text) => {
                let runtime = runtime();
                quote_spanned!(span=> #runtime::strings(#value))
            }
            (Self::List(inner) | Self::Array(inner), _, Some(items)) => {
                let items = items.into_iter().map(|item| inner.convert(item, root, errors));
                let array = quote_spanned!(span=> [#(#items),*]);
                if let Self::List(_) = self { from(array) } else { array }
            }
            (Self::Map(halves), _, Some(items)) => {
                let pairs = items.into_iter().map(|item| {
                    let Some(pair) = elements(&item, Delimiter::Parenthesis) else { return item };
                    let pair =
                        halves.iter().zip(pair).map(|(half, it)| half.convert(it, root, errors));
                    quote!((#(#pair),*))
                });
                quote_spanned!(span=> ::core::iter::FromIterator::from_iter([#(#pairs),*]))
            }
            (Self::List(_), ..) => from(value),
            _ => value,
        }
    }

    /// The numbers of a default as a constant slice, where a constant can hold them.
    pub fn numbers(
        &self,
        default: Option<&TokenStream>,
        range: &TokenStream,
        root: &Path,
    ) -> Option<TokenStream> {
        let span = default.unwrap_or(range).span();
        let converted =
            |value: &TokenStream| self.convert(value.clone(), root, &mut Errors::default());
        let is_number =
            |shape: &Self| matches!(shape, Self::Primitive | Self::Unknown | Self::Quantity(..));
        match (self, default) {
            (_, None)
                if is_number(self) || matches!(self, Self::Array(inner) if is_number(inner)) =>
            {
                let runtime = runtime();
                Some(quote_spanned!(span=> &[#runtime::Zero::ZERO]))
            }
            (Self::NonZero, Some(value)) => {
                let (value, is_literal) =
                    (value.clone(), is_integer(&Vec::from_iter(value.clone())));
                Some(if is_literal {
                    quote_spanned!(span=> &[#value])
                } else {
                    quote_spanned!(span=> &[(#value).get()])
                })
            }
            (_, Some(value)) if is_number(self) => {
                let value = converted(value);
                Some(quote_spanned!(span=> &[#value]))
            }
            (Self::Optional(inner), Some(value)) if is_number(inner) => {
                let value = converted(value);
                Some(quote_spanned!(span=> ::core::option::Option::as_slice(&(#value))))
            }
            (Self::List(inner) | Self::Array(inner), Some(value))
                if matches!(**inner, Self::Primitive | Self::Unknown) && !is_call(value) =>
            {
                Some(quote_spanned!(span=> &#value))
            }
            _ => None,
        }
    }
}

fn is_integer(trees: &[TokenTree]) -> bool {
    let ([number] | [TokenTree::Punct(_), number]) = trees else { return false };
    syn::parse2::<LitInt>(number.clone().into()).is_ok()
}

/// What commas part in `value`, if that is one pair of such delimiters. `[x; 4]` has no elements.
fn elements(value: &TokenStream, delimiter: Delimiter) -> Option<Vec<TokenStream>> {
    let [TokenTree::Group(group)] = &Vec::from_iter(value.clone())[..] else { return None };
    let is = |tree: &TokenTree, c| matches!(tree, TokenTree::Punct(it) if it.as_char() == c);
    let trees = Vec::from_iter(group.stream());
    // A comma within `<` and `>` parts nothing.
    let is_simple = !trees.iter().any(|tree| is(tree, ';') || is(tree, '<'));
    let parts = trees.split(|tree| is(tree, ',')).filter(|part| !part.is_empty());
    (group.delimiter() == delimiter && is_simple)
        .then(|| parts.map(|part| part.iter().cloned().collect()).collect())
}

/// Whether `value` ends as a call of a function or a macro does.
fn is_call(value: &TokenStream) -> bool {
    match &value.clone().into_iter().collect::<Vec<_>>()[..] {
        [.., TokenTree::Punct(bang), TokenTree::Group(_)] if bang.as_char() == '!' => true,
        [_, .., TokenTree::Group(arguments)] => arguments.delimiter() == Delimiter::Parenthesis,
        _ => false,
    }
}
