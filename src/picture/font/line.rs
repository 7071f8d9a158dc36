//! A line of text that has been shaped. Its lengths are in ems.

use std::sync::Arc;

use ab_glyph_rasterizer::{Rasterizer, point};
use glam::{USizeVec2, Vec2, vec2};

use super::face::{Face, Segment};

#[derive(Default)]
pub(crate) struct Line<'a> {
    /// From left to right.
    pub(crate) clusters: Vec<Cluster<'a>>,
    pub(crate) width: f32,
    /// Whether the line as a whole is read from right to left.
    pub(crate) is_rtl: bool,
}

/// Letters and their glyphs, which cannot be matched any more finely: a letter with its accents, or a ligature.
pub(crate) struct Cluster<'a> {
    pub(crate) text: &'a str,
    pub(crate) face: Arc<Face>,
    pub(crate) glyphs: Vec<Glyph>,
    pub(crate) left: f32,
    pub(crate) advance: f32,
    #[cfg_attr(not(feature = "pdf"), expect(dead_code))]
    pub(crate) is_rtl: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Glyph {
    /// 0 is the box that stands for a letter which the font lacks.
    pub(crate) id: u16,
    /// From the cluster's origin, with y pointing up.
    pub(crate) offset: Vec2,
}

impl Cluster<'_> {
    /// From its own origin, with y pointing up.
    pub(crate) fn outline(&self) -> impl Iterator<Item = Segment> {
        let placed = |&Glyph { id, offset }| self.face.outline(id).map(move |step| step.map(|point| point + offset));
        self.glyphs.iter().flat_map(placed)
    }
}

impl Line<'_> {
    /// How far its letters reach above and below the baseline, leaving out ASCII, which any line has room for.
    pub(crate) fn reach(&self) -> Vec2 {
        let mut reach = Vec2::ZERO;
        for cluster in self.clusters.iter().filter(|cluster| !cluster.text.is_ascii()) {
            for &Glyph { id, offset } in &cluster.glyphs {
                reach = reach.max(cluster.face.reach(id) + vec2(offset.y, -offset.y));
            }
        }
        reach
    }

    /// In pixels, with y pointing down, at a font size and with the left end of the baseline at `origin`.
    pub(crate) fn outline(&self, size: f32, origin: Vec2) -> impl Iterator<Item = Segment> {
        self.clusters.iter().flat_map(move |cluster| {
            let place = move |point: Vec2| origin + size * vec2(cluster.left + point.x, -point.y);
            cluster.outline().map(move |segment| segment.map(place))
        })
    }

    /// The share of each pixel of a `mask` of some width and height that the letters cover, row by row.
    pub(crate) fn rasterize(&self, size: f32, origin: Vec2, mask: USizeVec2) -> Vec<f32> {
        let mut rasterizer = Rasterizer::new(mask.x, mask.y);
        let inside = |at: Vec2| at.clamp(Vec2::ZERO, (mask - 1).as_vec2());
        let (mut start, mut at) = (point(0.0, 0.0), point(0.0, 0.0));
        // The last move closes the last contour.
        for segment in self.outline(size, origin).chain([Segment::Move(origin)]) {
            match segment.map(inside) {
                Segment::Move(to) => {
                    rasterizer.draw_line(at, start);
                    start = point(to.x, to.y);
                    at = start;
                }
                Segment::Line(to) => rasterizer.draw_line(std::mem::replace(&mut at, point(to.x, to.y)), at),
                Segment::Cubic(points) => {
                    let [first, second, to] = points.map(|Vec2 { x, y }| point(x, y));
                    rasterizer.draw_cubic(std::mem::replace(&mut at, to), first, second, to);
                }
            }
        }
        let mut cover = vec![0.0; mask.x * mask.y];
        rasterizer.for_each_pixel(|pixel, share| cover[pixel] = share.min(1.0));
        cover
    }
}
