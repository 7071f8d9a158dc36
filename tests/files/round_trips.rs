//! What we write reads back the same, for any ids, labels, columns and weights.

use springfield::io::{self, Format, ReadOptions, WriteOptions};
use springfield::{Column, Graph, WeightKind};

use crate::{Folder, Random, cells, edges, ids, try_read};

/// The formats that hold a whole graph.
pub const DOCUMENTS: [Format; 5] = [Format::Gexf, Format::GraphMl, Format::Gml, Format::Dot, Format::Json];

/// Texts are made of these: the signs, keywords and escapes of every format.
const PIECES: &str = "a~b~7~007~-4~1.0~.5~1e3~ ~  ~\t~\n~\r~\r\n~\\~\\\\~\\n~\\N~\"~'~,~;~|~#~%~*~=~@~+~&~&amp;~&#34;~\
    &#x00002401;~<~>~<b>~</b>~[~]~[]~()~{~}~{'~:~//~/*~->~--~é~图~😀~\u{a0}~\u{feff}~\u{2028}~\u{1}~\u{1b}~\u{2401}~\u{ffff}~\
    graph~digraph~node~source~target~id~weight~nan~NA~true~null~dl~n=3~nodedef>~pp~*Vertices~p~C#";
const COLUMNS: &str =
    "weight Weight weights value length distance cost key networkx_key self u_of_edge len name source directed note";
const NUMBERS: [f64; 8] = [1.0, 0.0, -2.5, 0.1, 1e-7, 1_700_000_001.0, 3e20, 1.0 / 3.0];

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

fn any_text(random: &mut Random) -> String {
    let pieces: Vec<&str> = PIECES.split('~').collect();
    match random.below(400) {
        0 => "\0".to_owned(),
        1 => "long \\".repeat(4000),
        2..10 => String::new(),
        _ => (0..=random.below(3)).map(|_| pick(random, &pieces)).collect(),
    }
}

fn any_column(random: &mut Random, rows: usize) -> Column {
    match random.below(3) {
        0 => Column::from_numbers((0..rows).map(|_| pick(random, &NUMBERS))),
        1 => Column::from_numbers((0..rows).map(|_| pick(random, &[0.0, 1.0, f64::NAN]))),
        _ => {
            let texts = [any_text(random), any_text(random), any_text(random), String::new()];
            Column::from_text((0..rows).map(|_| &texts[random.below(4)]))
        }
    }
}

/// A small graph in which every node has an edge.
pub fn any_graph(random: &mut Random) -> Graph {
    let mut names: Vec<String> = Vec::new();
    for _ in 0..=random.below(6) {
        let name = any_text(random);
        names.extend((!names.contains(&name)).then_some(name));
    }
    let nodes = names.len();
    let ends: Vec<_> =
        (0..nodes + random.below(4)).map(|edge| ((edge % nodes) as u32, random.below(nodes) as u32)).collect();
    let count = ends.len();
    let graph = if random.below(2) == 0 { Graph::directed(nodes, ends) } else { Graph::undirected(nodes, ends) };
    let mut graph = graph.unwrap().with_ids(names).unwrap();
    if let Some(kind) = pick(random, &[None, Some(WeightKind::Strengths), Some(WeightKind::Lengths)]) {
        let weights = (0..count).map(|_| pick(random, &NUMBERS)).collect();
        graph = graph.with_exact_weights(weights).unwrap().weights_are(kind);
    }
    let columns: Vec<&str> = COLUMNS.split(' ').collect();
    for _ in 0..random.below(3) {
        graph = graph.with_edge_column(pick(random, &columns), any_column(random, count)).unwrap();
        let name = if random.below(2) == 0 { "label" } else { pick(random, &columns) };
        graph = graph.with_column(name, any_column(random, nodes)).unwrap();
    }
    graph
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
    let mut random = Random(14);
    for _ in 0..1000 {
        let graph = any_graph(&mut random);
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
    }
}

#[test]
fn a_matrix_keeps_any_edges_by_number() {
    let mut random = Random(15);
    for _ in 0..300 {
        let graph = any_graph(&mut random);
        let listed = |graph: &Graph| {
            let order =
                |ends: [u32; 2]| if graph.is_directed() || ends[0] < ends[1] { ends } else { [ends[1], ends[0]] };
            let weight = |edge: usize| graph.weights().map_or(1.0, |weights| weights[edge]).to_bits();
            let mut listed: Vec<_> =
                (0..).zip(graph.edges()).map(|(edge, &ends)| (order(ends), weight(edge))).collect();
            listed.sort();
            let has_lengths = graph.lengths().is_some_and(|lengths| lengths.iter().any(|&length| length != 1.0));
            (graph.node_count(), graph.is_directed(), has_lengths, listed)
        };
        for format in [Format::MatrixMarket, Format::Npy] {
            let mut bytes = Vec::new();
            let notes = io::write_graph_to(&mut bytes, &graph, &WriteOptions::default().format(format)).unwrap().notes;
            if !notes.iter().any(|note| note.contains("parallel edges") || note.contains("weight 0")) {
                assert_eq!(listed(&try_read(bytes, &advised(&notes)).unwrap().graph), listed(&graph), "{format}");
            }
        }
    }
}

#[test]
fn tables_keep_any_graph() {
    let (folder, mut random) = (Folder::new(), Random(16));
    for round in 0..1500 {
        let graph = any_graph(&mut random);
        let extension = ["csv", "tsv", "txt"][round % 3];
        let [edge_table, node_table] = ["edges", "nodes"].map(|name| folder.path(&format!("{name}.{extension}")));
        let mut notes = match io::write_graph(&edge_table, &graph, &WriteOptions::default()) {
            Err(_) if has_nul(&graph) || graph.index_of("").is_some() => continue,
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
    }
}
