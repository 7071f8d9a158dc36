//! The built-in kinds of job. One entry here puts an algorithm in scenes and, with its flags, on the command line.

use super::{JobKind, Registry};
use crate::Column;
use crate::analytics::{Degree, Eigenvector, Hits, Katz, PageRank, SegmentedReduce};
use crate::layout::{ForceAtlas2, FruchtermanReingold, SpringElectrical};
use crate::schedule::Array;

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
            .column("weighted_degree", |degrees, _| numbers(&degrees.weighted_degree)),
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

    macro_rules! add {
        ($($job:ident),*) => { registry$(.add(JobKind::<crate::blas::$job>::new(stringify!($job))))* };
    }
    crate::blas::with_all_jobs!(add);
}

fn numbers(array: &Array) -> Column {
    Column::from_numbers(array.values().iter().copied())
}

fn counts(values: &[u32]) -> Column {
    Column::from_numbers(values.iter().copied())
}

#[cfg(feature = "cli")]
pub(crate) use flags::{Flags, NoFields, Role};

#[cfg(feature = "cli")]
mod flags {
    use crate::options::Field;
    use crate::scene::{print, record};

    /// Where a kind appears on the command line.
    #[derive(Clone, Copy, PartialEq)]
    pub(crate) enum Role {
        /// `layout --model NAME`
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

    /// Serves an algorithm without options. One declared through `options!` has its own `FIELDS`, which wins.
    pub(crate) trait NoFields {
        const FIELDS: &[Field] = &[];
    }

    impl<A> NoFields for A {}

    impl Flags {
        pub(super) fn of<A>(role: Role, fields: &'static [Field]) -> Self
        where
            A: Default + serde::Serialize + serde::de::DeserializeOwned,
        {
            Self { role, fields, defaults: || print::fields(&A::default()), choices: record::choices::<A> }
        }
    }
}
