//! Patched rows against rows that are built anew. This is compiled into the library, whose insides it needs.

use bevy_ecs::component::Component;

use super::*;
use crate::graph::{Random, tier_order};
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Engine, GraphEdits};

/// Patches the job's rows through each of `versions` in turn, and gives the last, if none was refused.
#[derive(Component, Clone)]
struct Patch {
    versions: Vec<Graph>,
    view: View,
    is_forced: bool,
}

impl Algorithm for Patch {
    const NAME: &'static str = "patch";
    type State = Option<SparseRows>;
    type Output = Option<(Csr, Vec<u32>)>;

    fn views(&self) -> Vec<View> {
        vec![self.view]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Self::State>> {
        let (mut rows, mut old, mut work) = (planner.view(self.view)?.clone(), planner.graph()?, Recording::default());
        for new in &self.versions {
            let patched = match self.is_forced {
                true => patch_up_to(planner, &rows, [old, new], self.view, usize::MAX)?,
                false => patch_rows(planner, &rows, old, new, self.view)?,
            };
            let Some((patched, more)) = patched else { return Ok(Plan::new(None)) };
            work.append(&more);
            (rows, old) = (patched, new);
        }
        let arcs = &rows.windows()[0];
        let plan = arcs.weights().into_iter().fold(Plan::new(Some(rows.clone())).step(work), Plan::read);
        let buffers = [Some(rows.offsets()), Some(arcs.neighbors()), rows.out_degrees(), rows.tier_order()];
        Ok(buffers.into_iter().flatten().fold(plan, Plan::read))
    }

    fn output(&self, rows: &Self::State, readback: &Readback) -> Result<Self::Output> {
        let Some(rows) = rows else { return Ok(None) };
        let (arcs, read) = (&rows.windows()[0], |buffer| readback.get(buffer).unwrap());
        let csr = Csr {
            offsets: read(rows.offsets()),
            neighbors: read(arcs.neighbors()),
            weights: arcs.weights().map(|weights| readback.get(weights).unwrap()),
            out_degrees: rows.out_degrees().map(read),
        };
        assert_eq!(csr.offsets, rows.host_offsets());
        Ok(Some((csr, rows.tier_order().map(read).unwrap_or_default())))
    }
}

/// Whether the rows were patched. If so, they must be right.
fn patches(engine: &mut Engine, old: &Graph, versions: &[Graph], view: View, is_forced: bool) -> bool {
    let found = engine.run(old, Patch { versions: versions.to_vec(), view, is_forced }).unwrap();
    let expected = Csr::build(&versions[versions.len() - 1], view).unwrap();
    found
        .inspect(|(csr, order)| assert!(*csr == expected && *order == tier_order(&expected.offsets), "{view:?}"))
        .is_some()
}

/// Random edges, with loops and repeats, after those of a hub of each of these degrees.
fn random_graph(random: &mut Random, [nodes, edges]: [usize; 2], hubs: &[usize], directed: bool) -> Graph {
    let mut list = Vec::new();
    for (hub, &degree) in (0..).zip(hubs) {
        list.extend((0..degree).map(|_| [hub, random.below(nodes) as u32]));
    }
    list.extend((0..edges).map(|_| [0; 2].map(|_| random.below(nodes) as u32)));
    Graph::new(nodes, list, directed).unwrap()
}

fn edited_at_random(random: &mut Random, graph: &Graph, count: usize) -> Graph {
    let mut edits = GraphEdits::default();
    for _ in 0..count {
        // Half of the picks are among the first nodes, where the hubs are.
        let among = if random.below(2) == 0 { graph.node_count().min(8) } else { graph.node_count() };
        let [a, b] = [0; 2].map(|_| graph.id(random.below(among.max(1)) as u32));
        let ends = graph.edges().get(random.below(graph.edge_count().max(1))).unwrap_or(&[0, 0]);
        let ([source, target], fresh) = (ends.map(|node| graph.id(node)), random.next_u64());
        match random.below(7) {
            0 => edits.add_node(fresh),
            1 => edits.add_node(fresh).add_edge(fresh, a).add_edge(b, fresh).add_edge(fresh, fresh),
            2 => edits.remove_node(a).add_node(fresh),
            3 => edits.remove_edge(source, target),
            4 if graph.weights().is_some() => edits.set_weight(source, target, random.unit()),
            _ => edits.add_edge(a, b),
        };
    }
    graph.edited_leniently(&edits).0
}

#[test]
fn patched_rows_equal_those_built_anew() {
    let (mut engine, mut random) = (Engine::new(), Random::new(1));
    let hubs = [4096, 1024, 1023, 256, 64, 31];
    let shapes: [([usize; 2], &[usize]); 5] =
        [([1, 0], &[]), ([5, 12], &[]), ([300, 200], &[]), ([900, 2000], &hubs), ([ROWS_PER_TASK + 9, 900], &[40])];
    for (case, (size, hubs)) in shapes.into_iter().cycle().take(20).enumerate() {
        let mut graph = random_graph(&mut random, size, hubs, case % 4 < 2);
        if case % 2 == 1 {
            graph = graph.clone().with_weights((0..graph.edge_count()).map(|edge| edge as f32).collect()).unwrap();
        }
        let first = edited_at_random(&mut random, &graph, 1);
        let (second, sibling) = (edited_at_random(&mut random, &first, 25), edited_at_random(&mut random, &graph, 9));
        let views = [View::Symmetric, View::Forward, View::Reverse];
        for view in views.into_iter().take(if graph.is_directed() { 3 } else { 1 }) {
            assert!(patches(&mut engine, &graph, &[first.clone(), second.clone()], view, true));
            assert!(patches(&mut engine, &second, std::slice::from_ref(&sibling), view, true));
        }
    }
}

#[test]
fn only_few_edits_of_a_large_graph_are_patched() {
    let (mut engine, mut random) = (Engine::new(), Random::new(2));
    let [small, large] = [1000, FEWEST_EDGES + 500].map(|edges| random_graph(&mut random, [9000, edges], &[], false));
    let mut check = |old: &Graph, new: Graph| patches(&mut engine, old, &[new], View::Symmetric, false);
    assert!(check(&large, edited_at_random(&mut random, &large, 10)));
    assert!(!check(&small, edited_at_random(&mut random, &small, 10)));
    assert!(!check(&large, edited_at_random(&mut random, &large, 6000)));
    assert!(!check(&large, large.edited(GraphEdits::default().add_weighted_edge(0, 1, 2.0)).unwrap()));
    assert!(!check(&large, Graph::new(9000, large.edges().to_vec(), false).unwrap()));
}
