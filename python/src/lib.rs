//! The native module of `springfield_graph`.
