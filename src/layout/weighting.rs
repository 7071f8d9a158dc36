//! From an edge's weight to the strength of its pull.

use crate::gpu::Binder;
use crate::{Error, Graph, Result};

/// Past this, a strength times a distance could leave the range of `f32`.
const STRONGEST_EDGE: f32 = 1e15;
/// A weaker one counts as none, here and in `layout/lib/strength.wgsl`. It could hold nothing within that range.
const WEAKEST_EDGE: f32 = 1e-20;

/// An edge's strength is `((weight or its inverse - offset) * scale) ^ influence`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Weighting {
    pub invert: bool,
    pub offset: f32,
    pub scale: f32,
    pub influence: f32,
}

impl Weighting {
    pub(super) const PLAIN: Self = Self { invert: false, offset: 0.0, scale: 1.0, influence: 1.0 };

    /// The weighting for `graph`, or none if all its edges pull alike.
    pub(super) fn fitted(self, graph: &Graph, normalize: bool) -> Result<Option<Self>> {
        let Some(weights) = graph.weights().filter(|_| self.influence > 0.0) else { return Ok(None) };
        refuse_negative_weights(graph)?;
        let inverted = weights.iter().map(|&weight| self.inverted(weight));
        let (least, most) =
            inverted.fold((f32::MAX, 0.0f32), |(least, most), value| (least.min(value), most.max(value)));
        let fitted = match normalize {
            true if least >= most => return Ok(None),
            true => Self { offset: least, scale: 1.0 / (most - least), ..self },
            false => self,
        };
        let too_strong = |&weight: &f32| !(0.0..=STRONGEST_EDGE).contains(&fitted.strength(weight));
        match weights.iter().position(too_strong) {
            Some(edge) => {
                Err(bad_weight(graph, edge, &format!("pulls harder than {STRONGEST_EDGE:e}; rescale the weights")))
            }
            None => Ok(Some(fitted)),
        }
    }

    /// Sets `Weighting` of `layout/lib/strength.wgsl`.
    pub(super) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        let binder = binder.param("invert", self.invert).param("influence", self.influence);
        binder.param("weight_offset", self.offset).param("weight_scale", self.scale)
    }

    fn inverted(&self, weight: f32) -> f32 {
        if self.invert && weight > 0.0 { 1.0 / weight } else { weight }
    }

    pub(super) fn strength(&self, weight: f32) -> f32 {
        let strength = (self.inverted(weight) - self.offset) * self.scale;
        let strength = if self.influence == 1.0 { strength } else { strength.powf(self.influence) };
        if strength < WEAKEST_EDGE { 0.0 } else { strength }
    }
}

pub(super) fn refuse_negative_weights(graph: &Graph) -> Result<()> {
    match graph.weights().and_then(|weights| weights.iter().position(|&weight| weight < 0.0)) {
        Some(edge) => {
            Err(bad_weight(graph, edge, "would push its ends apart without limit; make the weights positive"))
        }
        None => Ok(()),
    }
}

fn bad_weight(graph: &Graph, edge: usize, problem: &str) -> Error {
    let [source, target] = graph.edges()[edge].map(|node| graph.id(node));
    let weight = graph.weight(edge);
    let way_out = "or lay the graph out without them (--no-weights)";
    Error::invalid("weight", format!("the edge from {source} to {target}, of weight {weight:?}, {problem}, {way_out}"))
}
