//! Writes Python's values as JSON for the scene reader.
//!
//! What JSON lacks, such as NaN or an arbitrary object, is written as a string. The reader then refuses it under the
//! path of its key.

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyMapping, PyString};
use sweep2d_scenes::{MAX_FILE_BYTES, MAX_NESTING};

use crate::arguments::Object;
use crate::errors::{Result, value_error};

pub fn to_json(value: &Object) -> Result<String> {
    let mut out = String::new();
    write(value, 0, &mut out).map(|()| out)
}

fn write(value: &Object, depth: usize, out: &mut String) -> Result<()> {
    if depth > MAX_NESTING || out.len() > MAX_FILE_BYTES {
        return Err(value_error("the definition is too large, or holds itself"));
    }
    if value.is_none() {
        out.push_str("null");
    } else if let Ok(flag) = value.cast::<PyBool>() {
        out.push_str(if flag.is_true() { "true" } else { "false" });
    } else if value.is_instance_of::<PyFloat>() {
        write_number(value.extract()?, out);
    } else if value.is_instance_of::<PyInt>() {
        out.push_str(&value.extract().map_or_else(|_| "\"a huge int\"".into(), |whole: i128| whole.to_string()));
    } else if let Ok(text) = value.cast::<PyString>() {
        write_string(&text.to_cow()?, out);
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        write_all(mapping.items()?.as_any(), ['{', '}'], out, |item, out| {
            write_string(&item.get_item(0)?.str()?.to_cow()?, out);
            out.push(':');
            write(&item.get_item(1)?, depth + 1, out)
        })?;
    } else if value.hasattr("__array__")? && value.hasattr("tolist")? {
        write(&value.call_method0("tolist")?, depth + 1, out)?;
    } else if value.hasattr("__getitem__")? && value.len().is_ok() {
        write_all(value, ['[', ']'], out, |item, out| write(item, depth + 1, out))?;
    } else {
        match value.extract() {
            Ok(number) => write_number(number, out),
            Err(_) => write_string(&format!("{value:?}"), out),
        }
    }
    Ok(())
}

fn write_all(
    items: &Object,
    [open, close]: [char; 2],
    out: &mut String,
    write: impl Fn(&Object, &mut String) -> Result<()>,
) -> Result<()> {
    out.push(open);
    for (index, item) in items.try_iter()?.enumerate() {
        out.push_str(if index == 0 { "" } else { ", " });
        write(&item?, out)?;
    }
    out.push(close);
    Ok(())
}

fn write_number(number: f64, out: &mut String) {
    out.push_str(&if number.is_finite() {
        format!("{number:?}")
    } else {
        format!("\"{number}, which is not finite\"")
    });
}

fn write_string(text: &str, out: &mut String) {
    out.push_str(&serde_json::Value::from(text).to_string());
}
