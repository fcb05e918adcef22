//! `#[derive(Row)]`.

use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DataStruct, DeriveInput, Fields, GenericParam, Path, parse_quote};

use super::derive::read_column;
use super::{defaults, info};
use crate::attribute::{self, Case, Errors};
use crate::choice::Spellings;

/// Expands the derive.
pub fn derive(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let (mut root, mut case): (Path, Case) = (parse_quote!(::specbake), str::to_owned);
    errors.settings(&input.attrs, "columns", &["rename_all", "crate"], |setting, meta| {
        match setting {
            "crate" => root = attribute::crate_path(meta)?,
            _ => case = attribute::case(meta)?,
        }
        Ok(())
    });
    let has_only_lifetimes =
        input.generics.params.iter().all(|it| matches!(it, GenericParam::Lifetime(_)));
    let (Data::Struct(DataStruct { fields: Fields::Named(fields), .. }), true) =
        (&input.data, has_only_lifetimes)
    else {
        errors
            .at(&input.ident, "`Row` is for structs with named fields and without type parameters");
        return errors.with(TokenStream::new());
    };

    let (mut columns, mut infos, mut cells) = (Vec::new(), Vec::new(), Vec::new());
    let mut taken = Spellings::default();
    for field in &fields.named {
        let (Some(ident), ty) = (&field.ident, &field.ty) else { continue };
        let (mut format, mut is_skipped, mut is_left) = (None, false, false);
        let mut own = |setting: &str, meta: &syn::meta::ParseNestedMeta<'_>| {
            match setting {
                "format" => format = Some(attribute::string(meta)?),
                "left" => is_left = true,
                _ => is_skipped = true,
            }
            Ok(())
        };
        let header = sentence(&ident.unraw().to_string());
        let own_settings = (&["format", "left", "skip"][..], &mut own as _);
        let (column, name) =
            read_column(ident, &field.attrs, header, case, own_settings, &mut errors);
        if is_skipped {
            continue;
        }
        taken.claim(&column.name).unwrap_or_else(|message| errors.at(&name, message));
        let probe = quote_spanned!(ty.span()=> <__rt::FieldOf<#ty>>);
        let by_type = (!column.right && !is_left).then(|| quote!(.right_if(#probe::IS_NUMBER)));
        let (info, index) = (info(&root, &column), Literal::usize_unsuffixed(columns.len()));
        infos.push(quote!(#info #by_type));
        let cell = quote_spanned!(ty.span()=> #probe::cell(&self.#ident));
        cells.push(match format {
            Some(format) => {
                quote!(#index => __rt::formatted(#cell, |__value| __rt::format!(#format, __value)))
            }
            None => quote!(#index => #cell),
        });
        columns.push(column);
    }

    let defaults = defaults(&columns).map(|(index, _)| Literal::usize_unsuffixed(index));
    let (name, (parameters, arguments, bounds)) = (&input.ident, input.generics.split_for_impl());
    errors.with(quote! {
        const _: () = {
            use #root::columns::__private as __rt;
            use __rt::Displayed;
            const _: ::core::primitive::bool = <__rt::FieldOf<()> as Displayed<()>>::IS_NUMBER;

            #[automatically_derived]
            impl #parameters #root::Row for #name #arguments #bounds {
                const COLUMNS: &'static [#root::columns::ColumnInfo] = &[#(#infos),*];
                const DEFAULT: &'static [::core::primitive::usize] = &[#(#defaults),*];

                fn cell(&self, __column: ::core::primitive::usize) -> #root::columns::Cell<'_> {
                    match __column {
                        #(#cells,)*
                        _ => #root::columns::Cell::MISSING,
                    }
                }
            }
        };
    })
}

/// `Total time` of `total_time`.
fn sentence(name: &str) -> String {
    let words = name.trim_matches('_').replace('_', " ");
    let mut chars = words.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}
