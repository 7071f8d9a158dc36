//! What a snippet may say, and where its errors point.

use springfield::ops::Snippet;
use springfield::prelude::*;

use crate::support::*;

#[test]
fn errors_point_at_the_place() {
    for (text, place, words) in [
        ("v = weight +* ;", "1:15", "expected expression"),
        ("let a = 1.0;\nv = a * wieght;", "2:9", "wieght"),
        ("v = f32(offsets[row]);", "1:9", "offsets"),
        ("v = 1.0; loop { }", "1:10", "loops"),
        ("for (var i = 0; i < 2; i++) { v += 1.0; }", "1:1", "loops"),
        ("// a note\r  while true { v = 1.0; }", "1:13", "loops"),
        ("v = 1.0; return v;", "1:10", "cannot leave"),
        ("v = 1.0; } fn other() -> f32 { var v = 0.0;", "1:10", "closes nothing"),
        ("if row > 0u { v = 1.0;", "1:13", "never closed"),
        ("v = 1.0; /* /* */", "1:10", "never closed"),
        ("v = 1.0; workgroupBarrier();", "1:10", "only assignments"),
        ("v = nbr;", "1:", "u32"),
        ("let é = 1.0; v = é +", "1:21", "expected expression"),
        ("let w = weight;", "1:1", "never assigned"),
    ] {
        assert_fails(Snippet::<f32>::new(text), &[&format!("snippet:{place}"), words, "^"]);
    }
    assert_fails(Snippet::<f32>::new(""), &["never assigned"]);
    assert_fails(Snippet::<f32>::new("v += 1.0;".repeat(200)), &["too large", "1024"]);
}

#[test]
fn branches_comments_and_long_expressions_run() {
    let (mut engine, graph) = (engine(), Graph::directed(2, [(0, 0), (0, 1), (1, 0)]).unwrap());
    for (text, expected) in [
        ("if nbr != row { v = 2.0; }", [2.0, 2.0]),
        ("/* for } */ let format = 3.0; v = format // loop {", [6.0, 3.0]),
        ("switch nbr { case 0u: { v = 5.0; break; } default: { v = 1.0; } }", [6.0, 5.0]),
        (&format!("v=1;v=v{};", "+v".repeat(499)), [1000.0, 500.0]),
    ] {
        assert_eq!(engine.run(&graph, SegmentedReduce::default().snippet(text)).unwrap().values(), expected);
    }
}

#[test]
fn other_jobs_go_on() {
    let mut engine = engine();
    let graph = OnGraph(engine.spawn(tiered(1)));
    let before = engine.spawn((PageRank::default(), graph));
    let broken = engine.spawn((SegmentedReduce::default().snippet("v = oops;"), graph));
    let after = engine.spawn((SegmentedReduce::default(), graph));
    assert_fails(engine.wait(broken), &["snippet:1:5", "oops"]);
    assert!(matches!(engine.wait(before), Ok(Status::Finished(Stop::Converged))));
    assert!(matches!(engine.wait(after), Ok(Status::Finished(Stop::Completed))));
}
