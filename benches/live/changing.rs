//! A graph that gains or loses a node and its edges in every frame, while a force option and 100 colours change too.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::error::Error;

use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use springfield::analytics::Partition;
use springfield::graph::NodeId;
use springfield::prelude::*;
use springfield::render::Drawn;
use springfield::schedule::Algorithm;

use crate::frames::Frames;
use crate::spans;

const FRAMES: usize = 600;
const EDGES: usize = 10;
const RESTYLED: usize = 100;

/// Changes the graph, and remembers in which frames.
struct Editor {
    graph: Entity,
    layout: Entity,
    /// The nodes that the graph began with and still has, as entities if it is made of those.
    nodes: Vec<(u32, Option<Entity>)>,
    edits: Vec<Edit>,
    random: u64,
}

struct Edit {
    id: NodeId,
    adds: bool,
}

/// How far behind the edits something is.
#[derive(Default)]
struct Lag {
    /// The edits that it has.
    seen: usize,
    /// In each frame, the frames since the oldest edit that it lacks.
    frames: Vec<usize>,
}

/// `tune` sets an option by a number from -1 to 1.
pub fn run<M: Algorithm + Component<Mutability = Mutable> + Default>(
    frames: &mut Frames,
    start: Graph,
    as_entities: bool,
    tune: fn(&mut M, f32),
) -> Result<(), Box<dyn Error>> {
    let world = frames.app.world_mut();
    let graph = world.spawn(if as_entities { Graph::empty_undirected() } else { start.clone() }).id();
    let entities: Vec<_> =
        (0..start.node_count()).map(|_| as_entities.then(|| world.spawn(NodeOf(graph)).id())).collect();
    for ends in start.edges().iter().filter_map(|&[a, b]| entities[a as usize].zip(entities[b as usize])) {
        world.spawn(edge(ends.0, ends.1));
    }
    let [ranks, groups] = [world.spawn_empty().id(), world.spawn_empty().id()];
    let mut appearance = Appearance::default();
    if as_entities {
        world.entity_mut(ranks).insert((PageRank::default(), OnGraph(graph)));
        world.entity_mut(groups).insert((Communities::default(), OnGraph(graph)));
        appearance = appearance.color("communities").size("pagerank");
    }
    let layout = frames.show(graph, (M::default(), GraphStyles::default()), appearance)?;
    frames.measure("loading and settling", |world, _| world.entity(layout).contains::<FullyDrawn>())?;

    let nodes = (0..).zip(entities).collect();
    let editor = RefCell::new(Editor { graph, layout, nodes, edits: Vec::new(), random: 1 });
    let change = |world: &mut World, frame: usize| {
        editor.borrow_mut().edit(world, &start, frame);
        editor.borrow_mut().restyle(world, frame);
        tune(&mut world.get_mut(layout).unwrap(), (frame as f32 / 50.0).sin());
    };
    let (mut lags, mut steps) = (<[Lag; 3]>::default(), Vec::new());
    let mut results = VecDeque::<Output<Partition>>::new();
    let mut colors: Vec<Vec<Option<Color>>> = Vec::new();
    // The restyled nodes are all in the first half.
    let watched: Vec<_> = editor.borrow().nodes.iter().skip(start.node_count() / 2).filter_map(|node| node.1).collect();
    let watch = |world: &World, count: usize| {
        let (drawn, partition) = (world.get::<Drawn>(layout).unwrap(), world.get::<Output<Partition>>(groups));
        let graphs = [
            drawn.graph(),
            world.get::<Output<Ranking>>(ranks).and_then(Output::graph),
            partition.and_then(Output::graph),
        ];
        lags.iter_mut()
            .zip(graphs)
            .for_each(|(lag, graph)| graph.into_iter().for_each(|graph| lag.note(graph, &editor.borrow().edits)));
        steps.push(world.get::<Progress>(layout).unwrap().steps);
        if let Some(new) =
            partition.filter(|new| results.back().is_none_or(|old| old.graph_version() != new.graph_version()))
        {
            results.push_back(new.clone());
            colors.push(watched.iter().map(|&node| drawn.color(drawn.graph()?.node_of(node)?)).collect());
        }
        count == FRAMES
    };
    spans::forget();
    frames.measure_changes("changing in every frame", change, watch)?;

    let stepping = steps.windows(2).filter(|pair| pair[1] > pair[0]).count();
    let in_a_frame = (steps[FRAMES] - steps[0]) as f32 / FRAMES as f32;
    let batches = spans::batches_of(M::NAME);
    println!("the layout stepped in {batches} of {FRAMES} frames, {in_a_frame:.1} times a frame");
    println!("the main thread heard of new steps in {stepping}");
    for (name, lag) in ["the picture", "PageRank", "communities"].into_iter().zip(&mut lags) {
        lag.frames.sort();
        if let Some(most) = lag.frames.last() {
            println!("{name} was {} frames old in the median, and {most} at most", lag.frames[lag.frames.len() / 2]);
        }
    }
    if as_entities {
        let regrouped =
            results.make_contiguous().windows(2).map(|pair| regrouped(&pair[0], &pair[1])).fold(0.0, f32::max);
        let differ = |pair: &[Vec<_>]| pair[0].iter().zip(&pair[1]).filter(|(old, new)| old != new).count();
        let recolored = colors.windows(2).map(differ).max().unwrap_or(0) as f32 / watched.len() as f32;
        print!("between {} results, at most {:.2}% of nodes changed community ", results.len(), 100.0 * regrouped);
        println!("and {:.2}% their colour", 100.0 * recolored);
    }
    spans::print();
    Ok(())
}

impl Editor {
    fn below(&mut self, end: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.random >> 33) as usize % end
    }

    /// A new node joins nodes that were numbered close together at the start, and a removed one is any of the first.
    fn edit(&mut self, world: &mut World, start: &Graph, frame: usize) {
        let (adds, at) = (frame.is_multiple_of(2), self.below(self.nodes.len() - EDGES));
        let id = match (adds, self.nodes[at]) {
            (true, (_, Some(_))) => {
                let new = world.spawn(NodeOf(self.graph)).id();
                self.nodes[at..][..EDGES].iter().flat_map(|end| end.1).for_each(|end| _ = world.spawn(edge(new, end)));
                new.into()
            }
            (false, (_, Some(entity))) => {
                world.despawn(entity);
                entity.into()
            }
            (true, (_, None)) => {
                let (new, mut edits) = (format!("new {frame}"), world.get_mut::<GraphEdits>(self.graph).unwrap());
                edits.add_node(&new);
                self.nodes[at..][..EDGES].iter().for_each(|end| _ = edits.add_edge(&new, &*start.id(end.0)));
                new.into()
            }
            (false, (node, None)) => {
                world.get_mut::<GraphEdits>(self.graph).unwrap().remove_node(&*start.id(node));
                start.id(node).into_owned().into()
            }
        };
        if !adds {
            self.nodes.swap_remove(at);
        }
        self.edits.push(Edit { id, adds });
    }

    fn restyle(&mut self, world: &mut World, frame: usize) {
        let style = NodeStyle::default().color(Color::hsl((frame % 360) as f32, 0.8, 0.5));
        let half = (self.nodes.len() / 2) as u32;
        let mut restyled = 0;
        while restyled < RESTYLED {
            let at = self.below(half as usize);
            match self.nodes[at] {
                (node, _) if node >= half => continue,
                (_, Some(entity)) => _ = world.entity_mut(entity).insert(style),
                (node, None) => world.get_mut::<GraphStyles>(self.layout).unwrap().set_node(node.to_string(), style),
            }
            restyled += 1;
        }
    }
}

impl Lag {
    /// There is one edit for each frame, the last of which is the one that has just ended.
    fn note(&mut self, graph: &Graph, edits: &[Edit]) {
        self.seen +=
            edits[self.seen..].iter().take_while(|edit| graph.node_of(edit.id.clone()).is_some() == edit.adds).count();
        self.frames.push(edits.len() - self.seen);
    }
}

/// The share of the nodes whose community has another number.
fn regrouped(old: &Output<Partition>, new: &Output<Partition>) -> f32 {
    let map = new.graph().unwrap().nodes_from(old.graph().unwrap());
    let differs = |(node, label): &(u32, &u32)| map.old(*node).is_some_and(|node| old.labels[node as usize] != **label);
    (0..).zip(&new.labels).filter(differs).count() as f32 / new.labels.len() as f32
}
