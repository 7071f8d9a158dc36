//! The options of reading, writing and pictures, which come as the JSON of Python's keywords.

use heck::{ToSnakeCase, ToUpperCamelCase};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};
use springfield::graph::Filter;
use springfield::io::{Format, ReadOptions, WriteOptions};
use springfield::picture::Picture;
use springfield::{Error, Result};

/// The defaults of `"read"`, `"write"` and `"picture"`, as JSON.
#[pyfunction]
pub fn option_defaults() -> String {
    json!({"read": ReadOptions::default(), "write": WriteOptions::default(), "picture": Picture::default()}).to_string()
}

/// Each keyword is tried alone, so that an error names it.
pub fn parse<T: DeserializeOwned + Serialize>(keywords: &str) -> Result<T> {
    let refuse = |error: serde_json::Error| Error::invalid("options", error.to_string());
    let mut keywords: Map<String, Value> = serde_json::from_str(keywords).map_err(refuse)?;
    for (name, value) in &mut keywords {
        let fault = |value: &Value| serde_json::from_value::<T>(json!({ name: value })).err();
        if let ("format", Some(text)) = (name.as_str(), value.as_str()) {
            *value = json!(text.replace('_', "-").parse::<Format>()?);
        } else if let Some(first) = fault(value) {
            *value =
                Some(as_variants(value)).filter(|value| fault(value).is_none()).ok_or_else(|| refusal(name, &first))?;
        }
    }
    serde_json::from_value(keywords.into()).map_err(refuse)
}

/// `"equal_earth"` as `"EqualEarth"`.
fn as_variants(value: &Value) -> Value {
    match value {
        Value::String(text) => text.to_upper_camel_case().into(),
        Value::Array(items) => items.iter().map(as_variants).collect(),
        other => other.clone(),
    }
}

/// serde's words, with Python's names for variants and types.
fn refusal(name: &str, fault: &serde_json::Error) -> Error {
    let fault = fault.to_string();
    let Some((found, expected)) = fault.rsplit_once(", expected ") else { return Error::invalid(name, fault) };
    let expected = match expected {
        "u32" | "u64" | "usize" => "a whole number from 0".to_owned(),
        "f32" | "f64" => "a number".to_owned(),
        "a boolean" => "True or False".to_owned(),
        _ => {
            let is_variant = (0..).map(|part| part % 2 == 1);
            let spell = |(text, is_variant): (&str, _)| if is_variant { text.to_snake_case() } else { text.to_owned() };
            expected.split('`').zip(is_variant).map(spell).collect::<Vec<_>>().join("\"")
        }
    };
    let prefixes = ["invalid type: ", "invalid value: ", "unknown variant "];
    let found = prefixes.iter().find_map(|prefix| found.strip_prefix(prefix)).unwrap_or(found);
    Error::invalid(name, format!("it takes {expected}, not {found}"))
}

/// A filter in JSON, or else the text of a test, as the command line's `--where` takes it.
pub fn filter(keyword: &str, text: &str) -> Result<Filter> {
    const ADVICE: &str = "a test is such as \"country=FR,DE\", \"year>=2020\" or \"email!=\"";
    match keyword {
        "where" => {
            springfield::cli::condition(text).map_err(|_| Error::invalid(keyword, format!("{ADVICE}, not {text:?}")))
        }
        _ => serde_json::from_str::<Value>(text)
            .and_then(serde_json::from_value)
            .map_err(|fault| refusal(keyword, &fault)),
    }
}
