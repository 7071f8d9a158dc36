//! Netlib's own testers, from Debian's `libblas-test`, run on our routines through the library in `shim/`.
//!
//! `NETLIB_TESTERS` names another folder of testers, and `NETLIB_SHIM` a shim that is already built.

#![cfg(target_os = "linux")]

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

/// Each routine, with the calls that the stock input makes of it.
const LEVEL_2: [(&str, usize); 7] =
    [("SGEMV", 3461), ("SSYMV", 1441), ("STRMV", 241), ("STRSV", 241), ("SGER", 388), ("SSYR", 121), ("SSYR2", 481)];
const LEVEL_3: [(&str, usize); 6] =
    [("SGEMM", 17_496), ("SSYMM", 1296), ("STRMM", 2592), ("STRSM", 2592), ("SSYRK", 1944), ("SSYR2K", 1944)];

/// `cargo test --test netlib` builds no examples, so the test asks for this one.
static SHIM: LazyLock<PathBuf> = LazyLock::new(|| {
    env::var_os("NETLIB_SHIM").map(PathBuf::from).unwrap_or_else(|| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--profile=test", "--example=netlib_shim", "--message-format=json-render-diagnostics"]);
        // With another profile or other features than the test's own, the whole library would be built again.
        cargo.arg("--workspace").args(cfg!(feature = "petgraph").then_some("--features=petgraph"));
        cargo.args(cfg!(feature = "render").then_some("--features=render"));
        let built = cargo.output().unwrap();
        assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
        let mut messages =
            serde_json::Deserializer::from_slice(&built.stdout).into_iter::<serde_json::Value>().flatten();
        let shim = messages.find(|message| message["target"]["name"] == "netlib_shim").unwrap();
        shim["filenames"][0].as_str().unwrap().into()
    })
});

fn netlib_file(name: &str) -> PathBuf {
    let debian = || format!("/usr/lib/{}-linux-gnu/blas", env::consts::ARCH).into();
    let path = env::var_os("NETLIB_TESTERS").map_or_else(debian, PathBuf::from).join(name);
    assert!(path.exists(), "{} is missing: `apt install libblas-test`, or set NETLIB_TESTERS", path.display());
    path
}

/// What a tester printed, with single spaces, and the shim's log. A tester's exit code is 0 even if it fails.
fn run_tester(level: u32, tier: &str, input: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("input"), input).unwrap();
    let mut tester = Command::new(netlib_file(&format!("xblat{level}s")));
    tester.current_dir(&folder).env("LD_PRELOAD", &*SHIM).env("NETLIB_TIER", tier);
    let output = tester.stdin(fs::File::open(folder.path().join("input")).unwrap()).output().unwrap();
    let summary = fs::read(folder.path().join(format!("sblat{level}.out"))).unwrap_or(output.stdout);
    let [summary, log] = [summary, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert!(output.status.success(), "{}\n{summary}", &log[log.len().saturating_sub(2000)..]);
    (summary.split_whitespace().collect::<Vec<_>>().join(" "), log)
}

fn calls_of<'a>(log: &'a str, routine: &str) -> Vec<&'a str> {
    log.lines().filter_map(|line| line.strip_prefix(routine)?.strip_prefix(':')).collect()
}

/// Runs the stock input with all other routines switched off, and returns the shim's log.
fn check(level: u32, tier: &str, routines: &[(&str, usize)]) -> String {
    let stock = fs::read_to_string(netlib_file(&format!("sblat{level}.in"))).unwrap();
    let switched = |line: &str| match routines.iter().any(|(routine, _)| line.split(' ').next() == Some(routine)) {
        true => format!("{line}\n"),
        false => format!("{}\n", line.replace(" T PUT F", " F PUT F")),
    };
    let (summary, log) = run_tester(level, tier, &stock.lines().map(switched).collect::<String>());
    for &(routine, calls) in routines {
        assert!(summary.contains(&format!("{routine} PASSED THE TESTS OF ERROR-EXITS")), "{routine}: {summary}");
        assert!(summary.contains(&format!("{routine} PASSED THE COMPUTATIONAL TESTS")), "{routine}: {summary}");
        assert_eq!(calls_of(&log, routine).len(), calls, "calls of {routine}");
    }
    log
}

fn check_tier(tier: &str, stage: &str) {
    let log = check(3, tier, &LEVEL_3);
    assert!(log.contains(stage) && log.matches("gemm ").count() == log.matches(stage).count(), "another tier ran");
}

#[test]
fn level_1() {
    let (summary, log) = run_tester(1, "Auto", "");
    for routine in ["SDOT", "SNRM2", "SASUM", "ISAMAX", "SSCAL", "SAXPY", "SCOPY", "SSWAP", "SROT", "SROTM"] {
        assert!(summary.contains(&format!(" {routine} ----- PASS -----")), "{routine}: {summary}");
        assert!(!calls_of(&log, routine).is_empty(), "{routine} did not reach the shim");
    }
}

#[test]
#[ignore = "long"]
fn level_2() {
    check(2, "Auto", &LEVEL_2);
}

#[test]
#[ignore = "long"]
fn level_3() {
    check(3, "Auto", &LEVEL_3);
}

#[test]
#[ignore = "long"]
fn level_3_in_small_tiles() {
    check_tier("Small", "gemm small");
}

#[test]
#[ignore = "long"]
fn level_3_in_medium_tiles() {
    check_tier("Medium", "gemm medium");
}

#[test]
#[ignore = "long"]
fn level_3_in_large_tiles() {
    check_tier("Large", "gemm large");
}

#[test]
#[ignore = "long"]
fn level_3_with_the_depth_split() {
    check_tier("SplitK", "gemm split-k");
}
