//! The scenes in `scenes/` run as they are.

use std::path::PathBuf;

use springfield::scene::{Registry, Scene};

use crate::support::{Folder, assert_says, ends_with, header, project};

fn scenes() -> Vec<(PathBuf, String)> {
    let paths = project("scenes").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|end| end == "ron"));
    paths.map(|path| (path.clone(), Scene::load(path, &Registry::default()).unwrap().to_string())).collect()
}

#[test]
#[ignore = "long"]
fn every_scene_writes_its_outputs_without_a_warning() {
    for (path, text) in scenes() {
        let folder = Folder::new();
        let printed = ends_with(0, folder.command("run").arg(&path));
        assert!(!printed.err.contains("warning"), "{}: {}", path.display(), printed.err);
        let outputs = text.split_once("outputs: [").unwrap().1.split("path: \"").skip(1);
        for name in outputs.map(|rest| rest.split_once('"').unwrap().0) {
            match name.rsplit_once('.').unwrap().1 {
                "png" => assert!(folder.picture_size(name).0 >= 800),
                "svg" | "gexf" | "graphml" => drop(roxmltree::Document::parse(&folder.read(name)).unwrap()),
                "npy" => assert!(!springfield::io::read_npy(folder.path(name)).unwrap().values.is_empty()),
                _ => assert!(folder.read(name).lines().count() > 1, "{name}"),
            }
        }
    }
}

#[test]
fn every_model_and_measure_has_a_scene() {
    let all: String = scenes().into_iter().map(|(_, text)| text.to_lowercase()).collect();
    for line in ["layout edges.csv --model none", "analyze edges.csv none"] {
        let said = ends_with(2, &mut Folder::new().command(line)).err;
        let names = said.split_once("[possible values: ").unwrap().1.split_once(']').unwrap().0.split(", ");
        let missing: Vec<_> = names.filter(|name| !all.contains(&format!("run: {}(", name.replace('-', "")))).collect();
        assert!(missing.is_empty(), "add a scene for {missing:?}");
    }
}

#[test]
fn explain_shows_sets_tiers_and_dispatches_and_writes_nothing() {
    let folder = Folder::new();
    let printed = ends_with(0, folder.command("explain").arg(project("scenes/tier-tree.ron")));
    let sets = ["Receive", "Admit", "Upload", "Plan", "Record", "Encode", "Submit"];
    assert!(sets.map(|set| printed.out.find(&format!("  {set} ")).expect(set)).is_sorted());
    assert_says(&printed.out, &["job map: ForceAtlas2(", "K2", "G7", "workgroups", "output Picture("]);
    assert_eq!(folder.names(), ["edges.csv", "people.csv"]);
}

#[test]
fn inputs_lie_beside_the_scene_and_outputs_in_the_working_directory() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("in")).unwrap();
    folder.write("in/edges.csv", "source,target\nx,y\n");
    let scene = r#"Scene(
        graphs: { "g": File(path: "edges.csv"), "h": Edges(edges: [(1, "b")]) },
        jobs: [(name: "low", graph: "g", run: PageRank(damping: 0.1)), (name: "high", graph: "g", run: PageRank())],
        outputs: [Table(path: "g.csv", graph: "g"), Graph(path: "h.csv", graph: "h")],
    )"#;
    // As Notepad saves it.
    folder.write("in/s.ron", format!("\u{feff}{}", scene.replace('\n', "\r\n")));
    folder.run("run in/s.ron");
    assert_eq!((header(&folder.read("g.csv")), folder.read("g.csv").lines().count()), ("id,low,high", 3));
    assert_eq!(folder.read("h.csv"), "source,target\n1,b\n");
}
