//! Ways to keep a part of a graph.

use serde::{Deserialize, Serialize};

use super::{Column, Csr, Graph, View, parse_number};
use crate::message::{message, option};
use crate::{Error, Result};

/// A rule that keeps a part of a graph. Bounds are inclusive, and a bound left out is open.
///
/// Dropping a node drops its edges. Dropping an edge leaves its nodes.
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
    /// The nodes within some hops of one node, ignoring direction.
    Neighborhood {
        /// The id or the label of the node in the middle.
        node: String,
        /// The most hops from it.
        hops: u32,
    },
}

impl Graph {
    /// The part of the graph that `filter` keeps, with its ids, weights and columns, in the same order.
    pub fn filter(&self, filter: &Filter) -> Result<Self> {
        Ok(match filter {
            Filter::LargestComponent => self.largest_of(&self.component_labels(|_| true)),
            Filter::Degree { min, max } => {
                let range = bounds("degree filter", min.unwrap_or(0), max.unwrap_or(u32::MAX))?;
                self.induced(&self.degrees().iter().map(|degree| range.contains(degree)).collect::<Vec<_>>())
            }
            Filter::Weight { min, max } => {
                let [min, max] = [min.unwrap_or(f64::NEG_INFINITY), max.unwrap_or(f64::INFINITY)];
                bounds("weight filter", min, max)?;
                if self.weights().is_none() {
                    let reason = message!("the graph has no weights; name their column with {}", option("weight"));
                    return Err(Error::invalid("weight filter", reason));
                }
                let range = self.as_weight(min)..=self.as_weight(max);
                self.select_edges(&self.edges_where(|edge| range.contains(&self.exact_weight(edge))))
            }
            Filter::Attribute { column, values } => match (self.column(column), self.edge_column(column)) {
                (Some(cells), _) => self.induced(&matching_rows(cells, values)),
                (None, Some(cells)) => {
                    let keep = matching_rows(cells, values);
                    self.select_edges(&self.edges_where(|edge| keep[edge]))
                }
                (None, None) => {
                    let names: Vec<&str> = self.columns().chain(self.edge_columns()).map(|(name, _)| name).collect();
                    let reason = format!("there is no column {column:?}; the graph has {names:?}");
                    return Err(Error::invalid("attribute filter", reason));
                }
            },
            Filter::Neighborhood { node, hops } => {
                self.induced(&neighborhood(self, self.require_node("neighborhood filter", node)?, *hops)?)
            }
        })
    }
}

fn bounds<T: PartialOrd + std::fmt::Display>(name: &str, min: T, max: T) -> Result<std::ops::RangeInclusive<T>> {
    if min <= max { Ok(min..=max) } else { Err(Error::invalid(name, format!("nothing lies from {min} to {max}"))) }
}

fn matching_rows(column: &Column, values: &[String]) -> Vec<bool> {
    // Past 2^53, such as in the ids of tweets, different whole numbers have one value.
    let is_exact = |number: &f64| number.abs() < 2f64.powi(53);
    let numbers: Vec<f64> = values.iter().filter_map(|value| parse_number(value)).filter(is_exact).collect();
    let matches = |row| {
        let text = column.text(row).unwrap_or_default();
        values.iter().any(|value| *value == text) || column.number(row).is_some_and(|number| numbers.contains(&number))
    };
    (0..column.len()).map(matches).collect()
}

fn neighborhood(graph: &Graph, middle: u32, hops: u32) -> Result<Vec<bool>> {
    let rows = Csr::build(graph, View::Symmetric)?;
    let mut reached = vec![false; graph.node_count()];
    reached[middle as usize] = true;
    let mut frontier = vec![middle];
    for _ in 0..hops {
        let neighbors = frontier.iter().flat_map(|&node| rows.row(node as usize)).copied();
        frontier = neighbors.filter(|&node| !std::mem::replace(&mut reached[node as usize], true)).collect();
        if frontier.is_empty() {
            break;
        }
    }
    Ok(reached)
}
