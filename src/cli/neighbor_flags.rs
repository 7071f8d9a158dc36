//! The flags that read the input as vectors, and join each to its nearest neighbours.

use clap::Args;

use super::job_flags::choice;
use super::messages::Failure;
use crate::OptionValue;
use crate::catalog::{JobSpec, Registry};
use crate::neighbors::{Metric, NearestNeighbors, Search};
use crate::options::Typed;
use crate::schedule::Algorithm;

#[derive(Args)]
#[command(next_help_heading = "Vectors")]
pub(super) struct NeighborFlags {
    /// The file has a vector in each row, such as a .npy matrix or a table: join each to its K nearest
    #[arg(long, value_name = "K")]
    neighbors: Option<usize>,
    /// How far apart two vectors are; cosine suits embeddings of text [default: euclidean]
    #[arg(long, value_name = "NAME", requires = "neighbors", value_parser = choice::<Metric>(), ignore_case = true)]
    metric: Option<Metric>,
    /// Whether each vector is compared with all others [default: exact, unless that is slow]
    #[arg(long, value_name = "NAME", requires = "neighbors", value_parser = choice::<Search>(), ignore_case = true)]
    search: Option<Search>,
    /// The share of the true neighbours that an approximate search finds at least [default: 0.95]
    #[arg(long, value_name = "X", requires = "neighbors")]
    recall: Option<f32>,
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
