//! One update is exactly so many steps, and a script of changes gives the same bits on every run.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use springfield::analytics::Partition;
use springfield::graph::generate::communities;
use springfield::prelude::*;

use crate::sampling::takes_case;
use crate::support::*;

/// 300 entity nodes with a layout, PageRank and communities.
struct Map {
    app: App,
    graph: Entity,
    jobs: [Entity; 3],
    nodes: Vec<Entity>,
}

impl Map {
    fn new(mut app: App) -> Self {
        let world = app.world_mut();
        world.add_observer(|failed: On<Failed>| panic!("{}", failed.error));
        let graph = world.spawn(Graph::empty_undirected()).id();
        let nodes: Vec<_> = (0..300).map(|_| world.spawn(NodeOf(graph)).id()).collect();
        for &[a, b] in communities(300, 1).unwrap().edges() {
            world.spawn(edge(nodes[a as usize], nodes[b as usize]));
        }
        let jobs = [
            world.spawn((ForceAtlas2::default(), OnGraph(graph))).id(),
            world.spawn((PageRank::default(), OnGraph(graph))).id(),
            world.spawn((Communities::default(), OnGraph(graph))).id(),
        ];
        Self { app, graph, jobs, nodes }
    }

    /// Adds or removes a node with its edges, and changes a force option.
    fn change(&mut self, frame: usize) {
        let (world, at) = (self.app.world_mut(), frame * 37 % 290);
        if frame.is_multiple_of(2) {
            let new = world.spawn(NodeOf(self.graph)).id();
            self.nodes[at..at + 4].iter().for_each(|&end| _ = world.spawn(edge(new, end)));
            self.nodes.push(new);
        } else {
            world.despawn(self.nodes.remove(at));
        }
        world.get_mut::<ForceAtlas2>(self.jobs[0]).unwrap().scaling = 2.0 + 0.01 * (frame % 20) as f32;
    }

    fn output<T: Send + Sync + 'static>(&self, job: usize) -> Option<&Output<T>> {
        self.app.world().get(self.jobs[job])
    }

    fn steps(&self) -> u64 {
        self.app.world().get::<Progress>(self.jobs[0]).unwrap().steps
    }
}

#[test]
fn a_script_of_edits_gives_the_same_bits_however_the_frames_are_timed() {
    let play = |pause: u64| {
        let (mut map, mut seen) = (Map::new(lockstep_app(7)), Vec::new());
        for frame in 0..16 {
            map.change(frame);
            map.app.update();
            std::thread::sleep(std::time::Duration::from_millis(pause));
            assert_eq!(map.steps(), 7 * (frame as u64 + 1));
            let layout = map.output::<Layout>(0).unwrap();
            for &entity in &map.nodes {
                let position = layout.position(layout.graph().unwrap().node_of(entity).unwrap());
                assert_eq!(Some(map.app.world().get::<Transform>(entity).unwrap().translation), position);
            }
            let measures = (map.output::<Ranking>(1).map(|it| &**it), map.output::<Partition>(2).map(|it| &**it));
            seen.push(format!("{:?} {measures:?}", layout.positions));
        }
        assert!(map.output::<Ranking>(1).is_some() && map.output::<Partition>(2).is_some());
        seen
    };
    assert!(play(0) == play(3));
}

#[test]
fn a_lockstep_gives_what_a_job_left_alone_gives() {
    let (graph, model) = (communities(300, 1).unwrap(), ForceAtlas2::default().iterations(40));
    let mut app = lockstep_app(20);
    let on = OnGraph(app.world_mut().spawn(graph.clone()).id());
    let job = app.world_mut().spawn((model.clone(), on)).id();
    app.update();
    assert!(matches!(app.world().get(job), Some(Status::Running)));
    app.update();
    assert!(matches!(app.world().get(job), Some(Status::Finished(Stop::Completed))));
    assert_eq!(**app.world().get::<Output<Layout>>(job).unwrap(), engine().run(&graph, model).unwrap());
}

/// The frames are not a lockstep's. Each only waits for the work that the one before began, as a screen's would on a
/// machine that keeps up, so that the figures say how many frames a change takes and not how fast this machine is.
#[test]
fn under_a_change_in_every_frame_the_layout_steps_and_the_measures_stay_fresh_and_calm() {
    let frames = if takes_case(false) { 120 } else { 60 };
    let mut map = Map::new(app());
    map.jobs.into_iter().for_each(|job| finish(&mut map.app, job));
    map.app.insert_resource(springfield::schedule::FrameBudget::Steps(8));
    let (mut stepping, mut versions, mut oldest, mut most_regrouped) = (0, Vec::new(), 0, 0);
    for frame in 0..frames {
        let (steps, before) = (map.steps(), map.output::<Partition>(2).unwrap().clone());
        map.change(frame);
        map.app.update();
        springfield::schedule::wait_for_replies(map.app.world_mut());
        stepping += usize::from(map.steps() > steps);

        // The edit of a frame is in the first version that begins after it.
        versions.push(*map.app.world().get::<GraphVersion>(map.graph).unwrap());
        let after = map.output::<Partition>(2).unwrap();
        for version in [map.output::<Ranking>(1).unwrap().graph_version(), after.graph_version()] {
            oldest = oldest.max(1 + versions.iter().filter(|&&newer| Some(newer) > version).count());
        }
        let rows = after.graph().unwrap().nodes_from(before.graph().unwrap());
        let has_moved =
            |(node, label): &(u32, &u32)| rows.old(*node).is_some_and(|old| before.labels[old as usize] != **label);
        most_regrouped = most_regrouped.max((0..).zip(&after.labels).filter(has_moved).count());
    }
    assert!(
        stepping * 100 >= frames * 95 && oldest <= 30 && most_regrouped <= 15,
        "{stepping} {oldest} {most_regrouped}"
    );
}
