//! A module as the WGSL that a browser compiles.

// `tests/translations` compiles this file too, and has no wgpu.
use super::naga::back::wgsl::{WriterFlags, write_string};
use super::naga::valid::{Capabilities, ValidationFlags, Validator};
use super::naga::{Expression, Function, Module};

/// naga puts every operation in brackets, and a browser parses only so many within each other.
const DEEPEST: usize = 32;

/// It is what wgpu would write, but for `f32::MAX`. naga rounds the digits of that up, and WGSL has no such number.
pub(super) fn wgsl_of(module: &Module) -> Result<String, Box<dyn std::error::Error>> {
    let mut module = module.clone();
    module.functions.iter_mut().for_each(|(_, function)| name_deep_operations(function));
    module.entry_points.iter_mut().for_each(|entry| name_deep_operations(&mut entry.function));
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module)?;
    let text = write_string(&module, &info, WriterFlags::empty())?;
    Ok(text.replace(&format!("{}f", f32::MAX), "0x1.fffffep127f"))
}

/// An expression with a name gets a `let` of its own, which cuts a user's long sum into parts.
fn name_deep_operations(function: &mut Function) {
    let mut depths = vec![0; function.expressions.len()];
    for (handle, expression) in function.expressions.iter() {
        let Expression::Binary { left, right, .. } = expression else { continue };
        let depth = 1 + depths[left.index()].max(depths[right.index()]);
        if depth == DEEPEST {
            function.named_expressions.entry(handle).or_insert_with(|| "part".into());
        }
        depths[handle.index()] = depth % DEEPEST;
    }
}
