//! Real Bevy apps with no window, and the viewer in a virtual one.

mod cameras;
mod changes;
mod device;
mod pictures;
mod plugins;
mod pointing;
mod scenes;
mod styles;
mod support;
#[cfg(target_os = "linux")]
mod viewer;
