//! Changing a layout while it runs, and looking into it.

use bevy_ecs::prelude::*;
use springfield::glam::{Vec2, Vec3};
use springfield::graph::generate;
use springfield::layout::{LayoutStage, Start};
use springfield::prelude::*;
use springfield::schedule::{FrameBudget, Step};

use crate::support::*;

fn steer(engine: &mut Engine, job: Entity) -> Mut<'_, Steering> {
    engine.world_mut().get_mut::<Steering>(job).unwrap()
}

fn run_on(engine: &mut Engine, job: Entity) -> Layout {
    engine.world_mut().entity_mut(job).remove::<Paused>();
    assert!(matches!(engine.wait(job).unwrap(), Status::Finished(_)));
    layout_of(engine, job)
}

fn graph_of(engine: &Engine, job: Entity) -> Entity {
    engine.world().get::<OnGraph>(job).unwrap().0
}

fn lettered(ids: &[u32], edges: &[(u32, u32)]) -> Graph {
    let index = |id| ids.iter().position(|&other| other == id).unwrap() as u32;
    let graph = Graph::undirected(ids.len(), edges.iter().map(|&(a, b)| (index(a), index(b)))).unwrap();
    graph.with_ids(ids.iter().map(|id| format!("n{id}"))).unwrap()
}

#[test]
fn a_pinned_node_stays_through_renumbering_until_it_is_unpinned() {
    let (mut engine, start) = (engine(), uniform(100, 2, 10.0));
    for model in Model::all("repulsion: Tree").into_iter().chain(Model::all("repulsion: Exact")) {
        let job = model.held(&mut engine, &ring(100), &start, Paused::now());
        steer(&mut engine, job).pin(7).pin(64).move_to(64, &[3.0, 4.0]);
        resume(&mut engine, job, Paused::after_steps(12));
        let positions = layout_of(&engine, job).positions;
        assert_eq!((positions.row(7), positions.row(64)), (start.row(7), Some(&[3.0, 4.0][..])));
        assert!((0..100).filter(|&node| positions.row(node) == start.row(node)).eq([7]));

        steer(&mut engine, job).unpin(7);
        resume(&mut engine, job, Paused::after_steps(1));
        assert_ne!(layout_of(&engine, job).positions.row(7), start.row(7));
    }
}

#[test]
fn a_layout_of_pinned_nodes_settles_where_it_is() {
    let (mut engine, start) = (engine(), uniform(5, 2, 10.0));
    for model in Model::all("") {
        let job = model.held(&mut engine, &ring(5), &start, Paused::now());
        for node in 0..5 {
            steer(&mut engine, job).pin(node);
        }
        let layout = run_on(&mut engine, job);
        assert_eq!((layout.positions, layout.stop), (start.clone(), Some(Stop::Settled)));
    }
}

#[test]
fn moving_a_node_sets_a_settled_layout_going_again() {
    let (mut engine, graph) = (engine(), generate::lattice(5, 1).unwrap());
    for model in Model::all("") {
        let job = model.held(&mut engine, &graph, &uniform(25, 2, 10.0), Paused::now());
        let settled = run_on(&mut engine, job);
        assert_eq!(settled.stop, Some(Stop::Settled), "{model:?}");
        let far = [settled.statistics.centroid[0] + 5.0 * settled.statistics.rms_radius, 0.0];
        steer(&mut engine, job).move_to(0, &far).pin(0);
        let dragged = run_on(&mut engine, job);
        assert_eq!(dragged.positions.row(0), Some(&far[..]));
        assert!(dragged.iterations > settled.iterations);
        assert!(
            dragged.statistics.centroid[0] > settled.statistics.centroid[0] + settled.statistics.rms_radius,
            "{model:?}"
        );
    }
}

#[test]
fn a_batch_in_flight_neither_settles_nor_undoes_a_drag() {
    let (mut engine, model) = (engine(), Model::parse("forceatlas2", ""));
    let undisturbed = model.run(&mut engine, &ring(12), Some(&uniform(12, 2, 10.0))).unwrap();
    let job = model.held(&mut engine, &ring(12), &uniform(12, 2, 10.0), Paused::now());
    // The next frame submits a batch that is long enough to settle in.
    engine.world_mut().insert_resource(FrameBudget::Steps(undisturbed.iterations + 10));
    engine.world_mut().entity_mut(job).remove::<Paused>();
    engine.update();
    steer(&mut engine, job).move_to(3, &[500.0, 0.0]).pin(3);
    let dragged = run_on(&mut engine, job);
    assert_eq!(dragged.positions.row(3), Some(&[500.0, 0.0][..]));
    assert!(dragged.iterations > undisturbed.iterations && dragged.statistics.centroid[0] > 100.0);
}

#[test]
fn a_bad_request_is_refused_and_the_job_goes_on() {
    let mut engine = engine();
    let job = Model::parse("forceatlas2", "").held(&mut engine, &ring(5), &uniform(5, 2, 10.0), Paused::now());
    for (node, position) in [(5, &[0.0, 0.0][..]), (1, &[f32::NAN, 0.0]), (1, &[1.0])] {
        steer(&mut engine, job).move_to(node, position);
        resume(&mut engine, job, Paused::after_steps(1));
        assert!(steer(&mut engine, job).take_refusal().unwrap().to_string().contains(&format!("node {node}")));
    }
    assert_eq!(run_on(&mut engine, job).stop, Some(Stop::Settled));
}

#[test]
fn pausing_and_stepping_do_not_change_the_result() {
    let (mut engine, start) = (engine(), uniform(200, 2, 100.0));
    let model = Model::parse("forceatlas2", "repulsion: Tree, iterations: 20");
    let job = model.held(&mut engine, &ring(200), &start, Paused::after_steps(3));
    assert_eq!(layout_of(&engine, job).iterations, 3);
    let stages: Vec<_> = engine.world().get::<Step>(job).unwrap().stages().map(String::from).collect();
    assert_eq!(stages, ["K1", "renumber", "K2", "G1", "G2", "G3", "G4", "G5", "G6", "G7", "K4", "K5"]);
    stages.iter().for_each(|stage| resume(&mut engine, job, Paused::after_stage(stage)));
    assert_eq!(run_on(&mut engine, job), model.run(&mut engine, &ring(200), Some(&start)).unwrap());
}

#[test]
fn unknown_stages_and_buffers_list_the_known_ones() {
    let mut engine = engine();
    let job = Model::parse("forceatlas2", "").held(&mut engine, &ring(5), &uniform(5, 2, 10.0), Paused::now());
    assert!(engine.inspect::<u32>(job, "pyramid").unwrap_err().to_string().contains("mass, node, position"));
    engine.world_mut().entity_mut(job).insert(Paused::after_stage(LayoutStage::Far));
    assert!(engine.wait(job).unwrap_err().to_string().contains("K1, K2, K3, K4, K5"));
}

#[test]
fn a_changed_option_goes_on_from_the_positions_reached() {
    let mut engine = engine();
    let job = Model::parse("forceatlas2", "").held(&mut engine, &ring(20), &uniform(20, 2, 10.0), Paused::now());
    let before = run_on(&mut engine, job);
    engine.world_mut().entity_mut(job).insert(Paused::now()).get_mut::<ForceAtlas2>().unwrap().scaling = 50.0;
    engine.wait(job).unwrap();
    assert_eq!(layout_of(&engine, job).positions, before.positions);
    assert!(run_on(&mut engine, job).statistics.rms_radius > 3.0 * before.statistics.rms_radius);
}

#[test]
fn a_changed_seed_or_start_begins_afresh() {
    let (mut engine, first) = (engine(), ForceAtlas2::default().iterations(5));
    let on = OnGraph(engine.spawn(ring(20)));
    let job = engine.spawn((first.clone(), on));
    let mut before = run_on(&mut engine, job);
    for changed in [first.clone().seed(2), first.seed(2).start(Start::Random)] {
        engine.world_mut().entity_mut(job).insert(changed.clone());
        let after = run_on(&mut engine, job);
        assert_ne!(after.positions, before.positions);
        assert_eq!(after, engine.run(&ring(20), changed).unwrap());
        before = after;
    }
}

#[test]
fn another_graph_on_the_same_indices_begins_afresh() {
    let (mut engine, model) = (engine(), ForceAtlas2::default().iterations(5));
    let graph = engine.spawn(lattice(8, 8));
    let job = engine.spawn((model.clone(), OnGraph(graph)));
    run_on(&mut engine, job);
    for side in [9, 14, 8] {
        engine.world_mut().entity_mut(graph).insert(lattice(side, side));
        assert_eq!(run_on(&mut engine, job), engine.run(&lattice(side, side), model.clone()).unwrap(), "{side}");
    }
}

#[test]
fn a_position_is_a_vector_an_array_or_a_slice() {
    let (mut engine, row) = (engine(), vec![3.0, 4.0]);
    let job = Model::parse("forceatlas2", "").held(&mut engine, &ring(5), &uniform(5, 2, 10.0), Paused::now());
    let mut steering = steer(&mut engine, job);
    steering.move_to(0, Vec2::new(3.0, 4.0)).move_to(1, &[3.0, 4.0]).move_to(2, &row).move_to(3, &row[..]);
    steering.move_to(4, Vec3::ONE);
    resume(&mut engine, job, Paused::now());
    let layout = layout_of(&engine, job);
    assert!(layout.points().take(4).eq([Vec3::new(3.0, 4.0, 0.0); 4]) && layout.position(5).is_none());
    assert!(steer(&mut engine, job).take_refusal().unwrap().to_string().contains("node 4 needs 2 coordinates"));
}

#[test]
fn a_changed_graph_keeps_the_layout_and_its_pins_by_id() {
    let (mut engine, ids) = (engine(), Vec::from_iter(0..30));
    let mut edges: Vec<_> = (0..30).map(|id| (id, (id + 1) % 30)).collect();
    let job = Model::parse("forceatlas2", "").held(
        &mut engine,
        &lettered(&ids, &edges),
        &uniform(30, 2, 50.0),
        Paused::now(),
    );
    steer(&mut engine, job).pin(20);
    let before = run_on(&mut engine, job).positions;

    // Node 0 goes, so every index changes, and 30 and 31 hang off node 10.
    edges.retain(|&(a, b)| a != 0 && b != 0);
    edges.extend([(10, 30), (30, 31)]);
    let graph = graph_of(&engine, job);
    engine.world_mut().entity_mut(graph).insert(lettered(&Vec::from_iter(1..32), &edges));
    resume(&mut engine, job, Paused::now());
    let (old, new) = (points(&before), points(&layout_of(&engine, job).positions));
    assert_eq!(new[..29], old[1..]);
    let edge = norm(minus(old[10], old[11]));
    assert!(norm(minus(new[29], old[10])) < 1.5 * edge && norm(minus(new[30], new[29])) < 1.5 * edge);
    assert_eq!(run_on(&mut engine, job).positions.row(19), before.row(20));
}

#[test]
fn a_pinned_node_keeps_its_place_when_the_others_start_afresh() {
    let (mut engine, model) = (engine(), ForceAtlas2::default().iterations(5));
    let graph = engine.spawn(ring(8));
    let job = engine.spawn((model.clone(), OnGraph(graph), Steering::default()));
    steer(&mut engine, job).move_to(3, Vec2::new(7.0, -9.0)).pin(3);
    run_on(&mut engine, job);
    engine.world_mut().entity_mut(graph).insert(ring(40));
    assert_eq!(run_on(&mut engine, job).position(3), Some(Vec3::new(7.0, -9.0, 0.0)));
    engine.world_mut().entity_mut(job).insert(model.seed(2));
    assert_eq!(run_on(&mut engine, job).position(3), Some(Vec3::new(7.0, -9.0, 0.0)));
}

#[test]
fn a_pin_on_a_finished_layout_holds_later_and_follows_its_id() {
    let (mut engine, edges) = (engine(), Vec::from_iter((0..10).map(|id| (id, (id + 1) % 10))));
    let graph = engine.spawn(lettered(&Vec::from_iter(0..10), &edges));
    let model = ForceAtlas2::default().start(Start::Random).iterations(5);
    let job = engine.spawn((model, OnGraph(graph), Steering::default()));
    let before = run_on(&mut engine, job);
    steer(&mut engine, job).pin(1);
    engine.update();
    steer(&mut engine, job).reheat();
    let reheated = run_on(&mut engine, job);
    assert!((0..10).filter(|&node| reheated.position(node) == before.position(node)).eq([1]));

    steer(&mut engine, job).pin(2);
    engine.update();
    engine.world_mut().entity_mut(graph).insert(lettered(&Vec::from_iter((0..10).rev()), &edges));
    let reversed = run_on(&mut engine, job);
    assert!((0..10).filter(|&node| reversed.position(9 - node) == reheated.position(node)).eq([1, 2]));
}

#[test]
fn a_flat_layout_gains_depth_with_a_third_dimension() {
    let mut engine = engine();
    let on = OnGraph(engine.spawn(generate::communities(100, 1).unwrap()));
    let job = engine.spawn((ForceAtlas2::default().max_iterations(300), on));
    run_on(&mut engine, job);
    engine.world_mut().get_mut::<ForceAtlas2>(job).unwrap().dim = 3;
    let extent = run_on(&mut engine, job).statistics;
    assert!(extent.high.z - extent.low.z > 0.2 * extent.rms_radius, "{extent:?}");
}

#[test]
fn missing_start_positions_are_placed_between_their_neighbours() {
    let mut start: Vec<_> = (0..50).map(|node| [f64::from(node), 100.0, 0.0]).collect();
    start[25] = [f64::NAN; 3];
    let layout = Model::parse("forceatlas2", "iterations: 0").run(&mut engine(), &ring(50), Some(&array(&start, 2)));
    let at = points(&layout.unwrap().positions);
    assert!(at[..25] == start[..25] && norm(minus(at[25], [25.0, 100.0, 0.0])) < 1.0);
}

#[test]
fn another_model_takes_over_a_layout_without_tangling_it() {
    let (mut engine, lattice) = (engine(), springfield::graph::generate::lattice(15, 1).unwrap());
    let graph = engine.spawn(lattice.clone());
    let job = engine.spawn((FruchtermanReingold::default(), OnGraph(graph)));
    let stress = |engine: &mut Engine| {
        engine.wait(job).unwrap();
        springfield::layout::Quality::measure(&lattice, &engine.output::<Layout>(job).unwrap().positions)
            .unwrap()
            .stress
    };
    assert!(stress(&mut engine) < 0.05);
    engine
        .world_mut()
        .entity_mut(job)
        .remove::<FruchtermanReingold>()
        .insert(SpringElectrical::default().iterations(10));
    assert!(stress(&mut engine) < 0.05);
    engine.world_mut().entity_mut(job).remove::<SpringElectrical>().insert(ForceAtlas2::default().iterations(10));
    assert!(stress(&mut engine) < 0.05);
}
