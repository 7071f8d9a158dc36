//! Joining a file of nodes, or a sheet of them, to a graph.

use std::path::Path;

use super::container::Container;
use super::input::{self, Data};
use super::needed::needed_in;
use super::npy_array::Array;
use super::source::TypedSource;
use super::table::{NodeTable, TypedTable, by_rows};
use super::{Domain, ReadOptions, Source, csv};
use crate::message::Message;
use crate::{Graph, Result};

/// What a table of nodes is joined to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Nodes {
    /// Nodes that the table may reorder and add to.
    Named,
    /// The rows of a matrix, which stay as they are.
    Rows,
}

pub(super) struct NodeJoin<'a> {
    pub nodes: Nodes,
    pub options: &'a ReadOptions,
    pub notes: &'a mut Vec<Message>,
}

impl NodeJoin<'_> {
    /// Joins the file that the options name, or else a sheet of the graph's own file `own`, which is at `path`.
    #[cfg_attr(not(feature = "xlsx"), expect(unused_variables))]
    pub(super) fn join(&mut self, graph: Graph, own: Option<Container>, path: &Path) -> Result<Graph> {
        match (own, self.options.nodes.as_deref()) {
            #[cfg(feature = "xlsx")]
            (Some(Container::Workbook(mut workbook)), None) => {
                let Some(name) = workbook.own_node_sheet(self.options) else { return Ok(graph) };
                let source = workbook.node_sheet(path, Some(&name));
                match source.and_then(|source| self.join_text(graph.clone(), &source, None)) {
                    Err(error) if self.options.nodes_sheet.is_none() => {
                        self.notes
                            .push(crate::message::message!("the sheet {name:?} is left out: {}", error.message()));
                        Ok(graph)
                    }
                    joined => {
                        joined.inspect(|_| self.notes.push(format!("the nodes are from the sheet {name:?}").into()))
                    }
                }
            }
            // It knows which of its sheets has been read.
            #[cfg(feature = "xlsx")]
            (Some(own @ Container::Workbook(_)), Some(nodes)) if input::name_of(nodes) == path => {
                self.join_container(graph, own, path)
            }
            (_, Some(nodes)) => {
                self.join_container(graph, Container::open(&self.options.files, nodes, None)?, input::name_of(nodes))
            }
            (_, None) => Ok(graph),
        }
    }

    fn join_container(&mut self, graph: Graph, container: Container, path: &Path) -> Result<Graph> {
        let options = self.options;
        container.check_sheet(path, "nodes_sheet", &options.nodes_sheet)?;
        match container {
            Container::Text(bytes) => {
                self.join_text(graph, &Source::decode(path, &bytes, options.encoding.as_deref())?, None)
            }
            Container::Npy(data) => self.join_array(graph, data),
            #[cfg(feature = "npz")]
            Container::Npz(npz) => self.join_array(graph, npz.only_array()?),
            #[cfg(feature = "xlsx")]
            Container::Workbook(mut workbook) => {
                self.join_text(graph, &workbook.node_sheet(path, options.nodes_sheet.as_deref())?, None)
            }
            Container::Columns(_, columns) if self.nodes == Nodes::Rows => {
                let needed = needed_in(&*columns, Domain::Nodes, options)?.into_iter().zip(columns.names()).enumerate();
                // Any column may be the key to a graph that has ids of its own.
                let has_ids = !by_rows::is_numbered(&graph);
                let needed = needed.filter(|(_, (is, name))| {
                    *is || has_ids || graph.column(name).is_some() || by_rows::may_number_rows(name)
                });
                let table = by_rows::read_columns(&*columns, needed.map(|(at, _)| at).collect(), self.notes)?;
                by_rows::join(graph, table, path, self.notes)
            }
            Container::Columns(_, columns) => {
                let mut table = TypedTable::new(&*columns, needed_in(&*columns, Domain::Nodes, options)?)?;
                NodeTable::read(path, &TypedSource::new(path), &mut table, &graph, options)?.join(graph, self.notes)
            }
        }
    }

    fn join_array(&mut self, graph: Graph, data: Data) -> Result<Graph> {
        if self.nodes == Nodes::Named && !by_rows::is_numbered(&graph) {
            return Err(data.fault("an array has no ids, and the graph's nodes are not numbered from 0; pass a table"));
        }
        let path = data.path.clone();
        by_rows::join_array(graph, Array::read(data)?.columns(&path)?, &path, self.notes)
    }

    pub(super) fn join_text(&mut self, graph: Graph, source: &Source, has_header: Option<bool>) -> Result<Graph> {
        self.notes.extend(source.notes());
        if self.nodes == Nodes::Rows {
            let table = csv::row_table(source, &graph, self.options, self.notes)?;
            return by_rows::join(graph, table, source.path, self.notes);
        }
        let mut table = csv::node_table(source, &graph, has_header)?;
        NodeTable::read(source.path, source, &mut table, &graph, self.options)?.join(graph, self.notes)
    }
}
