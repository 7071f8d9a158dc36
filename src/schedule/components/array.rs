//! Vectors and matrices as entities, and how jobs name them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use crate::gpu::Buffer;
use crate::{Error, Result};

/// A row-major matrix of `f32` on the host. A vector has one column. It is cheap to clone.
#[derive(Component, Clone, Debug, PartialEq)]
pub struct Array {
    values: Arc<Vec<f32>>,
    columns: usize,
}

impl Array {
    /// One value per row.
    pub fn vector(values: Vec<f32>) -> Self {
        Self { values: Arc::new(values), columns: 1 }
    }

    /// Rows of `columns` values each, one after another.
    pub fn matrix(values: Vec<f32>, columns: usize) -> Result<Self> {
        Self::shared(Arc::new(values), columns)
    }

    pub(crate) fn shared(values: Arc<Vec<f32>>, columns: usize) -> Result<Self> {
        check_shape(values.len(), columns)?;
        Ok(Self { values, columns })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// All values, row after row.
    pub fn values(&self) -> &[f32] {
        &self.values
    }

    /// All values, which are copied only if a clone still has them.
    pub fn into_values(self) -> Vec<f32> {
        Arc::unwrap_or_clone(self.values)
    }

    /// One row, or none past the end.
    pub fn row(&self, row: usize) -> Option<&[f32]> {
        self.values.chunks_exact(self.columns).nth(row)
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.values, &other.values)
    }
}

/// The values that an entity's [`DeviceArray`] has, which may be older than its [`Array`].
#[derive(Component)]
pub(crate) struct Uploaded(pub Array);

fn check_shape(len: usize, columns: usize) -> Result<()> {
    if columns == 0 || !len.is_multiple_of(columns) {
        return Err(Error::invalid("columns", format!("{len} values do not make rows of {columns}")));
    }
    Ok(())
}

/// A row-major matrix of `f32` on the device. An [`Array`] gains one when a job first reads it, and a job that
/// [provides](crate::schedule::Plan::provide) one gains it on finishing.
#[derive(Component, Clone, Debug)]
pub struct DeviceArray {
    buffer: Buffer<f32>,
    columns: usize,
}

impl DeviceArray {
    /// `buffer` as rows of `columns` values each.
    pub fn new(buffer: Buffer<f32>, columns: usize) -> Result<Self> {
        check_shape(buffer.len(), columns)?;
        Ok(Self { buffer, columns })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.buffer.len() / self.columns
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// All values, row after row.
    pub fn buffer(&self) -> &Buffer<f32> {
        &self.buffer
    }
}

/// The arrays that a job reads, by the names that its algorithm gives them. Each is an entity with an [`Array`], or
/// another job, which must finish first.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs(pub(crate) BTreeMap<String, Entity>);

impl Inputs {
    /// Adds the input `name`.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, array: Entity) -> Self {
        self.0.insert(name.into(), array);
        self
    }

    pub(crate) fn entities(&self) -> impl Iterator<Item = Entity> + Clone {
        self.0.values().copied()
    }
}
