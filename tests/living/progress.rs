//! Change never starves a job, and a job that is left alone ends on the newest of everything.

use bevy_app::App;
use bevy_ecs::prelude::*;
use springfield::blas::{Gemm, Spmm};
use springfield::graph::generate::communities;
use springfield::prelude::*;
use springfield::schedule::{Algorithm, FrameBudget, Plan, Planned, Planner, Readback, Steps};
use springfield::{Error, GraphEdits, Result};

use crate::support::*;

/// Adds a node with three edges in even frames, and removes an older one in odd frames.
pub fn edit(world: &mut World, graph: Entity, frame: u32) {
    let mut edits = world.get_mut::<GraphEdits>(graph).unwrap();
    let new = 1_000_000 + frame;
    if frame.is_multiple_of(2) {
        edits.add_node(new);
        (0..3).for_each(|end| _ = edits.add_edge(new, (7 * frame + end) % 100));
    } else if frame > 10 {
        edits.remove_node(new - 11);
    }
}

fn version_of<T: Send + Sync + 'static>(world: &World, job: Entity) -> u64 {
    world.get::<Output<T>>(job).and_then(Output::graph_version).map_or(0, GraphVersion::get)
}

fn steps_of(world: &World, job: Entity) -> u64 {
    world.get::<Progress>(job).unwrap().steps
}

/// Makes a change in every frame until each of `progress` has risen five times.
fn rises_under_change(app: &mut App, mut change: impl FnMut(&mut World, u32), progress: &[&dyn Fn(&World) -> u64]) {
    let (mut frame, mut seen) = (0, vec![(0, 0); progress.len()]);
    update_until(app, |world| {
        change(world, frame);
        frame += 1;
        for (read, (last, rises)) in progress.iter().zip(&mut seen) {
            *rises += u32::from(std::mem::replace(last, read(world)) < *last);
        }
        seen.iter().all(|&(_, rises)| rises >= 5)
    });
}

#[test]
fn jobs_give_results_while_their_graph_is_edited_or_replaced_in_every_frame() {
    let base = communities(210, 1).unwrap();
    let replace = |world: &mut World, graph: Entity, frame: u32| {
        let mut edits = GraphEdits::default();
        edits.add_edge(frame % 210, 0);
        let edges = base.edited(&edits).unwrap().edges().iter().map(|&[a, b]| (a, b)).collect::<Vec<_>>();
        world.entity_mut(graph).insert(Graph::undirected(210, edges).unwrap());
    };
    for change in [&edit as &dyn Fn(&mut World, Entity, u32), &replace] {
        let mut app = app();
        let world = app.world_mut();
        let on = OnGraph(world.spawn(base.clone()).id());
        let ranks = world.spawn((PageRank::default(), on)).id();
        let layout = world.spawn((ForceAtlas2::default().max_iterations(100), on)).id();
        // Its input never finishes, and is of another version than its graph.
        let by_rank =
            world.spawn((ForceAtlas2::default().max_iterations(100), on, Inputs::default().with("mass", ranks))).id();
        world.add_observer(|failed: On<Failed>| panic!("{}", failed.error));
        let progress: [&dyn Fn(&World) -> u64; 3] =
            [&|it| version_of::<Ranking>(it, ranks), &|it| steps_of(it, layout), &|it| steps_of(it, by_rank)];
        rises_under_change(&mut app, |world, frame| change(world, on.0, frame), &progress);

        [ranks, layout, by_rank].into_iter().for_each(|job| finish(&mut app, job));
        let world = app.world();
        let (graph, newest) = (world.get::<Graph>(on.0).unwrap(), world.get::<GraphVersion>(on.0).unwrap().get());
        let versions = [
            version_of::<Ranking>(world, ranks),
            version_of::<Layout>(world, layout),
            version_of::<Layout>(world, by_rank),
        ];
        assert_eq!(versions, [newest; 3]);
        let (found, fresh) =
            (world.get::<Output<Ranking>>(ranks).unwrap(), engine().run(graph, PageRank::default()).unwrap());
        assert_eq!(found.graph().unwrap().edges(), graph.edges());
        assert!(found.scores.values().iter().zip(fresh.scores.values()).all(|(a, b)| (a - b).abs() < 1e-3 * b));
    }
}

#[test]
fn a_chain_gives_results_while_its_arrays_change_in_every_frame() {
    let (mut app, filled) = (app(), |value: u32| Array::matrix(vec![value as f32; 4], 2).unwrap());
    let world = app.world_mut();
    let [a, b] = [0, 1].map(|value| world.spawn(filled(value)).id());
    let on = OnGraph(world.spawn(Graph::undirected(2, [(0, 1)]).unwrap()).id());
    let product = world.spawn((Gemm::default(), Inputs::default().with("a", a).with("b", b))).id();
    let swapped = world.spawn((Spmm::default(), on, Inputs::default().with("b", product))).id();
    let value = |world: &World| world.get::<Output<Array>>(swapped).map_or(0, |output| output.values()[0] as u64);
    let change = |world: &mut World, frame| {
        world.entity_mut(a).insert(filled(frame));
        world.entity_mut(b).insert(filled(1));
    };
    rises_under_change(&mut app, change, &[&value]);
    change(app.world_mut(), 50_000);
    finish(&mut app, swapped);
    assert_eq!(value(app.world()), 100_000);
}

/// It takes this many idle steps, and gives their number.
#[derive(Component, Clone)]
struct Counting(u32);

impl Algorithm for Counting {
    const NAME: &'static str = "counting";
    type State = ();
    type Output = u32;

    fn plan(&self, _: &Planner) -> Result<Plan<()>> {
        Ok(Plan::new(()).steps(Steps::Exactly(self.0)))
    }

    fn output(&self, (): &(), readback: &Readback) -> Result<u32> {
        Ok(readback.iterations())
    }
}

#[test]
fn long_work_is_given_up_after_one_change_and_ends_under_changes_at_any_pace() {
    let mut app = lockstep_app(1);
    let job = app.add_algorithm::<Counting>().world_mut().spawn(Counting(u32::MAX)).id();
    let output = |app: &App| app.world().get::<Output<u32>>(job).map(|output| **output);
    app.update();
    app.world_mut().entity_mut(job).insert(Counting(1));
    (0..10).for_each(|_| app.update());
    assert_eq!(output(&app), Some(1));

    for period in [1, 12, 25] {
        let before = output(&app);
        let frames = (0..200).position(|frame| {
            if frame % period == 0 {
                app.world_mut().entity_mut(job).insert(Counting(40 + period));
            }
            app.update();
            output(&app) != before
        });
        assert!(frames.is_some() && !matches!(app.world().get(job), Some(Status::Finished(_))), "{period}");
        finish(&mut app, job);
    }
}

#[test]
fn waiting_for_a_job_waits_for_the_edits_before() {
    let mut engine = engine();
    let graph = engine.spawn(Graph::undirected(2, [(0, 1)]).unwrap());
    let (degrees, search) = (
        engine.spawn((Degree::default(), OnGraph(graph))),
        engine.spawn((Bfs::default().source("new"), OnGraph(graph))),
    );
    assert!(engine.wait(degrees).is_ok() && engine.wait(search).is_err());
    for (end, expected) in [(0, [2, 1, 1]), (1, [2, 2, 2])] {
        engine.world_mut().get_mut::<GraphEdits>(graph).unwrap().add_node("new").add_edge("new", end);
        engine.wait(search).unwrap();
        engine.wait(degrees).unwrap();
        assert_eq!(engine.output::<springfield::analytics::Degrees>(degrees).unwrap().degree, expected);
    }
}

#[derive(Resource, Default)]
struct Heard(Vec<(Entity, Option<Error>)>);

fn listen(world: &mut World) {
    world.init_resource::<Heard>();
    world.add_observer(|it: On<Finished>, mut heard: ResMut<Heard>| heard.0.push((it.entity, None)));
    world.add_observer(|it: On<Failed>, mut heard: ResMut<Heard>| heard.0.push((it.entity, Some(it.error.clone()))));
}

fn heard(app: &mut App) -> Vec<(Entity, Option<Error>)> {
    std::mem::take(&mut app.world_mut().resource_mut::<Heard>().0)
}

#[test]
fn an_edit_of_cells_restarts_only_jobs_that_read_them_and_a_bad_edit_fails_alone() {
    let mut app = lockstep_app(1000);
    let world = app.world_mut();
    listen(world);
    let graph = world.spawn(Graph::undirected(2, [(0, 1)]).unwrap()).id();
    world.get_mut::<GraphEdits>(graph).unwrap().set_cell(0, "load", 1.0).set_cell(1, "load", 1.0);
    world.spawn((PageRank::default(), OnGraph(graph)));
    let reader = world.spawn((ForceAtlas2::default().mass_column("load").iterations(2), OnGraph(graph))).id();
    app.update();
    assert!(matches!(heard(&mut app)[..], [(_, None), (_, None)]));

    app.world_mut().get_mut::<GraphEdits>(graph).unwrap().set_cell("nobody", "load", 2.0).set_cell(1, "load", 3.0);
    app.update();
    match &heard(&mut app)[..] {
        [(first, Some(error)), (second, None)] => {
            assert!((*first, *second) == (graph, reader) && error.to_string().contains("nobody"), "{error}");
        }
        other => panic!("{other:?}"),
    }
    assert_eq!(app.world().get::<GraphVersion>(graph).unwrap().get(), 1);
}

#[test]
fn a_failure_that_outlasts_changes_is_reported() {
    let mut app = app();
    let world = app.world_mut();
    listen(world);
    let graph = world.spawn(communities(300, 1).unwrap()).id();
    world.spawn((Bfs::default().source("nobody"), OnGraph(graph)));
    let failures = |world: &World| world.resource::<Heard>().0.len() as u64;
    rises_under_change(&mut app, |world, frame| edit(world, graph, frame), &[&failures]);
    assert!(heard(&mut app).iter().all(|(_, error)| error.as_ref().unwrap().to_string().contains("nobody")));
}

#[test]
fn a_layout_whose_successor_fails_keeps_what_it_has_reached() {
    let mut app = app();
    app.insert_resource(FrameBudget::Steps(1));
    let graph = app.world_mut().spawn(communities(300, 1).unwrap()).id();
    let job = app.world_mut().spawn((ForceAtlas2::default().iterations(u32::MAX), OnGraph(graph))).id();
    update_until(&mut app, |world| steps_of(world, job) >= 5);
    app.world_mut().get_mut::<ForceAtlas2>(job).unwrap().mass_column = Some("missing".into());
    update_until(&mut app, |world| matches!(world.get(job), Some(Status::Failed(_))));
    let world = app.world();
    assert_eq!(u64::from(world.get::<Output<Layout>>(job).unwrap().iterations), steps_of(world, job));
    assert!(world.get::<Planned>(job).is_none());
}

#[test]
fn plans_that_take_over_from_each_other_leave_memory_flat() {
    let gpu = springfield::gpu::Gpu::open().unwrap();
    let mut app = App::new();
    app.add_plugins(SpringfieldPlugin::default().gpu(gpu.clone())).insert_resource(FrameBudget::Lockstep(1));
    let graph = app.world_mut().spawn(communities(300, 1).unwrap()).id();
    let job = app.world_mut().spawn((ForceAtlas2::default(), OnGraph(graph))).id();
    let used = [0, 1].map(|round| {
        for frame in 20 * round..20 * (round + 1) {
            edit(app.world_mut(), graph, frame);
            app.update();
        }
        gpu.usage().bytes
    });
    assert!(used[1] < used[0] + used[0] / 20, "{used:?}");
    [job, graph].into_iter().for_each(|entity| _ = app.world_mut().despawn(entity));
    app.update();
    assert_eq!(gpu.usage().bytes, 0);
}
