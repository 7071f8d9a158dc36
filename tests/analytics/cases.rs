//! Small inputs on which graph tools tend to fail.

use springfield::prelude::*;

use crate::support::*;

#[track_caller]
fn assert_pagerank(graph: springfield::Result<Graph>, options: PageRank, expected: &[f64]) {
    assert_close(engine().run(&graph.unwrap(), options).unwrap().scores.values(), expected, 1e-5);
}

#[test]
fn a_large_graph_does_not_stop_after_one_step() {
    let graph = Graph::directed(2_000_000, (1..=1000).map(|node| (node, 0)).chain([(0, 1001), (1001, 1002)])).unwrap();
    let scores = engine().run(&graph, PageRank::default()).unwrap().scores;
    let relative = [0, 1001, 1002].map(|node| scores.values()[node] / scores.values()[1_999_999]);
    assert_close(&relative, &[851.0, 724.35, 616.6975], 1e-4);
}

#[test]
fn gaps_in_the_ids_are_not_nodes() {
    let text = "10 20\n20 30\n30 10\n30 1000000\n";
    let loaded = springfield::io::read_from(text.as_bytes(), "gaps.txt", &Default::default());
    assert_pagerank(loaded.map(|loaded| loaded.graph), PageRank::default(), &[0.213762, 0.264622, 0.307853, 0.213762]);
}

#[test]
fn an_isolated_node_has_a_score() {
    assert_pagerank(Graph::directed(3, [(0, 1), (1, 0)]), PageRank::default(), &[0.465116, 0.465116, 0.069767]);
}

#[test]
fn a_node_whose_edges_weigh_nothing_is_dangling() {
    let graph = Graph::try_from(&[(0, 1, 1.0), (1, 2, 0.0), (2, 0, 2.0)][..]);
    assert_pagerank(graph, PageRank::default(), &[0.341171, 0.474412, 0.184417]);
}

#[test]
fn dangling_mass_follows_the_personalisation() {
    let graph = Graph::directed(4, [(0, 1), (1, 2), (3, 0)]).unwrap().with_ids(["a", "b", "c", "d"]);
    assert_pagerank(graph, PageRank::default().personalize(["a"]), &[0.388727, 0.330418, 0.280855, 0.0]);
}

#[test]
fn hubs_and_authorities_sum_to_one() {
    let hits = engine().run(&Graph::directed(4, [(0, 2), (0, 3), (1, 3)]).unwrap(), Hits::default()).unwrap();
    assert_close(hits.hubs.values(), &[0.618034, 0.381966, 0.0, 0.0], 1e-5);
    assert_close(hits.authorities.values(), &[0.0, 0.0, 0.381966, 0.618034], 1e-5);
}

#[test]
fn without_edges_all_nodes_score_alike() {
    let mut engine = engine();
    for nodes in [0, 1, 4] {
        let graph = Graph::directed(nodes, []).unwrap();
        let (summing, unit) = (normalized(vec![1.0; nodes], 1.0), normalized(vec![1.0; nodes], 2.0));
        let hits = engine.run(&graph, Hits::default()).unwrap();
        assert_close(hits.hubs.values(), &summing, 1e-6);
        assert_close(hits.authorities.values(), &summing, 1e-6);
        assert_close(engine.run(&graph, PageRank::default()).unwrap().scores.values(), &summing, 1e-6);
        assert_close(engine.run(&graph, Eigenvector::default()).unwrap().scores.values(), &unit, 1e-6);
        assert_close(engine.run(&graph, Katz::default()).unwrap().scores.values(), &unit, 1e-6);
    }
}
