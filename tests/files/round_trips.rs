//! What we write reads back the same, for any ids, labels, columns and weights.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use springfield::io::{self, Format, ReadOptions, WriteOptions};
use springfield::{Column, Graph, WeightKind};

use crate::{Folder, cells, edges, for_all, ids, try_read};

/// The formats that hold a whole graph.
pub const DOCUMENTS: [Format; 5] = [Format::Gexf, Format::GraphMl, Format::Gml, Format::Dot, Format::Json];

/// Texts are made of these: the signs, keywords and escapes of every format.
const PIECES: &str = "a~b~7~007~-4~1.0~.5~1e3~ ~  ~\t~\n~\r~\r\n~\\~\\\\~\\n~\\N~\"~'~,~;~|~#~%~*~=~@~+~&~&amp;~&#34;~\
    &#x00002401;~<~>~<b>~</b>~[~]~[]~()~{~}~{'~:~//~/*~->~--~é~图~😀~\u{a0}~\u{feff}~\u{2028}~\u{1}~\u{1b}~\u{2401}~\u{ffff}~\
    graph~digraph~node~source~target~id~weight~nan~NA~true~null~dl~n=3~nodedef>~pp~*Vertices~p~C#";
const COLUMNS: &str =
    "weight Weight weights value length distance cost key networkx_key self u_of_edge len name source directed note";
const NUMBERS: [f64; 8] = [1.0, 0.0, -2.5, 0.1, 1e-7, 1_700_000_001.0, 3e20, 1.0 / 3.0];

/// The most nodes or edges.
const ROWS: usize = 9;

fn any_text() -> impl Strategy<Value = String> {
    prop_oneof![
        8 => Just(String::new()),
        390 => vec(select(Vec::from_iter(PIECES.split('~'))), 1..4).prop_map(|pieces| pieces.concat()),
        1 => Just("\0".to_owned()),
        1 => Just("long \\".repeat(4000)),
    ]
}

/// The cells of a column, of which a graph takes as many as it needs.
#[derive(Clone, Debug)]
enum Cells {
    Numbers(Vec<f64>),
    /// Three texts, and the one in each row. A fourth is a missing cell.
    Texts(Vec<String>, Vec<usize>),
}

impl Cells {
    fn any() -> impl Strategy<Value = Self> {
        prop_oneof![
            vec(select(NUMBERS.to_vec()), ROWS).prop_map(Self::Numbers),
            vec(select(vec![0.0, 1.0, f64::NAN]), ROWS).prop_map(Self::Numbers),
            (vec(any_text(), 3), vec(0..4usize, ROWS)).prop_map(|(texts, picks)| Self::Texts(texts, picks)),
        ]
    }

    fn column(&self, rows: usize) -> Column {
        match self {
            Self::Numbers(values) => Column::from_numbers(values[..rows].to_vec()),
            Self::Texts(texts, picks) => {
                Column::from_text(picks[..rows].iter().map(|&pick| texts.get(pick).map_or("", String::as_str)))
            }
        }
    }
}

/// A small graph in which every node has an edge.
pub fn any_graph() -> impl Strategy<Value = Graph> {
    let name = || select(Vec::from_iter(COLUMNS.split(' ')));
    let columns = vec((name(), Cells::any(), prop_oneof![Just("label"), name()], Cells::any()), 0..3);
    let kind = select(vec![None, Some(WeightKind::Strengths), Some(WeightKind::Lengths)]);
    let edges = (0..4usize, vec((0..60usize, select(NUMBERS.to_vec())), ROWS));
    (vec(any_text(), 1..7), edges, any::<bool>(), kind, columns).prop_map(
        |(mut names, (extra, edges), directed, kind, columns)| {
            let mut seen = std::collections::HashSet::new();
            names.retain(|name| seen.insert(name.clone()));
            let (nodes, count) = (names.len(), names.len() + extra);
            let ends = (0..count).map(|edge| ((edge % nodes) as u32, (edges[edge].0 % nodes) as u32));
            let graph = if directed { Graph::directed(nodes, ends) } else { Graph::undirected(nodes, ends) };
            let mut graph = graph.unwrap().with_ids(names).unwrap();
            if let Some(kind) = kind {
                let weights = edges[..count].iter().map(|&(_, weight)| weight).collect();
                graph = graph.with_exact_weights(weights).unwrap().weights_are(kind);
            }
            for (edge_name, of_edges, node_name, of_nodes) in columns {
                graph = graph.with_edge_column(edge_name, of_edges.column(count)).unwrap();
                graph = graph.with_column(node_name, of_nodes.column(nodes)).unwrap();
            }
            graph
        },
    )
}

/// The weights with every digit.
fn exact_weights(graph: &Graph) -> String {
    let mut bytes = Vec::new();
    io::write_graph_to(&mut bytes, graph, &WriteOptions::default().format(Format::MatrixMarket)).unwrap();
    let text = String::from_utf8(bytes).unwrap();
    text.lines().filter(|line| !line.starts_with('%')).skip(1).filter_map(|line| line.split(' ').nth(2)).collect()
}

#[track_caller]
fn assert_same_edges(graph: &Graph, copy: &Graph, context: &str) {
    let describe = |graph: &Graph| (edges(graph), graph.weight_kind(), exact_weights(graph));
    assert_eq!(describe(copy), describe(graph), "{context}");
}

/// Each column is there, under its name or under the one that a note gives.
#[track_caller]
fn assert_same_columns(graph: &Graph, copy: &Graph, notes: &[springfield::Message], context: &str) {
    let nodes = graph.columns().map(|(name, column)| (name, column, true));
    for (name, column, of_nodes) in nodes.chain(graph.edge_columns().map(|(name, column)| (name, column, false))) {
        let find = |name: &str| if of_nodes { copy.column(name) } else { copy.edge_column(name) };
        let renaming = format!("the column {name:?} is written as ");
        let renamed = notes.iter().filter_map(|note| note.strip_prefix(&renaming)).map(|new| new.trim_matches('"'));
        let kept = renamed.chain([name]).find_map(find);
        let is_same = |row: usize| {
            kept.and_then(|kept| kept.text(row)) == column.text(row)
                || (kept.and_then(|kept| kept.number(row)))
                    .is_some_and(|number| column.text(row).is_some_and(|cell| cell.parse() == Ok(number)))
        };
        assert!((0..column.len()).all(is_same), "{name} is {:?} in {context}", kept.map(|kept| cells(Some(kept))));
    }
}

fn has_nul(graph: &Graph) -> bool {
    let texts = graph.columns().chain(graph.edge_columns()).flat_map(|(_, column)| cells(Some(column)));
    texts.chain(ids(graph)).any(|text| text.contains('\0'))
}

/// The options that the notes of a write ask for.
fn advised(notes: &[springfield::Message]) -> ReadOptions {
    let says = |advice: &str| notes.iter().any(|note| note.contains(advice));
    let mut options = ReadOptions::default();
    options.directed = says("`directed: false`").then_some(false);
    options.weights_are = says("`weights_are: Lengths`").then_some(WeightKind::Lengths);
    options
}

#[test]
fn a_document_keeps_any_graph() {
    for_all(1000, any_graph(), |graph| {
        for format in DOCUMENTS {
            let mut bytes = Vec::new();
            let notes = match io::write_graph_to(&mut bytes, &graph, &WriteOptions::default().format(format)) {
                Err(error) if format == Format::Dot && has_nul(&graph) && error.to_string().contains("NUL") => continue,
                written => written.unwrap().notes,
            };
            let context = String::from_utf8_lossy(&bytes);
            let copy = try_read(&bytes, &ReadOptions::default()).unwrap_or_else(|it| panic!("{it}: {context}")).graph;
            assert_eq!(ids(&copy), ids(&graph), "{context}");
            assert_same_edges(&graph, &copy, &context);
            assert_same_columns(&graph, &copy, &notes, &context);
        }
    });
}

#[test]
fn a_matrix_keeps_any_edges_by_number() {
    for_all(300, any_graph(), |graph| {
        let listed = |graph: &Graph| {
            let order =
                |ends: [u32; 2]| if graph.is_directed() || ends[0] < ends[1] { ends } else { [ends[1], ends[0]] };
            let weight = |edge: usize| graph.weights().map_or(1.0, |weights| weights[edge]).to_bits();
            let mut listed: Vec<_> =
                (0..).zip(graph.edges()).map(|(edge, &ends)| (order(ends), weight(edge))).collect();
            listed.sort();
            let has_lengths = crate::weights_of(graph, springfield::WeightKind::Lengths)
                .is_some_and(|lengths| lengths.iter().any(|&length| length != 1.0));
            (graph.node_count(), graph.is_directed(), has_lengths, listed)
        };
        for format in [Format::MatrixMarket, Format::Npy] {
            let mut bytes = Vec::new();
            let notes = io::write_graph_to(&mut bytes, &graph, &WriteOptions::default().format(format)).unwrap().notes;
            if !notes.iter().any(|note| note.contains("parallel edges") || note.contains("weight 0")) {
                assert_eq!(listed(&try_read(bytes, &advised(&notes)).unwrap().graph), listed(&graph), "{format}");
            }
        }
    });
}

#[test]
fn tables_keep_any_graph() {
    let folder = Folder::new();
    for_all(1500, (any_graph(), select(vec!["csv", "tsv", "txt"])), |(graph, extension)| {
        let [edge_table, node_table] = ["edges", "nodes"].map(|name| folder.path(&format!("{name}.{extension}")));
        let mut notes = match io::write_graph(&edge_table, &graph, &WriteOptions::default()) {
            Err(_) if has_nul(&graph) || graph.index_of("").is_some() => return,
            written => written.unwrap().notes,
        };
        let context = format!("{:?}", std::fs::read_to_string(&edge_table).unwrap());
        let read = |options| io::read(&edge_table, &options).unwrap_or_else(|it| panic!("{it}: {context}")).graph;
        assert_same_edges(&graph, &read(advised(&notes)), &context);
        if extension != "txt" && !has_nul(&graph) {
            notes.extend(io::write_nodes(&node_table, &graph, &[], &WriteOptions::default()).unwrap().notes);
            let copy = read(advised(&notes).nodes(&node_table));
            let context = format!("{context} {:?}", std::fs::read_to_string(&node_table).unwrap());
            assert_eq!(ids(&copy), ids(&graph), "{context}");
            assert_same_columns(&graph, &copy, &notes, &context);
        }
    });
}
