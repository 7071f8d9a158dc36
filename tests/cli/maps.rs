//! How a layout sits on its page, measured in the files that a run writes.

use springfield::glam::DVec2;

use crate::support::{Folder, assert_says, discs, json, numbers};

/// A grid, whose nodes come first, and then `paths` of so many nodes each.
fn write_grid(folder: &Folder, [width, height]: [usize; 2], paths: &[usize]) {
    let mut edges: Vec<_> = (0..width * height).filter(|node| node % width > 0).map(|node| (node - 1, node)).collect();
    edges.extend((width..width * height).map(|node| (node - width, node)));
    let mut first = width * height;
    for length in paths {
        // A loop keeps a lone node in the file.
        edges.extend((first..first + length).map(|node| (first.max(node - 1), node)));
        first += length;
    }
    folder.write("grid.txt", edges.iter().map(|(a, b)| format!("{a} {b}\n")).collect::<String>());
}

fn points(table: &str) -> Vec<DVec2> {
    numbers(table, "x").into_iter().zip(numbers(table, "y")).map(DVec2::from).collect()
}

fn extent(points: &[DVec2]) -> DVec2 {
    points.iter().copied().fold(DVec2::MIN, DVec2::max) - points.iter().copied().fold(DVec2::MAX, DVec2::min)
}

/// The centres in the order of the nodes, with y pointing up.
fn drawn(svg: &str) -> Vec<DVec2> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let titled = |title: roxmltree::Node| {
        let number = |name| title.parent().unwrap().attribute(name).unwrap().parse::<f64>().unwrap();
        (title.text().unwrap().parse::<u32>().unwrap(), DVec2::new(number("cx"), -number("cy")))
    };
    let mut centres: Vec<_> = document.descendants().filter(|node| node.has_tag_name("title")).map(titled).collect();
    centres.sort_by_key(|(id, _)| *id);
    centres.into_iter().map(|(_, centre)| centre).collect()
}

#[test]
fn the_longest_axis_lies_along_the_page_in_every_output() {
    let folder = Folder::new();
    write_grid(&folder, [20, 3], &[]);
    for (flags, axis) in [("--start random", DVec2::X), ("--width 600 --height 900", DVec2::Y)] {
        folder.run(&format!("layout grid.txt {flags} -o map.csv -o map.json -o map.svg"));
        let (table, picture) = (points(&folder.read("map.csv")), drawn(&folder.read("map.svg")));
        let middle = table.iter().sum::<DVec2>() / 60.0;
        let moment =
            |a: DVec2, b: DVec2| table.iter().map(|&it| (it - middle).dot(a) * (it - middle).dot(b)).sum::<f64>();
        assert!(moment(axis, axis) > moment(axis.perp(), axis.perp()), "{flags}");
        assert!(moment(axis, axis.perp()).abs() < 1e-4 * moment(axis, axis), "{flags}");
        assert!((table[19] - table[0]).angle_to(picture[19] - picture[0]).abs() < 0.03, "{flags}");
        assert_eq!(
            json(&folder.read("map.json"))["nodes"][19]["x"].as_f64().map(|x| x as f32),
            Some(table[19].x as f32)
        );
    }
}

#[test]
fn a_layout_from_given_positions_is_not_turned() {
    let folder = Folder::new();
    write_grid(&folder, [20, 3], &[]);
    let rows: String = (0..60).map(|node| format!("{node},{},{}\n", node / 20 * 2, node % 20 * 2)).collect();
    folder.write("at.csv", format!("id,x,y\n{rows}"));
    folder.run("layout grid.txt --positions at.csv -o map.csv -o map.svg");
    for points in [points(&folder.read("map.csv")), drawn(&folder.read("map.svg"))] {
        assert!((points[19] - points[0]).angle_to(DVec2::Y).abs() < 0.2);
    }
}

#[test]
fn small_components_leave_most_of_the_page_to_the_largest_and_no_discs_overlap() {
    let folder = Folder::new();
    let paths: Vec<usize> = (0..300).map(|part| [1, 1, 2, 2, 3, 7][part % 6]).collect();
    write_grid(&folder, [12, 9], &paths);
    folder.run("layout grid.txt --no-legend -o map.svg -o map.csv");
    let (svg, table) = (folder.read("map.svg"), points(&folder.read("map.csv")));
    let share = extent(&table[..108]).element_product() / extent(&table).element_product();
    assert!(share > 0.55 && extent(&table).x > extent(&table).y, "{share}");
    let discs = discs(&svg);
    assert_eq!(discs.len(), 908);
    for (index, [x, y, radius]) in discs.iter().enumerate() {
        assert!(*radius > 2.0, "{radius}");
        assert!(discs[..index].iter().all(|other| (x - other[0]).hypot(y - other[1]) >= radius + other[2]));
    }
}

#[test]
fn a_graph_file_keeps_the_alpha_of_a_colour() {
    let folder = Folder::new();
    folder.write("at.csv", "id,x,y,paint\nann,0,0,#f00\nbob,0,1,#00ff0080\n");
    folder.run("convert edges.csv --nodes at.csv --color paint -o map.json");
    assert_says(&folder.read("map.json"), &[r##""color": "#ff0000""##, r##""color": "#00ff0080""##]);
}

#[test]
fn a_scene_reports_the_quality_of_its_layout() {
    let folder = Folder::new();
    folder.write(
        "s.ron",
        r#"Scene(
            graphs: { "g": File(path: "edges.csv") },
            jobs: [(name: "map", run: ForceAtlas2()), (run: MeasureQuality(), inputs: { "positions": "map" })],
            outputs: [Table(path: "map.csv"), Array(job: "measure_quality", path: "-")],
        )"#,
    );
    let printed = folder.run("run s.ron");
    assert_says(&printed.err, &["neighborhood", "stress"]);
    let expected = json(&folder.run("quality edges.csv --positions map.csv --json").out);
    let figures: Vec<f64> = printed.out.lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(figures.len(), 3);
    assert!((figures[1] - expected["stress"].as_f64().unwrap()).abs() < 1e-5);
}
