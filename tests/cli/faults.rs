//! A full disk, a closed pipe, Ctrl-C and a cap on memory.

use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use crate::support::{Folder, assert_says, cells, ends_with, numbers};

#[test]
fn a_full_disk_fails_that_output_alone() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("/dev/full", folder.path("full.csv")).unwrap();
    folder.refuses("convert edges.csv -o full.csv -o kept.gml", 1, &["full.csv: No space left", "free some space"]);
    assert_says(&folder.read("kept.gml"), &["eve"]);
    for line in ["convert edges.csv", "info edges.csv"] {
        assert_says(&ends_with(1, &mut folder.script(&format!("$0 {line} >/dev/full"))).err, &["No space left"]);
    }
}

#[test]
fn a_write_that_fails_halfway_leaves_the_older_file() {
    let folder = Folder::new();
    folder.write("grid.csv", "older");
    let printed =
        ends_with(1, &mut folder.script("trap '' XFSZ; ulimit -f 8; $0 generate lattice --side 99 -o grid.csv"));
    assert_says(&printed.err, &["error: grid.csv: File too large"]);
    assert_eq!(folder.read("grid.csv"), "older");
    assert_eq!(folder.names(), ["edges.csv", "grid.csv", "people.csv"]);
}

#[test]
fn a_closed_pipe_is_no_failure_and_hides_none() {
    let (folder, line) = (Folder::new(), "$0 generate lattice --side 200 -o - -o");
    let printed = ends_with(0, &mut folder.script(&format!("{line} grid.txt | head -1")));
    assert_eq!(printed.out, "source,target\n");
    assert_says(&printed.err, &["standard output was closed", "wrote grid.txt"]);

    std::os::unix::fs::symlink("/dev/full", folder.path("full.csv")).unwrap();
    ends_with(1, &mut folder.script(&format!("{line} full.csv | head -1")));
}

#[test]
fn ctrl_c_saves_positions_that_a_run_goes_on_from() {
    let folder = Folder::new();
    folder.write("map.csv", "older");
    folder.write("map.interrupted.csv", "older");
    folder.write("at.csv", "id,x,y\nann,0,0\nbob,0,1\ncy,1,0\n007,2,0\n7,3,0\neve,3,1\n");
    // The first layout is under way by the time that two more have finished in turn, and the last never starts.
    folder.write(
        "long.ron",
        r#"Scene(
            graphs: { "g": File(path: "edges.csv") },
            arrays: { "at": Positions(path: "at.csv") },
            jobs: [
                (name: "long", run: ForceAtlas2(iterations: 4000000000), inputs: { "start": "at" }),
                (name: "before", run: ForceAtlas2(iterations: 300), inputs: { "start": "at" }),
                (name: "short", run: ForceAtlas2(iterations: 300), inputs: { "start": "before" }),
                (name: "never", run: ForceAtlas2(), inputs: { "start": "long" }),
            ],
            outputs: [Table(path: "map.csv")],
        )"#,
    );
    // A test that runs in the background inherits an ignored SIGINT.
    let mut child =
        folder.script("exec env --default-signal=INT $0 run long.ron").stderr(Stdio::piped()).spawn().unwrap();
    let mut said = BufReader::new(child.stderr.take().unwrap());
    assert!(said.by_ref().lines().any(|line| line.unwrap().starts_with("short completed")));
    ends_with(0, Command::new("bash").args(["-c", &format!("kill -INT {}", child.id())]));
    let rest = std::io::read_to_string(said).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130), "{rest}");
    assert_says(&rest, &["long reached are in map.interrupted-2.csv", "map.interrupted-3.csv", "--positions"]);
    assert!(!rest.contains("never"));
    assert_eq!([folder.read("map.csv"), folder.read("map.interrupted.csv")], ["older"; 2]);

    let saved = folder.read("map.interrupted-2.csv");
    assert_ne!(numbers(&saved, "x"), numbers(&folder.read("at.csv"), "x"));
    let resumed = folder.run("layout edges.csv --positions map.interrupted-2.csv --iterations 0").out;
    assert_eq!(cells(&resumed, "x"), cells(&saved, "x"));
}

#[test]
fn small_files_that_ask_for_a_great_deal_are_refused_in_a_gibibyte() {
    let folder = Folder::new();
    let entities: String = (1..30).map(|n| format!("<!ENTITY e{n} \"&e{0};&e{0};\">", n - 1)).collect();
    let laughs = format!("<!DOCTYPE graphml [<!ENTITY e0 \"ha\">{entities}]><graphml><graph><node id=\"&e29;\"/>");
    let graphs: String = (0..10_001).map(|n| format!("\"{n}\": Lattice(side: 2),\n")).collect();
    let spaces = zstd::encode_all(&vec![b' '; 1 << 22][..], 1).unwrap();
    for (command, content, part) in [
        ("info", b"*Vertices 4000000000\n".to_vec(), "the limit"),
        ("info", format!("<graphml>{}", "<a>".repeat(300_000)).into_bytes(), "deeper than the limit"),
        ("info", laughs.into_bytes(), "entity"),
        ("info", spaces.repeat(5000), "200 times its size"),
        ("run", format!("Scene(jobs: {}", "[".repeat(300_000)).into_bytes(), "deeper than the limit"),
        ("run", format!("Scene(graphs: {{{graphs}}})").into_bytes(), "the limit is 10000"),
        ("run", vec![b' '; 2 << 20], "at most 1 MiB"),
    ] {
        folder.write("input", content);
        let printed = ends_with(1, &mut folder.script(&format!("ulimit -d 1048576; $0 {command} input")));
        assert_says(&printed.err, &[part]);
        assert!(printed.err.len() < 1000, "{}", printed.err);
    }
}
