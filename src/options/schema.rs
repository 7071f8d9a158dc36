//! Options by name: what a job has, and reading and setting them.

use super::types::{OptionType, Typed};
use crate::error::unknown;
use crate::{Error, OptionValue, Result};

/// One option of a kind of job.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct OptionInfo {
    /// Its name in Rust and in scenes: `max_iterations`.
    pub name: &'static str,
    /// What it does, in a sentence or two.
    pub doc: &'static str,
    /// The values that it takes.
    pub value_type: OptionType,
    /// Exactly the optional ones have [`OptionValue::None`] here, and take it as a value too.
    pub default: OptionValue,
}

/// The jobs in the catalogue's list, which alone implements this.
#[diagnostic::on_unimplemented(message = "add `{Self}` to the list in src/catalog/built_in.rs")]
pub(crate) trait Listed {}

/// A struct that [`options!`](super::options) declares.
pub(crate) trait Options: Listed + Clone + Default {
    fn fields(&mut self) -> Vec<Field<'_>>;

    fn schema() -> Vec<OptionInfo> {
        Self::default().fields().iter().map(Field::info).collect()
    }

    fn option(&self, name: &str) -> Option<OptionValue> {
        self.clone().fields().iter().find(|field| field.name == name).map(|field| field.value.get())
    }

    /// The defaults, but for `settings`.
    fn with_settings(settings: &[(&str, OptionValue)]) -> Result<Self> {
        let mut options = Self::default();
        settings.iter().try_for_each(|(name, value)| set(&mut options.fields(), name, value))?;
        Ok(options)
    }
}

pub(crate) struct Field<'a> {
    name: &'static str,
    doc: &'static str,
    value_type: OptionType,
    value: &'a mut dyn DynTyped,
}

impl<'a> Field<'a> {
    pub(crate) fn new<T: Typed>(name: &'static str, doc: &'static str, value: &'a mut T) -> Self {
        Self { name, doc: doc.trim(), value_type: T::TYPE, value }
    }

    fn info(&self) -> OptionInfo {
        OptionInfo { name: self.name, doc: self.doc, value_type: self.value_type, default: self.value.get() }
    }
}

fn set(fields: &mut [Field], name: &str, value: &OptionValue) -> Result<()> {
    let Some(field) = fields.iter_mut().find(|field| field.name == name) else {
        return Err(Error::invalid(name, unknown("option", name, fields.iter().map(|field| field.name))));
    };
    let expected = field.value_type;
    field
        .value
        .set(value)
        .ok_or_else(|| Error::invalid(name, format!("it takes {}, not {value}", expected.expectation())))
}

trait DynTyped {
    fn get(&self) -> OptionValue;
    fn set(&mut self, value: &OptionValue) -> Option<()>;
}

impl<T: Typed> DynTyped for T {
    fn get(&self) -> OptionValue {
        self.to_value()
    }

    fn set(&mut self, value: &OptionValue) -> Option<()> {
        T::from_value(value).map(|value| *self = value)
    }
}
