//! A colour for each node or each edge, and the key that explains it.

use super::color_memory::ColorMemory;
use super::groups::Groups;
use super::palette::{Rgb, Rgba, mix};
use super::span::Span;
use crate::error::nearest;
use crate::message::{Message, message, option};
use crate::picture::Picture;
use crate::picture::scales::ColorKey;

#[derive(Default)]
pub(crate) struct Coloring {
    pub(crate) title: String,
    /// As they look on the background. One that would not show there is moved towards the text's.
    pub(crate) colors: Vec<Rgb>,
    /// The colours as they were given, if any of them differs from that. Otherwise it is empty.
    pub(crate) translucent: Vec<Rgba>,
    /// The low, middle and high values of the ramp, if there is one.
    pub(crate) ticks: Option<[String; 3]>,
    /// Evenly spaced colours of that ramp.
    pub(crate) stops: Vec<Rgb>,
    /// The numbers that it runs over.
    pub(crate) span: Option<Span>,
    pub(crate) groups: Option<Groups>,
    /// Rows of the legend. One without a colour is a remark.
    pub(crate) swatches: Vec<(Option<Rgb>, String)>,
    /// The names in the option `colors` that stand for a group.
    pub(super) used_names: Vec<String>,
    pub(super) notes: Vec<Message>,
}

impl Coloring {
    /// What other pictures need to colour alike, given the `memory` that it was made with.
    pub(super) fn shared_key(&self, memory: &ColorMemory) -> Option<ColorKey> {
        let groups = if self.groups.is_some() { memory.groups.clone() } else { Vec::new() };
        Some(ColorKey { span: self.span, groups }).filter(|key| *key != ColorKey::default())
    }

    /// The colour of a number, as nearly as the stops give it.
    pub(super) fn on_ramp(&self, value: f64) -> Rgb {
        let along = self.span.map_or(0.0, |span| span.shares()(value)) as f32 * (self.stops.len() - 1) as f32;
        mix(self.stops[along.floor() as usize], self.stops[along.ceil() as usize], along.fract())
    }

    /// The notes of these colourings, and one for each name in the option `colors` that none of them has used.
    pub(super) fn notes<'a>(picture: &Picture, all: impl Iterator<Item = &'a Self> + Clone) -> Vec<Message> {
        let groups = all.clone().flat_map(|it| &it.groups).flat_map(|it| &it.colored).map(|group| &group.value);
        let is_unused = |name: &&String| !all.clone().any(|it| it.used_names.contains(name));
        let note = |name: &String| match nearest(name, groups.clone()) {
            Some(near) => message!("{} has {name:?}, which is no group; did you mean {near:?}?", option("colors")),
            None => message!("{} has {name:?}, which is no group of {}", option("colors"), option("color")),
        };
        let unused = picture.colors.keys().filter(is_unused).map(note);
        all.clone().flat_map(|it| it.notes.clone()).chain(unused).collect()
    }
}
