//! `kind: columns`; `docs/columns.md` describes it.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Column, MAX_WIDTH, implement};
use crate::attribute::paragraphs;
use crate::baked::{Emitter, counted};
use crate::choice::Spellings;
use crate::rust::{self, Variants};
use crate::spec::{Fields, Value};

const MAX_COLUMNS: usize = 2000;

/// An enum of columns that a spec declares.
pub(crate) struct Declaration {
    name: Ident,
    help: String,
    non_exhaustive: bool,
    columns: Vec<Column>,
}

pub(crate) fn read(spec: Fields<'_>) -> Option<Declaration> {
    spec.allow_only(&["kind", "name", "help", "non_exhaustive", "columns"]);
    let name = spec.require("name").and_then(|name| name.type_name());
    let (mut taken, mut variants) = (Spellings::default(), Variants::default());
    let read_column = |entry: Value<'_>| {
        let fields =
            entry.fields(&["name", "variant", "header", "help", "width", "right", "default"])?;
        let width = fields.get("width").and_then(|width| {
            let valid = width
                .scalar()
                .and_then(|text| text.trim().parse().ok())
                .filter(|width| (1..=MAX_WIDTH).contains(width));
            valid.or_else(|| width.expected(&format!("a width from 1 to {MAX_WIDTH}")))
        });
        let (right, default) = (fields.flag("right"), fields.flag("default"));
        let at = fields.require("name")?;
        let name = at.text()?.into_owned();
        taken.claim(&name).map_err(|message| at.report(message)).ok()?;
        let ident =
            variants.name(&fields.text("variant").unwrap_or_else(|| name.clone()), "Column");
        let header = fields.text("header").unwrap_or_else(|| ident.to_string());
        Some(Column {
            ident,
            name,
            header,
            help: paragraphs(&fields.text("help").unwrap_or_default()),
            width,
            right,
            default,
        })
    };
    let list = spec.require("columns")?;
    list.list_of_at_most(MAX_COLUMNS)?;
    let columns = list.each(read_column)?;
    if columns.is_empty() {
        return list.expected("at least one column");
    }
    Some(Declaration {
        name: name?,
        help: spec.text("help").unwrap_or_default(),
        non_exhaustive: spec.flag("non_exhaustive"),
        columns,
    })
}

impl Declaration {
    pub fn summary(&self) -> String {
        format!("enum {}: {}", self.name, counted(self.columns.len(), "column"))
    }

    pub fn emit(&self, emitter: &Emitter<'_>) -> TokenStream {
        let (root, name) = (emitter.root, &self.name);
        let variants = self
            .columns
            .iter()
            .map(|column| (&column.ident, rust::described(&column.help, &column.name)));
        let declaration = rust::plain_enum(
            name,
            &rust::described(&self.help, &name.to_string()),
            self.non_exhaustive,
            variants,
        );
        let implementation = implement(root, name, &self.columns);
        quote! {
            #declaration
            #implementation
            const _: &[#name] = <#name as #root::Columns>::ALL;
        }
    }
}
