//! One file for each format that is not a table.

pub(super) mod adjacency_list;
pub(super) mod color;
pub(super) mod dimacs;
pub(super) mod dl;
pub(super) mod dot;
pub(super) mod gdf;
pub(super) mod gexf;
pub(super) mod gml;
pub(super) mod graphml;
pub(super) mod json;
pub(super) mod lgl;
mod markup;
pub(super) mod matrix_market;
pub(super) mod metis;
pub(super) mod npy;
pub(super) mod pajek;
pub(super) mod sif;
pub(super) mod xgmml;
pub(super) mod xml;
