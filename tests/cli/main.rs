//! The `springfield` program and its scenes, run as a user runs them.

mod adapters;
mod analyze;
mod catalog;
#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
mod containers;
#[cfg(target_os = "linux")]
mod cookbook;
mod defaults;
#[cfg(target_os = "linux")]
mod device_faults;
#[cfg(target_os = "linux")]
mod fast_math;
#[cfg(target_os = "linux")]
mod faults;
#[cfg(target_os = "linux")]
mod faulty;
mod figures;
mod files;
mod inputs_survive;
mod layout;
mod maps;
mod messages;
mod print;
mod scene_text;
mod scenes;
mod sessions;
mod shared_data;
mod spelling;
mod studies;
mod support;
mod vectors;
