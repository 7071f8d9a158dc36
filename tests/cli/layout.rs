//! `layout`, from a file to tables, pictures and graph files.

use crate::support::{Folder, assert_says, cells, ends_with, header, json, numbers};

#[test]
fn a_file_becomes_a_table_a_picture_and_a_report() {
    let folder = Folder::new();
    let printed = folder.run("layout edges.csv --nodes people.csv --undirected -o map.png -o map.csv --report r.json");
    assert_eq!(printed.out, "");
    assert_says(&printed.err, &["6 nodes, 7 edges", "balanced settled after", "wrote map.png", "wrote map.csv"]);
    let (width, height) = folder.picture_size("map.png");
    assert_eq!(width.max(height), 2048);

    let table = folder.read("map.csv");
    assert_eq!(header(&table), "id,x,y,team");
    assert_eq!(cells(&table, "id"), ["ann", "bob", "cy", "007", "7", "eve"]);
    let (x, y) = (numbers(&table, "x"), numbers(&table, "y"));
    let distance = |a: usize, b: usize| (x[a] - x[b]).hypot(y[a] - y[b]);
    assert!(2.0 * distance(0, 1).max(distance(4, 5)) < distance(0, 5), "{table}");

    let report = json(&folder.read("r.json"));
    assert!(report["adapter"].is_string());
    for part in ["read", "device", "upload", "compute", "write"] {
        assert!(report["seconds"][part].as_f64().unwrap() >= 0.0);
    }
    let job = &report["jobs"][0];
    assert_eq!((job["name"].as_str(), job["stop"].as_str()), (Some("balanced"), Some("settled")));
    assert!(job["iterations"].as_u64().unwrap() > 0 && job["gpu_ms"].as_f64().unwrap() > 0.0);
}

#[test]
fn flags_and_their_scene_give_the_same_bytes_and_another_seed_does_not() {
    let (folder, line) = (Folder::new(), "layout edges.csv --dim 3 --lin-log --scaling 5 --iterations 9");
    let scene = folder.run(&format!("{line} --print-scene")).out;
    assert_says(&scene, &["ForceAtlas2(dim: 3, iterations: 9, scaling: 5.0, lin_log: true)"]);
    folder.write("map.ron", scene);

    let printed = folder.run(line);
    assert_eq!(header(&printed.out), "id,x,y,z");
    assert_says(&printed.err, &["completed 9 iterations"]);
    assert_eq!(folder.run("run map.ron").out, printed.out);
    assert_ne!(folder.run(&format!("{line} --seed 2")).out, printed.out);
}

#[test]
fn no_iterations_give_the_start_back_by_id() {
    let folder = Folder::new();
    folder.write("at.csv", "id,x,y\neve,6,-6\n7,5,-5\n007,4,-4\ncy,3,-3\nbob,2,-2\nann,1,-1.5\nzed,0,0\n");
    let mut command = folder.command("layout - --model fruchterman-reingold --positions at.csv --iterations 0");
    let printed = ends_with(0, command.stdin(std::fs::File::open(folder.path("edges.csv")).unwrap()));
    assert_eq!(numbers(&printed.out, "x"), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(numbers(&printed.out, "y")[0], -1.5);
    assert_says(&printed.err, &["the graph lacks are not used: 1"]);
}

#[test]
fn an_input_column_can_be_named_and_a_computed_one_replaces_it() {
    let folder = Folder::new();
    folder.write("old.csv", "id,pagerank,x\nann,high,1\nbob,low,1\n");
    let printed = folder.run(
        "layout edges.csv --nodes old.csv --iterations 5 --color column:pagerank --size degree \
         -o m.svg -o m.csv -o m.gexf --report r.json",
    );
    assert_says(&printed.err, &["the computed column \"x\" replaces"]);
    assert_says(&folder.read("m.svg"), &[">high<", ">low<"]);
    assert_says(&folder.read("m.gexf"), &["viz:position", "viz:color", "viz:size"]);
    assert_eq!(numbers(&folder.read("m.csv"), "degree"), [2.0, 2.0, 3.0, 3.0, 2.0, 2.0]);
    let report = json(&folder.read("r.json"));
    let jobs: Vec<_> = report["jobs"].as_array().unwrap().iter().map(|job| &job["name"]).collect();
    assert_eq!(jobs, ["balanced", "degree"]);
}

#[test]
fn filters_that_keep_nothing_give_a_warning_and_an_empty_table() {
    let printed = Folder::new().run("layout edges.csv --min-degree 9");
    assert_says(&printed.err, &["warning: the filters keep no node"]);
    assert_eq!(printed.out, "id,x,y\n");
}

#[test]
fn quality_measures_a_table_of_positions_or_a_file_with_its_own() {
    let folder = Folder::new();
    folder.write("path.csv", "source,target\na,b\nb,c\nc,d\n");
    folder.write("line.csv", "id,x,y\nd,3,0\nc,2,0\nb,1,0\na,0,0\n");
    let quality = json(&folder.run("quality path.csv --positions line.csv --json").out);
    assert_eq!((quality["neighborhood"].as_f64(), quality["stress"].as_f64()), (Some(1.0), Some(0.0)));
    assert!((quality["edge_length"].as_f64().unwrap() - 0.6).abs() < 1e-12);

    folder.run("layout path.csv --positions line.csv --iterations 0 -o line.gexf");
    assert_says(&folder.run("quality line.gexf").out, &["edge length   0.6000", "4 of the 4 nodes"]);
    folder.refuses("quality path.csv", 1, &["--positions"]);
}

#[test]
fn a_flag_of_one_model_selects_it_and_flags_of_two_are_refused() {
    let folder = Folder::new();
    for (flags, model) in [
        ("--dim 3", "Balanced("),
        ("--separation 1", "Balanced("),
        ("--lin-log", "ForceAtlas2("),
        ("--dim 3 --cooling linear", "FruchtermanReingold("),
    ] {
        assert_says(&folder.run(&format!("layout edges.csv {flags} --print-scene")).out, &[model]);
    }
    let both = ["one model", "--lin-log applies only to forceatlas2", "--cooling applies only to fruchterman-reingold"];
    folder.refuses("layout edges.csv --lin-log --cooling linear", 2, &both);
    folder.refuses("layout edges.csv --lin-log --separation 1", 2, &["--separation applies only to balanced"]);
    folder.refuses("layout edges.csv --model spring-electrical --lin-log", 2, &["applies only to forceatlas2"]);
}
