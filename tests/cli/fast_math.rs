//! What holds even where a compiler reorders sums and knows no NaN or infinity, as Metal's may.

use springfield::io::{read_npy, write_npy};

use crate::faulty::Driver;
use crate::support::{Folder, ends_with, numbers};

const FAST_MATH: &[(&str, &str)] = &[("FAST_MATH", "1")];
const NAN: f32 = f32::NAN;
const INFINITY: f32 = f32::INFINITY;

#[test]
fn the_dense_routines_keep_their_promises() {
    // Each job takes the values as `x`, and has `ones` too.
    let cases: [(&str, [f32; 2], f32); 11] = [
        // This shows that the fault is there.
        (r#"Asum(), inputs: { "x": "X" }"#, [3e38, 3e38], f32::MAX),
        (r#"Nrm2(), inputs: { "x": "X" }"#, [3e38, 3e38], INFINITY),
        (r#"Nrm2(), inputs: { "x": "X" }"#, [1.0, -INFINITY], INFINITY),
        (r#"Nrm2(), inputs: { "x": "X" }"#, [NAN, INFINITY], NAN),
        (r#"Nrm2(), inputs: { "x": "X" }"#, [3e37, -4e37], 5e37),
        (r#"Nrm2(), inputs: { "x": "X" }"#, [3e-37, 4e-37], 5e-37),
        (r#"Iamax(), inputs: { "x": "X" }"#, [INFINITY, NAN], 1.0),
        (r#"Iamax(), inputs: { "x": "X" }"#, [f32::MAX, -INFINITY], 1.0),
        (r#"Axpy(alpha: 0.0), inputs: { "x": "X", "y": "ones" }"#, [NAN, INFINITY], 1.0),
        (r#"Gemm(transpose_b: true, alpha: 0.0), inputs: { "a": "X", "b": "X" }"#, [NAN, INFINITY], 0.0),
        (r#"Gemv(), inputs: { "a": "square", "x": "ones", "y": "X" }"#, [NAN, INFINITY], 2.0),
    ];
    let folder = Folder::new();
    write_npy(folder.path("ones.npy"), &[2, 1], &[1f32; 2]).unwrap();
    write_npy(folder.path("square.npy"), &[2, 2], &[1f32; 4]).unwrap();
    let (mut arrays, mut jobs, mut outputs) = (String::new(), String::new(), String::new());
    for (case, (job, values, _)) in cases.iter().enumerate() {
        write_npy(folder.path(&format!("x{case}.npy")), &[2, 1], values).unwrap();
        arrays += &format!(r#""x{case}": File(path: "x{case}.npy"),"#);
        jobs += &format!(r#"(name: "job{case}", run: {}),"#, job.replace('X', &format!("x{case}")));
        outputs += &format!(r#"Array(path: "out{case}.npy", job: "job{case}"),"#);
    }
    arrays += r#""ones": File(path: "ones.npy"), "square": File(path: "square.npy")"#;
    folder
        .write("dense.ron", format!("Scene(version: 1, arrays: {{ {arrays} }}, jobs: [{jobs}], outputs: [{outputs}])"));
    ends_with(0, &mut Driver::new().command(&folder, "run dense.ron", FAST_MATH));

    for (case, (job, values, expected)) in cases.into_iter().enumerate() {
        let found = read_npy(folder.path(&format!("out{case}.npy"))).unwrap().values;
        let is_right = |&value: &f32| {
            value == expected || (value / expected - 1.0).abs() < 1e-6 || value.is_nan() && expected.is_nan()
        };
        assert!(found.iter().all(is_right), "{job} of {values:?} is {found:?}");
    }
}

#[test]
#[ignore = "long"]
fn measures_that_need_more_than_single_precision() {
    let (driver, folder) = (Driver::new(), Folder::new());
    // A path whose weights have all of their digits, with some shortcuts.
    let edge =
        |node: u32, gap: u32| format!("{node},{},{}\n", node + gap, f64::from(gap) + f64::from(node).sin() / 3.0);
    let edges: String =
        (0..400).map(|node| edge(node, 1)).chain((0..390).step_by(37).map(|node| edge(node, 3))).collect();
    folder.write("path.csv", format!("source,target,weight\n{edges}"));
    for (measure, column) in [
        ("eigenvector", "eigenvector"),
        ("pagerank --damping 0.9999", "pagerank"),
        ("betweenness", "betweenness"),
        ("harmonic", "harmonic"),
        ("sssp --source 0", "sssp"),
    ] {
        let line = format!("analyze path.csv --undirected {measure}");
        let strict = numbers(&folder.run(&line).out, column);
        let loose = numbers(&ends_with(0, &mut driver.command(&folder, &line, FAST_MATH)).out, column);
        let largest = strict.iter().copied().fold(0.0, f64::max);
        assert!(strict.iter().zip(&loose).all(|(a, b)| (a - b).abs() <= 1e-5 * largest), "{measure}");
    }
}
