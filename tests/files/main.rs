//! Reading, writing, filtering and converting graphs. None of this needs a GPU.

#[cfg(feature = "cli")]
mod binary_damage;
#[cfg(feature = "cli")]
mod columnar;
#[path = "../common/mod.rs"]
mod common;
mod filters;
mod foreign_formats;
mod formats;
mod limits;
mod many_rows;
mod mutations;
mod networkx;
mod node_tables;
mod positions;
mod round_trips;
mod samples;
mod shaping;
mod shared_data;
#[cfg(feature = "cli")]
mod sparse_matrices;
mod tables;
mod typed_tables;
#[cfg(feature = "cli")]
mod vectors;
mod weights;
#[cfg(feature = "cli")]
mod workbooks;
mod writing;

use std::path::PathBuf;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use springfield::io::{self, Loaded, ReadOptions};
use springfield::{Column, Graph, WeightKind};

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

/// One of the files that `make_binary.py` writes.
#[cfg(feature = "cli")]
fn binary(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "files", "binary", name].iter().collect()
}

#[cfg(feature = "cli")]
#[track_caller]
fn open(name: &str) -> Loaded {
    io::read(binary(name), &ReadOptions::default()).unwrap()
}

#[cfg(feature = "cli")]
fn notes(loaded: &Loaded) -> String {
    loaded.summary.notes.iter().map(|note| format!("{note}\n")).collect()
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

fn runner(cases: u32) -> TestRunner {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift))
}

/// Tests the same values on every run, and shrinks one that fails. `SPRINGFIELD_MUTATIONS` sets how many.
#[track_caller]
fn for_all<S: Strategy>(cases: u32, values: S, test: impl Fn(S::Value)) {
    let cases = std::env::var("SPRINGFIELD_MUTATIONS").map_or(cases, |cases| cases.parse().unwrap());
    let test = |value| {
        test(value);
        Ok(())
    };
    if let Err(failure) = runner(cases).run(&values, test) {
        panic!("{failure}");
    }
}

/// The same `count` values on every run, for a test that needs them all at once.
fn examples<S: Strategy>(count: usize, values: S) -> Vec<S::Value> {
    let mut runner = runner(1);
    (0..count).map(|_| values.new_tree(&mut runner).unwrap().current()).collect()
}

/// A member of the load summary, as it serializes.
fn reported(loaded: &Loaded, name: &str) -> serde_json::Value {
    serde_json::to_value(&loaded.summary).unwrap()[name].take()
}

/// The weights, if they are of this kind.
fn weights_of(graph: &Graph, kind: WeightKind) -> Option<&[f32]> {
    graph.weights().filter(|_| graph.weight_kind() == Some(kind))
}
