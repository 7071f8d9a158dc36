//! Reading DOT: subgraphs are flattened, and defaults are applied to what is made after them.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::tokens::Tokens;
use crate::Result;
use crate::graph::Interner;
use crate::io::formats::markup;
use crate::io::{Domain, GraphBuilder, Origin, Source};

struct Attribute<'a> {
    name: Cow<'a, str>,
    value: Cow<'a, str>,
    is_html: bool,
    /// A bare `key` names an edge among those with the same ends. We write our columns' names in quotes.
    is_key: bool,
}

type Attributes<'a> = Vec<Attribute<'a>>;

/// What a named subgraph keeps for when it is opened again.
#[derive(Default)]
struct Subgraph<'a> {
    scope: usize,
    members: Vec<u32>,
    /// Its own defaults, for nodes and for edges.
    defaults: [Attributes<'a>; 2],
}

struct Reader<'a, 'b> {
    builder: &'b mut GraphBuilder<'a>,
    tokens: Tokens<'a>,
    /// The defaults in force for nodes and for edges, the outermost first.
    defaults: [Attributes<'a>; 2],
    /// The named subgraphs, by the scope that they are in.
    subgraphs: HashMap<(usize, Cow<'a, str>), Subgraph<'a>>,
    /// The number of the open subgraph, and how many there are.
    scope: usize,
    scopes: usize,
    is_strict: bool,
    /// The edges that a later statement may name again: by their ends in a strict graph, else by their ends and key.
    named_edges: HashMap<([u32; 2], Cow<'a, str>), u32>,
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

pub(in crate::io) fn read(builder: &mut GraphBuilder) -> Result<()> {
    let mut tokens = Tokens::new(builder.source)?;
    let (is_strict, directed) = open(&mut tokens)?;
    builder.directed = Some(directed);
    let (defaults, subgraphs, named_edges) = Default::default();
    let mut reader = Reader { builder, tokens, defaults, subgraphs, scope: 0, scopes: 0, is_strict, named_edges };
    reader.block(1, &mut Subgraph::default())?;
    unescape_ids(&mut reader.builder.names);
    reader.tokens.accept(";")?;
    if !reader.tokens.is_at_end() {
        open(&mut reader.tokens)?;
        reader.builder.note_more_graphs();
    }
    Ok(())
}

impl<'a> Reader<'a, '_> {
    /// Reads `{ statements }`, and adds their nodes and defaults to the subgraph.
    fn block(&mut self, depth: usize, subgraph: &mut Subgraph<'a>) -> Result<()> {
        self.builder.source.check_depth(depth, self.tokens.offset())?;
        self.tokens.expect("{")?;
        let outer = self.defaults.each_ref().map(Vec::len);
        let outer_scope = std::mem::replace(&mut self.scope, subgraph.scope);
        self.builder.source.spend(16 * subgraph.defaults.iter().map(Vec::len).sum::<usize>())?;
        self.defaults.iter_mut().zip(&mut subgraph.defaults).for_each(|(all, own)| all.append(own));
        while !self.tokens.accept("}")? {
            if let Some(domain) = ["node", "edge"].iter().position(|keyword| self.tokens.is_at(keyword)) {
                self.tokens.advance()?;
                let defaults = self.attributes()?;
                override_defaults(&mut self.defaults[domain], outer[domain], defaults);
            } else if self.tokens.accept("graph")? {
                self.attributes()?;
            } else if !self.tokens.accept(";")? {
                let named = self.statement(depth)?;
                if depth > 1 {
                    subgraph.members.extend(named);
                }
            }
        }
        subgraph.defaults = [0, 1].map(|domain| self.defaults[domain].split_off(outer[domain]));
        self.scope = outer_scope;
        Ok(())
    }

    /// Reads nodes, a chain of edges, a subgraph or `name = value`, and returns the nodes named.
    fn statement(&mut self, depth: usize) -> Result<Vec<u32>> {
        let (offset, first) = (self.tokens.offset(), self.tokens.accept_id()?);
        if first.is_some() && self.tokens.accept("=")? {
            return self.tokens.id().map(|_| Vec::new());
        }
        let is_node = first.is_some();
        let mut chain = vec![self.operand(first, depth)?];
        let [arrow, other] = if self.builder.directed == Some(true) { ["->", "--"] } else { ["--", "->"] };
        while self.tokens.accept(arrow)? {
            let id = self.tokens.accept_id()?;
            chain.push(self.operand(id, depth)?);
        }
        if self.tokens.is_at(other) {
            return Err(self.tokens.unexpected(&format!("`{arrow}`, as edges in this kind of graph have,")));
        }
        let attributes = self.attributes()?;
        if chain.len() == 1 && is_node {
            chain[0].iter().try_for_each(|&node| set_node(self.builder, node, &attributes, offset))?;
        }
        for link in chain.windows(2) {
            self.builder.source.spend(link[0].len().saturating_mul(link[1].len()).saturating_mul(32))?;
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
            let known = self.builder.node_count();
            let node = self.builder.names.intern(&id);
            if node as usize == known {
                set_node(self.builder, node, &self.defaults[Domain::Nodes as usize], offset)?;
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
        let key = name.map(|name| (self.scope, name));
        self.scopes += 1;
        let known = key.as_ref().and_then(|key| self.subgraphs.remove(key));
        let mut subgraph = known.unwrap_or_else(|| Subgraph { scope: self.scopes, ..Subgraph::default() });
        if self.tokens.is_at("{") {
            self.block(depth + 1, &mut subgraph)?;
        }
        self.builder.source.spend(16 * subgraph.members.len())?;
        subgraph.members.sort();
        subgraph.members.dedup();
        let Some(key) = key else { return Ok(subgraph.members) };
        // An outer cluster ends later, and so has the last word.
        for &node in subgraph.members.iter().filter(|_| key.1.starts_with("cluster")) {
            self.builder.node_attributes.put("cluster", node, &key.1, None, offset)?;
        }
        let members = subgraph.members.clone();
        self.subgraphs.insert(key, subgraph);
        Ok(members)
    }

    fn edge(&mut self, [source, target]: [u32; 2], attributes: &Attributes<'a>, offset: usize) -> Result<()> {
        let next = self.builder.edges.len() as u32;
        let pair =
            if self.builder.directed == Some(true) || source < target { [source, target] } else { [target, source] };
        let key = match self.is_strict {
            true => Some(Cow::default()),
            false => attributes.iter().rfind(|attribute| attribute.is_key).map(|key| key.value.clone()),
        };
        let edge = key.map_or(next, |key| *self.named_edges.entry((pair, key)).or_insert(next));
        if edge == next {
            self.builder.add_edge([source, target]);
        }
        let defaults = if edge == next { &self.defaults[Domain::Edges as usize][..] } else { &[] };
        defaults.iter().chain(attributes).try_for_each(|attribute| {
            self.builder.source.spend(attribute.name.len())?;
            self.builder.edge_attributes.put(&unescape(&attribute.name), edge, &attribute.text(""), None, offset)
        })
    }

    fn attributes(&mut self) -> Result<Attributes<'a>> {
        let mut attributes = Vec::new();
        while self.tokens.accept("[")? {
            while !self.tokens.accept("]")? {
                let (is_bare, name) = (self.tokens.starts_with("key"), self.tokens.id()?);
                let has_value = self.tokens.accept("=")?;
                let is_html = self.tokens.starts_with("<");
                let value = if has_value { self.tokens.id()? } else { "true".into() };
                attributes.push(Attribute { is_key: is_bare && name == "key", name, value, is_html });
                let _separator = self.tokens.accept(",")? || self.tokens.accept(";")?;
            }
        }
        Ok(attributes)
    }
}

/// Generated files restate their defaults before every node, so only the latest are kept from `scope` on.
fn override_defaults<'a>(defaults: &mut Attributes<'a>, scope: usize, new: Attributes<'a>) {
    for attribute in new {
        match defaults[scope..].iter_mut().rev().take(64).find(|known| known.name == attribute.name) {
            Some(known) => *known = attribute,
            None => defaults.push(attribute),
        }
    }
}

fn set_node(builder: &mut GraphBuilder, node: u32, attributes: &Attributes, offset: usize) -> Result<()> {
    for attribute @ Attribute { name, value, .. } in attributes {
        let id = builder.names.get(node);
        builder.source.spend(name.len() + value.matches(r"\N").count().saturating_mul(id.len()))?;
        let mut put = |name: &str, cell: &str| builder.node_attributes.put(name, node, cell, None, offset);
        match name.as_ref() {
            "pos" => ["x", "y", "z"]
                .into_iter()
                .zip(value.trim_end_matches('!').split(','))
                .try_for_each(|(axis, cell)| put(axis, cell.trim()))?,
            _ => put(&unescape(name), &attribute.text(&unescape(id)))?,
        }
    }
    Ok(())
}

impl Attribute<'_> {
    /// The value as Graphviz shows it, on the node with this id.
    fn text(&self, id: &str) -> Cow<'_, str> {
        match self.name.as_ref() {
            name if self.is_html && name.ends_with("label") => {
                markup::shown_text(&self.value.replace(r"\N", id)).into()
            }
            "label" => label_text(&self.value, id).into(),
            _ => unescape(&self.value),
        }
    }
}

/// To Graphviz `"a\\b"` and `"a\b"` are two nodes, so ids lose their doubled backslashes only if none has a single one.
fn unescape_ids(ids: &mut Interner) {
    let is_doubled = |id: &str| id.split(r"\\").all(|part| !part.contains('\\'));
    if ids.iter().any(|id| id.contains('\\')) && ids.iter().all(is_doubled) {
        *ids = ids.iter().map(unescape).collect();
    }
}

fn unescape(text: &str) -> Cow<'_, str> {
    if text.contains(r"\\") { text.replace(r"\\", r"\").into() } else { text.into() }
}

fn label_text(label: &str, id: &str) -> String {
    let show = |part: &str| part.replace(r"\n", "\n").replace(r"\l", "\n").replace(r"\r", "\n").replace(r"\N", id);
    label.split(r"\\").map(show).collect::<Vec<_>>().join(r"\")
}
