//! A layout in a lockstep app, and measures of its pictures.

use bevy_app::App;
use bevy_ecs::prelude::*;
use springfield::glam::{Vec2, Vec3};
use springfield::graph::GraphEdits;
use springfield::prelude::*;
use springfield::schedule::Planned;

use crate::support::*;

/// Runs the body with the default options of each model.
macro_rules! for_each_model {
    (|$model:ident| $body:block) => {
        for_each_model!(quick: ["Balanced", "ForceAtlas2", "FruchtermanReingold", "SpringElectrical"], |$model| $body)
    };
    (quick: $quick:expr, |$model:ident| $body:block) => {
        for_each_model!(@each $quick, $model, $body, Balanced, ForceAtlas2, FruchtermanReingold, SpringElectrical)
    };
    (@each $quick:expr, $model:ident, $body:block, $($kind:ident),*) => {{$(
        if crate::sampling::takes_case($quick.contains(&stringify!($kind))) {
            let $model = $kind::default();
            $body
        }
    )*}};
}

pub(crate) use for_each_model;

pub struct Live {
    pub app: App,
    pub graph: Entity,
    pub job: Entity,
}

impl Live {
    /// Each frame is `steps` iterations.
    pub fn new(graph: Graph, job: impl Bundle, steps: u32) -> Self {
        let mut app = lockstep_app(steps);
        let graph = app.world_mut().spawn(graph).id();
        let job = app.world_mut().spawn((job, OnGraph(graph), Steering::default())).id();
        Self { app, graph, job }
    }

    pub fn settled(graph: Graph, job: impl Bundle, steps: u32) -> Self {
        let mut live = Self::new(graph, job, steps);
        live.finish();
        live
    }

    #[track_caller]
    pub fn finish(&mut self) -> Vec<Vec3> {
        finish(&mut self.app, self.job);
        self.points()
    }

    pub fn frames(&mut self, frames: usize) -> Vec<Vec3> {
        (0..frames).for_each(|_| self.app.update());
        self.points()
    }

    pub fn job(&mut self) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(self.job)
    }

    pub fn steer(&mut self) -> Mut<'_, Steering> {
        self.app.world_mut().get_mut(self.job).unwrap()
    }

    pub fn edit(&mut self) -> Mut<'_, GraphEdits> {
        self.app.world_mut().get_mut(self.graph).unwrap()
    }

    pub fn output(&self) -> &Output<Layout> {
        let job = self.app.world().entity(self.job);
        job.get().unwrap_or_else(|| panic!("there is no output: {:?}", job.get::<Status>()))
    }

    pub fn points(&self) -> Vec<Vec3> {
        self.output().points().collect()
    }

    pub fn at(&self, id: &str) -> Vec3 {
        self.output().position(self.output().graph().unwrap().index_of(id).unwrap()).unwrap()
    }

    pub fn radius(&self) -> f32 {
        self.output().statistics.rms_radius
    }

    /// How the running plan got its positions.
    pub fn start(&self) -> String {
        let notes = self.app.world().get::<Planned>(self.job).unwrap().notes();
        notes.iter().find(|(topic, _)| *topic == "start").unwrap().1.clone()
    }
}

/// Row by row.
pub fn grid_edges(side: u32) -> impl Iterator<Item = (u32, u32)> {
    let along = (0..side * side).filter(move |node| node % side > 0).map(|node| (node - 1, node));
    along.chain((side..side * side).map(move |node| (node - side, node)))
}

pub fn grid(side: u32) -> Graph {
    Graph::undirected((side * side) as usize, grid_edges(side)).unwrap()
}

/// The nodes of each component of [`pieces`].
pub const PIECES: [std::ops::Range<usize>; 4] = [0..64, 64..70, 70..72, 72..73];

/// A grid, a ring, a pair and a lone node.
pub fn pieces() -> Graph {
    let ring = (0..6).map(|node| (64 + node, 64 + (node + 1) % 6));
    Graph::undirected(73, grid_edges(8).chain(ring).chain([(70, 71)])).unwrap()
}

/// The middle of the points' box, and their reach from there.
pub fn disc(points: &[Vec3]) -> (Vec3, f32) {
    let [low, high] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick).unwrap());
    let centre = low.midpoint(high);
    (centre, points.iter().map(|point| point.distance(centre)).fold(0.0, f32::max))
}

/// The first of the flat components counts by its outline, and the others by their discs.
#[track_caller]
pub fn assert_apart(points: &[Vec3], components: &[std::ops::Range<usize>]) {
    let discs: Vec<_> = components.iter().map(|nodes| disc(&points[nodes.clone()])).collect();
    for (index, (centre, radius)) in discs.iter().enumerate().skip(1) {
        let is_beyond = |degrees: u32| {
            let outward = Vec2::from_angle((degrees as f32).to_radians()).extend(0.0);
            points[components[0].clone()].iter().all(|point| (centre - point).dot(outward) > *radius)
        };
        assert!((0..360).any(is_beyond), "{discs:?}");
        assert!(discs[1..index].iter().all(|(other, reach)| centre.distance(*other) > radius + reach), "{discs:?}");
    }
}

pub fn mean_move(before: &[Vec3], after: &[Vec3]) -> f32 {
    before.iter().zip(after).map(|(a, b)| a.distance(*b)).sum::<f32>() / before.len().min(after.len()) as f32
}
