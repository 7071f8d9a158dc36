//! The engine's catalogue, from which the package makes a function for each kind of job.

use heck::ToSnakeCase;
use pyo3::prelude::*;
use serde_json::{Value, json};
use springfield::OptionValue;
use springfield::catalog::{Category, JobType, OptionInfo, OptionType, Registry};

/// Every kind of job, as JSON.
#[pyfunction]
pub fn catalog() -> String {
    let registry = Registry::default();
    registry.kinds().map(|kind| describe(&registry, kind)).collect::<Value>().to_string()
}

fn describe(registry: &Registry, kind: &JobType) -> Value {
    // A kind that cannot run on its defaults is taken at the word of its category.
    let is_of_graphs = matches!(kind.category, Category::Layout | Category::Measure);
    json!({
        "name": kind.label.replace('-', "_"),
        "doc": kind.doc,
        "is_layout": kind.category == Category::Layout,
        "needs_graph": registry.job(kind.name, []).map_or(is_of_graphs, |spec| spec.needs_graph()),
        "weights": kind.weights.map(|kind| kind.to_string()),
        "inputs": kind.inputs,
        "options": kind.options.iter().map(describe_option).collect::<Value>(),
        "columns": kind.column_names().collect::<Value>(),
        "figures": kind.figure_names().collect::<Value>(),
        "measures": kind.measure_names().collect::<Value>(),
    })
}

fn describe_option(option: &OptionInfo) -> Value {
    let (value_type, choices) = match option.value_type {
        OptionType::Bool => ("bool", &[][..]),
        OptionType::Integer(_) => ("int", &[][..]),
        OptionType::Number => ("float", &[][..]),
        OptionType::NodeIds => ("nodes", &[][..]),
        OptionType::Choice(variants) => ("choice", variants),
        _ => ("str", &[][..]),
    };
    let default = match &option.default {
        OptionValue::Bool(is) => json!(is),
        OptionValue::Integer(value) => json!(*value as u64),
        OptionValue::Number(value) => json!(value),
        OptionValue::Text(text) => json!(text),
        OptionValue::Choice(variant) => json!(variant.to_snake_case()),
        OptionValue::NodeIds(ids) => json!(ids),
        _ => Value::Null,
    };
    let choices: Value = choices.iter().map(|variant| variant.to_snake_case()).collect();
    json!({"name": option.name, "doc": option.doc, "type": value_type, "choices": choices, "default": default})
}
