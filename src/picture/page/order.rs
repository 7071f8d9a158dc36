//! The page's numbers for nodes and edges. Along a Hilbert curve, neighbours get near numbers, which are short to write.

use glam::{UVec2, Vec2};
use rayon::prelude::*;

use crate::graph::Graph;
use crate::picture::style::Style;

const CURVE_BITS: u32 = 16;

pub(super) struct Order {
    /// The graph's nodes in the page's order.
    pub(super) nodes: Vec<u32>,
    /// The page's number for each node of the graph.
    pub(super) numbers: Vec<u32>,
}

impl Order {
    pub(super) fn of(style: &Style) -> Self {
        let last = ((1 << CURVE_BITS) - 1) as f32;
        let scale = last / style.width.max(style.height) as f32;
        let key = |center: Vec2| hilbert((center * scale).min(Vec2::splat(last)).as_uvec2());
        let mut keyed: Vec<u64> = (style.nodes.par_iter().enumerate())
            .map(|(index, node)| u64::from(key(node.center)) << 32 | index as u64)
            .collect();
        keyed.par_sort_unstable();
        let nodes: Vec<u32> = keyed.into_iter().map(|keyed| keyed as u32).collect();
        let mut numbers = vec![0; nodes.len()];
        nodes.iter().zip(0..).for_each(|(&node, number)| numbers[node as usize] = number);
        Self { nodes, numbers }
    }

    /// The numbers of each edge's ends, the lower first, with the edge's index. They are in rising order.
    pub(super) fn edges(&self, graph: &Graph) -> Vec<([u32; 2], u32)> {
        let numbered = |(edge, ends): (usize, &[u32; 2])| {
            let [a, b] = ends.map(|node| self.numbers[node as usize]);
            ([a.min(b), a.max(b)], edge as u32)
        };
        let mut edges: Vec<_> = graph.edges().par_iter().enumerate().map(numbered).collect();
        edges.par_sort_unstable_by_key(|&([low, high], edge)| (u64::from(low) << 32 | u64::from(high), edge));
        edges
    }
}

/// How far along the curve a cell is.
fn hilbert(UVec2 { mut x, mut y }: UVec2) -> u32 {
    let mut distance = 0;
    for bit in (0..CURVE_BITS).rev() {
        let (right, down) = (x >> bit & 1, y >> bit & 1);
        distance = distance << 2 | (3 * right) ^ down;
        if down == 0 {
            (x, y) = if right == 1 { (!y, !x) } else { (y, x) };
        }
    }
    distance
}
