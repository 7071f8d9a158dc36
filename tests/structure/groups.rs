//! Components, label propagation, cores and triangles.

use springfield::graph::generate;
use springfield::prelude::*;

use crate::graphs::*;
use crate::measure::{Measure, check};
use crate::reference::propagate;
use crate::support::{assert_fails, engine, undirected};

const COMPONENTS: [Measure; 2] = [Measure::Components, Measure::StrongComponents];

fn all() -> Vec<Measure> {
    [&COMPONENTS[..], &[Measure::Labels, Measure::Core, Measure::Triangles, Measure::Clustering]].concat()
}

#[test]
#[ignore = "long"]
fn small_graphs_of_every_kind() {
    let mut engine = engine();
    small().chain([random(0, 0, 0)]).for_each(|graph| check(&mut engine, &graph, &all()));
}

#[test]
fn rows_of_every_length() {
    let (mut engine, graph) = (engine(), with_every_row_length());
    for graph in [undirected(&graph), graph, generate::rmat(11, 8, 1).unwrap()] {
        check(&mut engine, &graph, &all());
    }
}

#[test]
fn components_of_many_sizes_and_in_chains() {
    let mut engine = engine();
    let rings_in_a_chain = (0..600).flat_map(|node| [(node, node / 3 * 3 + (node + 1) % 3), (node, node / 3 * 3 + 3)]);
    for graph in
        [random(9000, 4500, 1), random(5000, 7000, 2), ring(300), Graph::directed(601, rings_in_a_chain).unwrap()]
    {
        check(&mut engine, &graph, &COMPONENTS);
    }
}

#[test]
fn on_a_device_at_the_floor() {
    let (mut engine, graph) = (narrow(), past_one_window());
    check(&mut engine, &graph, &COMPONENTS);
    let hub = (0..800).map(|leaf| (0, leaf)).chain(random(800, 2000, 1).edges().to_vec().into_iter().map(Into::into));
    check(&mut engine, &Graph::directed(800, hub).unwrap(), &all());
}

#[test]
#[ignore = "long"]
fn a_clique_has_long_rows_even_when_oriented() {
    let (mut engine, nodes) = (engine(), 270);
    let clique = Graph::undirected(nodes as usize, (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b)))).unwrap();
    let counts = engine.run(&clique, Triangles::default()).unwrap();
    assert_eq!((counts.total, counts.triangles), (270 * 269 * 268 / 6, vec![269 * 268 / 2; 270]));
    assert_eq!(engine.run(&clique, Core::default()).unwrap().cores, [269; 270]);
}

#[test]
#[ignore = "long"]
fn triangles_past_32_bits_take_several_steps() {
    // A software driver needs several steps for far fewer, and would take many minutes over these.
    let mut engine = engine();
    let nodes = if engine.gpu().unwrap().info().device_type == wgpu::DeviceType::Cpu { 600 } else { 3000 };
    let clique = Graph::undirected(nodes as usize, (0..nodes).flat_map(|a| (0..a).map(move |b| (a, b)))).unwrap();
    match engine.run(&clique, Triangles::default()) {
        Ok(counts) => assert_eq!(counts.total, (0..3).map(|less| u64::from(nodes - less)).product::<u64>() / 6),
        refused => assert_fails(refused, &["cut a loop"]),
    }
}

#[test]
fn jobs_can_be_warmed_up() {
    let mut engine = engine();
    engine.warm_up(StrongComponents::default()).unwrap();
    engine.warm_up(Bfs::default().source("nobody")).unwrap();
    engine.warm_up(Communities::default()).unwrap();
}

#[test]
fn labels_spread_until_they_rest_or_swap() {
    let (mut engine, graph) = (engine(), undirected(&random(200, 300, 1)));
    let found = engine.run(&graph, LabelPropagation::default()).unwrap();
    assert_eq!((found.stop, &found.labels), (Stop::Converged, &propagate(&graph, found.iterations)));
    assert_eq!(found.labels, propagate(&graph, found.iterations + 2));
    assert_eq!(engine.run(&graph, LabelPropagation::default().max_iterations(1)).unwrap().stop, Stop::IterationCap);
}

#[test]
fn labels_tie_by_the_value_of_their_ids() {
    let star = Graph::undirected(4, [(0, 1), (0, 2), (0, 3)]).unwrap().with_ids(["hub", "a", "10", "9"]).unwrap();
    assert_eq!(engine().run(&star, LabelPropagation::default().iterations(1)).unwrap().labels, [3, 0, 0, 0]);
}
