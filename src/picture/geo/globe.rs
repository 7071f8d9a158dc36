//! The projections, and the choice of one that suits some places.

use std::f64::consts::FRAC_PI_2;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::options::choices;

/// In kilometres, which projected positions are in.
pub(crate) const EARTH_RADIUS: f64 = 6371.0088;
/// Places up to this many degrees from their middle are a region, which is seen from above.
const WIDEST_REGION: f64 = 62.0;
/// Mercator's poles are infinitely far, so its map ends here, in degrees.
const MERCATOR_LIMIT: f64 = 85.0;
/// The polynomial of Equal Earth (Šavrič, Patterson and Jenny, 2018): each coefficient with its power.
const EQUAL_EARTH: [(f64, i32); 4] = [(1.340_264, 1), (-0.081_106, 3), (0.000_893, 7), (0.003_796, 9)];

/// How latitudes and longitudes become a flat map. Each is centred on the nodes, with north up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MapProjection {
    /// `Azimuthal` for a city, a country, a continent or a pole, and `EqualEarth` for more.
    #[default]
    Auto,
    /// Lambert's view from above the middle. It keeps areas, and has no cut.
    Azimuthal,
    /// A map of the world that keeps areas.
    EqualEarth,
    /// Keeps angles, as street maps do. It ends at 85° north and south.
    Mercator,
}

choices!(MapProjection: Auto, Azimuthal, EqualEarth, Mercator);

/// A projection, centred.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Globe {
    pub(crate) projection: MapProjection,
    /// The middle of the map, in degrees. Only the azimuthal projection depends on the latitude.
    pub(crate) longitude: f64,
    pub(crate) latitude: f64,
}

impl Globe {
    /// The map for `places`, in degrees, and the `edges` between them.
    pub(crate) fn fitting(projection: MapProjection, places: &[DVec2], edges: &[[u32; 2]]) -> Self {
        let (middle, reach) = enclosing_cap(places);
        let projection = match projection {
            MapProjection::Auto if reach <= WIDEST_REGION => MapProjection::Azimuthal,
            MapProjection::Auto => MapProjection::EqualEarth,
            asked => asked,
        };
        let DVec2 { x: longitude, y: latitude } = match projection {
            // Round a pole, Greenwich is down in the north and up in the south, as in an atlas.
            MapProjection::Azimuthal if 90.0 - middle.y.abs() < 0.3 * reach => {
                DVec2::new(0.0, 90f64.copysign(middle.y))
            }
            MapProjection::Azimuthal => middle,
            _ if reach < 0.3 * (90.0 - middle.y.abs()) => middle,
            _ => DVec2::new(central_meridian(places, edges), middle.y),
        };
        Self { projection, longitude, latitude }
    }

    /// Whether the meridian opposite the middle is both its left and its right border.
    pub(crate) fn is_cut(&self) -> bool {
        self.projection != MapProjection::Azimuthal
    }

    /// Whether a map that is this many kilometres wide shows most of the world.
    pub(crate) fn is_world(&self, width: f64) -> bool {
        self.projection == MapProjection::EqualEarth && width > 1.5 * self.flatten(DVec3::NEG_X).x.abs()
    }

    /// [Vectors](Self::vector) along both sides of the cut.
    pub(crate) fn border() -> impl Iterator<Item = DVec3> {
        (-45..=45).flat_map(|step| [-180.0, 180.0].map(|east| direction(DVec2::new(east, 2.0 * f64::from(step)))))
    }

    /// A place as a unit vector, with x towards the map's middle meridian and z towards the north pole.
    pub(crate) fn vector(&self, place: DVec2) -> DVec3 {
        let east = place.x - self.longitude;
        direction(DVec2::new(if east.abs() > 180.0 { (east + 180.0).rem_euclid(360.0) - 180.0 } else { east }, place.y))
    }

    /// The place of such a vector.
    pub(crate) fn place(&self, vector: DVec3) -> DVec2 {
        // Rounding must not take a point on the cut to its other side.
        let DVec2 { x: east, y: north } = degrees(vector);
        DVec2::new(self.longitude + east.clamp(-180.0 + 1e-9, 180.0 - 1e-9), north)
    }

    pub(crate) fn project(&self, place: DVec2) -> DVec2 {
        self.flatten(self.vector(place))
    }

    pub(crate) fn flatten(&self, vector: DVec3) -> DVec2 {
        let east = || vector.y.atan2(vector.x);
        let point = match self.projection {
            MapProjection::Auto | MapProjection::EqualEarth => {
                let half_root = 3f64.sqrt() / 2.0;
                let angle = (half_root * vector.z).asin();
                let height = EQUAL_EARTH.iter().map(|&(factor, power)| factor * angle.powi(power)).sum();
                let slope =
                    EQUAL_EARTH.iter().map(|&(factor, power)| factor * f64::from(power) * angle.powi(power - 1));
                DVec2::new(east() * angle.cos() / (half_root * slope.sum::<f64>()), height)
            }
            MapProjection::Mercator => {
                let limit = MERCATOR_LIMIT.to_radians().sin();
                DVec2::new(east(), vector.z.clamp(-limit, limit).atanh())
            }
            // Lambert's: each place lies in its true direction, as far off as the chord to it is long.
            MapProjection::Azimuthal => {
                let (sin, cos) = self.latitude.to_radians().sin_cos();
                let way = DVec2::new(vector.y, cos * vector.z - sin * vector.x);
                way.try_normalize().unwrap_or(DVec2::X) * vector.distance(DVec3::new(cos, 0.0, sin))
            }
        };
        point * EARTH_RADIUS
    }
}

fn direction(place: DVec2) -> DVec3 {
    let (around, up) = (DVec2::from_angle(place.x.to_radians()), place.y.to_radians().clamp(-FRAC_PI_2, FRAC_PI_2));
    (around * up.cos()).extend(up.sin())
}

fn degrees(vector: DVec3) -> DVec2 {
    DVec2::new(vector.y.atan2(vector.x), vector.z.atan2(vector.truncate().length())).map(f64::to_degrees)
}

/// The middle and the radius, in degrees, of nearly the smallest circle round `places`.
fn enclosing_cap(places: &[DVec2]) -> (DVec2, f64) {
    const ROUNDS: u32 = 400;
    let all: Vec<DVec3> = places.iter().copied().map(direction).collect();
    let farthest = |among: &[DVec3], from: DVec3| {
        among.iter().copied().max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
    };
    // Ever shorter steps towards the farthest point lead to the middle. A sample stands in for all, and gains those
    // that it has missed.
    let (mut some, mut middle): (Vec<_>, _) = (all.iter().copied().step_by(1 + all.len() / 512).collect(), DVec3::X);
    for _ in 0..4 {
        for round in 0..ROUNDS {
            middle = middle.lerp(farthest(&some, middle).unwrap_or(middle), 1.0 / f64::from(round + 1));
        }
        some.extend(farthest(&all, middle));
    }
    let middle = middle.try_normalize().unwrap_or(DVec3::X);
    let chord = farthest(&all, middle).map_or(0.0, |far| far.distance(middle));
    (degrees(middle), 2.0 * (chord / 2.0).min(1.0).asin().to_degrees())
}

/// The middle meridian of a map that is cut opposite to it: where nothing lies, or else where few edges cross. The usual
/// cut, at 180°, is kept unless another is far better.
fn central_meridian(places: &[DVec2], edges: &[[u32; 2]]) -> f64 {
    let degree = |place: &DVec2| (place.x + 180.0).rem_euclid(360.0) as usize % 360;
    let (mut is_taken, mut crossings) = ([false; 360], [0usize; 360]);
    places.iter().for_each(|place| is_taken[degree(place)] = true);
    let some = edges.iter().step_by(1 + edges.len() / 8192);
    for ends in some.clone() {
        let [a, b] = ends.map(|node| degree(&places[node as usize]));
        let (west, width) =
            if (b + 360 - a) % 360 <= 180 { (a, (b + 360 - a) % 360) } else { (b, (a + 360 - b) % 360) };
        (1..=width).for_each(|step| crossings[(west + step) % 360] += 1);
    }
    let is_free = |at: usize| !is_taken[at % 360] && crossings[at % 360] == 0;
    let starts = (0..360).filter(|&at| is_free(at) && !is_free(at + 359));
    let gaps = starts.map(|start| (start, (start..start + 360).take_while(|&at| is_free(at)).count()));
    let worth = |&(start, width): &(usize, usize)| width + if start == 0 || start + width >= 360 { 45 } else { 0 };
    if let Some((start, width)) = gaps.max_by_key(worth).filter(|gap| worth(gap) > 45 || crossings[0] > 0) {
        return (start as f64 + width as f64 / 2.0 + 180.0).rem_euclid(360.0) - 180.0;
    }
    let best = (0..360).step_by(10).min_by_key(|&at| crossings[at]).unwrap_or(0);
    let is_far_better = 5 * crossings[0] > some.len() && 3 * crossings[best] < crossings[0];
    if is_far_better { (best as f64 + 180.0).rem_euclid(360.0) - 180.0 } else { 0.0 }
}
