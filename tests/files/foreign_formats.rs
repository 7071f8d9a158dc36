//! The formats that are only read, and that must never be taken for a table.

use springfield::WeightKind;
use springfield::io::{self, Format, ReadOptions};

use crate::formats::expect;
use crate::{Folder, assert_fails, assert_refused, cells, edges, ids, read, samples, try_read};

#[test]
fn sif_is_known_by_its_content() {
    let ring = "geneA\tpp\tgeneB\ngeneB\tpd\tgeneC\ngeneC\tpp\tgeneD\ngeneD\tpp\tgeneA\n";
    let graph = expect(ring, Format::Sif, 4, "geneA>geneB geneB>geneC geneC>geneD geneD>geneA");
    assert_eq!(cells(graph.edge_column("interaction")), ["pp", "pd", "pp", "pp"]);
    expect(samples::SIF, Format::Sif, 5, "geneA>geneB geneA>geneC geneB>geneD");
    expect("gene a\tbinds to\tb\nb\tbinds to\tc\n", Format::Sif, 3, "gene a>b b>c");
    expect("a activates b\nb inhibits c\n", Format::Sif, 3, "a>b b>c");
    for doubtful in ["a pp b 0.9\nb pp c 0.5\n", "<a> <knows> <b> .\n<b> <knows> <c> .\n"] {
        assert_refused(doubtful, "`format: Sif`, or `source_column: \"1\"` with `target_column: \"3\"`");
    }
    expect("11 pp 12\n11 pp 12\n11 pd 12\n", Format::Sif, 2, "11>12 11>12");
    for table in ["a pp 2\nb pp 3\n", "a b x\nb c x\n", "source\tpp\ttarget\na\tpp\tb\n", "a b 1\nc b 2\n"] {
        assert!(
            !try_read(table, &ReadOptions::default()).is_ok_and(|it| it.summary.format == Some(Format::Sif)),
            "{table}"
        );
    }
    let columns = ReadOptions::default().source_column("3").target_column("1").header(false).no_weights(true);
    assert_eq!(edges(&try_read("a pp b\n", &columns).unwrap().graph), "b>a");
}

#[test]
fn sif_is_known_by_its_name() {
    let folder = Folder::new();
    let named = |text: &str| io::read(folder.file("g.sif", text), &ReadOptions::default());
    assert_eq!(edges(&named("a 1 b\nc -1 d\n").unwrap().graph), "a>b c>d");
    assert_eq!(edges(&named("a binds b c\n").unwrap().graph), "a>b a>c");
    assert_fails(named("a binds b 0.9\n"), "`format: Sif`");
    assert_fails(named("a binds b\nb c\n"), "g.sif:2: the interaction \"c\" leads to no node");
    assert_fails(named("a\tpp\tb\nb pp c\n"), "g.sif:2: the line has spaces");
}

#[test]
fn gdf() {
    let small = "nodedef>name VARCHAR,label VARCHAR\nn1,Oak\nn2,Elm\nn3,Ash\n\
        edgedef>node1 VARCHAR,node2 VARCHAR\nn1,n2\nn2,n3\n";
    assert_eq!(cells(expect(small, Format::Gdf, 3, "n1-n2 n2-n3").column("label")), ["Oak", "Elm", "Ash"]);
    let graph = expect(samples::GDF, Format::Gdf, 3, "n1>#n2:2 #n2>n3:0.5 n3>#n2:0.5");
    assert_eq!(
        ["label", "Modularity Class", "size", "color"].map(|name| cells(graph.column(name))),
        [["O'Brien, Pat", "say \"hi\", then", ""], ["1", "7", "7"], ["2.5", "", ""], ["#ff0010", "blue", ""]]
    );
    expect("edgedef>node1,node2,directed BOOLEAN default true\na,b\n", Format::Gdf, 2, "a>b");
    assert_refused("nodedef>name,label\na,Smith, J\n", "input:2: the row has 3 cells");
    assert_refused("nodedef>name,label\na,\"two\nlines\"\n", "input:2: a quote opens");
    assert_refused("edgedef>node1,node2\na\n", "input:2: the row lacks");
}

#[test]
fn ucinet_dl() {
    let graph = expect(samples::DL, Format::Dl, 3, "bo b-ann:2 data-bo b:3 data-ann:1");
    assert_eq!(cells(graph.edge_column("relation")), ["likes", "likes", "helps"]);
    assert_eq!(ids(&expect(samples::DL_LIST, Format::Dl, 4, "ann>bob:2 bob>cy:1")), ["ann", "bob", "cy", "4"]);
    for (text, nodes, expected) in [
        ("DL N = 3\nData:\n0 1 1\n0 0 1\n0 0 0\n", 3, "1>2 1>3 2>3"),
        ("dl n 2 format fm data: 0 2.5 0 0", 2, "1>2:2.5"),
        ("dl n=2\nlabels embedded\ndata:\nb a\na 1 0\nb 0 0\n", 2, "a>b"),
        (
            "DL\nN=2\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nROW LABELS:\na\nb\nCOLUMN LABELS:\nA\nB\nDATA:\n0 1\n0 0",
            2,
            "a>b",
        ),
        ("dl n=3 format=upperhalf\ndata:\n1 0 1\n0 1\n0\n", 3, "1-1 1-3 2-3"),
        ("dl n=3, format=edgelist1\nlabels:\na, b, c\ndata:\n1 2\n3 1\n", 3, "a>b c>a"),
        ("dl n=4 format=nodelist1\ndata:\n1 2 3\n4\n", 4, "1>2 1>3"),
        ("dl format=nodelist1 labels embedded data:\na b c\nb c\n", 3, "a>b a>c b>c"),
        ("dl n=3 format=nodelist1b data:\n2 2 3\n0\n1 1\n", 3, "1>2 1>3 3>1"),
        ("dl nr=2 nc=3\nrow labels:\na b\ncol labels:\nx y z\ndata:\n1 0 0\n0 1 1\n", 5, "a-x b-y b-z"),
        ("dl nr=2, nc=2 data: 1 0 0 1", 4, "1-3 2-4"),
        ("dl nr=2 nc=1 format=edgelist2 labels embedded data:\na x 2\nb x 3\n", 3, "a-x:2 b-x:3"),
        ("dl nr=1 nc=2 format=nodelist2 labels embedded data:\na a b\n", 3, "1-2 1-3"),
    ] {
        expect(text, Format::Dl, nodes, expected);
    }
    assert_refused("dl n=2\ndata:\n0 1 1\n", "ends before the matrix is full");
    assert_refused("dl n=1\ndata:\n0\n1\n", "input:4: there are more values");
    assert_refused("dl n=2 format=edgelist1\ndata:\na b\n", "input:3: \"a\" is no number from 1");
    assert_refused("dl n=2 format=edgelist1\ndata:\n1 3\n", "input:3: \"3\" is past the 2 nodes");
    assert_refused("dl n=2\nlabels:\nann lee, bo\ndata:\n", "3 labels for 2 nodes");
    assert_refused("dl n=2 format=blockmatrix\ndata:\n", "the format is not one of");
    assert_refused("dl n=2\n0 1\n1 0\n", "input:2: expected a keyword");
    assert_eq!(edges(&read("dl nc\nnc ny\n").graph), "dl>nc nc>ny");
}

#[test]
fn xgmml() {
    let graph = expect(samples::XGMML, Format::Xgmml, 3, "71>72:3 72>73:2");
    assert_eq!(
        ["label", "tags", "y", "parent"].map(|name| cells(graph.column(name))),
        [["top", "low", "inner"], ["a, b", "", ""], ["20.50", "-30", ""], ["", "", "72"]]
    );
    expect("<graph directed='0'><node label='a'/><edge source='a' target='a'/></graph>", Format::Xgmml, 1, "a-a");
    assert_refused("<graph><nodes><node id='a'/></nodes></graph>", "XGMML has no <nodes>");
    assert_refused("<gxl>\n<graph id='g'> <rel/>\n</graph> </gxl>\n", "XML with the root \"gxl\"");
}

#[test]
fn other_kinds_of_json() {
    let graph = expect(samples::VOSVIEWER, Format::Json, 2, "1-2:3");
    assert_eq!(graph.weight_kind(), Some(WeightKind::Strengths));
    assert_eq!([cells(graph.column("label")), cells(graph.column("weights_Links"))], [["oak", "elm"], ["1", ""]]);
    expect(samples::CYTOSCAPE, Format::Json, 2, "71>72");
    expect(r#"[{"data": {"id": "a"}}, {"data": {"id": "e", "source": "a", "target": "a"}}]"#, Format::Json, 1, "a>a");
    expect(r#"{"elements": {"nodes": [{"data": {"id": "a"}}]}}"#, Format::Json, 1, "");
    let first = r#"{"directed": false, "nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", "target": "b"}]}"#;
    let loaded = read(format!(r#"{{"graphs": [{first}, {{}}]}}"#));
    assert_eq!(edges(&loaded.graph), "a-b");
    assert!(loaded.summary.notes[0].contains("several graphs"));
    assert_refused(r#"{"items": [{"id": 1, "price": 2}]}"#, "neither");
}

#[test]
fn lgl_is_read_or_refused() {
    expect(samples::LGL, Format::Lgl, 4, "a-b:1 a-c:4 b-c:2.5");
    expect("# 0\n1 5\n2 6\n# 1\n2 7\n", Format::Lgl, 3, "0-1:5 0-2:6 1-2:7");
    expect("# a\nx\n# b\ny\n", Format::Lgl, 4, "a-x b-y");
    for doubtful in ["# hub\na 1\nb 2\n", "# 0\n1 5\n2 6\n", "# nodes\na\nb\n"] {
        assert_refused(doubtful, "`format: EdgeList` or `format: Lgl`");
    }
    let folder = Folder::new();
    let named = io::read(folder.file("g.lgl", "# 0\n1 5\n2 6\n"), &ReadOptions::default());
    assert_eq!(edges(&named.unwrap().graph), "0-1:5 0-2:6");
    assert_eq!(edges(&read("# train\n1 2\n# test\n2 3\n").graph), "1>2 2>3");
}
