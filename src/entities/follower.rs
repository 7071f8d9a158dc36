//! What each entity that follows a node remembers, so that a frame needs to look nothing up.

use bevy_ecs::prelude::*;
use glam::Vec3;

use super::easing::{Bounds, approach};
use super::reading::{LANES, Reading};
use super::space::Space;
use crate::graph::NodeId;

/// An entity node, or an [`AtNode`](super::AtNode), has this from the frame in which it first stands at its node. An
/// `AtNode` loses it while its node is gone, and on its way to another.
#[derive(Component, Clone, Copy, Debug)]
#[component(clone_behavior = Ignore)]
#[non_exhaustive]
pub struct Placed;

/// The follower came after this read was asked for.
const NOT_ASKED: u32 = u32::MAX;
/// The graph of this read does not have the follower's node.
const NO_NODE: u32 = u32::MAX - 1;

#[derive(Component)]
pub(super) struct Follower {
    pub layout: Option<Entity>,
    /// Its node, unless that is its own entity.
    pub id: Option<Box<NodeId>>,
    /// Its index in the graph of the layout's latest read.
    pub node: Option<u32>,
    /// For each lane, its place among the nodes that are read.
    places: [u32; LANES],
    /// Its node's latest position, and the point on the way there that it stands at. Both are in the layout's space.
    target: Option<Vec3>,
    shown: Option<Vec3>,
    pub is_placed: bool,
    /// While a 3D layout has a hand in its depth: how far from a flat layout's plane it belongs.
    own_height: Option<f32>,
    /// The shown point in its parent's space, and the translation that came of it.
    last: Option<(Vec3, Vec3)>,
    /// The translation that it is about to get.
    pub next: Option<Vec3>,
}

/// How all the followers of a layout move in this frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Motion {
    /// Of the way to their targets.
    pub share: f32,
    pub is_flat: bool,
    /// If the layout is fitted, the box that holds the shown points.
    pub bounds: Option<Bounds>,
}

impl Default for Follower {
    fn default() -> Self {
        Self {
            layout: None,
            id: None,
            node: None,
            places: [NOT_ASKED; LANES],
            target: None,
            shown: None,
            is_placed: false,
            own_height: None,
            last: None,
            next: None,
        }
    }
}

impl Follower {
    /// If it has been placed, it will glide from where it stands.
    pub(super) fn set_layout(&mut self, layout: Option<Entity>) {
        if self.layout != layout {
            let Self { is_placed, own_height, .. } = *self;
            *self = Self { layout, id: self.id.take(), is_placed, own_height, ..Self::default() };
        }
    }

    /// It will jump to another node.
    pub(super) fn set_id(&mut self, id: Option<&NodeId>) {
        if self.id.as_deref() != id {
            *self = Self { id: id.cloned().map(Box::new), own_height: self.own_height, ..Self::default() };
        }
    }

    pub(super) fn is_new(&self) -> bool {
        self.places == [NOT_ASKED; LANES]
    }

    /// Adds its node to those of the read in `lane`.
    pub(super) fn ask(&mut self, lane: usize, nodes: &mut Vec<u32>) {
        self.places[lane] = self.node.map_or(NO_NODE, |_| nodes.len() as u32);
        nodes.extend(self.node);
    }

    /// Takes its node's position. Says whether the node is gone.
    pub(super) fn receive(&mut self, reading: &Reading) -> bool {
        let place = self.places[reading.subject.lane];
        match place {
            NOT_ASKED => {}
            NO_NODE => (self.target, self.shown, self.last) = (None, None, None),
            // A layout that has left the range of f32 is about to fail.
            _ => self.target = reading.followed(place).filter(|point| point.is_finite()).or(self.target),
        }
        place == NO_NODE
    }

    /// Takes this frame's step from `translation`, and leaves any change in [`next`](Self::next).
    pub(super) fn step(&mut self, motion: &Motion, space: &Space, translation: Vec3) {
        let Some(target) = self.target else { return };
        let shown = match self.shown {
            Some(shown) => approach(shown, target, motion.share),
            None => self.first_point(target, motion, space, translation),
        };
        let point = space.parent_from_layout.transform_point3(shown);
        self.shown = Some(shown);
        if self.last == Some((point, translation)) && motion.is_flat == self.own_height.is_none() {
            return;
        }
        let wanted = match (motion.is_flat, self.own_height) {
            (true, None) => space.level_with(point, translation),
            (true, Some(height)) => {
                self.own_height.take_if(|_| shown.z == 0.0);
                point + space.normal * height
            }
            (false, _) => {
                self.own_height.get_or_insert_with(|| space.height_of(translation));
                point
            }
        };
        // A parent whose scale is 0 leaves no place to stand.
        if wanted.is_finite() {
            (self.is_placed, self.last) = (true, Some((point, wanted)));
            self.next = Some(wanted).filter(|&wanted| wanted != translation);
        }
    }

    fn first_point(&self, target: Vec3, motion: &Motion, space: &Space, translation: Vec3) -> Vec3 {
        let mut here = space.parent_from_layout.inverse().transform_point3(translation);
        if motion.is_flat && self.own_height.is_none() {
            here.z = 0.0;
        }
        match motion.bounds {
            _ if self.is_placed && here.is_finite() => approach(here, target, motion.share),
            // The box is still on its way to the new node.
            Some(Bounds { low, high }) if motion.share < 1.0 => target.max(low).min(high),
            _ => target,
        }
    }
}
