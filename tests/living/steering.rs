//! Pins and moves while the graph changes.

use springfield::glam::{Vec2, Vec3};
use springfield::graph::GraphEdits;
use springfield::layout::Start;
use springfield::prelude::*;

use crate::layouts::*;
use crate::support::*;

/// A ring of the nodes `first..30`, which is open unless it has them all.
fn named_ring(first: u32) -> Graph {
    let edges = (first..30).map(|id| (id, (id + 1) % 30)).filter(|&(_, next)| next >= first);
    let graph = Graph::undirected(30 - first as usize, edges.map(|(a, b)| (a - first, b - first))).unwrap();
    graph.with_ids((first..30).map(|id| format!("n{id}"))).unwrap()
}

#[test]
fn a_pin_stays_on_its_node_when_an_earlier_one_is_removed() {
    for by_edit in [false, true] {
        let mut live = Live::settled(named_ring(0), ForceAtlas2::default(), 50);
        live.steer().pin(20);
        let before = live.frames(10);
        match by_edit {
            true => _ = live.edit().remove_node("n0"),
            false => _ = live.app.world_mut().entity_mut(live.graph).insert(named_ring(1)),
        }
        let after = live.finish();
        assert!((0..29).filter(|&node| after[node] == before[node + 1]).eq([19]));
        let steering = live.steer();
        assert!(steering.is_pinned(19) && steering.is_pinned("n20") && !steering.is_pinned(20));
    }
}

#[test]
fn an_index_is_one_of_the_graph_at_the_time_of_the_call() {
    let mut live = Live::settled(named_ring(0), ForceAtlas2::default(), 50);
    live.steer().pin(5).move_to(5, Vec2::X);
    live.app.world_mut().entity_mut(live.graph).insert(named_ring(2));
    assert!(live.steer().is_pinned(3) && !live.steer().is_pinned(5));
    live.steer().pin(5).move_to(5, Vec2::Y);
    // This one lands after the next call.
    live.edit().remove_node("n2");
    live.steer().pin(10).move_to(10, Vec2::NEG_X);
    live.finish();
    assert_eq!(["n5", "n7", "n12"].map(|id| live.at(id)), [Vec3::X, Vec3::Y, Vec3::NEG_X]);
}

#[test]
fn a_node_can_be_named_before_its_edit_has_landed_and_a_missing_one_is_refused() {
    let mut live = Live::settled(named_ring(0), ForceAtlas2::default(), 50);
    let entity = live.app.world_mut().spawn_empty().id();
    live.edit().add_node("late").add_node(entity).add_edge("late", entity).add_edge("late", "n3");
    live.steer().pin("late").move_to("late", Vec2::X).pin(entity).move_to(entity, Vec2::Y).pin("never");
    assert!(live.steer().is_pinned(entity));
    let points = live.finish();
    assert_eq!(points[30..], [Vec3::X, Vec3::Y]);
    assert!(live.steer().take_refusal().unwrap().to_string().contains("never") && !live.steer().is_pinned("never"));
    live.steer().unpin(entity);
    assert_ne!(live.finish()[31], Vec3::Y);
}

#[test]
fn a_drag_is_followed_while_plans_are_replaced_all_the_time() {
    let mut app = app();
    let graph = app.world_mut().spawn(grid(12)).id();
    let model = ForceAtlas2::default().start(Start::Random).max_iterations(30);
    let job = app.world_mut().spawn((model, OnGraph(graph), Steering::default())).id();
    finish(&mut app, job);
    let (mut frame, mut seen) = (0, Vec::new());
    // A paused layout gives an output for each change, and is always waiting for its next plan.
    app.world_mut().entity_mut(job).insert(Paused::now());
    update_until(&mut app, |world| {
        frame += 1;
        world.get_mut::<GraphEdits>(graph).unwrap().add_node(format!("guest {frame}")).remove_node(match frame {
            1 => "0".into(),
            _ => format!("guest {}", frame - 1),
        });
        let index = world.get::<Graph>(graph).unwrap().index_of("100").unwrap();
        world.get_mut::<Steering>(job).unwrap().pin(index).move_to(index, Vec2::new(frame as f32, 1e4));
        let layout = world.get::<Output<Layout>>(job).unwrap();
        let dragged: Vec<_> = (0..).zip(layout.points()).filter(|(_, point)| point.y == 1e4).collect();
        assert!(dragged.iter().all(|&(node, _)| layout.graph().unwrap().id(node) == "100"));
        seen.extend(dragged.first().map(|(_, point)| (layout.graph_version(), point.x)));
        seen.dedup_by_key(|(version, _)| *version);
        seen.len() == 5
    });
    assert!(seen.is_sorted_by(|a, b| a.1 <= b.1) && seen[4].1 > seen[0].1, "{seen:?}");
    app.world_mut().entity_mut(job).remove::<Paused>();
    finish(&mut app, job);
    assert_eq!(app.world().get::<Output<Layout>>(job).unwrap().position(99), Some(Vec3::new(frame as f32, 1e4, 0.0)));
}

#[test]
fn a_node_of_a_small_component_is_pinned_where_it_is_seen() {
    let mut live = Live::settled(pieces(), ForceAtlas2::default(), 10);
    live.edit().add_edge(27, 36);
    let seen = live.frames(2)[70];
    live.steer().pin(70);
    assert!(live.finish()[70].distance(seen) < 1e-4 * live.radius());
}
