//! From a kernel's text to the module that is compiled: constant branches pruned, and bindings assigned.

use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::naga::{self, AddressSpace, Module, ScalarKind, TypeInner};

use super::Kernel;
use super::prune::prune;
use crate::{Error, Result};

/// A buffer that a kernel uses. Its binding is its place in [`Interface::slots`].
#[derive(Debug)]
pub(super) struct Slot {
    pub name: String,
    pub kind: wgpu::BufferBindingType,
    /// The members of a uniform struct of scalars, which can be set by name in place of binding a buffer.
    pub parameters: Option<Vec<Parameter>>,
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub name: String,
    pub word: usize,
    pub kind: ScalarKind,
}

#[derive(Debug, Default)]
pub(super) struct Interface {
    pub slots: Vec<Slot>,
    pub workgroup_size: u32,
}

impl Interface {
    pub(super) fn storage_buffers(&self) -> usize {
        self.slots.iter().filter(|slot| slot.kind != wgpu::BufferBindingType::Uniform).count()
    }
}

pub(super) fn specialize(kernel: &Kernel) -> Result<(Module, Interface)> {
    let source = kernel.source();
    let broken = |report: String| Error::Compute(format!("kernel {} does not compile:\n{report}", kernel.name));
    let mut module = naga::front::wgsl::parse_str(&source)
        .map_err(|error| broken(error.emit_to_string_with_path(&source, &*kernel.name)))?;
    Validator::new(ValidationFlags::all() - ValidationFlags::BINDINGS, Capabilities::all())
        .validate(&module)
        .map_err(|error| broken(error.emit_to_string_with_path(&source, &kernel.name)))?;
    let [entry] = &module.entry_points[..] else { return Err(broken("it must have one entry point".into())) };
    let mut interface = Interface { workgroup_size: entry.workgroup_size.iter().product(), ..Interface::default() };

    prune(&mut module);
    for (_, variable) in module.global_variables.iter_mut() {
        let kind = match variable.space {
            AddressSpace::Uniform => wgpu::BufferBindingType::Uniform,
            AddressSpace::Storage { access } => {
                wgpu::BufferBindingType::Storage { read_only: !access.contains(naga::StorageAccess::STORE) }
            }
            _ => continue,
        };
        let name = variable.name.clone().unwrap_or_default();
        let parameters = parameters(&module.types, variable.ty).filter(|_| variable.space == AddressSpace::Uniform);
        variable.binding = Some(naga::ResourceBinding { group: 0, binding: interface.slots.len() as u32 });
        interface.slots.push(Slot { name, kind, parameters });
    }
    Ok((module, interface))
}

/// Turns uniforms into read-only storage, while there is room for `most` storage buffers.
///
/// Mesa's software driver compiles a kernel anew whenever a uniform that it branches on has changed. That can be in
/// every iteration, at a tenth of a second each.
pub(super) fn avoid_uniforms(module: &mut Module, interface: &mut Interface, most: usize) {
    let is_uniform = |slot: &Slot| slot.kind == wgpu::BufferBindingType::Uniform;
    let room = most.saturating_sub(interface.storage_buffers());
    let variables = module.global_variables.iter_mut().filter(|(_, variable)| variable.binding.is_some());
    for ((_, variable), slot) in variables.zip(&mut interface.slots).filter(|(_, slot)| is_uniform(slot)).take(room) {
        variable.space = AddressSpace::Storage { access: naga::StorageAccess::LOAD };
        slot.kind = wgpu::BufferBindingType::Storage { read_only: true };
    }
}

fn parameters(types: &naga::UniqueArena<naga::Type>, params: naga::Handle<naga::Type>) -> Option<Vec<Parameter>> {
    let TypeInner::Struct { members, .. } = &types[params].inner else { return None };
    let parameter = |member: &naga::StructMember| match types[member.ty].inner {
        TypeInner::Scalar(naga::Scalar { kind, width: 4 }) => {
            Some(Parameter { name: member.name.clone()?, word: member.offset as usize / 4, kind })
        }
        _ => None,
    };
    members.iter().map(parameter).collect()
}
