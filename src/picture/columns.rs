//! The columns that a picture looks at.

use super::Picture;
use super::geo::place_columns;
use super::style::COLOR_COLUMNS;

impl Picture {
    /// The node columns, or the measures, that its options name.
    pub(crate) fn node_columns(&self) -> impl Iterator<Item = &str> {
        let Self { color, size, label, route, latitude, longitude, .. } = self;
        [color, size, label, route, latitude, longitude].into_iter().filter_map(Option::as_deref)
    }

    /// The edge columns that its options name.
    pub(crate) fn edge_columns(&self) -> impl Iterator<Item = &str> {
        [&self.edge_color, &self.edge_size].into_iter().filter_map(Option::as_deref)
    }

    /// The columns of colours and of places, which it takes without being told.
    pub(crate) fn usual_columns() -> impl Iterator<Item = &'static str> {
        COLOR_COLUMNS.into_iter().chain(place_columns())
    }
}
