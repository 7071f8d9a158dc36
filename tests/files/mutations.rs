//! Damaged files give a graph or an error, never a panic. `SPRINGFIELD_MUTATIONS` sets the number for each sample.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use springfield::io::{self, Format, ReadOptions, WriteOptions};
use springfield::scene::{Registry, Scene};

use crate::formats::npy;
use crate::round_trips::DOCUMENTS;
use crate::{Folder, edges, for_all, read, samples, try_read};

const SIGNS: &str = "\"'\\\n\r\t ,;:#%*&<>[]{}()-01é\u{feff}";
const WORDS: [&str; 6] = ["nan", "1e999", "4294967296", "18446744073709551615", "// ", "/*"];

/// The sample after up to four edits, each of which takes some bytes out at one place and puts others in.
fn damaged(sample: &[u8]) -> impl Strategy<Value = Vec<u8>> {
    let pieces = SIGNS.split_inclusive(|_| true).chain(WORDS).map(|piece| piece.as_bytes().to_vec());
    let (sample, copied) = (sample.to_vec(), sample.to_vec());
    let copy = move |(start, length)| copied.iter().skip(start).take(length).copied().collect::<Vec<u8>>();
    let edit = prop_oneof![
        1 => Just((usize::MAX, Vec::new())),
        2 => (0..12usize, Just(Vec::new())),
        2 => (Just(0usize), (0..sample.len(), 0..40usize).prop_map(copy)),
        1 => (Just(1usize), vec(any::<u8>(), 1)),
        6 => (0..2usize, select(pieces.collect::<Vec<_>>())),
    ];
    vec((any::<Index>(), edit), 1..5).prop_map(move |edits| {
        let mut bytes = sample.clone();
        for (start, (removed, new)) in edits {
            let start = start.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start.saturating_add(removed)), new);
        }
        bytes
    })
}

#[test]
fn a_damaged_graph_is_refused_or_survives_being_written() {
    let arrays = [npy("<i2", "False", "(3, 2)", &[1; 12]), npy(">f4", "True", "(2, 2)", &[63; 16])];
    for sample in samples::ALL.map(str::as_bytes).into_iter().chain(arrays.iter().map(Vec::as_slice)) {
        let plain = ReadOptions::default();
        let formats = [&DOCUMENTS[..], &[Format::Csv, Format::Tsv]].concat();
        let choices = vec![
            plain.clone().format(read(sample).summary.format.unwrap()),
            plain.clone().directed(false),
            plain.clone().format(Format::AdjacencyList),
            plain,
        ];
        for_all(500, (damaged(sample), select(choices), select(formats)), |(bytes, options, format)| {
            let graph = match try_read(bytes, &options) {
                Ok(loaded) if loaded.graph.node_count() < 1000 => loaded.graph,
                Ok(_) => return,
                Err(error) => {
                    return assert!(
                        error.to_string().contains("input") || error.to_string().contains("weights"),
                        "{error}"
                    );
                }
            };

            let mut written = Vec::new();
            io::write_graph_to(&mut written, &graph, &WriteOptions::default().format(format)).unwrap();
            let options = ReadOptions::default().directed(graph.is_directed()).no_weights(graph.weights().is_none());
            // XML has no control characters, and a table no empty ids.
            let is_writable =
                !edges(&graph).contains(|character: char| character.is_control()) && graph.index_of("").is_none();
            match try_read(&written, &options) {
                Ok(copy) if is_writable => assert_eq!(edges(&copy.graph), edges(&graph), "{format}"),
                copy => assert!(!is_writable, "{format}: {copy:?}"),
            }
        });
    }
}

#[test]
fn a_damaged_node_table_is_refused_or_keeps_the_edges() {
    let (folder, graph) = (Folder::new(), read("a b\nb c\n").graph);
    for_all(500, damaged(b"Title\nid;x;y;label\na;1,5;2;\"A;\"\nb;3;4;'=B\n"), |bytes| {
        let path = folder.file("nodes.csv", bytes);
        if let Ok(positions) = io::read_positions(&path, &graph, &ReadOptions::default()) {
            assert_eq!(positions.points.len(), 3);
        }
        if let Ok(loaded) = try_read("a b\nb c\n", &ReadOptions::default().nodes(path)) {
            assert_eq!(edges(&loaded.graph), "a>b b>c");
        }
    });
}

#[test]
fn a_damaged_scene_is_refused_or_prints_as_itself() {
    let files = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/scenes")).unwrap();
    let samples: Vec<_> = files.filter_map(|file| std::fs::read(file.unwrap().path()).ok()).collect();
    assert!(samples.len() > 10);
    for sample in samples {
        for_all(500, damaged(&sample), |bytes| {
            let registry = Registry::default();
            match Scene::parse(&String::from_utf8_lossy(&bytes), &registry).map(|scene| scene.to_string()) {
                Ok(text) => assert_eq!(Scene::parse(&text, &registry).unwrap().to_string(), text),
                Err(error) => assert!(matches!(error, springfield::Error::Parse { line: Some(_), .. }), "{error}"),
            }
        });
    }
}
