//! Other tools read what we write. `scripts/test` installs them.

use std::process::Command;

use serde_json::{Value, json};
use springfield::io::{self, WriteOptions};

use crate::round_trips::{DOCUMENTS, any_graph};
use crate::{Folder, examples, samples};

#[test]
fn any_graph_opens_in_other_tools_or_a_note_says_why_not() {
    let (folder, mut files) = (Folder::new(), Vec::new());
    for (round, graph) in examples(60, any_graph()).into_iter().enumerate() {
        for format in DOCUMENTS {
            let path = folder.path(&format!("{round}.{format}"));
            if let Ok(written) = io::write_graph(&path, &graph, &WriteOptions::default()) {
                files.push(json!([path, graph.node_count(), graph.edge_count(), written.notes]));
            }
        }
    }
    assert!(files.len() > 250);
    let index = folder.file("index", Value::from(files).to_string());
    let output = Command::new("python3").args(["-c", include_str!("open_elsewhere.py")]).arg(index).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn networkx_reads_back_ids_edges_and_attributes() {
    let (folder, graph) = (Folder::new(), samples::awkward(true));
    for name in ["g.gexf", "g.graphml", "g.gml", "g.json"] {
        io::write_graph(folder.path(name), &graph, &WriteOptions::default()).unwrap();
        let output = Command::new("python3")
            .args(["-c", include_str!("read_with_networkx.py")])
            .arg(folder.path(name))
            .output()
            .unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
        let found: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(found["nodes"].as_object().unwrap().len(), graph.node_count());
        for node in 0..graph.node_count() {
            for (column, cells) in graph.columns() {
                let (theirs, ours) = (&found["nodes"][&*graph.id(node as u32)][column], cells.text(node));
                match cells.is_numeric() {
                    true => assert_eq!(
                        theirs.to_string().parse::<f64>().ok(),
                        ours.map(|text| text.parse().unwrap()),
                        "{name}"
                    ),
                    false => assert_eq!(theirs.as_str(), ours.as_deref(), "{column} in {name}"),
                }
            }
        }
        let theirs = found["edges"].as_array().unwrap();
        assert_eq!(theirs.len(), graph.edge_count());
        for (edge, ends) in graph.edges().iter().enumerate() {
            let described =
                json!([graph.id(ends[0]), graph.id(ends[1]), graph.edge_column("note").unwrap().text(edge)]);
            let weight = graph.weights().unwrap()[edge];
            assert!(
                theirs.iter().any(|found| found[0] == described && found[1].as_f64().unwrap() as f32 == weight),
                "{described} in {name}"
            );
        }
    }
}
