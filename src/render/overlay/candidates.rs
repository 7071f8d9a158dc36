//! The nodes that may be labelled, followed from one version of a graph to the next, and which of them are.

use std::sync::Arc;

use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;

use super::atlas::Atlas;
use super::placement::Room;
use crate::Result;
use crate::picture::Picture;
use crate::picture::style::labels::Names;
use crate::render::draw::DrawResources;

/// A node takes the turn of a labelled one only if its radius is this many times larger.
const ADVANTAGE: f32 = 1.2;

#[derive(Default)]
pub(super) struct Candidates {
    pub labels: Vec<Label>,
    /// The resources, the highlighted node and the column that they were listed for.
    made_for: Option<(Arc<DrawResources>, Option<u32>, Option<String>)>,
    serials: u64,
    /// The column has been reported as missing.
    is_reported: bool,
}

pub(super) struct Label {
    /// It stays with the node while indices shift.
    pub serial: u64,
    /// In the graph that is drawn.
    pub node: u32,
    pub text: Arc<str>,
    /// From the node towards the label, while that is shown.
    pub side: Option<Vec2>,
    /// The node's centre and radius in the view, if it is seen.
    disc: Option<Vec3>,
    is_highlighted: bool,
}

impl Candidates {
    /// A `column` that the graph lacks is reported once, and the default takes its place.
    pub(super) fn update(
        &mut self,
        resources: &Arc<DrawResources>,
        highlighted: Option<u32>,
        column: &Option<String>,
    ) -> Result<()> {
        let last = self.made_for.as_ref().filter(|last| last.2 == *column);
        if last.is_some_and(|last| Arc::ptr_eq(&last.0, resources) && last.1 == highlighted) {
            return Ok(());
        }
        self.is_reported &= last.is_some();
        let last = self.made_for.replace((resources.clone(), highlighted, column.clone()));
        let follow = |label: Label| {
            Some((last.as_ref()?.0.positions.graph.same_node(label.node, &resources.positions.graph)?, label))
        };
        let mut old: HashMap<_, _> = self.labels.drain(..).filter_map(follow).collect();

        let (graph, drawn) = (&resources.measured.0, &resources.from_styled);
        let wanted = Names::of(&Picture { label: column.clone(), ..default() }, graph);
        let fault = wanted.as_ref().err().filter(|_| graph.node_count() > 0).cloned();
        let names = wanted.or_else(|_| Names::of(&default(), graph))?;
        let first = highlighted.and_then(|node| drawn.old(node));
        let largest = resources.styles.prominent.iter().map(|&node| node as u32).filter(|&node| Some(node) != first);
        for styled in first.into_iter().chain(largest) {
            let Some((node, text)) = drawn.new(styled).zip(names.label(styled as usize)) else { continue };
            let is_highlighted = Some(styled) == first;
            self.labels.push(match old.remove(&node) {
                Some(kept) if *kept.text == *text => Label { node, is_highlighted, ..kept },
                Some(kept) => Label { node, is_highlighted, text: text.into(), ..kept },
                None => {
                    self.serials += 1;
                    Label { serial: self.serials, node, text: text.into(), side: None, disc: None, is_highlighted }
                }
            });
        }
        fault.filter(|_| !std::mem::replace(&mut self.is_reported, true)).map_or(Ok(()), Err)
    }

    /// Takes in the discs of the labels that had these serial numbers.
    pub(super) fn locate(&mut self, serials: Vec<u64>, discs: Vec<Vec4>) {
        let discs: HashMap<_, _> = serials.into_iter().zip(discs).collect();
        for label in &mut self.labels {
            label.disc = discs.get(&label.serial).map_or(label.disc, |disc| (disc.z > 0.0).then(|| disc.xyz()));
        }
    }

    /// Shows up to `count` labels. Returns the serial numbers of those whose turn has come before their text is painted.
    pub(super) fn place(&mut self, room: &mut Room, count: usize, atlas: Option<&Atlas>) -> HashSet<u64> {
        let rank = |label: &Label| match label.disc {
            _ if label.is_highlighted => f32::INFINITY,
            Some(disc) => disc.z * if label.side.is_some() { ADVANTAGE } else { 1.0 },
            None => 0.0,
        };
        self.labels.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
        let (mut left, mut unpainted) = (count, HashSet::<u64>::new());
        for label in &mut self.labels {
            let held = label.side.take();
            let mut has_turn = label.is_highlighted;
            if let Some(disc) = label.disc.filter(|disc| left > 0 && room.shows(disc.xy())) {
                let image = atlas.and_then(|atlas| atlas.images.get(&label.serial));
                label.side = image.and_then(|image| room.place(disc, image.size.as_vec2(), held));
                unpainted.extend(image.is_none_or(|image| image.text != label.text).then_some(label.serial));
                has_turn |= image.is_none() || label.side.is_some();
            }
            left = left.saturating_sub(has_turn.into());
        }
        unpainted
    }
}
