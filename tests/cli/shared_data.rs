//! Public graph files from many tools, through the command line, against counts and PageRank from networkx.

use std::process::Command;

use serde_json::Value;
use springfield::io::{ReadOptions, read};

use crate::common::shared_data;
use crate::support::{Folder, ends_with, json};

/// The program on the file `name`, with flags only for what the file cannot say.
fn command(folder: &Folder, verb: &str, name: &str, expected: &Value) -> Command {
    let mut command = folder.command(verb);
    command.arg(shared_data(name));
    if expected["directed_from"] == "assumed" && expected["directed"] == false {
        command.arg("--undirected");
    }
    if expected["format"] == "adjacency-list" {
        command.args(["--format", "adjacency-list"]);
    }
    if let Some(column) = expected["columns"][2].as_str().filter(|name| !name.eq_ignore_ascii_case("weight")) {
        command.args(["--weight", column]);
    }
    // The expected scores take all weights so.
    if expected["weighted"] == true {
        command.args(["--weights-are", "strengths"]);
    }
    if let Some(table) = expected["node_table"].as_str() {
        command.arg("--nodes").arg(shared_data(table));
    }
    command
}

#[test]
#[ignore = "needs ../shared/data"]
fn every_file_gives_its_counts_and_pagerank() {
    let index = std::fs::read_to_string(shared_data("expected.json")).unwrap();
    let folder = Folder::new();
    for (name, expected) in json(&index)["files"].as_object().unwrap() {
        let info = json(&ends_with(0, command(&folder, "info", name, expected).arg("--json")).out);
        for key in ["format", "directed", "nodes", "edges", "self_loops", "duplicate_edges", "weighted"] {
            assert_eq!(info[key], expected[key], "{key} of {name}");
        }
        let mut analyze = command(&folder, "analyze", name, expected);
        analyze.args(["pagerank", "-o", "ranked.graphml"]);
        let Some(top) = expected["pagerank_top5"].as_array() else {
            assert!(ends_with(1, &mut analyze).err.contains("weight"), "{name} has a negative weight");
            continue;
        };
        ends_with(0, &mut analyze);
        let graph = read(folder.path("ranked.graphml"), &ReadOptions::default()).unwrap().graph;
        for pair in top {
            let node = graph.index_of(pair[0].as_str().unwrap()).unwrap();
            let score = graph.column("pagerank").unwrap().number(node as usize).unwrap();
            assert!((score / pair[1].as_f64().unwrap() - 1.0).abs() < 1e-4, "{name}: {score} for {pair}");
        }
    }
}
