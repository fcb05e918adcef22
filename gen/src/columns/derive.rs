//! `#[derive(Columns)]`.

use proc_macro2::{Ident, TokenStream};
use syn::ext::IdentExt;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Data, DeriveInput, LitInt, LitStr};

use super::{Column, MAX_WIDTH, implement};
use crate::attribute::{self, Case, Errors};
use crate::choice::{Named, Settings, Spellings};

/// Expands the derive.
pub fn derive(input: &DeriveInput) -> TokenStream {
    let mut errors = Errors::default();
    if let Data::Struct(_) = input.data {
        errors.at(
            &input.ident,
            "`Columns` is for enums; for a struct with a field for each column, derive `Row`",
        );
        return errors.with(TokenStream::new());
    }
    let Settings { root, case, interop } = Settings::read(&mut errors, input, "columns");
    let Some(variants) = errors.unit_variants(input, "Columns") else {
        return errors.with(TokenStream::new());
    };
    let mut taken = Spellings::default();
    let columns = variants.into_iter().map(|variant| {
        let (header, no_others) = (
            variant.ident.unraw().to_string(),
            (&[][..], &mut (|_: &str, _: &ParseNestedMeta<'_>| Ok(())) as _),
        );
        let (column, name) =
            read_column(&variant.ident, &variant.attrs, header, case, no_others, &mut errors);
        taken.claim(&column.name).unwrap_or_else(|message| errors.at(&name, message));
        column
    });
    let items = implement(&root, &input.ident, &columns.collect::<Vec<_>>());
    let interop = interop.implement(&root, &input.ident, Named::Columns);
    errors.with(quote::quote!(#items #interop))
}

/// Further settings of a column, and what reads them.
type Others<'a> = (&'a [&'a str], &'a mut dyn FnMut(&str, &ParseNestedMeta<'_>) -> syn::Result<()>);

/// A variant or a field as a column, and its name to point at.
pub(super) fn read_column(
    ident: &Ident,
    attrs: &[Attribute],
    mut header: String,
    case: Case,
    (others, read_other): Others<'_>,
    errors: &mut Errors,
) -> (Column, LitStr) {
    let mut name = LitStr::new(&case(&ident.unraw().to_string()), ident.span());
    let (mut width, mut right, mut default) = (None, false, false);
    let known = [&["name", "header", "width", "right", "default"], others].concat();
    errors.settings(attrs, "column", &known, |setting, meta| {
        match setting {
            "name" => name = attribute::string(meta)?,
            "header" => header = attribute::string(meta)?.value(),
            "width" => width = Some(read_width(&meta.value()?.parse()?)?),
            "right" => right = true,
            "default" => default = true,
            _ => read_other(setting, meta)?,
        }
        Ok(())
    });
    let (ident, help) = (ident.clone(), attribute::help(attrs));
    (Column { ident, name: name.value(), header, help, width, right, default }, name)
}

fn read_width(literal: &LitInt) -> syn::Result<usize> {
    let valid = literal.base10_parse().ok().filter(|width| (1..=MAX_WIDTH).contains(width));
    valid.ok_or_else(|| {
        syn::Error::new_spanned(literal, format!("a width is from 1 to {MAX_WIDTH}"))
    })
}
