//! The two ways to drive the schedule: a plugin for Bevy apps, and a blocking engine for everything else.

mod blocking;
mod plugin;

pub use blocking::Engine;
pub use plugin::SpringfieldPlugin;

use bevy_app::SubApp;

use crate::analytics::*;
use crate::layout::{ForceAtlas2, FruchtermanReingold, SpringElectrical};
use crate::schedule::{self, AddAlgorithm, DeviceSource};

/// The schedule with every built-in algorithm.
fn install(app: &mut SubApp, device: DeviceSource) {
    schedule::install(app, device);
    app.add_algorithm::<ForceAtlas2>().add_algorithm::<FruchtermanReingold>().add_algorithm::<SpringElectrical>();
    crate::blas::install(app);
    app.add_algorithm::<Degree>().add_algorithm::<SegmentedReduce>();
    app.add_algorithm::<PageRank>().add_algorithm::<Hits>().add_algorithm::<Eigenvector>().add_algorithm::<Katz>();
    app.add_algorithm::<Betweenness>().add_algorithm::<Closeness>().add_algorithm::<Harmonic>();
    app.add_algorithm::<Bfs>().add_algorithm::<Sssp>().add_algorithm::<AllPairs>().add_algorithm::<SpanningForest>();
    app.add_algorithm::<Components>().add_algorithm::<StrongComponents>();
    app.add_algorithm::<Communities>().add_algorithm::<LabelPropagation>();
    app.add_algorithm::<Core>().add_algorithm::<Triangles>().add_algorithm::<Clustering>();
}
