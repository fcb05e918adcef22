//! `include_spec!("path", crate = path, strict)`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use specbake_gen::__internal::Route;
use specbake_gen::{Builder, Severity};
use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Ident, LitStr, Path, Token};

pub struct Request {
    spec: LitStr,
    builder: Builder,
}

impl Parse for Request {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let spec: LitStr = input.parse()?;
        // Read now, not through `env!`: one process may expand macros for many crates.
        let root = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
        let mut builder = Builder::new(spec.value()).relative_to(root);
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let setting = Ident::parse_any(input)?;
            builder = if setting == "strict" {
                builder.strict(true)
            } else if setting == "crate" {
                input.parse::<Token![=]>()?;
                builder.crate_path(Path::parse_mod_style(input)?.to_token_stream().to_string())
            } else {
                return Err(syn::Error::new(setting.span(), "expected `strict` or `crate = path`"));
            };
        }
        Ok(Self { spec, builder })
    }
}

impl Request {
    pub fn expand(&self) -> TokenStream {
        let (baked, inputs) = self.builder.bake_watching(Route::Macro);
        let items = baked.map_or_else(|error| self.errors(&error), |baked| baked.tokens());
        // Including a file is the only stable way to have the crate rebuilt when it changes.
        let inputs = inputs
            .iter()
            .filter(|path| path.is_file())
            .filter_map(|path| std::path::absolute(path).ok());
        let inputs = inputs.filter_map(|path| path.into_os_string().into_string().ok());
        quote! {
            #(const _: &[::core::primitive::u8] = ::core::include_bytes!(#inputs);)*
            #items
        }
    }

    fn errors(&self, error: &specbake_gen::Error) -> TokenStream {
        let errors =
            error.problems().iter().filter(|problem| problem.severity() == Severity::Error);
        errors
            .map(|problem| {
                // The compiler adds its own `error: `.
                let text = problem.to_string();
                syn::Error::new(self.spec.span(), text.trim_start_matches("error: "))
                    .into_compile_error()
            })
            .collect()
    }
}
