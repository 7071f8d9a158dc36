//! The flags that read the input as vectors, and join each to its nearest neighbours.

use clap::Args;

use super::job_flags::{choice, help_of};
use super::messages::Failure;
use crate::OptionValue;
use crate::catalog::{JobSpec, Registry};
use crate::neighbors::{Metric, NearestNeighbors, Search};
use crate::options::{Options, Typed};
use crate::schedule::Algorithm;

#[derive(Args)]
#[command(next_help_heading = "Vectors")]
pub(super) struct NeighborFlags {
    /// The file has a vector in each row, such as a .npy matrix or a table: join each to its K nearest
    #[arg(long, value_name = "K")]
    neighbors: Option<usize>,
    #[arg(long, value_name = "NAME", requires = "neighbors", help = help("metric"))]
    #[arg(value_parser = choice::<Metric>(), ignore_case = true)]
    metric: Option<Metric>,
    #[arg(long, value_name = "NAME", requires = "neighbors", help = help("search"))]
    #[arg(value_parser = choice::<Search>(), ignore_case = true)]
    search: Option<Search>,
    #[arg(long, value_name = "X", requires = "neighbors", help = help("recall"))]
    recall: Option<f32>,
}

fn help(name: &str) -> String {
    NearestNeighbors::schema().iter().find(|option| option.name == name).map(help_of).unwrap_or_default()
}

impl NeighborFlags {
    pub(super) fn job(&self) -> Result<Option<JobSpec>, Failure> {
        let settings = [
            ("neighbors", self.neighbors.to_value()),
            ("metric", self.metric.to_value()),
            ("search", self.search.to_value()),
            ("recall", self.recall.to_value()),
        ];
        let given = settings.into_iter().filter(|(_, value)| *value != OptionValue::None);
        self.neighbors
            .map(|_| Registry::default().job(NearestNeighbors::NAME, given).map_err(Failure::usage))
            .transpose()
    }
}
