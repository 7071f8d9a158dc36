//! naga's writers for Metal and DirectX 12, with the options that wgpu gives them.

use std::collections::HashSet;

use naga::back::{hlsl, msl};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::ModuleInfo;
use naga::{GlobalVariable, Module, StorageAccess};

use crate::Result;

/// The run-time checks that a kernel keeps. Workgroup memory is cleared for those whose loops are counted.
#[derive(Clone, Copy, PartialEq)]
pub struct Checks {
    bounds: bool,
    loops: bool,
}

impl Checks {
    pub const ALL: Self = Self { bounds: true, loops: true };

    /// By the word of `src/gpu/sources.rs`.
    pub fn named(word: &str) -> Self {
        Self { bounds: word != "none", loops: word == "all" }
    }
}

pub fn for_metal(module: &Module, info: &ModuleInfo, checks: Checks) -> Result<String> {
    let slot = |(_, variable): (_, &GlobalVariable)| {
        let binding = variable.binding?;
        let mutable = variable.space.access().contains(StorageAccess::STORE);
        Some((binding, msl::BindTarget { buffer: Some(binding.binding as u8), mutable, ..Default::default() }))
    };
    let resources: msl::BindingMap = module.global_variables.iter().filter_map(slot).collect();
    let slots = msl::EntryPointResources { sizes_buffer: Some(resources.len() as u8), resources, ..Default::default() };
    let policy = if checks.bounds { BoundsCheckPolicy::Restrict } else { BoundsCheckPolicy::Unchecked };
    let options = msl::Options {
        // That of macOS 10.13.
        lang_version: (2, 0),
        per_entry_point_map: module.entry_points.iter().map(|entry| (entry.name.clone(), slots.clone())).collect(),
        fake_missing_bindings: false,
        bounds_check_policies: BoundsCheckPolicies { index: policy, buffer: policy, ..Default::default() },
        zero_initialize_workgroup_memory: checks.loops,
        force_loop_bounding: checks.loops,
        ..Default::default()
    };
    let (text, written) = msl::write_string(module, info, &options, &Default::default())?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(text)
}

pub fn for_directx(module: &Module, info: &ModuleInfo, checks: Checks) -> Result<String> {
    let options = hlsl::Options {
        // That of FXC, the compiler that every Windows has.
        shader_model: hlsl::ShaderModel::V5_1,
        restrict_indexing: checks.bounds,
        zero_initialize_workgroup_memory: checks.loops,
        force_loop_bounding: checks.loops,
        ..Default::default()
    };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    match defined_twice(&text) {
        Some(function) => Err(format!("its HLSL defines {function} twice, which DXC refuses").into()),
        None => Ok(text),
    }
}

/// naga starts each function at the start of a line, and indents all else that ends in a parenthesis.
fn defined_twice(hlsl: &str) -> Option<&str> {
    let mut seen = HashSet::new();
    let lines = hlsl.lines().filter(|line| line.starts_with(char::is_alphabetic));
    lines.map(|line| line.trim_end_matches([' ', '{'])).find(|line| line.ends_with(')') && !seen.insert(*line))
}
