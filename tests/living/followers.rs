//! Transforms that follow nodes, fitted layouts and live positions. No app here has a renderer, or is `finish`ed.

use std::f32::consts::FRAC_PI_2;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_transform::TransformPlugin;
use bevy_transform::prelude::*;
use springfield::glam::{Quat, Vec2, Vec3, vec2, vec3};
use springfield::gpu::Gpu;
use springfield::prelude::*;
use springfield::schedule::{Device, FrameBudget};

use crate::support::*;

/// No symmetry hides a flipped axis.
const POINTS: [Vec2; 4] = [vec2(-100.0, -60.0), vec2(90.0, -70.0), vec2(60.0, 80.0), vec2(-70.0, 40.0)];

fn spawn(app: &mut App, bundle: impl Bundle) -> Entity {
    app.world_mut().spawn(bundle).id()
}

fn place(world: &World, entity: Entity) -> Vec3 {
    world.get::<Transform>(entity).unwrap().translation
}

fn is_placed(world: &World, entity: Entity) -> bool {
    world.get::<Placed>(entity).is_some()
}

fn live(world: &World, layout: Entity) -> &LivePositions {
    world.get(layout).unwrap()
}

fn start_at(points: &[Vec2]) -> Array {
    Array::matrix(points.iter().flat_map(Vec2::to_array).collect::<Vec<_>>(), 2).unwrap()
}

/// A layout that holds its nodes at `points`.
fn hold(app: &mut App, points: &[Vec2], more: impl Bundle) -> Entity {
    let graph = spawn(app, Graph::undirected(points.len(), [(0, 1), (1, 2)]).unwrap());
    let start = spawn(app, start_at(points));
    spawn(app, (ForceAtlas2::default(), OnGraph(graph), Inputs::default().with("start", start), Paused::now(), more))
}

/// A graph of entities in a ring, with a layout. Returns the graph, the layout and the nodes.
fn ring(app: &mut App, count: usize, more: impl Bundle) -> (Entity, Entity, Vec<Entity>) {
    let graph = spawn(app, Graph::empty_undirected());
    let nodes: Vec<_> = (0..count).map(|_| spawn(app, NodeOf(graph))).collect();
    (0..count).for_each(|node| _ = spawn(app, edge(nodes[node], nodes[(node + 1) % count])));
    let layout = spawn(app, (ForceAtlas2::default(), OnGraph(graph), LivePositions::default()));
    app.world_mut().entity_mut(layout).insert(more);
    (graph, layout, nodes)
}

/// Despawns the oldest node, and links a new one to the newest.
fn churn(app: &mut App, graph: Entity, nodes: &mut Vec<Entity>) {
    app.world_mut().despawn(nodes.remove(0));
    let new = spawn(app, NodeOf(graph));
    spawn(app, edge(new, nodes[nodes.len() - 1]));
    nodes.push(new);
}

fn move_node(app: &mut App, layout: Entity, node: u32, to: Vec2) {
    app.world_mut().entity_mut(layout).entry::<Steering>().or_default().get_mut().move_to(node, to);
}

#[test]
fn followers_go_where_their_nodes_go() {
    let mut app = app();
    let root = spawn(&mut app, Transform::from_xyz(400.0, 0.0, 0.0));
    let layout = hold(&mut app, &POINTS, (Transform::from_xyz(600.0, 0.0, 0.0), ChildOf(root)));
    let doubled = spawn(&mut app, Transform::from_scale(Vec3::splat(2.0)));
    let free = spawn(&mut app, (AtNode { layout, node: 1 }, Transform::from_xyz(0.0, 0.0, 5.0)));
    let child = spawn(&mut app, (AtNode { layout, node: 2 }, ChildOf(layout)));
    let cousin = spawn(&mut app, (AtNode::with_id(layout, 3), ChildOf(doubled)));
    let lost = spawn(&mut app, AtNode { layout, node: 99 });
    update_until(&mut app, |world| place(world, free) != Vec3::Z * 5.0);
    let all = [free, child, cousin, lost];
    assert_eq!(all.map(|it| is_placed(app.world(), it)), [true, true, true, false]);
    assert_eq!(
        all.map(|it| place(app.world(), it)),
        [vec3(1090.0, -70.0, 5.0), vec3(60.0, 80.0, 0.0), vec3(465.0, 20.0, 0.0), Vec3::ZERO]
    );

    app.world_mut().entity_mut(root).insert(Transform::IDENTITY);
    app.update();
    assert_eq!(place(app.world(), free), vec3(690.0, -70.0, 5.0));

    move_node(&mut app, layout, 2, vec2(7.0, 8.0));
    app.world_mut().entity_mut(lost).insert(AtNode { layout, node: 0 });
    app.world_mut().entity_mut(free).remove::<AtNode>();
    update_until(&mut app, |world| {
        [child, lost].map(|it| place(world, it)) == [vec3(7.0, 8.0, 0.0), vec3(500.0, -60.0, 0.0)]
    });
    assert!(!is_placed(app.world(), free));
}

#[test]
fn a_follower_has_its_global_transform_in_the_frame_that_it_moves() {
    let mut app = app();
    app.add_plugins(TransformPlugin);
    let layout = hold(&mut app, &POINTS, ());
    let follower = spawn(&mut app, AtNode { layout, node: 2 });
    update_until(&mut app, |world| is_placed(world, follower));
    assert_eq!(app.world().get::<GlobalTransform>(follower).unwrap().translation().truncate(), POINTS[2]);
}

#[test]
fn a_follower_that_is_inserted_in_every_frame_is_placed() {
    let mut app = app();
    let (layout, followers) = (hold(&mut app, &POINTS, ()), [(); 2].map(|()| spawn(&mut app, ())));
    update_until(&mut app, |world| {
        world.entity_mut(followers[0]).insert(AtNode { layout, node: 1 });
        world.entity_mut(followers[1]).insert(AtNode::with_id(layout, 1));
        followers.iter().all(|&it| place(world, it).truncate() == POINTS[1])
    });
}

#[test]
fn a_jump_is_eased_and_then_no_transform_is_touched() {
    let mut app = app();
    let turned = Transform::from_rotation(Quat::from_rotation_x(0.7));
    let layout = hold(&mut app, &POINTS, turned);
    let above = turned * vec3(0.0, 0.0, 3.0);
    let follower = spawn(&mut app, (AtNode { layout, node: 0 }, Transform::from_translation(above)));
    let child = spawn(&mut app, (AtNode { layout, node: 0 }, ChildOf(layout)));
    update_until(&mut app, |world| is_placed(world, child));

    let (goal, mut path) = (vec2(900.0, -60.0), vec![POINTS[0].x]);
    move_node(&mut app, layout, 0, goal);
    update_until(&mut app, |world| {
        path.push(place(world, child).x);
        place(world, child).truncate() == goal
    });
    assert!(path.windows(2).all(|pair| (0.0..350.0).contains(&(pair[1] - pair[0]))), "{path:?}");
    assert!(place(app.world(), follower).abs_diff_eq(turned * goal.extend(3.0), 0.02));

    let changed = |app: &App| app.world().entity(follower).get_ref::<Transform>().unwrap().last_changed();
    let before = changed(&app);
    let late = spawn(&mut app, AtNode { layout, node: 1 });
    update_until(&mut app, |world| is_placed(world, late));
    (0..3).for_each(|_| app.update());
    assert_eq!(changed(&app), before);
}

#[test]
fn in_lockstep_entity_nodes_stand_on_their_positions_after_each_frame() {
    let run = || {
        let mut app = lockstep_app(3);
        let (graph, layout, mut nodes) = ring(&mut app, 12, ());
        let mut seen = Vec::new();
        for _ in 0..6 {
            churn(&mut app, graph, &mut nodes);
            app.update();
            let (world, live) = (app.world(), live(app.world(), layout));
            assert!(nodes.iter().all(|&node| is_placed(world, node) && Some(place(world, node)) == live.of(node)));
            seen.push(live.points().collect::<Vec<_>>());
        }
        // A pause gives an output, which comes by another way.
        app.world_mut().entity_mut(layout).insert(Paused::now());
        app.update();
        let output = app.world().get::<Output<Layout>>(layout).unwrap();
        assert_eq!(output.points().collect::<Vec<_>>(), seen[5]);
        assert_ne!(seen[4][1], seen[5][0]);
        seen
    };
    assert_eq!(run(), run());
}

#[test]
fn nodes_are_placed_and_move_while_the_graph_changes_in_every_frame() {
    let mut app = app();
    let (graph, _, mut nodes) = ring(&mut app, 10, ());
    let watched = spawn(&mut app, NodeOf(graph));
    spawn(&mut app, edge(watched, nodes[9]));
    let mut places = Vec::new();
    for _ in 0..100_000 {
        churn(&mut app, graph, &mut nodes);
        update_until(&mut app, |_| true);
        match is_placed(app.world(), watched) {
            true => places.push(place(app.world(), watched)),
            false => assert_eq!(place(app.world(), watched), Vec3::ZERO),
        }
        places.dedup();
        if places.len() == 30 {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    panic!("it has only been at {places:?}");
}

#[test]
fn after_a_removal_no_follower_stands_on_another_node() {
    let mut app = app();
    let (_, layout, nodes) = ring(&mut app, 8, Paused::now());
    update_until(&mut app, |world| {
        matches!(world.get(layout), Some(Status::Paused)) && live(world, layout).points().count() == 8
    });
    let marker = spawn(&mut app, AtNode { layout, node: 5 });
    let all: Vec<_> = nodes[1..].iter().copied().chain([marker]).collect();
    let places = |world: &World| all.iter().map(|&it| place(world, it)).collect::<Vec<_>>();
    app.insert_resource(FrameBudget::Lockstep(1)).update();
    app.insert_resource(FrameBudget::default());
    let before = places(app.world());
    assert_eq!(before[7], before[4]);

    app.world_mut().despawn(nodes[0]);
    let mut frames_after = 0;
    update_until(&mut app, |world| {
        assert_eq!(places(world), before);
        frames_after += u32::from(live(world, layout).points().count() == 7);
        frames_after == 10
    });
    assert_eq!(app.world().get::<AtNode>(marker).unwrap().node, 4);
}

#[test]
fn a_follower_stays_with_its_id_when_the_graph_is_replaced() {
    let path = |ids: &[&str]| {
        Graph::undirected(ids.len(), (1..ids.len() as u32).map(|node| (node - 1, node))).unwrap().with_ids(ids).unwrap()
    };
    let mut app = lockstep_app(2);
    let graph = spawn(&mut app, path(&["a", "b", "c"]));
    let layout = spawn(&mut app, (ForceAtlas2::default(), OnGraph(graph), LivePositions::default()));
    let [b, c] = [1, 2].map(|node| spawn(&mut app, AtNode { layout, node }));
    let new = spawn(&mut app, AtNode::with_id(layout, "new"));
    let check = |app: &mut App, nodes: [Option<u32>; 3]| {
        let before = [b, c, new].map(|it| place(app.world(), it));
        app.update();
        let world = app.world();
        for ((follower, node), before) in [b, c, new].into_iter().zip(nodes).zip(before) {
            assert_eq!(world.get::<AtNode>(follower).unwrap().node, node.unwrap_or(u32::MAX));
            assert_eq!(is_placed(world, follower), node.is_some());
            assert_eq!(place(world, follower), node.map_or(before, |node| live(world, layout).position(node).unwrap()));
        }
    };
    check(&mut app, [Some(1), Some(2), None]);
    app.world_mut().entity_mut(graph).insert(path(&["new", "c", "a", "d"]));
    check(&mut app, [None, Some(1), Some(0)]);
    app.world_mut().get_mut::<GraphEdits>(graph).unwrap().remove_node("new").add_node("b").add_edge("b", "a");
    check(&mut app, [Some(3), Some(0), None]);
}

#[test]
fn a_follower_is_placed_again_when_its_node_returns_to_the_same_point() {
    let mut app = lockstep_app(1);
    let layout = hold(&mut app, &POINTS, ());
    let (follower, graph) =
        (spawn(&mut app, AtNode { layout, node: 3 }), app.world().get::<OnGraph>(layout).unwrap().0);
    for count in [4, 3, 4] {
        let start = spawn(&mut app, start_at(&POINTS[..count]));
        app.world_mut().entity_mut(graph).insert(Graph::undirected(count, [(0, 1)]).unwrap());
        app.world_mut().entity_mut(layout).insert(Inputs::default().with("start", start));
        app.update();
        assert_eq!(
            (is_placed(app.world(), follower), place(app.world(), follower)),
            (count == 4, POINTS[3].extend(0.0))
        );
    }
}

#[test]
fn after_a_switch_from_3d_to_2d_followers_have_their_own_z() {
    let mut app = lockstep_app(2);
    let (_, layout, nodes) = ring(&mut app, 6, ForceAtlas2::default().dim(3));
    app.world_mut().entity_mut(nodes[0]).insert(Transform::from_xyz(0.0, 0.0, 2.0));
    app.update();
    let expected = |app: &App, node: usize| live(app.world(), layout).of(nodes[node]).unwrap();
    assert!(
        (0..6).all(|node| place(app.world(), nodes[node]) == expected(&app, node) && expected(&app, node).z != 0.0)
    );
    app.world_mut().entity_mut(layout).insert(ForceAtlas2::default());
    app.update();
    assert_eq!(place(app.world(), nodes[0]), expected(&app, 0).with_z(2.0));
    assert!((1..6).all(|node| place(app.world(), nodes[node]) == expected(&app, node).with_z(0.0)));
}

#[test]
fn entity_nodes_follow_the_oldest_layout_unless_the_graph_names_another() {
    let mut app = lockstep_app(1);
    let (graph, first, nodes) = ring(&mut app, 5, ());
    let second = spawn(&mut app, (ForceAtlas2::default().seed(9), OnGraph(graph), LivePositions::default()));
    let follows = |app: &mut App, layout| {
        app.update();
        nodes.iter().all(|&node| Some(place(app.world(), node)) == live(app.world(), layout).of(node))
    };
    app.world_mut().entity_mut(first).insert(OnGraph(graph));
    assert!(follows(&mut app, first));
    app.world_mut().entity_mut(graph).insert(FollowLayout(second));
    assert!(follows(&mut app, second) && !follows(&mut app, first));
    app.world_mut().despawn(second);
    assert!(follows(&mut app, first));
}

#[test]
fn of_a_large_graph_only_what_is_followed_is_read() {
    // Its counters must see no other test.
    let gpu = Gpu::open().unwrap();
    let mut app = lockstep_app(1);
    app.insert_resource(Device::new(gpu.clone()));
    let points: Vec<_> = (0..6000).map(|node| vec2(node as f32, (node * 7 % 100) as f32)).collect();
    let layout = hold(&mut app, &points, ());
    app.update();
    // More than a workgroup, in no order and with repeats.
    let nodes = (0..300).map(|place| place * 977 % 6000).chain([5999, 0]);
    let mut followers = Vec::new();
    for batch in [&nodes.clone().collect::<Vec<_>>()[..], &[17]] {
        let before = gpu.usage().downloaded_bytes;
        followers.extend(batch.iter().map(|&node| (spawn(&mut app, AtNode { layout, node }), node as usize)));
        app.update();
        assert!(followers.iter().all(|&(follower, node)| place(app.world(), follower).truncate() == points[node]));
        assert_eq!(gpu.usage().downloaded_bytes - before, 8 * followers.len() as u64);
    }
    let before = gpu.usage().submits;
    app.update();
    assert_eq!(gpu.usage().submits, before);

    app.world_mut().entity_mut(layout).insert(LivePositions::default());
    app.update();
    let live = live(app.world(), layout);
    assert!(live.points().map(Vec3::truncate).eq(points.iter().copied()));
    assert_eq!([live.of("17"), live.position(6000)], [Some(points[17].extend(0.0)), None]);
}

#[test]
fn a_fitted_layout_fills_its_box_and_keeps_its_aspect() {
    let mut app = lockstep_app(1);
    let layout = hold(
        &mut app,
        &POINTS,
        (Fit::rectangle(vec2(50.0, 0.0), vec2(380.0, 900.0)), Transform::from_xyz(0.0, 0.0, -1.0)),
    );
    let followers = [0, 1, 2].map(|node| spawn(&mut app, AtNode { layout, node }));
    let places = |app: &mut App| {
        app.update();
        followers.map(|it| place(app.world(), it))
    };
    assert_eq!(places(&mut app), [vec3(-140.0, -130.0, 0.0), vec3(240.0, -150.0, 0.0), vec3(180.0, 150.0, 0.0)]);
    assert_eq!(place(app.world(), layout).z, -1.0);

    // It lies on the floor of a box that has no height.
    let floor = Fit { center: Vec3::ZERO, size: vec3(900.0, 0.0, 75.0) };
    app.world_mut().entity_mut(layout).insert((floor, Transform::from_rotation(Quat::from_rotation_x(FRAC_PI_2))));
    let corner = places(&mut app)[1];
    assert!(vec2(corner.x, corner.z).abs_diff_eq(vec2(47.5, -37.5), 1e-3), "{corner}");

    #[derive(Resource)]
    struct Refusal(String);
    app.add_observer(|failed: On<Failed>, mut commands: Commands| {
        commands.insert_resource(Refusal(failed.error.to_string()))
    });
    app.world_mut().entity_mut(layout).insert(Fit::rectangle(Vec2::ZERO, vec2(-1.0, 1.0)));
    assert_eq!(places(&mut app)[1], corner);
    assert!(app.world().resource::<Refusal>().0.contains("Fit"));
}

#[test]
fn followers_stay_inside_the_rectangle_while_the_layout_moves() {
    let mut app = app();
    let (center, half) = (vec2(1000.0, 500.0), vec2(200.0, 100.0));
    let (graph, layout, mut nodes) = ring(&mut app, 20, Fit::rectangle(center, 2.0 * half));
    let reach = |world: &World, nodes: &[Entity]| {
        let placed = nodes.iter().filter(|&&node| is_placed(world, node));
        let reach = placed.map(|&node| ((place(world, node).truncate() - center) / half).abs().max_element());
        let reach = reach.fold(0.0, f32::max);
        assert!(reach < 1.0001, "{reach}");
        reach
    };
    for _ in 0..5 {
        churn(&mut app, graph, &mut nodes);
        update_until(&mut app, |world| reach(world, &nodes) > 0.0 && is_placed(world, nodes[19]));
    }
    update_until(&mut app, |world| {
        reach(world, &nodes) > 0.9999 && matches!(world.get(layout), Some(Status::Finished(_)))
    });
}

#[test]
fn a_fitted_layout_that_shrinks_is_zoomed_in_on_slowly() {
    let mut app = app();
    let layout = hold(&mut app, &POINTS, Fit::rectangle(Vec2::ZERO, vec2(190.0, 900.0)));
    let scale = |world: &World| world.get::<Transform>(layout).unwrap().scale.x;
    update_until(&mut app, |world| place(world, layout) != Vec3::ZERO);
    let mut scales = vec![scale(app.world())];
    move_node(&mut app, layout, 0, Vec2::ZERO);
    update_until(&mut app, |world| {
        scales.push(scale(world));
        scale(world) == 190.0 / 160.0
    });
    assert!(scales[0] == 1.0 && scales.windows(2).all(|pair| (0.0..0.01).contains(&(pair[1] - pair[0]))), "{scales:?}");
}

#[test]
fn a_lone_node_is_fitted_to_the_middle() {
    let mut app = lockstep_app(2);
    let graph = spawn(&mut app, Graph::empty_undirected());
    spawn(&mut app, (ForceAtlas2::default(), OnGraph(graph), Fit::rectangle(vec2(30.0, 40.0), Vec2::ONE)));
    app.update();
    let node = spawn(&mut app, NodeOf(graph));
    app.update();
    assert!(place(app.world(), node).abs_diff_eq(vec3(30.0, 40.0, 0.0), 1e-4));
}
