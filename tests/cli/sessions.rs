//! Sessions, which run scenes on files in memory as the web app does.

use std::sync::LazyLock;

use bevy_app::App;
use bevy_ecs::prelude::*;
use springfield::gpu::Gpu;
use springfield::scene::{Event, Registry, Scene, Session};
use springfield::schedule::OnGraph;
use springfield::{Error, SpringfieldPlugin};

const EDGES: &str = "source,target\nann,bob\nbob,cy\ncy,ann\ncy,dee\n";
const NODES: &str = "id,team,x,y\nann,north,0,0\nbob,north,0,2\ncy,south,1,1\ndee,south,3,1\n";

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());

/// With a channel that gets a message for each job that is spawned.
fn session() -> (Session, crossbeam_channel::Receiver<()>) {
    let (mut app, (sender, spawned)) = (App::new(), crossbeam_channel::unbounded());
    app.add_plugins(SpringfieldPlugin::default().gpu(GPU.clone()));
    app.add_observer(move |_: On<Add, OnGraph>| sender.send(()).unwrap());
    let mut session = Session::new(app).unwrap();
    session.set_files([("edges.csv", EDGES.into()), ("nodes.csv", NODES.into())]);
    (session, spawned)
}

/// The names of the jobs that it reports.
fn run(session: &mut Session, options: &str, jobs: &str, outputs: &str) -> springfield::Result<Vec<String>> {
    let graph = format!(r#"File(path: "edges.csv", nodes: "nodes.csv", {options})"#);
    let text = format!(r#"Scene(graphs: {{ "graph": {graph} }}, jobs: [{jobs}], outputs: [{outputs}])"#);
    let (scene, mut finished) = (Scene::parse(&text, &Registry::default())?, Vec::new());
    let observer = |event: Event| {
        if let Event::Finished(job) = event {
            finished.push(job.name.clone());
        }
    };
    bevy_tasks::block_on(session.run(&scene, observer)).map(|_| finished)
}

fn text(session: &mut Session, path: &str) -> String {
    String::from_utf8(session.take_output(path).unwrap()).unwrap()
}

#[test]
fn a_session_writes_in_memory_what_a_scene_writes_to_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let names = ["a.png", "a.html", "a.mapdata", "a.scales", "a.csv.gz", "a.gexf", "a.npy", "a.json"];
    let kinds = ["Picture", "Picture", "Picture", "Picture", "Table", "Graph", "Array", "Summary"];
    let output = |(kind, name): (&str, &str)| {
        let more = match kind {
            "Picture" => "width: 200",
            "Array" => r#"job: "degree""#,
            "Summary" => r#"by: "team""#,
            _ => "",
        };
        format!("{kind}(path: {:?}, {more}),", folder.path().join(name))
    };
    let outputs: String = kinds.into_iter().zip(names).map(output).collect();
    let (mut session, _spawned) = session();
    run(&mut session, "", "(run: Degree())", &outputs).unwrap();
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);

    let graph = r#"File(path: "edges.csv", nodes: "nodes.csv")"#;
    let scene = format!(r#"Scene(graphs: {{ "graph": {graph} }}, jobs: [(run: Degree())], outputs: [{outputs}])"#);
    for (name, text) in [("edges.csv", EDGES), ("nodes.csv", NODES), ("scene.ron", &scene)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut engine = springfield::Engine::with_gpu(GPU.clone());
    Scene::load(folder.path().join("scene.ron"), &Registry::default()).unwrap().run_on(&mut engine, |_| {}).unwrap();
    for path in names.map(|name| folder.path().join(name)) {
        assert!(session.take_output(&path) == std::fs::read(&path).ok(), "{path:?}");
    }
}

#[test]
fn a_job_runs_again_only_for_other_options_or_another_graph() {
    let (mut session, spawned) = session();
    let mut degrees = |options: &str, jobs: &str, edges: Option<&str>| {
        if let Some(edges) = edges {
            session.set_files([("edges.csv", edges.into()), ("nodes.csv", NODES.into())]);
        }
        let finished = run(&mut session, options, jobs, r#"Table(path: "edges.csv")"#).unwrap();
        (spawned.try_iter().count(), finished.join(" "), text(&mut session, "edges.csv"))
    };
    let (count, finished, first) = degrees("", "(run: Degree())", None);
    assert_eq!((count, &*finished), (1, "degree"));
    assert_eq!(degrees("", "(run: Degree())", None), (0, finished, first.clone()));
    let (count, finished, _) = degrees("", r#"(name: "links", run: Degree()), (run: Core())"#, None);
    assert_eq!((count, &*finished), (1, "links core"));
    for (options, edges) in [("directed: false", None), ("", Some("source,target\nann,bob\n"))] {
        let (count, _, table) = degrees(options, "(run: Degree())", edges);
        assert!(count == 1 && table != first, "{count} jobs gave {table}");
    }
}

#[test]
fn a_session_needs_the_plugin_and_reads_only_its_own_files() {
    assert!(matches!(Session::new(App::new()), Err(Error::InvalidArgument { .. })));
    let scene =
        Scene::parse(r#"Scene(graphs: { "graph": File(path: "scenes/data/karate.csv") })"#, &Registry::default());
    let outcome = bevy_tasks::block_on(session().0.run(&scene.unwrap(), |_| {}));
    assert!(matches!(outcome, Err(Error::Io { .. })));
}

#[test]
fn a_generated_graph_takes_positions_from_memory() {
    let (mut session, _spawned) = session();
    session.set_files([("start.csv", b"id,x,y\n0,0,0\n1,0,1\n2,1,0\n3,1,1\n".to_vec())]);
    let text = r#"Scene(
        graphs: { "graph": Lattice(side: 2) },
        arrays: { "start": Positions(path: "start.csv") },
        jobs: [(run: ForceAtlas2(iterations: 0), inputs: { "start": "start" })],
        outputs: [Table(path: "nodes.csv")],
    )"#;
    bevy_tasks::block_on(session.run(&Scene::parse(text, &Registry::default()).unwrap(), |_| {})).unwrap();
    assert!(self::text(&mut session, "nodes.csv").contains("1,0,1"));
}
