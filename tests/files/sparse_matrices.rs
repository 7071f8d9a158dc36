//! SciPy's and NumPy's `.npz`.

use springfield::io::{self, ReadOptions};

use crate::{Folder, binary, cells, edges, ids, notes, open};

#[test]
fn every_format_of_one_matrix_is_one_graph() {
    for format in ["csr", "csc", "coo", "dia", "bsr", "dense"] {
        let loaded = open(&format!("directed-{format}.npz"));
        assert_eq!(
            (edges(&loaded.graph).as_str(), notes(&loaded).as_str()),
            ("0>1:2 1>2:0.1 2>0:3 3>3:4", ""),
            "{format}"
        );
    }
}

#[test]
fn a_symmetric_matrix_is_undirected() {
    assert_eq!(edges(&open("symmetric.npz").graph), "0-1 0-2 1-2 3-3");
    let both = io::read(binary("symmetric.npz"), &ReadOptions::default().directed(true)).unwrap().graph;
    assert_eq!(edges(&both), "0>1 0>2 1>0 1>2 2>0 2>1 3>3");
}

#[test]
fn repeats_add_up_and_another_shape_is_bipartite() {
    let loaded = open("repeats.npz");
    assert_eq!((edges(&loaded.graph).as_str(), loaded.graph.node_count()), ("0>3:5 1>4:3", 5));
    assert!(notes(&loaded).contains("1 stored zero") && notes(&loaded).contains("bipartite"));
}

#[test]
fn labels_go_with_the_rows() {
    let folder = Folder::new();
    for nodes in [binary("labels.npy"), folder.file("labels.csv", "label\na\nbé\na\nc\n")] {
        let graph = io::read(binary("symmetric.npz"), &ReadOptions::default().nodes(nodes)).unwrap().graph;
        assert_eq!((ids(&graph).concat(), cells(graph.column("label")).concat()), ("0123".into(), "abéac".into()));
    }
}
