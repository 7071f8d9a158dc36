//! A GPU that is too small, runs out of memory, is lost, or does what Metal is known to.

use springfield::gpu::Gpu;

use crate::faulty::Driver;
use crate::support::{Folder, assert_says, ends_with, json};

/// A job of 24 steps that take next to no time.
const STEPS: &str = "analyze edges.csv pagerank --iterations 24 --quiet -o out.csv --report report.json";

/// Runs `line` with `fault`, and checks that it fails in one line and touches no file.
#[track_caller]
fn fails_with(fault: (&str, &str), line: &str, parts: &[&str]) {
    let (driver, folder) = (Driver::new(), Folder::new());
    folder.write("out.csv", "older");
    folder.run("generate lattice --side 100 -o grid.csv");
    let printed = ends_with(1, &mut driver.command(&folder, &format!("{line} --quiet -o out.csv"), &[fault])).err;
    let said: Vec<_> = printed.lines().filter(|line| !line.starts_with("note:")).collect();
    assert_eq!(said.len(), 1, "{printed}");
    assert_says(said[0], parts);
    assert_eq!(folder.read("out.csv"), "older");
    assert_eq!(folder.names(), ["edges.csv", "grid.csv", "out.csv", "people.csv"]);
}

#[test]
fn a_lost_device() {
    for submits in ["0", "1", "4"] {
        let line = "layout edges.csv --start random --iterations 100000";
        fails_with(("LOST_AFTER_SUBMITS", submits), line, &["error: the GPU device was lost", "run the job again"]);
    }
}

#[test]
fn a_driver_that_has_no_memory_left() {
    // The matrix must fit a binding, and be larger than the blocks that wgpu allocates for small buffers.
    let has_large_bindings = Gpu::open().unwrap().device().limits().max_storage_buffer_binding_size > 400_000_000;
    let (side, largest, refused) =
        if has_large_bindings { (100, "300000000", "refused 400.0 MB") } else { (75, "100000000", "refused 126.6 MB") };
    let folder = Folder::new();
    folder.run(&format!("generate lattice --side {side} -o grid.csv"));
    let line = format!("analyze {} all-pairs", folder.path("grid.csv").display());
    fails_with(("LARGEST_ALLOCATION", largest), &line, &["error: the GPU is out of memory", refused]);
}

#[test]
fn a_graph_larger_than_the_memory_that_the_driver_reports() {
    fails_with(("HEAP_BYTES", "500000"), "layout grid.csv", &["too large", "at least 916.8 kB", "offers 500.0 kB"]);
}

#[test]
fn a_limit_from_the_environment() {
    let limit = |megabytes| ("SPRINGFIELD_GPU_MEGABYTES", megabytes);
    fails_with(limit("1"), "layout grid.csv --dim 3", &["too large", "at least 1.1 MB", "offers 1.0 MB"]);
    fails_with(limit("1"), "layout grid.csv --start random", &["out of memory", "a limit of 1.0 MB"]);
    fails_with(limit("2GB"), "layout grid.csv", &["invalid SPRINGFIELD_GPU_MEGABYTES", "whole number"]);
}

#[test]
fn work_that_is_said_to_have_run_and_has_not() {
    // The first batch has a new staging buffer, and a later one finds an older result in its own.
    for batch in ["1", "5"] {
        let line = "analyze grid.csv pagerank --iterations 100000";
        fails_with(("DROPPED_BATCH", batch), line, &["the GPU device was lost", "never wrote a result"]);
        fails_with(
            ("SKIPPED_BATCH", batch),
            line,
            &["the GPU device was lost", "skipped some of the work of pagerank"],
        );
    }
}

#[test]
fn any_number_of_jobs_share_one_query_set() {
    let (driver, folder) = (Driver::new(), Folder::new());
    let jobs: String =
        (0..70).map(|job| format!(r#"(name: "{job}", run: Scal(alpha: 2.0), inputs: {{ "x": "x" }}),"#)).collect();
    folder.write(
        "many.ron",
        format!(r#"Scene(version: 1, arrays: {{ "x": Random(rows: 9, columns: 1, seed: 1) }}, jobs: [{jobs}])"#),
    );
    ends_with(0, &mut driver.command(&folder, "run many.ron --report report.json", &[("QUERY_POOLS", "1")]));
    let report = json(&folder.read("report.json"));
    let timed = report["jobs"].as_array().unwrap().iter().filter(|job| job["gpu_ms"].as_f64().unwrap() > 0.0);
    assert_eq!(timed.count(), 70);
}

/// The number of batches of [`STEPS`], its time on the device in milliseconds, and its scores.
fn paced(driver: &Driver, [first, step]: [u64; 2], delay: &str) -> (usize, f64, String) {
    let (folder, first, step) = (Folder::new(), first.to_string(), step.to_string());
    let faults = [("FIRST_TICK", &*first), ("TICK_STEP", &step), ("SUBMIT_DELAY", delay), ("BATCH_LOG", "log")];
    ends_with(0, &mut driver.command(&folder, STEPS, &faults));
    let report = json(&folder.read("report.json"));
    let time = report["jobs"][0]["gpu_ms"].as_f64().unwrap();
    assert!(
        time <= 1e3 * ["upload", "compute"].map(|part| report["seconds"][part].as_f64().unwrap()).iter().sum::<f64>()
    );
    (folder.read("log").lines().count(), time, folder.read("out.csv"))
}

#[test]
fn the_hosts_clock_sets_the_pace_when_timestamps_are_zero_or_absurd() {
    let driver = Driver::new();
    let (batches, _, scores) = paced(&driver, [5, 1000], "0");
    assert!(batches < 20, "{batches}");
    // Never written, stopped, running backwards, far too fast, and Metal's mark of a failure.
    for ticks in [[0, 0], [5, 0], [1000, u64::MAX], [5, 1 << 50], [u64::MAX, 0]] {
        // No two steps then fit in the engine's 30 ms.
        let (batches, time, same) = paced(&driver, ticks, "55");
        assert!(batches >= 24 && time >= 12.0 * 55.0, "{ticks:?}: {batches} batches in {time} ms");
        assert_eq!(same, scores);
    }
}

#[test]
#[ignore = "long"]
fn a_clock_that_is_far_too_slow_cannot_make_batches_long() {
    let (batches, ..) = paced(&Driver::new(), [5, 1], "600");
    assert!(batches >= 24, "{batches}");
}
