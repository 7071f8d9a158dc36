//! Matrices and dense jobs in scenes.

use springfield::graph::generate;
use springfield::io::{read_npy, write_npy};
use springfield::scene::{Registry, Scene};
use springfield::{Engine, Result};

use crate::support::*;

/// Runs a scene in which `FOLDER` stands for a new folder, after `prepare` has filled that.
fn run_scene(engine: &mut Engine, text: &str, prepare: impl Fn(&std::path::Path)) -> Result<tempfile::TempDir> {
    let folder = tempfile::tempdir().unwrap();
    prepare(folder.path());
    let text = text.replace("FOLDER", &folder.path().display().to_string().replace('\\', "/"));
    let scene = Scene::parse(&text, &Registry::default())?;
    Scene::parse(&scene.to_string(), &Registry::default())?.run_on(engine, |_| {})?;
    Ok(folder)
}

#[test]
fn the_shipped_scene_propagates_features_in_one_submit() {
    let features = random(1024 * 4, 1);
    let text = (include_str!("../../scenes/feature-propagation.ron"))
        .replace("Random(rows: 1024, columns: 4, seed: 1)", r#"File(path: "FOLDER/features.npy")"#)
        .replace("Lattice(side: 32)", "Lattice(side: 32, seed: 5)")
        .replace("embedding.npy", "FOLDER/embedding.npy");
    let mut engine = Engine::new();
    let save = |folder: &std::path::Path| write_npy(folder.join("features.npy"), &[1024, 4], &features).unwrap();
    let folder = run_scene(&mut engine, &text, save).unwrap();
    assert_eq!(engine.gpu().unwrap().usage().submits, 1);

    let graph = generate::lattice(32, 5).unwrap();
    let hop = |old: Vec<f64>| {
        let mut new: Vec<_> = old.iter().map(|value| 0.2 * value).collect();
        for (node, neighbor) in graph.edges().iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            (0..4).for_each(|column| new[4 * node as usize + column] += 0.2 * old[4 * neighbor as usize + column]);
        }
        new
    };
    let mixed = hop(hop(features.iter().map(|&value| value.into()).collect()));
    let exact = mixed.chunks(4).flat_map(|row| [row[0] + 0.5 * row[1] - row[3], row[2] - 0.5 * row[1] + 2.0 * row[3]]);
    let embedding = read_npy(folder.path().join("embedding.npy")).unwrap();
    assert_eq!(embedding.shape, [1024, 2]);
    assert!(exact.zip(embedding.values).all(|(exact, got)| (exact - f64::from(got)).abs() < 1e-6));
}

#[test]
fn a_random_matrix_follows_its_seed_and_a_job_in_mid_chain_can_be_written() {
    let values = |seed: u64| {
        let text = format!(
            r#"Scene(
                arrays: {{ "noise": Random(rows: 50, columns: 20, seed: {seed}) }},
                jobs: [
                    (name: "copy", run: Submatrix(), inputs: {{ "a": "noise" }}),
                    (run: Asum(), inputs: {{ "x": "copy" }}),
                ],
                outputs: [Array(path: "FOLDER/copy.npy", job: "copy"), Array(path: "FOLDER/asum.npy", job: "asum")],
            )"#
        );
        let folder = run_scene(&mut engine(Device::Best), &text, |_| {}).unwrap();
        let [copy, asum] = ["copy.npy", "asum.npy"].map(|name| read_npy(folder.path().join(name)).unwrap());
        assert_eq!(copy.shape, [50, 20]);
        assert!(copy.values.iter().all(|value| value.abs() <= 1.0) && copy.values.iter().sum::<f32>().abs() < 60.0);
        assert!((asum.values[0] - 500.0).abs() < 30.0, "{asum:?}");
        copy.values
    };
    assert_eq!(values(1), values(1));
    assert_ne!(values(1), values(2));
}

#[test]
fn a_bad_scene_names_its_fault() {
    for (array, words) in [
        ("Random(rows: 2, columns: 0)", "invalid columns"),
        ("Random(rows: 100000, columns: 100000)", "over the limit"),
        ("Random(rows: 2, columns: 3)", "invalid b"),
    ] {
        let text =
            format!(r#"Scene(arrays: {{ "m": {array} }}, jobs: [(run: Gemm(), inputs: {{ "a": "m", "b": "m" }})])"#);
        let error = run_scene(&mut engine(Device::Best), &text, |_| {}).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
