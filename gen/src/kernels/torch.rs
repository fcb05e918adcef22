//! PyTorch's `native_functions.yaml`, whose entries declare an operator and its kernels at once.

use std::collections::HashMap;

use super::line::{Flaw, REPEAT, register};
use super::model::{Operator, Registry};
use super::signature::{self, Signature};
use crate::spec::{Fields, Value};

/// The dispatch keys whose kernels serve other keys, in the order that they are tried.
const ANY_DENSE: &str = "CompositeExplicitAutogradNonFunctional";
const ANY_BACKEND: &str = "CompositeExplicitAutograd";
const ANY_NESTED: &str = "CompositeImplicitAutogradNestedTensor";
const ANY: &str = "CompositeImplicitAutograd";

/// How many kernels the entries do not spell out.
#[derive(Default)]
pub(super) struct Inferred {
    pub delegated: usize,
    pub implied: usize,
}

struct Entry<'a> {
    at: Value<'a>,
    name: String,
    signature: Option<Signature>,
    /// Dispatch keys, each with its function.
    kernels: Vec<(String, String)>,
    delegate: Option<Value<'a>>,
    /// How many of `kernels` it does not spell out.
    implied: usize,
}

pub(super) fn is_entry(entry: &Value<'_>) -> bool {
    entry.is_map() && entry.open_fields().is_some_and(|fields| fields.get("func").is_some())
}

/// Adds the operators of `entries`, and their kernels under the operators' own names.
pub(super) fn read(entries: &[Value<'_>], registry: &mut Registry) {
    let entries: Vec<_> =
        entries.iter().filter_map(|entry| read_entry(entry.open_fields()?)).collect();
    let by_name: HashMap<_, _> =
        entries.iter().map(|entry| (&*entry.name, &entry.kernels)).collect();
    let delegated = |entry: &Entry<'_>| {
        let (at, name) = entry.delegate.and_then(|at| Some((at, at.text()?)))?;
        let kernels = by_name.get(&*name);
        let kernels =
            kernels.or_else(|| at.reject(format!("no entry is named `{name}`"), "declare it"))?;
        let is_new = |(key, _): &&(String, String)| entry.kernels.iter().all(|own| own.0 != *key);
        Some(kernels.iter().filter(is_new).cloned().collect::<Vec<_>>())
    };
    let delegated: Vec<_> =
        entries.iter().map(|entry| delegated(entry).unwrap_or_default()).collect();

    for (entry, delegated) in entries.into_iter().zip(delegated) {
        let inferred = registry.inferred.get_or_insert_default();
        inferred.delegated += delegated.len();
        inferred.implied += entry.implied;
        for (key, function) in entry.kernels.into_iter().chain(delegated) {
            let fields = vec![entry.name.replace('.', "_"), key, "ALL_LAYOUT".to_owned(), function];
            match register(&fields, Some(&entry.name), registry.kernels.len() + 1, registry) {
                Ok(()) => {}
                Err(Flaw::Repeat(reason, _)) => entry.at.warn(reason, REPEAT),
                Err(Flaw::Junk(reason, _) | Flaw::Fatal(reason)) => entry.at.report(reason),
            }
            registry
                .lines
                .push([entry.name.clone()].into_iter().chain(fields.into_iter().skip(1)).collect());
        }
        let Entry { name, signature, .. } = entry;
        registry.operators.push(Operator {
            kernels: vec![name.clone()],
            name,
            signature,
            infer_meta: None,
            family: None,
        });
    }
}

fn read_entry(fields: Fields<'_>) -> Option<Entry<'_>> {
    let at = fields.require("func")?;
    let schema = at.text()?;
    let (name, signature) =
        signature::schema(&schema).map_err(|message| at.report(message)).ok()?;
    let signature = signature.map_err(|message| at.report(message)).ok();

    let mut kernels = Vec::new();
    for (keys, function) in fields.get("dispatch").and_then(|map| map.entries()).unwrap_or_default()
    {
        let (Some(keys), Some(function)) = (keys.text(), function.text()) else { continue };
        let keys = keys.split(',').map(str::trim).filter(|key| !key.is_empty());
        kernels.extend(keys.map(|key| (key.to_owned(), function.trim().to_owned())));
    }
    let (listed, delegate) = (kernels.len(), fields.get("structured_delegate"));
    let base = name.split('.').next().unwrap_or(name);
    if fields.get("ufunc_inner_loop").is_some() {
        for key in ["CPU", "CUDA"] {
            if kernels.iter().all(|(own, _)| own != key) {
                kernels.push((key.to_owned(), format!("ufunc_{base}_{key}")));
            }
        }
    } else if fields.get("dispatch").is_none() && delegate.is_none() {
        let suffix = if signature::has_out_argument(&schema) { "_out" } else { "" };
        kernels.push((ANY.to_owned(), format!("{base}{suffix}")));
    }
    Some(Entry {
        at,
        name: name.to_owned(),
        signature,
        implied: kernels.len() - listed,
        kernels,
        delegate,
    })
}

/// Lets each dispatch key fall back as PyTorch's dispatcher does, unless the spec says otherwise.
pub(super) fn add_fallbacks(registry: &mut Registry) {
    let axis = &registry.keys.backends;
    let number = |name: &str| (1..axis.variants.len()).find(|&it| axis.name_of(it) == name);
    for backend in 1..axis.variants.len() {
        let later: &[&str] = match axis.name_of(backend) {
            ANY => &[],
            ANY_BACKEND | ANY_NESTED => &[ANY],
            key if key.starts_with("NestedTensor") => &[ANY_NESTED, ANY],
            key if key == ANY_DENSE || key.starts_with("Sparse") => &[ANY_BACKEND, ANY],
            _ => &[ANY_DENSE, ANY_BACKEND, ANY],
        };
        if let Some(next) = later.iter().find_map(|name| number(name)) {
            registry.backends.link(backend, next);
        }
    }
}
