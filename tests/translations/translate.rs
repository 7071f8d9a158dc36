//! Translates each WGSL file in the folder `KERNELS` for Metal and DirectX 12, and leaves the results beside it.

#[path = "../../src/gpu/prune.rs"]
mod prune;

use std::error::Error;
use std::path::Path;

use naga::back::{hlsl, msl};
use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{self, AddressSpace, Module, ResourceBinding, StorageAccess};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[test]
fn every_kernel_translates() {
    let files = std::fs::read_dir(std::env::var("KERNELS").unwrap()).unwrap();
    let paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(!paths.is_empty());
    let failure = |path: &Path| translate(path).err().map(|error| format!("{}: {error:?}", path.display()));
    let failures: Vec<_> = paths.iter().filter_map(|path| failure(path)).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

fn translate(path: &Path) -> Result<()> {
    let mut module = naga::front::wgsl::parse_str(&std::fs::read_to_string(path)?)?;
    prune::prune(&mut module);
    let variables = module.global_variables.iter_mut().map(|(_, variable)| variable);
    let buffers = variables.filter(|it| matches!(it.space, AddressSpace::Uniform | AddressSpace::Storage { .. }));
    (0..).zip(buffers).for_each(|(binding, buffer)| buffer.binding = Some(ResourceBinding { group: 0, binding }));
    // The engine asks these devices for no optional feature.
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module)?;
    for checks in [true, false] {
        std::fs::write(path.with_extension("metal"), for_metal(&module, &info, checks)?)?;
        std::fs::write(path.with_extension("hlsl"), for_directx(&module, &info, checks)?)?;
    }
    Ok(())
}

fn for_metal(module: &Module, info: &ModuleInfo, checks: bool) -> Result<String> {
    let slot = |(_, variable): (_, &naga::GlobalVariable)| {
        let binding = variable.binding?;
        let mutable = variable.space.access().contains(StorageAccess::STORE);
        Some((binding, msl::BindTarget { buffer: Some(binding.binding as u8), mutable, ..Default::default() }))
    };
    let resources: msl::BindingMap = module.global_variables.iter().filter_map(slot).collect();
    let slots = msl::EntryPointResources { sizes_buffer: Some(resources.len() as u8), resources, ..Default::default() };
    let policy = if checks { BoundsCheckPolicy::Restrict } else { BoundsCheckPolicy::Unchecked };
    let options = msl::Options {
        // That of macOS 10.13.
        lang_version: (2, 0),
        per_entry_point_map: module.entry_points.iter().map(|entry| (entry.name.clone(), slots.clone())).collect(),
        fake_missing_bindings: false,
        bounds_check_policies: BoundsCheckPolicies { index: policy, buffer: policy, ..Default::default() },
        zero_initialize_workgroup_memory: checks,
        force_loop_bounding: checks,
        ..Default::default()
    };
    let (text, written) = msl::write_string(module, info, &options, &Default::default())?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(text)
}

fn for_directx(module: &Module, info: &ModuleInfo, checks: bool) -> Result<String> {
    let options = hlsl::Options {
        // That of FXC, the compiler that every Windows has.
        shader_model: hlsl::ShaderModel::V5_1,
        restrict_indexing: checks,
        zero_initialize_workgroup_memory: checks,
        force_loop_bounding: checks,
        ..Default::default()
    };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &Default::default()).write(module, info, None)?;
    written.entry_point_names.into_iter().try_for_each(|name| name.map(drop))?;
    Ok(text)
}
