//! `--neighbors`, which reads the input as vectors.

use crate::support::*;

const TABLE: &str = "name,a,b\nash,0,1\nbay,0,2\nelm,0,42\nfir,30,1\noak,31,1\nyew,35,1\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("table.csv", TABLE);
    folder
}

#[test]
fn convert_writes_edges_that_read_back_with_their_weights() {
    let folder = folder();
    let printed = folder.run("convert table.csv --neighbors 1 -o near.csv --report report.json");
    let seconds = &json(&folder.read("report.json"))["seconds"];
    assert!(["read", "device", "upload"].iter().all(|part| seconds[part].as_f64().unwrap() > 0.0), "{seconds}");
    assert_says(&printed.err, &["read 6 vectors of 2 values", "1 each, exact", "6 nodes, 4 edges"]);
    let edges = folder.read("near.csv");
    assert_eq!(
        (cells(&edges, "source"), cells(&edges, "target")),
        (vec!["0", "2", "3", "5"], vec!["1", "1", "4", "4"])
    );
    assert_eq!(
        (numbers(&edges, "weight"), numbers(&edges, "distance")),
        (vec![1.0, 0.5, 1.0, 0.5], vec![1.0, 40.0, 1.0, 4.0])
    );
    assert_eq!(json(&folder.run("info near.csv --json").out)["weights_are"], "strengths");
    folder.run("convert table.csv --neighbors 2 --metric cosine -o angles.csv");
    assert_eq!(numbers(&folder.read("angles.csv"), "distance")[..3], [0.0; 3]);
}

#[test]
fn analyze_keeps_the_other_columns_and_its_scene_gives_the_same() {
    let (folder, line) = (folder(), "analyze table.csv components --neighbors 1 -o out.csv");
    folder.run(line);
    let table = folder.read("out.csv");
    assert_eq!((cells(&table, "name")[5], cells(&table, "components")), ("yew", vec!["0", "0", "0", "1", "1", "1"]));
    folder.write("scene.ron", folder.run(&format!("{line} --print-scene")).out);
    folder.write("out.csv", "");
    folder.run("run scene.ron");
    assert_eq!(folder.read("out.csv"), table);
}

#[test]
fn an_array_and_its_labels_become_a_map() {
    let folder = Folder::new();
    let values: Vec<_> = (0..120).map(|at| (at * at % 31 + at / 60 * 100) as f32).collect();
    springfield::io::write_npy(folder.path("v.npy"), &[30, 4], &values).unwrap();
    folder.write("labels.csv", format!("half\n{}{}", "low\n".repeat(15), "high\n".repeat(15)));
    folder.run("layout v.npy --neighbors 5 --nodes labels.csv --color half --iterations 5 -o map.html -o map.csv");
    let table = folder.read("map.csv");
    assert_eq!((cells(&table, "id")[0], cells(&table, "half")[29], numbers(&table, "x").len()), ("0", "high", 30));
    folder.refuses("layout v.npy -o map.png", 1, &["--neighbors"]);
}

#[test]
fn mistakes_are_named_and_the_vectors_are_not_replaced() {
    let folder = folder();
    folder.refuses("convert table.csv --neighbors 2 -o table.csv", 1, &["the vectors are read from this file"]);
    assert_eq!(folder.read("table.csv"), TABLE);
    assert_says(&folder.run("convert --help").out, &["of text [default: euclidean]", "on a sample [default: 0.95]"]);
    folder.refuses("convert table.csv --neighbors 0", 2, &["--neighbors", "at least one"]);
    folder.refuses("convert table.csv --metric cosine", 2, &["--neighbors"]);
    folder.refuses("convert table.csv --neighbors 2 --directed", 1, &["--directed"]);
    folder.refuses("convert table.csv --neighbors 2 --weight a", 1, &["--weight"]);
}
