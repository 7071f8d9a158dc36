//! Scenes as assets, through good and bad reloads.

use bevy::prelude::*;
use springfield::Error;
use springfield::prelude::*;
use springfield::render::SceneAsset;

use crate::support::*;

struct Project {
    folder: tempfile::TempDir,
    stage: Stage,
    root: Entity,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let assets = AssetPlugin { file_path: folder.path().to_str().unwrap().into(), ..default() };
        let mut stage = Stage::with(plugins().set(assets), default());
        let handle = stage.app.world().resource::<AssetServer>().load::<SceneAsset>("map.ron");
        let root = stage.spawn(LiveScene(handle));
        stage.until(|stage| stage.entity(root).contains::<Children>() || !stage.take_failures().is_empty());
        Self { folder, stage, root }
    }

    fn rewrite(&mut self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
        self.stage.app.world().resource::<AssetServer>().reload("map.ron");
    }

    fn child(&self, name: &str) -> Option<Entity> {
        self.stage.get::<Children>(self.root).iter().find(|&child| self.stage.get::<Name>(child).as_str() == name)
    }
}

fn scene(model: &str, more_jobs: &str, picture: &str) -> String {
    format!(
        r#"Scene(
            graphs: {{ "g": File(path: "edges.csv") }},
            jobs: [(name: "map", run: {model}), {more_jobs}],
            outputs: [Picture(path: "never.png", {picture})],
        )"#
    )
}

#[test]
fn a_reload_changes_only_what_differs_and_a_bad_one_nothing() {
    const MODEL: &str = "ForceAtlas2(iterations: 30)";
    let edges = "source,target\na,b\nb,c\nc,a\nc,d\n";
    let mut project = Project::new(&[("edges.csv", edges), ("map.ron", &scene(MODEL, "(run: Core())", ""))]);
    let (map, graph) = (project.child("map").unwrap(), project.child("g").unwrap());
    project.stage.entity(project.stage.camera).insert(KeepInView(map));
    let first = project.stage.finished_picture(map);
    let laid_out = |stage: &mut Stage| stage.entity(map).get_ref::<Output<Layout>>().unwrap().last_changed();
    let at_first = laid_out(&mut project.stage);

    for (bad, cause) in
        [(scene("ForceAtlas2(gravty: 1.0)", "", ""), "gravity"), (scene(MODEL, "", "color: \"nope\""), "nope")]
    {
        project.rewrite("map.ron", &bad);
        let failed = project.stage.next_failure();
        assert!(failed.entity == project.root && failed.error.to_string().contains(cause), "{failed:?}");
        assert!(matches!(failed.error, Error::Parse { .. } | Error::InvalidArgument { .. }), "{failed:?}");
        assert!(project.stage.finished_picture(map) == first && project.child("core").is_some());
    }

    project.rewrite("map.ron", &scene(MODEL, "", "color: \"triangles\""));
    project.stage.until(|stage| stage.get::<Appearance>(map).color.is_some());
    assert!(project.stage.finished_picture(map) != first);
    assert!(project.child("core").is_none() && project.child("triangles").is_some());
    assert_eq!(laid_out(&mut project.stage), at_first);

    let positions = project.stage.get::<Output<Layout>>(map).positions.clone();
    project.rewrite("map.ron", &scene("SpringElectrical(iterations: 0)", "", ""));
    project.stage.until(|stage| stage.entity(map).contains::<SpringElectrical>());
    project.stage.finished_picture(map);
    assert!(!project.stage.entity(map).contains::<ForceAtlas2>() && laid_out(&mut project.stage) != at_first);
    let scaled = project.stage.get::<Output<Layout>>(map).positions.values();
    let factor = scaled[0] / positions.values()[0];
    assert!(scaled.iter().zip(positions.values()).all(|(new, old)| (new / old / factor - 1.0).abs() < 1e-5));

    project.rewrite("edges.csv", &format!("{edges}d,e\n"));
    project.stage.until(|stage| stage.get::<Graph>(graph).node_count() == 5);
    project.stage.finished_picture(map);
    assert_eq!(project.stage.get::<Output<Layout>>(map).positions.rows(), 5);
    assert!(!project.folder.path().join("never.png").exists() && !std::path::Path::new("never.png").exists());
}

#[test]
fn a_follower_keeps_its_node_when_the_file_gains_a_row() {
    let scene = scene("ForceAtlas2(iterations: 5)", "", "");
    let mut project = Project::new(&[("edges.csv", "source,target\na,b\n"), ("map.ron", &scene)]);
    let layout = project.child("map").unwrap();
    let follower = project.stage.spawn(AtNode { layout, node: 1 });
    project.stage.until(|stage| stage.entity(follower).contains::<Placed>());
    project.rewrite("edges.csv", "source,target\nnew,a\na,b\n");
    project.stage.until(|stage| {
        let position = stage.app.world().get::<Output<Layout>>(layout).and_then(|output| output.position(2));
        position == Some(stage.get::<Transform>(follower).translation)
    });
    assert_eq!(project.stage.get::<AtNode>(follower).node, 2);
}

#[test]
fn a_graph_with_positions_is_shown_at_them() {
    let nodes = "id,x,y,paint\na,-100,-60,#ff0000\nb,90,-70,#00ff00\n";
    let scene = r#"Scene(
        graphs: { "g": File(path: "edges.csv", nodes: "nodes.csv") },
        outputs: [Picture(path: "never.png", color: "paint")],
    )"#;
    let mut project = Project::new(&[("edges.csv", "source,target\na,b\n"), ("nodes.csv", nodes), ("map.ron", scene)]);
    let layout = project.child("balanced").unwrap();
    let pixels = project.stage.finished_picture(layout);
    (0..2).for_each(|node| pixels.assert_disc(COLORS[node], project.stage.node_on_screen(node)));
}
