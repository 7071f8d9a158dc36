//! What a kind of job gives to tables, pictures and bindings. Each measure declares that in its own file.

mod description;
mod values;

pub use description::Meaning;
pub(crate) use description::{AXES, ColumnInfo, Describe, Description, Properties, Source};
pub use values::Values;
