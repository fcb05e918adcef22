//! `#[derive(Columns)]`.

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::{DeriveInput, LitInt, LitStr};

use super::{Column, MAX_WIDTH, implement};
use crate::attribute::{self, Errors};
use crate::choice::{Named, Settings, Spellings};

/// Expands the derive.
pub fn derive(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    let Settings { root, case, interop } = Settings::read(&mut errors, input, "columns");
    let Some(variants) = errors.unit_variants(input, "Columns") else {
        return errors.with(TokenStream::new());
    };
    let mut taken = Spellings::default();
    let columns = variants.into_iter().map(|variant| {
        let mut header = variant.ident.unraw().to_string();
        let mut name = LitStr::new(&case(&header), variant.ident.span());
        let (mut width, mut right, mut default) = (None, false, false);
        errors.settings(
            &variant.attrs,
            "column",
            &["name", "header", "width", "right", "default"],
            |setting, meta| {
                match setting {
                    "name" => name = attribute::string(meta)?,
                    "header" => header = attribute::string(meta)?.value(),
                    "width" => {
                        let literal: LitInt = meta.value()?.parse()?;
                        let valid = literal
                            .base10_parse()
                            .ok()
                            .filter(|width| (1..=MAX_WIDTH).contains(width));
                        width = Some(valid.ok_or_else(|| {
                            syn::Error::new_spanned(
                                literal,
                                format!("a width is from 1 to {MAX_WIDTH}"),
                            )
                        })?);
                    }
                    "right" => right = true,
                    _ => default = true,
                }
                Ok(())
            },
        );
        taken.claim(&name.value()).unwrap_or_else(|message| errors.at(&name, message));
        Column {
            ident: variant.ident.clone(),
            name: name.value(),
            header,
            help: attribute::help(&variant.attrs),
            width,
            right,
            default,
        }
    });
    let items = implement(&root, &input.ident, &columns.collect::<Vec<_>>());
    let interop = interop.implement(&root, &input.ident, Named::Columns);
    errors.with(quote::quote!(#items #interop))
}
