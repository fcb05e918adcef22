//! Operator files: Paddle's of 2022 (`api`) and of today (`op`), and PyTorch's.

use std::rc::Rc;

use super::model::{Operator, Registry};
use super::signature::{self, Signature};
use super::torch;
use crate::spec::{Document, Fields, Session, Source, Value};

pub fn read_file(session: &Session, file: Rc<Source>, registry: &mut Registry) {
    let file_name = file.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let Some(document) = Document::parse(session, file) else { return };
    let root = document.root(session);
    let shape =
        "it should be a list of entries like `- op : abs` or `- func: abs(Tensor self) -> Tensor`";
    if !root.is_list() && !root.is_null() {
        root.reject::<()>("this is not an operator file", shape);
        return;
    }
    let (entries, before) = (root.skippable().one_or_more(), registry.operators.len());
    if entries.iter().any(torch::is_entry) {
        torch::read(&entries, registry);
    } else {
        registry.operators.extend(entries.iter().copied().filter_map(read_entry));
    }
    let read = &mut registry.operators[before..];
    if read.is_empty() && !entries.is_empty() && !root.is_null() {
        root.reject::<()>("no entry of this file can be read", shape);
    }
    // Entries that only invoke others do not show what they work on, but their file does.
    let is_mostly_sparse = 2 * read.iter().filter(|it| it.family.is_some()).count() > read.len();
    let named = ["sparse", "strings"].into_iter().find(|family| file_name.starts_with(family));
    let family = named.or(is_mostly_sparse.then_some("sparse"));
    read.iter_mut().for_each(|operator| operator.family = family.or(operator.family));
}

/// An entry in the spec itself, where a key that Paddle does not have either is a slip.
pub fn read_own_entry(entry: Value<'_>) -> Option<Operator> {
    const KEYS: &str = "op api backward_op backward_api args output kernel infer_meta invoke forward \
        backward composite inplace view optional intermediate no_need_buffer data_transform \
        interfaces traits support_tensor python_api";
    entry.fields(&KEYS.split(' ').collect::<Vec<_>>())?;
    read_entry(entry)
}

/// An entry whose signature is faulty still takes part in the join.
fn read_entry(entry: Value<'_>) -> Option<Operator> {
    let fields = entry.open_fields()?;
    let name = ["op", "api", "backward_op", "backward_api"].iter().find_map(|key| fields.get(key));
    let name = name.or_else(|| entry.reject("this entry has no name", "give it `op : NAME`"))?;
    let func = |key| {
        let value = fields.get(key)?;
        if value.is_map() { value.open_fields()?.require("func") } else { Some(value) }
    };
    let (mut kernels, mut is_sparse) = (Vec::new(), false);
    for list in func("kernel").map(|func| func.one_or_more()).unwrap_or_default() {
        is_sparse |=
            list.scalar().is_some_and(|it| it.contains("sparse_coo") || it.contains("sparse_csr"));
        kernels.extend(parsed(list, signature::kernel_names)?);
    }
    Some(Operator {
        name: name.text()?.into_owned(),
        signature: read_signature(fields),
        infer_meta: func("infer_meta").and_then(|func| Some(func.text()?.into_owned())),
        kernels,
        family: is_sparse.then_some("sparse"),
    })
}

fn read_signature(fields: Fields<'_>) -> Option<Signature> {
    let arguments = fields.get("args").and_then(|args| parsed(args, signature::arguments));
    let outputs =
        fields.get("output").map_or(Some(Vec::new()), |output| parsed(output, signature::outputs));
    Some(Signature { arguments: arguments?, outputs: outputs? })
}

fn parsed<T>(value: Value<'_>, parse: fn(&str) -> Result<T, String>) -> Option<T> {
    parse(&value.text()?).map_err(|message| value.report(message)).ok()
}
