//! A module as the WGSL that a browser compiles.

// `tests/translations` compiles this file too, and has no wgpu.
use super::naga::Module;
use super::naga::back::wgsl::{WriterFlags, write_string};
use super::naga::valid::{Capabilities, ValidationFlags, Validator};

/// It is what wgpu would write, but for `f32::MAX`. naga rounds the digits of that up, and WGSL has no such number.
pub(super) fn wgsl_of(module: &Module) -> Result<String, Box<dyn std::error::Error>> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(module)?;
    let text = write_string(module, &info, WriterFlags::empty())?;
    Ok(text.replace(&format!("{}f", f32::MAX), "0x1.fffffep127f"))
}
