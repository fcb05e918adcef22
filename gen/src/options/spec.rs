//! `kind: options`; `docs/options.md` describes it.

use std::collections::HashSet;

use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::Path;

use super::emit;
use super::model::{Field, Range, Role, Struct};
use super::types::Type;
use crate::attribute::paragraphs;
use crate::baked::{MAX_ITEM_WEIGHT, counted};
use crate::choice::{self, Interop, Spellings, Variant};
use crate::rust::{self, Variants};
use crate::spec::{Fault, Fields, Place, Severity, Value};

/// The runtime's limit on groups within groups.
const MAX_DEPTH: usize = 7;
/// The most fields in a struct, choices in an enum, or types in a spec.
const MAX_ITEMS: usize = 2000;
/// The most keys in a struct, with their aliases.
const MAX_KEYS: usize = 4000;
/// Of a whole spec. A field with a default, a range and help has a weight of about eight.
const MAX_WEIGHT: usize = 250_000;

/// The types that a spec declares, each with its docs.
pub(crate) struct Declarations {
    choices: Vec<Choice>,
    structs: Vec<Declared>,
}

struct Choice {
    name: Ident,
    help: String,
    variants: Vec<Variant>,
    variant_help: Vec<String>,
    interop: Interop,
}

struct Declared {
    model: Struct<Place>,
    help: String,
    depth: usize,
}

pub(crate) fn read(spec: Fields<'_>, root: &Path) -> Option<Declarations> {
    spec.allow_only(&["kind", "choices", "structs"]);
    spec.value.weighing_at_most(MAX_WEIGHT)?;
    let mut declarations = Declarations { choices: Vec::new(), structs: Vec::new() };
    let mut names = HashSet::new();
    let mut named = |entry: Fields<'_>| {
        entry.value.weighing_at_most(MAX_ITEM_WEIGHT)?;
        let at = entry.require("name")?;
        let name = at.type_name()?;
        if names.insert(name.clone()) {
            Some(name)
        } else {
            at.reject(format!("`{name}` is declared twice"), "rename one of the two")
        }
    };
    for entry in items(spec.get("choices"))
        .iter()
        .filter_map(|entry| entry.fields(&["name", "help", "serde", "clap", "values"]))
    {
        declarations.choices.extend(named(entry).and_then(|name| read_choice(name, entry)));
    }
    let known = ["name", "help", "check", "no_serde", "no_clap", "fields"];
    for entry in items(spec.require("structs")).iter().filter_map(|entry| entry.fields(&known)) {
        let declared = named(entry).map(|name| declarations.read_struct(name, entry, root));
        declarations.structs.extend(declared);
    }
    Some(declarations)
}

fn items(list: Option<Value<'_>>) -> Vec<Value<'_>> {
    list.and_then(|list| list.list_of_at_most(MAX_ITEMS)).unwrap_or_default()
}

fn read_choice(name: Ident, entry: Fields<'_>) -> Option<Choice> {
    let (mut taken, mut namer) = (Spellings::default(), Variants::default());
    let list = entry.require("values")?;
    let read = |value: &Value<'_>| {
        let fields = value.is_map().then(|| value.fields(&["name", "aliases", "help"])).flatten();
        let name = fields.map_or(Some(*value), |fields| fields.require("name"))?;
        let aliases =
            fields.and_then(|fields| fields.get("aliases")).map(|aliases| aliases.one_or_more());
        let claim = |at: Value<'_>| {
            at.text()
                .filter(|text| taken.claim(text).map_err(|message| at.report(message)).is_ok())
                .map(String::from)
        };
        let spellings: Vec<_> = [name]
            .into_iter()
            .chain(aliases.into_iter().flatten())
            .map(claim)
            .collect::<Option<_>>()?;
        let help = fields.and_then(|fields| fields.text("help")).unwrap_or_default();
        Some((Variant { ident: namer.name(&spellings[0], "V"), spellings }, help))
    };
    let (variants, variant_help): (Vec<_>, _) = items(Some(list)).iter().filter_map(read).unzip();
    if variants.is_empty() {
        return list.expected("at least one value");
    }
    Some(Choice {
        name,
        help: entry.text("help").unwrap_or_default(),
        variants,
        variant_help,
        interop: Interop::read(entry),
    })
}

/// A path to an item of the user's. Nothing else of a spec is taken as Rust.
fn path(at: Value<'_>) -> Option<TokenStream> {
    let path = syn::parse::Parser::parse_str(Path::parse_mod_style, &at.text()?).ok();
    path.map(ToTokens::into_token_stream)
        .or_else(|| at.expected("a path such as `crate::rules::check`"))
}

impl Declarations {
    fn group(&self, ty: &str) -> Option<&Declared> {
        self.structs.iter().find(|declared| declared.model.name == ty.trim())
    }

    fn read_struct(&self, name: Ident, entry: Fields<'_>, root: &Path) -> Declared {
        let mut idents = HashSet::new();
        let fields = items(entry.require("fields"))
            .into_iter()
            .filter_map(|field| self.read_field(field, root, &mut idents));
        let check = entry.get("check").and_then(path);
        let mut model = Struct {
            name,
            fields: fields.collect(),
            check,
            serde: !entry.flag("no_serde"),
            clap: !entry.flag("no_clap"),
        };

        let report = |place: &Place, message| {
            entry.value.session().report(Fault::new(
                Severity::Error,
                entry.value.source(),
                place.clone(),
                message,
            ));
        };
        if model.fields.iter().map(|field| field.keys.len()).sum::<usize>() > MAX_KEYS {
            entry
                .value
                .report(format!("with aliases, this has more than the limit of {MAX_KEYS} keys"));
            model.fields.clear();
        }
        model.check_keys(report);
        for (place, key, group, inner) in model.keys_inside_groups() {
            if self.accepts(group, inner) {
                report(
                    place,
                    format!("the key `{key}` is already taken by the group `{}`", group.ident),
                );
            }
        }
        let groups = model.fields.iter().filter_map(|field| self.group(&field.ty.to_string()));
        let depth = groups.map(|group| group.depth + 1).max().unwrap_or(0);
        if depth == MAX_DEPTH + 1 {
            entry.value.report(format!("groups are nested deeper than the limit of {MAX_DEPTH}"));
        }
        Declared { model, help: entry.text("help").unwrap_or_default(), depth }
    }

    /// Whether the group in `field` has an option with this key.
    fn accepts(&self, field: &Field<Place>, key: &str) -> bool {
        let fields =
            self.group(&field.ty.to_string()).into_iter().flat_map(|group| &group.model.fields);
        fields.filter(|field| field.keyed).any(|field| {
            field.keys.iter().filter_map(|(own, _)| key.strip_prefix(own)).any(|rest| {
                match rest.strip_prefix('.') {
                    Some(inner) => field.is_nested() && self.accepts(field, inner),
                    None => rest.is_empty() && !field.is_nested(),
                }
            })
        })
    }

    fn read_field(
        &self,
        entry: Value<'_>,
        root: &Path,
        idents: &mut HashSet<Ident>,
    ) -> Option<Field<Place>> {
        let known = [
            "key",
            "name",
            "aliases",
            "type",
            "parse",
            "default",
            "range",
            "help",
            "keyless",
            "untracked",
        ];
        let fields = entry.fields(&known)?;
        let (keyed, tracked) = (!fields.flag("keyless"), !fields.flag("untracked"));
        let typed = fields.require("type").and_then(|ty| self.read_type(ty, fields, root));

        let key = fields.require("key")?;
        let aliases =
            fields.get("aliases").map(|aliases| aliases.one_or_more()).unwrap_or_default();
        let keys = [key]
            .iter()
            .chain(&aliases)
            .map(|at| Some((at.text()?.into_owned(), at.place())))
            .collect::<Option<Vec<_>>>()?;
        let name = fields.text("name").unwrap_or_else(|| keys[0].0.to_snake_case());
        let at = fields.get("name").unwrap_or(key);
        let ident = rust::identifier(&name).or_else(|| {
            at.reject(format!("`{name}` cannot name a field"), "give the field a `name`")
        })?;
        if !idents.insert(ident.clone()) {
            return at.reject(
                format!("the field `{name}` is declared twice"),
                "change its key, or give it another `name`",
            );
        }
        let (ty, role, default, range) = typed?;
        let help = paragraphs(&fields.text("help").unwrap_or_default());
        Some(Field { ident, ty, keys, help, role, keyed, tracked, default, range })
    }

    /// A field's type, role, default and range.
    fn read_type(
        &self,
        ty: Value<'_>,
        fields: Fields<'_>,
        root: &Path,
    ) -> Option<(TokenStream, Role, Option<TokenStream>, Option<Range>)> {
        let (default, range) = (fields.get("default"), fields.get("range"));
        let group = self.group(&ty.text()?);
        if group.is_some() || fields.get("parse").is_some() {
            range.inspect(|range| range.report("`range` applies only to numbers"));
            let role = match (group, fields.get("parse")) {
                (None, Some(parse)) if parse.scalar().is_some_and(|text| text == "true") => {
                    Role::Parsed(quote!(::core::str::FromStr::from_str))
                }
                (None, Some(parse)) => Role::Parsed(path(parse)?),
                (_, Some(parse)) => {
                    return parse
                        .reject("a nested group has no parser of its own", "remove `parse`");
                }
                (_, None) => Role::Nested,
            };
            return Some((path(ty)?, role, default.and_then(path), None));
        }
        let choices: Vec<_> =
            self.choices.iter().map(|choice| (&choice.name, &choice.variants[..])).collect();
        let groups: Vec<_> =
            self.structs.iter().map(|declared| declared.model.name.to_string()).collect();
        let ty = Type::read(ty, &choices, &groups)?;
        let bounds = range.map(|range| ty.range(range, default.is_some()));
        let range = range.filter(|_| matches!(bounds, Some(Some(_))));
        let default = match (default, &ty) {
            (Some(value), _) => Some(ty.value(value, range)?),
            (None, Type::Choice(name, [Variant { ident, .. }, ..])) => Some(quote!(#name::#ident)),
            (None, _) => None,
        };
        Some((
            ty.tokens(root),
            Role::Value,
            default,
            bounds.flatten().map(|bounds| Range { bounds, defaults: None }),
        ))
    }

    pub fn summary(&self) -> String {
        let fields = self.structs.iter().map(|declared| declared.model.fields.len()).sum();
        format!(
            "{} with {}, {}",
            counted(self.structs.len(), "struct"),
            counted(fields, "field"),
            counted(self.choices.len(), "choice enum")
        )
    }

    /// The items of one type after another.
    pub fn emit(&self, root: &Path) -> impl Iterator<Item = TokenStream> {
        let choices =
            self.choices.iter().map(|Choice { name, help, variants, variant_help, interop }| {
                let docs = variants
                    .iter()
                    .zip(variant_help)
                    .map(|(variant, help)| rust::described(help, &variant.spellings[0]));
                choice::declare(
                    root,
                    name,
                    &rust::described(help, &name.to_string()),
                    variants,
                    docs,
                    *interop,
                )
            });
        let structs = self.structs.iter().map(|Declared { model, help, .. }| {
            let (name, docs) =
                (&model.name, rust::docs(&rust::described(help, &model.name.to_string())));
            let fields = model.fields.iter().map(|Field { ident, ty, keys, help, .. }| {
                let docs = rust::docs(&rust::described(help, &keys[0].0));
                quote!(#docs pub #ident: #ty)
            });
            let idents = model.fields.iter().map(|field| &field.ident);
            let implementation = emit::implement(root, model);
            // Clippy spares a derive's output but not a file's, and these follow from the spec.
            quote! {
                #docs
                #[derive(::core::fmt::Debug, ::core::clone::Clone)]
                #[allow(clippy::struct_excessive_bools, clippy::struct_field_names)]
                pub struct #name {
                    #(#fields),*
                }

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
        });
        choices.chain(structs)
    }
}
