//! How work on another thread learns that nobody wants it any more.

use std::sync::{Arc, Weak};

/// Dropping it cancels its tokens.
#[derive(Debug, Default)]
pub(crate) struct CancelGuard(Arc<()>);

/// The default one is never cancelled.
#[derive(Clone, Debug, Default)]
pub(crate) struct CancelToken(Option<Weak<()>>);

impl CancelGuard {
    pub(crate) fn token(&self) -> CancelToken {
        CancelToken(Some(Arc::downgrade(&self.0)))
    }

    pub(crate) fn gave(&self, token: &CancelToken) -> bool {
        token.0.as_ref().is_some_and(|token| token.as_ptr() == Arc::as_ptr(&self.0))
    }

    /// How many of its tokens there are.
    pub(crate) fn tokens(&self) -> usize {
        Arc::weak_count(&self.0)
    }
}

impl CancelToken {
    pub(crate) fn is_cancelled(&self) -> bool {
        self.0.as_ref().is_some_and(|guard| guard.strong_count() == 0)
    }
}
