//! What a picture shows of a graph: all of it, or on a map the nodes that have a place.

use super::geo::{Globe, Places};
use super::options::Picture;
use super::style::Style;
use crate::{Column, Graph, Result};

pub(super) struct Subject {
    pub graph: Graph,
    pub style: Style,
    pub kept: Kept,
}

/// Whether each node of the graph that was given is shown. It is empty if all are.
#[derive(Default)]
pub(super) struct Kept(Vec<bool>);

impl Subject {
    pub(super) fn new(picture: &Picture, graph: &Graph, positions: &[f32]) -> Result<Self> {
        picture.validate()?;
        let places = picture.is_map().then(|| Places::of(picture, graph)).transpose()?;
        let Some(places) = places.filter(|places| places.note.is_some()) else {
            let style = Style::new(picture, graph, positions)?;
            return Ok(Self { graph: graph.clone(), style, kept: Kept::default() });
        };
        let (part, mut picture) = (places.located(graph).0, picture.clone());
        picture.context.left_out = graph.node_count() - part.node_count();
        let mut style = Style::new(&picture, &part, positions)?;
        style.notes.splice(..0, places.note);
        Ok(Self { graph: part, style, kept: Kept(places.degrees.iter().map(Option::is_some).collect()) })
    }
}

impl Kept {
    /// The cells of the nodes that are shown.
    pub(super) fn narrowed(&self, column: &Column) -> Column {
        let rows: Vec<u32> = (0..).zip(&self.0).filter_map(|(row, is_kept)| is_kept.then_some(row)).collect();
        if self.0.is_empty() { column.clone() } else { column.select(&rows) }
    }

    /// A column of the nodes that are shown, with empty cells for the others.
    pub(super) fn widened(&self, column: Column) -> Column {
        let mut rows = 0..;
        let rows: Vec<u32> = self.0.iter().map(|&is| if is { rows.next() } else { None }.unwrap_or(u32::MAX)).collect();
        if rows.is_empty() { column } else { column.select(&rows) }
    }
}

impl Picture {
    /// Where each node lies on the map, in kilometres to the east and to the north.
    pub(crate) fn map_axes(&self, graph: &Graph) -> Result<[Column; 2]> {
        let places = Places::of(self, graph)?;
        let (part, located) = places.located(graph);
        let globe = Globe::fitting(self.projection.unwrap_or_default(), &located, part.edges());
        let points: Vec<_> = places.degrees.iter().map(|place| place.map(|place| globe.project(place))).collect();
        let to_millimetres = |km: f64| (km * 1e6).round() / 1e6 + 0.0;
        let axis = |axis: usize| points.iter().map(move |point| point.map_or(f64::NAN, |it| to_millimetres(it[axis])));
        Ok([0, 1].map(|index| Column::from_numbers(axis(index))))
    }
}
