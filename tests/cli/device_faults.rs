//! A GPU that is too small, runs out of memory or is lost.

use std::process::Command;

use springfield::gpu::Gpu;

use crate::support::{Folder, assert_says, ends_with, project};

/// Runs `line` on the driver of `faulty_vulkan.c`, and checks that it fails in one line and touches no file.
#[track_caller]
fn fails_with(fault: (&str, &str), line: &str, parts: &[&str]) {
    let (driver, folder) = (Folder::new(), Folder::new());
    let mut compile = Command::new("cc");
    compile.args(["-shared", "-fPIC", "-o"]).arg(driver.path("libvulkan.so.1"));
    ends_with(0, compile.arg(project("tests/cli/faulty_vulkan.c")).arg("-ldl"));

    folder.write("out.csv", "older");
    folder.run("generate lattice --side 100 -o grid.csv");
    let mut command = folder.command(&format!("{line} --quiet -o out.csv"));
    command.env("LD_LIBRARY_PATH", driver.path("")).env("REAL_LOADER", real_loader()).env(fault.0, fault.1);
    let printed = ends_with(1, &mut command).err;
    let said: Vec<_> = printed.lines().filter(|line| !line.starts_with("note:") && !line.contains("XDG_")).collect();
    assert_eq!(said.len(), 1, "{printed}");
    assert_says(said[0], parts);
    assert_eq!(folder.read("out.csv"), "older");
    assert_eq!(folder.names(), ["edges.csv", "grid.csv", "out.csv", "people.csv"]);
}

fn real_loader() -> String {
    let _loaded = Gpu::open().unwrap();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    maps.split_whitespace().find(|word| word.contains("/libvulkan.so")).unwrap().to_owned()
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
