//! METIS: a header `nodes edges [fmt [ncon]]`, then the neighbours of each node on its own line.

use crate::Result;
use crate::graph::Random;
use crate::io::{Format, GraphBuilder, Origin, Source};
use crate::message::{message, option};

struct Header<'a> {
    line: &'a str,
    nodes: u64,
    edges: u64,
    has_sizes: bool,
    node_weights: u64,
    has_edge_weights: bool,
}

/// The header and the lines after it, of which an empty one is an isolated node.
fn split<'a>(source: &'a Source) -> Option<(Header<'a>, impl Iterator<Item = &'a str> + Clone)> {
    let mut lines = source.text().lines().map(str::trim_ascii).filter(|line| !line.starts_with('%'));
    let line = lines.find(|line| !line.is_empty())?;
    let numbers: Vec<u64> =
        line.split_ascii_whitespace().take(5).map(|word| word.parse().ok()).collect::<Option<_>>()?;
    let (nodes, edges, flags, constraints) = match numbers[..] {
        [nodes, edges] => (nodes, edges, 0, 1),
        [nodes, edges, flags] => (nodes, edges, flags, 1),
        [nodes, edges, flags, constraints] => (nodes, edges, flags, constraints.max(1)),
        _ => return None,
    };
    let node_weights = if flags / 10 % 10 == 1 { constraints } else { 0 };
    let header =
        Header { line, nodes, edges, has_sizes: flags >= 100, node_weights, has_edge_weights: flags % 10 == 1 };
    [0, 1, 10, 11, 100, 101, 110, 111].contains(&flags).then_some((header, lines))
}

/// METIS has no signature, and its header could be an edge. So the whole file must agree with the header.
pub(in crate::io) fn fits(source: &Source) -> bool {
    let Some((header, lines)) = split(source).filter(|(header, _)| header.nodes > 0) else { return false };
    let width = |line: &str| line.split_ascii_whitespace().count() as u128;
    let is_ragged = |lines: usize| source.lines(&['%', '#']).take(lines).any(|line| width(line) != width(header.line));
    let is_named = Format::of_extension(source.path) == Some(Format::Metis);
    // A thousand lines as wide as the header are an edge list, unless the name says that they are a long ring.
    if is_named == is_ragged(1000) {
        return is_named;
    }
    let mut expected = u128::from(header.nodes) * (u128::from(header.node_weights) + u128::from(header.has_sizes))
        + u128::from(header.edges) * if header.has_edge_weights { 4 } else { 2 };
    let is_within = |(line, number): (&str, u64)| {
        let left = expected.checked_sub(width(line)).filter(|_| number <= header.nodes || line.is_empty());
        left.map(|left| expected = left).is_some()
    };
    lines.zip(1..).all(is_within) && expected == 0
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let source = builder.source;
    let (header, lines) =
        split(source).ok_or_else(|| source.fault("a METIS file starts with `NODES EDGES [FMT [NCON]]`"))?;
    builder.declare_numbered(header.line, header.nodes)?;
    builder.directed = Some(false);
    // An arc adds a hash of its edge and the arc back takes it off again, which checks symmetry in no memory.
    let (mut arcs, mut imbalance) = (0u64, 0u64);
    for (line, node) in lines.zip(0u64..).filter(|(line, _)| !line.is_empty()) {
        if node >= header.nodes {
            let reason = format!("there are more lines than the {} nodes that the header declares", header.nodes);
            return Err(source.error(line, reason));
        }
        let (node, offset, mut words) = (node as u32, source.offset_of(line), line.split_ascii_whitespace());
        for index in u64::from(!header.has_sizes)..=header.node_weights {
            let name = match index {
                0 => "size".to_owned(),
                1 => "weight".to_owned(),
                _ => format!("weight_{index}"),
            };
            let cell =
                words.next().ok_or_else(|| source.error(line, format!("the line ends before the node's {name}")))?;
            builder.node_attributes.put(&name, node, cell, None, offset)?;
        }
        while let Some(word) = words.next() {
            let neighbor = builder.numbered_node(line, Some(word))?;
            let missing = || source.error(line, "the last neighbour has no weight");
            let weight = header.has_edge_weights.then(|| words.next().ok_or_else(missing)).transpose()?;
            if node <= neighbor {
                builder.add_edge([node, neighbor]);
                weight.map(|weight| builder.weigh_last(weight, offset)).transpose()?;
            }
            let hash = Random::new(u64::from(node.min(neighbor)) << 32 | u64::from(node.max(neighbor))).next_u64();
            imbalance = imbalance.wrapping_add(hash.wrapping_mul(node.cmp(&neighbor) as i64 as u64));
            arcs += 1;
        }
    }
    if builder.edges.len() as u64 != header.edges && arcs.div_ceil(2) != header.edges {
        return Err(source.miscount(header.line, header.edges, arcs / 2));
    }
    if imbalance != 0 {
        let reason = message!(
            "METIS lists each edge from both its ends, but this file does not; if it is an edge list, pass {}",
            option("format").set_to("EdgeList")
        );
        return Err(source.fault(reason));
    }
    Ok(())
}
