//! What the page offers, from the catalogue.

use serde_json::{Value, json};
use springfield::OptionValue;
use springfield::catalog::{Category, JobType, Meaning, OptionInfo, OptionType, Registry};

pub(crate) fn listed() -> Value {
    let registry = Registry::default();
    let of = |category| registry.kinds().filter(move |kind| kind.category == category);
    let measures = of(Category::Measure).filter(|kind| kind.measure_names().next().is_some());
    json!({
        "layouts": of(Category::Layout).map(|kind| described(kind)).collect::<Value>(),
        "measures": measures.map(|kind| described(kind)).collect::<Value>(),
    })
}

fn described(kind: &JobType) -> Value {
    let column =
        |name: String| Some(json!({ "hasGroups": kind.meaning_of(&name)? == Meaning::NodeGroups, "name": name }));
    // A search also gives each node's parent, which is neither a quantity nor a group.
    let shown = kind.measure_names().filter(|name| !name.ends_with("_parent"));
    json!({
        "name": kind.name,
        "job": kind.label.replace('-', "_"),
        "doc": kind.doc,
        "columns": shown.filter_map(column).collect::<Value>(),
        "options": kind.options.iter().map(option).collect::<Value>(),
    })
}

fn option(OptionInfo { name, doc, value_type, default, .. }: &OptionInfo) -> Value {
    let (kind, choices) = match value_type {
        OptionType::Bool => ("flag", &[][..]),
        OptionType::Integer(_) | OptionType::Number => ("number", &[][..]),
        OptionType::Choice(choices) => ("choice", *choices),
        _ => ("text", &[][..]),
    };
    json!({ "name": name, "doc": doc, "type": kind, "choices": choices, "default": to_json(default) })
}

pub(crate) fn to_json(value: &OptionValue) -> Value {
    match value {
        OptionValue::Bool(value) => json!(value),
        OptionValue::Integer(value) => json!(*value as f64),
        OptionValue::Number(value) => json!(value),
        OptionValue::Text(text) => json!(text),
        OptionValue::Choice(variant) => json!(variant),
        _ => Value::Null,
    }
}

/// The catalogue checks it against the option's type.
pub(crate) fn from_json(value: &Value) -> OptionValue {
    match value {
        Value::Bool(value) => (*value).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or(f64::NAN).into(), Into::into),
        Value::String(text) => text.as_str().into(),
        _ => OptionValue::None,
    }
}
