//! Given positions are kept exactly, the right way up.

use springfield::Graph;
use springfield::io::{self, Positions, ReadOptions};

use crate::{Folder, assert_fails, assert_refused, cells, read, samples, try_read};

#[track_caller]
fn points(graph: &Graph) -> Vec<Option<[f32; 2]>> {
    let positions = Positions::from_columns(graph).expect("there are positions");
    positions.points.iter().map(|&[x, y, _]| (!x.is_nan()).then_some([x, y])).collect()
}

#[test]
fn numbers_declared_as_text_are_positions_and_lengths() {
    let streets = r#"<graphml><key id="l" for="edge" attr.name="length" attr.type="string"/>
        <key id="y" for="node" attr.name="y" attr.type="string"/><key id="x" for="node" attr.name="x" attr.type="string"/>
        <graph edgedefault="directed"><node id="a"><data key="x">24.94</data><data key="y">60.1717966</data></node>
        <node id="b"><data key="x">nan</data><data key="y">None</data></node>
        <edge source="a" target="b"><data key="l">200.0</data></edge></graph></graphml>"#;
    let graph = read(streets).graph;
    assert_eq!(
        (points(&graph), crate::weights_of(&graph, springfield::WeightKind::Lengths)),
        (vec![Some([24.94, 60.171_795]), None], Some(&[200.0][..]))
    );
    assert_eq!(cells(graph.column("y")), ["60.1717966", ""]);

    let folder = Folder::new();
    let nodes = ReadOptions::default().nodes(folder.file("nodes.csv", "id,X,Y\na,01,2\nb,NA,NA\nc,3e9,4\n"));
    assert_eq!(points(&try_read("a b\nb c\n", &nodes).unwrap().graph), [Some([1.0, 2.0]), None, Some([3e9, 4.0])]);
    let words = read(r#"{"nodes": [{"id": 1, "x": "left", "y": "1"}], "edges": []}"#).graph;
    assert!(Positions::from_columns(&words).is_none() && !words.column("y").unwrap().is_numeric());
}

#[test]
fn a_position_past_single_precision_names_its_node() {
    for far in ["1e39", "-1e999", "inf"] {
        assert_refused(format!("graph {{ a [pos=\"1,2\"] b [pos=\"3,{far}\"] }}"), "the node \"b\" has y = ");
    }
    let folder = Folder::new();
    let nodes = ReadOptions::default().nodes(folder.file("nodes.csv", "id,x,y\na,1,2\nb,1e39,0\n"));
    assert_fails(try_read("a b\n", &nodes), "nodes.csv:3: the node \"b\" has x = 1e39");
    let table = io::read_positions(folder.path("nodes.csv"), &read("a b\n").graph, &ReadOptions::default());
    assert_fails(table, "past the range of single precision; the row is \"b,1e39,0\"");
    let drawing = folder.file("g.dot", "graph { b [pos=\"1e39,0\"] }");
    assert_fails(io::read_positions(drawing, &read("a b\n").graph, &ReadOptions::default()), "the node \"b\"");
}

#[test]
fn screen_coordinates_are_turned_upright_and_nodes_have_their_shown_labels() {
    let yed = |id: u8, y: u8, label: &str| {
        let geometry = format!(r#"<y:Geometry height="30" width="30" x="0" y="{y}"/>"#);
        format!(r#"<node id="n{id}"><data key="d6">{geometry}<y:NodeLabel>{label}</y:NodeLabel></data></node>"#)
    };
    let gml = |creator: &str| {
        let node = |id: u8, y: u8, label: &str| format!("node [ id {id} label \"{label}\" graphics [ x 0 y {y} ] ]");
        format!("{creator} graph [ {} {} ]", node(0, 5, "top"), node(1, 90, "low"))
    };
    for text in [
        format!("<graphml><graph>{}{}</graph></graphml>", yed(0, 0, "top"), yed(1, 200, "&lt;html>&lt;b>low")),
        gml("Creator \"yFiles\""),
        gml("Creator \"Cytoscape\"").replace("label \"top\"", "LabelGraphics [ text \"top\" ]"),
        samples::XGMML.to_owned(),
        samples::CYTOSCAPE.to_owned(),
        "*Vertices 2\n1 top 0.5 0.1\n2 low 0.5 0.9\n".to_owned(),
    ] {
        let graph = read(&text).graph;
        assert!(points(&graph)[0].unwrap()[1] > points(&graph)[1].unwrap()[1], "{text}");
        assert_eq!(cells(graph.column("label"))[..2], ["top", "low"], "{text}");
    }
    for text in [gml(""), gml("Creator \"Gephi\""), "*Vertices 2\n1 a 0 5\n2 b 0 90\n".to_owned()] {
        assert_eq!(points(&read(&text).graph), [Some([0.0, 5.0]), Some([0.0, 90.0])], "{text}");
    }
    let cytoscape = r#"<graphml><key id="name" for="node" attr.name="name" attr.type="string"/>
        <graph><node id="71"><data key="name">YKR026C</data></node></graph></graphml>"#;
    assert_eq!(cells(read(cytoscape).graph.column("label")), ["YKR026C"]);
}

#[test]
fn a_filler_is_no_position() {
    let pajek = "*vertices 3\n1 a 0.0 0.0 ellipse\n2 b 0.0 0.0 ellipse\n3 c 0.0 0.0 ellipse\n*edges\n1 2 1.0\n";
    assert!(read(pajek).graph.column("x").is_none());
    assert_eq!(points(&read(pajek.replace("c 0.0 0.0", "c 2.0 3.0")).graph), [None, None, Some([2.0, 3.0])]);
    assert!(Positions::from_columns(&read("graph { node [pos=\"0,0\"] a -- b }").graph).is_none());
}

#[test]
fn a_unique_label_names_a_node_in_a_file_of_positions() {
    let (folder, options) = (Folder::new(), ReadOptions::default());
    let graph = read("*Vertices 4\n1 ann\n2 bo\n3 li\n4 li\n").graph;
    let table = folder.file("p.csv", "id,x,y\n2,3,4\nann,1,2\nbo,9,9\nli,5,6\n");
    let found = io::read_positions(table, &graph, &options).unwrap();
    assert_eq!((&found.points[..2], found.missing, found.unknown), (&[[1.0, 2.0, 0.0], [3.0, 4.0, 0.0]][..], 2, 1));
    let numbered = folder.file("p.net", "*Vertices 2\n1 b 3 4\n2 a 5 6\n");
    let found = io::read_positions(numbered, &read("a b\n").graph, &options).unwrap();
    assert_eq!(found.points, [[5.0, 6.0, 0.0], [3.0, 4.0, 0.0]]);
}
