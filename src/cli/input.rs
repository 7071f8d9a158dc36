//! The flags that say how to read a graph and which part of it to keep.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::condition::condition;
use super::messages::Failure;
use super::neighbor_flags::NeighborFlags;
use crate::catalog::Registry;
use crate::graph::{Filter, WeightKind};
use crate::io::{Format, ReadOptions};
use crate::scene::{GraphSource, Origin};

#[derive(Args)]
pub(super) struct InputFlags {
    /// The graph file, in any known format, compressed or not, or a folder of Parquet; - is standard input
    #[arg(index = 1, help_heading = None::<&str>)]
    pub graph: PathBuf,
    #[command(flatten)]
    read: ReadFlags,
    #[command(flatten)]
    neighbors: NeighborFlags,
    #[command(flatten)]
    filters: FilterFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
struct ReadFlags {
    /// A table of nodes, joined by id
    #[arg(long, value_name = "FILE")]
    nodes: Option<PathBuf>,
    /// Edges lead from source to target, whatever the file says
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,
    /// Edges lead both ways, whatever the file says; an edge and its reverse become one
    #[arg(long)]
    undirected: bool,
    /// The format, where the content cannot show it, such as adjacency-list
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// The column of the sources, by name or by position from 1
    #[arg(long, value_name = "COLUMN")]
    source_column: Option<String>,
    /// The column of the targets
    #[arg(long, value_name = "COLUMN")]
    target_column: Option<String>,
    /// Sources and targets are two kinds of node, such as authors and papers: keep their ids apart, and add `mode`
    #[arg(long)]
    two_mode: bool,
    /// The mode that the table of nodes is about, where neither its ids nor its name tell
    #[arg(long, value_name = "MODE", requires = "nodes")]
    nodes_are: Option<String>,
    /// The column or attribute of the weights
    #[arg(long, value_name = "COLUMN", conflicts_with = "no_weights")]
    weight: Option<String>,
    /// Drop the weights
    #[arg(long)]
    no_weights: bool,
    /// What the weights mean [default: lengths if the format or the column's name says so, else strengths]
    #[arg(long, value_name = "KIND", conflicts_with = "no_weights", ignore_case = true)]
    weights_are: Option<WeightKind>,
    /// Make repeated edges one: their strengths add, and the shortest length counts
    #[arg(long)]
    merge_edges: bool,
    /// The text encoding, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The table's first row names its columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// The table's first row is an edge
    #[arg(long)]
    no_header: bool,
    /// The character between cells, or tab or space
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<char>,
    /// Read 1,234 as a fraction
    #[arg(long)]
    decimal_comma: bool,
    /// The sheet of a workbook, by name or by position from 1 [default: one called edges or links, or the first]
    #[arg(long, value_name = "SHEET")]
    sheet: Option<String>,
    /// The sheet of the nodes, in the workbook of --nodes or else the graph's [default: one called nodes or vertices]
    #[arg(long, value_name = "SHEET")]
    nodes_sheet: Option<String>,
    /// The columns that hold the vectors, as in embedding, a,b,c, 'pixel*' or first..last [default: the numeric ones]
    #[arg(long, value_name = "COLUMN,...", value_delimiter = ',')]
    vector_columns: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Filters, applied in this order")]
struct FilterFlags {
    /// Keep the nodes, or edges, that pass a test of a column or a measure; may be repeated. Put it in quotes:
    /// 'party=red,blue', 'party!=red', 'year>=2020' (or >, <=, <), 'email!=' has a value, 'email=' has none
    #[arg(long = "where", value_name = "TEST", value_parser = condition, verbatim_doc_comment)]
    conditions: Vec<Filter>,
    /// Keep one side of a two-mode graph, and join its nodes by the number of neighbours that they share
    #[arg(long, value_name = "COLUMN")]
    project: Option<String>,
    /// Leave out of the projection whatever more than N share, such as a paper with very many authors
    #[arg(long, value_name = "N", requires = "project")]
    max_members: Option<u32>,
    /// Keep the edges of at least this weight
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    min_weight: Option<f64>,
    /// Keep the edges of at most this weight
    #[arg(long, value_name = "W", allow_negative_numbers = true)]
    max_weight: Option<f64>,
    /// Keep the neighbourhood of the node with this id or label; the column `around` has the hops from it
    #[arg(long, value_name = "ID", allow_negative_numbers = true)]
    around: Option<String>,
    /// How far the neighbourhood reaches
    #[arg(long, value_name = "N", default_value_t = 1, requires = "around")]
    hops: u32,
    /// Which way the neighbourhood reaches
    #[arg(long, value_name = "WAY", default_value = "both", requires = "around", ignore_case = true)]
    direction: Direction,
    /// Keep the nodes with at least this many edges
    #[arg(long, value_name = "N")]
    min_degree: Option<u32>,
    /// Keep the nodes with at most this many edges
    #[arg(long, value_name = "N")]
    max_degree: Option<u32>,
    /// Keep the N nodes, or edges, with the greatest values
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// The column or the measure that --top goes by, or weight for edges [default: degree]
    #[arg(long, value_name = "COLUMN|MEASURE", requires = "top")]
    top_by: Option<String>,
    /// Keep the connected component with the most nodes
    #[arg(long)]
    largest_component: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Direction {
    /// Along the edges
    Out,
    /// Against them
    In,
    /// Either way
    Both,
}

impl InputFlags {
    pub(super) fn source(&self) -> Result<GraphSource, Failure> {
        let mut options = self.read.options();
        options.two_mode |= self.filters.project.is_some();
        let origin = Origin::File { path: self.graph.clone(), options, joined_by: self.neighbors.job()? };
        Ok(GraphSource { origin, filters: self.filters.filters(), measures: Vec::new() })
    }
}

impl ReadFlags {
    fn options(&self) -> ReadOptions {
        let either = |yes: bool, no: bool| (yes || no).then_some(yes);
        ReadOptions {
            format: self.format,
            directed: either(self.directed, self.undirected),
            nodes: self.nodes.clone(),
            source_column: self.source_column.clone(),
            target_column: self.target_column.clone(),
            two_mode: self.two_mode,
            nodes_are: self.nodes_are.clone(),
            projected: None,
            weight: self.weight.clone(),
            no_weights: self.no_weights,
            weights_are: self.weights_are,
            merge_edges: self.merge_edges,
            encoding: self.encoding.clone(),
            header: either(self.header, self.no_header),
            delimiter: self.delimiter,
            decimal_comma: self.decimal_comma,
            sheet: self.sheet.clone(),
            nodes_sheet: self.nodes_sheet.clone(),
            vector_columns: self.vector_columns.clone(),
            ..ReadOptions::default()
        }
    }
}

impl FilterFlags {
    fn filters(&self) -> Vec<Filter> {
        // A measure is that of the graph which the projection and the weights leave.
        let is_measure = |it: &Filter| it.column().is_some_and(|name| Registry::default().measure(name).is_some());
        let (on_measures, on_columns): (Vec<_>, Vec<_>) = self.conditions.iter().cloned().partition(is_measure);
        let (hops, max_members) = (self.hops, self.max_members);
        let edges = [
            self.project.clone().map(|mode| Filter::Project { mode, max_members }),
            self.min_weight.or(self.max_weight).map(|_| Filter::Weight { min: self.min_weight, max: self.max_weight }),
        ];
        let nodes = [
            self.around.clone().map(|node| match self.direction {
                Direction::Out => Filter::Downstream { node, hops },
                Direction::In => Filter::Upstream { node, hops },
                Direction::Both => Filter::Neighborhood { node, hops },
            }),
            self.min_degree.or(self.max_degree).map(|_| Filter::Degree { min: self.min_degree, max: self.max_degree }),
            self.top.map(|count| Filter::Top { count, by: self.top_by.clone() }),
            self.largest_component.then_some(Filter::LargestComponent),
        ];
        let filters = on_columns.into_iter().chain(edges.into_iter().flatten());
        filters.chain(on_measures).chain(nodes.into_iter().flatten()).collect()
    }
}

fn delimiter(text: &str) -> Result<char, &'static str> {
    match text {
        "tab" | "\\t" => Ok('\t'),
        "space" => Ok(' '),
        _ => text.parse().map_err(|_| "give one character, or tab or space"),
    }
}
