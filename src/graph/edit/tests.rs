//! Edits against a plain model.
