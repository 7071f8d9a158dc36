//! Puts a layout job together from its stages.

use wgpu::DeviceType;

use super::attraction::Arcs;
use super::model::Model;
use super::motion::{self, Gauges};
use super::nodes::Nodes;
use super::stages::Stages;
use super::start::{self, Beginning};
use super::{LayoutStage, Repulsion, exact, grid, renumber, steering, tree};
use crate::gpu::{Gpu, Recording};
use crate::ops::RadixSort;
use crate::schedule::{DeviceArray, Plan, Planner, Steps};
use crate::{Graph, Result, View};

/// The [`State`](crate::schedule::Algorithm::State) of every layout job.
pub struct LayoutPlan {
    pub(super) graph: Graph,
    pub(super) nodes: Nodes,
    pub(super) stages: Stages,
    pub(super) gauges: Gauges,
    pub(super) repulsion: Repulsion,
}

impl LayoutPlan {
    /// The number of nodes, and so of slots.
    pub fn node_count(&self) -> usize {
        self.nodes.count
    }

    /// 2 or 3. The exposed vectors are arrays of `vec2f` or of `vec3f`.
    pub fn dim(&self) -> usize {
        self.nodes.dim
    }
}

/// The number of nodes from which the tree is faster than all pairs.
fn crossover(gpu: &Gpu) -> usize {
    match gpu.info().device_type {
        DeviceType::DiscreteGpu => 14_000,
        DeviceType::Cpu => 1_500,
        _ => 5_000,
    }
}

pub(super) fn plan(planner: &Planner, model: Model) -> Result<Plan<LayoutPlan>> {
    let repulsion = match model.settings.repulsion {
        Repulsion::Auto if planner.is_warming_up() => {
            drop(assemble(planner, &model, Repulsion::Exact)?);
            Repulsion::Tree
        }
        Repulsion::Auto if model.masses.len() < crossover(planner.gpu()) => Repulsion::Exact,
        Repulsion::Auto => Repulsion::Tree,
        chosen => chosen,
    };
    assemble(planner, &model, repulsion)
}

fn assemble(planner: &Planner, model: &Model, repulsion: Repulsion) -> Result<Plan<LayoutPlan>> {
    let (graph, view) = (planner.graph()?, planner.view(View::Symmetric)?);
    let side = model.balanced_side(graph);
    let Beginning { positions, source, resumed } = start::choose(planner, model, side)?;
    let nodes = Nodes::new(planner, model, planner.upload(&positions)?, resumed)?;
    let arcs = Arcs::new(&nodes, model, view)?;

    let mut stages = Stages::default();
    if repulsion == Repulsion::Exact {
        exact::plan(&nodes, &mut stages)?;
    } else {
        let sort = RadixSort::new(planner, nodes.count, 32)?;
        stages.add(LayoutStage::Attract, renumber::renumber(&nodes, view, &arcs, &sort)?);
        match repulsion {
            Repulsion::Grid => grid::plan(&nodes, model, &sort, &mut stages)?,
            _ => tree::plan(&nodes, &sort.with_bits(tree::tune("SORT_BITS", 32.0) as u32)?, &mut stages)?,
        }
    }
    stages.add(LayoutStage::Attract, arcs.attract()?);
    let gauges = motion::plan(&nodes, model, side, &mut stages)?;
    planner.prepare(&steering::kernel(&nodes))?;
    for (name, buffer) in [("position", &nodes.position), ("force", &nodes.force), ("previous", &nodes.previous)] {
        stages.expose(name, buffer);
    }
    stages.expose("mass", &nodes.mass.by_slot);
    stages.expose("node", &nodes.node);

    let mut setup = nodes.share_mass(planner)?;
    setup.append(&renumber::load(&nodes, view, &arcs, view.tier_order())?);
    setup.push(gauges.measure.clone());
    let (steps, publish) = match nodes.count {
        0 => (Steps::Exactly(0), Recording::default()),
        _ => (model.settings.steps(), [renumber::publish(&nodes)?, gauges.report.clone()].into_iter().collect()),
    };
    let [huge, large, medium, _] = view.tier_ends();
    let rows = [huge, large - huge, medium - large, nodes.count as u32 - medium];

    let (exposed, trace) = (std::mem::take(&mut stages.exposed), gauges.trace.clone());
    let plan = Plan::new(LayoutPlan { graph: graph.clone(), nodes: nodes.clone(), stages, gauges, repulsion })
        .setup(setup)
        .steps(steps)
        .publish(publish)
        .read(&nodes.published)
        .read(&nodes.state)
        .read(&trace)
        .provide(DeviceArray::new(nodes.published.clone(), nodes.dim)?)
        .keep_checkpoints()
        .note("start", source)
        .note("repulsion", format!("{repulsion:?}").to_lowercase())
        .note("rows of 256, 32, 8 and 1 lanes", format!("{rows:?}"));
    Ok(exposed.iter().fold(plan, |plan, (name, buffer)| plan.expose(name, buffer)))
}
