//! The names of groups, on the map where each is most at home.

use std::f32::consts::{PI, TAU};

use glam::Vec2;

use super::groups::{Group, Groups};
use super::label_spots::Spots;
use super::marks::Text;
use super::palette::{Palette, Rgb, mix};
use super::rect::Rect;
use super::sampling::{quantile, sample};
use crate::message::Message;
use crate::picture::font::Font;

const MOST_GROUPS: usize = 60;
const MAX_LETTERS: usize = 40;
/// Where a group is, is judged from so many of its members, and from so many of all nodes.
const SAMPLED_MEMBERS: usize = 200;
const SAMPLED_NODES: usize = 2000;
/// A group that is nowhere this share of the nodes has no place on the map.
const LEAST_SHARE: f32 = 0.3;
/// A reader takes a name to be about this many of the nodes that are nearest to it.
const NEAREST: usize = 5;
/// The contrast with the background that WCAG asks of text.
const CONTRAST: f32 = 4.5;

pub(crate) struct GroupName {
    pub(crate) text: Text,
    /// One of the group's nodes.
    pub(crate) member: usize,
}

pub(super) struct GroupLabeler<'a> {
    pub(super) groups: &'a Groups,
    pub(super) size: f32,
    pub(super) font: &'a Font,
    pub(super) palette: &'a Palette,
}

impl GroupLabeler<'_> {
    /// The largest group chooses first.
    pub(super) fn place(&self, spots: &mut Spots, notes: &mut Vec<Message>) -> Vec<GroupName> {
        let groups = &self.groups.colored[..self.groups.colored.len().min(MOST_GROUPS)];
        let mut members = vec![Vec::new(); groups.len()];
        for (node, group) in spots.nodes.iter().zip(&self.groups.of_rows) {
            group.and_then(|group| members.get_mut(group as usize)).into_iter().for_each(|all| all.push(node.center));
        }
        let some = sample(spots.nodes.len(), SAMPLED_NODES);
        let all: Vec<_> = some.map(|node| (spots.nodes[node].center, self.groups.of_rows[node])).collect();

        let (mut texts, mut scattered, mut crowded) = (Vec::new(), Vec::new(), Vec::new());
        for ((index, group), members) in (0..).zip(groups).zip(members) {
            let around: Vec<_> = all.iter().map(|&(center, group)| (center, group == Some(index))).collect();
            let Some(home) = home(&members, &around, spots.nodes.len(), self.size) else {
                scattered.push(group.name.as_str());
                continue;
            };
            let text = self.text(group, spots.page.size().x);
            let member = self.groups.of_rows.iter().position(|&group| group == Some(index));
            match best_bounds(&text, home, &around, spots).zip(member) {
                Some((bounds, member)) => texts.push(GroupName { text: spots.put(text, bounds), member }),
                None => crowded.push(group.name.as_str()),
            }
        }
        for (names, reason) in [(scattered, "are mixed with others everywhere"), (crowded, "found no room")] {
            if !names.is_empty() {
                notes.push(format!("groups that {reason} have no label on the map: {}", some_of(&names)).into());
            }
        }
        texts
    }

    /// A community is named by fewer members where all would be too wide for a map of this `width`.
    fn text(&self, group: &Group, width: f32) -> Text {
        let color = legible([group.color[0], group.color[1], group.color[2]], self.palette);
        let set = |name: &str| Text::new(name, MAX_LETTERS, self.size, color, self.font).bold(self.font);
        if group.name == group.value {
            return set(&group.name);
        }
        let (mut name, separator) = (group.name.as_str(), if group.name.contains("; ") { "; " } else { ", " });
        while let Some((fewer, _)) = name.rsplit_once(separator).filter(|_| set(name).width > 0.25 * width) {
            name = fewer;
        }
        // One name alone would pass for the label of a node.
        if name.contains(separator) || group.size == 1 {
            set(name)
        } else {
            set(&format!("{name} +{}", group.size - 1))
        }
    }
}

/// Where a group's `members` are both many and among themselves. `around` has a sample of all `count` nodes, each with
/// whether it is a member.
fn home(members: &[Vec2], around: &[(Vec2, bool)], count: usize, size: f32) -> Option<Vec2> {
    let some: Vec<Vec2> = sample(members.len(), SAMPLED_MEMBERS).map(|member| members[member]).collect();
    let median = |of: &dyn Fn(Vec2) -> f32| {
        quantile(&mut some.iter().map(|&member| f64::from(of(member))).collect::<Vec<_>>(), 0.5).unwrap_or(0.0) as f32
    };
    let middle = Vec2::new(median(&|at| at.x), median(&|at| at.y));
    let reach = median(&|at| at.distance(middle)).max(size);
    let weight = |a: Vec2, b: Vec2| (1.0 - a.distance_squared(b) / (reach * reach)).max(0.0);
    let own = |at: Vec2| some.iter().map(|&member| weight(at, member)).sum::<f32>();
    let judged = |&at: &Vec2| {
        let own = own(at) * members.len() as f32 / some.len() as f32;
        let others = around.iter().filter(|(_, is_member)| !is_member).map(|&(other, _)| weight(at, other));
        let share = own / (own + others.sum::<f32>() * count as f32 / around.len() as f32);
        (share >= LEAST_SHARE).then_some((own * share, at))
    };
    let (_, best) = some.iter().filter_map(judged).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(some.iter().map(|&member| member * weight(best, member)).sum::<Vec2>() / own(best))
}

/// A free place near `home` that hides little, and has the group's own nodes nearest to it.
fn best_bounds(text: &Text, home: Vec2, around: &[(Vec2, bool)], spots: &Spots) -> Option<Rect> {
    const DIRECTIONS: u32 = 12;
    let (extent, size) = (text.bounds().size(), text.size);
    let ring = |step: u32| {
        (0..DIRECTIONS).map(move |turn| Vec2::from_angle(TAU * turn as f32 / DIRECTIONS as f32) * step as f32)
    };
    let offsets = [Vec2::ZERO].into_iter().chain((1..=8).flat_map(ring));
    let places = offsets.map(|offset| home + offset * (0.5 * size + extent / 16.0));
    let cost = |bounds: Rect| {
        let distance = |at: Vec2| bounds.distance(at) + 0.2 * bounds.center().distance(at);
        let mut nearest: Vec<_> = around.iter().map(|&(at, is_member)| (distance(at), is_member)).collect();
        let count = NEAREST.min(nearest.len());
        nearest.select_nth_unstable_by(count - 1, |a, b| a.0.total_cmp(&b.0));
        let strangers = nearest[..count].iter().filter(|(_, is_member)| !is_member).count() as f32 / count as f32;
        2.0 * strangers
            + 2.5 * PI * spots.hidden_by(bounds, size) / extent.element_product()
            + 0.06 * distance(home) / size
    };
    let free = places.map(|middle| Rect::centered(middle, extent)).filter(|&bounds| spots.is_free(bounds, size));
    free.map(|bounds| (cost(bounds), bounds)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, bounds)| bounds)
}

/// `color`, moved towards that of text until it can be read.
fn legible(color: Rgb, palette: &Palette) -> Rgb {
    let light = |color: Rgb| {
        let [red, green, blue] = color.map(|channel| (f32::from(channel) / 255.0).powf(2.2));
        0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    };
    let stands_out = |color: &Rgb| (light(*color) / light(palette.background)).ln().abs() >= CONTRAST.ln();
    (2..10).map(|tenths| mix(color, palette.text, tenths as f32 / 10.0)).find(stands_out).unwrap_or(palette.text)
}

/// The first few `names`, for a note.
pub(super) fn some_of(names: &[impl AsRef<str>]) -> String {
    const MOST: usize = 5;
    let quoted: Vec<_> = names.iter().take(MOST).map(|name| format!("{:?}", name.as_ref())).collect();
    quoted.join(", ") + &if names.len() > MOST { format!(" and {} more", names.len() - MOST) } else { String::new() }
}
