//! Picking, highlighting, events and reflection.

use std::sync::mpsc::channel;

use bevy::prelude::*;
use springfield::prelude::*;

use crate::support::*;

#[test]
fn the_node_under_the_pointer_is_picked() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    stage.finished_picture(layout);
    for node in [2, 0, 3, 1] {
        let near = stage.node_on_screen(node) + Vec2::new(2.0, -2.0);
        stage.entity(stage.camera).insert(Picking::At(near));
        stage.until(|stage| stage.entity(layout).contains::<Picked>());
        let picked = stage.get::<Picked>(layout);
        assert_eq!(
            (picked.node, picked.position.xy(), picked.camera),
            (node as u32, POINTS[node].into(), stage.camera)
        );
        stage.entity(stage.camera).insert(Picking::At(SIZE.as_vec2() / 2.0));
        stage.until(|stage| !stage.entity(layout).contains::<Picked>());
    }
}

#[test]
fn a_highlight_fades_all_but_the_node_and_its_neighbours() {
    let mut stage = Stage::new();
    let layout = stage.hold_painted_path();
    let plain = stage.finished_picture(layout);
    let brightness = |pixels: &Pixels, at| pixels.at(at).map(u32::from).iter().sum::<u32>();
    // Edges are stored from one end, and light up from both.
    for (lit, expected) in [(0, [true, true, false, false]), (2, [false, true, true, false])] {
        stage.entity(layout).insert(Highlight(lit));
        let pixels = stage.finished_picture(layout);
        assert_eq!([0, 1, 2, 3].map(|node| is_near(pixels.at(stage.node_on_screen(node)), COLORS[node])), expected);
        for end in [0, 2] {
            let middle = stage.node_on_screen(1).midpoint(stage.node_on_screen(end));
            assert_eq!(brightness(&pixels, middle) > brightness(&plain, middle), end == lit as usize);
        }
    }
    stage.entity(layout).insert(Highlight(4));
    assert!(stage.finished_picture(layout) == plain);
}

#[test]
fn a_job_announces_each_end_once_and_restarts_when_reflection_changes_it() {
    let mut stage = Stage::new();
    let graph = stage.spawn(painted_path());
    let job = stage.spawn((ForceAtlas2::default(), OnGraph(graph)));
    let (sender, stops) = channel();
    stage.entity(job).observe(move |finished: On<Finished>| sender.send(finished.stop).unwrap());
    let types = stage.app.world().resource::<AppTypeRegistry>().clone();
    let component =
        types.read().get_with_short_type_path("ForceAtlas2").unwrap().data::<ReflectComponent>().unwrap().clone();
    let finish = |stage: &mut Stage| {
        stage.until(|stage| matches!(stage.get(job), Status::Finished(_)));
        (0..3).for_each(|_| stage.app.update());
        stops.try_iter().collect::<Vec<_>>()
    };
    assert_eq!(finish(&mut stage), [Stop::Settled]);

    *component.reflect_mut(stage.entity(job)).unwrap().path_mut::<Option<u32>>("iterations").unwrap() = Some(3);
    assert_eq!(finish(&mut stage), [Stop::Completed]);
    let mut reflected = |name| {
        let component =
            types.read().get_with_short_type_path(name).unwrap().data::<ReflectComponent>().unwrap().clone();
        component.reflect(stage.entity(job)).unwrap().reflect_clone().unwrap()
    };
    assert_eq!((*reflected("Progress")).path::<u32>("iteration").unwrap(), &3);
    assert_eq!(reflected("Status").reflect_ref().as_enum().unwrap().variant_name(), "Finished");

    *component.reflect_mut(stage.entity(job)).unwrap().path_mut::<u32>("dim").unwrap() = 7;
    let failed = stage.next_failure();
    assert!(failed.entity == job && failed.error.to_string().contains("dim"), "{failed:?}");
    (0..3).for_each(|_| stage.app.update());
    assert!(stage.take_failures().is_empty());

    let names = format!("{:?}", springfield::scene::Registry::default());
    for name in names.split('"').skip(1).step_by(2) {
        let types = types.read();
        let mut ours = types.iter().filter(|it| it.type_info().type_path().starts_with("springfield::"));
        assert!(
            ours.any(
                |it| it.type_info().type_path_table().short_path() == name && it.data::<ReflectComponent>().is_some()
            ),
            "{name}"
        );
    }
}
