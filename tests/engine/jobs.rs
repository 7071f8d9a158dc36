//! The life of a job: its order, its batches, and the ways that it ends.

use std::sync::{Arc, Barrier};

use bevy_app::App;
use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings};
use springfield::Error;
use springfield::gpu::{Gpu, GpuOptions, Kernel};
use springfield::graph::generate;
use springfield::prelude::*;
use springfield::schedule::{Device, EngineSchedule, FrameBudget};

use crate::operators::{Once, once};
use crate::support::*;

#[test]
fn the_systems_have_one_order() {
    let mut engine = engine();
    engine.app_mut().edit_schedule(EngineSchedule, |schedule| {
        schedule
            .set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..Default::default() });
    });
    let built = engine.world_mut().schedule_scope(EngineSchedule, |world, schedule| {
        schedule.initialize(world).map(drop).map_err(|error| error.to_string(schedule.graph(), world))
    });
    assert_eq!(built, Ok(()));
}

#[test]
fn batches_of_1_and_of_64_give_the_same_bits() {
    let (mut engine, graph) = (engine(), generate::communities(240, 1).unwrap());
    let counted =
        ["Grid", "Tree"].map(|tier| Model::parse("forceatlas2", &format!("repulsion: {tier}, iterations: 70")));
    let settling = Model::all("").map(|model| (model, generate::lattice(6, 1).unwrap()));
    for (model, graph) in counted.map(|model| (model, graph.clone())).into_iter().chain(settling) {
        let [single, batched] = [1, 64].map(|steps| {
            engine.world_mut().insert_resource(FrameBudget::Steps(steps));
            model.run(&mut engine, &graph, None).unwrap()
        });
        assert!(single == batched, "{model:?}");
    }
}

#[test]
fn a_run_says_why_it_stopped() {
    let (mut engine, model) = (engine(), ForceAtlas2::default);
    let mut ending =
        |model| engine.run(&ring(30), model).map(|layout: Layout| (layout.stop, layout.iterations)).unwrap();
    assert_eq!(ending(model().iterations(7)), (Some(Stop::Completed), 7));
    assert_eq!(ending(model().max_iterations(7)), (Some(Stop::IterationCap), 7));
    assert_eq!(ending(model()).0, Some(Stop::Settled));
}

#[test]
fn a_failing_job_fails_alone() {
    let (mut engine, model) = (engine(), ForceAtlas2::default().iterations(30));
    let alone = engine.run(&ring(50), model.clone()).unwrap();
    let graph = engine.add_algorithm::<Once>().spawn(ring(50));
    let running = |source: &'static str| {
        Once(Arc::new(move |context| {
            let kernel = Kernel::new("bad", source).writes_control();
            Ok((context.dispatch(&kernel).groups(1)?.into(), Vec::new()))
        }))
    };
    let failing = [
        (engine.spawn((model.clone().scaling(-1.0), OnGraph(graph))), "invalid scaling"),
        (engine.spawn(model.clone()), "has no graph"),
        (engine.spawn(running("@compute @workgroup_size(1) fn main() { oops(); }")), "oops"),
        (engine.spawn(running("@compute @workgroup_size(1) fn main() { control.fault = 9u; }")), "fault 9"),
        (engine.spawn(Once(Arc::new(|_| panic!("a bug in a plan")))), "a bug in a plan"),
    ];
    let sound = engine.spawn((model, OnGraph(graph)));
    for (job, cause) in failing {
        let message = engine.wait(job).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    engine.wait(sound).unwrap();
    assert_eq!(layout_of(&engine, sound), alone);
}

#[test]
fn errors_tell_their_kinds_apart() {
    let no_such_adapter = Gpu::open_with(GpuOptions::default().adapter("an abacus"));
    assert!(matches!(no_such_adapter, Err(Error::UnsupportedDevice(message)) if message.contains("choose one of")));

    let mut engine = engine();
    let huge = once(&mut engine, |context| Ok((Default::default(), vec![context.zeroed(1 << 45)?])));
    assert!(matches!(huge, Err(Error::TooLarge { .. })));

    let graph = engine.spawn(ring(50));
    let job = engine.spawn((ForceAtlas2::default().iterations(u32::MAX), OnGraph(graph)));
    assert!(matches!(engine.output::<Layout>(job), Err(Error::NotLoaded(_))));
    engine.update();
    engine.world_mut().despawn(graph);
    assert!(matches!(engine.wait(job), Err(Error::Disposed(_))));
}

#[test]
fn a_job_on_a_lost_device_fails_and_resumes_on_the_next() {
    let gpu = open_gpu();
    let (mut engine, model) = (Engine::with_gpu(gpu.clone()), Model::parse("forceatlas2", ""));
    let job = model.held(&mut engine, &ring(50), &uniform(50, 2, 10.0), Paused::after_steps(20));
    let checkpoint = layout_of(&engine, job).positions;
    gpu.device().destroy();
    engine.world_mut().entity_mut(job).insert(Paused::after_steps(5));
    let lost = engine.wait(job);
    assert!(matches!(lost, Err(Error::DeviceLost(_))), "{lost:?}");

    engine.world_mut().insert_resource(Device::new(open_gpu()));
    resume(&mut engine, job, Paused::now());
    assert_eq!(layout_of(&engine, job).positions, checkpoint);
    engine.world_mut().entity_mut(job).remove::<Paused>();
    assert!(matches!(engine.wait(job), Ok(Status::Finished(Stop::Settled))));
}

#[test]
fn one_layout_can_start_from_another() {
    let mut engine = engine();
    let graph = engine.spawn(ring(40));
    let first = engine.spawn((FruchtermanReingold::default().iterations(20), OnGraph(graph)));
    let second =
        engine.spawn((ForceAtlas2::default().iterations(0), OnGraph(graph), Inputs::default().with("start", first)));
    engine.wait(second).unwrap();
    assert_eq!(layout_of(&engine, second).positions, layout_of(&engine, first).positions);
}

#[test]
fn the_plugin_gives_what_the_engine_gives() {
    let (mut engine, model) = (engine(), ForceAtlas2::default().iterations(40));
    let mut app = App::new();
    app.add_plugins(SpringfieldPlugin::default().gpu(engine.gpu().unwrap().clone()));
    let graph = app.world_mut().spawn(ring(50)).id();
    let job = app.world_mut().spawn((model.clone(), OnGraph(graph))).id();
    while matches!(app.world().get(job), Some(Status::Waiting | Status::Running)) {
        app.update();
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert_eq!(app.world().get::<Progress>(job).unwrap().iteration, 40);
    assert_eq!(**app.world().get::<Output<Layout>>(job).unwrap(), engine.run(&ring(50), model).unwrap());
}

/// Whichever thread polls a device reports its batches. Here one is held up with the first batch in its hands.
#[test]
fn batches_that_are_reported_out_of_order_do_not_change_a_result() {
    let (gpu, start) = (open_gpu(), uniform(8, 2, 5.0));
    let (mut engine, model) = (Engine::with_gpu(gpu.clone()), Model::parse("fruchterman-reingold", "iterations: 2"));
    let expected = model.run(&mut engine, &ring(8), Some(&start)).unwrap();
    let job = model.held(&mut engine, &ring(8), &start, Paused::now());
    engine.world_mut().insert_resource(FrameBudget::Steps(1));
    engine.world_mut().entity_mut(job).remove::<Paused>();
    engine.update();

    let turn = Arc::new(Barrier::new(2));
    let descriptor =
        wgpu::BufferDescriptor { label: None, size: 4, usage: wgpu::BufferUsages::MAP_READ, mapped_at_creation: false };
    let (obstacle, held_up) = (gpu.device().create_buffer(&descriptor), turn.clone());
    obstacle.map_async(wgpu::MapMode::Read, .., move |_| {
        held_up.wait();
        held_up.wait();
    });
    std::thread::scope(|scope| {
        scope.spawn(|| gpu.device().poll(wgpu::PollType::wait_indefinitely()).unwrap());
        turn.wait();
        while engine.world().get::<Progress>(job).unwrap().iteration < 2 {
            engine.update();
        }
        turn.wait();
    });
    while engine.advance() {}
    assert_eq!(layout_of(&engine, job), expected);
    assert_eq!(engine.world().get::<Progress>(job).unwrap().iteration, 2);
}

#[test]
fn a_job_that_changes_its_kind_keeps_no_output_of_the_old_one() {
    let mut engine = engine();
    let graph = engine.spawn(ring(5));
    let job = engine.spawn((ForceAtlas2::default().iterations(1), OnGraph(graph)));
    engine.wait(job).unwrap();
    assert!(engine.world_mut().entity_mut(job).remove::<ForceAtlas2>().contains::<Output<Layout>>());
    engine.world_mut().entity_mut(job).insert(PageRank::default());
    engine.wait(job).unwrap();
    let job = engine.world().entity(job);
    assert!(job.contains::<Output<Ranking>>() && !job.contains::<Output<Layout>>());
}
