//! What tells a reader that a picture is a map: its meridians and parallels, and a bar of its scale.

use glam::{DVec2, Vec2, vec2};

use super::frame::{Frame, ImageSize};
use super::marks::{Mark, Text};
use super::node::Node;
use super::numbers::written_alike;
use super::palette::{Palette, mix};
use super::rect::Rect;
use super::sampling::sample;
use crate::picture::MapProjection;
use crate::picture::font::Font;
use crate::picture::geo::{EARTH_RADIUS, Globe};

/// The least distance between two lines, in units.
const SPACING: f64 = 130.0;
/// A bar holds for a map that reaches at most this far from its middle, in radians.
const WIDEST_WITH_BAR: f64 = 0.6;

pub(super) struct MapGrid<'a> {
    pub(super) globe: &'a Globe,
    pub(super) frame: &'a Frame,
    pub(super) image: &'a ImageSize,
    /// The lines keep out of it.
    pub(super) legend: Option<Rect>,
    pub(super) nodes: &'a [Node],
    pub(super) font: &'a Font,
    pub(super) palette: &'a Palette,
}

impl MapGrid<'_> {
    /// Returns the lines, and adds their degrees and the bar to `marks` where there is room.
    pub(super) fn draw(&self, marks: &mut Vec<Mark>) -> Vec<Mark> {
        let Globe { longitude, latitude, .. } = *self.globe;
        let (middle, page) = (self.pixel(DVec2::new(longitude, latitude)), self.page());
        let stretch = match self.globe.projection {
            MapProjection::Mercator => 1.0 / latitude.to_radians().cos().max(0.1),
            _ => 1.0,
        };
        let pixels_per_radian = self.frame.scale * EARTH_RADIUS * stretch;
        let reach = f64::from((middle - page.min).abs().max((middle - page.max).abs()).length()) / pixels_per_radian;
        // Generous, since a projection may squeeze the map.
        let down = (2.0 * reach).to_degrees();
        let south_to_north = [(latitude - down).max(-90.0), (latitude + down).min(90.0)];
        let across = (down / (latitude.abs() + down).min(90.0).to_radians().cos()).min(180.0 - 1e-9);
        let west_to_east = [longitude - across, longitude + across];

        let least = (SPACING * f64::from(self.image.unit) / pixels_per_radian).to_degrees();
        let narrowing = if self.globe.is_cut() && reach > 1.0 { 1.0 } else { latitude.to_radians().cos() };
        let steps = [least / narrowing, least].map(round_step);
        // Meridians stop short of a pole that is a point, where they would make a blot.
        let top = if self.globe.is_cut() { 90.0 } else { 90.0 - steps[1] / 2.0 };
        let ranges = [west_to_east, south_to_north.map(|latitude| latitude.clamp(-top, top))];

        if reach <= WIDEST_WITH_BAR && self.globe.projection != MapProjection::EqualEarth {
            self.add_bar(pixels_per_radian / EARTH_RADIUS, marks);
        }
        let mut lines = Vec::new();
        for axis in [1, 0] {
            let [first, last] = ranges[axis].map(|degrees| degrees / steps[axis]);
            let multiples = (first - 1e-6).ceil() as i64..=(last + 1e-6).floor() as i64;
            for degrees in multiples.take(720).map(|multiple| multiple as f64 * steps[axis]) {
                let pieces = self.line(axis, degrees.clamp(ranges[axis][0], ranges[axis][1]), ranges[1 - axis]);
                self.add_degrees(axis, degrees, steps[axis], &pieces, marks);
                lines.extend(pieces);
            }
        }
        let mut outline = Vec::new();
        if self.globe.is_cut() && across > 179.0 {
            outline.extend(west_to_east.into_iter().flat_map(|border| self.line(0, border, ranges[1])));
            outline.extend([-90.0, 90.0].into_iter().flat_map(|pole| self.line(1, pole, west_to_east)));
        }
        let path = |(points, strength)| {
            let color = mix(self.palette.background, self.palette.quiet_text, strength);
            Mark::Path { points, width: 0.7 * self.image.unit, color }
        };
        lines
            .into_iter()
            .map(|line| (line, 0.2))
            .chain(outline.into_iter().map(|line| (line, 0.55)))
            .map(path)
            .collect()
    }

    fn page(&self) -> Rect {
        self.image.map().grown(-12.0 * self.image.unit)
    }

    fn pixel(&self, place: DVec2) -> Vec2 {
        self.frame.exact(self.globe.project(place))
    }

    /// The pieces that show of the line on which one `axis` has these `degrees`, and the other runs over a range.
    fn line(&self, axis: usize, degrees: f64, [low, high]: [f64; 2]) -> Vec<Vec<Vec2>> {
        const STOPS: u32 = 720;
        let (page, legend) = (self.page(), self.legend.map(|legend| legend.grown(10.0 * self.image.unit)));
        let shown = |stop: f64| {
            let other = low + (high - low) * stop / f64::from(STOPS);
            let place = if axis == 0 { DVec2::new(degrees, other) } else { DVec2::new(other, degrees) };
            // Towards the antipode, an azimuthal map's lines crowd and swing round its rim.
            let is_near = self.globe.is_cut() || self.globe.project(place).length() < 1.97 * EARTH_RADIUS;
            let is_clear = |at: &Vec2| page.distance(*at) == 0.0 && legend.is_none_or(|it| it.distance(*at) > 0.0);
            Some(self.pixel(place)).filter(|at| is_near && is_clear(at))
        };
        let border = |mut inside: f64, mut outside: f64| {
            for _ in 0..10 {
                let middle = inside.midpoint(outside);
                *if shown(middle).is_some() { &mut inside } else { &mut outside } = middle;
            }
            shown(inside)
        };
        let (mut pieces, mut piece) = (Vec::new(), Vec::new());
        for stop in (0..=STOPS).map(f64::from) {
            match (shown(stop), piece.is_empty()) {
                (Some(at), true) => {
                    piece.extend((stop > 0.0).then(|| border(stop, stop - 1.0)).flatten().into_iter().chain([at]))
                }
                (Some(at), false) => piece.push(at),
                (None, false) => {
                    piece.extend(border(stop - 1.0, stop));
                    pieces.push(std::mem::take(&mut piece));
                }
                (None, true) => {}
            }
        }
        pieces.push(piece);
        pieces.into_iter().filter(|piece| piece.len() > 1).map(|piece| thinned(&piece)).collect()
    }

    /// Writes a line's degrees at its left or its lower end.
    fn add_degrees(&self, axis: usize, degrees: f64, step: f64, pieces: &[Vec<Vec2>], marks: &mut Vec<Mark>) {
        let degrees = if axis == 0 { (degrees + 180.0).rem_euclid(360.0) - 180.0 } else { degrees };
        let side = match (axis, degrees > 0.0) {
            _ if degrees.abs() < step / 2.0 || 180.0 - degrees.abs() < step / 2.0 => "",
            (0, is_east) => ["W", "E"][usize::from(is_east)],
            (_, is_north) => ["S", "N"][usize::from(is_north)],
        };
        let decimals = (-(step.log10() + 1e-9).floor()).max(0.0) as usize;
        let text = self.text(&format!("{:.decimals$}°{side}", degrees.abs()));
        let (page, size) = (self.page(), text.size);
        // Meridians that meet at a pole are named where they leave the page.
        let is_apart = |end: &Vec2| axis == 1 || self.globe.is_cut() || page.grown(-1.0).distance(*end) > 0.0;
        let ends = pieces.iter().flat_map(|piece| [piece[0], piece[piece.len() - 1]]).filter(is_apart);
        let outwards = |end: &Vec2| if axis == 0 { end.y } else { -end.x };
        let Some(end) = ends.max_by(|a, b| outwards(a).total_cmp(&outwards(b))) else { return };
        let [left, middle] = if axis == 0 {
            [end.x - text.width / 2.0, end.y + 0.8 * size]
        } else {
            [end.x - text.width - 0.4 * size, end.y]
        };
        let (left, middle) = (left.min(page.max.x - text.width).max(page.min.x), middle.min(page.max.y - 0.4 * size));
        self.add_if_clear(vec![Mark::Text(text.at(left, middle))], marks);
    }

    fn add_bar(&self, pixels_per_km: f64, marks: &mut Vec<Mark>) {
        let km = round_number(70.0 * f64::from(self.image.unit) / pixels_per_km);
        let (number, unit) = if km < 1.0 { (1000.0 * km, "m") } else { (km, "km") };
        let text = self.text(&format!("{} {unit}", written_alike(&[number], false).concat()));
        let (length, size, page) = ((km * pixels_per_km) as f32, text.size, self.page().grown(-2.0 * text.size));
        let half = length.max(text.width) / 2.0;
        let (columns, rows) = ([page.max.x - half, page.min.x + half], [page.max.y, page.min.y + size]);
        for middle in rows.into_iter().flat_map(|y| columns.map(|x| vec2(x, y))) {
            let corners = [[-0.5, -0.3], [-0.5, 0.0], [0.5, 0.0], [0.5, -0.3]];
            let points = corners.map(|corner| middle + Vec2::from(corner) * vec2(length, size)).to_vec();
            let bar = Mark::Path { points, width: 0.09 * size, color: self.palette.quiet_text };
            let name = text.clone().at(middle.x - text.width / 2.0, middle.y - 0.9 * size);
            if self.add_if_clear(vec![bar, Mark::Text(name)], marks) {
                return;
            }
        }
    }

    fn text(&self, content: &str) -> Text {
        let color = mix(self.palette.background, self.palette.quiet_text, 0.85);
        Text::new(content, usize::MAX, self.image.font_size(9.0), color, self.font)
    }

    fn add_if_clear(&self, new: Vec<Mark>, marks: &mut Vec<Mark>) -> bool {
        let is_clear = |bounds: Rect| {
            let mut nodes = sample(self.nodes.len(), 20_000).map(|node| &self.nodes[node]);
            let mut taken = marks.iter().map(Mark::bounds).chain(self.legend);
            self.image.map().contains(&bounds)
                && !taken.any(|other| other.overlaps(&bounds.grown(3.0 * self.image.unit)))
                && nodes.all(|node| bounds.distance(node.center) > node.radius)
        };
        let fits = new.iter().map(Mark::bounds).all(is_clear);
        marks.extend(new.into_iter().filter(|_| fits));
        fits
    }
}

/// The first of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `least`.
fn round_number(least: f64) -> f64 {
    let power = 10f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|factor| factor * power).find(|step| *step >= least).unwrap_or(10.0 * power)
}

/// A round number of degrees that divides a quarter turn.
fn round_step(least: f64) -> f64 {
    match least {
        ..=10.0 => round_number(least),
        ..=15.0 => 15.0,
        _ => 30.0,
    }
}

/// The line without the points that do not change its look.
fn thinned(points: &[Vec2]) -> Vec<Vec2> {
    let (first, last) = (points[0], points[points.len() - 1]);
    let off = |at: &usize| match (last - first).try_normalize() {
        Some(along) => along.perp_dot(points[*at] - first).abs(),
        None => points[*at].distance(first),
    };
    match (1..points.len() - 1).max_by(|a, b| off(a).total_cmp(&off(b))).filter(|at| off(at) > 0.05) {
        Some(at) => [&thinned(&points[..=at]), &thinned(&points[at..])[1..]].concat(),
        None => vec![first, last],
    }
}
