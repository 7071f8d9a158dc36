//! The commands that run no job.

use crate::support::{EDGES, Folder, assert_says, ends_with, json};

#[test]
fn info_counts_what_a_file_holds() {
    let folder = Folder::new();
    folder.write("g.csv", "\u{feff}From; To ;km\r\na;b;1,5\r\na;b;2\r\nc;c;1\r\n");
    let info = json(&folder.run("info g.csv --weight km --json").out);
    let expected = json(
        r#"{"format": "csv", "directed": true, "nodes": 3, "edges": 3, "self_loops": 1, "duplicate_edges": 1,
            "weighted": true, "weight_column": "km"}"#,
    );
    expected.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(info[key], *value, "{key}"));
    assert_says(&folder.run("info g.csv").out, &["pass --undirected", "--weight km"]);
    assert_eq!(json(&folder.run("info g.csv --largest-component --json").out)["self_loops"], 0);
}

#[test]
fn convert_goes_through_every_format_and_back() {
    let (folder, mut last) = (Folder::new(), "edges.csv");
    for next in ["g.gexf", "g.graphml.gz", "g.gml", "g.dot", "g.json.zst", "g.tsv", "g.txt"] {
        folder.run(&format!("convert {last} -o {next}"));
        last = next;
    }
    assert_eq!(folder.run(&format!("convert {last}")).out, EDGES);
}

#[test]
fn every_filter_has_a_flag() {
    let folder = Folder::new();
    folder.write("w.txt", "a b 1\nb c 2\nc d 3\nx y 4\n");
    for (flags, kept) in [
        ("edges.csv --nodes people.csv --where team=red", "ann,bob bob,cy cy,ann"),
        ("edges.csv --min-degree 3", "cy,007"),
        ("edges.csv --max-degree 2", "ann,bob 7,eve"),
        ("w.txt --min-weight 2 --max-weight 3", "b,c,2 c,d,3"),
        ("w.txt --around a --hops 2", "a,b,1 b,c,2"),
        ("w.txt --min-weight 2 --largest-component", "b,c,2 c,d,3"),
    ] {
        let table = folder.run(&format!("convert {flags}")).out;
        assert_eq!(table.lines().skip(1).collect::<Vec<_>>().join(" "), kept, "{flags}");
    }
}

#[test]
fn formulas_are_guarded_unless_that_is_turned_off() {
    let folder = Folder::new();
    folder.write("g.txt", "=x -4\n-4 =x\n");
    assert_says(&folder.run("convert g.txt").out, &["\n'=x,-4\n"]);
    assert_says(&folder.run("convert g.txt --no-formula-guard").out, &["\n=x,-4\n"]);
}

#[test]
fn generators_are_seeded() {
    let folder = Folder::new();
    let sized =
        ["communities", "roads", "tree", "knn", "crumbs", "names"].map(|kind| format!("{kind} --node-count 300"));
    for kind in sized.iter().map(String::as_str).chain(["rmat --scale 7 --edge-factor 4", "lattice --side 5"]) {
        let [first, again, other] = [1, 1, 2].map(|seed| folder.run(&format!("generate {kind} --seed {seed}")).out);
        assert!(first == again && first != other, "{kind}");
        folder.write("made.ron", &folder.run(&format!("generate {kind} --print-scene")).out);
        assert!(folder.run("run made.ron").out == first, "{kind}");
    }
    folder.run("generate lattice --side 5 -o grid.txt");
    let info = json(&folder.run("info grid.txt --json").out);
    assert_eq!([&info["nodes"], &info["edges"], &info["max_degree"]], [25, 40, 4]);
    assert_eq!(info["directed"], false);
}

#[test]
fn a_graph_with_positions_is_drawn_without_an_adapter() {
    let folder = Folder::new();
    folder.write("at.csv", "id,x,y\nann,0,0\nbob,0,1\ncy,1,0\n007,2,0\n7,3,0\neve,3,1\n");
    let mut command = folder.command("convert edges.csv --nodes at.csv -o map.png --width 300 --height 200");
    ends_with(0, command.env("WGPU_BACKEND", "gl"));
    assert_eq!(folder.picture_size("map.png"), (300, 200));
}

#[test]
fn devices_and_completions_print_to_standard_output() {
    let folder = Folder::new();
    let listed = folder.run("devices").out;
    assert!(listed.starts_with(&format!("0  {}", springfield::gpu::Gpu::adapters().unwrap()[0].name)));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert_says(&folder.run(&format!("completions {shell}")).out, &["layout", "lin-log", "damping"]);
    }
}

#[test]
fn every_example_in_the_help_and_the_docs_is_accepted() {
    let folder = Folder::new();
    let helps = ["", "layout", "analyze", "summary", "convert", "generate"]
        .map(|name| folder.run(&format!("{name} --help")).out);
    let pages = crate::support::project("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = pages.chain([crate::support::project("README.md")]).filter(|path| path.is_file());
    let texts: Vec<_> = pages.map(|path| std::fs::read_to_string(path).unwrap()).chain(helps).collect();
    let lines = texts.iter().flat_map(|text| text.lines()).filter_map(|line| line.trim().strip_prefix("springfield "));
    let has_a_scene = |line: &&str| {
        ["layout ", "analyze ", "summary ", "convert ", "generate "].iter().any(|it| line.starts_with(it))
    };
    let examples: Vec<_> = lines.filter(has_a_scene).filter(|line| !line.contains(['[', '\\', '"'])).collect();
    assert!(examples.len() > 15);
    for example in examples {
        let flags = example.split('|').next().unwrap().split(" #").next().unwrap().replace("--report", "-o");
        let scene = folder.run(&format!("{flags} --print-scene")).out;
        springfield::scene::Scene::parse(&scene, &Default::default()).expect(example);
    }
}
