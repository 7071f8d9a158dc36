//! Where the nodes start: at random, where they are told to, where the job had them before, or in a layout that the
//! job computes in phases of its own.

mod by_lengths;
mod coarsen;
mod coarsest;
mod given;
pub(super) mod landmarks;
pub(super) mod missing;
mod multilevel;
mod pivot_mds;
mod relax;
pub(super) mod stress;

use std::sync::Arc;

use given::Placer;
pub(super) use given::{FARTHEST, same_node};

use crate::layout::models::model::{Model, Scale};
use crate::layout::plan::{LayoutPhase, Task};
use crate::layout::{Layout, Start};
use crate::schedule::{Input, Planner};
use crate::{Error, Graph, Result};

/// Positions are in node order, packed.
pub(super) enum Beginning {
    Random(Vec<f32>),
    Given(Vec<f32>),
    Resumed(Vec<f32>),
    Computed(Start),
}

/// `side` is that of a random start.
pub(super) fn choose(planner: &Planner, model: &Model, side: f32) -> Result<Beginning> {
    let (graph, given) = (planner.graph()?, planner.input("start"));
    let mut placer = Placer::new(graph, model, side);
    let checkpoint = planner.checkpoint::<Layout>().filter(|_| !given.is_some_and(Input::is_new));
    match (checkpoint, given, model.settings.start) {
        (Some((layout, Some(old_graph))), ..) if shares_a_node(graph, old_graph) => {
            let factor = Scale::new(model, side).factor_from(layout.scale);
            placer.carry_over(&layout.positions, old_graph, factor).map(Beginning::Resumed)
        }
        (_, Some(input), Start::Auto | Start::Given) => {
            let mut positions = placer.take(input)?;
            if let Some((springs, unit)) = model.springs_to_scale() {
                given::make_room(&mut positions, model.dim(), springs, unit);
            }
            Ok(Beginning::Given(positions))
        }
        (_, Some(_), start) => {
            Err(Error::invalid("start", format!("it is {start:?}, but the job was given start positions too")))
        }
        (_, None, Start::Given) if !planner.is_warming_up() => Err(Error::invalid(
            "start",
            "it is Given, but there are no start positions; give them as the input \"start\"",
        )),
        (_, None, start @ (Start::Auto | Start::Multilevel | Start::PivotMds)) if graph.node_count() > 1 => {
            Ok(Beginning::Computed(start))
        }
        _ => Ok(Beginning::Random(placer.at_random())),
    }
}

fn shares_a_node(graph: &Graph, other: &Graph) -> bool {
    (0..graph.node_count() as u32).any(|node| same_node(graph, node, other).is_some())
}

/// The first phase of a computed start.
pub(super) fn compute(planner: &Planner, task: &Arc<Task>, method: Start) -> LayoutPhase {
    // Coarsening sorts all arcs at once.
    let can_coarsen = task.finest.rows.windows().len() == 1;
    match (method, task.model.springs_to_scale()) {
        (Start::PivotMds, _) => pivot_mds::begin(planner, task, false),
        (_, Some((springs, unit))) => by_lengths::begin(planner, task, springs, unit),
        (Start::Auto, _) if !can_coarsen => pivot_mds::begin(planner, task, true),
        _ => multilevel::begin(planner, task),
    }
}
