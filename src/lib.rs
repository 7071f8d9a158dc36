//! A GPU graph engine on `bevy_ecs` and `wgpu`.
//!
//! Graphs, arrays and jobs are entities, and one [schedule] uploads, plans, encodes and reads back for all of them.
//! An [`Engine`] drives that schedule and waits for the result:
//!
//! ```
//! use springfield::prelude::*;
//!
//! let graph = springfield::graph::generate::communities(300, 1)?;
//! let layout = Engine::new().run(&graph, Balanced::default())?;
//! println!("node 0 is at {:?}", layout.positions.row(0));
//! # Ok::<(), springfield::Error>(())
//! ```
//!
//! In a Bevy app, the [`SpringfieldPlugin`] drives it once a frame and never waits:
//!
//! ```
//! use bevy_app::App;
//! use springfield::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugins(SpringfieldPlugin::default());
//! let graph = app.world_mut().spawn(Graph::undirected(3, [(0, 1), (1, 2), (2, 0)])?).id();
//! let job = app.world_mut().spawn((Balanced::default(), OnGraph(graph))).id();
//! while matches!(app.world().get(job), Some(Status::Waiting | Status::Running)) {
//!     app.update();
//! }
//! assert!(app.world().get::<Output<Layout>>(job).is_some());
//! # Ok::<(), springfield::Error>(())
//! ```
//!
//! | module | for |
//! |---|---|
//! | [`graph`], [`io`], [`picture`] | making, reading, writing and drawing graphs, all on the host |
//! | [`layout`] | the force models, and steering them |
//! | [`analytics`] | rankings, centralities, paths, components and communities |
//! | [`neighbors`] | the nearest neighbours of vectors, as a graph |
//! | [`blas`] | dense linear algebra, and a graph's adjacency times a matrix |
//! | [`catalog`] | every kind of job by name, with its options and its columns |
//! | [`scene`] | graphs, jobs and outputs described in RON |
//! | [`entities`] | an app's entities as nodes and edges, and transforms that follow a layout |
//! | `render` | with the feature of that name: drawing, picking and scenes in a Bevy app |
//! | [`schedule`] | jobs and their components, and the [`Algorithm`](schedule::Algorithm) trait |
//! | [`gpu`], [`ops`] | buffers, kernels and parallel building blocks, for an algorithm of your own |

// Proving that wgpu's types are `Sync` goes deeper than the default.
#![recursion_limit = "256"]

pub mod analytics;
pub mod blas;
pub mod catalog;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod describe;
mod engine;
pub mod entities;
mod error;
pub mod gpu;
pub mod graph;
pub mod io;
pub mod layout;
mod memory;
mod message;
pub mod neighbors;
pub mod ops;
mod options;
pub mod picture;
mod plugin;
#[cfg(feature = "render")]
pub mod render;
mod ron_text;
pub mod scene;
pub mod schedule;
mod value;
#[cfg(all(feature = "render", feature = "cli"))]
mod viewer;

pub use engine::{Engine, JobProgress};
pub use error::{Error, Result};
#[doc(no_inline)]
pub use glam;
pub use graph::{Column, Graph, GraphEdits, Table, View, WeightKind};
pub use message::{Message, Setting};
pub use plugin::{SpringfieldPlugin, SpringfieldPlugins, SpringfieldSet};
pub use value::OptionValue;

/// The names that most programs need.
pub mod prelude {
    pub use crate::analytics::{
        AllPairs, Betweenness, Bfs, Closeness, Clustering, Communities, Components, Core, Degree, Eigenvector,
        Harmonic, Hits, Katz, LabelPropagation, PageRank, Ranking, SegmentedReduce, SpanningForest, Sssp,
        StrongComponents, Triangles,
    };
    pub use crate::entities::{
        AtNode, Cells, EdgeFrom, EdgeTo, EdgeWeight, Fit, FollowLayout, LivePositions, NodeOf, Placed, edge,
    };
    pub use crate::layout::{
        Balanced, ForceAtlas2, FruchtermanReingold, Layout, NodeAnchor, Repulsion, SpringElectrical, Steering,
    };
    pub use crate::neighbors::NearestNeighbors;
    #[cfg(feature = "render")]
    pub use crate::render::{
        Appearance, Drawn, EdgeStyle, FullyDrawn, GraphStyles, Highlight, HighlightNodes, HighlightPath, KeepAllInView,
        KeepInView, LiveScene, NoDrag, NodeStyle, Picked, Picking,
    };
    pub use crate::schedule::{
        AddAlgorithm, Array, Failed, Finished, GraphVersion, Inputs, OnGraph, Output, Paused, Progress, Status, Stop,
    };
    pub use crate::{Engine, Graph, GraphEdits, SpringfieldPlugin, WeightKind};
}

/// Compiles the examples of the manual.
#[cfg(all(doctest, feature = "render"))]
#[doc = concat!(include_str!("../README.md"), include_str!("../docs/bevy.md"), include_str!("../docs/interaction.md"))]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../docs/entities.md")]
struct EntitiesManual;

#[cfg(doctest)]
#[doc = concat!(include_str!("../docs/page.md"), include_str!("../docs/web.md"))]
struct PageManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/testing.md")]
struct TestingManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/steering.md")]
struct SteeringManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/editing.md")]
struct EditingManual;

#[cfg(doctest)]
#[doc = concat!(include_str!("../docs/shaping.md"), include_str!("../docs/questions.md"))]
struct StudiesManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/neighbors.md")]
struct NeighborsManual;

#[cfg(doctest)]
#[doc = include_str!("../docs/print.md")]
struct PrintManual;

#[cfg(doctest)]
#[doc = concat!(include_str!("../docs/maps.md"), include_str!("../docs/panels.md"))]
struct FiguresManual;
