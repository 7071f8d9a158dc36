//! Each mistake gets its exit code and a message that says what to do.

use crate::support::{EDGES, Folder, assert_says, ends_with};

#[test]
fn a_missing_file() {
    let folder = Folder::new();
    folder.refuses("layout edge.csv", 1, &["edge.csv: there is no such file", "did you mean edges.csv?"]);
    folder.refuses("info edges.csv --nodes zzz/q.txt", 1, &["zzz/q.txt", "check the path"]);
    folder.refuses("run nowhere.ron", 1, &["nowhere.ron: there is no such file"]);
}

#[test]
fn a_bad_line() {
    let folder = Folder::new();
    folder.write("short.csv", "source,target\na,b\nc\n");
    folder.refuses("layout short.csv", 1, &["short.csv:3:", "has no target"]);
    folder.write("heavy.csv", "source,target,weight\na,b,1\nb,c,heavy\n");
    folder.refuses("info heavy.csv", 1, &["heavy.csv:3:", "heavy", "--no-weights"]);
    folder.write("latin.csv", b"source,target\nZ\xfcrich,Bern\n");
    folder.refuses("info latin.csv", 1, &["latin.csv:2:", "--encoding"]);
}

#[test]
fn a_bad_scene_field() {
    let folder = Folder::new();
    folder.write("s.ron", "Scene(\n  graphs: {\"g\": Lattice(side: 3)},\n  jobs: [(run: PageRank(dampng: 0.9))],\n)");
    for command in ["run", "explain"] {
        folder.refuses(&format!("{command} s.ron"), 1, &["s.ron:3:25", "did you mean `damping`?", "^^^^^^"]);
    }
}

#[test]
fn a_scene_and_a_graph_taken_for_each_other() {
    let folder = Folder::new();
    folder.write("s.ron", "// Nothing yet.\nScene(version: 1)");
    folder.refuses("layout s.ron", 1, &["use `springfield run`"]);
    folder.refuses("run edges.csv", 1, &["use `springfield layout`"]);
}

#[test]
fn no_adapter() {
    let folder = Folder::new();
    // The program is built without this back end.
    for line in ["layout edges.csv -o map.csv", "devices"] {
        let printed = ends_with(1, folder.command(line).env("WGPU_BACKEND", "gl"));
        assert_says(&printed.err, &["no GPU adapter was found", "mesa-vulkan-drivers"]);
    }
    let printed = ends_with(1, folder.command("layout edges.csv").env("WGPU_ADAPTER_NAME", "abacus"));
    assert_says(&printed.err, &["abacus", "choose one of"]);
    assert_eq!(folder.names(), ["edges.csv", "people.csv"]);
}

#[test]
fn wrong_usage_is_found_before_any_file_is_read() {
    let folder = Folder::new();
    for (line, part) in [
        ("layout", "<GRAPH>"),
        ("layout none.csv --iteration 5", "--iterations"),
        ("layout none.csv --dim 4", "invalid --dim"),
        ("layout none.csv --scaling nan", "invalid --scaling"),
        ("layout none.csv --directed --undirected", "cannot be used with"),
        ("layout none.csv --model spring-electrical --lin-log", "--lin-log applies only to forceatlas2"),
        ("layout none.csv --positions at.csv --start random", "leave out --start"),
        ("layout none.csv -o map.jpg", ".png, .svg or .pdf"),
        ("layout none.csv -o map.png --width 3", "invalid --width"),
        ("layout none.csv --report -", "--report needs a file"),
        ("analyze none.csv pagernk", "pagerank"),
        ("analyze none.csv pagerank --damping 2", "invalid --damping"),
        ("analyze none.csv degree --alpha 0.1", "--alpha applies only to katz"),
        ("convert none.csv --where team", "--where 'country=FR,DE'"),
    ] {
        folder.refuses(line, 2, &[part]);
    }
}

#[test]
fn outputs_that_cannot_work_are_refused_before_the_run() {
    let folder = Folder::new();
    folder.refuses("layout edges.csv -o edges.csv", 1, &["its edges would be lost"]);
    folder.refuses("layout edges.csv -o out/map.csv", 1, &["there is no folder out"]);
    folder.refuses("layout edges.csv -o a.csv -o ./a.csv", 1, &["named twice"]);
    folder.refuses("layout edges.csv --report edges.csv", 1, &["its edges would be lost"]);
    folder.refuses("layout edges.csv -o a.json --report a.json", 1, &["named twice"]);
    folder.refuses("layout edges.csv --nodes people.csv -o a.png --color teem", 1, &["did you mean `team`?"]);
    folder.refuses("layout edges.csv --nodes people.csv -o a.png --size team", 1, &["holds text"]);
    assert_eq!(folder.names(), ["edges.csv", "people.csv"]);
    assert_eq!(folder.read("edges.csv"), EDGES);
}
