//! Operator files, of 2022 (`api`) and of today (`op`).

use std::rc::Rc;

use super::model::Operator;
use super::signature::{self, Signature};
use crate::spec::{Document, Fields, Session, Source, Value};

pub fn read_file(session: &Session, file: Rc<Source>) -> Vec<Operator> {
    let Some(document) = Document::parse(session, file) else { return Vec::new() };
    let root = document.root(session);
    if !root.is_list() && !root.is_null() {
        root.reject::<()>(
            "this is not an operator file",
            "it should be a list of entries like `- op : abs`",
        );
        return Vec::new();
    }
    root.skippable().one_or_more().into_iter().filter_map(read_entry).collect()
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
    let mut kernels = Vec::new();
    for list in func("kernel").map(|func| func.one_or_more()).unwrap_or_default() {
        kernels.extend(parsed(list, signature::kernel_names)?);
    }
    Some(Operator {
        name: name.text()?.into_owned(),
        signature: read_signature(fields),
        infer_meta: func("infer_meta").and_then(|func| Some(func.text()?.into_owned())),
        kernels,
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
