//! Ways to keep a part of a graph.

use serde::{Deserialize, Serialize};

use super::condition::{Comparison, comparing_rows, matching_rows, note_on_absent, number_or_text, top_rows};
use super::{Column, Csr, Graph, MODE, View};
use crate::error::nearest;
use crate::message::{Message, message, option};
use crate::{Error, Result};

/// The column in which a neighbourhood has each node's hops from its middle.
pub(crate) const AROUND: &str = "around";
/// What a filter may call the weights.
pub(crate) const WEIGHT_NAMES: [&str; 2] = ["weight", "length"];

/// A rule that keeps a part of a graph. Bounds are inclusive, and a bound left out is open.
///
/// Dropping a node drops its edges. Dropping an edge leaves its nodes. A `column` is one of the nodes, else one of the
/// edges, else `id` or `weight`. In a two-mode graph, a test of a column that only one mode has keeps all of the other.
///
/// ```
/// use springfield::Graph;
/// use springfield::graph::Filter;
///
/// let graph = Graph::undirected(5, [(0, 1), (2, 3), (3, 4)])?.filter(&Filter::LargestComponent)?;
/// assert_eq!((graph.node_count(), graph.id(0).as_ref()), (3, "2"));
/// # Ok::<(), springfield::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub enum Filter {
    /// The connected component with the most nodes, ignoring direction. Of equal ones, the first.
    LargestComponent,
    /// The nodes whose degree, in plus out, is in a range before any node is dropped.
    Degree {
        /// The smallest degree kept.
        min: Option<u32>,
        /// The largest degree kept.
        max: Option<u32>,
    },
    /// The edges whose weight, with every digit that it was given, is in a range.
    Weight {
        /// The smallest weight kept.
        min: Option<f64>,
        /// The largest weight kept.
        max: Option<f64>,
    },
    /// The nodes that hold one of some values in a column, or the edges if only they have such a column.
    Attribute {
        /// The column's name.
        column: String,
        /// The values kept. A numeric column is compared by value, and `""` matches a missing cell.
        values: Vec<String>,
    },
    /// What [`Attribute`](Self::Attribute) drops. With the value `""`, that is whatever has a value in the column.
    Except {
        /// The column's name.
        column: String,
        /// The values dropped.
        values: Vec<String>,
    },
    /// The nodes or edges whose number or date in a column stands so to a value. A missing cell does not pass.
    Compare {
        /// The column's name.
        column: String,
        /// How the cell must stand to the value.
        is: Comparison,
        /// A number, or a date as far as it matters: `2020`, `2020-06` or `2020-06-30`.
        #[serde(deserialize_with = "number_or_text")]
        value: String,
    },
    /// The nodes or edges with the greatest values in a column. Of equal ones, the earlier.
    Top {
        /// How many are kept.
        count: usize,
        /// The column's name. Without one, nodes go by their degree.
        by: Option<String>,
    },
    /// The nodes within some hops of one node, ignoring direction. The column `around` gets each one's hops.
    Neighborhood {
        /// The id or the label of the node in the middle.
        node: String,
        /// The most hops from it.
        hops: u32,
    },
    /// As [`Neighborhood`](Self::Neighborhood), along the edges: what the node reaches.
    Downstream {
        /// The id or the label of the node at which paths start.
        node: String,
        /// The most hops from it.
        hops: u32,
    },
    /// As [`Neighborhood`](Self::Neighborhood), against the edges: what reaches the node.
    Upstream {
        /// The id or the label of the node at which paths end.
        node: String,
        /// The most hops to it.
        hops: u32,
    },
    /// One side of a [two-mode](crate::io::ReadOptions::two_mode) graph. Two of its nodes get an undirected edge if
    /// they share neighbours, with the number of those as its weight. A result that would be very large is refused
    /// before it is made.
    Project {
        /// The side that is kept, as the column `mode` names it.
        mode: String,
        /// Leaves out each node of the other side that has more neighbours than this.
        max_members: Option<u32>,
    },
}

impl Filter {
    /// The name of the column that it tests.
    pub(crate) fn column(&self) -> Option<&str> {
        match self {
            Self::Attribute { column, .. } | Self::Except { column, .. } | Self::Compare { column, .. } => Some(column),
            Self::Top { by, .. } => by.as_deref(),
            _ => None,
        }
    }

    pub(crate) fn column_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Attribute { column, .. } | Self::Except { column, .. } | Self::Compare { column, .. } => Some(column),
            Self::Top { by, .. } => by.as_mut(),
            _ => None,
        }
    }

    /// The node whose neighbourhood it keeps.
    pub(crate) fn middle(&self) -> Option<&str> {
        match self {
            Self::Neighborhood { node, .. } | Self::Downstream { node, .. } | Self::Upstream { node, .. } => Some(node),
            _ => None,
        }
    }
}

/// The cells that a filter tests.
enum Subject {
    Nodes(Column),
    Edges(Column),
}

impl Graph {
    /// The part of the graph that `filter` keeps, with its ids, weights and columns, in the same order.
    pub fn filter(&self, filter: &Filter) -> Result<Self> {
        self.filter_with_notes(filter, &mut Vec::new())
    }

    /// As [`filter`](Self::filter), and adds what a user should know to `notes`.
    pub(crate) fn filter_with_notes(&self, filter: &Filter, notes: &mut Vec<Message>) -> Result<Self> {
        match filter {
            Filter::LargestComponent => Ok(self.largest_of(&self.component_labels(|_| true))),
            Filter::Degree { min, max } => {
                let range = bounds("degree filter", min.unwrap_or(0), max.unwrap_or(u32::MAX))?;
                Ok(self.induced(&self.degrees().iter().map(|degree| range.contains(degree)).collect::<Vec<_>>()))
            }
            Filter::Weight { min, max } => {
                let [min, max] = [min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY)];
                bounds("weight filter", min, max)?;
                if self.weights().is_none() {
                    let reason = message!("the graph has no weights; name their column with {}", option("weight"));
                    return Err(Error::invalid("weight filter", reason));
                }
                let range = self.as_weight(min)..=self.as_weight(max);
                Ok(self.select_edges(&self.edges_where(|edge| range.contains(&self.exact_weight(edge)))))
            }
            Filter::Attribute { column, values } | Filter::Except { column, values } => {
                self.keep(self.subject("attribute filter", column)?, |cells| {
                    let (rows, is_except) = (matching_rows(cells, values), matches!(filter, Filter::Except { .. }));
                    notes.extend((!rows.contains(&true)).then(|| note_on_absent(column, cells, values)).flatten());
                    Ok(rows.into_iter().map(|matches| matches != is_except).collect())
                })
            }
            Filter::Compare { column, is, value } => {
                self.keep(self.subject("comparison", column)?, |cells| comparing_rows(column, cells, *is, value))
            }
            Filter::Top { count, by } => self.top(*count, by.as_deref(), notes),
            Filter::Neighborhood { node, hops } => self.around(node, *hops, View::Symmetric, notes),
            Filter::Downstream { node, hops } => self.around(node, *hops, View::Forward, notes),
            Filter::Upstream { node, hops } => self.around(node, *hops, View::Reverse, notes),
            Filter::Project { mode, max_members } => self.project(mode, *max_members, notes),
        }
    }

    fn subject(&self, filter: &str, name: &str) -> Result<Subject> {
        match (self.column(name), self.edge_column(name)) {
            (Some(cells), _) => Ok(Subject::Nodes(cells.clone())),
            (None, Some(cells)) => Ok(Subject::Edges(cells.clone())),
            _ if name == "id" => Ok(Subject::Nodes(Column::from_text(self.ids()))),
            _ if WEIGHT_NAMES.contains(&name) && self.weights.is_some() => {
                let weights = (0..self.edge_count()).map(|edge| self.exact_weight(edge)).collect();
                Ok(Subject::Edges(Column::from_floats(weights, self.exact_weights.is_none())))
            }
            _ if WEIGHT_NAMES.contains(&name) && self.column(MODE).is_some() => {
                let reason = message!(
                    "the two-mode graph has no weights until it is projected; filter by weight after that, as {} does",
                    option("min_weight")
                );
                Err(Error::invalid(filter, reason))
            }
            _ => {
                let names: Vec<&str> = self.columns().chain(self.edge_columns()).map(|(name, _)| name).collect();
                let guess = nearest(name, &names).map(|name| format!("; did you mean {name:?}?")).unwrap_or_default();
                Err(Error::invalid(filter, format!("there is no column {name:?}; the graph has {names:?}{guess}")))
            }
        }
    }

    fn keep(&self, subject: Subject, test: impl FnOnce(&Column) -> Result<Vec<bool>>) -> Result<Self> {
        let (Subject::Nodes(cells) | Subject::Edges(cells)) = &subject;
        let mut keep = test(cells)?;
        if matches!(subject, Subject::Edges(_)) {
            return Ok(self.select_edges(&self.edges_where(|edge| keep[edge])));
        }
        keep.iter_mut().zip(self.mode_without(cells).unwrap_or_default()).for_each(|(keep, spared)| *keep |= spared);
        Ok(self.induced(&keep))
    }

    fn top(&self, count: usize, by: Option<&str>, notes: &mut Vec<Message>) -> Result<Self> {
        let subject = match by {
            Some(name) => self.subject("top filter", name)?,
            None => Subject::Nodes(Column::from_numbers(self.degrees())),
        };
        let name = by.unwrap_or("degree");
        self.keep(subject, |cells| {
            let (keep, ties) = top_rows(name, cells, count)?;
            notes.extend((ties > 0).then(|| {
                message!("the last of the top {count} ties with {ties} more in {name}, and the earlier are kept")
            }));
            Ok(keep)
        })
    }

    fn around(&self, middle: &str, hops: u32, view: View, notes: &mut Vec<Message>) -> Result<Self> {
        let missing = || Error::invalid("neighborhood filter", self.why_no_node(middle));
        let middle = self.find_node(middle).ok_or_else(missing)?;
        let rows = Csr::build(self, view)?;
        let (mut found, mut frontier) = (vec![None; self.node_count], vec![middle]);
        found[middle as usize] = Some(0);
        for hop in 1..=i64::from(hops) {
            let neighbors = frontier.iter().flat_map(|&node| rows.row(node as usize)).copied();
            let is_new = |&node: &u32| found[node as usize].is_none() && found[node as usize].replace(hop).is_none();
            frontier = neighbors.filter(is_new).collect();
            if frontier.is_empty() {
                break;
            }
        }
        notes.extend(self.column(AROUND).map(|_| message!("the computed column {AROUND:?} replaces the input's")));
        let graph = self.induced(&found.iter().map(Option::is_some).collect::<Vec<_>>());
        graph.with_column(AROUND, Column::from_integers(found.into_iter().flatten()))
    }
}

fn bounds<T: PartialOrd + std::fmt::Display>(name: &str, min: T, max: T) -> Result<std::ops::RangeInclusive<T>> {
    if min <= max { Ok(min..=max) } else { Err(Error::invalid(name, format!("nothing lies from {min} to {max}"))) }
}
