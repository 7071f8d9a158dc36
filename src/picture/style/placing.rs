//! Where the nodes lie in the plane, from positions or from places on the earth, and which part of it is shown.

use glam::{DVec2, DVec3, Vec2};
use rayon::prelude::*;

use super::curves::{BREAK, Curves, pieces};
use super::frame::{Bounds, Frame};
use super::node::Node;
use super::projection::{Projection, TILT};
use super::sampling::sample;
use super::sharing::Sharing;
use crate::picture::geo::{Globe, MapProjection, Places};
use crate::picture::{Framing, Overlap, Picture};
use crate::{Graph, Result};

/// An outline has the outermost points of this many rows, and of as many columns.
const OUTLINE_STRIPS: usize = 48;

pub(super) struct Placing {
    pub(super) points: Vec<DVec2>,
    /// From 0 at the back to 1 at the front. Empty for a flat layout.
    pub(super) nearness: Vec<f32>,
    pub(super) globe: Option<Globe>,
    /// Whether discs keep their places and sizes though the option `overlap` does not say so.
    pub(super) keeps_discs: bool,
    /// On a map, each node on the globe, and then some points of the edges and of the world's border.
    vectors: Vec<DVec3>,
    /// The nodes and those points in the plane, if there are any of the latter.
    with_bends: Vec<DVec2>,
    /// The outline of all the panels, if they share a frame.
    shared: Option<Vec<DVec2>>,
    /// What is shown, and what would be if it shared no frame.
    pub(super) bounds: Bounds,
    own_bounds: Bounds,
}

impl Placing {
    pub(super) fn new(picture: &Picture, graph: &Graph, positions: &[f32], sharing: &Sharing) -> Result<Self> {
        let mut placing = match picture.is_map() {
            true => Self::on_map(picture, graph, sharing)?,
            false => Self::at(picture, graph, positions, sharing.is_panel)?,
        };
        if let Some(frame) = sharing.frame() {
            let point = |&point: &[f64; 2]| placing.globe.map_or(point.into(), |globe| globe.project(point.into()));
            let outline: Vec<DVec2> = frame.outline.iter().map(point).collect();
            placing.bounds = if placing.globe.is_some() { Bounds::of_places(&outline) } else { Bounds::of(&outline) };
            placing.shared = Some(outline);
        }
        placing.keeps_discs = picture.overlap == Overlap::Auto && (sharing.is_panel || picture.is_map());
        Ok(placing)
    }

    fn at(picture: &Picture, graph: &Graph, positions: &[f32], is_panel: bool) -> Result<Self> {
        // Each panel's widest side would be another.
        let is_deep = positions.len() > 2 * graph.node_count();
        let view = picture.view.or((is_panel && is_deep).then_some(TILT));
        let Projection { mut points, nearness } = Projection::new(graph, positions, view)?;
        if is_deep && view.is_none() && picture.is_tall() {
            points.iter_mut().for_each(|point| *point = DVec2::perp(*point));
        }
        if is_panel {
            let origin = Projection::of_origin(picture.context.origin, view);
            points.iter_mut().for_each(|point| *point += origin);
        }
        let bounds = if picture.framing == Framing::All { Bounds::of(&points) } else { Bounds::of_bulk(&points) };
        Ok(Self {
            points,
            nearness,
            globe: None,
            vectors: vec![],
            with_bends: vec![],
            shared: None,
            bounds,
            own_bounds: bounds,
            keeps_discs: false,
        })
    }

    /// Every node of `graph` has a place.
    fn on_map(picture: &Picture, graph: &Graph, sharing: &Sharing) -> Result<Self> {
        let places: Vec<DVec2> =
            Places::of(picture, graph)?.degrees.into_iter().map(Option::unwrap_or_default).collect();
        let asked = picture.projection.unwrap_or_default();
        let globe = match sharing.frame().and_then(|frame| Some((frame.globe?, &frame.outline))) {
            Some((globe, _)) if [MapProjection::Auto, globe.projection].contains(&asked) => globe,
            Some((_, outline)) => Globe::fitting(asked, &outline.iter().map(|&it| it.into()).collect::<Vec<_>>(), &[]),
            None => Globe::fitting(asked, &places, graph.edges()),
        };
        let mut vectors: Vec<DVec3> = places.par_iter().map(|&place| globe.vector(place)).collect();
        let points: Vec<DVec2> = vectors.par_iter().map(|&vector| globe.flatten(vector)).collect();
        // Edges bulge past their nodes, and the frame must hold them.
        let tolerance = Bounds::of(&points).side() / 1000.0;
        for edge in sample(graph.edge_count(), 20_000).filter(|_| picture.edge_opacity != Some(0.0)) {
            let ends = graph.edges()[edge].map(|node| vectors[node as usize]);
            globe.bends(ends, tolerance, &mut |bend| vectors.extend(bend));
        }
        let mut with_bends: Vec<DVec2> = vectors.par_iter().map(|&vector| globe.flatten(vector)).collect();
        // A map of nearly all the world looks right only if it is whole.
        if globe.is_world(Bounds::of(&with_bends).side()) {
            vectors.extend(Globe::border());
            with_bends.extend(Globe::border().map(|vector| globe.flatten(vector)));
        }
        let bounds = Bounds::of_places(&with_bends);
        Ok(Self {
            points,
            nearness: vec![],
            globe: Some(globe),
            vectors,
            with_bends,
            shared: None,
            bounds,
            own_bounds: bounds,
            keeps_discs: false,
        })
    }

    fn own_points(&self) -> &[DVec2] {
        if self.globe.is_some() { &self.with_bends } else { &self.points }
    }

    /// What the legend must keep clear of.
    pub(super) fn obstacles(&self) -> &[DVec2] {
        self.shared.as_deref().unwrap_or(self.own_points())
    }

    /// The outermost of the points that are framed. On a map they are given as places.
    pub(super) fn outline(&self) -> Vec<[f64; 2]> {
        let (points, bounds) = (self.own_points(), self.own_bounds);
        let mut outermost = [[None::<usize>; 4]; OUTLINE_STRIPS];
        for (index, &point) in points.iter().enumerate().filter(|(_, it)| self.globe.is_some() || bounds.contains(**it))
        {
            for (side, outwards) in [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].into_iter().enumerate() {
                let strip = (bounds.share(point)[1 - side % 2] * OUTLINE_STRIPS as f64) as usize;
                let known = &mut outermost[strip.min(OUTLINE_STRIPS - 1)][side];
                *known = known.filter(|&known| points[known].dot(outwards) >= point.dot(outwards)).or(Some(index));
            }
        }
        let mut chosen: Vec<usize> = outermost.into_iter().flatten().flatten().collect();
        chosen.sort_unstable();
        chosen.dedup();
        let given = |index: usize| self.globe.map_or(points[index], |globe| globe.place(self.vectors[index]));
        chosen.into_iter().map(|index| given(index).to_array()).collect()
    }

    /// The bends of each edge. `pixels` are the frame and the depth of its rim.
    pub(super) fn curves(&self, graph: &Graph, nodes: &[Node], pixels: (&Frame, f32)) -> Curves {
        // Where edges are many, each is faint, and finer bends would only take memory.
        let tolerance = 0.08 * (1.0 + graph.edge_count() as f64 / 100_000.0).sqrt();
        let edges = if self.globe.is_some() { graph.edges() } else { &[] };
        Curves::new(edges, |ends, bends| self.add_bends(ends, nodes, pixels, tolerance, bends))
    }

    /// The unbroken pieces of the way between two nodes.
    pub(super) fn course(&self, ends: [u32; 2], nodes: &[Node], pixels: (&Frame, f32)) -> Vec<Vec<Vec2>> {
        let mut bends = Vec::new();
        self.add_bends(ends, nodes, pixels, 0.08, &mut bends);
        pieces(ends.map(|node| nodes[node as usize].center), &bends)
    }

    /// Adds the pixels at which the way between two nodes bends, so that it is within `tolerance` of them.
    fn add_bends(&self, ends: [u32; 2], nodes: &[Node], pixels: (&Frame, f32), tolerance: f64, bends: &mut Vec<Vec2>) {
        let (Some(globe), (frame, rim), start) = (self.globe, pixels, bends.len()) else { return };
        let pixel = |bend: Option<DVec3>| bend.map_or(BREAK, |bend| frame.place(globe.flatten(bend), rim));
        globe.bends(ends.map(|node| self.vectors[node as usize]), tolerance / frame.scale, &mut |it| {
            bends.push(pixel(it))
        });
        // Where discs were moved apart, the edge follows.
        let [from, to] = ends.map(|node| nodes[node as usize].center - frame.place(self.points[node as usize], rim));
        let count = (bends.len() - start + 1) as f32;
        (1..).zip(&mut bends[start..]).for_each(|(place, bend)| *bend += from.lerp(to, place as f32 / count));
    }
}
