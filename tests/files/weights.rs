//! What weights mean, and edges that become one.

use std::collections::BTreeMap;

use springfield::graph::Filter;
use springfield::io::ReadOptions;
use springfield::{Column, Graph, WeightKind};

use super::{assert_fails, cells, edges, examples, ids, read, reported, try_read, weights_of};

fn undirected(text: &str) -> String {
    edges(&try_read(text, &ReadOptions::default().directed(false)).unwrap().graph)
}

#[test]
fn the_name_of_their_column_says_what_weights_mean() {
    let kind = |name: &str| {
        let options = ReadOptions::default().weight(name);
        try_read(format!("source,target,{name}\na,b,2\n"), &options).unwrap().graph.weight_kind().unwrap()
    };
    for name in ["length", "Distance (km)", "cost", "time", "travel_time", "edgeLength", "dist_m", "MILES", "latency"] {
        assert_eq!(kind(name), WeightKind::Lengths, "{name}");
    }
    for name in ["weight", "value", "times", "district", "wavelength", "inverse_distance", "km per hour", "score"] {
        assert_eq!(kind(name), WeightKind::Strengths, "{name}");
    }
}

#[test]
fn a_full_column_of_lengths_is_the_weights_if_no_other_is() {
    let roads = read("from,to,Distance\na,b,2\nb,c,3\n");
    assert_eq!(weights_of(&roads.graph, WeightKind::Lengths), Some(&[2.0, 3.0][..]));
    assert!(roads.summary.to_string().contains("weighted by lengths"), "{}", roads.summary);
    assert_eq!(weights_of(&read("from,to,length,weight\na,b,2,7\n").graph, WeightKind::Strengths), Some(&[7.0][..]));
    for text in ["from,to,time\na,b,2\n", "from,to,cost\na,b,2\nb,c,\n", "from,to,length\na,b,long\n"] {
        assert_eq!(read(text).graph.weights(), None, "{text}");
    }
    assert_fails(try_read("from,to,km\na,b,2\nb,c,\n", &ReadOptions::default().weight("km")), "no length to 1 edge");
    let kept = try_read("from,to,length\na,b,2\n", &ReadOptions::default().no_weights(true)).unwrap().graph;
    assert_eq!((kept.weights(), cells(kept.edge_column("length"))), (None, vec!["2".to_owned()]));
}

#[test]
fn an_option_overrides_the_name_and_needs_weights() {
    let are = |kind| ReadOptions::default().weights_are(kind);
    for (text, kind) in [("a b 2\n", WeightKind::Lengths), ("from,to,cost\na,b,2\n", WeightKind::Strengths)] {
        assert_eq!(try_read(text, &are(kind)).unwrap().graph.weight_kind(), Some(kind));
    }
    assert_fails(try_read("from,to,km\na,b,2\n", &are(WeightKind::Lengths)), "`weight`");
}

#[test]
fn dropping_direction_makes_an_edge_and_its_reverse_one() {
    assert_eq!(undirected("A,B\nB,A\n"), "A-B");
    assert_eq!(undirected("a b\nb a\nb c\nc c\n"), "a-b b-c c-c");
    assert_eq!(undirected("a b 2\nb c 3\nc c 9\nc b 3\nb a 2\n"), "a-b:2 b-c:3 c-c:9");
    assert_eq!(undirected("a b 2\na b 5\nb a 5\nb a 2\n"), "a-b:2 a-b:5");
    assert_eq!(undirected("a b 2\nb a 2\nb c 3\n"), "a-b:4 b-c:3");
    assert_eq!(undirected("a b 2\nb a 3\na b 7\n"), "a-b:5 a-b:7");

    let roads = "from,to,length,road\na,b,5,high\nb,c,1,lane\nb,a,2,low\n";
    let roads = try_read(roads, &ReadOptions::default().directed(false)).unwrap();
    assert_eq!(edges(&roads.graph), "b-a:2 b-c:1");
    assert_eq!(cells(roads.graph.edge_column("road")), ["low", "lane"]);
    assert_eq!(["edges", "duplicate_edges"].map(|name| reported(&roads, name)), [2, 0]);
}

#[test]
fn a_file_that_is_undirected_keeps_its_parallel_edges() {
    assert_eq!(undirected("graph { a -- b; b -- a }"), "a-b b-a");
    assert_eq!(undirected("digraph { a -> b; b -> a }"), "a-b");
}

#[test]
fn repeats_merge_on_request() {
    let merged = |text: &str, directed| {
        edges(&try_read(text, &ReadOptions::default().directed(directed).merge_edges(true)).unwrap().graph)
    };
    assert_eq!(merged("a b 1\nb a 4\na b 2\na a 1\na a 1\n", true), "a>b:3 b>a:4 a>a:2");
    assert_eq!(merged("a b 1\nb a 4\na b 2\n", false), "a-b:7");
    assert_eq!(merged("a b 1\nb a 1\na b 2\nb a 2\n", false), "a-b:3");
    assert_eq!(merged("from,to,cost\na,b,3\na,b,1\na,b,2\n", true), "a>b:1");
    assert_eq!(merged("a b\na b\nb a\n", false), "a-b");
}

#[test]
fn merging_keeps_the_total_strength_and_the_shortest_length_of_each_pair() {
    for (nodes, count) in [(2, 9), (30, 400), (3000, 40_000)] {
        let (steps, weights): (Vec<usize>, Vec<u8>) = examples(count, (0..5usize, 1..100u8)).into_iter().unzip();
        let ends = (0..count).map(|edge| (((edge + steps[edge]) % nodes) as u32, ((edge + 2) % nodes) as u32));
        let graph =
            Graph::directed(nodes, ends).unwrap().with_weights(weights.into_iter().map(f32::from).collect()).unwrap();
        let rules: [(_, fn(f32, f32) -> f32); 2] =
            [(WeightKind::Strengths, |a, b| a + b), (WeightKind::Lengths, f32::min)];
        for (kind, combine) in rules {
            let by_pair = |graph: &Graph| {
                let mut pairs = BTreeMap::new();
                for (&[a, b], &weight) in graph.edges().iter().zip(graph.weights().unwrap()) {
                    pairs.entry((a.min(b), a.max(b))).and_modify(|it| *it = combine(*it, weight)).or_insert(weight);
                }
                pairs
            };
            let graph = graph.clone().weights_are(kind);
            let joined = graph.to_undirected().unwrap();
            let merged = joined.merge_edges().unwrap();
            assert!(by_pair(&joined) == by_pair(&graph) && by_pair(&merged) == by_pair(&graph));
            assert!(joined.edge_count() < count && !joined.is_directed());
            assert_eq!((merged.edge_count(), merged.weight_kind()), (by_pair(&graph).len(), Some(kind)));
        }
    }
}

#[test]
fn filters_compare_weights_as_they_were_given() {
    let kept = |graph: &Graph, min, max| graph.filter(&Filter::Weight { min, max }).unwrap().edge_count();
    let close = read("from,to,weight\na,b,1700000060\nb,c,1700000001\nc,a,1700000002\n").graph;
    assert_eq!([kept(&close, Some(1700000050.0), None), kept(&close, None, Some(1700000001.0))], [1, 1]);
    assert_eq!(kept(&read("from,to,weight\na,b,1700000000\n").graph, Some(1700000050.0), None), 0);
    assert_eq!(kept(&read("a b 0.1\nb c 0.100000001\n").graph, Some(0.1), Some(0.1)), 1);
    let single = Graph::directed(2, [(0, 1)]).unwrap().with_weights(vec![0.1]).unwrap();
    assert_eq!(kept(&single, Some(0.1), Some(0.1)), 1);

    let summed = read("a b 0.1\nb a 0.2\n").graph.to_undirected().unwrap();
    assert_eq!(kept(&summed, Some(0.3), Some(0.3)), 1);

    let tweets = read("from,to,tweet\na,b,1234567890123456789\nb,c,1234567890123456788\n").graph;
    let one = Filter::Attribute { column: "tweet".into(), values: vec!["1234567890123456788".into()] };
    assert_eq!(edges(&tweets.filter(&one).unwrap()), "b>c");
}

#[test]
fn a_unique_label_names_a_node_after_the_ids() {
    let path = Graph::undirected(4, [(0, 1), (1, 2), (2, 3)]).unwrap();
    let around = |graph: &Graph, node: &str, hops| graph.filter(&Filter::Neighborhood { node: node.into(), hops });
    assert_fails(around(&path, "alice", 0), "no node with the id");
    let path = path.with_column("label", Column::from_text(["bob", "bob", "0", "alice"])).unwrap();
    assert_eq!(["alice", "0"].map(|name| ids(&around(&path, name, 0).unwrap())), [["3"], ["0"]]);
    assert_eq!(ids(&around(&around(&path, "alice", 1).unwrap(), "alice", 0).unwrap()), ["3"]);
    assert_fails(around(&path, "bob", 0), "several nodes");
}
