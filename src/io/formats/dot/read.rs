//! Reading DOT: subgraphs are flattened, and defaults are applied to what is made after them.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::tokens::Tokens;
use crate::Result;
use crate::io::draft::Draft;
use crate::io::source::Source;

type Attributes<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

struct Reader<'a, 'b> {
    draft: &'b mut Draft<'a>,
    tokens: Tokens<'a>,
    /// The defaults in force, the outermost first.
    node_defaults: Attributes<'a>,
    edge_defaults: Attributes<'a>,
    /// The nodes of each named subgraph, which a later one of that name adds to.
    subgraphs: HashMap<Cow<'a, str>, Vec<u32>>,
    /// In a strict graph, the one edge between each pair of nodes.
    strict: Option<HashMap<[u32; 2], u32>>,
}

/// Reads `[strict] graph|digraph [name] {`, and returns whether the graph is strict and whether it is directed.
fn open(tokens: &mut Tokens) -> Result<(bool, bool)> {
    let (strict, directed) = (tokens.accept("strict")?, tokens.accept("digraph")?);
    if !directed && !tokens.accept("graph")? {
        return Err(tokens.unexpected("`graph` or `digraph`"));
    }
    tokens.accept_id()?;
    if tokens.is_at("{") { Ok((strict, directed)) } else { Err(tokens.unexpected("`{`")) }
}

pub(in crate::io) fn is_start(source: &Source) -> bool {
    Tokens::new(source).is_ok_and(|mut tokens| tokens.is_at("digraph") || open(&mut tokens).is_ok())
}

pub(in crate::io) fn read(draft: &mut Draft) -> Result<()> {
    let mut tokens = Tokens::new(draft.source)?;
    let (strict, directed) = open(&mut tokens)?;
    draft.directed = Some(directed);
    let (node_defaults, edge_defaults, subgraphs) = Default::default();
    let mut reader =
        Reader { draft, tokens, node_defaults, edge_defaults, subgraphs, strict: strict.then(HashMap::new) };
    reader.block(1)?;
    reader.tokens.accept(";")?;
    if !reader.tokens.is_at_end() {
        open(&mut reader.tokens)?;
        reader.draft.note("the file has several graphs; only the first is read");
    }
    Ok(())
}

impl<'a> Reader<'a, '_> {
    /// Reads `{ statements }`, and returns the nodes that they name.
    fn block(&mut self, depth: usize) -> Result<Vec<u32>> {
        self.draft.source.check_depth(depth, self.tokens.offset())?;
        self.tokens.expect("{")?;
        let (outer, mut members) = ((self.node_defaults.len(), self.edge_defaults.len()), Vec::new());
        while !self.tokens.accept("}")? {
            if self.tokens.accept("node")? {
                let defaults = self.attributes()?;
                override_defaults(&mut self.node_defaults, outer.0, defaults);
            } else if self.tokens.accept("edge")? {
                let defaults = self.attributes()?;
                override_defaults(&mut self.edge_defaults, outer.1, defaults);
            } else if self.tokens.accept("graph")? {
                self.attributes()?;
            } else if !self.tokens.accept(";")? {
                let named = self.statement(depth)?;
                if depth > 1 {
                    members.extend(named);
                }
            }
        }
        self.node_defaults.truncate(outer.0);
        self.edge_defaults.truncate(outer.1);
        Ok(members)
    }

    /// Reads nodes, a chain of edges, a subgraph or `name = value`, and returns the nodes named.
    fn statement(&mut self, depth: usize) -> Result<Vec<u32>> {
        let (offset, first) = (self.tokens.offset(), self.tokens.accept_id()?);
        if first.is_some() && self.tokens.accept("=")? {
            return self.tokens.id().map(|_| Vec::new());
        }
        let is_node = first.is_some();
        let mut chain = vec![self.operand(first, depth)?];
        let [arrow, other] = if self.draft.directed == Some(true) { ["->", "--"] } else { ["--", "->"] };
        while self.tokens.accept(arrow)? {
            let id = self.tokens.accept_id()?;
            chain.push(self.operand(id, depth)?);
        }
        if self.tokens.is_at(other) {
            return Err(self.tokens.unexpected(&format!("`{arrow}`, as edges in this kind of graph have,")));
        }
        let attributes = self.attributes()?;
        if chain.len() == 1 && is_node {
            chain[0].iter().try_for_each(|&node| set_node(self.draft, node, &attributes, offset))?;
        }
        for link in chain.windows(2) {
            self.draft.source.spend(link[0].len().saturating_mul(link[1].len()).saturating_mul(32))?;
            for (&source, &target) in
                link[0].iter().flat_map(|source| link[1].iter().map(move |target| (source, target)))
            {
                self.edge([source, target], &attributes, offset)?;
            }
        }
        Ok(chain.concat())
    }

    /// Reads the rest of a list of nodes that starts with `first`, or else a subgraph.
    fn operand(&mut self, first: Option<Cow<'a, str>>, depth: usize) -> Result<Vec<u32>> {
        let Some(mut id) = first else { return self.subgraph(depth) };
        let (offset, mut nodes) = (self.tokens.offset(), Vec::new());
        loop {
            let known = self.draft.node_count();
            let node = self.draft.names.intern(&unescape(&id));
            if node as usize == known {
                set_node(self.draft, node, &self.node_defaults, offset)?;
            }
            nodes.push(node);
            // A port is a place on the node, and makes no difference to the graph.
            while self.tokens.accept(":")? {
                self.tokens.id()?;
            }
            if !self.tokens.accept(",")? {
                return Ok(nodes);
            }
            id = self.tokens.id()?;
        }
    }

    fn subgraph(&mut self, depth: usize) -> Result<Vec<u32>> {
        let (offset, has_keyword) = (self.tokens.offset(), self.tokens.accept("subgraph")?);
        let name = if has_keyword { self.tokens.accept_id()? } else { None };
        if name.is_none() && !self.tokens.is_at("{") {
            return Err(self.tokens.unexpected("a node, a subgraph or `}`"));
        }
        let mut members = if self.tokens.is_at("{") { self.block(depth + 1)? } else { Vec::new() };
        members.extend(name.as_ref().and_then(|name| self.subgraphs.get(name)).into_iter().flatten());
        self.draft.source.spend(16 * members.len())?;
        members.sort();
        members.dedup();
        if let Some(name) = name {
            // An outer cluster ends later, and so has the last word.
            for &node in members.iter().filter(|_| name.starts_with("cluster")) {
                self.draft.node_sheet.put("cluster", node, &name, None, offset)?;
            }
            self.subgraphs.insert(name, members.clone());
        }
        Ok(members)
    }

    fn edge(&mut self, [source, target]: [u32; 2], attributes: &Attributes, offset: usize) -> Result<()> {
        let next = self.draft.edges.len() as u32;
        let pair =
            if self.draft.directed == Some(true) || source < target { [source, target] } else { [target, source] };
        let edge = self.strict.as_mut().map_or(next, |edges| *edges.entry(pair).or_insert(next));
        if edge == next {
            self.draft.add_edge([source, target]);
        }
        let defaults = if edge == next { &self.edge_defaults[..] } else { &[] };
        defaults.iter().chain(attributes).try_for_each(|(name, value)| {
            let cell = if name == "label" { label_text(value, "").into() } else { unescape(value) };
            self.draft.source.spend(name.len())?;
            self.draft.edge_sheet.put(&unescape(name), edge, &cell, None, offset)
        })
    }

    fn attributes(&mut self) -> Result<Attributes<'a>> {
        let mut attributes = Vec::new();
        while self.tokens.accept("[")? {
            while !self.tokens.accept("]")? {
                let name = self.tokens.id()?;
                attributes.push((name, if self.tokens.accept("=")? { self.tokens.id()? } else { "true".into() }));
                let _separator = self.tokens.accept(",")? || self.tokens.accept(";")?;
            }
        }
        Ok(attributes)
    }
}

/// Generated files restate their defaults before every node, so only the latest are kept from `scope` on.
fn override_defaults<'a>(defaults: &mut Attributes<'a>, scope: usize, new: Attributes<'a>) {
    for (name, value) in new {
        match defaults[scope..].iter_mut().rev().take(64).find(|(known, _)| *known == name) {
            Some((_, known)) => *known = value,
            None => defaults.push((name, value)),
        }
    }
}

fn set_node(draft: &mut Draft, node: u32, attributes: &Attributes, offset: usize) -> Result<()> {
    for (name, value) in attributes {
        draft.source.spend(name.len() + value.matches(r"\N").count().saturating_mul(draft.names.get(node).len()))?;
        let mut put = |name: &str, cell: &str| draft.node_sheet.put(name, node, cell, None, offset);
        match name.as_ref() {
            "pos" => ["x", "y", "z"]
                .into_iter()
                .zip(value.trim_end_matches('!').split(','))
                .try_for_each(|(axis, cell)| put(axis, cell.trim()))?,
            "label" => put("label", &label_text(value, draft.names.get(node)))?,
            _ => put(&unescape(name), &unescape(value))?,
        }
    }
    Ok(())
}

fn unescape(text: &str) -> Cow<'_, str> {
    if text.contains(r"\\") { text.replace(r"\\", r"\").into() } else { text.into() }
}

/// A label as Graphviz shows it.
fn label_text(label: &str, id: &str) -> String {
    let show = |part: &str| part.replace(r"\n", "\n").replace(r"\l", "\n").replace(r"\r", "\n").replace(r"\N", id);
    label.split(r"\\").map(show).collect::<Vec<_>>().join(r"\")
}
