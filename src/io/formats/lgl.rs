//! LGL, as igraph writes it: `# node`, then a line for each neighbour, perhaps with a weight.

use hashbrown::HashSet;

use crate::Result;
use crate::graph::{parse_number, plain_integer};
use crate::io::{Format, GraphBuilder, Source};
use crate::message::{message, option};

/// LGL with weights is also an edge list with comments. It is an error if the file could be either.
pub(in crate::io) fn fits(source: &Source) -> Result<bool> {
    let Some(first) = source.lines(&[]).next().filter(|line| line.starts_with('#')) else { return Ok(false) };
    if Format::of_extension(source.path) == Some(Format::Lgl) {
        return Ok(true);
    }
    let (mut heads, mut neighbors, mut weights) = (Vec::new(), HashSet::new(), Vec::new());
    let (mut in_group, mut repeats) = (HashSet::new(), false);
    for line in source.lines(&[]).take(1000) {
        match line.split_ascii_whitespace().take(3).collect::<Vec<_>>()[..] {
            ["#", node] => {
                heads.push(node);
                in_group.clear();
            }
            _ if line.starts_with('#') => return Ok(false),
            [node] if !node.contains([',', ';', '|']) => neighbors.extend([node]),
            [node, weight] if parse_number(weight).is_some() && !node.ends_with([',', ';', '|']) => {
                repeats |= !in_group.insert(node);
                neighbors.insert(node);
                weights.push(weight);
            }
            _ => return Ok(false),
        }
    }
    let is_integer = |word: &&str| plain_integer(word.as_bytes()).is_some();
    let leads_on = heads.iter().any(|head| neighbors.contains(head));
    if neighbors.is_empty() || (neighbors.iter().chain(&weights).all(is_integer) && !heads.iter().all(is_integer)) {
        Ok(false)
    } else if heads.len() > 1 && (leads_on || weights.is_empty()) {
        Ok(true)
    } else if repeats {
        Ok(false)
    } else {
        let [list, lgl] = ["EdgeList", "Lgl"].map(|format| option("format").set_to(format));
        Err(source.error(first, message!("this could be a comment or a node of LGL; pass {} or {}", list, lgl)))
    }
}

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let (source, mut head) = (builder.source, None);
    builder.directed = Some(false);
    for line in source.lines(&[]) {
        let mut words = line.strip_prefix('#').unwrap_or(line).split_ascii_whitespace();
        let node = builder.names.intern(words.next().ok_or_else(|| source.error(line, "the # names no node"))?);
        if line.starts_with('#') {
            head = Some(node);
        } else {
            builder.add_edge([head.ok_or_else(|| source.error(line, "an LGL file starts with `# NODE`"))?, node]);
            words.next().map(|weight| builder.weigh_last(weight, source.offset_of(line))).transpose()?;
        }
        source.expect_end(line, words.next())?;
    }
    Ok(())
}
