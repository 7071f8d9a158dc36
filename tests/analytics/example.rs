//! The example of an algorithm from outside the crate.

#[path = "../../examples/own_algorithm/opinions.rs"]
mod opinions;

use springfield::View;
use springfield::prelude::*;

use crate::support::*;

#[test]
fn opinions_match_f64() {
    let graph = weighted(tiered(1), 1);
    let (arcs, convictions) = (arcs(&graph, View::Reverse), Random(2).values(graph.node_count()));
    let strengths = product(&arcs, &vec![1.0; graph.node_count()]);
    let expected = fixed_point(widened(&convictions), |opinions| {
        let mean = |(node, heard): (usize, f64)| (9.0 * f64::from(convictions[node]) + heard) / (9.0 + strengths[node]);
        product(&arcs, opinions).into_iter().enumerate().map(mean).collect()
    });
    for mut engine in [engine(), windowed()] {
        let input = [("convictions", Array::vector(convictions.clone()))];
        let opinions = engine.run_with(&graph, opinions::Opinions { stubbornness: 9.0 }, input).unwrap();
        assert_close(opinions.values(), &expected, 1e-4);
    }
}
