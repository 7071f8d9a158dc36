//! Nodes that are drawn apart.

use springfield::picture::{Drawing, Framing, Overlap, Picture};

use crate::support::*;

/// The centre and the outer radius of each node.
fn discs(drawing: &Drawing) -> Vec<[f32; 3]> {
    let svg = drawing.svg().unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let nodes = document.descendants().find(|node| node.attribute("id") == Some("nodes")).unwrap();
    let disc = |circle: roxmltree::Node| {
        let number = |name| circle.attribute(name).map_or(0.0, |text: &str| text.parse::<f32>().unwrap());
        [number("cx"), number("cy"), number("r") + number("stroke-width") / 2.0]
    };
    nodes.children().filter(roxmltree::Node::is_element).map(disc).collect()
}

fn overlaps(discs: &[[f32; 3]]) -> usize {
    let overlap = |a: &[f32; 3], b: &[f32; 3]| (a[0] - b[0]).hypot(a[1] - b[1]) < a[2] + b[2];
    discs.iter().enumerate().map(|(index, a)| discs[..index].iter().filter(|b| overlap(a, b)).count()).sum()
}

#[test]
fn no_discs_overlap_or_leave_the_picture_however_they_are_heaped() {
    for (count, node_scale, side) in [(187, 1.0, 600), (187, 10.0, 600), (187, 1.0, 16), (2_000, 1.0, 600)] {
        let graph = with_numbers("rank", (0..count).map(|node| f64::from(node * 7 % 30).powi(2)));
        // They crowd at the middle and along the border, and some share a point.
        let positions: Vec<f32> =
            sunflower(count as usize).iter().map(|value| (3.0 * value.powi(3)).clamp(-1.0, 1.0)).collect();
        let picture = Picture::default().width(side).height(side).size("rank").node_scale(node_scale);
        assert!(overlaps(&discs(&picture.clone().overlap(Overlap::Allow).draw(&graph, &positions).unwrap())) > 30);
        let apart = discs(&picture.draw(&graph, &positions).unwrap());
        assert_eq!((apart.len(), overlaps(&apart)), (count as usize, 0));
        assert!(apart.iter().all(|&[x, y, radius]| x.min(y) >= radius && x.max(y) + radius <= side as f32));
    }
}

#[test]
fn discs_that_have_room_stay_as_they_are() {
    for count in [0, 1, 50] {
        let (graph, positions) = (path(count), sunflower(count));
        let svg = |picture: Picture| picture.draw(&graph, &positions).unwrap().svg().unwrap();
        assert_eq!(svg(small()), svg(small().overlap(Overlap::Allow)));
        assert_eq!(svg(small()), svg(small().framing(Framing::All)));
    }
}

/// An even disc of 300 nodes with a wide hole, and in the hole 100 that are twenty times as close as they have room for.
fn with_a_knot() -> Vec<f32> {
    sunflower(360).into_iter().skip(120).chain(sunflower(100).iter().map(|value| 0.01 * value)).collect()
}

#[test]
fn a_knot_swells_in_its_own_order_and_the_rest_stays() {
    let [before, after] =
        [bare().overlap(Overlap::Allow), bare()].map(|it| Seen::new(it, &isolated(400), &with_a_knot()));
    assert_eq!(overlaps(&discs(&after.drawing)), 0);
    assert!(after.node(0).number("r") > 0.44 * before.node(0).number("r"));
    let moved = |node: usize| {
        let ([x, y], [to_x, to_y]) = (before.node(node).center(), after.node(node).center());
        (to_x - x).hypot(to_y - y)
    };
    assert!((0..300).all(|node| moved(node) < 0.5));
    // In a sunflower, later nodes lie further out and at known angles.
    let [middle_x, middle_y] = before.node(300).center();
    let in_order = (30..100).filter(|node| {
        let ([x, y], (sin, cos)) = (after.node(300 + node).center(), (2.399_963 * *node as f32).sin_cos());
        (x - middle_x) * cos + (middle_y - y) * sin > 0.8 * (x - middle_x).hypot(y - middle_y)
    });
    let kept = in_order.count();
    assert!(kept >= 63, "{kept}");
}

#[test]
fn at_true_positions_crowded_discs_shrink_and_none_moves() {
    let mut positions = sunflower(60);
    positions.extend([positions[20] + 0.02, positions[21]]);
    let seen = |picture: Picture, positions: &[f32]| Seen::new(picture.framing(Framing::All), &isolated(61), positions);
    let (plain, shrunk) = (seen(bare().overlap(Overlap::Allow), &positions), seen(bare(), &positions));
    assert_eq!([&plain, &shrunk].map(|seen| overlaps(&discs(&seen.drawing))), [1, 0]);
    assert!((0..61).all(|node| plain.node(node).center() == shrunk.node(node).center()));
    assert_eq!(plain.node(0).number("r"), shrunk.node(0).number("r"));
    assert!(shrunk.noted("2 crowded nodes are drawn smaller") && !shrunk.noted("still overlap"));
    assert_eq!(overlaps(&discs(&seen(bare().overlap(Overlap::Move), &positions).drawing)), 0);

    positions[120] = positions[20];
    assert!(seen(bare(), &positions).noted("2 still overlap"));
}

#[test]
fn more_than_2000_nodes_move_only_if_asked() {
    let mut positions = sunflower(2_001);
    positions.copy_within(2..4, 0);
    let (graph, picture) = (isolated(2_001), bare());
    assert_eq!(overlaps(&discs(&picture.draw(&graph, &positions).unwrap())), 1);
    assert_eq!(overlaps(&discs(&picture.draw_apart(&graph, &positions).unwrap())), 0);
}

#[test]
fn discs_are_apart_in_a_view_of_3d_positions_too() {
    let positions: Vec<f32> =
        sunflower(100).chunks(2).flat_map(|it| [0.0, 1.0].map(|z| [it[0], it[1], z])).flatten().collect();
    assert_eq!(overlaps(&discs(&bare().view(0.0, 0.0).draw(&isolated(200), &positions).unwrap())), 0);
}
