//! What a kind of job gives to scenes, tables, pictures and bindings. Each measure declares that in its own file.

mod job_kind;
mod job_type;
mod values;

pub(crate) use job_kind::Describe;
pub use job_kind::JobKind;
pub(crate) use job_type::{AXES, AnyOutput, ColumnInfo, DynOptions, Settings, downcast};
pub use job_type::{Category, JobType};
pub use values::{Meaning, Values};
