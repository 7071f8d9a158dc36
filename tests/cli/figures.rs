//! Figures from flags and scenes: groups' colours, edges by columns, panels and maps.

use crate::support::{Folder, assert_says, cells, json, numbers};

const TOWNS: &str = "id,x,y,lat,lon,side,people\n\
    oslo,5000000,1,59.91,10.75,north,709\nbergen,5000001,2,60.39,5.32,north,291\nalta,5000003,9,69.97,23.27,north,21\n\
    rome,5000008,4,41.89,12.48,south,2748\nbari,5000009,0,41.13,16.87,south,316\n";
const FLIGHTS: &str =
    "source,target,seats,line\noslo,bergen,900,a\noslo,alta,150,b\noslo,rome,300,a\nrome,bari,500,b\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("towns.csv", TOWNS);
    folder.write("flights.csv", FLIGHTS);
    folder
}

/// The centre, the radius and the colour of a node.
fn disc(svg: &str, id: &str) -> [String; 4] {
    let document = roxmltree::Document::parse(svg).unwrap();
    let title = document.descendants().find(|node| node.has_tag_name("title") && node.text() == Some(id)).unwrap();
    ["cx", "cy", "r", "fill"].map(|name| title.parent().unwrap().attribute(name).unwrap().to_owned())
}

const DRAW: &str = "convert flights.csv --nodes towns.csv --width 600";

#[test]
fn a_group_keeps_its_colour_under_a_filter_or_takes_the_one_it_is_given() {
    let folder = folder();
    folder.run(&format!("{DRAW} --color side -o all.svg"));
    folder.run(&format!("{DRAW} --color side --where side=south -o south.svg"));
    assert_eq!(disc(&folder.read("all.svg"), "rome")[3], disc(&folder.read("south.svg"), "rome")[3]);

    let flags = "--color side --colors north=rgb(1,2,200),a,b=red --colors south=gold";
    let scene = folder.run(&format!("{DRAW} {flags} -o fixed.svg --print-scene")).out;
    folder.write("fixed.ron", scene);
    assert_says(&folder.run("run fixed.ron").err, &["\"a,b\", which is no group"]);
    assert_eq!(["oslo", "rome"].map(|id| disc(&folder.read("fixed.svg"), id)[3].clone()), ["#0102c8", "#ffd700"]);
    folder.refuses(&format!("{DRAW} --colors north=reed,south=red -o x.svg"), 2, &["--colors", "\"reed\""]);
    folder.refuses(&format!("{DRAW} --colors red -o x.svg"), 2, &["left=red"]);
}

#[test]
fn edges_go_by_a_column_even_if_it_was_read_as_the_weight() {
    let folder = folder();
    folder.run(&format!("{DRAW} --weight seats --edge-size seats --edge-color line -o e.svg"));
    assert_says(&folder.read("e.svg"), &["edges: line", "edges: seats", ">900<"]);
    folder.refuses(&format!("{DRAW} --edge-color lien -o e.svg"), 1, &["edge column", "line"]);
    folder.refuses(&format!("{DRAW} --edge-size line -o e.svg"), 1, &["holds text"]);
}

#[test]
fn separate_commands_share_the_scales_of_a_file() {
    let (folder, style) = (folder(), "--color people --size people");
    folder.run(&format!("{DRAW} {style} -o all.svg -o all.scales"));
    folder.run(&format!("{DRAW} {style} --where side=south --scales all.scales --title South -o south.svg"));
    assert_eq!(disc(&folder.read("all.svg"), "bari"), disc(&folder.read("south.svg"), "bari"));
    folder.refuses(&format!("{DRAW} --scales towns.csv -o x.svg"), 1, &["towns.csv", "no file of scales"]);
    folder.refuses(&format!("{DRAW} --scales all.scales -o all.scales"), 1, &["would be lost"]);
}

#[test]
fn the_panels_of_a_scene_show_parts_of_one_layout() {
    let folder = folder();
    let file = |filters: &str| format!(r#"File(path: "flights.csv", nodes: "towns.csv", filters: [{filters}])"#);
    let line = |name: &str| file(&format!(r#"Attribute(column: "line", values: ["{name}"]), Degree(min: 1)"#));
    let picture = |name: &str| {
        format!(
            r#"Picture(path: "{name}.svg", graph: "{name}", layout: "map", panels: "lines", width: 600, color: "people", size: "people")"#
        )
    };
    let graphs = format!(r#""all": {}, "a": {}, "b": {}"#, file(""), line("a"), line("b"));
    let job = r#"(name: "map", graph: "all", run: ForceAtlas2(iterations: 5))"#;
    folder.write(
        "s.ron",
        format!("Scene(graphs: {{ {graphs} }}, jobs: [{job}], outputs: [{}, {}])", picture("a"), picture("b")),
    );
    folder.run("run s.ron --report r.json");
    assert_eq!(json(&folder.read("r.json"))["jobs"].as_array().unwrap().len(), 1);
    assert_eq!(disc(&folder.read("a.svg"), "oslo"), disc(&folder.read("b.svg"), "oslo"));
}

#[test]
fn places_make_a_map_with_no_layout_and_reach_the_table_in_kilometres() {
    let folder = folder();
    folder.write("places.csv", format!("{}ghost,0,0,,,,\n", TOWNS.replacen("x,y", "u,v", 1)));
    let printed = folder.run("convert flights.csv --nodes places.csv --width 600 -o auto.svg --report r.json");
    assert_says(&printed.err, &["1 of 6 nodes have no place"]);
    assert!(json(&folder.read("r.json"))["adapter"].is_null());

    let flags = "--latitude lat --longitude lon --width 600 -o map.svg -o map.csv -o map.gexf --report r.json";
    folder.run(&format!("layout flights.csv --nodes places.csv {flags}"));
    assert!(json(&folder.read("r.json"))["adapter"].is_null() && folder.read("map.svg") == folder.read("auto.svg"));
    let table = folder.read("map.csv");
    let placed: String = table.lines().filter(|row| !row.starts_with("ghost")).map(|row| format!("{row}\n")).collect();
    let [x, y] = ["x", "y"].map(|axis| numbers(&placed, axis));
    let [oslo, rome] = ["oslo", "rome"].map(|id| cells(&placed, "id").iter().position(|cell| *cell == id).unwrap());
    assert!(((x[oslo] - x[rome]).hypot(y[oslo] - y[rome]) / 2007.0 - 1.0).abs() < 0.01 && y[oslo] > y[rome]);

    folder.refuses("layout flights.csv --nodes places.csv --projection auto --dim 3 -o m.svg", 2, &["no layout"]);
    folder.refuses("layout flights.csv --projection mercator -o m.svg", 1, &["--nodes", "--latitude"]);
}
