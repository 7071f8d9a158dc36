//! What an appearance makes of one version of a graph. A worker computes it.

use std::sync::Arc;

use bevy::prelude::UVec2;
use rayon::prelude::*;

use crate::gpu::{Buffer, Context};
use crate::layout::Layout;
use crate::picture::raster::strokes::packed;
use crate::picture::style::{ColorMemory, NodeStyles, Rgb};
use crate::picture::{ColorScale, Picture};
use crate::render::kernels::Kernels;
use crate::render::positions::{Positions, free_later};
use crate::scene::claim_input_columns;
use crate::scene::measures::MeasureResult;
use crate::schedule::Output;
use crate::{Column, Error, Graph, Result};

const NO_ROW: u32 = u32::MAX;

pub(super) struct StyleInputs {
    /// It may be newer than that of the positions, whose next nodes then have their styles when they come.
    pub graph: Graph,
    pub positions: Arc<Positions>,
    pub picture: Picture,
    /// The last results of the measures that `color` and `size` name. They may be of any graph.
    pub results: [Option<MeasureResult>; 2],
    /// The job's last output, likewise.
    pub layout: Option<Output<Layout>>,
    pub size: UVec2,
    pub memory: ColorMemory,
}

pub(crate) struct Styled {
    /// Its nodes are those of `measured`.
    pub styles: NodeStyles,
    /// The graph with the measures as columns, and the appearance in terms of those.
    pub measured: (Graph, Picture),
    /// The appearance and the size of view that were asked for.
    pub(super) made_for: (Picture, UVec2),
    /// Why the defaults stand in for the appearance.
    pub(super) fault: Option<Error>,
    pub(super) memory: ColorMemory,
    pub(super) colors: Vec<Rgb>,
    /// Whether a neighbour's colour is the best guess at that of a new node.
    pub(super) has_measured_groups: bool,
    /// `Look` of `render/style/compose.wgsl` for each node.
    pub(super) looks: Buffer<[u32; 2]>,
    pub(super) kind: (usize, bool),
    pub(in crate::render) context: Context,
    pub(in crate::render) kernels: Kernels,
}

impl Styled {
    pub(super) fn new(context: Context, inputs: StyleInputs) -> Result<Self> {
        let StyleInputs { graph, positions, picture, layout, size, results, .. } = &inputs;
        let guess = layout.as_ref().and_then(|layout| fitted(layout, graph));
        let style = |measured: (Graph, Picture), memory: &mut ColorMemory| {
            Ok((NodeStyles::new(&measured.1, &measured.0, guess.as_deref(), *size, memory)?, measured))
        };
        let mut memory = inputs.memory.clone();
        let styled = inputs.measured(&mut memory).and_then(|measured| style(measured, &mut memory));
        let plain = || (graph.clone(), Picture::default().theme(picture.theme));
        let (((styles, nodes), measured), fault) = match styled {
            Ok(styled) => (styled, None),
            Err(error) => (style(plain(), &mut ColorMemory::default())?, Some(error)),
        };
        let looks: Vec<_> = nodes.par_iter().map(|node| [node.radius.to_bits(), packed(node.color)]).collect();
        Ok(Self {
            looks: context.upload(&looks)?,
            colors: nodes.par_iter().map(|node| node.color).collect(),
            has_measured_groups: results[0].is_some() && measured.1.color_scale == ColorScale::Groups,
            kernels: Kernels::compile(&context, positions.kind())?,
            kind: positions.kind(),
            made_for: (picture.clone(), *size),
            styles,
            measured,
            fault,
            memory,
            context,
        })
    }
}

impl Drop for Styled {
    fn drop(&mut self) {
        free_later(&mut self.measured.0, std::mem::take(&mut self.colors));
    }
}

impl StyleInputs {
    fn measured(&self, memory: &mut ColorMemory) -> Result<(Graph, Picture)> {
        let mut picture = self.picture.clone();
        let Picture { color, color_scale, size, .. } = &mut picture;
        let (_, mut graph) = claim_input_columns(&self.graph, [&mut *color, &mut *size])?;
        for (result, (option, scale)) in self.results.iter().zip([(color, Some(color_scale)), (size, None)]) {
            let Some(result) = result else { continue };
            let of = result.graph().unwrap_or(&self.graph);
            let (name, column, suited) = result.column(of)?;
            let are_groups = suited == ColorScale::Groups;
            let column = carried(column, are_groups, of, &self.graph);
            if let Some(scale) = scale.filter(|scale| **scale == ColorScale::Auto) {
                *scale = if are_groups { suited } else { memory.scale_for_quantity(&column) };
            }
            graph = graph.with_column(option.insert(name).as_str(), column)?;
        }
        Ok((graph, picture))
    }
}

/// A measure of `old`, for the nodes of `graph`. A new node joins a neighbour's group, or has a middling quantity.
fn carried(column: Column, are_groups: bool, old: &Graph, graph: &Graph) -> Column {
    let map = graph.nodes_from(old);
    if map.is_identity() {
        return column;
    }
    let mut rows = map.carry(&(0..old.node_count() as u32).collect::<Vec<_>>(), NO_ROW);
    if are_groups {
        borrow_from_neighbors(&mut rows, graph);
    } else {
        let some = (0..column.len()).step_by(1 + column.len() / 1024);
        let mut some: Vec<_> = some.filter_map(|row| Some((column.number(row)?, row as u32))).collect();
        some.sort_by(|a, b| a.0.total_cmp(&b.0));
        let middle = some.get(some.len() / 2).map_or(NO_ROW, |median| median.1);
        map.added().for_each(|node| rows[node as usize] = middle);
    }
    column.select(&rows)
}

/// Positions that are near enough to judge sizes and densities by. A new node is put on a neighbour, or else on any node.
fn fitted(layout: &Output<Layout>, graph: &Graph) -> Option<Vec<f32>> {
    let (map, known) = (graph.nodes_from(layout.graph()?), &layout.positions);
    if 2 * map.kept_count() < graph.node_count() {
        return None;
    }
    let mut rows = map.carry(&(0..known.rows() as u32).collect::<Vec<_>>(), NO_ROW);
    borrow_from_neighbors(&mut rows, graph);
    let row = |(node, &row): (usize, &u32)| known.row(row as usize).or_else(|| known.row(node % known.rows()));
    Some(rows.iter().enumerate().filter_map(row).flatten().copied().collect())
}

/// Gives each node that has no row that of its first neighbour with one.
fn borrow_from_neighbors(rows: &mut [u32], graph: &Graph) {
    let Some(first) = rows.iter().position(|&row| row == NO_ROW) else { return };
    // New nodes mostly come last, which spares the other edges a look at their rows.
    let is_new = |node: u32| node as usize >= first && rows[node as usize] == NO_ROW;
    let arcs = graph.edges().par_iter().flat_map_iter(|&[a, b]| [[a, b], [b, a]]);
    let loans: Vec<_> = arcs.filter(|&[node, _]| is_new(node)).collect();
    for [node, neighbor] in loans {
        if rows[node as usize] == NO_ROW {
            rows[node as usize] = rows[neighbor as usize];
        }
    }
}
