//! A layout's highlights, as a list of nodes whose rows the device goes through.

use super::work::Work;
use crate::gpu::Buffer;
use crate::graph::{NodeId, check_count};
use crate::render::style::NodeList;
use crate::{Graph, Result};

/// As in `render/style/light.wgsl`.
const ANY_PARTNER: u32 = u32::MAX;
const PARTNER_IN_SET: u32 = u32::MAX - 1;
/// Of a set with more arcs than this, an even sample lights up.
const MOST_ARCS_IN_SET: usize = 1 << 20;

/// What a layout's components highlight.
#[derive(Clone, Default, PartialEq)]
pub(in crate::render::draw) struct Lights {
    pub node: Option<NodeId>,
    pub set: Option<NodeList>,
    pub path: Option<NodeList>,
}

pub(super) struct LightTable {
    lights: Buffer<[u32; 4]>,
    /// `LitEdge` of `render/listed_edge.wgsl` for each arc that is looked at.
    pub edges: Buffer<[u32; 4]>,
}

impl Lights {
    pub(in crate::render::draw) fn node_in(&self, graph: &Graph) -> Option<u32> {
        graph.node_of(self.node.as_ref()?)
    }

    pub(in crate::render::draw) fn has_any_in(&self, graph: &Graph) -> bool {
        let mut listed = self.set.iter().chain(&self.path).flat_map(|list| list.nodes_in(graph));
        self.node_in(graph).is_some() || listed.any(|node| node.is_some())
    }
}

impl LightTable {
    /// None if nothing is lit.
    pub(super) fn new(work: &Work, lights: &Lights) -> Result<Option<Self>> {
        let (context, positions) = (&work.resources.context, &work.resources.positions);
        let in_graph =
            |list: &Option<NodeList>| -> Vec<_> { list.iter().flat_map(|it| it.nodes_in(&positions.graph)).collect() };
        let (mut set, path): (Vec<u32>, _) =
            (in_graph(&lights.set).into_iter().flatten().collect(), in_graph(&lights.path));
        set.sort_unstable();
        set.dedup();
        let arcs_in_set: usize = set.iter().map(|&node| positions.edges_at(node) as usize).sum();
        let stride = arcs_in_set.div_ceil(MOST_ARCS_IN_SET).max(1) as u32;

        let (mut list, mut tasks) = (Vec::new(), 0u64);
        let mut add = |node: u32, partner: Option<u32>, stride: u32| {
            list.push([node, partner.unwrap_or(node), tasks as u32, stride]);
            tasks += partner.map_or(0, |_| u64::from(positions.edges_at(node).div_ceil(stride)));
        };
        lights.node_in(&positions.graph).into_iter().for_each(|node| add(node, Some(ANY_PARTNER), 1));
        set.into_iter().for_each(|node| add(node, Some(PARTNER_IN_SET), stride));
        for (place, node) in path.iter().enumerate().filter_map(|(place, node)| Some((place, (*node)?))) {
            add(node, path.get(place + 1).copied().flatten(), 1);
        }
        check_count("the number of edges to highlight", tasks)?;
        let table = || Ok(Self { lights: context.upload(&list)?, edges: context.zeroed(tasks as usize)? });
        (!list.is_empty()).then(table).transpose()
    }

    /// Sets the flags of the nodes in `styles`, and lists the edges.
    pub(super) fn light(&self, work: &mut Work, styles: &Buffer<[u32; 2]>, marks: Option<&Buffer<u32>>) -> Result<()> {
        let resources = work.resources;
        let [nodes, arcs] = &resources.kernels.light;
        work.each(work.dispatch(nodes).bind("lights", &self.lights).bind("style_words", styles), self.lights.len())?;
        for window in resources.positions.rows.windows() {
            let binder = (work.on_arcs(arcs, window))
                .bind("lights", &self.lights)
                .bind("style_words", styles)
                .bind("lit_edges", &self.edges)
                .bind("marks", &marks.cloned().map_or_else(|| resources.context.zeroed(1), Ok)?)
                .param("has_marks", marks.is_some())
                .param("light_count", self.lights.len() as u32)
                .param("is_directed", resources.positions.graph.is_directed());
            work.each(binder, self.edges.len())?;
        }
        Ok(())
    }
}
