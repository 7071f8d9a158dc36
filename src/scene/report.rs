//! What a scene tells while it runs, and afterwards.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Serialize, Serializer};

use crate::Graph;
use crate::io::Summary;
use crate::message::Message;
use crate::schedule::{Progress, Stop};

pub(crate) type Observer<'o> = &'o mut dyn FnMut(Event<'_>);

/// Something that happens while a scene runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A graph was read or generated.
    #[non_exhaustive]
    Loaded {
        /// Its name in the scene.
        name: &'a str,
        /// The graph, before any filter.
        graph: &'a Graph,
        /// How its file was understood, if it has one.
        summary: Option<&'a Summary>,
    },
    /// Vectors were read, whose graph a job is about to make.
    #[non_exhaustive]
    Vectors {
        /// How many there are.
        rows: usize,
        /// The length of each.
        dimensions: usize,
    },
    /// A graph went through its filters.
    #[non_exhaustive]
    Filtered {
        /// Its name in the scene.
        name: &'a str,
        /// What is left of it.
        graph: &'a Graph,
    },
    /// A job's result depends on the direction of the edges, which the graph's file does not state.
    #[non_exhaustive]
    DirectionAssumed {
        /// The job's name.
        job: &'a str,
    },
    /// The jobs are about to start on this adapter.
    Adapter(&'a wgpu::AdapterInfo),
    /// The first job that has not finished has come this far.
    #[non_exhaustive]
    Progress {
        /// The job's name.
        job: &'a str,
        /// Its limit is 0 until it runs.
        progress: Progress,
        /// How much of its work is done, from 0 to 1, for a job whose iterations do not tell.
        share_done: Option<f32>,
    },
    /// A job finished.
    Finished(&'a JobReport),
    /// A file was written.
    Written(&'a Path),
    /// Something that the user should know, in one sentence.
    Note(&'a Message),
}

/// How a scene ran.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The adapter's name, if one was used.
    pub adapter: Option<String>,
    /// If that is a software driver and the machine has a GPU, [what keeps it from use](crate::gpu::Gpu::unusable).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unusable_gpu: Option<String>,
    pub(super) seconds: Seconds,
    /// The jobs, in the scene's order, after any that filters ran.
    pub jobs: Vec<JobReport>,
}

/// Wall-clock time. `device` passes alongside `read`, and the others follow one another.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Seconds {
    /// Reading, generating and filtering.
    pub read: f64,
    /// Opening the device.
    pub device: f64,
    /// Until the first job runs: building and uploading its graph, planning and compiling.
    pub upload: f64,
    /// From then until the last job's result is on the host.
    pub compute: f64,
    /// Drawing and writing the outputs.
    pub write: f64,
}

/// How one job ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct JobReport {
    /// Its name in the scene.
    pub name: String,
    /// The iterations of its last phase.
    pub iterations: u32,
    /// Why it stopped.
    pub stop: Stop,
    /// Its time on the device, in milliseconds.
    pub gpu_ms: f64,
    /// A few words about the result, for the kinds that have some.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remark: Option<String>,
    /// Numbers about the whole result, such as `modularity`.
    #[serde(flatten, serialize_with = "counts_as_integers")]
    pub figures: BTreeMap<&'static str, f64>,
}

fn counts_as_integers<S: Serializer>(figures: &BTreeMap<&str, f64>, serializer: S) -> Result<S::Ok, S::Error> {
    let number = |value: f64| -> serde_json::Value {
        if f64::from(value as u32) == value { (value as u32).into() } else { value.into() }
    };
    serializer.collect_map(figures.iter().map(|(name, &value)| (name, number(value))))
}
