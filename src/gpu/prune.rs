//! Removes the branches of a module that its constants rule out.

// `tests/translations` compiles this file too, and has no wgpu.
use super::naga::{self, Block, Expression, Literal, Module, Span, Statement, Type, TypeInner};

/// Without this, a buffer in a dead branch would still need a binding, and WebGPU promises only eight.
pub(super) fn prune(module: &mut Module) {
    let helpers = module.functions.iter_mut().map(|(_, function)| function);
    for function in helpers.chain(module.entry_points.iter_mut().map(|entry| &mut entry.function)) {
        let known = |condition| {
            let value = match &function.expressions[condition] {
                Expression::Constant(constant) => &module.global_expressions[module.constants[*constant].init],
                other => other,
            };
            if let Expression::Literal(Literal::Bool(value)) = value { Some(*value) } else { None }
        };
        prune_block(&mut function.body, &known);
        // A name keeps an expression alive.
        function.named_expressions.clear();
    }
    drop_aliases_of_zeros(module);
    naga::compact::compact(module, naga::compact::KeepUnused::No);
}

/// naga's HLSL has a function for the zero of each type. That of an alias gets the name of the type's own, and DXC
/// refuses the second.
fn drop_aliases_of_zeros(module: &mut Module) {
    let helpers = module.functions.iter_mut().map(|(_, function)| function);
    let functions = helpers.chain(module.entry_points.iter_mut().map(|entry| &mut entry.function));
    let arenas = functions.map(|function| &mut function.expressions).chain([&mut module.global_expressions]);
    for (_, expression) in arenas.flat_map(|arena| arena.iter_mut()) {
        if let Expression::ZeroValue(ty) = expression
            && !matches!(module.types[*ty].inner, TypeInner::Struct { .. })
        {
            let plain = Type { name: None, inner: module.types[*ty].inner.clone() };
            *ty = module.types.insert(plain, Span::UNDEFINED);
        }
    }
}

fn prune_block(block: &mut Block, known: &impl Fn(naga::Handle<Expression>) -> Option<bool>) {
    for statement in block.iter_mut() {
        match statement {
            Statement::If { condition, accept, reject } => {
                prune_block(accept, known);
                prune_block(reject, known);
                if let Some(value) = known(*condition) {
                    *statement = Statement::Block(std::mem::take(if value { accept } else { reject }));
                }
            }
            Statement::Block(inner) => prune_block(inner, known),
            Statement::Loop { body, continuing, .. } => {
                prune_block(body, known);
                prune_block(continuing, known);
            }
            Statement::Switch { cases, .. } => cases.iter_mut().for_each(|case| prune_block(&mut case.body, known)),
            _ => {}
        }
    }
}
