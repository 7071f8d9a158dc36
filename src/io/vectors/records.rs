//! A table from JSON Lines, or from a JSON array of records.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::lists::is_list;
use crate::graph::CellType;
use crate::io::attributes::AttributeBuilder;
use crate::io::{Origin, Source};
use crate::{Result, Table};

type Record<'a> = BTreeMap<String, &'a RawValue>;

pub(super) fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    let next = |open: char| text.strip_prefix(open).and_then(|rest| rest.trim_start().chars().next());
    next('{') == Some('"')
        || matches!(next('['), Some('{' | '['))
        || (text.starts_with('[') && text.lines().next().is_some_and(|line| line.contains(',') && is_list(line)))
}

/// A column for each key, in which a list is text.
pub(super) fn read(source: &Source) -> Result<Table> {
    let text = source.text();
    let records: serde_json::Result<Vec<Record>> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::Deserializer::from_str(text).into_iter().collect(),
    };
    let fault = |error: serde_json::Error| {
        source.fault(format!("this is JSON, but not a record such as {{\"vector\": [1, 2]}} for each node ({error})"))
    };
    let (records, mut attributes) = (records.map_err(fault)?, AttributeBuilder::new(source));
    for (row, record) in (0..).zip(&records) {
        for (name, value) in record.iter().filter(|(_, value)| value.get() != "null") {
            let (value, place) = (value.get(), source.offset_of(value.get()));
            if value.starts_with('"') {
                let text: String = serde_json::from_str(value).map_err(fault)?;
                attributes.put(name, row, &text, Some(CellType::Text), place)?;
            } else {
                attributes.put(name, row, value, None, place)?;
            }
        }
    }
    Table::new(attributes.into_columns(records.len())?)
}
