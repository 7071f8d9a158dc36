//! What we write reads back equal, and a failed write loses nothing.

use springfield::io::{self, Format, ReadOptions, WriteOptions};
use springfield::{Column, Graph};

use crate::{Folder, assert_fails, cells, edges, ids, read, samples};

fn text_of(graph: &Graph, format: Format) -> String {
    let mut bytes = Vec::new();
    io::write_graph_to(&mut bytes, graph, &WriteOptions::default().format(format)).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// GEXF holds a colour as numbers, so it comes back in lower-case hex however it was spelled.
fn is_same_color(original: Option<&str>, kept: Option<&str>) -> bool {
    let hex = |color: &str| match color.strip_prefix("rgb(") {
        Some(channels) => channels
            .split([',', ')'])
            .flat_map(|channel| channel.trim().parse::<u8>())
            .fold("#".to_owned(), |hex, channel| format!("{hex}{channel:02x}")),
        None => color.to_lowercase(),
    };
    original.map(hex).as_deref() == kept
}

#[track_caller]
pub fn assert_kept(original: &Graph, copy: &Graph, context: &str) {
    assert!(ids(copy) == ids(original) && edges(copy) == edges(original), "{context}: {}", edges(copy));
    let nodes = original.columns().map(|(name, column)| (name, column, copy.column(name)));
    for (name, column, kept) in
        nodes.chain(original.edge_columns().map(|(name, column)| (name, column, copy.edge_column(name))))
    {
        let kept = kept.unwrap_or_else(|| panic!("{context} lost {name}"));
        let same = |row| {
            (column.is_numeric() && column.number(row) == kept.number(row))
                || column.text(row) == kept.text(row)
                || (name == "color" && is_same_color(column.text(row).as_deref(), kept.text(row).as_deref()))
        };
        assert!(
            (0..column.len()).all(same) && column.is_numeric() == kept.is_numeric(),
            "{context}, {name}: {:?}",
            cells(Some(kept))
        );
    }
}

#[test]
fn graph_formats_keep_everything() {
    let folder = Folder::new();
    for graph in [samples::awkward(true), samples::awkward(false), Graph::undirected(0, []).unwrap()] {
        for name in ["g.gexf", "g.graphml", "g.gml", "g.dot", "g.json", "g.GEXF.gz", "g.json.zst"] {
            let written = io::write_graph(folder.path(name), &graph, &WriteOptions::default()).unwrap();
            assert_eq!(written.notes, [""; 0]);
            assert_kept(&graph, &io::read(folder.path(name), &ReadOptions::default()).unwrap().graph, name);
        }
    }
    assert!(std::fs::read(folder.path("g.GEXF.gz")).unwrap().starts_with(&[0x1f, 0x8b]));
}

#[test]
fn two_tables_keep_everything() {
    let (folder, graph) = (Folder::new(), samples::awkward(true));
    for (edges, nodes) in [("e.csv", "n.csv"), ("e.tsv.gz", "n.tsv")] {
        io::write_graph(folder.path(edges), &graph, &WriteOptions::default()).unwrap();
        io::write_nodes(folder.path(nodes), &graph, &[], &WriteOptions::default()).unwrap();
        let copy = io::read(folder.path(edges), &ReadOptions::default().nodes(folder.path(nodes))).unwrap().graph;
        assert_kept(&graph, &copy, edges);
    }
}

#[test]
fn plain_formats_keep_the_edges_and_say_what_they_drop() {
    let graph = samples::awkward(false);
    assert_eq!(edges(&read(text_of(&graph, Format::EdgeList)).graph), edges(&graph));
    let small = Graph::undirected(3, [(0, 1), (1, 1)]).unwrap().with_weights(vec![0.1, 2.0]).unwrap();
    assert_eq!(
        text_of(&small, Format::MatrixMarket),
        "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 0.1\n2 2 2\n"
    );
    let mut bytes = Vec::new();
    io::write_graph_to(&mut bytes, &small, &WriteOptions::default().format(Format::Npy)).unwrap();
    assert_eq!(edges(&read(bytes).graph), "0>1:0.1 1>0:0.1 1>1:2");
    let notes = io::write_graph_to(std::io::sink(), &small, &WriteOptions::default()).unwrap().notes;
    assert!(notes[0].contains("1 isolated node") && notes[1].contains("`directed: false`"), "{notes:?}");
}

#[test]
fn a_matrix_keeps_the_shortest_of_parallel_lengths_and_says_so() {
    let (graph, mut bytes) = (read("p sp 2 3\na 1 2 7\na 1 2 3\na 2 1 0\n").graph, Vec::new());
    let notes = io::write_graph_to(&mut bytes, &graph, &WriteOptions::default().format(Format::Npy)).unwrap().notes;
    assert_eq!(edges(&read(bytes).graph), "0>1:3");
    for expected in ["`weights_are: Lengths`", "parallel edges", "weight 0"] {
        assert!(notes.iter().any(|note| note.contains(expected)), "{notes:?}");
    }
}

#[test]
fn gml_has_distinct_labels_and_whole_numbers() {
    let nodes = r#"[{"id": "a", "label": "Li", "n": 1e5}, {"id": "b", "label": "Li"}]"#;
    let text = text_of(&read(format!(r#"{{"nodes": {nodes}, "edges": []}}"#)).graph, Format::Gml);
    assert!(text.contains("label \"Li (b)\"") && text.contains("n 1.0e5\n"), "{text}");
    assert_eq!(cells(read(text).graph.column("label")), ["Li", "Li"]);
    let text = text_of(&read("graph { a [n=.5] b [n=\"-5.\"] }").graph, Format::Gml);
    assert!(text.contains("n 0.5\n") && text.contains("n -5.0\n"), "{text}");
}

#[test]
fn files_of_the_first_release_open_whole() {
    let path = |name: &str| format!("{}/tests/files/first_release/{name}", env!("CARGO_MANIFEST_DIR"));
    let open = |name: &str, options: ReadOptions| io::read(path(name), &options).unwrap().graph;
    let original = open("original.json", ReadOptions::default());
    assert_eq!((original.node_count(), original.edge_count(), original.columns().count()), (5, 6, 5));
    for name in ["graph.gexf", "graph.graphml", "graph.gml", "graph.dot", "graph.json"] {
        assert_kept(&original, &open(name, ReadOptions::default()), name);
    }
    for (name, nodes) in [("edges.csv", "nodes.csv"), ("edges.tsv", "nodes.tsv")] {
        assert_kept(&original, &open(name, ReadOptions::default().nodes(path(nodes))), name);
    }
    assert_eq!(edges(&open("edges.txt", ReadOptions::default())), edges(&original));
    assert_eq!(edges(&open("graph.mtx", ReadOptions::default())), "1>2:0.5 1>2:2 2>3:3 3>4:4 4>5:1 5>5:7");
    assert_eq!(edges(&open("graph.npy", ReadOptions::default())), "0>1:2.5 1>2:3 2>3:4 3>4:1 4>4:7");
}

#[test]
fn numbers_come_back_as_they_were() {
    let text = "source,target,weight,price,serial\n1,2,16777217,1.50,9007199254740993\n2,3,0.123456789012,1e3,\n";
    assert_eq!(text_of(&read(text).graph, Format::Csv), text);
}

#[test]
fn the_node_table_has_computed_columns_first_and_guards_formulas() {
    let graph = Graph::directed(3, []).unwrap().with_ids(["=x", "-4", "@user"]).unwrap();
    let graph = graph.with_column("id", Column::from_text(["a", "b", "c"])).unwrap();
    let graph = graph.with_column("rank", Column::from_numbers([7, 8, 9])).unwrap();
    let computed = [("rank".to_owned(), Column::from_numbers([0.1, f32::INFINITY, -2.0]))];
    let table = |options: WriteOptions| {
        let mut bytes = Vec::new();
        let written = io::write_nodes_to(&mut bytes, &graph, &computed, &options).unwrap();
        assert_eq!(written.notes.len(), 2 + usize::from(options.formula_guard));
        String::from_utf8(bytes).unwrap()
    };
    assert_eq!(table(WriteOptions::default()), "id,rank,id_2\n'=x,0.1,a\n-4,,b\n@user,-2,c\n");
    assert_eq!(table(WriteOptions::default().formula_guard(false)), "id,rank,id_2\n=x,0.1,a\n-4,,b\n@user,-2,c\n");

    let folder = Folder::new();
    io::write_nodes(folder.path("rank.npy"), &graph, &computed, &WriteOptions::default()).unwrap();
    let array = io::read_npy(folder.path("rank.npy")).unwrap();
    assert_eq!((&array.shape[..], array.values[0], array.values[1].is_nan()), (&[3][..], 0.1, true));
}

#[test]
fn a_refused_write_leaves_the_old_file_and_no_other() {
    let (folder, graph, options) = (Folder::new(), samples::awkward(true), WriteOptions::default());
    let short = [("rank".to_owned(), Column::from_numbers([1]))];
    assert_fails(io::write_nodes(folder.file("old.csv", "old"), &graph, &short, &options), "1 values for 9 nodes");
    assert_fails(io::write_graph(folder.path("g.net"), &graph, &options), ".gexf");
    assert_fails(io::write_graph(folder.path("absent/g.csv"), &graph, &options), "absent/g.csv");
    assert_eq!(std::fs::read(folder.path("old.csv")).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 1);
    assert_fails(io::write_graph_to(&mut [0u8; 8][..], &graph, &options), "the output stream");
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_a_write() {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    let (folder, graph) = (Folder::new(), Graph::directed(2, [(0, 1)]).unwrap());
    let mode = |name: &str| fs::metadata(folder.path(name)).unwrap().permissions().mode();
    fs::set_permissions(folder.file("real.csv", "old"), fs::Permissions::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink("real.csv", folder.path("link.csv")).unwrap();
    folder.file("usual", "");
    for name in ["link.csv", "new.csv"] {
        io::write_graph(folder.path(name), &graph, &WriteOptions::default()).unwrap();
    }
    assert_eq!(fs::read_to_string(folder.path("real.csv")).unwrap(), "source,target\n0,1\n");
    assert_eq!((mode("real.csv") & 0o777, mode("new.csv")), (0o640, mode("usual")));
}
