//! Node tables and positions, joined by id.

use springfield::io::{self, Format, ReadOptions};

use crate::{Folder, assert_fails, cells, edges, ids, read, samples, try_read};

fn join(table: &str) -> springfield::Result<io::Loaded> {
    let folder = Folder::new();
    try_read("a b\nb a\nb d\n", &ReadOptions::default().nodes(folder.file("nodes.csv", table)))
}

#[test]
fn a_table_adds_its_nodes_and_columns() {
    let loaded = join("People\nname;ID;score;zip\nCy;c;1,50;01234\nBo;b;;99\nAl;a;3;1\n").unwrap();
    let graph = &loaded.graph;
    assert_eq!((ids(graph).join(""), edges(graph).as_str()), ("cbad".to_owned(), "a>b b>a b>d"));
    assert_eq!(cells(graph.column("score")), ["1.50", "", "3", ""]);
    assert_eq!(graph.column("score").unwrap().number(0), Some(1.5));
    assert!(!graph.column("zip").unwrap().is_numeric());
    assert!(loaded.summary.notes.iter().any(|note| note.ends_with("has no row for 1 node, such as \"d\"")));
    assert!(loaded.summary.notes.iter().any(|note| note.contains("adds 1 node without edges")));
}

#[test]
fn one_word_makes_a_column_text_and_the_summary_says_so() {
    let loaded = join("id,age\na,3\nb,n/a\nd,4\n").unwrap();
    assert!(!loaded.graph.column("age").unwrap().is_numeric());
    assert_eq!(loaded.summary.notes, [r#"the column "age" is text, because of cells such as "n/a""#]);
}

#[test]
fn the_id_column_is_found_without_its_name() {
    for table in [
        "a\nNew York\nb\n",
        "id\na\nNew York\nb\n",
        ",kind,who\n0,x,a\n1,x,New York\n2,y,b\n",
        "a,1\nNew York,2\nb,3\n",
    ] {
        assert_eq!(ids(&join(table).unwrap().graph), ["a", "New York", "b", "d"], "{table:?}");
    }
}

#[test]
fn a_table_that_does_not_fit_is_refused() {
    assert_fails(join("id,v\na,1\na,2\n"), "nodes.csv:3: a second row has the id \"a\"");
    assert_fails(join("id,v\nA,1\nB,2\n"), "no id is in the graph");
    assert_fails(try_read("a b", &ReadOptions::default().nodes("absent.csv")), "absent.csv");
}

#[test]
fn ldbc_edges_find_their_vertices() {
    let folder = Folder::new();
    folder.file("g.v", "1\n2\n3\n");
    let loaded = io::read(folder.file("g.e", "3 1 0.5\n"), &ReadOptions::default()).unwrap();
    assert_eq!((loaded.summary.format, ids(&loaded.graph).join("")), (Some(Format::Ldbc), "123".to_owned()));
}

#[test]
fn compressed_ldbc_edges_find_their_vertices() {
    let folder = Folder::new();
    let edges = folder.file("g.e.zst", zstd::encode_all(&b"3 1\n"[..], 0).unwrap());
    let ldbc = ReadOptions::default().format(Format::Ldbc);
    assert_fails(io::read(&edges, &ldbc), "g.v");
    folder.file("g.v.zst", zstd::encode_all(&b"1\n2\n3\n"[..], 0).unwrap());
    for options in [ReadOptions::default(), ldbc] {
        assert_eq!(ids(&io::read(&edges, &options).unwrap().graph), ["1", "2", "3"]);
    }
}

#[test]
fn positions_are_joined_by_id() {
    let (folder, graph) = (Folder::new(), read("a b\nb c\n").graph);
    let positions = |text: &str| io::read_positions(folder.file("start", text), &graph, &ReadOptions::default());
    for text in
        ["id,x,y\nb,3,4\nz,0,0\na,1.5,-2\n", "Y;Id;X\n4;b;3\n0;z;0\n-2;a;1,5\n;c;\n", "b 3 4\nz 0 0\na 1.5 -2\n"]
    {
        let found = positions(text).unwrap();
        assert_eq!((found.dimensions, found.missing, found.unknown), (2, 1, 1), "{text:?}");
        assert_eq!(found.points[..2], [[1.5, -2.0, 0.0], [3.0, 4.0, 0.0]]);
        assert!(found.points[2].iter().all(|axis| axis.is_nan()));
    }
    assert_eq!(positions(samples::GEXF).unwrap().points[..2], [[1.5, -2.0, 0.0], [3.0, 4.0, 0.0]]);
    let capitals = r#"{"nodes": [{"id": "a", "X": 1, "Y": 2}], "links": []}"#;
    assert_eq!(positions(capitals).unwrap().points[0], [1.0, 2.0, 0.0]);
    assert_eq!(positions("id,x,y,z\na,1,2,3\n").unwrap().dimensions, 3);
    assert_fails(positions("id,x,y\na,1,2\nb,inf,2\n"), "start:3: \"x\" is \"inf\"");
    assert_fails(positions("id,lat,lon\na,1,2\n"), "id, x and y");
    assert_fails(positions("id,x,y\nq,1,2\n"), "no node of the graph");
}

const PATH_FROM_ONE: &str = "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2\n2 3\n";

fn join_to(graph: &str, table: &str) -> springfield::Result<io::Loaded> {
    let folder = Folder::new();
    try_read(graph, &ReadOptions::default().nodes(folder.file("nodes.csv", table)))
}

#[test]
fn numbered_rows_are_joined_in_order() {
    for (graph, table, expected) in [
        (PATH_FROM_ONE, ",name\n0,ann\n1,bob\n2,cy\n", "1>2 2>3"),
        ("0 1\n1 2\n", "\"\",\"name\"\n\"1\",\"ann\"\n\"2\",\"bob\"\n\"3\",\"cy\"\n", "0>1 1>2"),
        ("0 1\n1 2\n", "\"name\"\n\"1\" \"ann\"\n\"2\" \"bob\"\n\"3\" \"cy\"\n", "0>1 1>2"),
    ] {
        let loaded = join_to(graph, table).unwrap();
        assert_eq!(
            (edges(&loaded.graph).as_str(), cells(loaded.graph.column("name")).join(" ")),
            (expected, "ann bob cy".into())
        );
        assert!(loaded.summary.notes[0].contains("numbered from different starts"), "{table}");
    }
}

#[test]
fn ids_that_are_off_by_one_are_refused() {
    for table in ["id,name\n0,ann\n1,bob\n2,cy\n", "id,name\n0,ann\n2,cy\n", ",name\n0,ann\n1,bob\n"] {
        assert_fails(join_to(PATH_FROM_ONE, table), "the table numbers the nodes from 0 and the graph from 1");
    }
    assert_fails(join_to("0 1\n1 2\n", "id,name\n1,ann\n2,bob\n3,cy\n"), "take 1 from the table's ids");
    let (folder, graph) = (Folder::new(), read(PATH_FROM_ONE).graph);
    let start = folder.file("start.csv", "id,x,y\n0,1,1\n1,2,2\n2,3,3\n");
    assert_fails(io::read_positions(start, &graph, &ReadOptions::default()), "add 1 to the table's ids");
    // A node without edges, and a node without a row, are no such fault.
    assert_eq!(join_to("1 2\n", "id\n0\n1\n2\n").unwrap().graph.node_count(), 3);
    assert_eq!(join_to("0 1\n1 2\n", "id\n1\n2\n").unwrap().graph.node_count(), 3);
}

#[test]
fn an_unnamed_first_column_may_hold_the_ids() {
    for (table, digits) in [(",digit\n0,7\n1,1\n2,7\n", "717"), (",digit\n0,2\n1,0\n2,1\n", "201")] {
        let graph = join_to("0 1\n1 2\n", table).unwrap().graph;
        assert_eq!((ids(&graph).join(""), cells(graph.column("digit")).join("")), ("012".into(), digits.into()));
    }
    assert_eq!(cells(join(",digit\na,7\nb,1\nd,7\n").unwrap().graph.column("digit")), ["7", "1", "7"]);
    assert_eq!(ids(&join_to("0 1\n1 2\n", ",node,size\n0,2,9\n1,0,9\n2,1,9\n").unwrap().graph), ["2", "0", "1"]);
    assert_fails(join_to("0 1\n1 2\n", ",rank,size\n0,2,9\n1,0,9\n2,1,9\n"), "call their column id");
}

#[test]
fn a_position_out_of_range_names_its_node() {
    assert_fails(join("id,x,y\na,0,0\nb,1e39,2\n"), "nodes.csv:3: the node \"b\" has x = 1e39");
}

#[test]
fn labels_that_are_numbers_come_before_the_ids_that_networkx_made_up() {
    let gml = r#"graph [ node [ id 0 label "1" ] node [ id 1 label "2" ] node [ id 2 label "0" ] ]"#;
    let by_label = join_to(gml, "id,team\n0,zero\n1,one\n2,two\n").unwrap().graph;
    assert_eq!(
        [cells(by_label.column("label")), cells(by_label.column("team"))],
        [["0", "1", "2"], ["zero", "one", "two"]]
    );
    let by_id = join_to(gml, "id,team,label\n0,one,1\n1,two,2\n2,zero,0\n").unwrap().graph;
    assert_eq!(ids(&by_id), ["0", "1", "2"]);
    assert_eq!(ids(&join_to("1 2\n2 3\n", ",person,name\n0,3,c\n1,1,a\n2,2,b\n").unwrap().graph), ["3", "1", "2"]);
}
