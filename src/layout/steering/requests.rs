//! What an app asks of a layout's nodes, kept by the nodes of its newest graph.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::mem::{discriminant, take};

use bevy_ecs::prelude::*;

use super::anchor::NodeAnchor;
use super::names::{Coordinates, NodeRef};
use crate::schedule::GraphVersion;
use crate::{Error, Graph};

/// Add this to a layout job and call its methods. What they ask takes effect before the job's next iteration, also
/// while it is paused, and gives it a fresh allowance of iterations.
///
/// A node is named by its index, its id or its entity: see [`NodeRef`]. One that edits are about to add can be named
/// already. Pins and anchors stay with their nodes through changes of the graph and the options. A pinned node keeps
/// its place even when the others start afresh, unless the job is given new start positions.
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
    /// Those whose nodes have not been looked up or found yet, oldest first.
    calls: Vec<Call>,
    /// The graph that the indices below are of.
    graph: Option<Graph>,
    pub(super) pinned: BTreeSet<u32>,
    pub(super) anchors: BTreeMap<u32, NodeAnchor>,
    /// Those that no plan has taken yet.
    pub(super) moves: BTreeMap<u32, Vec<f32>>,
    /// Those that went to a plan that was about to be replaced, in case the next starts afresh.
    pub(super) late_moves: BTreeMap<u32, Vec<f32>>,
    pub(super) has_new_pins: bool,
    pub(super) has_new_anchors: bool,
    pub(super) reheat: bool,
    pub(super) refused: Option<Error>,
}

#[derive(Clone, Debug)]
struct Call {
    node: NodeRef,
    request: Request,
    /// The version of the graph that has all the edits from before the call.
    due: Option<GraphVersion>,
}

#[derive(Clone, Debug)]
enum Request {
    Pin(bool),
    Move(Vec<f32>),
    Anchor(Option<NodeAnchor>),
}

impl Steering {
    /// Keeps `node` where it is. It still pushes and pulls the others.
    pub fn pin(&mut self, node: impl Into<NodeRef>) -> &mut Self {
        self.ask(node, Request::Pin(true))
    }

    /// Lets `node` move again, and reheats.
    pub fn unpin(&mut self, node: impl Into<NodeRef>) -> &mut Self {
        self.ask(node, Request::Pin(false)).reheat()
    }

    /// Lets every pinned node move again, and reheats.
    pub fn unpin_all(&mut self) -> &mut Self {
        self.calls.retain(|call| !matches!(call.request, Request::Pin(_)));
        self.pinned.clear();
        self.has_new_pins = true;
        self.reheat()
    }

    /// Puts `node` at `position`, which has as many coordinates as the layout, and reheats. Pin it to keep it there.
    pub fn move_to(&mut self, node: impl Into<NodeRef>, position: impl Coordinates) -> &mut Self {
        self.ask(node, Request::Move(position.coordinates().to_vec())).reheat()
    }

    /// Holds `node` by `anchor`, in the place of any other.
    pub fn anchor(&mut self, node: impl Into<NodeRef>, anchor: NodeAnchor) -> &mut Self {
        match anchor.check() {
            Ok(()) => return self.ask(node, Request::Anchor(Some(anchor))),
            Err(error) => self.refused = Some(error),
        }
        self
    }

    /// Takes away the anchor that `node` was given here.
    pub fn unanchor(&mut self, node: impl Into<NodeRef>) -> &mut Self {
        self.ask(node, Request::Anchor(None))
    }

    /// Sets a layout that has cooled or finished moving again.
    pub fn reheat(&mut self) -> &mut Self {
        self.reheat = true;
        self
    }

    /// Whether `node` is pinned, or about to be.
    pub fn is_pinned(&self, node: impl Into<NodeRef>) -> bool {
        let index_of = |node: &NodeRef| node.index_in(self.graph.as_ref()?);
        let node = node.into();
        let index = index_of(&node);
        let asked = self.calls.iter().rev().find_map(|call| match call.request {
            Request::Pin(pin) if call.node == node || (index.is_some() && index_of(&call.node) == index) => Some(pin),
            _ => None,
        });
        asked.unwrap_or_else(|| index.is_some_and(|index| self.pinned.contains(&index)))
    }

    /// Takes the reason that a request was last refused: a node that the graph lacks, or a bad position or anchor. The
    /// other requests apply, and the job goes on.
    pub fn take_refusal(&mut self) -> Option<Error> {
        self.refused.take()
    }

    /// The last pin and the last position of the calls for a node of `graph` that the engine has yet to look at.
    #[cfg(feature = "render")]
    pub(crate) fn asked_of(&self, node: u32, graph: &Graph) -> (Option<bool>, Option<&[f32]>) {
        let calls = self.calls.iter().filter(|call| call.node.index_in(graph) == Some(node));
        calls.fold((None, None), |(pin, position), call| match &call.request {
            Request::Pin(pin) => (Some(*pin), position),
            Request::Move(position) => (pin, Some(position)),
            Request::Anchor(_) => (pin, position),
        })
    }

    fn ask(&mut self, node: impl Into<NodeRef>, request: Request) -> &mut Self {
        self.calls.push(Call { node: node.into(), request, due: None });
        self
    }

    /// The node of a plan's `graph` that is `node` here.
    pub(super) fn node_in(&self, node: u32, graph: &Graph) -> Option<u32> {
        self.graph.as_ref()?.same_node(node, graph)
    }

    /// Takes `graph` for the newest, and looks up the nodes of the calls in it.
    pub(super) fn follow(&mut self, graph: &Graph) {
        let is_renumbered = |old: &Graph| !(graph.shares_lineage(old) && graph.nodes_from(old).is_identity());
        if let Some(old) = self.graph.replace(graph.clone()).filter(is_renumbered) {
            self.pinned = self.pinned.iter().filter_map(|&node| old.same_node(node, graph)).collect();
            renumber(&mut self.anchors, &old, graph);
            renumber(&mut self.moves, &old, graph);
            renumber(&mut self.late_moves, &old, graph);
        }
        for call in take(&mut self.calls) {
            match (call.node.index_in(graph), &call.node) {
                (Some(node), _) => self.grant(node, call.request),
                (None, NodeRef::Id(_)) => self.calls.push(call),
                (None, NodeRef::Index(node)) => {
                    let reason = format!("the graph has {} nodes, so there is no node {node}", graph.node_count());
                    self.refused = Some(Error::invalid("node", reason));
                }
            }
        }
    }

    fn grant(&mut self, node: u32, request: Request) {
        match request {
            Request::Pin(true) => self.has_new_pins |= self.pinned.insert(node),
            Request::Pin(false) => self.has_new_pins |= self.pinned.remove(&node),
            Request::Move(position) => _ = self.moves.insert(node, position),
            Request::Anchor(Some(anchor)) => self.has_new_anchors |= self.anchors.insert(node, anchor) != Some(anchor),
            Request::Anchor(None) => self.has_new_anchors |= self.anchors.remove(&node).is_some(),
        }
    }

    pub(super) fn is_waiting_for_nodes(&self) -> bool {
        !self.calls.is_empty()
    }

    /// Refuses the calls whose nodes no edit has brought. The graph is at `version`, and its edits so far lead to
    /// `promised`.
    pub(super) fn refuse_overdue(&mut self, version: GraphVersion, promised: GraphVersion) {
        let mut seen = HashSet::new();
        for mut call in take(&mut self.calls).into_iter().rev() {
            if let NodeRef::Id(id) = &call.node
                && *call.due.get_or_insert(promised) <= version
            {
                self.refused = Some(Error::invalid("node", format!("the graph has no node with the id \"{id}\"")));
            } else if seen.insert((call.node.clone(), discriminant(&call.request))) {
                self.calls.push(call);
            }
        }
        self.calls.reverse();
    }
}

fn renumber<T>(values: &mut BTreeMap<u32, T>, old: &Graph, new: &Graph) {
    *values = take(values).into_iter().filter_map(|(node, value)| Some((old.same_node(node, new)?, value))).collect();
}
