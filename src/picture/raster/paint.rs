//! Paints a style on the CPU, over the edges if the GPU has drawn them.
//!
//! The picture is cut into bands of rows. One task paints all of a band, taking edges and nodes in the graph's order,
//! so the bytes do not depend on the number of threads, and only the bands in progress need floating-point memory.

use std::ops::Range;

use glam::Vec2;
use rayon::prelude::*;

use super::band::Band;
use super::density::Density;
use super::gpu::EdgeLayer;
use super::marks::{self, TextMask};
use crate::graph::Graph;
use crate::memory::{task_ranges, zeros};
use crate::picture::style::{Edge, Node, Rgb, SpeckTone, Stroke, Style, channels};

/// Enough bands to keep many cores busy, and few enough to number with a byte.
const MAX_BANDS: usize = 96;
const MIN_BAND_ROWS: usize = 16;

pub(in crate::picture) fn paint(graph: &Graph, style: &Style, drawn: Option<&EdgeLayer>) -> Vec<Rgb> {
    let (width, height) = (style.width as usize, style.height as usize);
    let rows = height.div_ceil(MAX_BANDS).max(MIN_BAND_ROWS);
    // The extra pixels hold the soft fringe of a shape.
    let span = |top: f32, bottom: f32| [top - 1.5, bottom + 1.5].map(|y| (y / rows as f32) as u8);
    let node_span = |node: &Node, reach: f32| span(node.center.y - reach, node.center.y + reach);

    let edges = if style.edges.opacity > 0.0 && drawn.is_none() { graph.edges() } else { &[] };
    let reach = style.edges.reach();
    let edge_span = |(edge, &[from, to]): (usize, &[u32; 2])| {
        let [a, b] = [from, to].map(|node| &style.nodes[node as usize]);
        let widen = |[top, bottom]: [f32; 2], bend: &Vec2| [top.min(bend.y), bottom.max(bend.y)];
        let ends = [a.center.y.min(b.center.y), a.center.y.max(b.center.y)];
        let [top, bottom] = style.curves.of(edge).iter().fold(ends, widen);
        if from == to { node_span(a, 1.5 * a.radius + reach) } else { span(top - reach, bottom + reach) }
    };
    let disc = |index: usize| &style.nodes[style.discs[index] as usize];
    // A speck touches one band or two, so listing each band's is far quicker than having each band look at all.
    let specks_by_band = |nodes: Range<usize>| {
        let mut bands = vec![Vec::new(); height.div_ceil(rows)];
        for node in nodes.filter(|&node| style.nodes[node].is_speck()) {
            let [first, last] = node_span(&style.nodes[node], style.nodes[node].radius).map(usize::from);
            bands.iter_mut().take(last + 1).skip(first).for_each(|specks| specks.push(node as u32));
        }
        bands
    };
    let specks: Vec<Vec<Vec<u32>>> = task_ranges(style.nodes.len()).map(specks_by_band).collect();
    let edge_spans = Spans(edges.par_iter().enumerate().map(edge_span).collect());
    let disc_spans =
        Spans((0..style.discs.len()).into_par_iter().map(disc).map(|node| node_span(node, node.radius)).collect());
    let masks: Vec<_> = style.marks.par_iter().map(|mark| TextMask::of(mark, &style.font)).collect();

    let (speck_tone, glow) = (SpeckTone::of(style.peak_cover), channels(style.palette.glow));
    let mut pixels = zeros::<Rgb>(width * height);
    pixels.par_chunks_mut(width * rows).enumerate().with_max_len(1).for_each(|(index, pixels)| {
        let rows = index * rows..index * rows + pixels.len() / width;
        let mut band = Band::new(width, rows.clone(), style.palette.background);
        style.ground.iter().for_each(|mark| marks::paint(&mut band, mark, None, style.palette.background));
        if let Some(layer) = drawn {
            band.load(rows.clone().flat_map(|y| layer.row(y)), style.palette.background);
        }
        let mut density = Density::new(width, rows);

        let mut fetched = Vec::new();
        edge_spans.visit(index, |block| {
            // Fetching a block's nodes first lets their cache misses overlap.
            fetched.clear();
            fetched.extend(block.iter().map(|&edge| edges[edge].map(|node| style.nodes[node as usize])));
            for (&edge, nodes) in block.iter().zip(&fetched) {
                add_edge(&mut density, style.edge_between(graph, edge, nodes));
            }
        });
        if !edges.is_empty() {
            density.resolve(&mut band, |color, edges| style.edges.tone(color, edges));
        }

        for bands in &specks {
            let fetched: Vec<_> = bands[index].iter().map(|&node| style.unmixed(node as usize)).collect();
            fetched.into_iter().for_each(|speck| density.speck(speck));
        }
        density.resolve(&mut band, |color, specks| speck_tone.apply(color, specks, glow));

        disc_spans.visit(index, |block| {
            for (node, alpha) in block.iter().map(|&index| style.unmixed(style.discs[index] as usize)) {
                band.disc(
                    node.center,
                    node.radius,
                    node.color,
                    Some((node.rim(), style.palette.rim(node.color))),
                    alpha,
                );
            }
        });
        style.route.marks.iter().for_each(|mark| marks::paint(&mut band, mark, None, style.palette.background));
        for (mark, mask) in style.marks.iter().zip(&masks) {
            marks::paint(&mut band, mark, mask.as_ref(), style.palette.background);
        }
        band.store(pixels);
    });
    pixels
}

#[inline]
fn add_edge(density: &mut Density, Edge { colors, stroke }: Edge) {
    let arrow = match stroke {
        Stroke::Line { ends, width, arrow } => {
            density.line(ends, colors, width);
            arrow
        }
        Stroke::Curve { pieces, width, arrow } => {
            density.curve(&pieces, colors, width);
            arrow
        }
        Stroke::Ring { center, radius, width } => return density.ring(center, radius, width, colors[0]),
    };
    if let Some(corners) = arrow {
        density.arrowhead(corners, colors[1]);
    }
}

/// The first and last band that each item touches.
struct Spans(Vec<[u8; 2]>);

impl Spans {
    /// Hands over the items that touch `band`, in order, a block at a time.
    fn visit(&self, band: usize, mut take: impl FnMut(&[usize])) {
        const BLOCK: usize = 1024;
        let mut found = [0; BLOCK];
        for (block, spans) in self.0.chunks(BLOCK).enumerate() {
            let mut count = 0;
            for (offset, &[first, last]) in spans.iter().enumerate() {
                // No branch, as it could not be predicted.
                found[count % BLOCK] = block * BLOCK + offset;
                count += usize::from((first <= band as u8) & (band as u8 <= last));
            }
            take(&found[..count]);
        }
    }
}
