//! Edge lists and CSV, as people save them.

mod matrices;
mod round_trip;
mod rules;

use std::fmt::Write;

use springfield::io::{Format, ReadOptions};

use crate::{assert_fails, assert_refused, cells, edges, examples, ids, read, reported, samples, try_read};

#[test]
fn every_way_of_saving_a_table_gives_the_same_graph() {
    for text in [
        "source,target,weight\na,b,1.5\nb,c,2\n",
        "\u{feff}SOURCE ; Target ;Weight\r\n a ; b ;1,5\r\n\r\n;;\r\n\"b\" ; \"c\";2\r\n",
        "source,target,weight\ra,b,1.5\rb,c,2",
        "Who calls whom,,\nExported,2024\n\nweight,to,from,\n\"1,5\",b,a,\n2,c,b,\n",
        "sep=;\nsource;target;weight\na;b;1.5\nb;c;2",
        ",src,dst,weight\n0,a,b,1.5\n1,b,c,2\n",
        "# source, target, weight\na,b,1.5\nb,c,2\n",
        "person|friend|weight\na|b|1.5\nb|c|2\n",
        "source,target,weight\na,b,1.5\nsource,target,weight\nb,c,2\n",
        "a\tb\t1.5\nb\tc\t2\n",
        "% comment\n  a   b 1,5 # why\nb c 2\n",
        "My network\n\na,b,1.5\nb,c,2\n",
    ] {
        assert_eq!(edges(&read(text).graph), "a>b:1.5 b>c:2", "{text:?}");
    }
    let utf16: Vec<u8> = "\u{feff}from\tto\né\t图\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(edges(&read(utf16).graph), "é>图");
}

#[test]
fn a_quoted_delimiter_is_part_of_an_id() {
    let loaded = read("\u{feff}Source; Target ;Weight\r\na;b;1,5\r\n\"c;d\";a;2\r\n");
    assert_eq!(ids(&loaded.graph), ["a", "b", "c;d"]);
    assert_eq!(edges(&loaded.graph), "a>b:1.5 c;d>a:2");
    assert_eq!(
        loaded.summary.to_string(),
        "csv: 3 nodes, 2 edges, weighted by strengths, directed as listed (the file does not say; pass `directed: false` if \
         it is not); source \"Source\", target \"Target\", weight \"Weight\""
    );
}

#[test]
fn ids_are_text_and_gaps_make_no_nodes() {
    let graph = read("9007199254740993 9007199254740992\n-4 18446744073709551616\n007 7\n").graph;
    assert_eq!(ids(&graph), ["9007199254740993", "9007199254740992", "-4", "18446744073709551616", "007", "7"]);
    let graph = read("30 1000000\n10 20\n20 30\n30 10\n").graph;
    assert_eq!(ids(&graph), ["10", "20", "30", "1000000"]);
    assert_eq!([graph.index_of("30"), graph.index_of("030"), graph.index_of("31")], [Some(2), None, None]);
    assert_eq!(
        edges(&read("source,target\n#rust,#gpu\n# comment, here\nNew York,#rust\n").graph),
        "#rust>#gpu New York>#rust"
    );
}

#[test]
fn the_parallel_parser_agrees_with_the_general_one() {
    for (rows, bound) in [(150_000, 50_000u64), (2000, 1 << 31), (2000, 1 << 50)] {
        let (mut plain, mut quoted) = (String::new(), String::new());
        for (row, (source, target, weight)) in examples(rows, (0..bound, 0..bound, 0..100)).into_iter().enumerate() {
            writeln!(plain, "{source}\t {target} {weight}.5{}", if row % 1000 == 7 { "\r\n\n# comment" } else { "" })
                .unwrap();
            writeln!(quoted, "\"{source}\",{target},{weight}.5").unwrap();
        }
        let (fast, general) = (read(plain).graph, read(quoted).graph);
        assert_eq!(fast.edge_count(), rows);
        assert!(fast.edges() == general.edges() && fast.weights() == general.weights() && ids(&fast) == ids(&general));
    }
}

#[test]
fn options_pick_the_columns() {
    let text = "when,Left,Right,Freq,weight\n1,a,b,3,9\n";
    let options = ReadOptions::default().source_column("right").target_column("2").weight("freq").directed(false);
    let loaded = try_read(text, &options).unwrap();
    assert_eq!(edges(&loaded.graph), "b-a:3");
    assert_eq!(reported(&loaded, "edge_columns"), serde_json::json!(["when", "weight"]));
    assert_fails(try_read(text, &options.weight("cost")), r#"`weight` names "cost", but the columns are ["when""#);
    assert_eq!(edges(&try_read("1 2 3\n", &ReadOptions::default().no_weights(true)).unwrap().graph), "1>2");
    assert_eq!(edges(&try_read("a:b c\n", &ReadOptions::default().delimiter(':')).unwrap().graph), "a>b c");
    let latin = b"caf\xe9,b\n";
    assert_refused(latin, "input:1: this is not UTF-8 text");
    assert_eq!(edges(&try_read(latin, &ReadOptions::default().encoding("latin1")).unwrap().graph), "café>b");
}

#[test]
fn options_come_from_a_scene() {
    let options: ReadOptions = ron::from_str(r#"(format: Some(AdjacencyList), no_weights: true)"#).unwrap();
    assert_eq!(options, ReadOptions::default().format(Format::AdjacencyList).no_weights(true));
    assert!(ron::from_str::<ReadOptions>("(weights: None)").is_err());
}

#[test]
fn a_comma_that_could_mean_thousands_is_not_guessed() {
    let text = "source,target,weight\na,b,\"1,234\"\n";
    assert_refused(
        text,
        "input:2: \"weight\" is \"1,234\", which could have a decimal comma (pass `decimal_comma: true`)",
    );
    assert_eq!(edges(&try_read(text, &ReadOptions::default().decimal_comma(true)).unwrap().graph), "a>b:1.234");
}

#[test]
fn dialects_of_other_tools() {
    let gephi = read(samples::CSV);
    assert_eq!((edges(&gephi.graph).as_str(), reported(&gephi, "edges")), ("a>b:1.5 b>c:2 c>b:2", 2.into()));
    assert_eq!(cells(gephi.graph.edge_column("Note")), ["x;\"y\"", "=1", "=1"]);
    assert_eq!(edges(&read(samples::EDGE_LIST).graph), "30-10:0.5 10-20:2 20-30:1000");
    let networkx = read(samples::DICTIONARIES).graph;
    assert_eq!(edges(&networkx), "a>b:2.5 b>c:1 c>a:3");
    assert_eq!(cells(networkx.edge_column("kind")), ["x, y", "", ""]);
    assert_eq!(edges(&read("% bip unweighted\n1 1\n2 1\n").graph), "left-1-right-1 left-2-right-1");
    assert_eq!(
        edges(&try_read(samples::MATRIX, &ReadOptions::default().directed(false)).unwrap().graph),
        "a-b:2 b-c:3"
    );
}

#[test]
fn a_fault_names_its_line_and_cause() {
    assert_refused("1 2\n3\n4 5\n", "input:2: the row \"3\" has no target");
    assert_refused("1 2 3\n2 1\n3 1 4 5\n", "`format: AdjacencyList`");
    assert_refused("1 2 0.5\n\n2 3 nan\n", "input:3: \"column 3\" is \"nan\"");
    assert_refused("1 2 1e99\n", "past the range of single precision");
    assert_refused("source,target\na,b\nSmith, J.,c\n", "input:3: the row has 3 cells and the header 2");
    assert_refused("source,target\na,b\n\"c,d\ne,f\n", "input:3: a quote opens a cell");
    assert_refused("\"c,d\ne,f\n", "input:1: a quote opens a cell");
    assert_refused("id,label\na,b\n", "pass it with `nodes`");
    assert_refused("0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n", "adjacency matrix");
    assert_refused("", "empty");
    assert_refused(b"PK\x03\x04rest", "this is a zip archive");
    assert_refused("<!DOCTYPE html><html></html>", "web page");
}
