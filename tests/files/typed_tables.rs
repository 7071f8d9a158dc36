//! A table built in Rust gives what the same table gives as CSV, and keeps its types.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use springfield::io::{self, Format, Loaded, ReadOptions, WriteOptions};
use springfield::{Column, Error, Graph, Table};

use crate::{Folder, assert_fails, cells, edges, for_all, ids, try_read};

/// Each column with the narrowest type that holds it, as a data frame would read it.
fn typed(csv: &str) -> Table {
    let rows: Vec<Vec<&str>> = csv.lines().map(|line| line.split(',').collect()).collect();
    let column = |at: usize| {
        let cells = || rows[1..].iter().map(move |row| row[at]);
        let all = |fits: fn(&str) -> bool| cells().all(|cell| cell.is_empty() || fits(cell));
        if all(|cell| cell.parse::<i64>().is_ok()) {
            Column::from_integers(cells().map(|cell| cell.parse::<i64>().ok()))
        } else if all(|cell| cell.parse::<u64>().is_ok()) {
            Column::from_unsigned(cells().map(|cell| cell.parse::<u64>().ok()))
        } else if all(|cell| cell.parse::<f64>().is_ok()) {
            Column::from_numbers(cells().map(|cell| cell.parse().unwrap_or(f64::NAN)))
        } else {
            Column::from_text(cells())
        }
    };
    Table::new(rows[0].iter().enumerate().map(|(at, &name)| (name, column(at)))).unwrap()
}

fn written(graph: &Graph, format: Format) -> String {
    let mut bytes = Vec::new();
    io::write_graph_to(&mut bytes, graph, &WriteOptions::default().format(format)).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// The whole graph and its summary but for the format, or `None` if it was refused.
fn outcome(loaded: springfield::Result<Loaded>) -> Option<(String, String)> {
    let Loaded { graph, summary, .. } = loaded.ok()?;
    Some((written(&graph, Format::GraphMl), summary.to_string().split_once(':').unwrap().1.to_owned()))
}

#[track_caller]
fn assert_as_csv(edges: &str, nodes: Option<&str>, options: &ReadOptions) -> bool {
    let (folder, mut with_file) = (Folder::new(), options.clone().header(true));
    with_file.nodes = nodes.map(|nodes| folder.file("nodes", nodes));
    let expected = outcome(try_read(edges, &with_file))
        .map(|(graph, summary)| (graph, summary.replace(folder.path("nodes").to_str().unwrap(), "the node table")));
    let found = outcome(Graph::from_tables(&typed(edges), nodes.map(typed).as_ref(), options));
    assert_eq!(found, expected, "{edges}");
    found.is_some()
}

#[test]
fn the_rules_are_those_of_csv() {
    let plain = ReadOptions::default();
    for table in [
        "weight,target,source\n0.1,b,a\n,c,b\n",
        "from,to,distance,road\n30,10,2.5,A1\n10,20,4,\n",
        "from,to,distance\n3,1,2.5\n1,2,\n",
        "Source,Target,Type,Weight\n1,2,Directed,1\n2,3,Undirected,2\n",
        ",src,dst,count\n0,5000000000,7,3\n1,7,9,4\n",
        "source,target\n-1,2\n2,3\n",
        "source,target\n18446744073709551615,2\n",
        "paper,author\n1,2\n2,3\n",
        ":START_ID(Actor),:END_ID(Film),weight:float\n1,1,0.5\n",
        "_id,name,_start,_end,_type\n1,ann,,,\n2,bo,,,\n,,1,2,KNOWS\n",
        ",a,b\na,0,2\nb,1.5,0\n",
        "source,target\nNA,b\n",
    ] {
        assert!(assert_as_csv(table, None, &plain), "{table}");
    }
    for table in ["year,exporter,importer\n1990,a,b\n1991,b,c\n", "source,target\n1,\n", "from,to,weight\n1,2,x\n"] {
        assert!(!assert_as_csv(table, None, &plain), "{table}");
    }
    let options = plain.clone().source_column("3").weight("N").directed(false).merge_edges(true);
    assert!(assert_as_csv("n,to,by\n1,a,b\n2,b,a\n4,b,a\n", None, &options));

    for nodes in ["label,id,age\nTwo,2,30\nNine,9,\n", ",x,y\n0,0.5,1.5\n1,NA,20\n2,30,40\n"] {
        assert!(assert_as_csv("source,target\n1,2\n2,3\n", Some(nodes), &plain), "{nodes}");
    }
    for nodes in ["id,age\n1,2\n1,3\n", "id,age\n7,20\n"] {
        assert!(!assert_as_csv("source,target\n1,2\n", Some(nodes), &plain), "{nodes}");
    }
}

#[test]
fn any_table_reads_as_its_csv() {
    let names = select(Vec::from_iter("source target from to weight value cost type id year user note".split(' ')));
    let kinds = ["1 2 3 4", "7 9007199254740993 -2 1", "0.5 2 -1.25 0.1", "ann bo cy dee", "Directed Undirected"];
    let column = (names, select(kinds.to_vec()), vec(option::weighted(0.97, 0..4usize), 6));
    for_all(600, (vec(column, 2..5), option::of(any::<bool>())), |(columns, directed)| {
        let cell = |cells: &'static str, pick: Option<usize>| pick.and_then(|pick| cells.split(' ').cycle().nth(pick));
        let mut lines = vec![Vec::from_iter(columns.iter().map(|column| column.0)).join(",")];
        let row = |row: usize| Vec::from_iter(columns.iter().map(|it| cell(it.1, it.2[row]).unwrap_or(""))).join(",");
        // Text passes over a row that is empty.
        lines.extend((0..6).map(row).filter(|line| line.contains(char::is_alphanumeric)));
        let mut options = ReadOptions::default();
        options.directed = directed;
        assert_as_csv(&lines.join("\n"), None, &options);
    });
}

#[test]
fn types_survive() {
    let edge_table = Table::new([
        ("source", Column::from_integers([i64::MAX, 5])),
        ("target", Column::from_unsigned([5, (1 << 53) + 1])),
        ("weight", Column::from_numbers([0.1f32, 2.0])),
        ("tweet", Column::from_integers([None, Some(i64::MIN + 1)])),
        ("zip", Column::from_text(["10115", "20095"])),
    ]);
    let nodes = [
        ("id", Column::from_integers([5])),
        ("seen", Column::from_booleans([true])),
        ("hash", Column::from_unsigned([u64::MAX])),
    ];
    let loaded = Graph::from_tables(&edge_table.unwrap(), Some(&Table::new(nodes).unwrap()), &ReadOptions::default());
    let graph = loaded.unwrap().graph;
    assert_eq!(ids(&graph), ["5", "9007199254740993", "9223372036854775807"]);
    assert_eq!(cells(graph.column("hash")), ["18446744073709551615", "", ""]);
    let json = written(&graph, Format::Json);
    for member in [r#""seen": true"#, r#""weight": 0.1, "zip": "10115""#, r#""tweet": -9223372036854775807"#] {
        assert!(json.contains(member), "{json}");
    }
    let export = ["_id", "zip", "_start", "_end"].into_iter().zip([["1", ""], ["10115", ""], ["", "1"], ["", "1"]]);
    let export = Table::new(export.map(|(name, cells)| (name, Column::from_text(cells)))).unwrap();
    let graph = Graph::from_tables(&export, None, &ReadOptions::default()).unwrap().graph;
    assert!(!graph.column("zip").unwrap().is_numeric());
}

#[test]
fn cells_are_never_taken_for_the_syntax_of_text() {
    let table = typed("source,target\n#b,c\nb,c\n'=x,\"q\"\nsource,target\n");
    let graph = Graph::from_tables(&table, None, &ReadOptions::default()).unwrap().graph;
    assert_eq!(edges(&graph), "#b>c b>c '=x>\"q\" source>target");
}

#[test]
fn errors_name_the_table_and_the_row() {
    let plain = ReadOptions::default();
    let read = |edges: &str, nodes: Option<&str>| Graph::from_tables(&typed(edges), nodes.map(typed).as_ref(), &plain);
    assert_fails(read("from,to\n1,2\n3,\n", None), "the edge table: row 1 (from 0): the row has no target in \"to\"");
    assert_fails(read("from,to,weight\n1,2,1e39\n", None), "row 0 (from 0): \"weight\" is \"1e39\", which is past");
    assert_fails(read("from,to\n1,2\n", Some("id\n1\n1\n")), "the node table: row 1 (from 0): a second row");
    assert_fails(read("from\n1\n", None), "has no target");
    assert_fails(Graph::from_tables(&Table::default(), None, &plain.clone().delimiter(';')), "do not apply");
    let uneven = Table::new([("a", Column::from_integers([1])), ("b", Column::from_integers([1, 2]))]);
    assert!(matches!(uneven, Err(Error::InvalidArgument { .. })));
}

#[test]
fn no_table_panics() {
    let column = (select(vec!["", "a", "b", "id", "source", "target", "weight", "type", "x", "y"]), 0..5usize);
    let table = (vec((column, vec(0..4usize, 3)), 0..4), 0..4usize).prop_map(|(columns, rows)| {
        let column = |((name, kind), picks): ((&'static str, usize), Vec<usize>)| {
            let picks = picks[..rows].iter().copied();
            let cells = match kind {
                0 => Column::from_text(picks.map(|pick| ["", "a", "b", "1"][pick])),
                1 => Column::from_integers(picks.map(|pick| [None, Some(0), Some(1), Some(i64::MIN)][pick])),
                2 => Column::from_unsigned(picks.map(|pick| [None, Some(0), Some(1), Some(u64::MAX)][pick])),
                3 => Column::from_numbers(picks.map(|pick| [f64::NAN, 1.0, 0.5, 1e300][pick])),
                _ => Column::from_booleans(picks.map(|pick| (pick > 0).then_some(pick > 1))),
            };
            (name, cells)
        };
        Table::new(columns.into_iter().map(column)).unwrap()
    });
    for_all(1500, (table.clone(), option::of(table)), |(edge_table, nodes)| {
        if let Ok(Loaded { graph, .. }) = Graph::from_tables(&edge_table, nodes.as_ref(), &ReadOptions::default()) {
            let copy = try_read(written(&graph, Format::GraphMl), &ReadOptions::default()).unwrap().graph;
            assert_eq!((ids(&copy), edges(&copy)), (ids(&graph), edges(&graph)));
        }
    });
}

#[test]
fn a_row_of_a_matrix_may_be_empty() {
    let graph = Graph::from_tables(&typed(",,a\n,,\na,2,0\n"), None, &ReadOptions::default()).unwrap().graph;
    assert_eq!((edges(&graph).as_str(), graph.node_count()), ("a>:2", 2));
}

#[test]
fn whole_floats_are_the_ids_that_integers_are() {
    let ends = [("source", Column::from_numbers([10.0, 2.0])), ("target", Column::from_integers([2, 3]))];
    let nodes = Table::new([("id", Column::from_numbers([3.0])), ("age", Column::from_integers([30]))]).unwrap();
    let graph = Graph::from_tables(&Table::new(ends).unwrap(), Some(&nodes), &ReadOptions::default()).unwrap().graph;
    assert_eq!((edges(&graph).as_str(), cells(graph.column("age"))[0].as_str()), ("10>2 2>3", "30"));
}
