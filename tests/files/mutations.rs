//! Damaged files give a graph or an error, never a panic. `SPRINGFIELD_MUTATIONS` sets the number for each sample.

use springfield::io::{self, Format, ReadOptions, WriteOptions};
use springfield::scene::{Registry, Scene};

use crate::formats::npy;
use crate::{Folder, Random, edges, read, samples, try_read};

const SIGNS: &str = "\"'\\\n\r\t ,;:#%*&<>[]{}()-01é\u{feff}";
const WORDS: [&str; 6] = ["nan", "1e999", "4294967296", "18446744073709551615", "// ", "/*"];

fn mutate(sample: &[u8], random: &mut Random) -> Vec<u8> {
    let pieces: Vec<&str> = SIGNS.split_inclusive(|_| true).chain(WORDS).collect();
    let mut bytes = sample.to_vec();
    for _ in 0..=random.below(4) {
        let start = random.below(bytes.len() + 1);
        let end = bytes.len().min(start + random.below(12));
        let piece = pieces[random.below(pieces.len())].as_bytes().to_vec();
        let (range, new) = match random.below(12) {
            0 => (start..bytes.len(), Vec::new()),
            1 | 2 => (start..end, Vec::new()),
            3 | 4 => {
                (start..start, sample.iter().skip(random.below(sample.len())).take(random.below(40)).copied().collect())
            }
            5 => (start..end.min(start + 1), vec![random.below(256) as u8]),
            6..=8 => (start..end.min(start + 1), piece),
            _ => (start..start, piece),
        };
        bytes.splice(range, new);
    }
    bytes
}

fn for_each_mutant(sample: &[u8], check: impl Fn(&[u8], usize) + std::panic::RefUnwindSafe) {
    let rounds = std::env::var("SPRINGFIELD_MUTATIONS").map_or(500, |rounds| rounds.parse().unwrap());
    let mut random = Random(sample.len() as u64);
    for round in 0..rounds {
        let bytes = mutate(sample, &mut random);
        assert!(std::panic::catch_unwind(|| check(&bytes, round)).is_ok(), "on {:?}", String::from_utf8_lossy(&bytes));
    }
}

#[test]
fn a_damaged_graph_is_refused_or_survives_being_written() {
    let arrays = [npy("<i2", "False", "(3, 2)", &[1; 12]), npy(">f4", "True", "(2, 2)", &[63; 16])];
    for sample in samples::ALL.map(str::as_bytes).into_iter().chain(arrays.iter().map(Vec::as_slice)) {
        let plain = ReadOptions::default();
        let choices = [
            plain.clone().format(read(sample).summary.format),
            plain.clone().directed(false),
            plain.clone().format(Format::AdjacencyList),
            plain,
        ];
        for_each_mutant(sample, |bytes, round| {
            let graph = match try_read(bytes, &choices[round % 4]) {
                Ok(loaded) if loaded.summary.nodes < 1000 => loaded.graph,
                Ok(_) => return,
                Err(error) => {
                    return assert!(
                        error.to_string().contains("input") || error.to_string().contains("weights"),
                        "{error}"
                    );
                }
            };
            let format =
                [Format::Gexf, Format::GraphMl, Format::Gml, Format::Dot, Format::Json, Format::Csv, Format::Tsv]
                    [round % 7];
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
    for_each_mutant(b"Title\nid;x;y;label\na;1,5;2;\"A;\"\nb;3;4;'=B\n", |bytes, _| {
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
        for_each_mutant(&sample, |bytes, _| {
            let registry = Registry::default();
            match Scene::parse(&String::from_utf8_lossy(bytes), &registry).map(|scene| scene.to_string()) {
                Ok(text) => assert_eq!(Scene::parse(&text, &registry).unwrap().to_string(), text),
                Err(error) => assert!(matches!(error, springfield::Error::Parse { line: Some(_), .. }), "{error}"),
            }
        });
    }
}
