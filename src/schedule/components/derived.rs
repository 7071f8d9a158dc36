//! What an algorithm uploads from a graph beside its views, and keeps there for its next job.

use std::any::Any;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::Result;

/// At most one value of each type. Clones share them.
#[derive(Clone, Default)]
pub(crate) struct Derived(Arc<Mutex<Vec<Arc<dyn Any + Send + Sync>>>>);

impl Derived {
    pub(crate) fn get_or_make<T: Send + Sync + 'static>(&self, make: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let find = |all: &[Arc<dyn Any + Send + Sync>]| all.iter().find_map(|value| value.clone().downcast().ok());
        if let Some(known) = find(&self.0.lock()) {
            return Ok(known);
        }
        // The lock is not held meanwhile, so another job may get there first.
        let (made, mut all) = (Arc::new(make()?), self.0.lock());
        Ok(find(&all).unwrap_or_else(|| {
            all.push(made.clone());
            made
        }))
    }
}
