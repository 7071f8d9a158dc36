//! Each format's own features and faults.

use springfield::WeightKind;
use springfield::io::{self, Format, Positions, ReadOptions};

use crate::{Folder, assert_fails, assert_refused, cells, edges, ids, read, samples, try_read};

#[track_caller]
pub fn expect(text: &str, format: Format, nodes: usize, expected: &str) -> springfield::Graph {
    let loaded = read(text);
    assert_eq!(
        (loaded.summary.format, loaded.graph.node_count(), edges(&loaded.graph).as_str()),
        (Some(format), nodes, expected)
    );
    loaded.graph
}

#[test]
fn line_endings_and_byte_order_marks_change_nothing() {
    for text in samples::ALL {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [text.replace('\n', "\r\n").into_bytes(), text.replace('\n', "\r").into_bytes(), utf16] {
            assert_eq!(read(saved).summary, read(text).summary, "{text}");
        }
    }
}

#[test]
fn an_edge_may_state_its_own_direction() {
    let json = r#"{"directed": true, "links": [{"source": 1, "target": 2, "redirected": true, "directed": false}]}"#;
    expect(json, Format::Json, 2, "1-2");
    expect(r#"graph [ directed 1 edge [ source 1 target 2 directed "false" ] ]"#, Format::Gml, 2, "1-2");
}

#[test]
fn adjacency_list() {
    let options = ReadOptions::default().format(Format::AdjacencyList);
    for text in ["1 2 3\n2 1\n4\n", "1: 2, 3\n2: 1\n4:\n", "1;2;3\n2;1\n4\n"] {
        let graph = try_read(text, &options).unwrap().graph;
        assert_eq!((graph.node_count(), edges(&graph).as_str()), (4, "1>2 1>3 2>1"));
        assert_eq!(edges(&try_read(text, &options.clone().directed(false)).unwrap().graph), "1-2 1-3");
    }
}

#[test]
fn metis() {
    let graph = expect(samples::METIS, Format::Metis, 4, "1-2:7 2-4:9");
    assert_eq!(cells(graph.column("weight_2")), ["6", "2", "4", "0"]);
    expect("4 1\n\n4\n\n2\n", Format::Metis, 4, "2-4");
    expect("3 3\n2 3\n1 3\n1 2\n", Format::EdgeList, 3, "3>3 2>3 1>3 1>2");
    let folder = Folder::new();
    let named = |text: &str| io::read(folder.file("g.graph", text), &ReadOptions::default());
    assert_eq!(edges(&named("3 3\n2 3\n1 3\n1 2\n").unwrap().graph), "1-2 1-3 2-3");
    assert_fails(named("3 2\n2\n1\n"), "cut short");
    assert_fails(named("3 1\n2\n\n1\n"), "both its ends");
}

#[test]
fn dimacs() {
    assert_eq!(expect(samples::DIMACS, Format::Dimacs, 4, "1>2:7 2>3:0").weight_kind(), Some(WeightKind::Lengths));
    assert_eq!(expect("p max 2 1\na 1 2 4\n", Format::Dimacs, 2, "1>2:4").weight_kind(), Some(WeightKind::Strengths));
    expect("p edge 3 2\ne 1 2\ne 2 3\n", Format::Dimacs, 3, "1-2 2-3");
    assert_refused("p sp 3 2\na 1 2 1\n", "input:1: the header declares 2 entries, but the file has 1");
    assert_refused("p sp 3 1\na 0 2 1\n", "input:2: there is no node 0");
}

#[test]
fn pajek() {
    let graph = expect(samples::PAJEK, Format::Pajek, 3, "1>2:2 2>3:1 3>1:-1 3>2:1");
    assert_eq!(cells(graph.column("label")), ["first one", "", "third"]);
    assert_eq!(cells(graph.column("y")), ["-0.2", "", "-0.6"]);
    assert_eq!(cells(graph.column("side")), ["1", "1", "2"]);
    assert_eq!(cells(graph.edge_column("relation")), ["likes", "", "", ""]);
    expect("*vertices 3 1\n*matrix\n1 2\n", Format::Pajek, 3, "1-2:1 1-3:2");
    assert_refused("*Vertices 2\n*Matrix\n0 1\n", "the matrix ends after 2");
}

#[test]
fn pajek_escapes_signs_and_relations() {
    let labels = [r#""a \"b\" c""#, r#""&#34;d&#34; R&D""#, r#""e\\f\g""#, r#""say "hi" x""#, r#""C:\""#, r#""""h""""#];
    let vertices: String = (1..).zip(labels).map(|(node, label)| format!("{node} {label} box\n")).collect();
    let graph = expect(&format!("*Vertices 6\n{vertices}*Arcslist\n1 -2 3\n"), Format::Pajek, 6, "1>2 1>3");
    assert_eq!(cells(graph.column("label")), ["a \"b\" c", "\"d\" R&D", r"e\f\g", "say \"hi\" x", r"C:\", "\"h\""]);
    assert_eq!(cells(graph.column("shape")), ["box"; 6]);
    let graph = expect("*Vertices 3\n*Arcs\n1: 1 2\n2: 2 3\n", Format::Pajek, 3, "1>2 2>3");
    assert_eq!(cells(graph.edge_column("relation")), ["1", "2"]);
    let graph = expect("*Vertices 3\n*Arcs :2 \"likes\"\n*Arcs\n2: 1 2 -4\n2 3 1\n", Format::Pajek, 3, "1>2:-4 2>3:1");
    assert_eq!(cells(graph.edge_column("relation")), ["likes", ""]);
    assert_refused("*Vertices 1\n1 \"a\n", "input:2: a quote opens a label");
}

#[test]
fn a_commented_size_is_named() {
    for (field, entries) in [("pattern", "2 1\n3 1\n4 3\n"), ("real", "2 1 5\n3 1 2\n4 3 1\n")] {
        let banner = format!("%%MatrixMarket matrix coordinate {field} symmetric\n% 4 4 3\n");
        assert_refused(format!("{banner}{entries}"), "input:2: the matrix's size is in the comment \"% 4 4 3\"");
        assert_eq!(read(format!("{banner}4 4 3\n{entries}")).graph.edge_count(), 3);
        assert_refused(format!("{banner}4 4 9\n{entries}"), "cut short");
    }
}

#[test]
fn dot_as_graphviz_reads_it() {
    for (text, expected) in [
        ("digraph { subgraph s { edge [weight=5] } subgraph s { a -> b } c -> d }", "a>b:5 c>d:1"),
        ("digraph { subgraph s { a } edge [weight=7] subgraph s { a -> b } }", "a>b:7"),
        ("digraph { subgraph t { subgraph s { edge [weight=5] q } } subgraph s { a } z -> subgraph s {} }", "z>a"),
        ("digraph { a -> b [key=1]; a -> b [key=1, weight=2]; a -> b [key=2]; b -> a [key=1] }", "a>b:2 a>b:1 b>a:1"),
        ("graph { a -- b [key=1]; b -- a [key=1]; edge [key=5]; c -- d; c -- d }", "a-b c-d c-d"),
        (r#"digraph { "a\\b" -> "a\b" }"#, r"a\\b>a\b"),
        (r#"digraph { "a\\b" -> c [len=2] }"#, r"a\b>c"),
    ] {
        assert_eq!(edges(&read(text).graph), expected, "{text}");
    }
    let table = "<table>\n<tr><td>R&amp;D</td><td port=\"p\">&lt;1&gt;</td></tr><tr><td>x<br/>y</td></tr></table>";
    let graph = read(format!("graph {{ a [label=<<b>bold</b> text>] b [label=<{table}>] c [label=\"<b>\"] }}")).graph;
    assert_eq!(cells(graph.column("label")), ["bold text", "R&D <1>\nx\ny", "<b>"]);
}

#[test]
fn gml_ids_are_numbers() {
    let nodes = "node [ id 1 ] node [ id 002 ] node [ id \"03\" ]";
    let text = format!("graph [ {nodes} edge [ source 01 target 2 ] edge [ source +1 target \"03\" ] ]");
    expect(&text, Format::Gml, 3, "1-002 1-03");
    assert_refused("graph [ node [ id 1 ] node [ id 01 ] ]", "a second node");
}

#[test]
fn matrix_market() {
    expect(samples::MATRIX_MARKET, Format::MatrixMarket, 3, "2>1:0.5 3>2:10 1>2:-0.5 2>3:-10");
    expect(samples::DENSE_MATRIX_MARKET, Format::MatrixMarket, 3, "2-1:4 2-2:1 3-2:5");
    let banner = "%%MatrixMarket matrix coordinate pattern general\n";
    expect(&format!("% mine\n{banner}2 3 1\n2 1\n"), Format::MatrixMarket, 5, "2>3");
    assert_refused(format!("{banner}2 2 2\n1 2\n3 1\n"), "input:4: (3, 1) is outside");
    assert_refused(format!("{banner}2 2 2\n1 2\n"), "cut short");
    assert_refused(banner.replace("pattern", "complex"), "`no_weights: true`");
}

#[test]
fn graphml() {
    let graph = expect(samples::GRAPHML, Format::GraphMl, 3, "a>b:2 b>c:0.5 b>a:2");
    let column = |name| cells(graph.column(name));
    assert_eq!([&column("note")[0], &column("ok")[0]], ["R&D <x>!", "true"]);
    assert_eq!(
        ["parent", "x", "y", "color", "label"].map(|name| column(name)[2].clone()),
        ["b", "12", "-23", "#FFCC00", "See"]
    );
    let latin = b"<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='\xe9'/></graph></graphml>";
    assert_eq!(ids(&read(latin).graph), ["é"]);
    assert_refused("<graphml><graph>\n<node id='a'/>\n<node id='a'/></graph></graphml>", "input:3: a second node");
    assert_refused("<graphml><graph>\n<edge source='a'/></graph></graphml>", "input:2: <edge> has no target");
    assert_refused("<graphml><graph><node id='a'/>", "cut short");
}

#[test]
fn gexf_under_each_namespace() {
    for namespace in ["www.gexf.net/1.1draft", "www.gexf.net/1.2draft", "www.gexf.net/1.3", "gexf.net/1.3"] {
        let graph =
            expect(&samples::GEXF.replace("NAMESPACE", &format!("http://{namespace}")), Format::Gexf, 2, "a-b:2.5");
        assert_eq!(Positions::from_columns(&graph).unwrap().points, [[1.5, -2.0, 0.0], [3.0, 4.0, 0.0]]);
        assert_eq!(cells(graph.column("color")), ["#ff001080", "#00ff00"]);
        assert_eq!(cells(graph.column("code")), ["007", "7"]);
        assert_eq!(cells(graph.edge_column("id")), ["e"]);
    }
    let clash = read(samples::GEXF.replace("code", "size")).graph;
    assert_eq!([cells(clash.column("size")), cells(clash.column("size_2"))], [["3", ""], ["007", "7"]]);
}

#[test]
fn gml() {
    let graph = expect(samples::GML, Format::Gml, 2, "5>2:1.5");
    assert_eq!(
        ["label", "size", "color", "tag"].map(|name| cells(graph.column(name))[0].clone()),
        ["café 图 R&D", "3", "#102030", "a, b"]
    );
    assert_eq!(cells(graph.column("place_city")), ["", "Rome"]);
    assert_refused("graph [\nnode [ label \"a\" ] ]", "input:2: the node has no id");
    assert_refused("graph [ node [ id 1 ]", "cut short");
}

#[test]
fn dot() {
    let graph = expect(samples::DOT, Format::Dot, 7, "a>b:3 a>cd:2 b>-1.5:2 cd>-1.5:2 q\"r>e:1 f>e:1");
    assert_eq!(cells(graph.column("shape")), ["box", "box", "box", "box", "oval", "box", "box"]);
    assert_eq!(["x", "label", "cluster"].map(|name| cells(graph.column(name))[4].clone()), ["1", "x", "cluster_one"]);
    assert_eq!(cells(graph.edge_column("label"))[0], "two\nlines");
    assert_refused("graph {\na -> b }", "input:2: expected `--`");
    assert_refused("digraph { a -> b", "the end of the file");
}

#[test]
fn json() {
    let graph = expect(samples::JSON, Format::Json, 2, "18446744073709551616-bé:2");
    assert_eq!(cells(graph.column("n")), ["1.10", ""]);
    for (text, expected) in [
        (r#"{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": 1, "target": 0}]}"#, "1>0"),
        (r#"{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": "b", "target": "a"}]}"#, "1>0"),
        (r#"{"nodes": [{"id": "a"}, {"id": "b"}], "links": [{"source": 1, "target": 0}]}"#, "b>a"),
        (r#"{"nodes": [{"id": 1}, {"id": 0}], "edges": [{"from": 1, "to": {"id": 0}}]}"#, "1>0"),
        (
            r#"{"elements": {"nodes": [{"data": {"id": "a"}}], "edges": [{"data": {"source": "a", "target": "a"}}]}}"#,
            "a>a",
        ),
        (
            r#"{"graph": {"directed": false, "nodes": {"a": {}, "b": {}}, "edges": [{"source": "a", "target": "b"}]}}"#,
            "a-b",
        ),
        (
            r#"{"options": {"type": "mixed"}, "edges": [{"from": "a", "to": "b", "undirected": true}, ["a", "a"]]}"#,
            "a>b a>a b>a",
        ),
        (r#"[["a", "b", 2]]"#, "a>b:2"),
    ] {
        assert_eq!(edges(&read(text).graph), expected, "{text}");
    }
    assert_refused("{\"links\": [\n{\"source\": 1}]}", "input:2: the edge");
    assert_refused("{\"links\": [\n\n{\"source\": 1,}]}", "input:3: the JSON");
    assert_refused(r#"{"links": [{"source": 1, "target": 2, "weight": NaN}]}"#, "has NaN or Infinity");
    for top in ["// by hand", "```json"] {
        assert_refused(format!("{top}\n{{\n\"links\": []\n}}"), "input:1: the JSON has a comment or a Markdown fence");
    }
    assert_refused(r#"{"nodes": [], "adjacency": []}"#, "neither");
}

#[test]
fn a_title_does_not_turn_matrix_market_into_an_edge_list() {
    assert_refused("My matrix\n%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 5\n", "input:1: expected");
    assert_eq!(edges(&read("a b\nb %MatrixMarket\n").graph), "a>b b>%MatrixMarket");
}

pub fn npy(descr: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{descr}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), data].concat()
}

#[test]
fn npy_arrays_and_graphs() {
    let folder = Folder::new();
    let by_column = npy(">i2", "True", "(2, 3)", &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 255, 250]);
    let array = io::read_npy(folder.file("a.npy", by_column)).unwrap();
    assert_eq!((&array.shape[..], &array.values[..]), (&[2, 3][..], &[1.0, 2.0, 3.0, 4.0, 5.0, -6.0][..]));
    io::write_npy(folder.path("b.npy.zst"), &array.shape, &array.values).unwrap();
    assert_eq!(io::read_npy(folder.path("b.npy.zst")).unwrap(), array);
    assert_fails(io::write_npy(folder.path("c.npy"), &[2], &[1.0]), "shape");

    assert_eq!(edges(&read(npy("|b1", "False", "(2, 2)", &[0, 1, 0, 1])).graph), "0>1 1>1");
    assert_eq!(edges(&read(npy("|u1", "False", "(3, 2)", &[7, 8, 8, 9, 9, 7])).graph), "7>8 8>9 9>7");
    assert_eq!(edges(&read(npy("|u1", "False", "(2, 3)", &[7, 8, 9, 8, 9, 7])).graph), "7>8 8>9 9>7");
    assert_eq!(edges(&read(npy("=u2", "False", "(1L, 2L)", &[7, 0, 8, 0])).graph), "7>8");
    let weighted = |weight: f32| npy("<f4", "False", "(1, 3)", &[4.0, 2.0, weight].map(f32::to_le_bytes).concat());
    let mut table = Vec::new();
    io::write_graph_to(&mut table, &read(weighted(0.1)).graph, &Default::default()).unwrap();
    assert_eq!(table, b"source,target,weight\n4,2,0.1\n");
    assert_eq!(edges(&read(weighted(f32::NAN)).graph), "4>2:1");
    assert_refused(npy("<M8[ns]", "False", "(2, 2)", &[]), "the type \"<M8[ns]\" is not read");
    assert_refused(weighted(f32::INFINITY), "row 0 (from 0): \"weight\" is \"inf\"");
    assert_refused(npy("|i1", "False", "(1, 2)", &[1, 255]), "whole numbers from 0");
    assert_refused(npy("<c8", "False", "(2, 2)", &[]), "astype");
    assert_refused(npy("|O", "False", "(2, 2)", &[]), "astype");
}
