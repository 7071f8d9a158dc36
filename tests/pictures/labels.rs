//! Which labels are drawn, and where.

use springfield::{Column, Error};

use crate::support::*;

#[test]
fn the_largest_nodes_are_labelled() {
    let graph = with_numbers("rank", (0..300).map(f64::from));
    assert_eq!(Seen::spread(bare().size("rank").labels(3), &graph).texts(), ["299", "298", "297"]);
}

#[test]
fn labels_come_from_a_column_or_else_the_id() {
    let graph = isolated(2).with_ids(["a", "b"]).unwrap();
    let graph = graph.with_column("Label", Column::from_text(["Ant", ""])).unwrap();
    let graph = graph.with_column("latin", Column::from_text(["Formica", "Apis"])).unwrap();
    assert_eq!(Seen::spread(small().legend(false), &graph).texts(), ["Ant", "b"]);
    assert_eq!(Seen::spread(small().legend(false).label("latin"), &graph).texts(), ["Formica", "Apis"]);
}

#[test]
fn a_large_graph_shows_names_by_default_but_not_bare_numbers() {
    assert!(Seen::spread(small().legend(false), &isolated(300)).texts().is_empty());
    let named = isolated(300).with_ids((0..300).map(|node| format!("n{node}"))).unwrap();
    assert_eq!(Seen::spread(small().legend(false), &named).texts().len(), 30);
}

#[test]
fn crowded_labels_neither_overlap_nor_leave_the_picture() {
    let graph = path(400).with_ids((0..400).map(|node| format!("{} {node}", "Wide".repeat(node % 7)))).unwrap();
    let seen = Seen::spread(small().labels(400), &graph);
    let extents: Vec<_> = seen.all("annotations", "text").iter().map(|text| text.extent()).collect();
    assert!(extents.len() > 60 && seen.noted("of 400 labels fit"));
    for (index, a) in extents.iter().enumerate() {
        assert!(a.iter().all(|side| (0.0..600.0).contains(side)));
        assert!(extents[..index].iter().all(|b| a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1]));
    }
}

#[test]
fn labels_keep_off_the_edges_of_a_small_graph() {
    let seen = Seen::new(small().legend(false), &path(3), &[0.0, 0.0, 1.0, 0.0, 2.0, 0.0]);
    let [_, y] = seen.node(1).center();
    let [_, top, _, bottom] = seen.all("annotations", "text")[0].extent();
    assert!(seen.texts()[0] == "1" && (bottom < y || y < top));
}

#[test]
fn labels_of_nodes_on_one_spot_fan_out_on_leaders() {
    let mut positions = vec![0.0; 12];
    positions.extend([-1.0, -1.0, 1.0, 1.0]);
    let graph = isolated(8).with_ids((0..8).map(|node| format!("a long name {node}"))).unwrap();
    let seen =
        Seen::new(bare().labels(4).node_scale(0.3).overlap(springfield::picture::Overlap::Allow), &graph, &positions);
    assert_eq!(seen.texts().len(), 4);
    let leader = seen.all("annotations", "line")[0];
    let middle = [["x1", "x2"], ["y1", "y2"]].map(|[a, b]| (leader.number(a) + leader.number(b)) / 2.0);
    assert_ne!(seen.at(middle), seen.background());
}

#[test]
fn letters_are_painted_where_the_svg_puts_them() {
    let graph = isolated(1).with_ids(["Ångström Жук"]).unwrap();
    let (with, without) = (Seen::spread(bare().labels(1), &graph), Seen::spread(bare(), &graph));
    let [left, top, right, bottom] = with.all("annotations", "text")[0].extent();
    let letters: Vec<_> = with.inked().into_iter().filter(|&at| without.at(at) == without.background()).collect();
    assert!(
        letters.iter().all(|[x, y]| (left - 1.0..right + 1.0).contains(x) && (top - 3.0..bottom + 2.0).contains(y))
    );
    assert!(letters.iter().any(|at| at[0] < left + 2.0) && letters.iter().any(|at| at[0] > right - 2.0));
    assert!(with.drawing.notes().is_empty());
}

#[test]
fn any_text_stays_text_in_svg() {
    let ids =
        ["R&D <\"x\">", "naïve 图", "two\nlines", "</text><script>]]>", "nul\0\u{ffff}bell\u{7}", &"x".repeat(99)];
    let graph = isolated(6).with_ids(ids).unwrap().with_column("<a>&", Column::from_text(ids)).unwrap();
    let seen = Seen::spread(small().width(1200).color("<a>&"), &graph);
    for text in [ids[0], ids[1], "two lines", ids[3], "nul bell"] {
        assert_eq!(seen.texts().iter().filter(|found| **found == text).count(), 2, "{text} in the legend and a label");
        assert_eq!(seen.node(text).text, text);
    }
    assert!(seen.texts().contains(&"<a>&") && seen.texts().contains(&format!("{}…", "x".repeat(39)).as_str()));
}

#[test]
fn a_font_file_replaces_the_built_in_font() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("italic.ttf");
    let picture = small().font(&file);
    assert!(matches!(picture.draw(&path(2), &sunflower(2)), Err(Error::Io { .. })));
    std::fs::write(&file, "not a font").unwrap();
    assert_eq!(refusal(picture.draw(&path(2), &sunflower(2))).0, "font");
    std::fs::write(&file, damascene_fonts_inter::INTER_VARIABLE_ITALIC).unwrap();
    assert!(Seen::spread(picture, &path(2)).pixels != Seen::spread(small(), &path(2)).pixels);
}

/// Hubs in a tight crowd, among many small nodes.
fn crowd() -> (springfield::Graph, Vec<f32>) {
    let graph = with_numbers("rank", (0..400).map(|node| 1.0 / f64::from(node + 8)));
    let ids = (0..400).map(|node| format!("{}{node}", ["Bo ", "Annabelle ", "Constantinople "][node % 3]));
    (graph.with_ids(ids).unwrap(), sunflower(400))
}

#[test]
fn no_label_is_nearer_another_hub_than_its_own() {
    let (graph, positions) = crowd();
    for size in [9.0, 14.0] {
        let seen = Seen::new(bare().size("rank").labels(40).text_size(size), &graph, &positions);
        assert!(seen.texts().len() >= 12, "{:?}", seen.texts());
        for label in seen.all("annotations", "text") {
            let [left, top, right, bottom] = label.extent();
            let distances = |id: &str| {
                let (node, [x, y]) = (seen.node(id), seen.node(id).center());
                let to_rim = (x - x.clamp(left, right)).hypot(y - y.clamp(top, bottom)) - node.number("r");
                [to_rim, (x - (left + right) / 2.0).hypot(y - (top + bottom) / 2.0)]
            };
            let own = distances(&label.text);
            for hub in (0..40).map(|hub| graph.id(hub)) {
                let other = distances(&hub);
                assert!(own[0] <= other[0] && own[1] <= other[1], "{} is nearer {hub}", label.text);
            }
        }
    }
}

#[test]
fn listed_nodes_are_labelled_wherever_they_are() {
    let (graph, positions) = crowd();
    let texts = |picture| Seen::new(picture, &graph, &positions).texts().join("|");
    let listed = small().legend(false).size("rank").label_nodes(["Bo 399", "Annabelle 31, Bo 399"]);
    assert_eq!(texts(listed.clone()), "Bo 399|Annabelle 31");
    assert_eq!(texts(listed.clone().labels(1)), "Bo 399|Annabelle 31|Bo 0");
    let (name, reason) = refusal(listed.clone().label_nodes(["Bo 0,Nobody"]).draw(&graph, &positions));
    assert!(name == "label_nodes" && reason.contains("\"Nobody\""), "{reason}");
    assert!(Seen::new(listed.text_size(400.0), &graph, &positions).noted("0 of 2 labels fit; \"Bo 399\""));
}

#[test]
fn a_node_is_listed_by_its_id_or_by_the_label_that_it_shows() {
    let graph = isolated(3).with_column("city", Column::from_text(["Paris, TX", "Paris", "Rome"])).unwrap();
    let seen = Seen::spread(small().legend(false).label("city").label_nodes(["Paris, TX", "2"]), &graph);
    assert_eq!(seen.texts(), ["Paris, TX", "Rome"]);
    let rings = seen.all("annotations", "path");
    let ([x, y], [left, top]) = (rings[1].pieces()[0][0], seen.node(2).center());
    assert!(rings.len() == 2 && (x - left).hypot(y - top) < 1.2 * seen.node(2).number("r"));
}

#[test]
fn the_stops_of_a_route_are_labelled() {
    let steps = (0..300).map(|node| if (200..203).contains(&node) { f64::from(node - 200) } else { f64::NAN });
    let seen = Seen::spread(small().legend(false).route("way"), &with_numbers("way", steps));
    assert_eq!(seen.texts(), ["200", "202", "201"]);
}

/// Three clusters of 100 nodes, and 12 more nodes that are strewn among them.
fn clusters() -> (springfield::Graph, Vec<f32>) {
    let team = |node: usize| if node % 25 == 24 { "strewn" } else { ["north", "east", "west"][node / 100] };
    let graph = isolated(300).with_column("team", Column::from_text((0..300).map(team))).unwrap();
    let cluster = |center: [f32; 2]| sunflower(100).into_iter().enumerate().map(move |(at, it)| it + center[at % 2]);
    (graph, [[0.0, 2.0], [1.2, 0.0], [-1.2, 0.0]].into_iter().flat_map(cluster).collect())
}

#[test]
fn a_group_is_named_among_its_members_in_a_shade_of_their_colour() {
    let (graph, positions) = clusters();
    let seen = Seen::new(small().legend(false).color("team").label_groups(true), &graph, &positions);
    assert_eq!(seen.texts(), ["north", "east", "west"]);
    assert!(seen.noted("mixed with others everywhere have no label on the map: \"strewn\""));
    for (group, label) in seen.all("annotations", "text").into_iter().enumerate() {
        let [left, top, right, bottom] = label.extent();
        let distance = |node: &usize| {
            let [x, y] = seen.node(node).center();
            (x - (left + right) / 2.0).hypot(y - (top + bottom) / 2.0) as u32
        };
        assert_eq!((0..300).min_by_key(distance).unwrap() / 100, group);
        let unlike = |other: &usize| {
            (0..3).map(|at| u32::from(seen.node(100 * other).fill()[at].abs_diff(label.fill()[at]))).sum::<u32>()
        };
        assert_eq!((0..3).min_by_key(unlike), Some(group));
    }
    assert!(Seen::new(small().label_groups(true), &graph, &positions).noted("no groups are labelled"));
}
