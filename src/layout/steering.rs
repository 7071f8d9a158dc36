//! Pinning, moving and reheating a layout while it runs.

use std::collections::{BTreeMap, BTreeSet};

use bevy_ecs::prelude::*;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use super::buffers::LayoutBuffers;
use super::output::{Layout, Origin};
use super::point::vec3_of;
use super::stages::statistics::LayoutStats;
use super::start::FARTHEST;
use crate::gpu::{Kernel, Recording, kernel};
use crate::schedule::{Array, Input, Interrupt, Planner, Status};
use crate::{Error, Graph, Result};

/// Add this to a layout job and call its methods. What they ask takes effect before the job's next iteration, also
/// while it is paused, and gives it a fresh allowance of iterations. Nodes are named by their index in the graph.
///
/// Pins outlast a change of options or of the graph, where they follow the nodes' ids. A pinned node keeps its place
/// even when the others start afresh, unless the job is given new start positions.
///
/// ```
/// use springfield::glam::{Vec2, Vec3};
/// use springfield::prelude::*;
///
/// let mut engine = Engine::new();
/// let graph = engine.spawn(Graph::undirected(3, [(0, 1), (1, 2)])?);
/// let mut steering = Steering::default();
/// steering.move_to(0, Vec2::new(5.0, 5.0)).pin(0);
/// let job = engine.spawn((SpringElectrical::default().iterations(10), OnGraph(graph), steering));
/// engine.wait(job)?;
/// assert_eq!(engine.output::<Layout>(job)?.position(0), Some(Vec3::new(5.0, 5.0, 0.0)));
/// # Ok::<(), springfield::Error>(())
/// ```
#[derive(Component, Clone, Debug, Default)]
pub struct Steering {
    queued: BTreeMap<u32, Request>,
    reheat: bool,
    /// The pins, and the graph that their indices are of.
    pinned: BTreeSet<u32>,
    graph: Option<Graph>,
    /// Those that were set after the job had finished, and that the device does not have yet.
    unsent: Vec<u32>,
    refused: Option<Error>,
}

/// A position for [`Steering::move_to`]: a [`Vec2`], a [`Vec3`], or a reference to an array, a slice or a `Vec`.
pub trait Coordinates {
    /// One for each dimension.
    fn coordinates(&self) -> &[f32];
}

impl Coordinates for Vec2 {
    fn coordinates(&self) -> &[f32] {
        self.as_ref()
    }
}

impl Coordinates for Vec3 {
    fn coordinates(&self) -> &[f32] {
        self.as_ref()
    }
}

impl<T: AsRef<[f32]> + ?Sized> Coordinates for &T {
    fn coordinates(&self) -> &[f32] {
        T::as_ref(self)
    }
}

/// A job has this in its last phase, which is the one that takes requests.
#[derive(Component, Clone)]
pub(super) struct Steerable {
    graph: Graph,
    kernel: Kernel,
    /// If the job has started afresh: its last positions, their graph, and the factor that fits them to this model.
    previous: Option<(Array, Graph, f32)>,
}

impl Steerable {
    /// Has the kernel compiled with the plan, so that no request waits for it.
    pub(super) fn new(planner: &Planner, buffers: &LayoutBuffers, origin: Origin, resumes: bool) -> Result<Self> {
        let kernel = buffers.spatial(kernel!("layout/steering"));
        planner.prepare(&kernel)?;
        let is_placed = resumes || planner.input("start").is_some_and(Input::is_new);
        let previous = planner.checkpoint::<Layout>().filter(|_| !is_placed).and_then(|(layout, graph)| {
            Some((layout.positions.clone(), graph?.clone(), origin.factor_from(layout.origin)))
        });
        Ok(Self { graph: planner.graph()?.clone(), kernel, previous })
    }

    fn previous_position(&self, node: u32, dim: usize) -> Option<Vec<f32>> {
        let (positions, graph, factor) = self.previous.as_ref()?;
        let position = vec3_of(positions.row(self.graph.same_node(node, graph)? as usize)?) * factor;
        Some(position.to_array()[..dim].to_vec())
    }
}

#[derive(Clone, Debug, Default)]
struct Request {
    pin: Option<bool>,
    position: Option<Vec<f32>>,
}

/// `Edit` of `layout/steering.wgsl`.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Edit {
    pub position: Vec3,
    pub moved: u32,
    pub node: u32,
    pub pinned: u32,
    padding: [u32; 2],
}

impl Steering {
    /// Keeps `node` where it is. It still pushes and pulls the others.
    pub fn pin(&mut self, node: u32) -> &mut Self {
        self.queued.entry(node).or_default().pin = Some(true);
        self
    }

    /// Lets `node` move again, and reheats.
    pub fn unpin(&mut self, node: u32) -> &mut Self {
        self.queued.entry(node).or_default().pin = Some(false);
        self.reheat()
    }

    /// Lets every pinned node move again, and reheats.
    pub fn unpin_all(&mut self) -> &mut Self {
        for node in self.pinned.iter().chain(self.queued.keys()).copied().collect::<Vec<_>>() {
            self.unpin(node);
        }
        self.reheat()
    }

    /// Puts `node` at `position`, which has as many coordinates as the layout, and reheats. Pin it to keep it there.
    pub fn move_to(&mut self, node: u32, position: impl Coordinates) -> &mut Self {
        self.queued.entry(node).or_default().position = Some(position.coordinates().to_vec());
        self.reheat()
    }

    /// Sets a layout that has cooled or finished moving again.
    pub fn reheat(&mut self) -> &mut Self {
        self.reheat = true;
        self
    }

    /// Whether `node` is pinned, or about to be.
    pub fn is_pinned(&self, node: u32) -> bool {
        self.queued.get(&node).and_then(|request| request.pin).unwrap_or_else(|| self.pinned.contains(&node))
    }

    /// Takes the reason that a request was last refused: a node that the graph lacks, or a position that is not
    /// finite. The other requests apply, and the job goes on.
    pub fn take_refusal(&mut self) -> Option<Error> {
        self.refused.take()
    }

    /// A new plan starts with no pins, so all are asked for again.
    fn carry_over(&mut self, phase: &Steerable, dim: usize) {
        let old_graph = self.graph.replace(phase.graph.clone());
        self.unsent.clear();
        for node in std::mem::take(&mut self.pinned) {
            let Some(node) = old_graph.as_ref().and_then(|old| old.same_node(node, &phase.graph)) else { continue };
            let request = self.queued.entry(node).or_default();
            if *request.pin.get_or_insert(true) && request.position.is_none() {
                request.position = phase.previous_position(node, dim);
                self.reheat |= request.position.is_some();
            }
        }
    }

    fn take_edits(&mut self, buffers: &LayoutBuffers) -> Vec<Edit> {
        for node in self.unsent.drain(..) {
            self.queued.entry(node).or_default();
        }
        let mut edits = Vec::new();
        for (node, request) in std::mem::take(&mut self.queued) {
            if let Err(error) = request.check(node, buffers) {
                self.refused = Some(error);
                continue;
            }
            match request.pin {
                Some(true) => drop(self.pinned.insert(node)),
                Some(false) => drop(self.pinned.remove(&node)),
                None => {}
            }
            let mut edit = Edit { node, pinned: self.pinned.contains(&node).into(), ..Edit::default() };
            if let Some(position) = request.position {
                (edit.position, edit.moved) = (vec3_of(&position), 1);
            }
            edits.push(edit);
        }
        edits
    }

    fn take_work(&mut self, kernel: &Kernel, buffers: &LayoutBuffers, stats: &LayoutStats) -> Result<Recording> {
        let edits = self.take_edits(buffers);
        let steer = (buffers.dispatch(kernel))
            .bind("edits", &buffers.context.upload(&edits)?)
            .param("edit_count", edits.len() as u32)
            .param("pinned", self.pinned.len() as u32)
            .param("reheat", std::mem::take(&mut self.reheat))
            .threads(edits.len().max(1))?;
        let moved = edits.iter().any(|edit| edit.moved == 1);
        Ok([steer].into_iter().chain(moved.then(|| stats.measure.clone())).collect())
    }
}

impl Request {
    fn check(&self, node: u32, buffers: &LayoutBuffers) -> Result<()> {
        if node as usize >= buffers.count {
            return Err(Error::invalid(
                "node",
                format!("the graph has {} nodes, so there is no node {node}", buffers.count),
            ));
        }
        match &self.position {
            Some(position)
                if position.len() != buffers.dim || !position.iter().all(|value| value.abs() <= FARTHEST) =>
            {
                let needs = format!("{} coordinates within {FARTHEST:e}", buffers.dim);
                Err(Error::invalid("position", format!("node {node} needs {needs}, not {position:?}")))
            }
            _ => Ok(()),
        }
    }
}

pub(super) fn steer_layouts(
    mut jobs: Query<(Entity, Ref<Steerable>, &LayoutBuffers, &LayoutStats, &Status, &mut Steering)>,
    mut commands: Commands,
) {
    for (entity, phase, buffers, stats, status, mut steering) in &mut jobs {
        if phase.is_changed() {
            steering.carry_over(&phase, buffers.dim);
        }
        // A job that waits is about to get another plan, and the requests may be meant for a new graph.
        if matches!(status, Status::Waiting) || (!steering.reheat && steering.queued.is_empty()) {
            continue;
        }
        steering.graph = Some(phase.graph.clone());
        if matches!(status, Status::Finished(_)) && !steering.reheat {
            // A pin alone is no reason to run again.
            steering.unsent = steering.take_edits(buffers).iter().map(|edit| edit.node).collect();
            continue;
        }
        match steering.take_work(&phase.kernel, buffers, stats) {
            Ok(work) => drop(commands.entity(entity).insert(Interrupt(work))),
            Err(error) => steering.refused = Some(error),
        }
    }
}
