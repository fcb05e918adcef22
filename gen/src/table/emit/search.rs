//! The methods of `TABLE`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use super::{number, primitive, table_type};
use crate::rust;
use crate::table::Table;
use crate::table::scalar::Scalar;
use crate::table::search::{Index, Key};

/// A value to search a column for.
struct Parameter {
    declaration: TokenStream,
    name: Ident,
    /// It as a `u64`, if it is one.
    code: TokenStream,
    part: TokenStream,
}

impl Table {
    fn parameter(&self, at: usize) -> Parameter {
        let (column, u64, u128) = (&self.columns[at], primitive("u64"), primitive("u128"));
        let name = column.ident.clone();
        let code = if column.target.is_some() {
            quote!(#name.__row() as #u64)
        } else {
            quote!(#name as #u64)
        };
        let (ty, part) = match column.scalar {
            Scalar::Text => (quote!(&::core::primitive::str), quote!(Text(#name))),
            Scalar::Integer(ty) if ty.is_wide() => {
                (self.cell_type(column), quote!(Number(#name as #u128)))
            }
            _ => (self.cell_type(column), quote!(Number(#code as #u128))),
        };
        Parameter { declaration: quote!(#name: #ty), name, code, part: quote!(__rt::Part::#part) }
    }

    /// A `const fn` that gives the row whose number `found` may be.
    fn finder(
        &self,
        about: &str,
        name: &str,
        parameters: &[TokenStream],
        found: &TokenStream,
    ) -> (Ident, TokenStream) {
        let (row, docs, name, option) = (
            &self.name,
            rust::docs(about),
            format_ident!("{name}"),
            quote!(::core::option::Option),
        );
        let method = quote! {
            #docs
            #[inline]
            #[must_use]
            pub const fn #name(&self, #(#parameters),*) -> #option<#row> {
                match #found {
                    #option::Some(__row) => #option::Some(#row(__row)),
                    #option::None => #option::None,
                }
            }
        };
        (name, method)
    }

    fn get(&self, key: Key, columns: &[usize]) -> (Ident, TokenStream) {
        let parameters: Vec<_> = columns.iter().map(|&at| self.parameter(at)).collect();
        let (Parameter { name, code, .. }, positions) =
            (&parameters[0], columns.iter().map(|&at| number(at)));
        let (Key::Text(section)
        | Key::Direct(section)
        | Key::Hashed(section)
        | Key::Compound(section)) = key;
        let (section, parts) = (number(section), parameters.iter().map(|it| &it.part));
        let found = match key {
            Key::Text(_) => {
                quote!((const { &__rt::TextKey::new(__DATA, #section) }).get(__TEXT, #name))
            }
            Key::Direct(_) => {
                quote!((const { &__rt::DirectKey::new(__DATA, #section) }).get(#code))
            }
            Key::Hashed(_) => {
                quote!((const { &__rt::HashedKey::new(__DATA, #section) }).get(#code))
            }
            Key::Compound(_) => quote! {
                (const { &__rt::CompoundKey::new(__DATA, #section, [#(__DATA.column(#positions)),*]) }).get(__TEXT, [#(#parts),*])
            },
        };
        let declarations: Vec<_> = parameters.iter().map(|it| it.declaration.clone()).collect();
        self.finder("The row with this key.", "get", &declarations, &found)
    }

    fn covering(&self, section: usize, ends: usize) -> (Ident, TokenStream) {
        let (ty, u64) = (self.cell_type(&self.columns[ends]), primitive("u64"));
        let [section, len, ends] = [section, self.len, ends].map(number);
        let found = quote!((const { &__rt::Ranges::new(__DATA, #section, #len, #ends) }).get(number as #u64));
        self.finder(
            "The row whose range has this number, at either end or between.",
            "covering",
            &[quote!(number: #ty)],
            &found,
        )
    }

    fn by(&self, index: &Index) -> (Ident, TokenStream) {
        let Parameter { declaration, name, part, .. } = self.parameter(index.column);
        let docs = rust::docs(&format!(
            "The rows that have this {}, in the order of the source.",
            rust::code(&name.unraw().to_string())
        ));
        let (row, name, rows) =
            (&self.name, format_ident!("by_{}", name.unraw()), self.rows_type());
        let [section, len, column] = [index.section, index.len, index.column].map(number);
        let method = quote! {
            #docs
            pub fn #name(&self, #declaration) -> #rows {
                let __index = const { &__rt::Index::new(__DATA, #section, #len, #column) };
                ::core::iter::Iterator::map(__index.rows(__TEXT, #part), #row)
            }
        };
        (name, method)
    }

    fn rows_type(&self) -> TokenStream {
        let row = &self.name;
        quote! {
            impl ::core::iter::ExactSizeIterator<Item = #row> + ::core::iter::DoubleEndedIterator + ::core::clone::Clone + use<>
        }
    }

    pub(super) fn table_items(&self) -> TokenStream {
        let (row, table, len, rows) =
            (&self.name, table_type(&self.name), number(self.len), self.rows_type());
        let (u32, usize, option) =
            (primitive("u32"), primitive("usize"), quote!(::core::option::Option));
        let get = self.key.as_ref().map(|(key, columns)| self.get(*key, columns));
        let covering = self.ranges.map(|(section, ends)| self.covering(section, ends));
        let searches =
            get.into_iter().chain(covering).chain(self.indexes.iter().map(|index| self.by(index)));
        let (names, searches): (Vec<_>, Vec<_>) = searches.unzip();
        quote! {
            impl #table {
                #(#searches)*

                /// How many rows there are: at least one.
                #[must_use]
                pub const fn len(&self) -> #usize {
                    #len
                }

                /// Every row, in the order of the source.
                pub fn iter(&self) -> #rows {
                    ::core::iter::Iterator::map(0..#len, #row)
                }

                /// The row at a position in that order.
                #[inline]
                #[must_use]
                pub const fn at(&self, position: #usize) -> #option<#row> {
                    if position < #len { #option::Some(#row(position as #u32)) } else { #option::None }
                }

                /// The position of a row, for an array of your own beside the table.
                #[inline]
                #[must_use]
                pub const fn position(&self, row: #row) -> #usize {
                    row.0 as #usize
                }
            }
            let _ = (#table::len, #table::iter, #table::at, #table::position, #(#table::#names),*);
        }
    }
}
