//! Which start a job's options, inputs and checkpoint call for.

use super::given::{Placer, make_room};
use super::resume::resumable_rows;
use crate::layout::models::{Model, Start};
use crate::layout::output::{Layout, Origin};
use crate::schedule::{Input, Planner};
use crate::{Error, Result};

/// Positions are in node order, packed.
pub(crate) enum InitialPositions {
    Random(Vec<f32>),
    Given(Vec<f32>),
    Resumed(Vec<f32>),
    Computed(Start),
}

/// `side` is that of a random start.
pub(crate) fn choose(planner: &Planner, model: &Model, side: f32) -> Result<InitialPositions> {
    let (graph, given, origin) = (planner.graph()?, planner.input("start"), Origin::new(model, side));
    let mut placer = Placer::new(graph, model, side);
    // Other start positions, another seed or another kind of start all ask for another layout.
    if let Some((layout, Some(old_graph))) = planner.checkpoint::<Layout>()
        && !given.is_some_and(Input::is_new)
        && (layout.origin.seed, layout.origin.start) == (origin.seed, origin.start)
        && let Some(rows) = resumable_rows(graph, old_graph)
    {
        let factor = origin.scale.factor_from(layout.origin.scale);
        return placer.carry_over(&layout.positions, &rows, factor).map(InitialPositions::Resumed);
    }
    match (given, model.settings.start) {
        (Some(input), Start::Auto | Start::Given) => {
            let mut positions = placer.take(input)?;
            if let Some((springs, unit)) = model.springs_to_scale() {
                make_room(&mut positions, model.dim(), springs, unit);
            }
            Ok(InitialPositions::Given(positions))
        }
        (Some(_), start) => {
            Err(Error::invalid("start", format!("it is {start:?}, but the job was given start positions too")))
        }
        (None, Start::Given) if !planner.is_warming_up() => Err(Error::invalid(
            "start",
            "it is Given, but there are no start positions; give them as the input \"start\"",
        )),
        (None, start @ (Start::Auto | Start::Multilevel | Start::PivotMds)) if graph.node_count() > 1 => {
            Ok(InitialPositions::Computed(start))
        }
        _ => Ok(InitialPositions::Random(placer.at_random())),
    }
}
