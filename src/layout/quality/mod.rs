//! How good a layout is, by three measures that do not depend on its size or its orientation.

mod component;
mod device_search;
mod figures;
mod host_search;
mod job;
mod neighborhood;

pub use figures::Quality;
pub use job::MeasureQuality;
