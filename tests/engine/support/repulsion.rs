//! The force error of a repulsion tier, against all pairs in f64. The benchmarks use this too.

use rayon::prelude::*;
use springfield::Result;
use springfield::layout::LayoutStage;
use springfield::prelude::*;
use springfield::schedule::{Algorithm, Step};

pub type Vector = [f64; 3];

pub fn minus(a: Vector, b: Vector) -> Vector {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

pub fn plus_scaled(a: Vector, scale: f64, b: Vector) -> Vector {
    [a[0] + scale * b[0], a[1] + scale * b[1], a[2] + scale * b[2]]
}

pub fn norm(a: Vector) -> f64 {
    (a[0] * a[0] + a[1] * a[1] + a[2] * a[2]).sqrt()
}

/// Rows of `stride` values, of which the first `dim` are coordinates.
pub fn vectors(values: &[f32], dim: usize, stride: usize) -> Vec<Vector> {
    let vector = |row: &[f32]| std::array::from_fn(|axis| if axis < dim { f64::from(row[axis]) } else { 0.0 });
    values.chunks(stride).map(vector).collect()
}

pub fn points(array: &Array) -> Vec<Vector> {
    vectors(array.values(), array.columns(), array.columns())
}

/// A model's law of repulsion on one graph.
#[derive(Clone, Debug)]
pub struct Law {
    pub strength: f64,
    pub inverse_square: bool,
    pub floor: f64,
    pub masses: Vec<f64>,
    pub radii: Option<Vec<f64>>,
}

impl Law {
    pub fn force_atlas2(graph: &Graph) -> Self {
        let masses = graph.degrees().iter().map(|&degree| f64::from(degree) + 1.0).collect();
        Self { strength: 2.0, inverse_square: false, floor: 0.01, masses, radii: None }
    }

    pub fn fruchterman_reingold(graph: &Graph) -> Self {
        let k = 1.0 / (graph.node_count() as f64).sqrt();
        Self {
            strength: k * k,
            inverse_square: false,
            floor: 0.01 * k,
            masses: vec![1.0; graph.node_count()],
            radii: None,
        }
    }

    pub fn spring_electrical(graph: &Graph) -> Self {
        let masses = graph.degrees().iter().map(|&degree| 1.0 + f64::from(degree) / 3.0).collect();
        let strength = 12.0 * (300.0 / graph.node_count() as f64).min(1.0);
        Self { strength, inverse_square: true, floor: 0.01, masses, radii: None }
    }

    /// The repulsion on `node`, over its own mass.
    pub fn field(&self, positions: &[Vector], node: usize) -> Vector {
        positions.iter().zip(&self.masses).enumerate().fold([0.0; 3], |sum, (other, (&position, mass))| {
            let offset = minus(positions[node], position);
            let gap = norm(offset) - self.radii.as_ref().map_or(0.0, |radii| radii[node] + radii[other]);
            let d = gap.max(self.floor);
            let falloff = match (gap < 0.0, self.inverse_square) {
                (true, _) => 100.0,
                (false, true) => 1.0 / (d * d * d),
                (false, false) => 1.0 / (d * d),
            };
            plus_scaled(sum, self.strength * mass * falloff, offset)
        })
    }

    /// The relative RMS error of `forces` over about `samples` nodes.
    pub fn error(&self, positions: &[Vector], forces: &[Vector], samples: usize) -> f64 {
        let squares = |node: usize| {
            let exact = self.field(positions, node);
            (norm(plus_scaled(exact, -1.0 / self.masses[node], forces[node])).powi(2), norm(exact).powi(2))
        };
        // Nodes on one point get a kick, which the law knows nothing of.
        let is_alone = |&node: &usize| positions.iter().filter(|&&other| other == positions[node]).count() == 1;
        let sampled = (0..positions.len()).into_par_iter().step_by(positions.len().div_ceil(samples));
        let sampled = sampled.filter(is_alone).map(squares);
        let (errors, exacts) = sampled.reduce(|| (0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        (errors / exacts).sqrt()
    }
}

/// A buffer of one vector for each slot, in node order.
pub fn by_node(engine: &mut Engine, job: bevy_ecs::entity::Entity, buffer: &str, dim: usize) -> Result<Vec<Vector>> {
    let by_slot = vectors(&engine.inspect(job, buffer)?, dim, dim.next_power_of_two());
    let mut by_node = by_slot.clone();
    for (node, vector) in engine.inspect::<u32>(job, "node")?.into_iter().zip(by_slot) {
        by_node[node as usize] = vector;
    }
    Ok(by_node)
}

/// The repulsion that `model` computes at `positions`. It is taken on `graph` as given, less the force before it.
pub fn repulsion(engine: &mut Engine, graph: &Graph, model: impl Algorithm, positions: &Array) -> Result<Vec<Vector>> {
    let (graph, start) = (engine.spawn(graph.clone()), engine.spawn(positions.clone()));
    let inputs = Inputs::default().with("start", start);
    let job = engine.spawn((model, OnGraph(graph), inputs, Paused::after_stage(LayoutStage::Attract)));
    engine.wait(job)?;
    let before = by_node(engine, job, "force", positions.columns())?;
    let is_exact = engine.world().get::<Step>(job).is_some_and(|step| step.stages().any(|stage| stage == "K3"));
    let last = if is_exact { LayoutStage::Exact } else { LayoutStage::Near };
    engine.world_mut().entity_mut(job).insert(Paused::after_stage(last));
    let after = by_node(engine, job, "force", positions.columns())?;
    for entity in [job, start, graph] {
        engine.world_mut().despawn(entity);
    }
    Ok(after.into_iter().zip(before).map(|(after, before)| minus(after, before)).collect())
}
