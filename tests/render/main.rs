//! Real Bevy apps with no window, and the viewer in a virtual one.

mod cameras;
mod changes;
mod device;
mod dragging;
mod events;
mod framing;
mod labels;
mod pictures;
mod plugins;
mod pointers;
mod pointing;
mod scenes;
mod styles;
mod support;
#[cfg(target_os = "linux")]
mod viewer;
