//! Entities as nodes and edges: what spawning, changing and despawning them does to the graph.

use std::collections::BTreeSet;

use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_ecs::system::RunSystemOnce;
use springfield::SpringfieldSet;
use springfield::prelude::*;
use springfield::schedule::GraphVersion;

use crate::support::*;

#[derive(Resource, Default)]
struct Failures(Vec<(Entity, String)>);

struct Map {
    app: App,
    graph: Entity,
}

impl Map {
    fn new(graph: Graph) -> Self {
        Self::in_app(lockstep_app(1), graph)
    }

    fn in_app(mut app: App, graph: Graph) -> Self {
        app.init_resource::<Failures>().add_observer(|failed: On<Failed>, mut all: ResMut<Failures>| {
            all.0.push((failed.entity, failed.error.to_string()));
        });
        Self { graph: app.world_mut().spawn(graph).id(), app }
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    fn nodes<const N: usize>(&mut self) -> [Entity; N] {
        std::array::from_fn(|_| self.spawn(NodeOf(self.graph)))
    }

    fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    fn failures(&mut self) -> Vec<(Entity, String)> {
        self.app.update();
        std::mem::take(&mut self.app.world_mut().resource_mut::<Failures>().0)
    }

    /// The graph after a frame in which nothing fails.
    #[track_caller]
    fn update(&mut self) -> Graph {
        assert_eq!(self.failures(), []);
        self.app.world().get::<Graph>(self.graph).unwrap().clone()
    }
}

fn nodes_of(graph: &Graph) -> Vec<Entity> {
    (0..graph.node_count() as u32).filter_map(|node| graph.entity(node)).collect()
}

/// Each edge that is an entity, with its ends.
fn edges_of(graph: &Graph) -> Vec<[Entity; 3]> {
    let named = |(edge, &[from, to]): (u32, &[u32; 2])| {
        Some([graph.edge_entity(edge)?, graph.entity(from)?, graph.entity(to)?])
    };
    (0..).zip(graph.edges()).filter_map(named).collect()
}

fn cells_of(graph: &Graph, column: &str) -> Vec<String> {
    let column = graph.column(column).unwrap();
    (0..graph.node_count()).map(|node| column.text(node).unwrap_or_default().into_owned()).collect()
}

#[test]
fn spawning_and_despawning_edit_the_graph() {
    let mut map = Map::new(Graph::empty_directed());
    let a = map.spawn((NodeOf(map.graph), Name::new("a")));
    let [b] = map.nodes();
    let c = map.spawn((NodeOf(map.graph), Name::new("c")));
    let [ab, cb, cc, ca] = [(a, b), (c, b), (c, c), (c, a)].map(|(from, to)| map.spawn(edge(from, to)));
    let graph = map.update();
    assert!(graph.is_directed() && graph.weights().is_none());
    assert_eq!(nodes_of(&graph), [a, b, c]);
    assert_eq!(edges_of(&graph), [[ab, a, b], [cb, c, b], [cc, c, c], [ca, c, a]]);

    map.entity(b).despawn();
    map.entity(cc).despawn();
    map.entity(ca).insert(edge(a, c));
    let graph = map.update();
    assert_eq!((nodes_of(&graph), edges_of(&graph)), (vec![a, c], vec![[ca, a, c]]));
    assert!(map.app.world().get_entity(ab).is_err() && map.app.world().get_entity(cb).is_err());

    map.entity(map.graph).despawn();
    assert_eq!(map.failures(), []);
    assert!(!map.entity(a).contains::<NodeOf>() && map.entity(ca).contains::<EdgeTo>());
}

#[test]
fn an_edge_waits_for_its_ends() {
    let mut map = Map::new(Graph::empty_undirected());
    let ([a], b) = (map.nodes(), map.spawn(()));
    let ab = map.spawn(edge(a, b));
    assert_eq!(map.update().edge_count(), 0);
    let node_of = NodeOf(map.graph);
    for _ in 0..2 {
        map.entity(b).insert(node_of);
        assert_eq!(edges_of(&map.update()), [[ab, a, b]]);
        map.entity(b).remove::<NodeOf>();
        let graph = map.update();
        assert_eq!((graph.node_count(), graph.edge_count()), (1, 0));
    }
}

#[test]
fn what_changes_nothing_makes_no_new_version() {
    let mut map = Map::new(Graph::empty_undirected());
    let [a, b] = map.nodes();
    let ab = map.spawn((edge(a, b), EdgeWeight(2.0)));
    map.update();
    let (node_of, version) = (NodeOf(map.graph), *map.app.world().get::<GraphVersion>(map.graph).unwrap());
    map.entity(a).remove::<NodeOf>().insert(node_of);
    map.entity(ab).insert((edge(a, b), EdgeWeight(2.0)));
    let [brief] = map.nodes();
    map.entity(brief).despawn();
    map.entity(b).insert(Cells::default().with("load", 1));
    assert_eq!(nodes_of(&map.update()), [a, b]);
    assert_eq!(map.app.world().get(map.graph), Some(&version));
}

#[test]
fn names_cells_and_weights_are_kept_true() {
    let mut map = Map::new(Graph::empty_undirected());
    let [a, b] = map.nodes();
    map.entity(a).insert((Name::new("web"), Cells::default().with("team", "red").with("load", 0.5)));
    let [ab, ba] = [map.spawn((edge(a, b), EdgeWeight(3.0))), map.spawn(edge(b, a))];
    let graph = map.update();
    assert_eq!(["label", "team", "load"].map(|it| cells_of(&graph, it)), [["web", ""], ["red", ""], ["0.5", ""]]);
    assert_eq!(graph.weights().unwrap(), [3.0, 1.0]);

    map.entity(a).get_mut::<Name>().unwrap().set("proxy");
    map.entity(a).insert(Cells::default().with("load", 2));
    map.entity(b).insert((Name::new("store"), Cells::default().with("team", "blue")));
    map.entity(ab).get_mut::<EdgeWeight>().unwrap().0 = 4.0;
    map.entity(ba).insert(EdgeWeight(0.5));
    let graph = map.update();
    assert_eq!(["label", "team"].map(|it| cells_of(&graph, it)), [["proxy", "store"], ["", "blue"]]);
    assert_eq!((graph.column("load").unwrap().number(0), graph.weights().unwrap()), (Some(2.0), &[4.0, 0.5][..]));

    map.entity(b).remove::<(Name, Cells)>();
    map.entity(ab).remove::<EdgeWeight>();
    let graph = map.update();
    assert_eq!(["label", "team"].map(|it| cells_of(&graph, it)), [["proxy", ""], ["", ""]]);
    assert_eq!(graph.weights().unwrap(), [1.0, 0.5]);
}

#[test]
fn mistakes_fail_once_and_can_be_mended() {
    let mut map = Map::new(Graph::empty_undirected());
    let ([a], other) = (map.nodes(), map.spawn(()));
    let stray = map.spawn(NodeOf(other));
    let across = map.spawn(edge(a, stray));
    let fails_once = |map: &mut Map, entity: Entity, words: &str| {
        let failures = map.failures();
        assert!(matches!(&failures[..], [(it, error)] if *it == entity && error.contains(words)), "{failures:?}");
        map.update()
    };
    fails_once(&mut map, stray, "has no `Graph`");

    map.entity(other).insert(Graph::empty_undirected());
    assert_eq!(fails_once(&mut map, across, "a node of another").edge_count(), 0);
    assert_eq!(nodes_of(map.app.world().get(other).unwrap()), [stray]);

    let node_of = NodeOf(map.graph);
    map.entity(stray).insert(node_of);
    map.entity(across).insert(EdgeWeight(2.0));
    assert_eq!(edges_of(&map.update()), [[across, a, stray]]);
    assert_eq!(nodes_of(map.app.world().get(other).unwrap()), []);

    map.entity(across).insert(EdgeWeight(f32::NAN));
    assert_eq!(fails_once(&mut map, across, "must be finite").weights().unwrap(), [2.0]);
}

#[test]
fn entities_join_a_graph_that_has_nodes_of_its_own() {
    let mut map = Map::new(Graph::undirected(2, [(0, 1)]).unwrap().with_ids(["gateway", "store"]).unwrap());
    let add_probe = |map: Single<(Entity, &mut GraphEdits)>, mut commands: Commands| {
        let (graph, mut edits) = map.into_inner();
        let probe = commands.spawn(NodeOf(graph)).id();
        edits.add_edge(probe, "store");
        probe
    };
    let probe = map.app.world_mut().run_system_once(add_probe).unwrap();
    let graph = map.update();
    assert_eq!((graph.node_of(probe), graph.edges()), (Some(2), &[[0, 1], [2, 1]][..]));
    map.entity(probe).despawn();
    assert_eq!(map.update().edges(), [[0, 1]]);
}

#[test]
fn entities_join_a_graph_that_replaces_theirs() {
    let mut map = Map::new(Graph::empty_undirected());
    let [a, b, c] = map.nodes();
    map.entity(b).insert(Name::new("b"));
    let (ab, bc) = (map.spawn((edge(a, b), EdgeWeight(2.0))), map.spawn(edge(b, c)));
    let early = map.update();

    map.entity(map.graph).insert(Graph::undirected(1, []).unwrap());
    let graph = map.update();
    assert_eq!((graph.node_count(), nodes_of(&graph)), (4, vec![a, b, c]));
    assert_eq!((edges_of(&graph), graph.weights().unwrap()), (vec![[ab, a, b], [bc, b, c]], &[2.0, 1.0][..]));
    assert_eq!(cells_of(&graph, "label"), ["", "", "b", ""]);

    // An old version has entities that have left since, and lacks others.
    let [d] = map.nodes();
    map.entity(a).despawn();
    map.entity(bc).despawn();
    let cd = map.spawn(edge(c, d));
    map.update();
    *map.entity(map.graph).get_mut::<Graph>().unwrap() = early;
    let graph = map.update();
    assert_eq!((nodes_of(&graph), edges_of(&graph), graph.edge_count()), (vec![b, c, d], vec![[cd, c, d]], 1));
}

#[test]
fn changes_are_kept_while_the_engine_is_held_back() {
    #[derive(Resource)]
    struct Held;
    let mut map = Map::new(Graph::empty_undirected());
    map.app.configure_sets(PostUpdate, SpringfieldSet.run_if(not(resource_exists::<Held>)));
    let [a, b] = map.nodes();
    map.update();
    map.app.insert_resource(Held);
    map.entity(a).despawn();
    (0..4).for_each(|_| assert_eq!(nodes_of(&map.update()), [a, b]));
    map.app.world_mut().remove_resource::<Held>();
    assert_eq!(nodes_of(&map.update()), [b]);
}

/// Makes seeded changes, and returns the places in `pool` of the nodes, and of the edges with their ends.
fn graph_after_script(app: App, replaces: bool) -> (Vec<usize>, Vec<[usize; 3]>) {
    let (mut map, mut state) = (Map::in_app(app, Graph::empty_directed()), 7u64);
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    let (pool, node_of): ([Entity; 40], _) = (std::array::from_fn(|_| map.spawn(())), NodeOf(map.graph));
    let (nodes, edges) = pool.split_at(12);
    for _ in 0..600 {
        let (node, other, link) = (nodes[below(12)], nodes[below(12)], edges[below(28)]);
        match below(20) {
            0..5 => _ = map.entity(node).insert(node_of),
            5..7 => _ = map.entity(node).remove::<NodeOf>(),
            7..12 => _ = map.entity(link).insert(edge(node, other)),
            12 => _ = map.entity(link).remove::<EdgeTo>(),
            13 if replaces => _ = map.entity(map.graph).insert(Graph::empty_directed()),
            _ => _ = map.update(),
        }
    }
    // It is the last edit, so all the others are made once it shows.
    map.update();
    map.entity(map.graph).get_mut::<GraphEdits>().unwrap().add_node("end");
    update_until(&mut map.app, |world| world.get::<Graph>(node_of.0).unwrap().index_of("end").is_some());
    let graph = map.update();

    let world = map.app.world();
    let is_node = |node: &Entity| world.get::<NodeOf>(*node).is_some();
    let ends = |&it: &Entity| Some([it, world.get::<EdgeFrom>(it)?.0, world.get::<EdgeTo>(it)?.0]);
    let expected: BTreeSet<_> = edges.iter().filter_map(ends).filter(|edge| edge[1..].iter().all(is_node)).collect();
    assert!(expected.len() > 3 && expected.len() == graph.edge_count());
    assert_eq!(BTreeSet::from_iter(edges_of(&graph)), expected);
    assert_eq!(BTreeSet::from_iter(nodes_of(&graph)), nodes.iter().copied().filter(is_node).collect());
    let place = |entity| pool.iter().position(|&it| it == entity).unwrap();
    (nodes_of(&graph).into_iter().map(place).collect(), edges_of(&graph).iter().map(|it| it.map(place)).collect())
}

#[test]
fn a_script_gives_the_same_graph_however_its_edits_are_batched() {
    assert_eq!(graph_after_script(app(), false), graph_after_script(lockstep_app(1), false));
}

#[test]
fn edits_under_way_are_not_lost_with_a_replaced_graph() {
    assert_eq!(graph_after_script(app(), true).0, graph_after_script(lockstep_app(1), true).0);
}
