//! Finds a label a place that is free, and where it cannot be taken for another node's.

use glam::Vec2;

use super::marks::{Mark, Text};
use super::node::Node;
use super::rect::{Rect, hypot};

/// The lengths of leader to try, in font sizes.
const LEADS: [f32; 8] = [0.7, 1.2, 2.4, 3.6, 5.0, 6.5, 8.0, 10.0];
/// Where a label may lie, best first: the direction from its node, and how far its box is shifted along each axis, from
/// centred on that point at 0 to touching it with a side at 1.
const SIDES: [([f32; 2], [f32; 2]); 16] = [
    ([1.0, 0.0], [1.0, 0.0]),
    ([-1.0, 0.0], [-1.0, 0.0]),
    ([0.0, -1.0], [0.0, -1.0]),
    ([0.0, 1.0], [0.0, 1.0]),
    ([1.0, -1.0], [1.0, -1.0]),
    ([1.0, 1.0], [1.0, 1.0]),
    ([-1.0, -1.0], [-1.0, -1.0]),
    ([-1.0, 1.0], [-1.0, 1.0]),
    ([1.0, -0.3], [1.0, -0.7]),
    ([1.0, 0.3], [1.0, 0.7]),
    ([-1.0, -0.3], [-1.0, -0.7]),
    ([-1.0, 0.3], [-1.0, 0.7]),
    ([0.0, -1.0], [0.6, -1.0]),
    ([0.0, -1.0], [-0.6, -1.0]),
    ([0.0, 1.0], [0.6, 1.0]),
    ([0.0, 1.0], [-0.6, 1.0]),
];
/// Another node must be this much farther from a label than its own, in font sizes, so that the eye can tell.
const MARGIN: f32 = 0.15;
/// A label of more radii than this does not show which of the nodes under it is in its middle.
const LONGEST_OVER_OTHERS: f32 = 11.0;
/// How much wider and taller the box of a text is than its letters, in font sizes.
const PADDING: Vec2 = Vec2::new(0.34, 0.24);

/// How hard to look for a place.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Effort {
    Beside,
    /// Also at the end of a leader line.
    Led,
    /// Also on the node itself.
    OnNode,
    /// Also centred on the node, though it reaches over smaller hubs.
    OverOthers,
    /// Also at the end of a leader that leaves the crowd, where the label is clear of all hubs.
    Anywhere,
}

/// What is on the map. Nodes are given by their indices.
pub(super) struct Spots<'a> {
    pub(super) nodes: &'a [Node],
    pub(super) page: Rect,
    /// No label is nearer to one of these than to its own node.
    pub(super) hubs: &'a [usize],
    /// Nor to one of these, unless a leader says whose it is. Then it only keeps off them.
    pub(super) labelled: &'a [usize],
    /// Labels try not to cover these nodes.
    pub(super) avoided: &'a [usize],
    /// Nor these lines, each of which counts as so many font sizes wide.
    pub(super) lines: Vec<([Vec2; 2], f32)>,
    /// Other labels and the legend, which a leader must not cross either.
    pub(super) texts: Vec<Rect>,
    /// Points along the leaders.
    pub(super) dots: Vec<Rect>,
}

/// A place for a label, and the line that leads to it if it is not beside its node.
struct Spot {
    bounds: Rect,
    leader: Option<[Vec2; 2]>,
}

impl Spots<'_> {
    /// Takes the best place for the label of a node, and returns it with its leader.
    pub(super) fn take(&mut self, text: Text, index: usize, effort: Effort) -> Option<(Text, Option<Mark>)> {
        let (search, size) = (Search::new(self, &text, index), text.size);
        let is_own = |spot: &Spot| search.is_own(spot);
        let led = |is_fit: &dyn Fn(&Spot) -> bool| {
            LEADS.iter().find_map(|lead| search.best(search.ring(lead * size), is_fit))
        };
        let mut spot = search.best(search.ring(0.0), &is_own);
        if effort >= Effort::Led {
            spot = spot.or_else(|| led(&is_own));
        }
        if effort >= Effort::OnNode && 2.0 * search.node.radius >= size {
            spot = spot.or_else(|| search.best(search.on_node(&[0.0, 0.25, -0.25]), &is_own));
            if effort >= Effort::OverOthers && text.width <= LONGEST_OVER_OTHERS * search.node.radius {
                spot = spot.or_else(|| search.best(search.on_node(&[0.0]), &|spot| search.is_nearest(spot, 0.0)));
            }
        }
        if effort >= Effort::Anywhere {
            spot = spot.or_else(|| led(&|spot| search.is_clear(spot))).or_else(|| led(&|_| true));
        }
        let Spot { bounds, leader } = spot?;
        self.dots.extend(leader.into_iter().flat_map(|ends| dots(ends, size)));
        let leader = leader.map(|ends| Mark::Leader { ends, width: 0.06 * size, color: text.color });
        Some((self.put(text, bounds), leader))
    }

    /// Moves `text` into `bounds`, and takes them.
    pub(super) fn put(&mut self, text: Text, bounds: Rect) -> Text {
        self.texts.push(bounds);
        Text { origin: text.origin + bounds.min - text.bounds().min, ..text }
    }

    /// Whether a label of this font size may lie in `bounds`.
    pub(super) fn is_free(&self, bounds: Rect, size: f32) -> bool {
        let bounds = bounds.grown(0.05 * size);
        self.page.grown(-0.3 * size).contains(&bounds)
            && !self.texts.iter().chain(&self.dots).any(|other| other.overlaps(&bounds))
    }

    /// How much of the nodes and lines a label in `bounds` would hide, in square pixels.
    pub(super) fn hidden_by(&self, bounds: Rect, size: f32) -> f32 {
        let depths = self.avoided.iter().map(|&node| (-gap(bounds, &self.nodes[node])).max(0.0));
        depths.map(|depth| depth * depth).sum::<f32>()
            + size * self.lines.iter().map(|&(line, width)| width * bounds.length_of(line)).sum::<f32>()
    }
}

/// The search for one label's place.
struct Search<'a> {
    spots: &'a Spots<'a>,
    node: &'a Node,
    /// The label's width and height, and its font size.
    extent: Vec2,
    size: f32,
    /// The other nodes of each kind that are near enough to matter.
    hubs: Vec<&'a Node>,
    labelled: Vec<&'a Node>,
}

impl<'a> Search<'a> {
    fn new(spots: &'a Spots, text: &Text, index: usize) -> Self {
        let (node, size) = (&spots.nodes[index], text.size);
        let reach = 2.0 * (node.radius + (LEADS[LEADS.len() - 1] + 2.0) * size) + text.width;
        // No place tells apart two nodes on one spot.
        let matters = |other: &&Node| (0.01 * size..reach + other.radius).contains(&other.center.distance(node.center));
        let [hubs, labelled] = [spots.hubs, spots.labelled]
            .map(|all| all.iter().map(|&other| &spots.nodes[other]).filter(matters).collect());
        Self { spots, node, extent: text.bounds().size(), size, hubs, labelled }
    }

    /// The places `lead` away from the node.
    fn ring(&self, lead: f32) -> impl Iterator<Item = Spot> {
        SIDES.into_iter().map(move |(direction, shift)| {
            let (direction, shift) = (Vec2::from(direction), Vec2::from(shift));
            let out = |reach: f32| self.node.center + direction * ((self.node.radius + reach) / hypot(direction));
            // The corners of a line of text are mostly empty.
            let clearance = self.size * if direction.x == 0.0 || direction.y == 0.0 { 0.26 } else { 0.12 };
            let middle = out(lead + clearance) + shift * (self.extent - PADDING * self.size) / 2.0;
            Spot { bounds: Rect::centered(middle, self.extent), leader: (lead > 0.0).then(|| [out(0.0), out(lead)]) }
        })
    }

    /// The places on the node, shifted sideways by these shares of the label's width.
    fn on_node(&self, sideways: &[f32]) -> impl Iterator<Item = Spot> {
        let shifts = [0.0, -0.35, 0.35].into_iter().flat_map(|y| sideways.iter().map(move |&x| Vec2::new(x, y)));
        shifts.map(|shift| Spot {
            bounds: Rect::centered(self.node.center + shift * self.extent, self.extent),
            leader: None,
        })
    }

    fn letters(&self, spot: &Spot) -> Rect {
        Rect::centered(spot.bounds.center(), self.extent - PADDING * self.size)
    }

    /// Whether every hub is `margin` farther from the label than its own node, whichever way a reader measures: from
    /// its edge to a rim or to a centre, or from its middle.
    fn is_nearest(&self, spot: &Spot, margin: f32) -> bool {
        let letters = self.letters(spot);
        let measures =
            |node: &Node| [gap(letters, node), letters.distance(node.center), letters.center().distance(node.center)];
        let own = measures(self.node);
        self.hubs.iter().all(|hub| measures(hub).into_iter().zip(own).all(|(other, own)| other >= own + margin))
    }

    fn is_own(&self, spot: &Spot) -> bool {
        let (letters, margin) = (self.letters(spot), MARGIN * self.size);
        let least = if spot.leader.is_some() { 0.0 } else { gap(letters, self.node) } + margin;
        self.is_nearest(spot, margin) && self.labelled.iter().all(|other| gap(letters, other) >= least)
    }

    fn is_clear(&self, spot: &Spot) -> bool {
        self.hubs.iter().all(|hub| gap(spot.bounds, hub) >= self.size)
    }

    /// Of the free and fit places, the first that hides the least.
    fn best(&self, places: impl Iterator<Item = Spot>, is_fit: &dyn Fn(&Spot) -> bool) -> Option<Spot> {
        let line = |spot: &Spot| spot.leader.into_iter().flat_map(|ends| dots(ends, self.size));
        let is_free = |spot: &Spot| {
            self.spots.is_free(spot.bounds, self.size)
                && !line(spot).any(|dot| self.spots.texts.iter().any(|other| other.overlaps(&dot)))
        };
        let cost = |spot: &Spot| {
            let crossings = line(spot).filter(|&dot| self.labelled.iter().any(|other| gap(dot, other) < 0.0)).count();
            self.spots.hidden_by(spot.bounds, self.size) + 0.2 * self.size * self.size * crossings as f32
        };
        let scored = places.filter(|spot| is_fit(spot) && is_free(spot)).map(|spot| (cost(&spot), spot));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, spot)| spot)
    }
}

/// From a rectangle to the rim of a node. It is negative if they overlap.
fn gap(bounds: Rect, node: &Node) -> f32 {
    bounds.distance(node.center) - node.radius
}

/// Points along a line, too close together for a label of this font size to fit between.
fn dots([a, b]: [Vec2; 2], size: f32) -> impl Iterator<Item = Rect> {
    let count = (2.0 * hypot(b - a) / size).ceil() as u32;
    (1..=count).map(move |dot| Rect::around(a + (b - a) * dot as f32 / count as f32, 0.0))
}
