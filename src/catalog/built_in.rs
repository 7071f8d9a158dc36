//! The list of the built-in jobs. A line here puts one in the engine, in scenes, on the command line, in the viewer
//! and in Bevy's reflection.

use crate::describe::{Category, JobKind, JobType};
use crate::options::Listed;
use crate::{analytics, blas, layout, neighbors};

macro_rules! built_in {
    ($($category:ident from $module:ident { $($job:ident),* $(,)? })*) => {
        $($(impl Listed for $module::$job {})*)*

        pub(super) fn job_types() -> Vec<JobType> {
            vec![$($(JobKind::<$module::$job>::built_in(stringify!($job), Category::$category),)*)*]
        }

        /// Lets inspectors and Bevy's own scenes see the options of jobs.
        #[cfg(feature = "render")]
        pub(crate) fn register_types(app: &mut bevy_app::App) {
            use bevy::prelude::{ReflectComponent, ReflectDefault};
            $($(app.register_type::<$module::$job>()
                .register_type_data::<$module::$job, ReflectComponent>()
                .register_type_data::<$module::$job, ReflectDefault>();)*)*
        }
    };
}

built_in! {
    // The first is the default.
    Layout from layout {
        Balanced,
        ForceAtlas2,
        FruchtermanReingold,
        SpringElectrical,
    }
    Measure from analytics {
        Degree,
        PageRank,
        Hits,
        Eigenvector,
        Katz,
        Betweenness,
        Closeness,
        Harmonic,
        Bfs,
        Sssp,
        AllPairs,
        SpanningForest,
        Components,
        StrongComponents,
        Communities,
        LabelPropagation,
        Core,
        Triangles,
        Clustering,
    }
    Operator from analytics {
        SegmentedReduce,
        Summarize,
    }
    Operator from layout {
        MeasureQuality,
    }
    Operator from neighbors {
        NearestNeighbors,
    }
    Operator from blas {
        Asum, Axpy, Dot, Iamax, Nrm2, Rot, Rotm, Scal,
        Gemv, Ger, Symv, Syr, Syr2, Trmv, Trsv,
        Gemm, Gemmtr, Symm, Syr2k, Syrk, Trmm, Trsm,
        Spmm, Submatrix,
    }
}
