//! Lets inspectors and Bevy's own scenes see the options of jobs.

use bevy::ecs::reflect::ReflectComponent;
use bevy::prelude::{App, ReflectDefault};

use crate::analytics::*;
use crate::blas::*;
use crate::layout::{ForceAtlas2, FruchtermanReingold, SpringElectrical};

pub(super) fn register(app: &mut App) {
    macro_rules! jobs {
        ($($job:ident),*) => {
            app$(.register_type::<$job>()
                .register_type_data::<$job, ReflectComponent>()
                .register_type_data::<$job, ReflectDefault>())*
        };
    }
    jobs!(ForceAtlas2, FruchtermanReingold, SpringElectrical, PageRank, Hits, Eigenvector, Katz);
    jobs!(Betweenness, Closeness, Harmonic, Bfs, Sssp, AllPairs, SpanningForest, Components, StrongComponents);
    jobs!(Communities, LabelPropagation, Core, Triangles, Clustering, Degree, SegmentedReduce);
    with_all_jobs!(jobs);
}
