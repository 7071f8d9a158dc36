//! An algorithm, its options and its output, each behind a trait object, so that one code serves every kind of job.

use std::sync::Arc;

use bevy_app::SubApp;
use bevy_ecs::prelude::*;
use serde::de::DeserializeOwned;

use crate::describe::{Description, Values};
use crate::options::Options;
use crate::ron_text::{Parsed, Record};
use crate::schedule::{AddAlgorithm, Algorithm, Array, Output};
use crate::{Error, Graph, OptionValue, Result};

/// Options by name.
pub(super) type Settings<'a> = [(&'a str, OptionValue)];

pub(super) trait DynKind: Send + Sync {
    fn install(&self, app: &mut SubApp);
    fn parse<'a>(&self, record: &Record<'a>) -> Parsed<'a, Arc<dyn DynOptions>>;
    fn configure(&self, settings: &Settings) -> Result<Arc<dyn DynOptions>>;
    fn output(&self, job: EntityRef) -> Option<Arc<dyn DynOutput>>;
}

pub(super) trait DynOptions: Send + Sync {
    fn get(&self, name: &str) -> Option<OptionValue>;
    fn validate(&self) -> Result<()>;
    fn has_views(&self) -> bool;
    fn insert(&self, job: &mut EntityWorldMut);
    #[cfg(feature = "render")]
    fn remove(&self, job: &mut EntityWorldMut);
}

pub(super) trait DynOutput: Send + Sync {
    fn read(&self, reader: usize, graph: &Graph) -> Values;
    fn remark(&self) -> Option<String>;
    fn array(&self) -> Option<Array>;
    fn doubles(&self) -> Option<&[f64]>;
    fn keeps_apart(&self) -> bool;
}

/// What differs between a built-in algorithm, which has a schema, and one that only derives serde's traits.
pub(super) struct TypedKind<A: Algorithm> {
    description: Arc<Description<A::Output>>,
    install: fn(&mut SubApp),
    configure: fn(&Settings) -> Result<A>,
    get: fn(&A, &str) -> Option<OptionValue>,
}

impl<A: Algorithm + DeserializeOwned> TypedKind<A> {
    pub(super) fn with_schema(description: Description<A::Output>) -> Self
    where
        A: Options + PartialEq,
    {
        let configure = |settings: &Settings| {
            let mut options = A::default();
            settings.iter().try_for_each(|(name, value)| options.set_option(name, value)).map(|()| options)
        };
        Self {
            description: description.into(),
            install: |app| _ = app.compare_options::<A>(),
            configure,
            get: A::option,
        }
    }

    pub(super) fn with_serde(description: Description<A::Output>) -> Self {
        let configure = |settings: &Settings| {
            let texts: Vec<_> = settings.iter().map(|(_, value)| value.to_string()).collect();
            let record = Record::of("", settings.iter().zip(&texts).map(|((name, _), text)| (*name, text.as_str())));
            record.rest().map_err(|fault| Error::invalid(record.field_at(&fault).unwrap_or(A::NAME), fault.reason))
        };
        Self {
            description: description.into(),
            install: |app| _ = app.add_algorithm::<A>(),
            configure,
            get: |_, _| None,
        }
    }
}

impl<A: Algorithm + DeserializeOwned> DynKind for TypedKind<A> {
    fn install(&self, app: &mut SubApp) {
        (self.install)(app);
    }

    fn parse<'a>(&self, record: &Record<'a>) -> Parsed<'a, Arc<dyn DynOptions>> {
        Ok(Arc::new(TypedOptions { options: record.rest()?, get: self.get }))
    }

    fn configure(&self, settings: &Settings) -> Result<Arc<dyn DynOptions>> {
        Ok(Arc::new(TypedOptions { options: (self.configure)(settings)?, get: self.get }))
    }

    fn output(&self, job: EntityRef) -> Option<Arc<dyn DynOutput>> {
        let output = job.get::<Output<A::Output>>()?.clone();
        Some(Arc::new(TypedOutput::<A> { output, description: self.description.clone() }))
    }
}

struct TypedOptions<A> {
    options: A,
    get: fn(&A, &str) -> Option<OptionValue>,
}

impl<A: Algorithm> DynOptions for TypedOptions<A> {
    fn get(&self, name: &str) -> Option<OptionValue> {
        (self.get)(&self.options, name)
    }

    fn validate(&self) -> Result<()> {
        self.options.validate()
    }

    fn has_views(&self) -> bool {
        !self.options.views().is_empty()
    }

    fn insert(&self, job: &mut EntityWorldMut) {
        job.insert(self.options.clone());
    }

    #[cfg(feature = "render")]
    fn remove(&self, job: &mut EntityWorldMut) {
        job.remove::<A>();
    }
}

struct TypedOutput<A: Algorithm> {
    output: Output<A::Output>,
    description: Arc<Description<A::Output>>,
}

impl<A: Algorithm> DynOutput for TypedOutput<A> {
    fn read(&self, reader: usize, graph: &Graph) -> Values {
        self.description.readers[reader](&self.output, graph)
    }

    fn remark(&self) -> Option<String> {
        self.description.remark.as_ref().map(|remark| remark(&self.output))
    }

    fn array(&self) -> Option<Array> {
        A::host_array(&self.output)
    }

    fn doubles(&self) -> Option<&[f64]> {
        (self.description.doubles)(&self.output)
    }

    fn keeps_apart(&self) -> bool {
        (self.description.keeps_apart)(&self.output)
    }
}
