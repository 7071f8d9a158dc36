//! With no flag to help, a command answers the question that its user asked.

use crate::support::{Folder, assert_says, cells, discs, ends_with, json, numbers};

#[test]
fn strong_ties_are_not_long_ones() {
    let folder = Folder::new();
    folder.write("ties.csv", "A,B,10\nB,C,10\nA,C,1\n");
    let strengths = folder.run("analyze ties.csv closeness pagerank --undirected");
    assert_says(&strengths.err, &["weighted by strengths", "counts as 1 in closeness"]);
    assert_eq!(numbers(&strengths.out, "closeness"), [1.0; 3]);
    assert!(numbers(&strengths.out, "pagerank")[1] > 0.4);

    let lengths = folder.run("analyze ties.csv closeness pagerank --undirected --weights-are lengths");
    assert_says(&lengths.err, &["weighted by lengths", "counts as 1 in pagerank"]);
    assert!((numbers(&lengths.out, "closeness")[1] - 0.1).abs() < 1e-6);
    assert!(numbers(&lengths.out, "pagerank").iter().all(|rank| (rank - 1.0 / 3.0).abs() < 1e-6));

    let edges =
        r#"Edges(edges: [("A", "B", 10), ("B", "C", 10), ("A", "C", 1)], directed: false, weights_are: Lengths)"#;
    let scene =
        format!(r#"Scene(graphs: {{ "g": {edges} }}, jobs: [(run: Closeness())], outputs: [Table(path: "-")])"#);
    folder.write("ties.ron", scene);
    assert_eq!(cells(&folder.run("run ties.ron").out, "closeness"), cells(&lengths.out, "closeness"));
    assert_eq!(json(&folder.run("info ties.csv --weights-are lengths --json").out)["weights_are"], "lengths");
}

#[test]
fn an_edge_and_its_reverse_are_one_without_direction() {
    let folder = Folder::new();
    folder.write("both.csv", "A,B\nB,A\n");
    assert_eq!(cells(&folder.run("analyze both.csv degree --undirected").out, "degree"), ["1", "1"]);
    folder.write("mail.csv", "A,B,1\nA,B,2\n");
    assert_eq!(cells(&folder.run("convert mail.csv --merge-edges").out, "weight"), ["3"]);
}

#[test]
fn a_weight_filter_sees_every_digit() {
    let folder = Folder::new();
    folder.write("w.csv", "source,target,weight\na,b,1700000060\nb,c,1700000001\nc,a,1700000002\n");
    assert_eq!(cells(&folder.run("convert w.csv --min-weight 1700000050").out, "weight"), ["1700000060"]);
}

#[test]
fn a_measure_comes_before_an_older_column_of_its_name() {
    let folder = Folder::new();
    folder.write("old.csv", "id,x,y,degree\nann,0,0,9\nbob,0,1,1\ncy,1,0,1\n007,2,0,1\n7,3,0,1\neve,3,1,1\n");
    let largest = |flags: &str| {
        let said = folder.run(&format!("convert edges.csv --nodes old.csv {flags} -o map.json")).err;
        let map = json(&folder.read("map.json"));
        let size = |node: usize| map["nodes"][node]["size"].as_f64().unwrap();
        (if size(0) > size(2) { "ann" } else { "cy" }, said.contains("column:degree"))
    };
    assert_eq!(largest("--size degree"), ("cy", true));
    assert_eq!(largest("--size column:degree"), ("ann", false));
    assert_eq!(largest("--size column:degree --color degree"), ("ann", true));
}

#[test]
fn a_quiet_run_says_when_an_assumed_direction_matters() {
    let folder = Folder::new();
    let says_so = |line: &str| folder.run(&format!("analyze edges.csv -q {line}")).err.contains("--undirected");
    assert_eq!(["pagerank", "pagerank --directed", "components"].map(says_so), [true, false, false]);
}

#[test]
fn a_label_names_a_node_wherever_an_id_does() {
    let folder = Folder::new();
    let nodes = r#"node [ id 0 label "alice" ] node [ id 1 label "bob" ] node [ id 2 label "cy" ]"#;
    folder.write("g.gml", format!("graph [ {nodes} edge [ source 0 target 1 ] edge [ source 1 target 2 ] ]"));
    assert_eq!(cells(&folder.run("analyze g.gml bfs --source cy").out, "bfs"), ["2", "1", "0"]);
    assert_eq!(folder.run("convert g.gml --around alice").out.lines().count(), 2);
    folder.write("ages.csv", "name,age\ncy,3\nalice,1\nbob,2\n");
    let joined = folder.run("analyze g.gml degree --nodes ages.csv").out;
    assert_eq!([cells(&joined, "id"), cells(&joined, "age")], [["2", "0", "1"], ["3", "1", "2"]]);
}

#[test]
fn given_positions_are_drawn_exactly_though_one_is_missing() {
    let folder = Folder::new();
    let at = [("ann", 0.0, 0.0), ("bob", 0.0, 0.1), ("cy", 0.1, 0.0), ("007", 0.2, 0.0), ("7", 0.3, 0.1)];
    let pictures = [0.0, 5_800_000.0].map(|origin| {
        let rows: String = at.iter().map(|(id, x, y)| format!("{id},{},{}\n", origin + x, origin + y)).collect();
        folder.write("at.csv", format!("id,x,y\n{rows}"));
        let mut command = folder.command("convert edges.csv --nodes at.csv -o map.svg");
        // No layout can run.
        assert_says(&ends_with(0, command.env("WGPU_BACKEND", "gl")).err, &["beside their neighbours"]);
        folder.read("map.svg")
    });
    assert_eq!(pictures[0], pictures[1]);
}

#[test]
fn a_layout_of_no_iterations_gives_back_every_digit() {
    let folder = Folder::new();
    folder.write("at.csv", "id,x,y\nann,5800000.37,0\nbob,5800020.01,10\ncy,5800010.5,30.123456789\n");
    let table = folder.run("layout edges.csv --positions at.csv --iterations 0").out;
    assert_eq!(cells(&table, "x")[..3], ["5800000.37", "5800020.01", "5800010.5"]);
    assert_eq!(cells(&table, "y")[..3], ["0", "10", "30.123456789"]);
}

#[test]
fn a_far_node_among_given_positions_stays_far() {
    let folder = Folder::new();
    folder.write("path.txt", (0..200).map(|node| format!("{node} {}\n", node + 1)).collect::<String>());
    let rows: String = (0..200).map(|node| format!("{node},{},{}\n", node % 20, node / 20)).collect();
    folder.write("at.csv", format!("id,x,y\n{rows}200,1900,0\n"));
    for line in ["convert path.txt --nodes at.csv", "layout path.txt --positions at.csv --iterations 0"] {
        folder.run(&format!("{line} -o map.svg"));
        let mut across: Vec<f64> = discs(&folder.read("map.svg")).iter().map(|disc| disc[0]).collect();
        across.sort_by(f64::total_cmp);
        let ratio = (across[200] - across[0]) / (across[199] - across[0]);
        assert!((ratio - 100.0).abs() < 1.0, "{line}: {ratio}");
    }
}

#[test]
fn no_drawn_discs_overlap_when_that_was_asked_for() {
    let folder = Folder::new();
    let edges = (1..187).flat_map(|node| [(node, node / 6), (node, node * node % 5)]);
    folder.write("cast.txt", edges.map(|(a, b)| format!("{a} {b} {}\n", 1 + a * b % 290)).collect::<String>());
    for flags in ["", "--lin-log"] {
        let said = folder.run(&format!("layout cast.txt --prevent-overlap {flags} -o map.svg")).err;
        assert_says(&said, &["settled"]);
        let discs = discs(&folder.read("map.svg"));
        for (index, [x, y, radius]) in discs.iter().enumerate() {
            assert!(discs[..index].iter().all(|other| (x - other[0]).hypot(y - other[1]) + 0.03 >= radius + other[2]));
        }
    }
}

#[test]
fn measures_that_each_fit_run_together() {
    let folder = Folder::new();
    folder.run("generate rmat --scale 14 --edge-factor 16 -o r.csv");
    let line = "analyze r.csv pagerank eigenvector katz hits --alpha 0.0001 --iterations 3";
    let tight = ends_with(0, folder.command(line).env("SPRINGFIELD_GPU_MEGABYTES", "5"));
    assert!(tight.out == folder.run(line).out);
}
