//! Values on the device follow their nodes through edits.

use bevy_ecs::prelude::*;
use springfield::Result;
use springfield::gpu::Buffer;
use springfield::graph::generate::communities;
use springfield::ops::carry_over;
use springfield::prelude::*;
use springfield::schedule::{Algorithm, Plan, Planner, Readback};

use crate::support::*;

const UNTOUCHED: u32 = u32::MAX;

/// Carries the words 0, 1, 2 and so on from an old graph's nodes to the job's.
#[derive(Component, Clone)]
struct Carry {
    old: Graph,
    words: usize,
}

impl Algorithm for Carry {
    const NAME: &'static str = "carry";
    type State = Buffer<u32>;
    type Output = Vec<u32>;

    fn plan(&self, planner: &Planner) -> Result<Plan<Buffer<u32>>> {
        let graph = planner.graph()?;
        let old = planner.upload(&Vec::from_iter(0..(self.words * self.old.node_count()) as u32))?;
        let new = planner.upload(&vec![UNTOUCHED; self.words * graph.node_count()])?;
        let work = carry_over(planner, &graph.nodes_from(&self.old), &old, &new, self.words)?;
        Ok(Plan::new(new.clone()).step(work).read(&new))
    }

    fn output(&self, new: &Buffer<u32>, readback: &Readback) -> Result<Vec<u32>> {
        readback.get(new)
    }
}

#[test]
fn values_are_carried_to_the_nodes_with_the_same_ids() {
    let (mut engine, first) = (engine(), communities(700, 1).unwrap());
    let mut edits = GraphEdits::default();
    [0, 1, 255, 256, 400, 699].into_iter().for_each(|node| _ = edits.remove_node(node).add_node(1000 + node));
    let edited = first.edited(&edits).unwrap();
    let reversed = first.clone().with_ids((300..1000).rev().map(|id| id.to_string())).unwrap();
    let strange = Graph::undirected(1, []).unwrap().with_ids(["x"]).unwrap();
    for (old, new) in [(&first, &edited), (&edited, &first), (&edited, &reversed), (&first, &strange)] {
        for words in [1, 3] {
            let expected = (0..new.node_count() as u32).flat_map(|node| {
                let origin = old.index_of(&new.id(node));
                (0..words).map(move |word| origin.map_or(UNTOUCHED, |origin| words * origin + word))
            });
            let found = engine.run(new, Carry { old: old.clone(), words: words as usize }).unwrap();
            assert!(found.into_iter().eq(expected));
        }
    }
}

#[test]
fn a_job_on_patched_views_gives_the_bits_of_one_on_new_views() {
    let edges = communities(8000, 1).unwrap().edges().iter().map(|&[a, b]| (a, b)).collect::<Vec<_>>();
    assert!(edges.len() > 70_000);
    let (mut app, options) = (app(), Hits::default().iterations(3));
    let graph = app.world_mut().spawn(Graph::directed(8000, edges).unwrap()).id();
    let job = app.world_mut().spawn((options.clone(), OnGraph(graph))).id();
    finish(&mut app, job);
    for round in 0..2 {
        let mut edits = app.world_mut().get_mut::<GraphEdits>(graph).unwrap();
        edits.remove_node(round).add_node(9000 + round).add_edge(9000 + round, 17).add_edge(4000, 9000 + round);
        let output =
            |world: &World| world.get::<Output<springfield::analytics::HubsAndAuthorities>>(job).unwrap().clone();
        update_until(&mut app, |world| output(world).of(9000 + round).is_some());
        let found = output(app.world());
        assert!(*found == engine().run(found.graph().unwrap(), options.clone()).unwrap());
    }
}
