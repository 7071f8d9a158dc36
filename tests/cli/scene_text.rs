//! Reading and printing scenes. None of this needs a GPU.

use springfield::scene::{Registry, Scene};

use crate::support::{assert_says, project};

fn parse(text: &str) -> springfield::Result<Scene> {
    Scene::parse(text, &Registry::default())
}

#[test]
fn each_fault_is_named_and_pointed_at() {
    for (line, culprit, reason) in [
        (r#"version: 2"#, "2", "version 1, not 2"),
        (r#"job: []"#, "job", "did you mean `jobs`?"),
        (r#"jobs: [(run: Pagerank())]"#, "Pagerank", "did you mean `PageRank`?"),
        (r#"jobs: [PageRank()]"#, "PageRank", "run: PageRank("),
        (r#"jobs: [(run: PageRank(damping: 1.5))]"#, "1.5", "invalid damping"),
        (r#"jobs: [(run: PageRank(damping: 0.5, damping: 0.6))]"#, "damping: 0.6", "given twice"),
        (r#"jobs: [(run: ForceAtlas2(repulsion: Tre))]"#, "Tre", "did you mean `Tree`?"),
        (r#"jobs: [(graph: "grit", run: Degree())]"#, r#""grit""#, "did you mean `grid`?"),
        (r#"jobs: [(run: Hits()), (name: "hits", run: Katz())]"#, r#""hits""#, "is taken"),
        (r#"jobs: [(run: ForceAtlas2(), inputs: {"mas": "a"})]"#, r#""mas""#, "did you mean `mass`?"),
        (r#"jobs: [(run: ForceAtlas2(), inputs: {"mass": "katz"}), (run: Katz())]"#, r#""katz""#, "earlier job"),
        (r#"arrays: {"m": Matrix(rows: [[1, 2], [3]])}"#, "[[1", "the same length"),
        (r#"outputs: [Picture(path: "a.png", colour: "x")]"#, "colour", "did you mean `color`?"),
        (r#"outputs: [Picture(path: "a.jpg")]"#, r#""a.jpg""#, ".png, .svg or .pdf"),
        (r#"outputs: [Graph(path: "a.net", format: Pajek)]"#, r#""a.net""#, "read but not written"),
        (r#"outputs: [Table(pth: "a.csv")]"#, "pth", "did you mean `path`?"),
        (r#"outputs: [Table(path: nodes)]"#, "nodes", "double quotes"),
    ] {
        let text = format!("Scene(\n    graphs: {{ \"grid\": Lattice(side: 3) }},\n{line},\n)");
        let place = format!("scene:3:{}\n", line.find(culprit).unwrap() + 1);
        assert_says(&parse(&text).expect_err(line).to_string(), &[&place, reason, line]);
    }
}

#[test]
fn a_scene_prints_as_it_was_written() {
    let text = r#"Scene(
    version: 1,
    graphs: {
        "a": File(path: "a b.csv", directed: false, filters: [LargestComponent]),
        "b": Edges(edges: [(1, "two", 0.5)], nodes: ["\"3\""], directed: true),
    },
    arrays: {
        "v": Vector(values: [1.0, 2.0, 0.5]),
    },
    jobs: [
        (name: "map", graph: "b", run: ForceAtlas2(repulsion: Tree), inputs: {"mass": "v"}),
    ],
    outputs: [
        Picture(path: "b.svg", graph: "b", layout: "map", theme: Light),
        Table(path: "b.csv", graph: "b", formula_guard: false),
        Array(path: "b.npy", job: "map"),
    ],
)"#;
    assert_eq!(parse(text).unwrap().to_string(), text);
}

#[test]
fn the_scenes_in_the_docs_are_valid() {
    for page in ["README.md", "docs/scenes.md"] {
        let text = std::fs::read_to_string(project(page)).unwrap();
        let blocks: Vec<_> = text.split("```ron").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
        assert!(!blocks.is_empty());
        blocks.into_iter().for_each(|block| drop(parse(block).unwrap()));
    }
}
