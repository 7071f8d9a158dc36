//! Filters, and graphs from arrays.

use springfield::graph::{CsrArrays, Filter};
use springfield::{Column, Graph};

use crate::{assert_fails, cells, edges, ids, read};

fn sample() -> Graph {
    let graph = read("source,target,weight,kind\nx,y,9,old\na,b,0.1,new\nc,b,2,old\nc,d,3,new\nd,d,4,new\n").graph;
    graph.with_column("group", Column::from_numbers([1.0, 1.0, 2.0, 2.0, 3.0, f64::NAN])).unwrap()
}

fn filtered(filter: &str) -> springfield::Result<Graph> {
    sample().filter(&ron::from_str::<Filter>(&format!("#![enable(implicit_some)] {filter}")).unwrap())
}

#[test]
fn each_filter_keeps_its_part() {
    for (filter, nodes, expected) in [
        ("LargestComponent", "abcd", "a>b:0.1 c>b:2 c>d:3 d>d:4"),
        ("Degree(min: 2)", "bcd", "c>b:2 c>d:3 d>d:4"),
        ("Degree(max: 1)", "xya", "x>y:9"),
        ("Weight(min: 0.1, max: 2)", "xyabcd", "a>b:0.1 c>b:2"),
        (r#"Attribute(column: "group", values: ["2.0", ""])"#, "abd", "a>b:0.1 d>d:4"),
        (r#"Attribute(column: "kind", values: ["old"])"#, "xyabcd", "x>y:9 c>b:2"),
        (r#"Neighborhood(node: "a", hops: 2)"#, "abc", "a>b:0.1 c>b:2"),
        (r#"Neighborhood(node: "a", hops: 0)"#, "a", ""),
    ] {
        let graph = filtered(filter).unwrap();
        assert_eq!((ids(&graph).concat().as_str(), edges(&graph).as_str()), (nodes, expected), "{filter}");
    }
}

#[test]
fn columns_and_ids_follow() {
    let graph = filtered("Degree(min: 2)").unwrap();
    assert_eq!(
        (cells(graph.column("group")), cells(graph.edge_column("kind"))),
        (vec!["2".into(), "3".into(), String::new()], ["old", "new", "new"].map(String::from).to_vec())
    );
    assert_eq!((graph.index_of("c"), graph.index_of("a")), (Some(1), None));
    assert_eq!(Graph::directed(0, []).unwrap().filter(&Filter::LargestComponent).unwrap().node_count(), 0);
}

#[test]
fn a_filter_that_cannot_apply_says_why() {
    assert_fails(filtered("Degree(min: 3, max: 2)"), "from 3 to 2");
    assert_fails(filtered(r#"Attribute(column: "colour", values: [])"#), r#"["group", "kind"]"#);
    assert_fails(filtered(r#"Neighborhood(node: "z", hops: 1)"#), "\"z\"");
    assert_fails(read("a b").graph.filter(&Filter::Weight { min: None, max: None }), "no weights");
}

#[test]
fn a_graph_is_always_valid() {
    let graph = Graph::undirected(3, [(0, 1), (1, 0), (2, 2), (2, 2)]).unwrap();
    assert_eq!(graph.degrees(), [2, 2, 4]);
    let loaded = read("% sym\n0 1\n1 0\n2 2\n2 2\n");
    assert_eq!(["self_loops", "duplicate_edges"].map(|name| crate::reported(&loaded, name)), [2, 2]);
    assert_fails(Graph::directed(2, [(0, 2)]), "edge 0 is (0, 2)");
    assert_fails(graph.clone().with_weights(vec![1.0]), "1 values for 4 edges");
    assert_fails(graph.clone().with_weights(vec![1.0, f32::NAN, 1.0, 1.0]), "from 1 to 0");
    assert_fails(graph.with_ids(["a", "b", "a"]), "both called \"a\"");
}

#[test]
fn arrays_convert() {
    assert_eq!(Graph::try_from(vec![[0, 3]]).unwrap().node_count(), 4);
    assert_eq!(edges(&Graph::try_from(&[(1, 0, 0.5)][..]).unwrap()), "1>0:0.5");
    assert_eq!(
        edges(&Graph::try_from(CsrArrays::new(&[0, 1, 1, 2], &[2, 0]).weights(&[3.0, 4.0])).unwrap()),
        "0>2:3 2>0:4"
    );
    assert_fails(Graph::try_from(CsrArrays::new(&[0, 2, 1], &[0])), "never fall");
    assert_fails(Graph::try_from(CsrArrays::new(&[0, 2], &[0])), "neighbors");
    assert_fails(Graph::try_from(CsrArrays::new(&[0, 1], &[1])), "the nodes are 0..1");
}

#[cfg(feature = "petgraph")]
#[test]
fn petgraph_converts_both_ways() {
    let theirs = petgraph::graph::DiGraph::<String, f32>::from(&sample());
    assert_eq!((theirs.raw_nodes()[2].weight.as_str(), theirs.raw_edges()[0].weight), ("a", 9.0));
    assert_eq!(Graph::from(&theirs).edges(), sample().edges());
}
