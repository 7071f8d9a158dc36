//! Options that a running plan takes as it is.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use springfield::layout::{Cooling, LayoutBuffers, LayoutLevel, Start};
use springfield::prelude::*;
use springfield::schedule::FrameBudget;

use crate::layouts::*;
use crate::support::*;

fn buffer_of(live: &Live) -> wgpu::Buffer {
    live.app.world().get::<LayoutBuffers>(live.job).unwrap().position.raw().clone()
}

/// After some steps under `old`, one layout takes `new` as it is, and another gets a new plan with it too.
fn assert_adjusted_like_a_new_plan<A: Component<Mutability = Mutable> + Clone + std::fmt::Debug>(old: A, new: A) {
    let [unchanged, adjusted, replanned] = [(&old, false), (&new, false), (&new, true)].map(|(options, replans)| {
        let mut live = Live::new(grid(6), old.clone(), 3);
        live.frames(4);
        let before = buffer_of(&live);
        *live.job().get_mut::<A>().unwrap() = options.clone();
        if replans {
            // Or the old plan would take a step meanwhile.
            live.job().insert(Paused::after_steps(3));
            let graph = live.app.world().get::<Graph>(live.graph).unwrap().clone();
            live.app.world_mut().entity_mut(live.graph).insert(graph);
        }
        let points = live.frames(1);
        assert_eq!(buffer_of(&live) != before, replans, "{new:?}");
        points
    });
    let (difference, effect) = (mean_move(&adjusted, &replanned), mean_move(&adjusted, &unchanged));
    assert!(difference < 1e-3 * effect, "{new:?}: {difference} of {effect}");
}

#[test]
fn each_number_acts_in_the_next_step_as_in_a_new_plan() {
    let atlas = ForceAtlas2::default().start(Start::Random);
    for new in [
        atlas.clone().scaling(9.0),
        atlas.clone().gravity(7.0).strong_gravity(true),
        atlas.clone().jitter_tolerance(0.01),
    ] {
        assert_adjusted_like_a_new_plan(atlas.clone(), new);
    }
    for repulsion in [Repulsion::Tree, Repulsion::Grid] {
        assert_adjusted_like_a_new_plan(
            atlas.clone().repulsion(repulsion),
            atlas.clone().repulsion(repulsion).scaling(9.0),
        );
    }
    let cooled = FruchtermanReingold::default().start(Start::Random);
    assert_adjusted_like_a_new_plan(cooled.clone(), cooled.clone().k(0.7));
    assert_adjusted_like_a_new_plan(cooled.clone().cooling(Cooling::Linear), cooled.cooling(Cooling::Linear).k(0.7));
    let springs = SpringElectrical::default().start(Start::Random);
    assert_adjusted_like_a_new_plan(springs.clone(), springs.clone().spring_length(40.0).spring_strength(0.1));
    assert_adjusted_like_a_new_plan(springs.clone(), springs.charge(900.0).drag(0.1).time_step(0.3));
}

#[test]
fn an_option_that_changes_in_every_frame_keeps_the_plan_and_the_speed() {
    let mut live = Live::new(grid(8), ForceAtlas2::default().start(Start::Random), 4);
    live.frames(10);
    let before = buffer_of(&live);
    for frame in 0..10 {
        live.job().get_mut::<ForceAtlas2>().unwrap().gravity = 1.0 + 1e-6 * (frame + 1) as f32;
        live.frames(1);
    }
    let mut plain = Live::new(grid(8), ForceAtlas2::default().start(Start::Random), 80);
    assert!(buffer_of(&live) == before && mean_move(&live.points(), &plain.frames(1)) < 0.01 * live.radius());
}

#[test]
fn a_finished_layout_wakes_for_an_option_and_takes_a_new_cap() {
    let mut live = Live::settled(grid(6), ForceAtlas2::default(), 50);
    let (before, radius, iterations) = (buffer_of(&live), live.radius(), live.output().iterations);
    live.job().insert(ForceAtlas2::default().scaling(50.0).max_iterations(3));
    live.finish();
    assert_eq!((live.output().iterations, live.output().stop), (iterations + 3, Some(Stop::IterationCap)));
    live.job().get_mut::<ForceAtlas2>().unwrap().max_iterations = 3000;
    live.finish();
    assert!(buffer_of(&live) == before && live.radius() > 4.0 * radius && live.output().stop == Some(Stop::Settled));
}

#[test]
fn the_start_takes_an_option_too() {
    let mut app = app();
    app.insert_resource(FrameBudget::Steps(2));
    let graph = app.world_mut().spawn(grid(20)).id();
    let job = app.world_mut().spawn((ForceAtlas2::default().iterations(0), OnGraph(graph))).id();
    update_until(&mut app, |world| world.get::<LayoutLevel>(job).is_some());
    assert!(app.world().get::<LayoutLevel>(job).unwrap().node_count() < 400);
    app.world_mut().get_mut::<ForceAtlas2>(job).unwrap().scaling = 200.0;
    app.insert_resource(FrameBudget::default());
    finish(&mut app, job);
    let wanted = engine().run(&grid(20), ForceAtlas2::default().iterations(0).scaling(200.0)).unwrap();
    let ratio = app.world().get::<Output<Layout>>(job).unwrap().statistics.rms_radius / wanted.statistics.rms_radius;
    assert!((0.9..1.1).contains(&ratio), "{ratio}");
}

#[test]
fn a_successor_that_was_planned_with_older_options_takes_the_newest() {
    let mut app = app();
    let graph = app.world_mut().spawn(grid(6)).id();
    let job = app.world_mut().spawn((ForceAtlas2::default(), OnGraph(graph))).id();
    finish(&mut app, job);
    let radius = |app: &bevy_app::App| app.world().get::<Output<Layout>>(job).unwrap().statistics.rms_radius;
    let before = radius(&app);
    app.world_mut().get_mut::<ForceAtlas2>(job).unwrap().repulsion = Repulsion::Tree;
    app.update();
    app.world_mut().get_mut::<ForceAtlas2>(job).unwrap().scaling = 50.0;
    finish(&mut app, job);
    assert!(radius(&app) > 4.0 * before);
}
