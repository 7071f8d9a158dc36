//! Where nodes land.

use springfield::glam::Vec2;
use springfield::picture::{Framing, Overlap, Picture};
use springfield::schedule::Array;

use crate::support::*;

#[test]
fn no_nodes_give_a_blank_picture() {
    let seen = Seen::new(small(), &isolated(0), &[]);
    assert_eq!(seen.pixels.len(), 600 * 600);
    assert!(seen.inked().is_empty() && seen.all("nodes", "circle").is_empty());
}

#[test]
fn one_node_is_a_disc_in_the_middle() {
    let seen = Seen::new(bare(), &isolated(1), &[7.0, -3.0]);
    assert_eq!(seen.node(0).center(), [300.0, 300.0]);
    assert_ne!(seen.color(0), seen.background());
    let radius = seen.node(0).number("r") + seen.node(0).number("stroke-width") / 2.0;
    assert!((seen.inked().len() as f32 / (std::f32::consts::PI * radius * radius) - 1.0).abs() < 0.1);
}

#[test]
fn coincident_nodes_that_may_overlap_show_as_one() {
    for (count, dimension) in [(2, 2), (50, 3), (3000, 2)] {
        let seen = Seen::new(bare().overlap(Overlap::Allow), &path(count), &vec![4.0; count * dimension]);
        assert!(seen.all("nodes", "circle").iter().all(|node| node.center() == [300.0, 300.0]));
        assert_ne!(seen.at([300.0, 300.0]), seen.background());
    }
}

#[test]
fn a_line_spans_the_picture_in_either_direction() {
    for axis in 0..2 {
        let positions: Vec<f32> = (0..40).map(|at| if at % 2 == axis { at as f32 } else { 1.0 }).collect();
        let seen = Seen::new(bare(), &path(20), &positions);
        let (first, last) = (seen.node(0).center(), seen.node(19).center());
        assert!((first[axis] - last[axis]).abs() > 500.0);
        assert!(seen.inked().iter().all(|pixel| (pixel[1 - axis] - 300.0).abs() < 25.0));
    }
}

#[test]
fn proportions_are_kept_and_y_points_up() {
    let seen = Seen::new(bare().width(900), &isolated(3), &[0.0, 0.0, 2.0, 0.0, 0.0, 1.0]);
    let [origin, right, up] = [0, 1, 2].map(|node| seen.node(node).center());
    assert!(((right[0] - origin[0]) / (origin[1] - up[1]) - 2.0).abs() < 1e-3);
}

#[test]
fn the_scale_of_the_coordinates_does_not_matter() {
    let plain = Seen::spread(small(), &path(30));
    for factor in [2f32.powi(-100), 2f32.powi(127)] {
        let positions: Vec<f32> = sunflower(30).iter().map(|value| value * factor).collect();
        assert!(Seen::new(small(), &path(30), &positions).pixels == plain.pixels);
    }
}

#[test]
fn far_nodes_go_to_the_border_and_are_counted() {
    let mut positions = sunflower(200);
    positions.extend([1e6, 0.0, 0.0, -300.0]);
    let width = |seen: &Seen| {
        let across = (0..200).map(|node| seen.node(node).center()[0]);
        across.clone().fold(0.0, f32::max) - across.fold(600.0, f32::min)
    };
    let seen = Seen::new(bare(), &isolated(202), &positions);
    assert!(width(&seen) > 500.0);
    assert!(seen.noted("2 far nodes") && seen.texts() == ["2 far nodes are drawn at the border"]);
    assert!((550.0..590.0).contains(&seen.node(200).center()[0]));
    assert!((550.0..590.0).contains(&seen.node(201).center()[1]));

    let all = Seen::new(bare().framing(Framing::All), &isolated(202), &positions);
    assert!(width(&all) < 1.0 && !all.noted("far node"));
}

#[test]
fn far_nodes_keep_their_order_and_those_that_fit_keep_their_place() {
    let mut positions = sunflower(400);
    positions.extend([1.4, 0.0, 1.7, 0.0, 1e4, 0.0]);
    let seen = Seen::new(bare().height(400), &isolated(403), &positions);
    let [origin, near, far, farthest] = [0, 400, 401, 402].map(|node| seen.node(node).center()[0]);
    assert!(origin < near && near < 555.0 && far + 1.0 < farthest && farthest < 600.0, "{near} {far} {farthest}");
    assert!(seen.noted("2 far nodes"));
}

#[test]
fn a_large_far_part_stays_in_place() {
    let mut positions = sunflower(80);
    positions.extend(sunflower(20).iter().map(|value| value + 50.0));
    assert!(Seen::new(bare(), &isolated(100), &positions).drawing.notes().is_empty());
}

#[test]
fn a_side_that_is_not_given_follows_the_layout() {
    let sides = |picture: Picture, positions: &[f32]| {
        let drawing = picture.draw(&path(2), positions).unwrap();
        (drawing.width(), drawing.height())
    };
    let (wide, tall) = ([0.0, 0.0, 9.0, 1.0], [0.0, 0.0, 1.0, 9.0]);
    assert_eq!(sides(Picture::default(), &wide), (2048, 1152));
    assert_eq!(sides(Picture::default(), &tall), (1536, 2048));
    assert_eq!(sides(Picture::default().height(900), &wide), (1600, 900));
    assert_eq!(sides(Picture::default().width(16_384), &tall), (16_384, 16_384));
}

#[test]
fn extreme_shapes_still_show_the_graph() {
    for (width, height) in [(16, 16), (16, 16_384), (16_384, 16), (333, 1537)] {
        for node_scale in [0.01, 10.0] {
            let seen = Seen::spread(Picture::default().width(width).height(height).node_scale(node_scale), &path(30));
            assert_eq!(seen.pixels.len(), (width * height) as usize);
            assert!(!seen.inked().is_empty());
        }
    }
}

#[test]
fn near_nodes_cover_and_outshine_far_ones() {
    let positions = [0.0, 0.0, 1.0, 0.0, 0.0, -1.0, 1.0, 1.0, 0.0];
    let front = Seen::new(bare().overlap(Overlap::Allow).view(0.0, 0.0), &isolated(3), &positions);
    assert_eq!(front.node(0).center(), front.node(1).center());
    assert!(brightness(front.color(0)) > brightness(front.node(1).fill()));
    let side = Seen::new(bare().view(90.0, 0.0), &isolated(3), &positions);
    assert!(side.node(1).center()[0] - side.node(0).center()[0] > 400.0);
    let top = Seen::new(bare().view(0.0, 90.0), &isolated(3), &positions);
    assert!(top.node(0).center()[1] - top.node(1).center()[1] > 400.0);
}

#[test]
fn a_flat_layout_in_3d_is_never_seen_edge_on() {
    for normal in 0..3 {
        let lift = |point: &[f32]| [0, 1, 2].map(|axis| [0.0, point[0], point[1]][(axis + 3 - normal) % 3]);
        let positions: Vec<f32> = sunflower(100).chunks(2).flat_map(lift).collect();
        let seen = Seen::new(bare(), &isolated(100), &positions);
        for axis in 0..2 {
            assert!((0..100).any(|node| seen.node(node).center()[axis] < 100.0));
        }
    }
}

/// A grid of `width` by `height` points, turned by `radians`.
fn slanted(width: usize, height: usize, radians: f32) -> Vec<Vec2> {
    let point = |node: usize| Vec2::new((node % width) as f32, (node / width) as f32);
    (0..width * height).map(|node| Vec2::from_angle(radians).rotate(point(node))).collect()
}

fn extent(points: impl Iterator<Item = Vec2> + Clone) -> Vec2 {
    points.clone().fold(Vec2::MIN, Vec2::max) - points.fold(Vec2::MAX, Vec2::min)
}

#[test]
fn aligning_lays_the_longest_axis_along_the_page_and_a_square_on_its_side() {
    for radians in [0.0, 0.4, 0.785, 1.571, 2.5] {
        for (width, height) in [(20, 5), (12, 10), (10, 10)] {
            let positions = slanted(width, height, radians).iter().flat_map(Vec2::to_array).collect();
            let (graph, positions) = (path(width * height), Array::matrix(positions, 2).unwrap());
            let sides = Vec2::new(width as f32, height as f32) - 1.0;
            let tall = (small().height(900), Vec2::new(sides.y, sides.x));
            for (picture, expected) in [(Picture::default(), sides), (small().width(900), sides), tall] {
                let turned = picture.align(&graph, &positions).unwrap();
                let points: Vec<Vec2> = turned.values().chunks(2).map(Vec2::from_slice).collect();
                assert!(extent(points.iter().copied()).abs_diff_eq(expected, 1e-3), "{width} x {height} at {radians}");
                assert!((points[1] - points[0]).perp_dot(points[width] - points[0]) > 0.99, "it is mirrored");
            }
        }
    }
    assert_eq!(refusal(small().align(&path(3), &Array::vector(vec![0.0; 3]))).0, "positions");
}

#[test]
fn a_3d_layout_is_seen_with_its_longest_axis_along_the_page() {
    let positions: Vec<f32> = slanted(30, 2, 0.9).iter().flat_map(|point| [point.x, point.y, 0.5 * point.x]).collect();
    for (picture, axis) in [(bare().width(900), 0), (bare().height(900), 1)] {
        let seen = Seen::new(picture, &path(60), &positions);
        let along = (Vec2::from(seen.node(29).center()) - Vec2::from(seen.node(0).center())).abs();
        assert!(along[axis] > 700.0 && along[1 - axis] < 5.0, "{along}");
    }
}
