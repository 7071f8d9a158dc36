//! A graph's adjacency matrix times a dense one.

use springfield::View;
use springfield::blas::Spmm;
use springfield::ops::{Blas, Matrix};
use springfield::prelude::*;

use crate::calls::Calls;
use crate::support::*;

const NODES: usize = 1100;

/// Rows on both sides of every tier's edge, and empty ones.
fn edges(hub: usize) -> Vec<(u32, u32)> {
    let degrees = [hub, 1024, 1023, 256, 255, 32, 31, 5, 4, 3, 1, 0];
    let degree =
        |node: usize| if node.is_multiple_of(90) && node / 90 < degrees.len() { degrees[node / 90] } else { node % 3 };
    let arcs = |node: usize| (0..degree(node)).map(move |arc| (node as u32, ((node + 7 * arc + 1) % NODES) as u32));
    (0..NODES).flat_map(arcs).collect()
}

fn check(device: Device, hub: usize, weighted: bool, view: View, columns: usize, beta: f32) {
    let edges = edges(hub);
    let weights: Vec<_> = random(edges.len(), 1).iter().map(|value| if weighted { value + 1.5 } else { 1.0 }).collect();
    let mut graph = Graph::directed(NODES, edges.iter().copied()).unwrap();
    if weighted {
        graph = graph.with_weights(weights.clone()).unwrap();
    }
    let b = Array::matrix(random(NODES * columns, 2), columns).unwrap();
    let old = if beta == 0.0 { vec![f32::NAN; NODES * columns] } else { random(NODES * columns, 3) };
    let inputs = [("b", b.clone()), ("c", Array::matrix(old.clone(), columns).unwrap())];
    let product = engine(device).run_with(&graph, Spmm::default().alpha(0.7).beta(beta).view(view), inputs).unwrap();

    let mut rows = vec![Vec::new(); NODES];
    for (&(source, target), &weight) in edges.iter().zip(&weights) {
        let (row, neighbor) = if view == View::Forward { (source, target) } else { (target, source) };
        rows[row as usize].push((neighbor as usize, f64::from(weight)));
    }
    for (at, &got) in product.values().iter().enumerate() {
        let term = |&(node, weight): &(usize, f64)| weight * f64::from(b.values()[node * columns + at % columns]);
        let (exact, bound) = ruled(0.7, rows[at / columns].iter().map(term), beta, old[at].into());
        assert!((f64::from(got) - exact).abs() <= bound, "{columns} columns: element {at} is {got}, not {exact}");
    }
}

#[test]
fn every_degree_tier_at_every_width() {
    for columns in [1, 3, 4, 9, 32, 64, 127, 132] {
        check(Device::Best, 3000, true, View::Forward, columns, 0.0);
    }
}

#[test]
fn unweighted_and_transposed() {
    check(Device::Best, 3000, false, View::Reverse, 8, -1.3);
}

#[test]
fn rows_that_span_windows() {
    check(Device::Least, 40_000, true, View::Forward, 8, -1.3);
    check(Device::Least, 40_000, true, View::Forward, 5, 0.0);
}

#[test]
fn column_major_operands_and_alpha_zero() {
    let graph = Graph::directed(3, [(0, 1), (0, 2), (2, 0)]).unwrap();
    for (alpha, b, expected) in
        [(2.0, [1.0, 2.0, 3.0, 10.0, 20.0, 30.0], [13.0, 3.0, 5.0, 103.0, 3.0, 23.0]), (0.0, [f32::NAN; 6], [3.0; 6])]
    {
        let calls = Calls::new(vec![b.to_vec(), vec![1.0; 6]], move |planner, buffers| {
            let [b, c] = [0, 1].map(|index| Matrix::column_major(&buffers[index], 3, 2));
            Blas::new(planner).spmm(alpha, planner.view(View::Forward)?, &b, 3.0, &c)
        });
        let outcome = engine(Device::Best).run(&graph, Calls { view: Some(View::Forward), ..calls }).unwrap();
        assert_eq!(outcome.contents[1], expected);
    }
}

#[test]
fn b_needs_a_row_for_each_node() {
    let (graph, b) = (Graph::directed(3, [(0, 1)]).unwrap(), Array::matrix(vec![0.0; 8], 2).unwrap());
    let (name, reason) = refusal(engine(Device::Best).run_with(&graph, Spmm::default(), [("b", b)]));
    assert!(name == "b" && reason.contains("must have 3 rows"), "{name}: {reason}");
}
