//! `#[derive(Options)]`.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Data, DataStruct, DeriveInput, Fields, GenericArgument, Path, PathArguments, Type, parse_quote,
};

use super::emit;
use super::model::{Field, Range, Role, Struct};
use crate::attribute::{self, Case, Errors};

/// Expands the derive.
pub fn derive(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let mut model = Struct {
        name: input.ident.clone(),
        fields: Vec::new(),
        check: None,
        serde: true,
        clap: true,
    };
    let (mut root, mut case): (Path, Case) = (parse_quote!(::specbake), str::to_owned);
    errors.settings(
        &input.attrs,
        "options",
        &["rename_all", "check", "crate", "no_serde", "no_clap"],
        |setting, meta| {
            match setting {
                "rename_all" => case = attribute::case(meta)?,
                "check" => model.check = Some(attribute::expression(meta)?),
                "crate" => root = attribute::crate_path(meta)?,
                "no_serde" => model.serde = false,
                _ => model.clap = false,
            }
            Ok(())
        },
    );
    let fields =
        match &input.data {
            Data::Struct(DataStruct {
                fields: fields @ (Fields::Named(_) | Fields::Unit), ..
            }) if input.generics.params.is_empty() => fields,
            _ => {
                errors.at(
                    &input.ident,
                    "`Options` is for structs with named fields and without generics",
                );
                return errors.with(TokenStream::new());
            }
        };
    model.fields = fields
        .iter()
        .filter_map(|field| read_field(field, &input.ident, case, &mut errors))
        .collect();
    model.check_keys(|&span, message| errors.add(span, message));

    // Only the compiler knows the keys of another struct.
    let clashes = model.keys_inside_groups().into_iter().map(|(&span, key, group, inner)| {
        let (ty, message) = (&group.ty, format!("the key `{key}` is already taken by the group `{}`", group.ident));
        quote_spanned!(span=> const _: () = ::core::assert!(!#root::options::__private::accepts::<#ty>(#inner), #message);)
    });
    errors.with(clashes.chain([emit::implement(&root, &model)]).collect())
}

fn read_field(
    field: &syn::Field,
    owner: &Ident,
    case: Case,
    errors: &mut Errors,
) -> Option<Field<Span>> {
    let ident = field.ident.clone()?;
    let mut keys = vec![(case(&ident.unraw().to_string()), ident.span())];
    let (mut default, mut range, mut parser) = (None, None, None);
    let (mut nested, mut keyed, mut tracked) = (false, true, true);
    let known = ["default", "range", "key", "alias", "nested", "parse", "keyless", "untracked"];
    errors.settings(&field.attrs, "option", &known, |setting, meta| {
        let expression = || attribute::expression(meta).map(|tokens| replace_self(tokens, owner));
        let key = || attribute::string(meta).map(|key| (key.value(), key.span()));
        match setting {
            "default" => default = Some(expression()?),
            "range" => range = Some(expression()?),
            "key" => keys[0] = key()?,
            "alias" => keys.push(key()?),
            "parse" if meta.input.peek(syn::Token![=]) => parser = Some(expression()?),
            "parse" => {
                parser = Some(quote_spanned!(field.ty.span()=> ::core::str::FromStr::from_str));
            }
            "nested" => nested = true,
            "keyless" => keyed = false,
            _ => tracked = false,
        }
        Ok(())
    });
    if let Some(parser) = parser.take_if(|_| nested) {
        errors.at(parser, "a nested group has no parser of its own");
    }
    if let Some(range) = range.take_if(|_| nested || parser.is_some() || !keyed) {
        errors.at(range, "`range` applies only to numbers that have a key");
    }
    let shape = Shape::of(&field.ty);
    Some(Field {
        ty: field.ty.to_token_stream(),
        help: attribute::help(&field.attrs),
        role: if nested { Role::Nested } else { parser.map_or(Role::Value, Role::Parsed) },
        range: range
            .map(|bounds| Range { defaults: shape.numbers(default.as_ref(), &bounds), bounds }),
        default: default.map(|tokens| shape.convert(tokens)),
        ident,
        keys,
        keyed,
        tracked,
    })
}

/// Ranges and defaults are also used outside the `impl`, where `Self` means nothing.
fn replace_self(tokens: TokenStream, owner: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => {
            Ident::new(&owner.unraw().to_string(), ident.span()).into()
        }
        TokenTree::Group(group) => {
            let mut replaced = Group::new(group.delimiter(), replace_self(group.stream(), owner));
            replaced.set_span(group.span());
            TokenTree::Group(replaced)
        }
        token => token,
    };
    tokens.into_iter().map(replace).collect()
}

/// As much of a type as its spelling shows: enough to let a constant stand for a heap value.
enum Shape {
    Text,
    Optional(Box<Self>),
    List(Box<Self>),
    Other,
}

impl Shape {
    fn of(ty: &Type) -> Self {
        let segment = match ty {
            Type::Group(group) => return Self::of(&group.elem),
            Type::Path(path) => path.path.segments.last(),
            _ => None,
        };
        let Some(segment) = segment else { return Self::Other };
        let inner = match &segment.arguments {
            PathArguments::AngleBracketed(generics) => generics.args.first(),
            _ => None,
        };
        match (segment.ident.to_string().as_str(), inner) {
            ("String", None) => Self::Text,
            ("Option", Some(GenericArgument::Type(inner))) => {
                Self::Optional(Box::new(Self::of(inner)))
            }
            ("Vec", Some(GenericArgument::Type(inner))) => Self::List(Box::new(Self::of(inner))),
            _ => Self::Other,
        }
    }

    /// Turns `"text"` into a `String` and `[1, 2]` into a `Vec`. A call already has the type.
    fn convert(&self, value: TokenStream) -> TokenStream {
        let span = value.span();
        match (self, &value.clone().into_iter().collect::<Vec<_>>()[..]) {
            (Self::Optional(inner), [TokenTree::Ident(some), TokenTree::Group(content)])
                if some == "Some" =>
            {
                let content = inner.convert(content.stream());
                quote_spanned!(span=> ::core::option::Option::Some(#content))
            }
            _ if is_call(&value) => value,
            (Self::Text, _) => quote_spanned!(span=> ::core::convert::From::from(#value)),
            (Self::List(_), [TokenTree::Group(items)]) if items.stream().is_empty() => {
                quote!(::core::default::Default::default())
            }
            (Self::List(inner), _) if matches!(**inner, Self::Text) => {
                let runtime = emit::runtime();
                quote_spanned!(span=> #runtime::strings(#value))
            }
            (Self::List(_), _) => quote_spanned!(span=> ::core::convert::From::from(#value)),
            _ => value,
        }
    }

    /// The numbers of a default as a constant slice, where a constant can hold them.
    fn numbers(&self, default: Option<&TokenStream>, range: &TokenStream) -> Option<TokenStream> {
        let span = default.unwrap_or(range).span();
        match (self, default) {
            (Self::Other, None) => {
                let runtime = emit::runtime();
                Some(quote_spanned!(span=> &[#runtime::Zero::ZERO]))
            }
            (Self::Other, Some(value)) => Some(quote_spanned!(span=> &[#value])),
            (Self::Optional(inner), Some(value)) if matches!(**inner, Self::Other) => {
                Some(quote_spanned!(span=> ::core::option::Option::as_slice(&(#value))))
            }
            (Self::List(inner), Some(value))
                if matches!(**inner, Self::Other) && !is_call(value) =>
            {
                Some(quote_spanned!(span=> &#value))
            }
            _ => None,
        }
    }
}

/// Whether `value` ends as a call of a function or a macro does.
fn is_call(value: &TokenStream) -> bool {
    match &value.clone().into_iter().collect::<Vec<_>>()[..] {
        [.., TokenTree::Punct(bang), TokenTree::Group(_)] if bang.as_char() == '!' => true,
        [_, .., TokenTree::Group(arguments)] => arguments.delimiter() == Delimiter::Parenthesis,
        _ => false,
    }
}
