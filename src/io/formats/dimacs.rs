//! The DIMACS challenge formats: shortest paths (`p sp`), flows (`p max`, `p min`) and colouring (`p edge`).

use crate::io::{GraphBuilder, Origin, Source, excerpt};
use crate::{Result, WeightKind};

pub(in crate::io) fn is_start(source: &Source) -> bool {
    let line = source.lines(&['c']).next().unwrap_or_default();
    let ["p", kind, nodes, edges] = line.split_ascii_whitespace().take(5).collect::<Vec<_>>()[..] else { return false };
    kind.starts_with(char::is_alphabetic) && [nodes, edges].iter().all(|count| count.parse::<u64>().is_ok())
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let source = builder.source;
    let mut lines = source.lines(&['c']);
    let header = lines.next().filter(|line| line.starts_with('p'));
    let header = header.ok_or_else(|| source.fault("a DIMACS file starts with a line such as `p sp NODES ARCS`"))?;
    let mut words = header.split_ascii_whitespace().skip(1);
    let kind = words.next().unwrap_or_default();
    builder.declare_numbered(header, source.integer(header, words.next(), "the number of nodes")?)?;
    let declared = source.integer(header, words.next(), "the number of edges")?;
    let directed = matches!(kind, "sp" | "max" | "min" | "asn");
    builder.directed = Some(directed);
    builder.weight_kind = matches!(kind, "sp" | "min" | "asn").then_some(WeightKind::Lengths);

    for line in lines {
        let (offset, mut words) = (source.offset_of(line), line.split_ascii_whitespace());
        match words.next().unwrap_or_default() {
            "n" => {
                let node = builder.numbered_node(line, words.next())?;
                builder.node_attributes.put("value", node, words.next().unwrap_or("1"), None, offset)?;
            }
            word if matches!(word, "a" | "e") || (kind == "tw" && word.parse::<u64>().is_ok()) => {
                let first = if kind == "tw" { Some(word) } else { words.next() };
                let edge =
                    builder.add_edge([builder.numbered_node(line, first)?, builder.numbered_node(line, words.next())?]);
                if (word == "a") != directed {
                    builder.direct_last(word == "a");
                }
                for (name, cell) in
                    ["lower_bound", "capacity"].into_iter().filter(|_| kind == "min").zip(words.by_ref())
                {
                    builder.edge_attributes.put(name, edge, cell, None, offset)?;
                }
                words.next().map(|weight| builder.weigh_last(weight, offset)).transpose()?;
            }
            word => {
                return Err(source.error(line, format!("a line starts with c, a, e or n, and not {}", excerpt(word))));
            }
        }
        source.expect_end(line, words.next())?;
    }
    // Some colouring instances count each edge twice in the header.
    let listed = builder.edges.len() as u64;
    if listed != declared && (directed || 2 * listed != declared) {
        return Err(source.miscount(header, declared, listed));
    }
    Ok(())
}
