//! The schedule with every built-in algorithm, and a blocking engine that drives it.

mod blocking;

pub use blocking::Engine;

use bevy_app::SubApp;

use crate::analytics::*;
use crate::layout::{ForceAtlas2, FruchtermanReingold, SpringElectrical};
use crate::schedule::{self, AddAlgorithm};

pub(crate) fn install(app: &mut SubApp) {
    schedule::install(app);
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
