//! The measures through `springfield analyze`, with the validations of LDBC Graphalytics.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// Built beside the tests, unless they were carried to another machine.
fn start(arguments: &[&str], input: &str) -> Child {
    let program = std::env::var("SPRINGFIELD").unwrap_or(env!("CARGO_BIN_EXE_springfield").into());
    let mut command = Command::new(program);
    let mut child =
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // It may refuse its flags before it reads.
    child.stdin.take().unwrap().write_all(input.as_bytes()).ok();
    child
}

/// The exit code, standard output and standard error.
fn run(arguments: &[&str], input: &str) -> (i32, String, String) {
    let output = start(arguments, input).wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn analyze(flags: &str, edges: &str) -> (i32, String, String) {
    run(&["analyze", "-"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>(), edges)
}

/// Each id's first value.
fn by_id<'a>(lines: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, f64> {
    let row = |line: &'a str| {
        let mut cells = line.split([',', ' ']);
        let (id, cell) = (cells.next().unwrap(), cells.next().unwrap());
        (id, if matches!(cell, "" | "9223372036854775807") { f64::INFINITY } else { cell.parse().unwrap() })
    };
    lines.map(row).collect()
}

#[test]
fn unreached_nodes_are_empty_and_an_unknown_source_is_named() {
    let edges = "source,target\np,q\nr,s\n";
    assert_eq!(
        analyze("bfs sssp --source p", edges).1,
        "id,bfs,bfs_parent,sssp,sssp_parent\np,0,,0,\nq,1,p,1,p\nr,,,,\ns,,,,\n"
    );
    assert!(
        matches!(analyze("bfs --source z", edges), (1, _, said) if said.contains("--source") && said.contains("\"z\""))
    );
    assert!(matches!(analyze("bfs", edges), (2, _, said) if said.contains("--source")));
}

#[test]
fn each_measure_has_its_shape() {
    let edges = "source,target,weight\na,b,1\nb,c,2\nc,a,4\nc,d,1\n";
    let (_, table, said) = analyze("strong-components communities core triangles --resolution 0", edges);
    assert_eq!(table, "id,strong_components,communities,core,triangles\na,0,0,2,1\nb,0,0,2,1\nc,0,0,2,1\nd,1,0,1,0\n");
    assert!(said.contains("2 strong components") && said.contains("1 community, modularity 1.0000"), "{said}");
    assert_eq!(analyze("all-pairs", edges).1, "0,1,3,4\n6,0,2,3\n4,5,0,1\n,,,0\n");
    let forest = analyze("spanning-forest", edges).1;
    assert_eq!(
        forest.lines().filter_map(|line| line.rsplit(',').next()).collect::<Vec<_>>(),
        ["spanning_forest", "1", "1", "0", "1"]
    );
}

#[test]
fn strong_ties_are_not_long_ones() {
    let edges = "A,B,10\nB,C,10\nA,C,1\n";
    assert_eq!(analyze("closeness --undirected", edges).1, "id,closeness\nA,1\nB,1\nC,1\n");
}

#[test]
fn the_forest_compares_every_digit() {
    let (_, table, said) =
        analyze("spanning-forest", "source,target,weight\na,b,1700000060\nb,c,1700000001\nc,a,1700000002\n");
    assert_eq!(table.lines().skip(1).filter_map(|line| line.rsplit(',').next()).collect::<Vec<_>>(), ["0", "1", "1"]);
    assert!(said.contains("total weight 3400000003"), "{said}");
}

#[test]
fn every_printed_digit_is_right() {
    let path: String = (0..1000).map(|node| format!("{node},{},100001\n", node + 1)).collect();
    let table = analyze("sssp --source 0", &format!("source,target,weight\n{path}")).1;
    assert_eq!(table.lines().last(), Some("1000,100001000,999"));

    let edges = "source,target,weight\na,b,0.1\nb,c,0.2\nc,d,16777216\nd,e,1\n";
    let table = analyze("sssp degree harmonic closeness --source a", edges).1;
    let column = |place| table.lines().skip(1).map(|line| line.split(',').nth(place).unwrap()).collect::<Vec<_>>();
    assert_eq!(column(1), ["0", "0.1", "0.3", "16777216.3", "16777217.3"]);
    assert_eq!(column(6), ["0.1", "0.3", "16777216.2", "16777217", "1"]);
    assert_eq!(column(7), ["0", "1", "1.5", "1.833333333", "2.083333333"]);
    assert_eq!(column(8), ["0", "0.25", "0.3333333333", "0.375", "0.4"]);
}

#[test]
fn all_pairs_are_written_with_every_digit() {
    let edges = "source,target,weight\na,b,16777217\nb,c,0.1\n";
    assert_eq!(analyze("all-pairs", edges).1, "0,16777217,16777217.1\n,0,0.1\n,,0\n");

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("distances.npy");
    let written = |edges| {
        assert_eq!(run(&["analyze", "-", "all-pairs", "-o", path.to_str().unwrap()], edges).0, 0);
        std::fs::read(&path).unwrap()
    };
    let rows = [[0.0, 16777217.0, 16777217.1], [f64::INFINITY, 0.0, 0.1], [f64::INFINITY, f64::INFINITY, 0.0]];
    let bytes = written(edges);
    assert!(bytes.ends_with(&rows.concat().into_iter().flat_map(f64::to_le_bytes).collect::<Vec<_>>()));
    assert!(String::from_utf8_lossy(&bytes).contains("'<f8', 'fortran_order': False, 'shape': (3, 3"));
    assert!(String::from_utf8_lossy(&written("source,target,weight\na,b,2\n")).contains("'<f4'"));
}

#[test]
fn a_slow_centrality_names_its_sampled_form() {
    let path: String = (0..100_000).map(|node| format!("{node} {}\n", node + 1)).collect();
    let mut child = start(&["analyze", "-", "betweenness"], &path);
    let said = BufReader::new(child.stderr.take().unwrap())
        .lines()
        .map_while(Result::ok)
        .find(|line| line.contains("--samples"));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(said.is_some_and(|line| line.starts_with("note: betweenness searches from every node")));
}

mod shared_data {
    use super::*;
    use crate::common::shared_data;

    #[test]
    #[ignore = "needs ../shared/data"]
    fn all_ldbc_validations_pass() {
        let folder = shared_data("ldbc");
        let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
        let tests: Value = serde_json::from_str(&read("params.json")).unwrap();
        assert_eq!(tests["tests"].as_array().unwrap().len(), 24);
        for test in tests["tests"].as_array().unwrap() {
            let (algorithm, input) =
                (test["algorithm"].as_str().unwrap(), folder.join(test["input"].as_str().unwrap()));
            let (measure, tolerance) = match algorithm {
                "cdlp" => ("label-propagation", 0.0),
                "lcc" => ("clustering", 1e-4),
                "pr" => ("pagerank --no-weights", 1e-4),
                "sssp" => ("sssp", 1e-4),
                "wcc" => ("components", 0.0),
                other => (other, 0.0),
            };
            let mut flags =
                format!("{measure} {}", if test["directed"] == true { "--directed" } else { "--undirected" });
            if input.extension().is_none() {
                flags += " --format adjacency-list";
            }
            flags.extend(test["params"].as_object().unwrap().iter().map(|(name, value)| format!(" --{name} {value}")));
            let arguments: Vec<_> = ["analyze", input.to_str().unwrap()].into_iter().chain(flags.split(' ')).collect();
            let (code, table, said) = run(&arguments, "");
            assert_eq!(code, 0, "{arguments:?}: {said}");

            let expected = read(test["output"].as_str().unwrap());
            let (actual, expected) = (by_id(table.lines().skip(1)), by_id(expected.lines()));
            assert!(actual.keys().eq(expected.keys()), "{arguments:?}");
            for (id, &value) in &expected {
                let agrees = match algorithm {
                    "wcc" => expected.iter().all(|(other, &label)| (label == value) == (actual[other] == actual[id])),
                    _ => actual[id] == value || (actual[id] / value - 1.0).abs() <= tolerance,
                };
                assert!(agrees, "{arguments:?}: {id} has {}, not {value}", actual[id]);
            }
        }
    }
}
