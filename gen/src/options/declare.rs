//! The types that a spec declares, which the user of a derive writes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Path;
use syn::ext::IdentExt;

use super::emit;
use super::model::{Field, Struct};
use super::variants::Enum;
use crate::rust;

pub(super) fn structure<P>(root: &Path, docs: &TokenStream, model: &Struct<P>) -> TokenStream {
    let fields = model.fields.iter().map(|Field { ident, ty, keys, help, .. }| {
        let docs = rust::docs(&rust::described(help, &keys[0].0));
        quote!(#docs pub #ident: #ty)
    });
    let (name, idents) = (&model.name, model.fields.iter().map(|field| &field.ident));
    let implementation = emit::implement(root, model);
    let (derived_debug, own_debug) = match model.fields.iter().any(|field| field.secret) {
        true => (None, Some(debug_without_secrets(root, model))),
        false => (Some(quote!(::core::fmt::Debug,)), None),
    };
    // Clippy spares a derive's output but not a file's, and these follow from the spec.
    quote! {
        #docs
        #[derive(#derived_debug ::core::clone::Clone)]
        #[allow(clippy::struct_excessive_bools, clippy::struct_field_names)]
        pub struct #name {
            #(#fields),*
        }

        #own_debug

        #[allow(clippy::too_many_lines, clippy::type_complexity, clippy::approx_constant)]
        #implementation

        #[allow(clippy::too_many_lines)]
        const _: () = {
            const fn __use(__value: &#name) {
                let _ = (#(&__value.#idents,)*);
            }
            let _ = (__use, <#name as ::core::default::Default>::default);
        };
    }
}

fn debug_without_secrets<P>(root: &Path, model: &Struct<P>) -> TokenStream {
    let (name, title) = (&model.name, model.name.to_string());
    let fields = model.fields.iter().map(|Field { ident, secret, .. }| {
        let label = ident.unraw().to_string();
        let value =
            if *secret { quote!(#root::options::__private::HIDDEN) } else { quote!(self.#ident) };
        quote!(.field(#label, &#value))
    });
    quote! {
        #[automatically_derived]
        impl ::core::fmt::Debug for #name {
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __f.debug_struct(#title) #(#fields)* .finish()
            }
        }
    }
}

pub(super) fn enumeration(
    root: &Path,
    docs: &TokenStream,
    model: &Enum,
    help: &[String],
) -> TokenStream {
    let variants =
        model.variants.iter().zip(&model.groups).zip(help).map(|((variant, group), help)| {
            let (ident, docs) =
                (&variant.ident, rust::docs(&rust::described(help, &variant.spellings[0])));
            let group = group.as_ref().map(|ty| quote!((#ty)));
            quote!(#docs #ident #group)
        });
    let (name, implementation) = (&model.name, model.implement(root));
    quote! {
        #docs
        #[derive(::core::fmt::Debug, ::core::clone::Clone)]
        #[allow(clippy::large_enum_variant, clippy::enum_variant_names)]
        pub enum #name {
            #(#variants),*
        }

        #implementation

        const _: fn() -> #name = <#name as ::core::default::Default>::default;
    }
}
