//! The macros of [specbake](https://docs.rs/specbake), which re-exports and documents them.
//!
//! They only turn tokens into the generator's input and back.

use proc_macro::TokenStream;

#[cfg(feature = "include")]
mod include;

#[cfg(feature = "include")]
#[allow(missing_docs, reason = "documented where it is re-exported")]
#[proc_macro]
pub fn include_spec(input: TokenStream) -> TokenStream {
    syn::parse_macro_input!(input as include::Request).expand().into()
}
