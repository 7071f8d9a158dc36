//! The exact tier against the packages that the models come from. `generate.py` records what they do.

use serde::Deserialize;
use springfield::prelude::*;

use crate::support::*;

#[derive(Deserialize)]
struct Expected {
    iterations: u32,
    edges: Vec<(u32, u32)>,
    weights: Vec<f32>,
    start: Vec<Vector>,
    cases: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    package: String,
    model: String,
    options: String,
    scale: f64,
    end: Vec<Vec<f32>>,
}

#[test]
fn the_exact_tier_follows_the_originals() {
    let expected: Expected = serde_json::from_str(include_str!("expected.json")).unwrap();
    let graph =
        Graph::undirected(expected.start.len(), expected.edges).unwrap().with_weights(expected.weights).unwrap();
    let mut engine = engine();
    for Case { package, model, options, scale, end } in expected.cases {
        let dim = end[0].len();
        let start: Vec<_> = expected.start.iter().map(|point| point.map(|value| value * scale)).collect();
        let start = array(&start, dim);
        let model = Model::parse(&model, &format!("repulsion: Exact, iterations: {}, {options}", expected.iterations));
        let layout = model.run(&mut engine, &graph, Some(&start)).unwrap();
        let theirs = vectors(&end.concat(), dim, dim);
        let share = separation(&points(&layout.positions), &theirs) / separation(&points(&start), &theirs);
        assert!(share < 1e-3, "{package} with {options}: off by {share:e} of the distance moved");
    }
}
