//! Writing `Name(field: value, ...)`.

use std::fmt;

use ron::ser::PrettyConfig;
use serde::Serialize;

use super::record::{self, Record};

/// A value on one line. Only a path that is not Unicode has no RON, and becomes a comment that says so.
pub(crate) fn ron_of(value: &impl Serialize) -> String {
    let one_line = PrettyConfig::new().depth_limit(0);
    record::options().to_string_pretty(value, one_line).unwrap_or_else(|error| format!("/* {error} */"))
}

/// Each field of a struct, in RON.
fn fields(value: &impl Serialize) -> Vec<(String, String)> {
    let text = ron_of(value);
    let fields = Record::parse(&text).map(|record| record.fields).unwrap_or_default();
    fields.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

/// The fields that do not have their defaults.
pub(crate) fn changed_fields<T: Serialize + Default>(value: &T) -> Vec<(String, String)> {
    let defaults = fields(&T::default());
    fields(value).into_iter().filter(|field| !defaults.contains(field)).collect()
}

/// `Name(field: value, ...)`.
pub(crate) struct Call {
    name: &'static str,
    fields: Vec<String>,
}

impl Call {
    pub fn new(name: &'static str) -> Self {
        Self { name, fields: Vec::new() }
    }

    pub fn raw(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.fields.push(format!("{name}: {value}"));
        self
    }

    pub fn field(self, name: &str, value: &impl Serialize) -> Self {
        self.raw(name, ron_of(value))
    }

    pub fn some(self, name: &str, value: &Option<impl Serialize>) -> Self {
        value.iter().fold(self, |call, value| call.field(name, value))
    }

    pub fn list(self, name: &str, items: &[impl Serialize]) -> Self {
        if items.is_empty() { self } else { self.field(name, &items) }
    }

    pub fn fields(self, fields: Vec<(String, String)>) -> Self {
        fields.iter().fold(self, |call, (name, value)| call.raw(name, value))
    }
}

impl fmt::Display for Call {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}({})", self.name, self.fields.join(", "))
    }
}
