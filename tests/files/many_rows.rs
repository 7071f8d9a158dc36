//! Tables long enough to be read in parts give what one pass over the rows would, on any number of threads.

use std::collections::HashMap;

use springfield::io::{self, Loaded, ReadOptions};
use springfield::{Column, Graph, Table};

use crate::{Folder, assert_fails, assert_refused, cells, ids, read, try_read};

/// Ends that repeat, with new ones all the way down.
fn ends(rows: usize) -> Vec<[String; 2]> {
    (0..rows).map(|row| [row * 7919 % (row / 3 + 1), row * row % 1009].map(|node| format!("né{node:x}"))).collect()
}

#[track_caller]
fn assert_numbered_as_they_come(graph: &Graph, ends: &[[String; 2]]) {
    let (mut nodes, mut names) = (HashMap::new(), Vec::new());
    let mut number = |id: &String| {
        *nodes.entry(id.clone()).or_insert_with(|| {
            names.push(id.clone());
            names.len() as u32 - 1
        })
    };
    let edges: Vec<[u32; 2]> = ends.iter().map(|ends| ends.each_ref().map(&mut number)).collect();
    assert!(graph.edges() == edges && ids(graph) == names);
    assert!((0..).zip(&names).all(|(node, name)| graph.index_of(name) == Some(node)));
    assert_eq!(graph.index_of("nobody"), None);
}

fn notes_of(loaded: &Loaded) -> Vec<String> {
    loaded.summary.notes.iter().map(ToString::to_string).collect()
}

#[test]
fn cells_that_span_lines_and_look_like_rows_stay_cells() {
    let (ends, mut text) = (ends(9_000), String::from("from,to,weight,text\n"));
    // The long ones cover whole parts, and there is more than one round of those.
    let note = |row: usize| match row % 3_000 {
        1_500 => "x,y,1,\"\n,,,,,,,\n# no comment\n".repeat(9_000),
        row if row % 2 == 0 => format!("a,b,2,\nc,\"{row}\",\n\n"),
        _ => String::new(),
    };
    for (row, [from, to]) in ends.iter().enumerate() {
        let weight = if row % 1_000 == 999 { String::new() } else { format!("{row}.5") };
        text += &format!("\"{from}\", {to},{weight},\"{}\"\r\n", note(row).replace('"', "\"\""));
        text += ["# a comment\n", "from,to,weight,text\n", "\n"].get(row % 900).filter(|_| row > 3).unwrap_or(&"");
    }
    for threads in [1, 3] {
        let loaded = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| read(&text));
        assert_numbered_as_they_come(&loaded.graph, &ends);
        let weights = (0..ends.len()).map(|row| if row % 1_000 == 999 { 1.0 } else { row as f32 + 0.5 });
        assert!(weights.eq(loaded.graph.weights().unwrap().iter().copied()));
        assert!((0..ends.len()).map(note).eq(cells(loaded.graph.edge_column("text"))));
        let notes = ["skipped 9 comment lines among the rows", "skipped 9 repeated headers among the rows"];
        assert_eq!(notes_of(&loaded), [notes[0], notes[1], "9 edges without a weight got weight 1"]);
    }
}

#[test]
fn the_first_fault_is_the_one_that_is_named() {
    let table = |changes: &[(usize, &str)]| {
        let mut lines: Vec<_> = ends(5_000).iter().map(|[from, to]| format!("{from},{to},2,Directed")).collect();
        changes.iter().for_each(|&(line, text)| lines[line - 2] = text.to_owned());
        format!("source,target,weight,type\n{}\n", lines.join("\n"))
    };
    assert_refused(table(&[(2_500, "a,,1"), (4_900, "a,b,1,Directed,5")]), ":2500: the row \"a,,1\" has no target");
    assert_refused(table(&[(3_000, "a,b,1,Sideways"), (4_900, "a,,1")]), ":3000: the type \"Sideways\"");
    assert_refused(table(&[(2_000, "a,b,heavy"), (4_000, "a,b,light")]), ":2000: \"weight\" is \"heavy\"");
    assert_refused(table(&[(4_000, "\"a,b,1")]), ":4000: a quote opens a cell");
    let mixed = read(table(&[(4_000, "a,b,3,Undirected"), (4_001, "b,c,1")])).graph;
    assert_eq!(mixed.edges()[5_000..], [["b", "a"].map(|id| mixed.index_of(id).unwrap())]);

    let mut bytes = table(&[(3_333, "a,b~,1")]).into_bytes();
    let place = bytes.iter().position(|&byte| byte == b'~').unwrap();
    for (byte, expected) in [(0xff, ":3333: this is not UTF-8 text;"), (0, ":3333: this is not UTF-8 text (it has")] {
        bytes[place] = byte;
        assert_refused(&bytes, expected);
    }
}

#[test]
fn dictionaries_and_late_cells_keep_their_rows() {
    let ends = ends(4_000);
    let list = |third: fn(usize) -> String| {
        let lines = ends.iter().enumerate().map(|(row, [from, to])| format!("{from} {to} {}\n", third(row)));
        try_read(lines.collect::<String>(), &ReadOptions::default().header(false)).unwrap().graph
    };
    let graph = list(|row| format!("{{'weight': {row}, 'is_even': {}}}", ["True", "False"][row % 2]));
    assert_numbered_as_they_come(&graph, &ends);
    assert!((0..4_000).map(|row| row as f32).eq(graph.weights().unwrap().iter().copied()));
    assert_eq!(cells(graph.edge_column("is_even"))[3_998..], ["true", "false"]);
    let graph = list(|row| if row == 3_500 { "7".into() } else { String::new() });
    assert_eq!(graph.weights().unwrap()[3_499..3_502], [1.0, 7.0, 1.0]);
}

#[test]
fn typed_columns_of_names() {
    let mut ends = ends(70_000);
    let of = |ends: &[[String; 2]]| {
        let [from, to] = [0, 1].map(|end| Column::from_text(ends.iter().map(|ends| &ends[end])));
        Graph::from_tables(&Table::new([("source", from), ("target", to)])?, None, &ReadOptions::default())
    };
    assert_numbered_as_they_come(&of(&ends).unwrap().graph, &ends);
    ends.truncate(5_000);
    (ends[2_500][1], ends[4_000][0]) = Default::default();
    assert_fails(of(&ends), "row 2500 (from 0): the row has no target");
}

#[test]
fn integers_with_blank_lines_between_them() {
    let lines = (0..9_000).map(|row| format!("{row},{},{row}.5\n{}", row + 1, if row == 4_000 { "\n" } else { "" }));
    let graph = read(format!("source,target,weight\n{}", lines.collect::<String>().trim_end())).graph;
    assert!((0..9_000).map(|row| [row, row + 1]).eq(graph.edges().iter().copied()));
    assert!((0..9_000).map(|row| row as f32 + 0.5).eq(graph.weights().unwrap().iter().copied()));
}

#[test]
fn vectors_with_labels() {
    let rows: String = (0..5_000).map(|row| format!("n{row},{row}.5,1.25,{}\n", ["odd", ""][row % 2])).collect();
    let of = |last: &str| {
        let text = format!("id,x1,x2,kind\n{rows}{last}");
        io::read_vectors(Folder::new().file("vectors.csv", text), &ReadOptions::default(), false)
    };
    let vectors = of("total,1.5,2,").unwrap();
    assert!((0..5_000).flat_map(|row| [row as f32 + 0.5, 1.25]).chain([1.5, 2.0]).eq(vectors.values));
    assert_eq!(ids(&vectors.nodes)[4_999..], ["n4999", "total"]);
    assert_eq!(cells(vectors.nodes.column("kind"))[4_998..], ["odd", "", ""]);
    assert_fails(of("total,12500000,6250,"), ":5002: the row is the total");
    assert_fails(of("last,1.5,,"), ":5002: the vector has no value");
}
