//! Shaping a graph and asking about it, with flags and with the scenes that they print.

use serde_json::json;

use crate::support::{Folder, Printed, assert_says, cells, discs, ends_with, header, json, numbers};

const PLACES: &str = "id,x,y\nann,0,0\nbob,0,2\ncy,1,1\n007,3,1\n7,4,2\neve,4,0\n";

/// Runs the line, and checks that the scene which it prints gives the same.
#[track_caller]
fn both_ways(folder: &Folder, line: &str) -> Printed {
    let printed = folder.run(line);
    folder.write("printed.ron", folder.run(&format!("{line} --print-scene")).out);
    assert_eq!(folder.run("run printed.ron").out, printed.out, "{line}");
    printed
}

#[test]
fn filters_compose_around_a_projection() {
    let folder = Folder::new();
    folder.write("papers.csv", "author,paper,year,stars\n1,1,2019,5\n2,1,2019,5\n1,2,2021,4\n2,2,2021,1\n3,2,2021,4\n");
    let edges = |flags: &str| both_ways(&folder, &format!("convert papers.csv --project author {flags}")).out;
    assert_eq!(edges(""), "source,target,weight\n1,2,2\n1,3,1\n2,3,1\n");
    assert_eq!(edges("--where year>=2020 --around 3 --max-members 3"), "source,target,weight\n1,2,1\n1,3,1\n2,3,1\n");
    assert_eq!(edges("--min-weight 2"), "source,target,weight\n1,2,2\n");
    assert_eq!(edges("--weight stars --where stars>3 --where year!=2019"), "source,target,weight\n1,3,1\n");
    let info = json(&folder.run("info papers.csv --project author --max-members 2 --json").out);
    assert_eq!([&info["nodes"], &info["edges"], &info["weighted"]], [&json!(3), &json!(1), &json!(true)]);
    assert_says(&info["notes"].to_string(), &["--max-members 2 leaves out 1", "paper-2"]);

    // The name of the side shows that the first row is a header.
    folder.write("clubs.csv", "who,where\nann,gala\nbob,gala\n");
    assert_eq!(both_ways(&folder, "convert clubs.csv --project who").out, "source,target,weight\nann,bob,1\n");
    // This is what a shell leaves of year>=2020.
    folder.refuses("convert papers.csv --where year", 2, &["in quotes", "'email!='"]);
    folder.refuses("convert papers.csv --two-mode --around 1", 1, &["did you mean \"author-1\"?"]);
    folder.refuses("convert papers.csv --project author -o papers.csv", 1, &["would be lost"]);
    let rows: String = (0..5_000).map(|author| format!("a{author},atlas\n")).collect();
    folder.write("hub.csv", format!("author,paper\n{rows}"));
    folder.refuses("convert hub.csv --project author", 1, &["\"atlas\" has 5000 members", "--max-members 1000"]);
}

#[test]
fn a_measure_in_a_filter_runs_with_its_options_on_what_is_left() {
    let folder = Folder::new();
    let left = "edges.csv --where id!=eve --damping 0.5";
    let all = folder.run(&format!("analyze {left} pagerank")).out;
    let mut ranked: Vec<_> = numbers(&all, "pagerank").into_iter().zip(cells(&all, "id")).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let top = both_ways(&folder, &format!("analyze {left} pagerank --top 2 --top-by pagerank"));
    let kept: Vec<_> = numbers(&top.out, "pagerank_before").into_iter().zip(cells(&top.out, "id")).collect();
    assert!(kept.len() == 2 && kept.iter().all(|node| ranked[..2].contains(node)), "{kept:?} of {ranked:?}");
    assert_says(&top.err, &["are in pagerank_before"]);
    assert_says(&folder.read("printed.ron"), &["measures: [PageRank(damping: 0.5)]"]);

    // Both bounds of a range see the same degrees.
    let range = folder.run("convert edges.csv --where degree>2 --where degree<=3 -q --report report.json");
    assert_eq!(range.out, "source,target\ncy,007\n");
    assert_eq!(json(&folder.read("report.json"))["jobs"].as_array().unwrap().len(), 1);

    folder.write("scores.csv", "id,core\nann,9\nbob,8\n");
    let by_column = "convert edges.csv --nodes scores.csv";
    for flags in ["--top 2 --top-by column:core", "--where core>=8"] {
        assert_eq!(folder.run(&format!("{by_column} {flags}")).out, "source,target\nann,bob\n");
    }
    assert_says(&folder.run("convert edges.csv --top 3").err, &["ties with 3 more in degree"]);
    folder.refuses("convert edges.csv --top 2 --top-by pagerank --resolution 2", 2, &["applies only to communities"]);
    folder.refuses("convert edges.csv --top 2 --top-by pagernk", 1, &["did you mean `pagerank`?"]);
    folder.refuses("convert edges.csv --where id!=ann --around ann", 1, &["but a filter drops it"]);
}

#[test]
fn a_route_is_a_column_a_line_and_a_number_or_a_note_says_why_not() {
    let folder = Folder::new();
    folder.write("places.csv", PLACES);
    let line = "analyze edges.csv --nodes places.csv sssp --source bob --target 7 -o - -o map.svg";
    let found = both_ways(&folder, line);
    assert_eq!(cells(&found.out, "route"), ["", "0", "1", "2", "3", ""]);
    assert_says(&found.err, &["a route of 3 hops and length 3, bob > cy > 007 > 7"]);
    let drawn = folder.read("map.svg");
    assert_says(&drawn, &["id=\"route\""]);
    folder.run("convert edges.csv --nodes places.csv --route bfs --source bob --target 7 -o map.svg --report r.json");
    assert_eq!((folder.read("map.svg"), &json(&folder.read("r.json"))["jobs"][0]["route_hops"]), (drawn, &json!(3)));

    let none = folder.run("analyze edges.csv bfs --source eve --target ann -q");
    assert_eq!(cells(&none.out, "route"), [""; 6]);
    assert_says(&none.err, &["no route leads from eve to ann along the edges' direction; with --undirected one does"]);
    let apart = folder.run("analyze edges.csv bfs sssp --source eve --target ann --where id!=cy");
    assert_eq!(header(&apart.out), "id,bfs,bfs_parent,bfs_route,sssp,sssp_parent,route");
    assert_says(&apart.err, &["they are in different components"]);
    folder.refuses("analyze edges.csv bfs --source ann --target evee", 1, &["target", "did you mean \"eve\"?"]);
    folder.refuses("layout edges.csv --source ann --target eve -o map.png", 2, &["add --route bfs"]);
    folder.refuses("convert edges.csv --nodes places.csv --route bfs --source ann -o map.svg", 1, &["--target"]);
}

#[test]
fn a_picture_marks_the_middle_of_a_neighbourhood() {
    let folder = Folder::new();
    folder.write("places.csv", PLACES);
    folder.run("convert edges.csv --nodes places.csv --around 007 --direction in -o map.svg");
    let svg = folder.read("map.svg");
    let (nodes, document) = (discs(&svg), roxmltree::Document::parse(&svg).unwrap());
    let ring = document.descendants().find(|group| group.attribute("id") == Some("route")).unwrap();
    let x: f64 = ring.first_element_child().unwrap().attribute("cx").unwrap().parse().unwrap();
    // Of cy, 007 and eve, it is the one between.
    assert_eq!([nodes.iter().filter(|it| it[0] < x).count(), nodes.iter().filter(|it| it[0] > x).count()], [1, 1]);
}

#[test]
fn a_picture_of_two_modes_has_a_colour_for_each() {
    let folder = Folder::new();
    folder.write("clubs.csv", "person,club\nann,chess\nbob,chess\n");
    folder.write("places.csv", "id,x,y\nann,0,0\nbob,0,2\nchess,1,1\n");
    folder.run("convert clubs.csv --two-mode --header --nodes places.csv -o plain.svg");
    folder.run("convert clubs.csv --two-mode --header --nodes places.csv --color mode -o asked.svg");
    assert_eq!(folder.read("plain.svg"), folder.read("asked.svg"));
}

#[test]
fn a_measure_that_a_picture_names_takes_its_options_and_reaches_the_table() {
    let folder = Folder::new();
    let flags = "--color communities --resolution 9 --size bfs --source cy --seed 4";
    let line = format!("layout edges.csv --iterations 0 --start random {flags}");
    let printed = folder.run(&format!("{line} --report report.json"));
    assert_eq!(header(&printed.out), "id,x,y,communities,bfs,bfs_parent");
    assert_eq!(numbers(&printed.out, "bfs"), [1.0, 2.0, 0.0, 1.0, 2.0, 3.0]);
    assert!(!printed.err.contains("warning"), "{}", printed.err);
    let job = &json(&folder.read("report.json"))["jobs"][1];
    assert_eq!(job["groups"], 6);
    assert!((job["modularity"].as_f64().unwrap() + 9.0 * 34.0 / 196.0).abs() < 1e-9, "{job}");

    let scene = |flags: &str| folder.run(&format!("layout edges.csv {flags} --print-scene")).out;
    assert_says(&scene(flags), &["Balanced(seed: 4)", "Communities(resolution: 9.0, seed: 4)"]);
    let both = scene("--size pagerank --iterations 5 --measure-iterations 2 -o map.png");
    assert_says(&both, &["Balanced(iterations: 5)", "PageRank(iterations: 2)"]);
    assert_says(&scene("--size pagerank"), &["PageRank()"]);
    folder.refuses("layout edges.csv --measure-iterations 2", 2, &["--measure-iterations applies only to pagerank"]);
}

#[test]
fn a_summary_comes_as_text_json_and_tables() {
    let folder = Folder::new();
    folder.write("teams.csv", "id,team,label\nann,=1+1,\nbob,=1+1,\ncy,=1+1,\"@cy, \x1b[2J\"\n007,007,\n7,007,\n");
    let line = "summary edges.csv --undirected --nodes teams.csv --by team --leaders 2";
    let all = json(&both_ways(&folder, &format!("{line} --json -o all.txt -o groups.csv")).out);
    for (name, value) in [("density", 7.0 / 15.0), ("components", 1.0), ("diameter", 3.0), ("mean_distance", 1.8)] {
        assert_eq!(all[name].as_f64(), Some(value), "{name}");
    }
    assert_eq!(
        [&all["reciprocity"], &all["estimates"], &all["groups"][2]["group"]],
        [&json!(null), &json!([]), &json!(null)]
    );
    assert_eq!(
        folder.read("groups.csv"),
        "group,nodes,edges_inside,edges_out,leader_1,leader_2\n\
         '=1+1,3,3,1,\"'@cy, \x1b[2J\",ann\n007,2,1,3,007,7\n\"\",1,0,2,eve,\n"
    );
    let text = folder.read("all.txt");
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_says(&words, &["diameter 3 hops", "transitivity 0.6", "3 groups by team", "(none) 1 0 2 eve"]);
    assert!(!text.contains(['\x1b']) && !text.contains("estimate"), "{text}");

    let sampled = folder.run("summary edges.csv --samples 3 -o - -o figures.csv").out;
    let estimates = sampled.lines().filter(|line| line.ends_with("an estimate from 3 of the 6 nodes"));
    assert_eq!(estimates.map(|line| &line[..8]).collect::<Vec<_>>(), ["connecte", "diameter", "mean dis"]);
    let table = folder.read("figures.csv");
    assert_says(&table, &["figure,value,estimate\nnodes,6,false\n", "strong_components,2,false"]);
    assert_eq!(table.matches("true").count(), 3);

    // A table of the groups needs no figures of the whole.
    folder.run("summary edges.csv --by communities --resolution 0.01 -o groups.tsv --report report.json");
    assert_says(&folder.read("groups.tsv"), &["edges_in\t", "\n0\t6\t7\t0\t0\tcy\t007\tann\n"]);
    assert_eq!(json(&folder.read("report.json"))["jobs"].as_array().unwrap().len(), 1);
    folder.refuses("summary edges.csv --nodes people.csv --by teem", 1, &["did you mean `team`?"]);
    folder.refuses("summary edges.csv -o summary.png", 2, &[".txt, .json, .csv or .tsv"]);
    folder.refuses("summary edges.csv -o edges.csv", 1, &["would be lost"]);
}

#[test]
fn a_condition_takes_values_with_commas_and_tells_of_one_that_no_cell_has() {
    let folder = Folder::new();
    folder.write("pair.csv", "source,target,city\na,b,\"Portland, OR\"\nb,c,\"Lee,A\"\nc,d,O'Hare\nd,e,Lee\n");
    let run = |test: &str| ends_with(0, folder.command("convert pair.csv --where").arg(test));
    let sources = |test: &str| run(test).out.lines().skip(1).map(|row| &row[..1]).collect::<String>();
    assert_eq!(sources("city=Portland, OR"), "a");
    assert_eq!(sources("city!=Portland, OR"), "bcd");
    assert_eq!(sources("city=\"Lee,A\""), "b");
    assert_eq!(sources("city='O'Hare' , \"Portland, OR\",Lee"), "acd");
    assert_eq!(sources("city=O'Hare, Lee"), "cd");
    assert_says(&run("city!=lee").err, &["no cell of \"city\" is \"lee\"; did you mean \"Lee\"?"]);
    assert!(!run("city=Lee").err.contains("no cell"));

    folder.write("places.csv", PLACES);
    let labelled = "convert edges.csv --nodes places.csv --where id!=bob --label-nodes ann,bob -o map.svg";
    folder.refuses(labelled, 1, &["\"bob\", but a filter drops it"]);
}

#[test]
fn tests_of_one_mode_keep_the_other_in_any_order() {
    let folder = Folder::new();
    folder.write("wrote.csv", "author,paper\nann,1\nbob,1\nann,2\n");
    folder.write("papers.csv", "paper,year,venue\n1,2019,A\n2,,B\n");
    let nodes = |flags: &str| {
        json(&folder.run(&format!("info wrote.csv --nodes papers.csv {flags} --json")).out)["nodes"].clone()
    };
    for tests in ["--where year>2020 --where venue=B", "--where venue=B --where year>2020"] {
        assert_eq!(nodes(&format!("{tests} --project author")), json!(2), "{tests}");
        assert_eq!(nodes(&format!("{tests} --project paper")), json!(0), "{tests}");
    }
    folder.refuses("convert wrote.csv --project author --where weight>1", 1, &["--min-weight"]);
}
