//! Scenes in which jobs and outputs use the graph of the neighbours.

use std::fs;

use springfield::io;
use springfield::scene::{Registry, Report, Scene};

use crate::support::*;

/// Runs the scene as it prints, with `DIR` for a folder that has `v.npy`. Returns the text of `out.csv` too.
fn run(text: &str) -> springfield::Result<(Report, String)> {
    let folder = tempfile::tempdir().unwrap();
    io::write_npy(folder.path().join("v.npy"), &[6, 1], &[0.0, 1.0, 3.0, 100.0, 101.0, 103.0]).unwrap();
    fs::write(folder.path().join("kinds.csv"), "kind\na\nb\nc\nd\ne\nf\n").unwrap();
    let scene = Scene::parse(&text.replace("DIR", folder.path().to_str().unwrap()), &Registry::default())?;
    let printed = Scene::parse(&scene.to_string(), &Registry::default())?;
    assert_eq!(printed.to_string(), scene.to_string());
    Ok((printed.run_on(&mut engine(), |_| {})?, fs::read_to_string(folder.path().join("out.csv")).unwrap()))
}

#[test]
fn a_job_between_others_is_a_graph_and_each_runs_once() {
    let (report, table) = run(r#"Scene(
        arrays: { "v": File(path: "DIR/v.npy") },
        jobs: [
            (name: "doubled", run: Scal(alpha: 2.0), inputs: { "x": "v" }),
            (name: "near", run: NearestNeighbors(neighbors: 1), inputs: { "vectors": "doubled" }),
            (name: "part", run: Components(), graph: "near"),
            (name: "total", run: Asum(), inputs: { "x": "near" }),
        ],
        outputs: [Table(path: "DIR/out.csv")],
    )"#)
    .unwrap();
    assert_eq!(report.jobs.iter().map(|job| &*job.name).collect::<Vec<_>>(), ["doubled", "near", "part", "total"]);
    assert_eq!(table, "id,part\n0,0\n1,0\n2,0\n3,1\n4,1\n5,1\n");
}

#[test]
fn a_file_of_vectors_is_a_graph_with_nodes_and_filters() {
    let (_, table) = run(r#"Scene(
        graphs: { "g": Vectors(
            path: "DIR/v.npy", nodes: "DIR/kinds.csv", run: NearestNeighbors(neighbors: 1), filters: [Degree(min: 2)],
        ) },
        outputs: [Table(path: "DIR/out.csv")],
    )"#)
    .unwrap();
    assert_eq!(table, "id,kind\n1,b\n4,e\n");
}

#[test]
fn a_job_that_makes_no_graph_of_vectors_is_refused() {
    let error = run(r#"Scene(graphs: { "g": Vectors(path: "DIR/v.npy", run: PageRank()) })"#).unwrap_err();
    assert!(error.to_string().contains("makes no graph of vectors"), "{error}");
}

#[test]
fn a_search_for_queries_is_no_graph() {
    let error = run(r#"Scene(
        arrays: { "v": File(path: "DIR/v.npy") },
        jobs: [(run: NearestNeighbors(), inputs: { "vectors": "v", "queries": "v" }), (run: Components())],
    )"#);
    assert!(error.unwrap_err().to_string().contains("the scene has no `graphs`"));
}
