//! The impls of a struct of options. Logic stays in the runtime; this wires fields to it.

use std::collections::HashSet;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::Path;
use syn::spanned::Spanned;

use super::model::{Field, Range, Role, Struct};

/// What generated code calls the runtime's hidden module.
pub(super) fn runtime() -> Ident {
    Ident::new("__rt", Span::call_site())
}

pub(super) fn implement<P>(root: &Path, model: &Struct<P>) -> TokenStream {
    let (name, rt) = (&model.name, runtime());
    let ranges = model.fields.iter().filter_map(|field| Some(range(field, field.range.as_ref()?)));
    let defaults = model.fields.iter().map(|Field { ident, ty, default, .. }| {
        let value = default.clone().unwrap_or_else(
            || quote_spanned!(ty.span()=> <#ty as ::core::default::Default>::default()),
        );
        quote!(#ident: #value)
    });
    let (options, comparisons) = (options(root, model), comparisons(model));
    let serde = model.serde.then(|| quote!(#rt::serde_impls!(#name);));
    let clap = model.clap.then(|| quote!(#rt::clap_impls!(#name);));
    quote! {
        const _: () = {
            use #root::options::__private as #rt;
            #(#ranges)*

            #[automatically_derived]
            impl ::core::default::Default for #name {
                fn default() -> Self {
                    Self { #(#defaults),* }
                }
            }

            #options
            #comparisons

            #[automatically_derived]
            impl ::core::fmt::Display for #name {
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    #rt::display(self, __f)
                }
            }

            #[automatically_derived]
            impl ::core::str::FromStr for #name {
                type Err = #root::options::Error;

                fn from_str(__text: &::core::primitive::str) -> ::core::result::Result<Self, Self::Err> {
                    <Self as #root::Options>::layers().text(__text).finish()
                }
            }

            #serde
            #clap
        };
    }
}

fn range_name<P>(field: &Field<P>) -> Ident {
    use syn::ext::IdentExt;
    format_ident!("__RANGE_{}", field.ident.unraw().to_string().to_uppercase())
}

/// The constant that holds a field's range, and the check of its default.
fn range<P>(field: &Field<P>, Range { bounds, defaults }: &Range) -> TokenStream {
    let (name, ty, rt) = (range_name(field), &field.ty, runtime());
    let number = quote_spanned!(ty.span()=> <#ty as #rt::Ranged>::Number);
    let check = defaults.as_ref().map(|defaults| {
        let message = format!("the default of `{}` is outside its range", field.ident);
        let assertion = quote_spanned!(defaults.span()=> ::core::assert!(<#rt::Limits<#number>>::hold(#name, #defaults), #message));
        quote!(const _: () = #assertion;)
    });
    quote! {
        const #name: (::core::ops::Bound<#number>, ::core::ops::Bound<#number>) = #rt::Limits(#bounds).bounds();
        #check
    }
}

/// How the field is shown and compared.
fn codec<P>(field: &Field<P>) -> TokenStream {
    let rt = runtime();
    if let Role::Parsed(_) = field.role { quote!(#rt::Parsed) } else { quote!(#rt::Native) }
}

fn description<P>(field: &Field<P>) -> TokenStream {
    let (Field { ty, help, keys, .. }, rt, codec) = (field, runtime(), codec(field));
    let (key, aliases) = (&keys[0].0, keys[1..].iter().map(|(alias, _)| alias));
    let start = match field.role {
        Role::Nested => quote_spanned!(ty.span()=> #rt::Field::group::<#ty>(#key)),
        _ => quote_spanned!(ty.span()=> #rt::Field::value::<#ty, #codec>(#key)),
    };
    let range = range_name(field);
    let settings = [
        (keys.len() > 1, quote!(.aliases(&[#(#aliases),*]))),
        (!help.is_empty(), quote!(.help(#help))),
        (field.range.is_some(), quote!(.range(&#range))),
        (!field.keyed, quote!(.keyless())),
        (!field.tracked, quote!(.untracked())),
    ];
    [start]
        .into_iter()
        .chain(settings.into_iter().filter_map(|(wanted, setting)| wanted.then_some(setting)))
        .collect()
}

/// `impl Options`.
fn options<P>(root: &Path, model: &Struct<P>) -> TokenStream {
    let (name, rt) = (&model.name, runtime());
    let described: Vec<_> = model.fields.iter().filter(|field| field.is_described()).collect();
    let descriptions = described.iter().map(|field| description(field));
    let (idents, indices) = (
        described.iter().map(|field| &field.ident),
        (0..described.len()).map(Literal::usize_unsuffixed),
    );

    let (mut sets, mut takes) = (Vec::new(), Vec::new());
    let (mut swaps, mut checks) = (Vec::new(), Vec::new());
    let after =
        |start: String| quote!(::core::option::Option::Some(__rest) = __text.strip_prefix(#start));
    let mut checked = Vec::from_iter(model.check.is_some().then(|| quote!(true)));
    let mut groups = HashSet::new();
    for field in &described {
        let (Field { ident, ty, .. }, first_key) = (field, &field.keys[0].0);
        let keys = field.keys.iter().filter(|_| field.keyed).map(|(key, _)| key);
        if field.is_nested() {
            let group = quote_spanned!(ty.span()=> <#ty as #root::Options>);
            for prefix in keys {
                let inner =
                    quote!(::core::option::Option::Some(__key) = #rt::strip(__key, #prefix));
                sets.push(quote!(if let #inner { return #group::__set(&mut self.#ident, __key, __input); }));
                swaps.push(quote!(if let #inner { #group::__swap(&mut self.#ident, &mut __other.#ident, __key); }));
            }
            if field.keyed {
                let inner = after(format!("{first_key}."));
                takes.push(
                    quote!(if let #inner { return #group::__take(&mut self.#ident, __rest); }),
                );
            }
            checks
                .push(quote!(#group::__check(&self.#ident, __prefix.join(#first_key), __errors);));
            // Clippy takes a repeated operand for a mistake.
            if groups.insert(ty.to_string()) {
                checked.push(quote!(#group::__CHECKED));
            }
        } else if field.keyed {
            let is_named = quote!(::core::matches!(__key, #(#keys)|*));
            let mut value = match &field.role {
                Role::Parsed(parser) => quote!(#rt::parse_with(__input, #parser)),
                _ => quote_spanned!(ty.span()=> <#ty as #rt::Value>::parse(__input)),
            };
            if field.range.is_some() {
                let range = range_name(field);
                value = quote!(#rt::within(#value, &#range));
            }
            // Before the groups, since a key may begin with a group's prefix.
            sets.insert(0, quote!(if #is_named { return #rt::assign(&mut self.#ident, #value); }));
            // A value that is refused here is parsed again, which a user's parser may not expect.
            if let Role::Value = field.role {
                let named = after(format!("{first_key}="));
                takes.push(quote!(if let #named { return #rt::take(&mut self.#ident, __rest, |__input| #value); }));
            }
            swaps.push(
                quote!(if #is_named { ::core::mem::swap(&mut self.#ident, &mut __other.#ident); }),
            );
        }
    }
    checks.extend(
        model.check.iter().map(
            |check| quote_spanned!(check.span()=> #rt::check(#check(self), __prefix, __errors);),
        ),
    );
    let checked = if checked.is_empty() { quote!(false) } else { quote!(#(#checked)|*) };
    quote! {
        #[automatically_derived]
        impl #root::Options for #name {
            const __FIELDS: &'static [#rt::Field] = &[#(#descriptions),*];
            const __CHECKED: ::core::primitive::bool = #checked;

            fn __field(&self, __index: ::core::primitive::usize) -> &dyn ::core::any::Any {
                match __index {
                    #(#indices => &self.#idents,)*
                    _ => self,
                }
            }

            #[inline]
            fn __set(
                &mut self,
                __key: &::core::primitive::str,
                __input: #rt::Input<'_>,
            ) -> ::core::option::Option<::core::result::Result<(), #rt::Invalid>> {
                #(#sets)*
                ::core::option::Option::None
            }

            #[inline]
            fn __take<'__t>(&mut self, __text: &'__t ::core::primitive::str) -> ::core::option::Option<&'__t ::core::primitive::str> {
                #(#takes)*
                ::core::option::Option::None
            }

            fn __swap(&mut self, __other: &mut Self, __key: &::core::primitive::str) {
                #(#swaps)*
            }

            fn __check(&self, __prefix: #root::options::Key, __errors: &mut ::core::option::Option<#root::options::Error>) {
                #(#checks)*
            }
        }
    }
}

/// `Eq`, `Ord` and `Hash`, all from one list of fields, so that they cannot drift apart.
fn comparisons<P>(model: &Struct<P>) -> TokenStream {
    let (name, rt) = (&model.name, runtime());
    let per_field = model.fields.iter().filter(|field| field.tracked).map(|field| {
        let (Field { ident, ty, .. }, codec) = (field, codec(field));
        let (compare, hash) = match field.role {
            Role::Nested => (quote!(::core::cmp::Ord::cmp), quote!(::core::hash::Hash::hash)),
            _ => (
                quote!(<#codec as #rt::Codec<#ty>>::compare),
                quote!(<#codec as #rt::Codec<#ty>>::hash),
            ),
        };
        (
            quote!(.then(#compare(&self.#ident, &__other.#ident))),
            quote!(#hash(&self.#ident, __state);),
        )
    });
    let (comparisons, hashes): (Vec<_>, Vec<_>) = per_field.unzip();
    quote! {
        #[automatically_derived]
        impl ::core::cmp::Ord for #name {
            fn cmp(&self, __other: &Self) -> ::core::cmp::Ordering {
                ::core::cmp::Ordering::Equal #(#comparisons)*
            }
        }

        #[automatically_derived]
        impl ::core::cmp::PartialOrd for #name {
            fn partial_cmp(&self, __other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                ::core::option::Option::Some(::core::cmp::Ord::cmp(self, __other))
            }
        }

        #[automatically_derived]
        impl ::core::cmp::PartialEq for #name {
            fn eq(&self, __other: &Self) -> ::core::primitive::bool {
                ::core::cmp::Ord::cmp(self, __other).is_eq()
            }
        }

        #[automatically_derived]
        impl ::core::cmp::Eq for #name {}

        #[automatically_derived]
        impl ::core::hash::Hash for #name {
            fn hash<__H: ::core::hash::Hasher>(&self, __state: &mut __H) {
                #(#hashes)*
            }
        }
    }
}
