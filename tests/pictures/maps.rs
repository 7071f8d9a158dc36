//! Latitudes and longitudes, checked against the textbook's formulas on the sphere.

use springfield::glam::{DVec2, DVec3, Vec2};
use springfield::picture::{MapProjection, Picture};
use springfield::{Column, Graph};

use crate::support::*;

/// Latitude first.
type Place = [f64; 2];

const LONDON: Place = [51.47, -0.46];
const NEW_YORK: Place = [40.64, -73.78];
const TOKYO: Place = [35.55, 139.78];
const SYDNEY: Place = [-33.95, 151.18];
const SANTIAGO: Place = [-33.39, -70.79];
const CAPE_TOWN: Place = [-33.97, 18.6];

fn located(places: &[Place], edges: &[(u32, u32)]) -> Graph {
    let axis = |axis: usize| Column::from_numbers(places.iter().map(|place| place[axis]));
    let graph = Graph::directed(places.len(), edges.iter().copied()).unwrap();
    graph.with_column("Lat", axis(0)).unwrap().with_column("lng", axis(1)).unwrap()
}

fn map(picture: Picture, projection: MapProjection, graph: &Graph) -> Seen {
    Seen::new(picture.projection(projection), graph, &[])
}

fn at(seen: &Seen, node: usize) -> Vec2 {
    seen.node(node).center().into()
}

fn on_sphere([latitude, longitude]: Place) -> DVec3 {
    (DVec2::from_angle(longitude.to_radians()) * latitude.to_radians().cos()).extend(latitude.to_radians().sin())
}

fn between([from, to]: [Place; 2], share: f64) -> Place {
    let (from, to) = (on_sphere(from), on_sphere(to));
    let angle = from.angle_between(to);
    let point = (from * ((1.0 - share) * angle).sin() + to * (share * angle).sin()) / angle.sin();
    [point.z.asin().to_degrees(), point.y.atan2(point.x).to_degrees()]
}

fn distance_to(pieces: &[Vec<[f32; 2]>], point: Vec2) -> f32 {
    let stretches = pieces.iter().flat_map(|piece| piece.array_windows()).map(|ends| ends.map(Vec2::from));
    let distance =
        |[a, b]: [Vec2; 2]| point.distance(a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0)));
    stretches.map(distance).fold(f32::INFINITY, f32::min)
}

#[test]
fn an_edge_passes_through_the_places_on_its_great_circle_in_every_projection() {
    for projection in [MapProjection::EqualEarth, MapProjection::Azimuthal, MapProjection::Mercator] {
        let mut places = vec![LONDON, TOKYO];
        places.extend((1..8).map(|stop| between([LONDON, TOKYO], f64::from(stop) / 8.0)));
        places.push(CAPE_TOWN);
        let seen = map(bare().node_scale(0.5), projection, &located(&places, &[(0, 1)]));
        let pieces = seen.all("edges", "path")[0].pieces();
        assert!((0..9).all(|node| distance_to(&pieces, at(&seen, node)) < 0.4), "{projection:?}");
        assert!(pieces[0].iter().all(|&point| seen.at(point) != seen.background()), "{projection:?}");
        assert!(at(&seen, 0).x < at(&seen, 1).x && at(&seen, 0).y < at(&seen, 9).y);
    }
}

#[test]
fn a_wide_curve_has_no_notch_where_it_turns_steep() {
    let graph = located(&[[60.0, -60.0], [-35.0, 115.0]], &[(0, 1)]).with_weights(vec![1.0]).unwrap();
    let seen = map(bare().edge_size("weight").edge_opacity(1.0), MapProjection::Mercator, &graph);
    let edge = seen.all("edges", "path")[0];
    let (points, aside) = (edge.pieces().concat(), 0.5 * edge.number("stroke-width") - 1.3);
    for [a, b] in points.array_windows().map(|ends| ends.map(Vec2::from)) {
        let beside = [-aside, aside].map(|by| seen.at((a + by * (b - a).normalize().perp()).into()));
        assert!(aside > 1.0 && beside.iter().all(|&pixel| pixel != seen.background()), "{a}");
    }
}

#[test]
fn equal_areas_are_drawn_equal_and_mercator_keeps_angles() {
    let corners = |[latitude, longitude]: Place| {
        [[latitude, longitude], [latitude, longitude + 1.0 / latitude.to_radians().cos()], [latitude + 1.0, longitude]]
    };
    let graph = located(&[[0.0, 0.0], [55.0, 60.0], [-30.0, -40.0]].map(corners).concat(), &[]);
    let sides = |projection| {
        let seen = map(bare(), projection, &graph);
        [0, 3, 6].map(|first| [1, 2].map(|side| at(&seen, first + side) - at(&seen, first)))
    };
    for projection in [MapProjection::EqualEarth, MapProjection::Azimuthal] {
        let areas = sides(projection).map(|[east, north]| north.perp_dot(east));
        assert!(areas.iter().all(|area| *area > 0.0 && (area / areas[0] - 1.0).abs() < 0.03), "{areas:?}");
    }
    assert!(sides(MapProjection::Mercator).iter().all(|[east, north]| (east.x / -north.y - 1.0).abs() < 0.03));
}

#[test]
fn a_region_across_the_antimeridian_stays_in_one_piece() {
    let islands = [[-17.8, 177.4], [-13.8, -172.0], [-21.2, 184.9], [-16.0, 180.0]];
    for projection in [MapProjection::Auto, MapProjection::EqualEarth, MapProjection::Mercator] {
        let seen = map(bare(), projection, &located(&islands, &[(0, 1), (2, 0)]));
        assert!([0, 3, 2, 1].map(|node| at(&seen, node).x).is_sorted(), "{projection:?}");
        assert!(seen.all("edges", "path").iter().all(|edge| edge.pieces().len() == 1));
    }
}

#[test]
fn on_a_map_of_the_world_an_edge_leaves_on_one_side_and_comes_back_on_the_other() {
    let graph = located(&[SYDNEY, SANTIAGO, CAPE_TOWN, LONDON], &[(0, 1), (1, 2), (2, 0)]);
    let graph = graph.with_column("way", Column::from_numbers([0.0, 1.0, f64::NAN, f64::NAN])).unwrap();
    let seen = map(bare().arrows(true).route("way"), MapProjection::Auto, &graph);
    let [out, back] = &seen.all("edges", "path")[0].pieces()[..] else { panic!("the edge is not in two pieces") };
    let (leaves, enters) = (out[out.len() - 1], back[0]);
    assert!(leaves[0] > at(&seen, 0).x && enters[0] < at(&seen, 1).x && (leaves[1] - enters[1]).abs() < 0.02);
    assert!(leaves[1] > at(&seen, 0).y, "the way bends to the south");
    assert_eq!((seen.all("edges", "polygon").len(), seen.all("route", "path").len()), (3, 4));
    assert!(seen.texts().contains(&"30°N"));
}

#[test]
fn poles_antipodes_and_single_places_are_drawn() {
    let ring = located(&[[80.0, 0.0], [80.0, 90.0], [80.0, 180.0], [80.0, -90.0], [90.0, 33.0]], &[(0, 2)]);
    let seen = map(bare(), MapProjection::Auto, &ring);
    let (pole, radius) = (at(&seen, 4), at(&seen, 0).distance(at(&seen, 4)));
    assert!((0..4).all(|node| (at(&seen, node).distance(pole) - radius).abs() < 0.1) && at(&seen, 0).y > pole.y);

    let extremes = [[90.0, 0.0], [-90.0, 0.0], [0.0, -180.0], [0.0, 0.0], [0.0, 180.0], [70.0, 0.0], [70.0, 180.0]];
    let graph = located(&extremes, &[(0, 1), (2, 3), (2, 4), (5, 6), (3, 3), (1, 6)]);
    for projection in [MapProjection::EqualEarth, MapProjection::Azimuthal, MapProjection::Mercator] {
        for graph in [&graph, &located(&[LONDON; 2], &[(0, 1)]), &located(&[[90.0, 0.0]], &[]), &located(&[], &[])] {
            let seen = map(bare().width(200).height(200).arrows(true), projection, graph);
            let points = seen.all("edges", "path").into_iter().flat_map(|edge| edge.pieces().concat());
            assert!(points.flatten().all(|coordinate| (0.0..200.0).contains(&coordinate)));
            assert_eq!(seen.all("nodes", "circle").len(), graph.node_count());
        }
    }
}

#[test]
fn a_city_is_to_scale_with_straight_streets_and_no_disc_moves_or_shrinks() {
    // 100 m to the north, and to the east, and then 1 m.
    let (north, east) = (0.000_899_32, 0.000_899_32 / 53.08f64.to_radians().cos());
    let places = [[53.08, 8.8], [53.08 + 3.0 * north, 8.8], [53.08, 8.8 + east], [53.08, 8.8 + 1.01 * east]];
    let graph = located(&places, &[(0, 1), (2, 3)]);
    let seen = map(bare().width(900), MapProjection::Auto, &graph);
    let [up, right, near] = [(1, 0), (2, 0), (3, 2)].map(|(to, from)| at(&seen, to) - at(&seen, from));
    assert!(up.x.abs() < 0.1 && right.y.abs() < 0.1 && (up.y / right.x + 3.0).abs() < 0.005);
    assert!((100.0 * near.x / right.x - 1.0).abs() < 0.02 && seen.node(2).number("r") == seen.node(0).number("r"));
    assert_eq!(seen.all("edges", "line").len(), 2);
    let bar = seen.all("annotations", "path")[0].pieces().concat();
    let metres: f32 = seen.texts().iter().find_map(|text| text.strip_suffix(" m")).unwrap().parse().unwrap();
    assert!(((bar[3][0] - bar[0][0]) / right.x - metres / 100.0).abs() < 0.002);
    assert!(seen.texts().iter().any(|text| text.starts_with("53.081") && text.ends_with("°N")), "{:?}", seen.texts());
    assert!(seen.drawing.notes().is_empty());
}

#[test]
fn nodes_without_a_place_are_left_out_and_counted() {
    let graph = located(&[LONDON, [f64::NAN, 3.0], NEW_YORK, [95.0, 400.0]], &[(0, 1), (0, 2), (3, 2)]);
    let seen = map(bare(), MapProjection::Auto, &graph);
    assert_eq!(
        [seen.all("nodes", "circle").len(), seen.all("edges", "path").len() + seen.all("edges", "line").len()],
        [2, 1]
    );
    assert!(seen.noted("2 of 4 nodes have no place, 1 of them out of range") && seen.noted("`3` has latitude 95"));
    assert!(at(&seen, 2).x < at(&seen, 0).x && seen.texts().contains(&"2 nodes without a place are not shown"));

    let spelled = Column::from_text(["51.47°N", "NA", "40.64 n", "12 S"]);
    let spelled = map(bare().latitude("spelled"), MapProjection::Auto, &graph.with_column("spelled", spelled).unwrap());
    assert_eq!(at(&spelled, 2), at(&seen, 2));

    let refused = |picture: Picture, graph: &Graph| refusal(picture.draw_map(graph));
    assert!(refused(bare().latitude("lng").longitude("Lat"), &located(&[TOKYO], &[])).1.contains("swapped"));
    assert_eq!(refused(bare().longitude("lgn"), &located(&[TOKYO], &[])).0, "longitude");
    assert_eq!(refused(bare(), &path(2)).0, "latitude");
}

#[test]
fn nodes_at_one_place_are_drawn_in_the_middle() {
    let places = [[[10.0, 10.0]; 2], [LONDON; 2], [[90.0, 0.0], [90.0, 20.0]]];
    let cut = [MapProjection::EqualEarth, MapProjection::Mercator].map(|projection| (projection, &places[..2]));
    for (projection, pairs) in cut.into_iter().chain([(MapProjection::Azimuthal, &places[..])]) {
        for pair in pairs {
            let seen = map(bare(), projection, &located(pair, &[(0, 1)]));
            let middle = Vec2::new(seen.drawing.width() as f32, seen.drawing.height() as f32) / 2.0;
            assert!([0, 1].iter().all(|&node| at(&seen, node).distance(middle) < 0.1), "{projection:?} {pair:?}");
            assert!(seen.all("edges", "path").is_empty());
        }
    }
}

#[test]
fn a_caption_keeps_clear_of_the_legend() {
    let places = [[60.0, 0.0], [60.0, 30.0], [45.0, 30.0], [f64::NAN; 2]];
    let teams = Column::from_text(["the northern lights", "the southern cross", "the southern cross", ""]);
    let graph = located(&places, &[(0, 1), (1, 2)]).with_column("team", teams).unwrap();
    // With no key of sizes, a long name is the legend's last row.
    let graph = graph.with_column("one", Column::from_numbers([1; 4])).unwrap();
    let picture = Picture::default().width(600).height(600).text_size(18.0).color("team").size("one").labels(0);
    let seen = map(picture, MapProjection::Auto, &graph);
    let texts = seen.all("annotations", "text");
    let caption = texts.iter().find(|text| text.text.ends_with("not shown")).unwrap().extent();
    let overlaps =
        |other: [f32; 4]| (0..2).all(|axis| caption[axis] < other[axis + 2] && other[axis] < caption[axis + 2]);
    assert!(seen.texts().contains(&"the southern cross"));
    assert_eq!(texts.iter().filter(|text| overlaps(text.extent())).count(), 1);
}
