//! The colours and widths that columns give to edges.

use rayon::prelude::*;

use super::color::Coloring;
use super::color_memory::ColorMemory;
use super::edges::{EdgeInputs, EdgeStyle};
use super::palette::Palette;
use super::span::Span;
use super::values::{Values, range};
use crate::picture::Picture;
use crate::picture::scales::SizeKey;
use crate::{Graph, Result};

/// The width, in units, of an edge whose value is zero or missing.
const THINNEST: f32 = 0.45;

pub(crate) struct EdgeColumns {
    pub(crate) coloring: Option<Coloring>,
    pub(crate) widths: Option<Widths>,
    /// The edges from the bottom up. It is empty if that is the graph's order.
    order: Vec<u32>,
}

/// Widths that are linear in a column's values, from zero or from the least if that is lower.
pub(crate) struct Widths {
    pub(crate) title: String,
    pub(super) numbers: Vec<f64>,
    pub(super) span: Span,
    /// Of the highest value, in units.
    widest: f32,
    unit: f32,
}

impl EdgeColumns {
    /// `nodes` is how those are coloured, so that no colour gets two meanings.
    pub(super) fn of(
        picture: &Picture,
        graph: &Graph,
        nodes: &Coloring,
        unit: f32,
        memory: &mut ColorMemory,
        shared: Option<SizeKey>,
    ) -> Result<Self> {
        let palette = Palette::of(picture.theme).beside(nodes.ticks.is_some(), nodes.groups.is_some());
        let coloring = Coloring::of_edges(picture, graph, &palette, memory)?;
        let widths = picture.edge_size.as_ref().map(|name| Widths::of(graph, name, unit, shared)).transpose()?;
        let height = match (&coloring, &picture.edge_color) {
            (Some(Coloring { span: Some(_), .. }), Some(name)) => {
                Values::of_edges(graph, "edge_color", name)?.numbers()?.to_vec()
            }
            // Small groups lie over large ones, and the grey rest under all.
            (Some(Coloring { groups: Some(groups), .. }), _) => {
                let place = |group: &Option<u32>| group.filter(|&it| (it as usize) < groups.colored.len());
                groups.of_rows.iter().map(|group| place(group).map_or(-1.0, f64::from)).collect()
            }
            _ => widths.as_ref().map_or_else(Vec::new, |widths| widths.numbers.clone()),
        };
        let mut order: Vec<u32> = (0..height.len() as u32).collect();
        let height = |edge: &u32| height[*edge as usize].max(f64::NEG_INFINITY);
        order.par_sort_by(|a, b| height(a).total_cmp(&height(b)));
        Ok(Self { coloring, widths, order })
    }

    pub(super) fn inputs(&self, mut inputs: EdgeInputs) -> EdgeInputs {
        (inputs.is_colored, inputs.is_sized) = (self.coloring.is_some(), self.widths.is_some());
        inputs
    }

    pub(super) fn style(&self, inputs: EdgeInputs) -> EdgeStyle {
        let each = |widths: &Widths| widths.numbers.par_iter().map(|&value| widths.at(value)).collect();
        let widths: Vec<f32> = self.widths.as_ref().map_or_else(Vec::new, each);
        let colors = self.coloring.as_ref().map_or_else(Vec::new, |coloring| coloring.colors.clone());
        EdgeStyle { colors, widths, order: self.order.clone(), ..self.inputs(inputs).style() }
    }
}

impl Widths {
    fn of(graph: &Graph, name: &str, unit: f32, shared: Option<SizeKey>) -> Result<Self> {
        let numbers = Values::of_edges(graph, "edge_size", name)?.numbers()?.to_vec();
        let span = Span::of(&numbers, false).unwrap_or_default();
        // Where most edges are near the highest value, all must be thinner.
        let zero = span.low.min(0.0);
        let share = Span { low: zero, ..span }.shares();
        let ink = numbers.iter().map(|&value| share(value)).sum::<f64>().max(1.0) as f32;
        let widest = (25.0 * ink.powf(-0.33)).clamp(1.6, 11.0);
        let (span, widest) = shared.map_or((span, widest), |key| (key.span, key.most));
        Ok(Self { title: name.to_owned(), numbers, span, widest, unit })
    }

    pub(super) fn shared_key(&self) -> Option<SizeKey> {
        range(&self.numbers).map(|_| SizeKey { span: self.span, least: THINNEST, most: self.widest })
    }

    /// In pixels.
    fn at(&self, value: f64) -> f32 {
        let share = Span { low: self.span.low.min(0.0), ..self.span }.shares()(value) as f32;
        self.unit * (THINNEST + (self.widest - THINNEST) * share)
    }

    /// Values for the legend, the least first, each with its width and its text.
    pub(crate) fn key(&self) -> Vec<(f64, f32, String)> {
        self.span.samples().into_iter().map(|(value, text)| (value, self.at(value), text)).collect()
    }
}
