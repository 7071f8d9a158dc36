//! The catalogue, used as a binding to another language would use it.

use std::fs::read_to_string;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use springfield::catalog::{Category, JobKind, JobResult, JobSpec, JobType, Meaning, OptionType, Registry, Values};
use springfield::prelude::*;
use springfield::scene::Scene;
use springfield::{Column, Error, OptionValue};
use tracing::span;

use crate::support::{assert_says, project};

/// A triangle, a tail and a node on its own.
fn kite() -> Graph {
    Graph::undirected(5, [(0, 1), (1, 2), (2, 0), (2, 3)]).unwrap().with_weights(vec![1.0, 2.0, 4.0, 0.5]).unwrap()
}

fn job<const N: usize>(name: &str, options: [(&str, OptionValue); N]) -> JobSpec {
    Registry::default().job(name, options).unwrap()
}

fn run(engine: &mut Engine, spec: &JobSpec) -> JobResult {
    engine.run_spec(spec, Some(&kite()), [], |_| Continue(())).unwrap()
}

fn printed_columns(result: &JobResult) -> String {
    let columns = result.columns().into_iter().map(|column| format!("{} {:?}", column.name, column.values));
    columns.collect::<Vec<_>>().join("; ")
}

#[test]
fn every_kind_has_a_row_in_the_docs_and_a_job_among_the_translations() {
    let kernels = read_to_string(project("tests/translations/every_kernel.ron")).unwrap();
    Scene::parse(&kernels, &Registry::default()).unwrap();
    for kind in Registry::default().kinds() {
        let JobType { name, category, .. } = **kind;
        let (page, start) = match category {
            Category::Layout => ("layout", "|".to_owned()),
            Category::Measure => ("analytics", format!("| `{}` ", kind.label)),
            _ if name == "SegmentedReduce" => ("analytics", String::new()),
            _ if name == "NearestNeighbors" => ("neighbors", String::new()),
            _ if name == "Summarize" => ("questions", String::new()),
            _ if name == "MeasureQuality" => ("layout", String::new()),
            _ => ("blas", "|".to_owned()),
        };
        let text = read_to_string(project(&format!("docs/{page}.md"))).unwrap();
        let is_its_row = |line: &str| line.starts_with(&start) && line.contains(&format!("`{name}`"));
        assert!(text.lines().any(is_its_row), "give {name} a row in docs/{page}.md");
        // The dense routines share their kernels.
        assert!(page == "blas" || kernels.contains(&format!("run: {name}(")), "add {name} to every_kernel.ron");
    }
}

#[test]
fn every_option_takes_its_default_and_its_choices_and_prints_as_a_scene() {
    let registry = Registry::default();
    for kind in registry.kinds() {
        let required = kind.options.iter().filter(|it| it.name == "source").map(|it| (it.name, "a \"b\"".into()));
        for option in kind.options.iter().filter(|option| option.name != "source") {
            assert!(option.doc.ends_with('.'), "{}: {option:?}", kind.name);
            let choices = if let OptionType::Choice(variants) = option.value_type { variants } else { &[] };
            for value in choices.iter().copied().map(OptionValue::Choice).chain([option.default.clone()]) {
                let spec = registry.job(kind.label, required.clone().chain([(option.name, value.clone())])).unwrap();
                assert_eq!(spec.get(option.name), Some(value), "{spec}");
                let text = format!(r#"Scene(graphs: {{ "g": Lattice(side: 2) }}, jobs: [(run: {spec})])"#);
                assert_says(&Scene::parse(&text, &registry).unwrap().to_string(), &[&spec.to_string()]);
            }
        }
    }
}

#[test]
fn names_and_values_may_come_as_another_language_has_them() {
    let options = [("start", "pivot_mds".into()), ("gravity", 2.into()), ("iterations", OptionValue::None)];
    assert_eq!(
        job("force_atlas2", options).to_string(),
        "ForceAtlas2(start: PivotMds, gravity: 2.0, iterations: None)"
    );
    assert_eq!(job("PageRank", [("personalize", 7.into())]).to_string(), r#"PageRank(personalize: ["7"])"#);
    assert_eq!(job("strong_components", []).to_string(), "StrongComponents()");
    assert_eq!(job("pagerank", []).get("damping"), Some(0.85.into()));
}

#[test]
fn a_mistake_is_an_error_with_the_name_of_its_argument() {
    let mut registry = Registry::default();
    registry.add(JobKind::<PageRank>::new("Own"));
    for (kind, option, value, culprit, reason) in [
        ("pagernk", "damping", 0.5.into(), "job", "did you mean `pagerank`?"),
        ("pagerank", "dampng", 0.5.into(), "dampng", "did you mean `damping`?"),
        ("pagerank", "damping", "high".into(), "damping", "it takes a number, not \"high\""),
        ("pagerank", "damping", OptionValue::None, "damping", "not None"),
        ("pagerank", "damping", 2.into(), "damping", "not 2.0"),
        ("pagerank", "iterations", (-1).into(), "iterations", "from 0 to 4294967295, not -1"),
        ("pagerank", "iterations", 1.5.into(), "iterations", "a whole number"),
        ("forceatlas2", "repulsion", "fast".into(), "repulsion", "one of Auto, Exact, Grid, Tree"),
        ("Own", "dampng", 0.5.into(), "dampng", "did you mean `damping`?"),
        ("Own", "damping", "high".into(), "damping", "expected"),
    ] {
        let error = registry.job(kind, [(option, value)]).unwrap_err();
        assert!(matches!(&error, Error::InvalidArgument { name, .. } if name == culprit), "{error}");
        assert_says(&error.to_string(), &[reason]);
    }
    assert_says(&job("degree", []).until_stopped().unwrap_err().to_string(), &["ends by itself"]);
}

#[test]
fn results_are_typed_and_named_columns() {
    let engine = &mut Engine::new();
    for (spec, expected) in [
        (
            job("degree", []),
            "degree U32([2, 2, 3, 1, 0]); in_degree U32([2, 2, 3, 1, 0]); out_degree U32([2, 2, 3, 1, 0]); \
             weighted_degree F64([5.0, 3.0, 6.5, 0.5, 0.0])",
        ),
        (
            job("bfs", [("source", 0.into())]),
            "bfs OptionalU32([Some(0), Some(1), Some(1), Some(2), None]); \
             bfs_parent Nodes([None, Some(0), Some(0), Some(2), None])",
        ),
        (job("triangles", []), "triangles U64([1, 1, 1, 0, 0])"),
        (job("spanning-forest", []), "spanning_forest Bool([true, true, false, true])"),
    ] {
        assert_eq!(printed_columns(&run(engine, &spec)), expected);
    }
    let forest = run(engine, &job("spanning-forest", []));
    assert_eq!(
        (forest.columns()[0].meaning, forest.remark().unwrap()),
        (Meaning::EdgeValues, "total weight 3.5".into())
    );

    let (by_name, typed) = (run(engine, &job("pagerank", [])), engine.run(&kite(), PageRank::default()).unwrap());
    assert!(matches!(&by_name.columns()[0].values, Values::F32(scores) if scores == typed.scores.values()));
    assert_eq!((by_name.stop, by_name.array()), (Some(typed.stop), Some(typed.scores)));

    let dot = job("dot", []);
    let arrays = ["x", "y"].map(|name| (name, Array::vector(vec![1.0, 2.0])));
    let product = engine.run_spec(&dot, None, arrays, |_| Continue(())).unwrap();
    assert_eq!((product.array().unwrap().values(), product.columns().len()), (&[5.0][..], 0));
    let error = engine.run_spec(&job("degree", []), None, [], |_| Continue(())).unwrap_err();
    assert_eq!(error.to_string(), "invalid graph: degree needs one");

    let twice = JobKind::<Degree>::new("Twice").values(|it, _| Column::from_numbers(it.degree.iter().map(|it| 2 * it)));
    let own = run(engine, &Registry::default().add(twice).job("twice", []).unwrap());
    assert_eq!(own.columns().remove(0).values.into_column(&kite()).number(2), Some(6.0));
}

#[test]
fn a_kind_under_another_name_writes_the_same_files() {
    let mut registry = Registry::default();
    registry
        .add(JobKind::<ForceAtlas2>::new("Map").positions())
        .add(JobKind::<Sssp>::new("Paths").values(|_, graph| Column::from_numbers(graph.degrees())));
    let (engine, folder) = (&mut Engine::new(), tempfile::tempdir().unwrap());
    let start = folder.path().join("start.csv");
    std::fs::write(&start, "id,x,y,z\na,0.123456789012,1,2\nb,3,4,5\nc,3,4.001,5\n").unwrap();
    let mut written = |job: &str, output: &str, file: &str| {
        let path = folder.path().join(file);
        let text = format!(
            r#"Scene(
                graphs: {{ "g": Edges(edges: [("a", "b", 16777216), ("b", "c", 1)], weights_are: Lengths) }},
                arrays: {{ "start": Positions(path: {start:?}) }},
                jobs: [(name: "it", run: {job})],
                outputs: [{output} path: {path:?})],
            )"#
        );
        Scene::parse(&text, &registry).unwrap().run_on(engine, |_| {}).unwrap();
        read_to_string(path).unwrap()
    };

    let unmoved = |kind| format!(r#"{kind}(dim: 3, iterations: 0), inputs: {{ "start": "start" }}"#);
    // This replaces the start, which is allowed only if its z is kept.
    assert_says(&written(&unmoved("Map"), "Table(", "start.csv"), &["a,0.123456789012,1,2"]);
    let apart = ["Map", "ForceAtlas2"].map(|kind| {
        let job = format!(r#"{kind}(prevent_overlap: true, iterations: 0), inputs: {{ "start": "start" }}"#);
        written(&job, "Picture(", "map.svg")
    });
    assert_eq!(apart[0], apart[1]);
    assert_says(&written(r#"Paths(source: "a")"#, r#"Array(job: "it","#, "paths.csv"), &["16777217"]);
}

#[test]
fn a_job_runs_until_it_is_told_to_stop() {
    let (engine, graph) = (&mut Engine::new(), kite());
    let start = ("start", OptionValue::from("random"));
    let settling = job("forceatlas2", [start.clone(), ("max_iterations", 20.into())]);
    let after = |iterations| {
        move |it: springfield::JobProgress| match it.progress.iteration {
            reached if reached >= iterations => Break(()),
            _ => Continue(()),
        }
    };
    let stopped = engine.run_spec(&settling.until_stopped().unwrap(), Some(&graph), [], after(100)).unwrap();
    assert!(stopped.stop.is_none() && stopped.iterations >= 100, "{stopped:?}");
    assert_eq!(stopped.columns().iter().map(|column| &*column.name).collect::<Vec<_>>(), ["x", "y"]);
    // What it gives is the state after just those iterations.
    assert_eq!(
        stopped.array(),
        run(engine, &job("forceatlas2", [start, ("iterations", stopped.iterations.into())])).array()
    );

    let at_checkpoint = |it: springfield::JobProgress| if it.has_checkpoint { Break(()) } else { Continue(()) };
    let layout =
        engine.run_until(ForceAtlas2::default().iterations(u32::MAX), Some(&graph), [], at_checkpoint).unwrap();
    assert_eq!((layout.stop, layout.positions.rows()), (None, 5));

    let endless = job("pagerank", [("iterations", u32::MAX.into())]);
    assert!(matches!(engine.run_spec(&endless, Some(&graph), [], after(1)), Err(Error::Interrupted)));
    assert!(matches!(engine.run_spec(&settling, Some(&graph), [], after(0)), Err(Error::Interrupted)));
    assert_eq!(engine.world_mut().query::<&Status>().iter(engine.world()).count(), 0);
    assert_eq!(run(engine, &job("pagerank", [])).stop, Some(Stop::Converged));
}

/// Notes the spans of scenes, and the thread that made each.
struct Spans;

static SPANS: Mutex<Vec<(ThreadId, &str)>> = Mutex::new(Vec::new());

impl tracing::Subscriber for Spans {
    fn enabled(&self, metadata: &tracing::Metadata) -> bool {
        metadata.target().starts_with("springfield::scene")
    }

    fn new_span(&self, span: &span::Attributes) -> span::Id {
        SPANS.lock().unwrap().push((thread::current().id(), span.metadata().name()));
        span::Id::from_u64(1)
    }

    fn record(&self, _: &span::Id, _: &span::Record) {}
    fn record_follows_from(&self, _: &span::Id, _: &span::Id) {}
    fn event(&self, _: &tracing::Event) {}
    fn enter(&self, _: &span::Id) {}
    fn exit(&self, _: &span::Id) {}
}

#[test]
fn each_phase_of_a_scene_has_a_span() {
    tracing::subscriber::set_global_default(Spans).unwrap();
    let text = r#"Scene(graphs: { "g": Lattice(side: 2) }, jobs: [(run: Degree())])"#;
    Scene::parse(text, &Registry::default()).unwrap().run(|_| {}).unwrap();
    let spans = SPANS.lock().unwrap();
    let own = spans.iter().filter(|(thread, _)| *thread == thread::current().id()).map(|(_, name)| *name);
    assert_eq!(own.collect::<Vec<_>>(), ["device", "read", "compute", "write"]);
}
