//! The options of the built-in jobs. One declaration gives the fields, their defaults, the builder methods, the form
//! in scenes and the schema that flags, the viewer and bindings read.

mod declare;
mod schema;
mod types;

pub(crate) use declare::{options, require_within};
pub use schema::OptionInfo;
pub(crate) use schema::{Field, Listed, Options};
pub use types::OptionType;
pub(crate) use types::{Typed, choices, same_name};
