//! Segmented reduce and SpMV against f64, in every tier and across windows.

use bevy_ecs::component::Component;
use springfield::gpu::Buffer;
use springfield::ops::{Reduction, Spmv};
use springfield::prelude::*;
use springfield::schedule::{Algorithm, Plan, Planner, Readback};
use springfield::{Result, View};

use crate::support::*;

const SNIPPET: &str = "v = weight * f32(nbr % 7u + 1u) + f32(row % 5u) + f32(arc % 11u);";

fn graphs() -> Vec<Graph> {
    let mut random = Random(9);
    let short: Vec<_> = (0..700).map(|_| random.below(32)).collect();
    // Rows, some of them empty, that start and end exactly where windows do.
    let aligned = [0, WINDOW, 0, 0, WINDOW - 1, 1, 0, 2 * WINDOW, 0];
    let mut graphs = vec![tiered(1), weighted(tiered(2), 2), weighted(undirected(&tiered(3)), 3)];
    graphs.extend([&short[..], &[16; 128], &aligned, &[0; 5], &[1], &[]].map(|rows| with_degrees(rows, &mut random)));
    graphs
}

fn check_reduction(engine: &mut Engine, graph: &Graph, view: View, reduction: Reduction, start: Option<Vec<f32>>) {
    let (identity, combine): (f32, fn(f64, f64) -> f64) = match reduction {
        Reduction::Min => (f32::MAX, f64::min),
        Reduction::Max => (f32::MIN, f64::max),
        _ => (0.0, |a, b| a + b),
    };
    let mut expected = widened(start.as_deref().unwrap_or(&vec![identity; graph.node_count()]));
    for (arc, (row, neighbor, weight)) in arcs(graph, view).into_iter().enumerate() {
        expected[row] = combine(expected[row], weight * (neighbor % 7 + 1) as f64 + (row % 5 + arc % 11) as f64);
    }
    let job = SegmentedReduce::default().snippet(SNIPPET).reduction(reduction).view(view);
    let actual = engine.run_with(graph, job, start.map(|start| ("accumulate", Array::vector(start)))).unwrap();
    assert_eq!(actual.rows(), expected.len());
    for (row, (&actual, expected)) in actual.values().iter().zip(expected).enumerate() {
        let error = (f64::from(actual) - expected).abs();
        assert!(error <= 2e-6 * expected.abs(), "{reduction:?} of row {row} in {graph:?}: {actual}, not {expected}");
    }
}

#[test]
fn reductions_match_in_every_tier_and_window() {
    for mut engine in [engine(), windowed()] {
        for graph in graphs() {
            for reduction in [Reduction::Sum, Reduction::Min, Reduction::Max] {
                let start = Random(5).values(graph.node_count()).iter().map(|value| 8.0 * value).collect();
                check_reduction(&mut engine, &graph, View::Forward, reduction, None);
                check_reduction(&mut engine, &graph, View::Forward, reduction, Some(start));
            }
            check_reduction(&mut engine, &graph, View::Reverse, Reduction::Sum, None);
            check_reduction(&mut engine, &graph, View::Symmetric, Reduction::Sum, None);
        }
    }
}

#[test]
fn a_hub_of_a_million_arcs_is_summed_accurately() {
    let graph = weighted(with_degrees(&[3, 1_000_000, 0, 40], &mut Random(1)), 1);
    for mut engine in [engine(), Engine::with_gpu(limited(1 << 20, false))] {
        check_reduction(&mut engine, &graph, View::Forward, Reduction::Sum, None);
        let tenths = engine.run(&graph, SegmentedReduce::default().snippet("v = 0.1;")).unwrap();
        assert_close(tenths.values(), &[0.3, 100_000.0, 0.0, 4.0], 2e-6);
        check_product(&mut engine, &graph, Weights::Own, true);
    }
}

#[derive(Clone)]
enum Weights {
    Own,
    None,
    Given(Vec<f32>),
}

/// The product with the forward view, and its number of dispatches.
#[derive(Component, Clone)]
struct Product {
    x: Vec<f32>,
    p: Option<Vec<f32>>,
    weights: Weights,
}

impl Algorithm for Product {
    const NAME: &'static str = "product";
    type State = (Buffer<f32>, usize);
    type Output = (Vec<f32>, usize);

    fn views(&self) -> Vec<View> {
        vec![View::Forward]
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Self::State>> {
        let mut product = Spmv::new(planner.view(View::Forward)?).alpha(0.5).beta(3.0);
        if let Some(p) = &self.p {
            product = product.personalization(&planner.upload(p)?).dangling(&planner.upload(&[7.0])?);
        }
        product = match &self.weights {
            Weights::Own => product,
            Weights::None => product.unweighted(),
            Weights::Given(weights) => product.weights(&planner.upload(weights)?),
        };
        let y = planner.upload(&vec![f32::NAN; self.x.len()])?;
        let work = product.record(planner, &planner.upload(&self.x)?, &y)?;
        Ok(Plan::new((y.clone(), work.len())).step(work).read(&y))
    }

    fn output(&self, (y, dispatches): &Self::State, readback: &Readback) -> Result<Self::Output> {
        Ok((readback.get(y)?, *dispatches))
    }
}

fn check_product(engine: &mut Engine, graph: &Graph, weights: Weights, personalized: bool) -> usize {
    let nodes = graph.node_count();
    let (x, p) = (Random(6).values(nodes), personalized.then(|| Random(7).values(nodes)));
    let mut arcs = arcs(graph, View::Forward);
    match &weights {
        Weights::Own => {}
        Weights::None => arcs.iter_mut().for_each(|arc| arc.2 = 1.0),
        Weights::Given(weights) => arcs.iter_mut().zip(weights).for_each(|(arc, &weight)| arc.2 = weight.into()),
    }
    let spread = |row: usize| p.as_ref().map_or(3.0 / nodes as f64, |p| (3.0 + 0.5 * 7.0) * f64::from(p[row]));
    let expected: Vec<_> = (0..).zip(product(&arcs, &widened(&x))).map(|(row, sum)| 0.5 * sum + spread(row)).collect();
    let (y, dispatches) = engine.run(graph, Product { x, p, weights }).unwrap();
    assert_close(&y, &expected, 2e-6);
    dispatches
}

#[test]
fn products_match_with_one_dispatch_for_each_window() {
    for (mut engine, window) in [(engine(), usize::MAX), (windowed(), WINDOW)] {
        for graph in graphs() {
            let arcs = arcs(&graph, View::Forward).len();
            let windows = if graph.node_count() == 0 { 0 } else { arcs.div_ceil(window).max(1) };
            for weights in [Weights::Own, Weights::None, Weights::Given(Random(8).values(arcs))] {
                assert_eq!(check_product(&mut engine, &graph, weights.clone(), false), windows);
                assert_eq!(check_product(&mut engine, &graph, weights, true), windows);
            }
        }
    }
}

#[test]
fn arrays_of_the_wrong_length_are_refused() {
    let (mut engine, graph) = (engine(), with_degrees(&[2, 1, 1], &mut Random(1)));
    let job = Product { x: vec![1.0; 3], p: None, weights: Weights::Own };
    assert_fails(engine.run(&graph, Product { x: vec![1.0; 2], ..job.clone() }), &["invalid x", "needs 3"]);
    assert_fails(engine.run(&graph, Product { weights: Weights::Given(vec![1.0]), ..job }), &["weights", "needs 4"]);
    let start = [("accumulate", Array::vector(vec![0.0; 4]))];
    assert_fails(engine.run_with(&graph, SegmentedReduce::default(), start), &["accumulate", "4 x 1", "3 nodes"]);
}

#[test]
fn degrees_count_both_ends_of_a_loop() {
    for mut engine in [engine(), windowed()] {
        for graph in graphs() {
            let (mut leaving, mut arriving) = (vec![0; graph.node_count()], vec![0; graph.node_count()]);
            let mut strengths = vec![0.0; graph.node_count()];
            for (edge, ends) in graph.edges().iter().enumerate() {
                let weight = graph.weights().map_or(1.0, |weights| f64::from(weights[edge]));
                leaving[ends[0] as usize] += 1;
                arriving[ends[1] as usize] += 1;
                ends.iter().for_each(|&node| strengths[node as usize] += weight);
            }
            if !graph.is_directed() {
                (leaving, arriving) = (graph.degrees(), graph.degrees());
            }
            let degrees = engine.run(&graph, Degree::default()).unwrap();
            assert_eq!([degrees.degree, degrees.in_degree, degrees.out_degree], [graph.degrees(), arriving, leaving]);
            assert_close(degrees.weighted_degree.values(), &strengths, 2e-6);
        }
    }
}
