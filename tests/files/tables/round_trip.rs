//! What we write as a table, we read back with no flags.

use std::path::Path;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use springfield::io::{self, Format, ReadOptions, WriteOptions};
use springfield::{Column, Graph, WeightKind};

use crate::writing::assert_kept;
use crate::{Folder, assert_fails, cells, edges, for_all, ids, read};

/// Each list has ids that mislead a reader when they come together.
const IDS: [&str; 9] = [
    "source~target~weight~from~to~id~type~Undirected~length~V1~V2~package~depends_on~node1~node2~_id~u~v",
    "0~1~2~3~4~5~6~7~8",
    "2~3~3.0~2.0~-1~-1.0~4",
    "0~1~007~1e3~0.5~1,5~NA~nan~1082040961~2024-03-01~18446744073709551616",
    "#a~#b~# c~%d~% bip~//~// e~C#~#~%%MatrixMarket~sep=;~a~b",
    "a|1~b|2~a,b~c;d~a b~a\tb~ a~a ~a\nb~a\r\nb~\r~\"~\"a\"~a\"b~\u{feff}a~\u{a0}~~a~b",
    "=1+1~@ann~'@ann~''=x~'~-x~+1~@a(b)~\t=x~'a~@types/node",
    "digraph~graph~strict~{~[~{}~{'a':~<graphml>~*Vertices~p~sp~dl~n=3~nodedef>name~Scene(~pp~(0,~1)~(0, 1)~(a~('a',",
    "ann~bob~cy~dee~eve~fay~gus~hal~ivy~jo~user~start~end",
];
const NAMES: [&str; 12] =
    ["note", "type", "Type", "direction", "Source", "from", "to", "id", "edge_weight", "value", "a;from;to;b", "#n"];

/// Ids from one or two of the lists.
fn any_ids() -> impl Strategy<Value = Vec<&'static str>> {
    (vec(select(IDS.to_vec()), 1..3), vec(any::<Index>(), 2..11)).prop_map(|(lists, picks)| {
        let mut pool: Vec<&str> = lists.iter().flat_map(|&list| list.split('~')).collect();
        pool.sort_unstable();
        pool.dedup();
        picks.iter().take(pool.len()).map(|pick| pool.swap_remove(pick.index(pool.len()))).collect()
    })
}

fn any_graph() -> impl Strategy<Value = Graph> {
    let edge = || (any::<[Index; 2]>(), 0..8u8);
    let edges = prop_oneof![39 => vec(edge(), 1..9), 1 => vec(edge(), 300)];
    let scales = select(vec![(0.0, 1.0), (1_082_040_961.0, 7.0), (-1.5, 0.1), (1.7e12, 1001.0)]);
    let kinds = select(vec![WeightKind::Strengths, WeightKind::Strengths, WeightKind::Lengths]);
    let columns = vec((select(NAMES.to_vec()), vec(any::<Index>(), 10)), 0..3);
    (any_ids(), edges, proptest::bool::weighted(0.67), option::weighted(0.67, (scales, kinds)), columns).prop_map(
        |(names, edges, directed, weights, columns)| {
            let nodes = names.len();
            let ends = edges.iter().map(|(ends, _)| <(u32, u32)>::from(ends.map(|end| end.index(nodes) as u32)));
            let graph = if directed { Graph::directed(nodes, ends) } else { Graph::undirected(nodes, ends) };
            let mut graph = graph.unwrap().with_ids(&names).unwrap();
            if let Some(((least, step), kind)) = weights {
                let weights = edges.iter().map(|&(_, steps)| least + step * f64::from(steps)).collect();
                graph = graph.with_exact_weights(weights).unwrap().weights_are(kind);
            }
            for (name, picks) in columns {
                let column =
                    |rows: usize| Column::from_text(picks.iter().cycle().take(rows).map(|pick| pick.get(&names)));
                graph = graph.with_column(name, column(nodes)).unwrap();
                graph = graph.with_edge_column(name, column(edges.len())).unwrap();
            }
            graph
        },
    )
}

fn written(graph: &Graph, format: Format) -> (String, Vec<springfield::Message>) {
    let mut bytes = Vec::new();
    let notes = io::write_graph_to(&mut bytes, graph, &WriteOptions::default().format(format)).unwrap().notes;
    (String::from_utf8(bytes).unwrap(), notes)
}

/// The weights with every digit, as Matrix Market has them.
fn exact_weights(graph: &Graph) -> Vec<String> {
    let (text, _) = written(graph, Format::MatrixMarket);
    let entries = text.lines().filter(|line| !line.starts_with('%')).skip(1);
    entries.filter_map(|line| line.split(' ').nth(2).map(String::from)).collect()
}

#[test]
fn any_ids_and_weights_come_back() {
    let (folder, formats) = (Folder::new(), vec![Format::EdgeList, Format::Csv, Format::EdgeList, Format::Tsv]);
    for_all(600, (any_graph(), select(formats), any::<bool>()), |(graph, format, has_nodes)| {
        let ((text, notes), mut options) = (written(&graph, format), ReadOptions::default());
        options.directed = notes.iter().any(|note| note.contains("`directed: false`")).then_some(false);
        let mut nodes = Vec::new();
        if has_nodes {
            io::write_nodes_to(&mut nodes, &graph, &[], &WriteOptions::default().format(format)).unwrap();
            options = options.nodes(folder.file("nodes", &nodes));
        }
        let context = format!("{text:?} with {:?}", String::from_utf8_lossy(&nodes));
        let copy = crate::try_read(&text, &options).unwrap_or_else(|error| panic!("{context}: {error}")).graph;
        assert_eq!((edges(&copy), copy.weight_kind()), (edges(&graph), graph.weight_kind()), "{context}");
        assert_eq!(exact_weights(&copy), exact_weights(&graph), "{context}");
        if options.nodes.is_some() {
            let filled = |graph: &Graph| {
                let columns = graph.columns().map(|(_, column)| cells(Some(column)));
                columns.filter(|cells| !cells.concat().is_empty()).collect::<Vec<_>>()
            };
            assert_eq!((ids(&copy), filled(&copy)), (ids(&graph), filled(&graph)), "{context}");
        }
    });
}

#[test]
fn tables_from_the_last_release_open_whole() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files/tables/stored");
    let open = |name: &str, options: ReadOptions| io::read(folder.join(name), &options).unwrap().graph;
    let original = open("graph.json", ReadOptions::default());
    for (name, nodes) in [("edges.csv", "nodes.csv"), ("edges.tsv", "nodes.tsv")] {
        assert_kept(&original, &open(name, ReadOptions::default().directed(false).nodes(folder.join(nodes))), name);
    }
    assert_eq!(edges(&open("edges.txt", ReadOptions::default())), edges(&original));
    assert_eq!(edges(&read("# Directed graph\na|1 b\n").graph), "a|1>b");
    assert_eq!(read("# Directed graph\nann bob\ncy dee\ndee eve\n").graph.edge_count(), 3);
    assert_eq!(edges(&read("# Undirected graph\nsource,target\na,b\n").graph), "a-b");
}

#[test]
fn names_are_written_bare_and_formulas_are_counted() {
    let graph =
        Graph::directed(4, [(0, 1), (2, 3)]).unwrap().with_ids(["@ann", "@types/node", "@sum(1)", "=x"]).unwrap();
    let (text, notes) = written(&graph, Format::Csv);
    assert_eq!(text, "source,target\n@ann,@types/node\n'@sum(1),'=x\n");
    assert!(notes.len() == 1 && notes[0].starts_with("put ' before 2 cells"), "{notes:?}");
    assert_eq!(ids(&read("source,target\n'@ann,@ann\n").graph), ["@ann"]);
}

#[test]
fn a_table_states_direction_and_the_kind_of_weights() {
    let roads = |edges: &[(u32, u32)]| {
        let graph = Graph::undirected(2, edges.iter().copied()).unwrap();
        graph.with_weights(vec![2.5; edges.len()]).unwrap().weights_are(WeightKind::Lengths)
    };
    let (text, notes) = written(&roads(&[(0, 1)]), Format::Csv);
    assert!(text == "source,target,length\n0,1,2.5\n" && notes[0].contains("`directed: false`"), "{text}{notes:?}");
    let roads = roads(&[(0, 1), (1, 0)]).with_edge_column("type", Column::from_text(["lane"; 2])).unwrap();
    let copy = read(written(&roads, Format::Csv).0).graph;
    assert_eq!((edges(&copy), cells(copy.edge_column("type"))), ("0-1:2.5 1-0:2.5".into(), vec!["lane".into(); 2]));
}

#[test]
fn an_edge_list_is_bare_or_a_note_says_who_cannot_read_it() {
    let list = |ids: [&str; 3], directed: bool| {
        let edges = [(0, 1), (1, 2)];
        let graph = if directed { Graph::directed(3, edges) } else { Graph::undirected(3, edges) };
        written(&graph.unwrap().with_ids(ids).unwrap(), Format::EdgeList)
    };
    assert_eq!(list(["a|1", "b", "c"], true), ("a|1 b\nb c\n".into(), vec![]));
    let (text, notes) = list(["a", "b", "c"], false);
    assert_eq!(text, "# Undirected graph\n# source target\na b\nb c\n");
    assert!(notes[0].contains("igraph cannot skip them"));
    assert!(list(["C#", "b", "c"], true).1[0].starts_with("networkx takes the # in ids such as \"C#\""));
    assert!(list(["a", "New York", "c"], true).1[0].starts_with("ids such as \"New York\" need quotes"));
}

#[test]
fn a_nul_character_is_refused_and_not_written() {
    let (folder, graph) = (Folder::new(), Graph::directed(2, [(0, 1)]).unwrap().with_ids(["a\0", "b"]).unwrap());
    for name in ["g.csv", "g.txt"] {
        assert_fails(io::write_graph(folder.path(name), &graph, &WriteOptions::default()), "NUL character");
        assert!(!folder.path(name).exists());
    }
}
