//! Rows that the device sorts against the host's. This is compiled into the library, whose insides it needs.

use bevy_ecs::component::Component;

use super::*;
use crate::gpu::GpuOptions;
use crate::graph::{Csr, Random};
use crate::schedule::{Algorithm, Plan, Planner, Readback};
use crate::{Engine, GraphEdits};

/// Gives a view: the schedule's, or one that is sorted in pieces of so many edges.
#[derive(Component, Clone)]
struct Rows {
    view: View,
    per_piece: Option<usize>,
}

impl Algorithm for Rows {
    const NAME: &'static str = "rows";
    type State = SparseRows;
    type Output = Csr;

    fn views(&self) -> Vec<View> {
        vec![self.view]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<SparseRows>> {
        let read = |rows: SparseRows| {
            let arcs = &rows.windows()[0];
            let plan = arcs.weights().into_iter().fold(Plan::new(rows.clone()), Plan::read);
            [Some(rows.offsets()), Some(arcs.neighbors()), rows.out_degrees()]
                .into_iter()
                .flatten()
                .fold(plan, Plan::read)
        };
        let Some(per_piece) = self.per_piece else { return Ok(read(planner.view(self.view)?.clone())) };
        let graph = planner.graph()?;
        let (made, work) = RowsFromEdges::in_pieces(planner, graph, self.view.canonical(graph), per_piece)?;
        let plan = Plan::intermediate().step(work).read(&made.offsets);
        Ok(plan.then(move |readback, _| made.rows(readback.get(&made.offsets)?).map(read)))
    }

    fn output(&self, rows: &SparseRows, readback: &Readback) -> Result<Csr> {
        let (arcs, read) = (&rows.windows()[0], |buffer| readback.get(buffer).unwrap());
        assert!(read(rows.offsets()) == rows.host_offsets());
        Ok(Csr {
            offsets: read(rows.offsets()),
            neighbors: read(arcs.neighbors()),
            weights: arcs.weights().map(|weights| readback.get(weights).unwrap()),
            out_degrees: rows.out_degrees().map(read),
        })
    }
}

/// With loops and repeats, and with a third of all ends at one hub.
fn random_edges(random: &mut Random, nodes: usize, edges: usize) -> Vec<[u32; 2]> {
    let mut end = || if random.below(3) == 0 { nodes / 2 } else { random.below(nodes) } as u32;
    (0..edges).map(|_| [end(), end()]).collect()
}

fn with_gpu_kernels() -> Gpu {
    Gpu::open_with(GpuOptions::default().software_kernels(false)).unwrap()
}

#[test]
fn every_view_equals_the_hosts_across_pieces() {
    let (mut engine, mut random) = (Engine::with_gpu(with_gpu_kernels()), Random::new(1));
    let shapes = [(1, 1, 64), (3, 64, 64), (255, 65, 64), (256, 700, 128), (70_000, 4099, 2048), (900, 5000, 8192)];
    for (case, (nodes, edges, per_piece)) in shapes.into_iter().enumerate() {
        let shuffled = random_edges(&mut random, nodes, edges);
        let mut by_source = shuffled.clone();
        by_source.sort_by_key(|&[source, _]| source);
        for (index, list) in [shuffled, by_source].into_iter().enumerate() {
            let mut graph = Graph::new(nodes, list, true).unwrap();
            if (case + index) % 2 == 1 {
                graph = graph.with_weights((0..edges).map(|edge| edge as f32).collect()).unwrap();
            }
            for view in [View::Forward, View::Reverse, View::Symmetric] {
                let found = engine.run(&graph, Rows { view, per_piece: Some(per_piece) }).unwrap();
                assert!(found == Csr::build(&graph, view).unwrap(), "{nodes} nodes, {edges} edges, {view:?}");
            }
        }
    }
}

#[test]
fn the_schedule_has_the_device_sort_a_large_graph() {
    let gpu = with_gpu_kernels();
    let edges = FEWEST_ARCS.min(gpu.flops_per_submit() / FLOPS_PER_ARC / 2) as usize / 2;
    let graph = Graph::new(5000, random_edges(&mut Random::new(2), 5000, edges), false).unwrap();
    let (mut engine, job) = (Engine::with_gpu(gpu.clone()), Rows { view: View::Symmetric, per_piece: None });
    let expected = Csr::build(&graph, View::Symmetric).unwrap();
    assert!(engine.run(&graph, job.clone()).unwrap() == expected);
    // The list of edges was there beside the rows.
    let had_both = gpu.usage().peak_bytes > 16 * edges as u64;
    assert_eq!(had_both, RowsFromEdges::may_suit(&gpu));

    let fewer = graph.edited(GraphEdits::default().remove_node(0)).unwrap();
    assert!(!RowsFromEdges::suit(&gpu, &fewer, View::Symmetric, 1));

    let tight = Gpu::open_with(GpuOptions::default().software_kernels(false).memory_limit(12 * edges as u64)).unwrap();
    assert!(Engine::with_gpu(tight).run(&graph, job).unwrap() == expected);
}
