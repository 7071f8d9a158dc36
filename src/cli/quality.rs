//! `quality`.

use std::path::Path;

use crate::layout::Quality;
use crate::scene::{GraphSource, packed, positions_of};
use crate::{Error, Result};

pub(super) fn report(source: &GraphSource, positions: Option<&Path>, json: bool) -> Result<String> {
    let graph = source.load("graph", &mut |_| {})?;
    let quality = Quality::measure(&graph, &packed(&positions_of(&graph, &source.origin, positions)?)?)?;
    if json {
        return serde_json::to_string_pretty(&quality).map_err(|error| Error::Compute(error.to_string()));
    }
    let Quality { neighborhood, stress, edge_length, nodes, sources } = quality;
    Ok(format!(
        "neighborhood  {neighborhood:.4}  higher is better\n\
         stress        {stress:.4}  lower is better\n\
         edge length   {edge_length:.4}  lower is better\n\
         measured from {sources} of the {nodes} nodes in the largest component"
    ))
}
