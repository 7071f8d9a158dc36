//! Centralities from a share of the sources.

use std::ops::ControlFlow::Continue;

use springfield::OptionValue;
use springfield::catalog::{Registry, Values};
use springfield::prelude::*;

use crate::graphs::{in_four_kinds, random};
use crate::support::{assert_fails, engine};

type Options<'a> = &'a [(&'static str, OptionValue)];

/// The columns of a job that has `options`, summed over its `shares`.
fn summed(engine: &mut Engine, graph: &Graph, job: &str, options: Options, shares: Option<u32>) -> Vec<Vec<f64>> {
    let mut sums = vec![vec![0.0; graph.node_count()]; 3];
    for share in 0..shares.unwrap_or(1) {
        let which = [("share_index", share.into()), ("shares", shares.map_or(OptionValue::None, Into::into))];
        let spec = Registry::default().job(job, options.iter().cloned().chain(which)).unwrap();
        let columns = engine.run_spec(&spec, Some(graph), [], |_| Continue(())).unwrap().columns();
        assert_eq!(columns.len(), if job == "closeness" && shares.is_some() { 3 } else { 1 });
        for (sum, column) in sums.iter_mut().zip(columns) {
            let Values::F64(values) = column.values else { panic!("{column:?}") };
            sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += value);
        }
    }
    sums
}

fn check(engine: &mut Engine, graph: &Graph, options: Options, shares: u32) {
    for (job, written) in [("betweenness", 1e-6), ("closeness", 1e-9), ("harmonic", 1e-9)] {
        let mut scores = |shares: Option<u32>| {
            let mut sums = summed(engine, graph, job, options, shares);
            if job != "closeness" || shares.is_none() {
                return sums.swap_remove(0);
            }
            let closeness = |(reach, &farness): (&f64, &f64)| if farness > 0.0 { reach * reach / farness } else { 0.0 };
            sums[1].iter().zip(&sums[2]).map(closeness).collect()
        };
        let sum = scores(Some(shares));
        // One share of one is the whole with all its digits. A quotient of harmonic centrality has 35 bits.
        for (whole, error) in
            [(scores(None), written), (scores(Some(1)), if job == "harmonic" { 1e-10 } else { 1e-13 })]
        {
            assert!(whole.iter().any(|&score| score > 0.0));
            for (sum, whole) in sum.iter().zip(whole) {
                assert!((sum - whole).abs() <= error * whole, "{job} in {shares} shares: {sum} for {whole}");
            }
        }
    }
}

#[test]
fn shares_add_up_to_the_whole() {
    let mut engine = engine();
    for graph in in_four_kinds(random(23, 60, 1)) {
        check(&mut engine, &graph, &[], 3);
    }
}

#[test]
fn shares_of_a_sample_add_up_round_a_hub_even_if_some_are_empty() {
    let rest = random(150, 300, 2);
    let edges = (1..150).map(|leaf| (0, leaf)).chain(rest.edges().iter().map(|&[a, b]| (a, b)));
    check(&mut engine(), &Graph::undirected(150, edges).unwrap(), &[("samples", 18.into()), ("seed", 5.into())], 6);
}

#[test]
fn a_share_that_does_not_exist_is_an_error() {
    let (mut engine, graph) = (engine(), random(5, 5, 1));
    assert_fails(
        engine.run(&graph, Betweenness::default().shares(3).share_index(3)),
        &["share_index", "from 0 to 2, not 3"],
    );
    assert_fails(engine.run(&graph, Closeness::default().share_index(1)), &["share_index", "`shares`"]);
    assert_fails(engine.run(&graph, Harmonic::default().shares(0)), &["shares", "at least 1"]);
}
