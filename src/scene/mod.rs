//! Scenes: graphs, the jobs to run on them and the files to write, as RON text.
//!
//! ```
//! use springfield::scene::{Registry, Scene};
//!
//! let text = r#"Scene(
//!     graphs: { "grid": Lattice(side: 8) },
//!     jobs: [(name: "map", run: ForceAtlas2(iterations: 20))],
//! )"#;
//! let report = Scene::parse(text, &Registry::default())?.run(|_event| {})?;
//! assert_eq!(report.jobs[0].iterations, 20);
//! # Ok::<(), springfield::Error>(())
//! ```
//!
//! An algorithm of your own joins through a [`JobKind`] in the [`Registry`].

mod array;
mod cache;
mod check;
mod columns;
mod compute;
mod device;
mod document;
mod edge_columns;
mod explain;
mod filters;
mod graph;
mod in_memory;
mod job;
#[cfg(feature = "render")]
pub(crate) mod live;
mod load;
mod loader;
mod maps;
mod marks;
#[cfg(feature = "render")]
pub(crate) mod measures;
mod needed;
mod output;
mod panels;
mod parse;
mod positions;
mod report;
mod results;
mod run;
mod session;
mod summary;
mod write;

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

#[cfg(all(feature = "render", feature = "cli"))]
pub(crate) use check::check_saves;
#[cfg(feature = "render")]
pub(crate) use columns::{claim_input_columns, input_column};
pub(crate) use document::Document;
pub use in_memory::{Figure, FigureInputs, filter};
pub use report::{Event, JobReport, Report};
pub use session::Session;
#[cfg(feature = "cli")]
pub(crate) use {
    array::{ArraySource, positions_of},
    graph::{Family, GraphSource, Origin},
    job::{Input, Job},
    loader::Loader,
    output::{Content, Output},
    positions::{axes, packed},
    run::{Outcome, run},
    summary::{SummaryFormat, SummaryOptions},
};

pub use crate::catalog::{JobKind, Registry};
use crate::{Engine, Error, Result};

const MAX_BYTES: u64 = 1 << 20;

/// A whole piece of work, checked and ready to run. It displays as RON.
#[derive(Clone)]
pub struct Scene {
    pub(crate) document: Document,
}

impl Scene {
    /// Reads a scene file. The paths of its inputs are relative to the file's folder.
    pub fn load(path: impl AsRef<Path>, registry: &Registry) -> Result<Self> {
        let (path, mut bytes) = (path.as_ref(), Vec::new());
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::io(path, error))?;
        let mut scene = Self::decode(&bytes, path, registry)?;
        scene.document.path = Some(path.to_owned());
        Ok(scene)
    }

    /// The scene that the file at `path` holds as `bytes`.
    pub(crate) fn decode(bytes: &[u8], path: &Path, registry: &Registry) -> Result<Self> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Error::parse(path, None, "a scene is at most 1 MiB; keep large graphs in files of their own"));
        }
        match encoding_rs::UTF_8.decode(bytes) {
            (_, _, true) => Err(Error::parse(path, None, "this is not UTF-8 text; save the scene as UTF-8")),
            (text, ..) => Ok(Self { document: parse::parse(&text, path, registry)? }),
        }
    }

    /// Reads a scene from text. The paths of its inputs are relative to the working directory.
    pub fn parse(text: &str, registry: &Registry) -> Result<Self> {
        Ok(Self { document: parse::parse(text, Path::new("scene"), registry)? })
    }

    /// Runs the jobs and writes the outputs. If it needs a device, it opens the fastest one while it reads.
    pub fn run(&self, mut observer: impl FnMut(Event<'_>)) -> Result<Report> {
        Ok(run::run(&self.document, None, &|| false, &mut observer)?.report)
    }

    /// As [`run`](Self::run), on an engine of yours. The scene leaves nothing behind in it.
    pub fn run_on(&self, engine: &mut Engine, mut observer: impl FnMut(Event<'_>)) -> Result<Report> {
        run::run_on(&self.document, engine, &mut observer)
    }

    /// Plans the jobs and describes the schedule's sets and systems, what each job chose, and the dispatches of its
    /// step. Only jobs that feed others are run, and nothing is written. The text is for people, and may change.
    pub fn explain(&self, engine: &mut Engine) -> Result<String> {
        explain::explain(&self.document, engine)
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.document, formatter)
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
