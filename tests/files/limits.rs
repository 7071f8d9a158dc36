//! Small files that ask for a great deal are refused.

use std::io::Write;

use crate::formats::npy;
use crate::{assert_refused, edges, read};

#[test]
fn headers_that_claim_billions() {
    assert_refused("%%MatrixMarket matrix coordinate pattern general\n4000000000 4000000000 0\n", "the limit");
    assert_refused("%%MatrixMarket matrix coordinate pattern general\n2 2 4000000000\n1 2\n", "cut short");
    assert_refused("%%MatrixMarket matrix array real general\n9000000 9000000\n1\n", "ends before");
    assert_refused("p sp 4000000000 0\n", "the limit");
    assert_refused("*Vertices 4000000000\n", "the limit");
    assert_refused(npy("<f8", "False", "(4000000000, 4000000000)", &[]), "0 bytes of data");
    assert_refused(npy("<f8", "False", "(400000000, 400000000)", &[]), "0 bytes of data");
    assert_refused(npy("<f8", "False", "(0xffffffffff, 0xffffffffff)", &[]), "damaged");
    assert_refused(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{}\n", "damaged");
}

#[test]
fn deep_nesting() {
    for (start, level) in [("<graphml>", "<a>"), ("<gexf>", "<nodes>"), ("graph [ ", "a [ "), ("digraph ", "{")] {
        assert_refused(format!("{start}{}", level.repeat(100_000)), "deeper than the limit");
    }
    assert_refused(format!("{{\"links\": {}", "[".repeat(100_000)), "the JSON");
    for (level, expected) in [("(", "damaged"), ("[", "astype")] {
        let header = format!("{{'descr': {}\n", level.repeat(9000));
        assert_refused(
            [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat(),
            expected,
        );
    }
}

#[test]
fn entities_are_never_expanded() {
    let doctype = r#"<?xml version="1.0"?><!DOCTYPE graphml [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>"#;
    assert_refused(format!(r#"{doctype}<graphml><graph><node id="&b;"/></graph></graphml>"#), "entity");
    assert_refused(
        format!(r#"{doctype}<graphml><graph><node id="n"><data key="k">&b;</data></node></graph></graphml>"#),
        "entity",
    );
}

#[test]
fn products_and_defaults() {
    let nodes: String = (0..20_000).map(|node| format!("n{node} ")).collect();
    assert_refused(format!("digraph {{ {{{nodes}}} -> {{{nodes}}} }}"), "expands to");
    assert_refused(format!("digraph {{ node [note={}] {nodes} }}", "x".repeat(100_000)), "expands to");
    let sparse: Vec<String> = (0..15_000).map(|node| format!(r#"{{"a{node}": 1}}"#)).collect();
    assert_refused(format!(r#"{{"links": [], "nodes": [{}]}}"#, sparse.join(",")), "expands to");
}

#[test]
fn compressed_streams() {
    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(bytes).unwrap();
        encoder.finish().unwrap()
    };
    let zstd = |bytes: &[u8]| zstd::encode_all(bytes, 1).unwrap();
    for compress in [gzip, zstd] {
        let joined = [compress(b"1 2\n"), compress(b"2 3\n")].concat();
        assert_eq!(edges(&read(&joined).graph), "1>2 2>3");
        assert_refused(&joined[..joined.len() - 3], "damaged or cut short");
        assert_refused(compress(&vec![b' '; 1 << 22]).repeat(1000), "200 times its size");
    }
}
