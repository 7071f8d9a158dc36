//! From a kernel's text to the module that is compiled: constant branches pruned, and bindings assigned.

use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
use wgpu::naga::{
    self, AddressSpace, Block, Expression, GlobalVariable, Module, ScalarKind, Span, Statement, TypeInner,
};

use super::Kernel;
use super::prune::prune;
use crate::{Error, Result};

/// A uniform of this size is a table, which kernels index and do not branch on.
const TABLE_BYTES: u32 = 1024;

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
    /// As WebGPU counts them.
    pub workgroup_bytes: u64,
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
    let shared = module.global_variables.iter().filter(|(_, variable)| variable.space == AddressSpace::WorkGroup);
    let sizes = shared.map(|(_, variable)| u64::from(module.types[variable.ty].inner.size(module.to_ctx())));
    interface.workgroup_bytes = sizes.map(|size| size.next_multiple_of(16)).sum();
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

/// Has each thread copy the uniforms without arrays into private memory before it does anything else.
///
/// Mesa's software driver reads a value once for all threads only outside branches and loops. Inside them, each read is
/// a loop over the threads, which costs more than all the arithmetic of a force.
pub(super) fn read_uniforms_first(module: &mut Module) {
    let has_array = |ty| match &module.types[ty].inner {
        TypeInner::Struct { members, .. } => {
            members.iter().any(|member| matches!(module.types[member.ty].inner, TypeInner::Array { .. }))
        }
        other => matches!(other, TypeInner::Array { .. }),
    };
    let uniforms =
        module.global_variables.iter().filter(|(_, it)| it.space == AddressSpace::Uniform && !has_array(it.ty));
    let uniforms: Vec<_> = uniforms.map(|(handle, variable)| (handle, variable.clone())).collect();
    let (main, mut copies) = (&mut module.entry_points[0].function, Block::new());
    for (private, uniform) in uniforms {
        // The kernel's own code goes on using the old handle.
        module.global_variables[private] =
            GlobalVariable { space: AddressSpace::Private, binding: None, ..uniform.clone() };
        let uniform = module.global_variables.append(uniform, Span::UNDEFINED);
        let [from, pointer] =
            [uniform, private].map(|it| main.expressions.append(Expression::GlobalVariable(it), Span::UNDEFINED));
        let value = main.expressions.append(Expression::Load { pointer: from }, Span::UNDEFINED);
        copies.push(Statement::Emit(naga::Range::new_from_bounds(value, value)), Span::UNDEFINED);
        copies.push(Statement::Store { pointer, value }, Span::UNDEFINED);
    }
    main.body.splice(0..0, copies);
}

/// Turns uniforms into read-only storage, while there is room for `most` storage buffers.
///
/// Mesa's software driver compiles a kernel anew whenever a uniform that it branches on has changed. That can be in
/// every iteration, at a tenth of a second each. Tables stay, since it indexes a uniform several times faster.
pub(super) fn avoid_uniforms(module: &mut Module, interface: &mut Interface, most: usize) {
    let room = most.saturating_sub(interface.storage_buffers());
    let is_table = |ty| matches!(module.types[ty].inner, TypeInner::Struct { span, .. } if span >= TABLE_BYTES);
    let uniforms = module.global_variables.iter_mut();
    let uniforms = uniforms.filter(|(_, variable)| variable.space == AddressSpace::Uniform && !is_table(variable.ty));
    for (binding, variable) in uniforms.filter_map(|(_, it)| Some((it.binding?.binding, it))).take(room) {
        variable.space = AddressSpace::Storage { access: naga::StorageAccess::LOAD };
        interface.slots[binding as usize].kind = wgpu::BufferBindingType::Storage { read_only: true };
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
