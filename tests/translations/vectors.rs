//! FXC cannot assign to a vector's component by a variable index. It unrolls the loops around that instead, and gives up
//! on one whose length it does not know (X3511).

use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, Block, Expression, Function, Handle, Module, Statement, TypeInner};

use crate::Result;

pub fn check_stores(module: &Module, info: &ModuleInfo) -> Result<()> {
    let helpers = module.functions.iter().map(|(handle, function)| (function, &info[handle]));
    let mains = module.entry_points.iter().enumerate().map(|(index, it)| (&it.function, info.get_entry_point(index)));
    let is_faulty = |(function, info): &(&Function, &FunctionInfo)| {
        stores_to(&function.body, &|pointer| indexes_vector(module, function, info, pointer))
    };
    match helpers.chain(mains).find(is_faulty).and_then(|(function, _)| function.name.as_ref()) {
        Some(name) => Err(format!("`{name}` assigns to a vector by a variable index; use an array, for FXC").into()),
        None => Ok(()),
    }
}

fn stores_to(block: &Block, is_sought: &impl Fn(Handle<Expression>) -> bool) -> bool {
    block.iter().any(|statement| match statement {
        Statement::Store { pointer, .. } => is_sought(*pointer),
        Statement::Block(inner) => stores_to(inner, is_sought),
        Statement::If { accept: first, reject: second, .. }
        | Statement::Loop { body: first, continuing: second, .. } => {
            stores_to(first, is_sought) || stores_to(second, is_sought)
        }
        Statement::Switch { cases, .. } => cases.iter().any(|case| stores_to(&case.body, is_sought)),
        _ => false,
    })
}

/// A buffer is written by byte address, so anything goes there.
fn indexes_vector(module: &Module, function: &Function, info: &FunctionInfo, pointer: Handle<Expression>) -> bool {
    match function.expressions[pointer] {
        Expression::AccessIndex { base, .. } => indexes_vector(module, function, info, base),
        Expression::Access { base, .. } => {
            let indexed = info[base].ty.inner_with(&module.types);
            let Some(target) = indexed.pointer_base_type() else { return false };
            let is_vector = matches!(target.inner_with(&module.types), TypeInner::Vector { .. });
            let is_buffer = matches!(indexed.pointer_space(), Some(AddressSpace::Storage { .. }));
            !is_buffer && (is_vector || indexes_vector(module, function, info, base))
        }
        _ => false,
    }
}
