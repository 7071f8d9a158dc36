//! Puts one iteration together from its stages, for any level and any model.

use wgpu::DeviceType;

use crate::Result;
use crate::gpu::{Gpu, Recording};
use crate::graph::ComponentLabels;
use crate::layout::level::Level;
use crate::layout::models::model::Model;
use crate::layout::nodes::Nodes;
use crate::layout::stages::attraction::Arcs;
use crate::layout::stages::motion::{self, Gauges};
use crate::layout::stages::stage::Stages;
use crate::layout::{
    LayoutStage, Repulsion, stages::balance, stages::exact, stages::grid, stages::renumber, stages::tree,
};
use crate::ops::RadixSort;
use crate::schedule::Planner;

pub(crate) struct Forces<'a> {
    pub stages: Stages,
    pub gauges: Gauges,
    /// The tier that was chosen.
    pub repulsion: Repulsion,
    /// Fills the slots from the level's positions.
    pub load: Recording,
    pub arcs: Arcs<'a>,
}

/// The number of nodes from which the tree is faster than all pairs.
fn crossover(gpu: &Gpu) -> usize {
    match gpu.info().device_type {
        DeviceType::DiscreteGpu => 14_000,
        DeviceType::Cpu => 1_000,
        _ => 5_000,
    }
}

impl<'a> Forces<'a> {
    /// With `parts`, no component moves as a whole.
    pub(crate) fn new(
        planner: &Planner,
        nodes: &'a Nodes,
        model: &'a Model,
        level: &'a Level,
        parts: Option<&ComponentLabels>,
        start_side: f32,
    ) -> Result<Self> {
        let arcs = Arcs::new(nodes, model, level)?;
        let mut stages = Stages::default();
        let repulsion = match model.settings.repulsion {
            Repulsion::Auto if planner.is_warming_up() => {
                exact::plan(nodes, &mut stages)?;
                Repulsion::Tree
            }
            Repulsion::Auto if nodes.count < crossover(planner.gpu()) => Repulsion::Exact,
            Repulsion::Auto => Repulsion::Tree,
            chosen => chosen,
        };
        if repulsion == Repulsion::Exact {
            exact::plan(nodes, &mut stages)?;
        } else {
            let sort = RadixSort::new(planner, nodes.count, 32)?;
            // A recorded sort holds scratch memory, so the tree and renumbering share one.
            let sorting = sort.sort_indices(planner)?;
            stages.add(LayoutStage::Attract, renumber::renumber(nodes, &level.rows, &arcs, &sort, &sorting)?);
            match repulsion {
                Repulsion::Grid => grid::plan(nodes, model, &sort, &mut stages)?,
                _ => tree::plan(nodes, &sort, sorting, &mut stages)?,
            }
        }
        stages.add(LayoutStage::Attract, arcs.attract(model.pull)?);
        if let Some(parts) = parts {
            stages.add(LayoutStage::Speed, balance::plan(nodes, parts)?);
        }
        let gauges = motion::plan(nodes, model, parts, start_side, &mut stages)?;
        let load = renumber::load(nodes, &level.rows, &arcs, level.rows.tier_order())?;
        Ok(Self { stages, gauges, repulsion, load, arcs })
    }
}
