//! Refuses a graph that cannot fit the device, before anything is built or uploaded for it.

use std::collections::HashSet;

use crate::error::readable_size;
use crate::gpu::Gpu;
use crate::schedule::erased::DynAlgorithm;
use crate::{Error, Graph, Result, View};

/// It counts only what is sure to be needed, against all of the device's memory, so it refuses nothing that would run.
pub(super) fn check_fit(gpu: &Gpu, graph: &Graph, views: &HashSet<View>, algorithm: &dyn DynAlgorithm) -> Result<()> {
    let (nodes, edges, adapter) = (graph.node_count() as u64, graph.edge_count() as u64, &gpu.info().name);
    let binding = gpu.limits().max_storage_buffer_binding_size.min(gpu.limits().max_buffer_size);
    if 4 * (nodes + 1) > binding {
        let what = format!("the graph's number of nodes, for one storage binding of {adapter},");
        return Err(Error::too_large(what, nodes, (binding / 4).saturating_sub(1)));
    }
    let arc_bytes = if graph.weights().is_some() { 8 } else { 4 };
    let bytes_with = |loops: u64| {
        let arcs = |view: &View| if *view == View::Symmetric { 2 * edges - loops } else { edges };
        let node_bytes = |view: &View| if *view == View::Symmetric { 8 } else { 4 };
        let resident: u64 = views.iter().map(|view| nodes * node_bytes(view) + arcs(view) * arc_bytes).sum();
        resident.saturating_add(algorithm.least_memory(nodes, views.iter().map(arcs).max().unwrap_or(0)))
    };
    // Counting the loops takes a pass, so it is left to the graphs for which they decide.
    let Some(available) = gpu.memory_size().filter(|&size| bytes_with(0) > size) else { return Ok(()) };
    let needed = bytes_with(graph.self_loop_count() as u64);
    if needed <= available {
        return Ok(());
    }
    let [least, all] = [needed, available].map(readable_size);
    let what = format!("the graph, in bytes for {} (at least {least}; {adapter} offers {all}),", algorithm.name());
    Err(Error::too_large(what, needed, available))
}
