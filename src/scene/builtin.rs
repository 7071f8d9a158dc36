//! The built-in kinds of job. One entry here puts an algorithm in scenes and, with its flags, on the command line.

use rayon::prelude::*;

use super::{JobKind, Registry};
use crate::analytics::*;
use crate::graph::{round_to_digits, spell};
use crate::layout::{ForceAtlas2, FruchtermanReingold, SpringElectrical};
use crate::schedule::{Algorithm, Array};
use crate::{Column, Graph};

/// A kind under its type's name. With a [`Role`], its fields become flags too.
macro_rules! kind {
    ($algorithm:ident) => {
        JobKind::<$algorithm>::new(stringify!($algorithm))
    };
    ($algorithm:ident, $role:ident) => {{
        #[cfg_attr(not(feature = "cli"), expect(unused_mut))]
        let mut kind = kind!($algorithm);
        #[cfg(feature = "cli")]
        {
            kind.0.flags = Some(Flags::of::<$algorithm>(Role::$role, $algorithm::FIELDS));
        }
        kind
    }};
}

pub(super) fn register(registry: &mut Registry) {
    // The first model is the default one.
    registry.add(kind!(ForceAtlas2, Model).positions());
    registry.add(kind!(FruchtermanReingold, Model).positions());
    registry.add(kind!(SpringElectrical, Model).positions());

    registry.add(
        kind!(Degree, Measure)
            .values(|degrees, _| counts(&degrees.degree))
            .column("in_degree", |degrees, _| counts(&degrees.in_degree))
            .column("out_degree", |degrees, _| counts(&degrees.out_degree))
            .column("weighted_degree", |degrees, _| doubles(&degrees.exact_weighted_degree)),
    );
    registry.add(kind!(PageRank, Measure).values(|ranking, _| numbers(&ranking.scores)));
    registry.add(
        kind!(Hits, Measure)
            .column("hub", |hits, _| numbers(&hits.hubs))
            .column("authority", |hits, _| numbers(&hits.authorities)),
    );
    registry.add(kind!(Eigenvector, Measure).values(|ranking, _| numbers(&ranking.scores)));
    registry.add(kind!(Katz, Measure).values(|ranking, _| numbers(&ranking.scores)));
    registry.add(kind!(SegmentedReduce).values(|values, _| numbers(values)));

    registry.add(kind!(Betweenness, Measure).values(|result, _| centralities(result)).can_sample());
    registry.add(kind!(Closeness, Measure).values(|result, _| centralities(result)).can_sample());
    registry.add(kind!(Harmonic, Measure).values(|result, _| centralities(result)).can_sample());
    registry.add(
        kind!(Bfs, Measure)
            .values(|found, _| Column::from_numbers(found.hops.iter().map(|hops| hops.map_or(f64::NAN, f64::from))))
            .column("bfs_parent", |found, graph| ids(graph, found.parents.iter().copied()))
            .of_ids(),
    );
    registry.add(
        kind!(Sssp, Measure)
            .values(|found, _| doubles(&found.exact()))
            .column("sssp_parent", |found, graph| ids(graph, found.parents.iter().copied()))
            .of_ids(),
    );
    registry.add(kind!(AllPairs, Measure).on_graph());
    registry.add(
        kind!(SpanningForest, Measure)
            .ignores_direction()
            .edge_values(|forest, _| Column::from_numbers(forest.in_forest.iter().copied()))
            .remark(|forest| format!("total weight {}", spell(forest.weight, false))),
    );
    registry.add(partition(kind!(Components, Measure).ignores_direction(), ["component", "components"]));
    registry.add(partition(kind!(StrongComponents, Measure), ["strong component", "strong components"]));
    registry.add(partition(kind!(Communities, Measure).ignores_direction(), ["community", "communities"]));
    registry.add(
        kind!(LabelPropagation, Measure)
            .ignores_direction()
            .groups(|found, graph| ids(graph, found.labels.iter().copied().map(Some)))
            .of_ids(),
    );
    registry.add(kind!(Core, Measure).ignores_direction().values(|found, _| counts(&found.cores)));
    registry.add(
        kind!(Triangles, Measure)
            .ignores_direction()
            .values(|found, _| Column::from_numbers(found.triangles.iter().map(|&count| count as f64)))
            .remark(|found| format!("{} in all", found.total)),
    );
    registry.add(kind!(Clustering, Measure).values(|result, _| numbers(&result.scores)));

    macro_rules! add {
        ($($job:ident),*) => { registry$(.add(JobKind::<crate::blas::$job>::new(stringify!($job))))* };
    }
    crate::blas::with_all_jobs!(add);
}

fn partition<A>(kind: JobKind<A>, [one, many]: [&'static str; 2]) -> JobKind<A>
where
    A: Algorithm<Output = Partition> + serde::de::DeserializeOwned,
{
    kind.groups(|partition, _| counts(&partition.labels)).remark(move |Partition { count, modularity, .. }| {
        let modularity = modularity.map(|modularity| format!(", modularity {modularity:.4}")).unwrap_or_default();
        format!("{count} {}{modularity}", if *count == 1 { one } else { many })
    })
}

fn ids(graph: &Graph, nodes: impl Iterator<Item = Option<u32>>) -> Column {
    Column::from_text(nodes.map(|node| node.map(|node| graph.id(node)).unwrap_or_default()))
}

fn numbers(array: &Array) -> Column {
    Column::from_numbers(array.values().iter().copied())
}

fn doubles(values: &[f64]) -> Column {
    Column::from_numbers(values.iter().copied())
}

/// With no more digits than are right. A whole `f32` would be spelled with all of its own.
fn centralities(found: &Scores) -> Column {
    doubles(&match &found.doubles {
        Some(scores) => scores.par_iter().map(|&score| round_to_digits(score, 10)).collect::<Vec<_>>(),
        None => found.scores.values().par_iter().map(|&score| round_to_digits(score.into(), 7)).collect(),
    })
}

fn counts(values: &[u32]) -> Column {
    Column::from_numbers(values.iter().copied())
}

#[cfg(feature = "cli")]
pub(crate) use flags::{Flags, Role};

#[cfg(feature = "cli")]
mod flags {
    use crate::options::Field;
    use crate::scene::{print, record};

    /// Where a kind appears on the command line.
    #[derive(Clone, Copy, PartialEq)]
    pub(crate) enum Role {
        /// The model of `layout`
        Model,
        /// `analyze GRAPH NAME`
        Measure,
    }

    #[derive(Clone, Copy)]
    pub(crate) struct Flags {
        pub role: Role,
        pub fields: &'static [Field],
        /// Each field's default, in RON.
        pub defaults: fn() -> Vec<(String, String)>,
        /// The variants that a field takes, if it is an enum.
        pub choices: fn(Option<&str>) -> Vec<String>,
    }

    impl Flags {
        pub(super) fn of<A>(role: Role, fields: &'static [Field]) -> Self
        where
            A: Default + serde::Serialize + serde::de::DeserializeOwned,
        {
            Self { role, fields, defaults: || print::fields(&A::default()), choices: record::choices::<A> }
        }
    }
}
