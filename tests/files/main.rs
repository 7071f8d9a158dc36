//! Reading, writing, filtering and converting graphs. None of this needs a GPU.

#[path = "../common/mod.rs"]
mod common;
mod filters;
mod foreign_formats;
mod formats;
mod limits;
mod mutations;
mod networkx;
mod node_tables;
mod positions;
mod round_trips;
mod samples;
mod shared_data;
mod tables;
mod weights;
mod writing;

use std::path::PathBuf;

use springfield::io::{self, Loaded, ReadOptions};
use springfield::{Column, Graph};

fn try_read(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> springfield::Result<Loaded> {
    io::read_from(bytes.as_ref(), "input", options)
}

#[track_caller]
fn read(bytes: impl AsRef<[u8]>) -> Loaded {
    try_read(bytes, &ReadOptions::default()).unwrap()
}

#[track_caller]
fn assert_refused(bytes: impl AsRef<[u8]>, expected: &str) {
    assert_fails(try_read(bytes, &ReadOptions::default()), expected);
}

#[track_caller]
fn assert_fails<T: std::fmt::Debug>(result: springfield::Result<T>, expected: &str) {
    let message = result.expect_err(expected).to_string();
    assert!(message.contains(expected), "{message:?} does not say {expected:?}");
}

fn ids(graph: &Graph) -> Vec<String> {
    (0..graph.node_count() as u32).map(|node| graph.id(node).into_owned()).collect()
}

/// The edges as `a>b:2 b>c:1`, with `-` in an undirected graph.
fn edges(graph: &Graph) -> String {
    let link = if graph.is_directed() { '>' } else { '-' };
    let describe = |(edge, &[source, target]): (usize, &[u32; 2])| {
        let weight = graph.weights().map_or(String::new(), |weights| format!(":{}", weights[edge]));
        format!("{}{link}{}{weight}", graph.id(source), graph.id(target))
    };
    graph.edges().iter().enumerate().map(describe).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn cells(column: Option<&Column>) -> Vec<String> {
    let column = column.expect("the column exists");
    (0..column.len()).map(|row| column.text(row).unwrap_or_default().into_owned()).collect()
}

/// A folder that is removed after the test.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn file(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }
}

/// A seeded xorshift generator.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        (self.0 >> 11) as usize % bound
    }
}
